//===- UseSummary.cpp - What kernels do with their buffers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/UseSummary.h"
#include "OpenMP/Summary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace slipstream;

static constexpr int64_t UsesVersion = 1;
static constexpr StringLiteral UsesPrefix = "__slipstream_uses_";

static json::Value printKernel(const KernelUses &Uses) {
  json::Array Parameters;
  for (const ParameterUse &Use : Uses)
    if (Use.Fills)
      Parameters.push_back(json::Object{{"bytes", Use.Fills->Bytes},
                                        {"count", Use.Fills->CountParameter}});
    else if (Use.Leaks)
      Parameters.push_back("leaked");
    else
      Parameters.push_back(std::string(Use.Reads ? "r" : "") +
                           (Use.Writes ? "w" : ""));
  return Parameters;
}

std::string slipstream::printUses(const UseSummary &Summary) {
  json::Object Kernels;
  for (const auto &[Symbol, Uses] : Summary)
    Kernels[Symbol] = printKernel(Uses);
  return formatv("{0}",
                 json::Value(json::Object{{"version", UsesVersion},
                                          {"uses", std::move(Kernels)}}));
}

static std::optional<ParameterUse> parseUse(const json::Value &Value,
                                            int64_t NumParameters) {
  if (const json::Object *Fields = Value.getAsObject()) {
    int64_t Bytes = Fields->getInteger("bytes").value_or(0);
    int64_t Count = Fields->getInteger("count").value_or(-1);
    if (Bytes < 1 || Bytes > UINT32_MAX || Count < 0 || Count >= NumParameters)
      return std::nullopt;
    return ParameterUse{
        /*Reads=*/false, /*Writes=*/true,
        Fill{static_cast<unsigned>(Count), static_cast<uint32_t>(Bytes)}};
  }
  StringRef Letters = Value.getAsString().value_or("?");
  ParameterUse Use;
  Use.Leaks = Letters == "leaked";
  if (Use.Leaks)
    return Use;
  Use.Reads = Letters.consume_front("r");
  Use.Writes = Letters.consume_front("w");
  return Letters.empty() ? std::optional(Use) : std::nullopt;
}

Expected<UseSummary> slipstream::parseUses(StringRef Text) {
  Expected<json::Value> Whole = json::parse(Text);
  if (!Whole)
    return Whole.takeError();
  const json::Object *Fields = Whole->getAsObject();
  const json::Object *Kernels = Fields ? Fields->getObject("uses") : nullptr;
  if (!Kernels || Fields->getInteger("version") != UsesVersion)
    return createStringError("it lists no uses of version " +
                             Twine(UsesVersion));
  UseSummary Summary;
  for (const auto &[Symbol, Value] : *Kernels) {
    const json::Array *Parameters = Value.getAsArray();
    KernelUses &Uses = Summary[Symbol];
    for (size_t I = 0; Parameters && I != Parameters->size(); ++I)
      if (auto Use = parseUse((*Parameters)[I], Parameters->size()))
        Uses.push_back(*Use);
    if (!Parameters || Uses.size() != Parameters->size())
      return createStringError("the uses of '" + Symbol.str() +
                               "' are malformed");
  }
  return Summary;
}

uint32_t slipstream::hashUses(const KernelUses &Uses) {
  std::string Text = formatv("{0} {1}", UsesVersion, printKernel(Uses));
  return static_cast<uint32_t>(xxh3_64bits(Text)) >> 1 | 1;
}

bool slipstream::hasPublishedUses(const Module &Device) {
  return !getPublishedText(Device, UsesPrefix).empty();
}

void slipstream::publishUses(Module &Device, const UseSummary &Summary) {
  publishText(Device, UsesPrefix, printUses(Summary));
}

static UseSummary join(const UseSummary &A, const UseSummary &B) {
  UseSummary Joined;
  for (const auto &[Symbol, Mine] : A) {
    KernelUses Uses = B.lookup(Symbol);
    if (Uses.size() != Mine.size())
      continue;
    for (auto [Use, Other] : zip(Uses, Mine)) {
      Use.Reads |= Other.Reads;
      Use.Writes |= Other.Writes;
      Use.Leaks |= Other.Leaks;
      if (Use.Fills != Other.Fills)
        Use.Fills.reset();
    }
    Joined[Symbol] = std::move(Uses);
  }
  return Joined;
}

Expected<UseSummary> slipstream::readUses(const Module &Host) {
  auto Texts = readTexts(Host, UsesPrefix);
  if (!Texts)
    return Texts.takeError();
  std::optional<UseSummary> Common;
  for (StringRef Text : *Texts) {
    auto Summary = Text.empty() ? UseSummary() : parseUses(Text);
    if (!Summary)
      return Summary;
    Common = Common ? join(*Common, *Summary) : std::move(*Summary);
  }
  return Common.value_or(UseSummary());
}
