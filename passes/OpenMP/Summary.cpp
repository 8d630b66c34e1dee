//===- Summary.cpp - What the device tells the host -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace slipstream;

static constexpr int64_t Version = 1;
static constexpr StringLiteral SymbolPrefix = "__slipstream_summary_";

static json::Object printAdvice(StringRef Symbol, const LaunchAdvice &Advice) {
  json::Object Fields{{"entry", Advice.Entry},
                      {"per-block", Advice.IterationsPerBlock}};
  if (const auto &Grid = Advice.Grid)
    Fields["grid"] = json::Object{{"iterations", Grid->Iterations},
                                  {"parameter", Grid->Parameter},
                                  {"bits", Grid->Bits}};
  if (const auto &Small = Advice.Small)
    Fields["small"] = json::Object{{"iterations", Small->MaxIterations},
                                   {"threads", Small->BlockSize}};
  json::Array Packed;
  for (const Signature &Contract : Advice.Signatures)
    Packed.push_back(json::Object{{"entry", Contract.getEntryName(Symbol)},
                                  {"signature", Contract}});
  if (!Packed.empty())
    Fields["packed"] = std::move(Packed);
  return Fields;
}

std::string slipstream::printSummary(const KernelSummary &Summary) {
  json::Object Kernels;
  for (const auto &[Symbol, Advice] : Summary)
    Kernels[Symbol] = printAdvice(Symbol, Advice);
  return formatv("{0}",
                 json::Value(json::Object{{"version", Version},
                                          {"kernels", std::move(Kernels)}}));
}

static bool readNumber(const json::Object &Fields, StringRef Name, int64_t Min,
                       int64_t Max, unsigned &Result) {
  int64_t Number = Fields.getInteger(Name).value_or(-1);
  Result = Number;
  return Min <= Number && Number <= Max;
}

static bool parseSmall(const json::Value &Value, SmallLaunchAdvice &Small) {
  const json::Object *Fields = Value.getAsObject();
  return Fields &&
         readNumber(*Fields, "iterations", 1, INT32_MAX, Small.MaxIterations) &&
         readNumber(*Fields, "threads", 1, INT32_MAX, Small.BlockSize);
}

static bool parsePacked(const json::Value &Value, StringRef Symbol,
                        std::vector<Signature> &Signatures) {
  const json::Array *Entries = Value.getAsArray();
  return Entries && all_of(*Entries, [&](const json::Value &Entry) {
           const json::Object *Fields = Entry.getAsObject();
           if (!Fields || !Fields->get("signature"))
             return false;
           std::optional<Signature> Contract =
               parseSignature(*Fields->get("signature"), Symbol,
                              Fields->getString("entry").value_or(""));
           if (Contract)
             Signatures.push_back(std::move(*Contract));
           return Contract.has_value();
         });
}

static std::optional<LaunchAdvice> parseAdvice(StringRef Symbol,
                                               const json::Value &Value) {
  const json::Object *Fields = Value.getAsObject();
  std::optional<StringRef> Entry =
      Fields ? Fields->getString("entry") : std::nullopt;
  LaunchAdvice Advice;
  if (!Entry || !readNumber(*Fields, "per-block", 1, INT32_MAX,
                            Advice.IterationsPerBlock))
    return std::nullopt;
  Advice.Entry = *Entry;
  if (const json::Value *Small = Fields->get("small");
      Small && !parseSmall(*Small, Advice.Small.emplace()))
    return std::nullopt;
  if (const json::Value *Packed = Fields->get("packed");
      Packed && !parsePacked(*Packed, Symbol, Advice.Signatures))
    return std::nullopt;
  if (!Fields->get("grid"))
    return Advice;
  Fields = Fields->getObject("grid");
  GridAdvice &Grid = Advice.Grid.emplace();
  if (!Fields || Entry->empty() ||
      !readNumber(*Fields, "iterations", 1, INT32_MAX, Grid.Iterations) ||
      !readNumber(*Fields, "parameter", 0, INT32_MAX, Grid.Parameter) ||
      !readNumber(*Fields, "bits", Grid.Parameter ? 1 : 0, 64, Grid.Bits))
    return std::nullopt;
  return Advice;
}

Expected<KernelSummary> slipstream::parseSummary(StringRef Text) {
  Expected<json::Value> Whole = json::parse(Text);
  if (!Whole)
    return createStringError("it is damaged: " + toString(Whole.takeError()));
  const json::Object *Fields = Whole->getAsObject();
  if (!Fields || Fields->getInteger("version") != Version)
    return createStringError("it is not of version " + Twine(Version));
  const json::Object *Kernels = Fields->getObject("kernels");
  if (!Kernels)
    return createStringError("it lists no kernels");
  KernelSummary Summary;
  for (const auto &[Symbol, Value] : *Kernels) {
    std::optional<LaunchAdvice> Advice = parseAdvice(Symbol, Value);
    if (!Advice)
      return createStringError("its advice for '" + Symbol.str() +
                               "' is malformed");
    Summary[Symbol] = std::move(*Advice);
  }
  return Summary;
}

KernelSummary slipstream::intersect(const KernelSummary &A,
                                    const KernelSummary &B) {
  KernelSummary Common;
  for (const auto &[Symbol, Mine] : A) {
    auto Found = B.find(Symbol);
    if (Found == B.end() || Found->second.Entry != Mine.Entry)
      continue;
    const LaunchAdvice &Theirs = Found->second;
    LaunchAdvice &Both = Common[Symbol];
    Both = {Mine.Entry,
            std::min(Mine.IterationsPerBlock, Theirs.IterationsPerBlock),
            Theirs.Grid ? Mine.Grid : std::nullopt};
    // Each device cuts a block down to its own size.
    if (Mine.Small && Theirs.Small)
      Both.Small = {
          std::min(Mine.Small->MaxIterations, Theirs.Small->MaxIterations),
          std::max(Mine.Small->BlockSize, Theirs.Small->BlockSize)};
    for (const Signature &Contract : Mine.Signatures)
      if (is_contained(Theirs.Signatures, Contract))
        Both.Signatures.push_back(Contract);
  }
  return Common;
}

void slipstream::publishText(Module &Device, StringRef Prefix, StringRef Text) {
  for (GlobalVariable &Earlier : make_early_inc_range(Device.globals()))
    if (Earlier.getName().starts_with(Prefix) && Earlier.use_empty())
      Earlier.eraseFromParent();
  Constant *Bytes = ConstantDataArray::getString(Device.getContext(), Text,
                                                 /*AddNull=*/false);
  // Named after its content, so that only equal summaries meet in a link. It is
  // hidden, so that link-time optimization drops it.
  auto *Variable =
      new GlobalVariable(Device, Bytes->getType(), /*isConstant=*/true,
                         GlobalValue::WeakODRLinkage, Bytes,
                         Prefix + Twine::utohexstr(xxh3_64bits(Text)));
  Variable->setVisibility(GlobalValue::HiddenVisibility);
}

void slipstream::publishSummary(Module &Device, const KernelSummary &Summary) {
  if (!Summary.empty())
    publishText(Device, SymbolPrefix, printSummary(Summary));
}

static StringRef getBytes(const GlobalVariable &Variable) {
  const auto *Bytes =
      Variable.hasInitializer()
          ? dyn_cast<ConstantDataArray>(Variable.getInitializer())
          : nullptr;
  return Bytes ? Bytes->getRawDataValues() : "";
}

StringRef slipstream::getPublishedText(const Module &Device, StringRef Prefix) {
  for (const GlobalVariable &Variable : Device.globals())
    if (Variable.getName().starts_with(Prefix))
      return getBytes(Variable);
  return "";
}

static Expected<KernelSummary> parseUnlessEmpty(StringRef Text) {
  return Text.empty() ? KernelSummary() : parseSummary(Text);
}

KernelSummary slipstream::getPublishedSummary(const Module &Device) {
  return expectedToOptional(
             parseUnlessEmpty(getPublishedText(Device, SymbolPrefix)))
      .value_or(KernelSummary());
}

static Expected<std::string> readBitcode(MemoryBufferRef Image,
                                         StringRef Prefix) {
  LLVMContext Context;
  auto Device =
      getLazyBitcodeModule(Image, Context, /*ShouldLazyLoadMetadata=*/true);
  if (!Device)
    return Device.takeError();
  return getPublishedText(**Device, Prefix).str();
}

static Expected<std::string> readELF(MemoryBufferRef Image, StringRef Prefix) {
  auto File = object::ObjectFile::createELFObjectFile(Image);
  if (!File)
    return File.takeError();
  // computeSymbolSizes aborts on a symbol that cannot be read, and without any
  // it turns to the dynamic ones.
  if ((*File)->symbols().empty())
    return "";
  for (object::SymbolRef Symbol : (*File)->symbols())
    if (Error E = Symbol.getName().takeError())
      return E;
  for (auto [Symbol, Size] : object::computeSymbolSizes(**File)) {
    if (!cantFail(Symbol.getName()).starts_with(Prefix))
      continue;
    auto Section = expectedToOptional(Symbol.getSection());
    auto Offset = expectedToOptional(Symbol.getValue());
    if (!Offset || !Section || *Section == (*File)->section_end())
      break;
    StringRef Bytes =
        expectedToOptional((*Section)->getContents()).value_or("");
    return Bytes.substr(*Offset, Size).str();
  }
  return "";
}

static Expected<std::string> readImage(MemoryBufferRef Image,
                                       StringRef Prefix) {
  switch (identify_magic(Image.getBuffer())) {
  case file_magic::bitcode:
    return readBitcode(Image, Prefix);
  case file_magic::elf_relocatable:
    return readELF(Image, Prefix);
  default:
    return "";
  }
}

static bool holdsImages(const GlobalVariable &Variable) {
  return Variable.getSection() == ".llvm.offloading";
}

Expected<std::vector<std::string>> slipstream::readTexts(const Module &Host,
                                                         StringRef Prefix) {
  SmallVector<object::OffloadFile> Files;
  for (const GlobalVariable &Variable : Host.globals()) {
    if (!holdsImages(Variable))
      continue;
    size_t Before = Files.size();
    if (Error E = object::extractOffloadBinaries(
            MemoryBufferRef(getBytes(Variable), "device images"), Files))
      return E;
    if (Files.size() == Before)
      return createStringError("the device images are in an unknown format");
  }
  std::vector<std::string> Texts;
  for (const object::OffloadFile &File : Files)
    if (Error E =
            readImage({File.getBinary()->getImage(), "device image"}, Prefix)
                .moveInto(Texts.emplace_back()))
      return E;
  return Texts;
}

Expected<KernelSummary> slipstream::readSummary(const Module &Host) {
  auto Texts = readTexts(Host, SymbolPrefix);
  if (!Texts)
    return Texts.takeError();
  std::optional<KernelSummary> Common;
  for (StringRef Text : *Texts) {
    auto Summary = parseUnlessEmpty(Text);
    if (!Summary)
      return Summary;
    Common = Common ? intersect(*Common, *Summary) : std::move(*Summary);
  }
  return Common.value_or(KernelSummary());
}
