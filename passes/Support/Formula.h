//===- Formula.h - Integer arithmetic as data -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A device's compile finds arithmetic that the host is to do, but the two
/// share no module. A formula carries it from one to the other as a list of
/// steps.
///
/// Every step is defined for all operands, because the host also computes
/// values that the device would never have reached. It agrees with its
/// instruction wherever that is neither poison nor undefined.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_FORMULA_H
#define SLIPSTREAM_SUPPORT_FORMULA_H

#include "llvm/IR/IRBuilder.h"
#include <string>
#include <vector>

namespace slipstream {

struct Step {
  /// Its one operand is its value.
  static constexpr llvm::StringLiteral Constant = "constant";
  /// Its operands mean something to the formula's owner.
  static constexpr llvm::StringLiteral Input = "input";
  static constexpr unsigned MaxBits = 64;

  /// One of the above, or the name of an opcode, a predicate or an intrinsic,
  /// whose operands are the numbers of earlier steps.
  std::string Operation;
  uint64_t Bits = 0;
  std::vector<uint64_t> Operands;

  bool operator<(const Step &Other) const {
    return std::tie(Operation, Bits, Operands) <
           std::tie(Other.Operation, Other.Bits, Other.Operands);
  }
};

using Formula = std::vector<Step>;

/// What a step would do in place of \p I, and to which of its first operands.
struct StepKind {
  llvm::StringRef Operation;
  unsigned Operands;
};
std::optional<StepKind> getStepKind(const llvm::Instruction &I);

/// Whether each operation is known, and has operands of the widths it needs.
bool isValidFormula(const Formula &Steps);

/// Emits all steps of a well-formed formula, and returns their values.
llvm::SmallVector<llvm::Value *>
createFormula(llvm::IRBuilderBase &B, const Formula &Steps,
              llvm::function_ref<llvm::Value *(const Step &)> CreateInput);

} // namespace slipstream

#endif // SLIPSTREAM_SUPPORT_FORMULA_H
