//===- Mutator.h - Random changes to IR -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Makes IR that no front end would, out of IR that one did. About half of the
/// changes aim at calls to the OpenMP runtime, whose form the passes rely on.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_TEST_FUZZ_STRESS_MUTATOR_H
#define SLIPSTREAM_TEST_FUZZ_STRESS_MUTATOR_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include <random>

namespace slipstream {

/// Gives the same numbers with any standard library.
class Dice {
public:
  explicit Dice(uint64_t Seed) : Engine(Seed) {}

  uint64_t below(uint64_t Bound) { return Engine() % Bound; }
  bool oneIn(uint64_t Count) { return below(Count) == 0; }

  /// An element of \p Range, which is not empty.
  template <typename RangeT> decltype(auto) pick(RangeT &&Range) {
    return *std::next(llvm::adl_begin(Range), below(llvm::range_size(Range)));
  }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

private:
  std::mt19937_64 Engine;
};

/// Cuts a large module down to one or two functions and what they need.
void slice(llvm::Module &M, Dice &Random);

/// Tries one change. The result is usually valid, but the caller has to check.
void mutate(llvm::Module &M, Dice &Random);

} // namespace slipstream

#endif // SLIPSTREAM_TEST_FUZZ_STRESS_MUTATOR_H
