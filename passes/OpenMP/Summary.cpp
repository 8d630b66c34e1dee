//===- Summary.cpp - What the device tells the host -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/OffloadBinary.h"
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

void slipstream::publishSummary(Module &Device, const KernelSummary &Summary) {
  if (Summary.empty())
    return;
  for (GlobalVariable &Earlier : make_early_inc_range(Device.globals()))
    if (Earlier.getName().starts_with(SymbolPrefix) && Earlier.use_empty())
      Earlier.eraseFromParent();
  std::string Text = printSummary(Summary);
  Constant *Bytes = ConstantDataArray::getString(Device.getContext(), Text,
                                                 /*AddNull=*/false);
  // Named after its content, so that only equal summaries meet in a link. It is
  // hidden, so that link-time optimization drops it.
  auto *Variable =
      new GlobalVariable(Device, Bytes->getType(), /*isConstant=*/true,
                         GlobalValue::WeakODRLinkage, Bytes,
                         SymbolPrefix + Twine::utohexstr(xxh3_64bits(Text)));
  Variable->setVisibility(GlobalValue::HiddenVisibility);
}

static StringRef getBytes(const GlobalVariable &Variable) {
  const auto *Bytes =
      Variable.hasInitializer()
          ? dyn_cast<ConstantDataArray>(Variable.getInitializer())
          : nullptr;
  return Bytes ? Bytes->getRawDataValues() : "";
}

static Expected<KernelSummary> readModule(const Module &Device) {
  for (const GlobalVariable &Variable : Device.globals())
    if (Variable.getName().starts_with(SymbolPrefix))
      return parseSummary(getBytes(Variable));
  return KernelSummary();
}

KernelSummary slipstream::getPublishedSummary(const Module &Device) {
  return expectedToOptional(readModule(Device)).value_or(KernelSummary());
}

static Expected<KernelSummary> readBitcode(MemoryBufferRef Image) {
  LLVMContext Context;
  auto Device =
      getLazyBitcodeModule(Image, Context, /*ShouldLazyLoadMetadata=*/true);
  if (!Device)
    return Device.takeError();
  return readModule(**Device);
}

static Expected<KernelSummary> readELF(MemoryBufferRef Image) {
  auto File = object::ObjectFile::createELFObjectFile(Image);
  if (!File)
    return File.takeError();
  for (object::ELFSymbolRef Symbol : (*File)->symbols()) {
    if (!expectedToOptional(Symbol.getName())
             .value_or("")
             .starts_with(SymbolPrefix))
      continue;
    auto Section = expectedToOptional(Symbol.getSection());
    auto Offset = expectedToOptional(Symbol.getValue());
    if (!Offset || !Section || *Section == (*File)->section_end())
      break;
    StringRef Bytes =
        expectedToOptional((*Section)->getContents()).value_or("");
    return parseSummary(Bytes.substr(*Offset, Symbol.getSize()));
  }
  return KernelSummary();
}

static Expected<KernelSummary> readImage(MemoryBufferRef Image) {
  switch (identify_magic(Image.getBuffer())) {
  case file_magic::bitcode:
    return readBitcode(Image);
  case file_magic::elf_relocatable:
    return readELF(Image);
  default:
    return KernelSummary();
  }
}

Expected<KernelSummary> slipstream::readSummary(const Module &Host) {
  SmallVector<object::OffloadFile> Files;
  for (const GlobalVariable &Variable : Host.globals()) {
    if (Variable.getSection() != ".llvm.offloading")
      continue;
    size_t Before = Files.size();
    if (Error E = object::extractOffloadBinaries(
            MemoryBufferRef(getBytes(Variable), "device images"), Files))
      return E;
    if (Files.size() == Before)
      return createStringError("the device images are in an unknown format");
  }
  std::optional<KernelSummary> Common;
  for (const object::OffloadFile &File : Files) {
    auto Summary = readImage({File.getBinary()->getImage(), "device image"});
    if (!Summary)
      return Summary;
    Common = Common ? intersect(*Common, *Summary) : std::move(*Summary);
  }
  return Common.value_or(KernelSummary());
}
