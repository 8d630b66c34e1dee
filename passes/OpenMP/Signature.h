//===- Signature.h - The slots of a packed entry ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime hands a kernel one 8-byte slot for each parameter. A packed
/// entry is a copy of a kernel that takes other slots, and its signature says
/// what the host must put in each. In order, they are:
///
///   1. the runtime's own parameter, and the others that are kept;
///   2. for each object that goes by value, its bytes or its look-ups;
///   3. the values that the host computes;
///   4. for a reduction, the scratch space, the turn and the initial values.
///
/// The entry's name ends in a hash of the signature. So entries of one name can
/// stand in for each other, whichever file, flags or release they come from.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_SIGNATURE_H
#define SLIPSTREAM_OPENMP_SIGNATURE_H

#include "Support/Formula.h"
#include "llvm/Support/JSON.h"

namespace slipstream {

constexpr uint64_t SlotBytes = 8;

inline uint64_t countSlots(uint64_t Bytes) {
  return llvm::divideCeil(Bytes, SlotBytes);
}

/// What a parameter points to, where the kernel only reads it.
struct ValueObject {
  uint64_t Parameter = 0, Bytes = 0;
  /// Whether slots hold all of it. If not, the formula reads what is needed.
  bool IsWhole = false;
  /// Whether the kernel indexes the object itself, and so would read on if that
  /// is larger. The device only knows a lower bound, such as one element of a
  /// variable-length array.
  bool NeedsExactSize = false;
  /// The offsets of pointers that are read. The runtime would replace a
  /// closure's pointer if it is mapped, so a slot holds its look-up, or null.
  std::vector<uint64_t> Pointers;
};

/// What a parameter points to, where only a reduction's last team touches it.
struct ReducedVariable {
  uint64_t Parameter = 0, Bytes = 0;
};

/// Device memory that takes the place of the launch's reduction buffer, and
/// lasts from one launch to the next. It starts with two counters. A launch
/// counts in the one whose offset is its turn, and clears the other.
struct Scratch {
  static constexpr uint64_t CounterBytes = 8, VariablesOffset = 16,
                            VariableAlign = 16, RecordsOffset = 512;

  uint64_t RecordBytes = 0;
  /// The entry writes an initial value for each of these, to which the host may
  /// point the parameter.
  std::vector<ReducedVariable> Variables;

  /// Where the variable \p Index is, or for their number, where they end.
  uint64_t getOffset(size_t Index) const;
};

struct Signature {
  /// Both GPUs take 4 KiB, of which AMDGPU's hidden arguments need 256 bytes.
  static constexpr uint64_t MaxSlots = 448;

  /// How many the original kernel has. Number 0 is the runtime's own.
  uint64_t Parameters = 0;
  std::vector<uint64_t> Kept;
  std::vector<ValueObject> Objects;
  /// An input is `[parameter]` for a scalar, and `[parameter, offset]` for a
  /// field of one of the objects.
  Formula Steps;
  /// The steps that get a slot.
  std::vector<uint64_t> Values;
  std::optional<Scratch> Reduction;

  const ValueObject *findObject(uint64_t Parameter) const;
  uint64_t getSlotCount() const;
  std::string getEntryName(llvm::StringRef Kernel) const;
  bool operator==(const Signature &Other) const;
};

llvm::json::Value toJSON(const Signature &Contract);

/// Fails unless the host could act on \p Value, and \p Entry is its name.
std::optional<Signature> parseSignature(const llvm::json::Value &Value,
                                        llvm::StringRef Kernel,
                                        llvm::StringRef Entry);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_SIGNATURE_H
