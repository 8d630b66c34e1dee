//===- Building.h - Control flow and stack slots ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Structured code on an IRBuilder that stands before an instruction. State
/// that crosses a branch goes through a slot, which clean-up turns into phis.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_BUILDING_H
#define SLIPSTREAM_DEVICE_LOWERING_BUILDING_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// A generic pointer to a new slot in the entry block.
llvm::Value *createSlot(llvm::IRBuilderBase &B, llvm::Type *Ty,
                        llvm::MaybeAlign Alignment = std::nullopt);

/// A call that is marked `tail` promises not to use its caller's stack.
void dropTailMarks(llvm::Function &F);

/// A new variable of which each block has one copy, uninitialised.
llvm::GlobalVariable *createSharedVariable(llvm::Module &M, llvm::Type *Ty,
                                           const llvm::Twine &Name);

/// The variables in shared memory that \p F itself refers to.
llvm::SmallSetVector<llvm::GlobalVariable *, 4>
findSharedVariables(llvm::Function &F);

/// Erases the new variables that are not used. Keeps stock openmp-opt from
/// replacing a load of shared memory by what the loading thread would store.
void protectSharedVariables(llvm::Module &M);

/// An i32 0 that stock LLVM cannot see through, and the test for one.
llvm::Value *createOpaqueZero(llvm::IRBuilderBase &B);
bool isOpaqueZero(const llvm::Instruction &I);

llvm::Value *createUMin(llvm::IRBuilderBase &B, llvm::Value *X, llvm::Value *Y);

/// For i32s whose sum does not wrap.
llvm::Value *createDivideCeil(llvm::IRBuilderBase &B, llvm::Value *X,
                              llvm::Value *Y);

/// Moves \p B into a new block that runs if \p Condition.
void guardBy(llvm::IRBuilderBase &B, llvm::Value *Condition);

/// `if (Condition) Then();`
void createIf(llvm::IRBuilderBase &B, llvm::Value *Condition,
              llvm::function_ref<void()> Then);

/// `if (Condition) Then(); else Else();`
void createIfElse(llvm::IRBuilderBase &B, llvm::Value *Condition,
                  llvm::function_ref<void()> Then,
                  llvm::function_ref<void()> Else);

/// `if (Condition) return;`, in a kernel.
void createReturnIf(llvm::IRBuilderBase &B, llvm::Value *Condition);

/// `while (Body());`, where Body returns an i1.
void createDoWhile(llvm::IRBuilderBase &B,
                   llvm::function_ref<llvm::Value *()> Body);

/// `while (Condition()) Body();`, with the test at the top.
void createWhile(llvm::IRBuilderBase &B,
                 llvm::function_ref<llvm::Value *()> Condition,
                 llvm::function_ref<void()> Body);

/// `for (i = First; i < End; i += Step) Body(i);`, unsigned and not wrapping.
void createFor(llvm::IRBuilderBase &B, llvm::Value *First, llvm::Value *End,
               llvm::Value *Step, llvm::function_ref<void(llvm::Value *)> Body);

/// Runs LLVM's passes as steps of one of ours, which relies on them, and so
/// hides them from -opt-bisect-limit.
void runSteps(llvm::FunctionPassManager &Steps, llvm::Function &F,
              llvm::FunctionAnalysisManager &FAM);

/// Puts the loops of \p F into simplified and LCSSA form.
llvm::LoopInfo &simplifyLoops(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

/// Inlines \p Call, which must be viable, and returns the calls that it brings.
llvm::SmallVector<llvm::CallInst *> inlineCall(llvm::CallInst &Call);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_BUILDING_H
