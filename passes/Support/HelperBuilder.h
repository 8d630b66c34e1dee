//===- HelperBuilder.h - Structured code for helpers ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The plugin ships no library, so what it must decide at run time is emitted
/// into the module. This builder lets such a function read like its source.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_HELPERBUILDER_H
#define SLIPSTREAM_SUPPORT_HELPERBUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

class HelperBuilder : public llvm::IRBuilder<> {
public:
  using Body = llvm::function_ref<void()>;

  /// Starts an internal function that does not throw.
  HelperBuilder(llvm::Module &M, const llvm::Twine &Name, llvm::Type *Result,
                llvm::ArrayRef<llvm::Type *> Parameters);

  llvm::Value *arg(unsigned Index) const { return F->getArg(Index); }

  /// A variable, which is an i64 like everything that get and set touch.
  llvm::Value *createVariable(llvm::Value *Initial);
  llvm::Value *get(llvm::Value *Address) {
    return CreateLoad(getInt64Ty(), Address);
  }
  void set(llvm::Value *Address, llvm::Value *V) { CreateStore(V, Address); }
  void add(llvm::Value *Address, llvm::Value *V) {
    set(Address, CreateAdd(get(Address), V));
  }

  llvm::Value *hasAny(llvm::Value *Bits, uint64_t Mask) {
    return CreateIsNotNull(CreateAnd(Bits, Mask));
  }
  llvm::Value *is(llvm::Value *V, int64_t Constant) {
    return CreateICmpEQ(V, getInt64(Constant));
  }

  void when(llvm::Value *Condition, Body Then, Body Otherwise = nullptr);
  /// Counts down to 0, so that the body may remove an element.
  void forEach(llvm::Value *Count,
               llvm::function_ref<void(llvm::Value *)> Each);
  void repeatWhile(llvm::function_ref<llvm::Value *()> Condition, Body Each);
  void returnIf(llvm::Value *Condition, llvm::Value *Result = nullptr);

  llvm::Function *finish(llvm::Value *Result = nullptr);

private:
  llvm::BasicBlock *createBlock(llvm::StringRef Name);

  llvm::Function *F;
  llvm::SmallVector<llvm::AllocaInst *> Variables;
};

/// The i64 addresses from Begin up to, but not including, End.
struct AddressRange {
  llvm::Value *Begin, *End;

  static AddressRange create(llvm::IRBuilderBase &B, llvm::Value *Begin,
                             llvm::Value *Size) {
    return {Begin, B.CreateAdd(Begin, Size)};
  }
  llvm::Value *overlaps(llvm::IRBuilderBase &B, AddressRange Other) const;
  llvm::Value *contains(llvm::IRBuilderBase &B, llvm::Value *Address) const;
};

llvm::AllocaInst *createEntryAlloca(llvm::Function &F, llvm::Type *Ty,
                                    const llvm::Twine &Name = "");

/// Gives \p I line 0 if only its function has debug info. A call that may be
/// inlined needs a location there.
void ensureLocation(llvm::Instruction &I);

} // namespace slipstream

#endif // SLIPSTREAM_SUPPORT_HELPERBUILDER_H
