//===- TeamCombiner.h - Combine a value of each thread ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Combines the private copies of a team's threads as CUDA code does, in an
/// order that depends only on the team's size:
///
/// - In a warp, by a tree of shuffles.
/// - In a block, each warp leaves its result in shared memory, and after one
///   barrier the first thread combines them. Large results go through shared
///   memory a word at a time.
///
/// Nothing here knows a type or an operator. At each step the caller passes the
/// words of its copies through whatever that step needs: a shuffle, a store to
/// shared memory, or a load from it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_TEAMCOMBINER_H
#define SLIPSTREAM_DEVICE_LOWERING_TEAMCOMBINER_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Team.h"
#include "Target/GPUTarget.h"
#include <functional>

namespace slipstream {

/// Takes an i32 of the thread's copies, and gives the one to combine with it.
using WordSource =
    std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *)>;

/// Passes \p Piece, an i32 or i64, through \p Source a word at a time.
llvm::Value *mapWords(llvm::IRBuilderBase &B, llvm::Value *Piece,
                      const WordSource &Source);

class TeamCombiner {
public:
  /// Emits code that passes all words through the source, in a fixed order, and
  /// combines what comes back into the copies if the i1 holds.
  using Exchange = std::function<void(llvm::Value *, WordSource)>;

  /// \p Model is null outside a kernel. An exchange has at most \p Words words,
  /// or else too many for shared memory.
  TeamCombiner(llvm::IRBuilderBase &B, const GPUTarget &Target,
               const KernelModel *Model, std::optional<uint64_t> Words,
               Exchange DoExchange);

  /// Returns whether the thread's copies hold the result.
  llvm::Value *acrossThreads(const Team &T);
  /// Leaves the result of a warp's first \p Lanes lanes with the first.
  void acrossLanes(llvm::Value *Lane, llvm::Value *Lanes);

private:
  void forDistances(llvm::function_ref<void(llvm::Value *)> Body);
  void acrossFullWarp();
  void acrossWarpsByWords(llvm::Value *Buffer, llvm::Value *Thread,
                          llvm::Value *Size);
  void acrossWarps(llvm::Value *Thread, llvm::Value *Size);
  /// Gives the addresses of a warp's words in \p Buffer, one after another.
  std::function<llvm::Value *(llvm::IRBuilderBase &)>
  walkWords(llvm::Value *Buffer, llvm::Value *Warp);
  llvm::Value *getWarpBuffer();
  unsigned getMaxWarps() const;

  llvm::IRBuilderBase &B;
  const GPUTarget &Target;
  const KernelModel *Model;
  std::optional<uint64_t> Words;
  Exchange DoExchange;
  unsigned WarpSize;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_TEAMCOMBINER_H
