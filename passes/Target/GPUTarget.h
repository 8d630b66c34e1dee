//===- GPUTarget.h - NVPTX and AMDGPU ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the passes need from a GPU, in terms that both vendors share. OpenMP
/// launches use only the first dimension of the grid and of the block.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_TARGET_GPUTARGET_H
#define SLIPSTREAM_TARGET_GPUTARGET_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

class GPUTarget {
public:
  /// The address space of memory that a block's threads share.
  static constexpr unsigned SharedAddressSpace = 3;
  /// That of memory that all threads share.
  static constexpr unsigned GlobalAddressSpace = 1;
  /// That of memory that only the host can write.
  static constexpr unsigned ConstantAddressSpace = 4;

  /// Returns null unless \p M is compiled for a GPU.
  static const GPUTarget *get(const llvm::Module &M);

  /// Whether \p Callee is an intrinsic that makes threads wait for each other.
  static bool isBarrier(const llvm::Function &Callee);

  /// Whether \p Callee is a plain barrier of the whole block, and whether its
  /// name also promises that all threads reach the same call.
  static bool isBlockBarrier(const llvm::Function &Callee);
  static bool isAlignedBarrier(const llvm::Function &Callee);

  /// Whether \p I orders the thread's own accesses, and does no more.
  static bool isFence(const llvm::Instruction &I);

  /// Whether \p I is one of the instructions that createBarrier emits.
  static bool isPartOfBarrier(const llvm::Instruction &I);

  /// Whether \p Callee belongs to a vendor's device library.
  static bool isVendorRoutine(const llvm::Function &Callee);

  /// Whether \p Call may ask the hardware about the thread's place in the grid.
  static bool mayReadPosition(const llvm::CallBase &Call);

  /// Gives \p Kernel the launch bounds that the front end has put on \p Body,
  /// which is about to be inlined into it and erased.
  static void moveLaunchBounds(llvm::Function &Body, llvm::Function &Kernel);

  /// Declares \p Copy, a clone of a kernel, as a kernel for any number of
  /// blocks of up to \p BlockSize threads, which must be 256 at most.
  static void declareCopy(llvm::Function &Copy, unsigned BlockSize);

  /// Declares \p Copy, which has the attributes of a kernel, as one too.
  static void declareKernel(llvm::Function &Copy);

  /// The kernels of \p M whose block size is not bounded by their attributes
  /// alone. LLVM 19 may ignore such a bound on a function that comes late.
  static llvm::SmallPtrSet<const llvm::Function *, 8>
  findAnnotatedBounds(const llvm::Module &M);

  /// How a kernel takes an object of type \p Ty that lies among its arguments:
  /// the type of the pointer to it, and that parameter's attribute.
  static std::pair<llvm::PointerType *, llvm::Attribute>
  getInPlaceParameter(const llvm::Function &Kernel, llvm::Type *Ty);

  /// Up to this many iterations, the runtime's blocks are at most half full.
  virtual unsigned getSmallLaunchLimit() const = 0;

  /// Gives each kernel the register allocation that suits its largest block.
  using BlockSizes = llvm::DenseMap<llvm::Function *, unsigned>;
  virtual void tuneLaunchBounds(llvm::Module &M,
                                const BlockSizes &Kernels) const {}

  virtual ~GPUTarget() = default;

  /// Whether a global pointer can reach \p Variable.
  virtual bool isInGlobalMemory(const llvm::GlobalVariable &Variable) const {
    return Variable.getAddressSpace() <= GlobalAddressSpace;
  }

  /// Each of these four is an i32.
  virtual llvm::Value *createThreadId(llvm::IRBuilderBase &B) const = 0;
  virtual llvm::Value *createBlockSize(llvm::IRBuilderBase &B) const = 0;
  virtual llvm::Value *createBlockId(llvm::IRBuilderBase &B) const = 0;
  virtual llvm::Value *createBlockCount(llvm::IRBuilderBase &B) const = 0;

  /// Which of those \p I reads from the hardware, perhaps in a narrower type.
  /// The count may instead follow from the block size and the grid's threads.
  enum class GridQuery { None, ThreadId, BlockSize, BlockId, BlockCount };
  virtual GridQuery getGridQuery(const llvm::Instruction &I) const = 0;
  llvm::Value *createGridQuery(llvm::IRBuilderBase &B, GridQuery Query) const;

  /// Waits for the threads of the block that have not exited, and orders their
  /// memory accesses. \p Aligned promises that all reach this very instruction.
  virtual void createBarrier(llvm::IRBuilderBase &B, bool Aligned) const = 0;

  /// Whether one lane's arrival at a barrier stands for its whole warp.
  virtual bool barrierCountsWarps() const = 0;

  /// The number of threads that run in step in \p F.
  virtual unsigned getWarpSize(const llvm::Function &F) const = 0;

  /// Whether a shuffle reaches all of them.
  virtual bool canShuffle(const llvm::Function &F) const { return true; }

  /// The i32 \p Word of lane \p Source. The warp's first \p Lanes lanes, and no
  /// others, must run this; from any other lane the result is unspecified.
  virtual llvm::Value *createShuffle(llvm::IRBuilderBase &B, llvm::Value *Word,
                                     llvm::Value *Source,
                                     llvm::Value *Lanes) const = 0;

  /// The i32 \p Word of the lane whose number differs in the bits of \p Mask.
  /// The whole warp must run this.
  virtual llvm::Value *createSwap(llvm::IRBuilderBase &B, llvm::Value *Word,
                                  llvm::Value *Mask) const = 0;

  /// Waits for the warp's first \p Lanes lanes, which must all run this, and
  /// orders their memory accesses.
  virtual void createWarpBarrier(llvm::IRBuilderBase &B,
                                 llvm::Value *Lanes) const = 0;

  /// An integer with a bit for each lane of a warp: the i1 \p Vote of the first
  /// \p Lanes lanes, which alone must run this, and else 0.
  virtual llvm::Value *createBallot(llvm::IRBuilderBase &B, llvm::Value *Vote,
                                    llvm::Value *Lanes) const = 0;

  /// The scope of atomics that all threads of the device take part in.
  virtual llvm::SyncScope::ID
  getDeviceScope(llvm::LLVMContext &Context) const = 0;

  /// Orders the thread's memory accesses as the whole device sees them.
  virtual void createDeviceFence(llvm::IRBuilderBase &B) const = 0;
};

/// The variable in shared memory that \p V is known to point into, if any.
llvm::GlobalVariable *getSharedVariable(llvm::Value &V);

/// Whether \p I calls a vendor's math routine that takes no pointer. Those do
/// not say yet that they touch no memory.
bool isPureMath(const llvm::Instruction &I);

/// The intrinsic that \p Call calls, or that a vendor's `fmin` or `fmax` is.
llvm::Intrinsic::ID getMathIntrinsic(const llvm::CallInst &Call);

} // namespace slipstream

#endif // SLIPSTREAM_TARGET_GPUTARGET_H
