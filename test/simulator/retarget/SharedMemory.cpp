// Gives each shared variable an offset in memory that belongs to the running
// block, so that several blocks can be resident at once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Interface.h"
#include "retarget/Retarget.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace slipsim;

Expected<uint64_t> slipsim::relocateSharedMemory(Module &M) {
  // The lists' references would be the only ones outside instructions.
  removeFromUsedLists(M, [](Constant *) { return true; });

  // Declarations name the dynamic shared memory, which comes last.
  SmallVector<Constant *> Variables;
  for (bool Dynamic : {false, true})
    for (GlobalVariable &GV : M.globals())
      if (GV.getAddressSpace() == SharedAddressSpace &&
          GV.isDeclaration() == Dynamic)
        Variables.push_back(&GV);
  convertUsersOfConstantsToInstructions(Variables);

  DenseMap<Function *, Instruction *> Bases;
  auto AddressIn = [&](Function &F, uint64_t Offset) {
    Instruction *&Base = Bases[&F];
    IRBuilder<> B(&F.getEntryBlock().front());
    if (!Base)
      Base = callHook(B, "SharedMemory", B.getPtrTy(SharedAddressSpace));
    B.SetInsertPoint(Base->getNextNode());
    return B.CreatePtrAdd(Base, B.getInt64(Offset));
  };

  const DataLayout &DL = M.getDataLayout();
  uint64_t Bytes = 0;
  for (Constant *C : Variables) {
    auto *GV = cast<GlobalVariable>(C);
    Bytes = alignTo(Bytes, GV->isDeclaration() ? Align(SharedAlignment)
                                               : DL.getPreferredAlign(GV));
    GV->removeDeadConstantUsers();
    while (!GV->use_empty()) {
      auto *User = dyn_cast<Instruction>(GV->user_back());
      if (!User)
        return createStringError("an initialiser uses the shared variable " +
                                 GV->getName());
      User->replaceUsesOfWith(GV, AddressIn(*User->getFunction(), Bytes));
    }
    if (!GV->isDeclaration())
      Bytes += DL.getTypeAllocSize(GV->getValueType());
    GV->eraseFromParent();
  }
  return Bytes;
}
