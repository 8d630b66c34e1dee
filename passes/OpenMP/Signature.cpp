//===- Signature.cpp - The slots of a packed entry ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace slipstream;

/// A change to the meaning of a signature needs a new suffix.
static constexpr StringLiteral Suffix = "_args1_";

uint64_t Scratch::getOffset(size_t Index) const {
  uint64_t Offset = VariablesOffset;
  for (const ReducedVariable &Variable : ArrayRef(Variables).take_front(Index))
    Offset += alignTo(Variable.Bytes, VariableAlign);
  return Offset;
}

const ValueObject *Signature::findObject(uint64_t Parameter) const {
  for (const ValueObject &Object : Objects)
    if (Object.Parameter == Parameter)
      return &Object;
  return nullptr;
}

uint64_t Signature::getSlotCount() const {
  uint64_t Slots = 1 + Kept.size() + Values.size();
  for (const ValueObject &Object : Objects)
    Slots += Object.IsWhole ? countSlots(Object.Bytes) : Object.Pointers.size();
  if (!Reduction)
    return Slots;
  for (const ReducedVariable &Variable : Reduction->Variables)
    Slots += countSlots(Variable.Bytes);
  return Slots + 2;
}

std::string Signature::getEntryName(StringRef Kernel) const {
  std::string Text = formatv("{0}", toJSON(*this));
  return (Kernel + Suffix + utohexstr(xxh3_64bits(Text), /*LowerCase=*/true))
      .str();
}

bool Signature::operator==(const Signature &Other) const {
  return toJSON(*this) == toJSON(Other);
}

// The JSON library finds these by their arguments' namespace.
namespace slipstream {
static json::Value toJSON(const Step &S) {
  return json::Object{
      {"do", S.Operation}, {"bits", S.Bits}, {"on", S.Operands}};
}

static bool fromJSON(const json::Value &Value, Step &S, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("do", S.Operation) &&
         Fields.map("bits", S.Bits) && Fields.map("on", S.Operands);
}

static json::Value toJSON(const ValueObject &Object) {
  return json::Object{{"parameter", Object.Parameter},
                      {"bytes", Object.Bytes},
                      {"whole", Object.IsWhole},
                      {"exact", Object.NeedsExactSize},
                      {"pointers", Object.Pointers}};
}

static bool fromJSON(const json::Value &Value, ValueObject &Object,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("parameter", Object.Parameter) &&
         Fields.map("bytes", Object.Bytes) &&
         Fields.map("whole", Object.IsWhole) &&
         Fields.map("exact", Object.NeedsExactSize) &&
         Fields.map("pointers", Object.Pointers);
}

static json::Value toJSON(const ReducedVariable &Variable) {
  return json::Object{{"parameter", Variable.Parameter},
                      {"bytes", Variable.Bytes}};
}

static bool fromJSON(const json::Value &Value, ReducedVariable &Variable,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("parameter", Variable.Parameter) &&
         Fields.map("bytes", Variable.Bytes);
}

static json::Value toJSON(const Scratch &Space) {
  return json::Object{{"record-bytes", Space.RecordBytes},
                      {"variables", Space.Variables}};
}

static bool fromJSON(const json::Value &Value, Scratch &Space,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("record-bytes", Space.RecordBytes) &&
         Fields.map("variables", Space.Variables);
}
} // namespace slipstream

json::Value slipstream::toJSON(const Signature &Contract) {
  return json::Object{
      {"parameters", Contract.Parameters}, {"kept", Contract.Kept},
      {"objects", Contract.Objects},       {"steps", Contract.Steps},
      {"values", Contract.Values},         {"reduction", Contract.Reduction}};
}

static bool isInRange(const Signature &Contract) {
  auto IsParameter = [&](uint64_t Number) {
    return Number && Number < Contract.Parameters;
  };
  auto IsObject = [&](const auto &Object) {
    return IsParameter(Object.Parameter) &&
           Object.Bytes <= Signature::MaxSlots * SlotBytes;
  };
  auto CanBeRead = [&](const Step &S) {
    if (S.Operation != Step::Input)
      return true;
    if (S.Operands.size() != 2)
      return S.Operands.size() == 1 && IsParameter(S.Operands[0]);
    const ValueObject *Object = Contract.findObject(S.Operands[0]);
    return Object &&
           SaturatingAdd(S.Operands[1], divideCeil(S.Bits, 8)) <= Object->Bytes;
  };
  if (const auto &Space = Contract.Reduction;
      Space &&
      (!all_of(Space->Variables, IsObject) ||
       Space->getOffset(Space->Variables.size()) > Scratch::RecordsOffset))
    return false;
  return all_of(Contract.Kept, IsParameter) && is_sorted(Contract.Kept) &&
         all_of(Contract.Objects, IsObject) && isValidFormula(Contract.Steps) &&
         all_of(Contract.Steps, CanBeRead) &&
         all_of(
             Contract.Values,
             [&](uint64_t Index) { return Index < Contract.Steps.size(); }) &&
         Contract.getSlotCount() <= Signature::MaxSlots;
}

std::optional<Signature> slipstream::parseSignature(const json::Value &Value,
                                                    StringRef Kernel,
                                                    StringRef Entry) {
  Signature Contract;
  json::Path::Root Root;
  json::ObjectMapper Fields(Value, Root);
  if (Fields && Fields.map("parameters", Contract.Parameters) &&
      Fields.map("kept", Contract.Kept) &&
      Fields.map("objects", Contract.Objects) &&
      Fields.map("steps", Contract.Steps) &&
      Fields.map("values", Contract.Values) &&
      Fields.map("reduction", Contract.Reduction) && isInRange(Contract) &&
      Contract.getEntryName(Kernel) == Entry)
    return Contract;
  return std::nullopt;
}
