//===- Team.cpp - Control variables as values -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Team.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace slipstream;

/// The Team follows the fixed parameters.
static constexpr unsigned TeamParameters = 3;

Team Team::createNested(IRBuilderBase &B) const {
  return {B.CreateNSWAdd(Level, B.getInt32(1)), OuterThread, OuterSize};
}

Value *Team::createThreadNum(IRBuilderBase &B, Value *AtLevel) const {
  return B.CreateSelect(B.CreateICmpEQ(AtLevel, B.getInt32(1)), OuterThread,
                        B.getInt32(0));
}

Value *Team::createSize(IRBuilderBase &B, Value *AtLevel) const {
  return B.CreateSelect(B.CreateICmpEQ(AtLevel, B.getInt32(1)), OuterSize,
                        B.getInt32(1));
}

Team TeamPassingClones::getTeam(Function &Clone) {
  Argument *First = Clone.arg_end() - TeamParameters;
  return {First, First + 1, First + 2};
}

Function &TeamPassingClones::getClone(Function &Original) {
  Function *&Clone = Clones[&Original];
  if (Clone)
    return *Clone;

  FunctionType *Ty = Original.getFunctionType();
  SmallVector<Type *> Parameters(Ty->params());
  Parameters.append(TeamParameters, Type::getInt32Ty(Original.getContext()));
  Clone = Function::Create(
      FunctionType::get(Ty->getReturnType(), Parameters, Ty->isVarArg()),
      GlobalValue::ExternalLinkage, Original.getAddressSpace(),
      Original.getName() + ".direct", Original.getParent());

  ValueToValueMapTy Map;
  for (auto [Old, New] : zip(Original.args(), Clone->args())) {
    New.setName(Old.getName());
    Map[&Old] = &New;
  }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Clone, &Original, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  Clone->setLinkage(GlobalValue::InternalLinkage);

  Team T = getTeam(*Clone);
  T.Level->setName("level");
  T.OuterThread->setName("outer.thread");
  T.OuterSize->setName("outer.size");
  Made.insert(Clone);
  Pending.push_back(Clone);
  return *Clone;
}

void TeamPassingClones::redirect(CallInst &Call, Function &Callee,
                                 const Team &T) {
  SmallVector<Value *> Arguments(Call.args());
  Arguments.insert(Arguments.begin() + Callee.arg_size(),
                   {T.Level, T.OuterThread, T.OuterSize});

  AttributeList Old = Call.getAttributes();
  SmallVector<AttributeSet> ArgumentAttributes;
  for (unsigned Index : seq(Call.arg_size()))
    ArgumentAttributes.push_back(Old.getParamAttrs(Index));
  ArgumentAttributes.insert(ArgumentAttributes.begin() + Callee.arg_size(),
                            TeamParameters, AttributeSet());

  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  CallInst *New = CallInst::Create(&getClone(Callee), Arguments, Bundles, "",
                                   Call.getIterator());
  New->setAttributes(AttributeList::get(Call.getContext(), Old.getFnAttrs(),
                                        Old.getRetAttrs(), ArgumentAttributes));
  New->setCallingConv(Call.getCallingConv());
  New->copyMetadata(Call);
  New->copyIRFlags(&Call);
  New->takeName(&Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}
