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

static json::Object printAdvice(const LaunchAdvice &Advice) {
  json::Object Fields{{"entry", Advice.Entry},
                      {"per-block", Advice.IterationsPerBlock}};
  if (const auto &Grid = Advice.Grid)
    Fields["grid"] = json::Object{{"iterations", Grid->Iterations},
                                  {"parameter", Grid->Parameter},
                                  {"bits", Grid->Bits}};
  return Fields;
}

std::string slipstream::printSummary(const KernelSummary &Summary) {
  json::Object Kernels;
  for (const auto &[Symbol, Advice] : Summary)
    Kernels[Symbol] = printAdvice(Advice);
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

static std::optional<LaunchAdvice> parseAdvice(const json::Value &Value) {
  const json::Object *Fields = Value.getAsObject();
  std::optional<StringRef> Entry =
      Fields ? Fields->getString("entry") : std::nullopt;
  LaunchAdvice Advice;
  if (!Entry || !readNumber(*Fields, "per-block", 1, INT32_MAX,
                            Advice.IterationsPerBlock))
    return std::nullopt;
  Advice.Entry = *Entry;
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
    std::optional<LaunchAdvice> Advice = parseAdvice(Value);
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
    Common[Symbol] = {
        Mine.Entry,
        std::min(Mine.IterationsPerBlock, Theirs.IterationsPerBlock),
        Theirs.Grid ? Mine.Grid : std::nullopt};
  }
  return Common;
}

void slipstream::publishText(Module &Device, StringRef Prefix, StringRef Text) {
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

static Expected<std::string> readBitcode(MemoryBufferRef Image,
                                         StringRef Prefix) {
  LLVMContext Context;
  auto Device =
      getLazyBitcodeModule(Image, Context, /*ShouldLazyLoadMetadata=*/true);
  if (!Device)
    return Device.takeError();
  for (const GlobalVariable &Variable : (*Device)->globals())
    if (Variable.getName().starts_with(Prefix))
      return getBytes(Variable).str();
  return "";
}

static Expected<std::string> readELF(MemoryBufferRef Image, StringRef Prefix) {
  auto File = object::ObjectFile::createELFObjectFile(Image);
  if (!File)
    return File.takeError();
  for (object::ELFSymbolRef Symbol : (*File)->symbols()) {
    if (!expectedToOptional(Symbol.getName()).value_or("").starts_with(Prefix))
      continue;
    auto Section = expectedToOptional(Symbol.getSection());
    auto Offset = expectedToOptional(Symbol.getValue());
    if (!Offset || !Section || *Section == (*File)->section_end())
      break;
    StringRef Bytes =
        expectedToOptional((*Section)->getContents()).value_or("");
    return Bytes.substr(*Offset, Symbol.getSize()).str();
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

Expected<std::vector<std::string>> slipstream::readTexts(const Module &Host,
                                                         StringRef Prefix) {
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
    auto Summary = Text.empty() ? KernelSummary() : parseSummary(Text);
    if (!Summary)
      return Summary;
    Common = Common ? intersect(*Common, *Summary) : std::move(*Summary);
  }
  return Common.value_or(KernelSummary());
}
