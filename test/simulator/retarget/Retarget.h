// The steps that turn an NVPTX or AMDGPU module into a host module that the
// stand-in driver can run. Main.cpp gives their order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_RETARGET_RETARGET_H
#define SLIPSTREAM_SIMULATOR_RETARGET_RETARGET_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace slipsim {

/// Returns the number of lanes in the waves of the AMDGPU module \p M.
llvm::Expected<unsigned> findWaveSize(const llvm::Module &M);

/// Gives the AMDGPU module \p M the layout \p Host, in which shared and private
/// pointers are wider. Fails if the program could tell.
llvm::Error widenPointers(llvm::Module &M, const llvm::DataLayout &Host);

/// Has each thread tell the driver where it is whenever it may meet its wave.
llvm::Error trackPositions(llvm::Module &M);

/// Emits what the AMDGPU intrinsic \p Call does. Returns null if it is unknown.
llvm::Value *emitAMDGCN(llvm::IRBuilderBase &B, llvm::CallInst &Call);

/// The weighted instruction count of each basic block of the program.
using BlockWork = llvm::MapVector<llvm::BasicBlock *, unsigned>;

/// Adds the control flow that the NVPTX back end would add, then weighs every
/// block.
BlockWork weighBlocks(llvm::Module &M);

/// Replaces GPU intrinsics, inline PTX and the driver's functions, or names
/// the first one that the simulator lacks.
llvm::Error lowerIntrinsics(llvm::Module &M);

/// Emits the arithmetic operation \p Name, spelt as in PTX or as an NVVM
/// intrinsic without its prefix. Returns null if it is unknown.
llvm::Value *emitMath(llvm::IRBuilderBase &B, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::Value *> Args, llvm::Type *Result);

/// Conversions between 64 bits and two 32-bit halves.
llvm::Value *joinHalves(llvm::IRBuilderBase &B, llvm::Value *Low,
                        llvm::Value *High);
llvm::Value *takeHalf(llvm::IRBuilderBase &B, llvm::Value *Whole, bool High);

/// The upper half of the double-width product of \p X and \p Y.
llvm::Value *emitHighProduct(llvm::IRBuilderBase &B, llvm::Value *X,
                             llvm::Value *Y, bool Signed);

/// Emits the straight-line inline PTX that \p Call runs, and returns its
/// result, or null if it is not understood.
llvm::Value *emitInlinePTX(llvm::IRBuilderBase &B, llvm::CallInst &Call);

/// Reports the blocks of \p Work and their memory accesses to the driver, and
/// poisons local variables. Returns the number of sites.
unsigned instrument(const BlockWork &Work);

/// Moves shared variables into the running block's memory. Returns its size.
llvm::Expected<uint64_t> relocateSharedMemory(llvm::Module &M);

/// Hides every device symbol and exports one ImageInfo instead.
void emitImage(llvm::Module &M, uint64_t SharedBytes, unsigned NumSites,
               unsigned WaveSize);

/// The start of the name of each driver function that device code calls.
constexpr llvm::StringLiteral HookPrefix = "slipsim";

/// Calls the driver's function slipsim<Name>.
inline llvm::CallInst *callHook(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                llvm::Type *Result,
                                llvm::ArrayRef<llvm::Value *> Args = {}) {
  llvm::SmallVector<llvm::Type *> Types;
  for (llvm::Value *Arg : Args)
    Types.push_back(Arg->getType());
  llvm::FunctionCallee Hook =
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          (HookPrefix + Name).str(),
          llvm::FunctionType::get(Result, Types, /*isVarArg=*/false));
  // Hooks are called so often that a jump through the PLT shows.
  llvm::cast<llvm::Function>(Hook.getCallee())
      ->addFnAttr(llvm::Attribute::NonLazyBind);
  return B.CreateCall(Hook, Args);
}

/// An enumerator of Interface.h as the argument of a hook.
template <typename Enum>
llvm::Value *hookArgument(llvm::IRBuilderBase &B, Enum Value) {
  return B.getInt32(static_cast<uint32_t>(Value));
}

inline llvm::Error unsupported(const llvm::Twine &What,
                               const llvm::GlobalValue &User) {
  return llvm::createStringError("the simulator does not support " + What +
                                 ", used in " + User.getName());
}

constexpr unsigned SharedAddressSpace = 3;
constexpr unsigned ConstantAddressSpace = 4;

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_RETARGET_RETARGET_H
