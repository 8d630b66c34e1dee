//===- DataCalls.cpp - Calls that move data -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/DataCalls.h"
#include "OpenMP/Maps.h"
#include "Support/HelperBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

CallInst *slipstream::callRoutine(IRBuilderBase &B, StringRef Name,
                                  Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *V : Arguments)
    Types.push_back(V->getType());
  CallInst *Call = B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, FunctionType::get(Result, Types, /*isVarArg=*/false)),
      Arguments);
  Call->setDoesNotThrow();
  return Call;
}

void slipstream::createDataCall(IRBuilderBase &B, DataAction Action,
                                Value *Device, Value *Begin, Value *Size,
                                Value *Type, Value *Names) {
  auto Spill = [&](Value *V) {
    Value *Slot =
        createEntryAlloca(*B.GetInsertBlock()->getParent(), V->getType());
    B.CreateStore(V, Slot);
    return Slot;
  };
  Value *Begins = Spill(B.CreateIntToPtr(Begin, B.getPtrTy()));
  Value *None = ConstantPointerNull::get(B.getPtrTy());
  callRoutine(B,
              Action == DataAction::Enter  ? data_call::EnterName
              : Action == DataAction::Exit ? data_call::ExitName
                                           : data_call::UpdateName,
              B.getVoidTy(),
              {None, Device, B.getInt32(1), Begins, Begins, Spill(Size),
               Spill(B.CreateOr(Type, map_type::Implicit)),
               Names ? Names : None, None});
}

Value *slipstream::createIsPresent(IRBuilderBase &B, Value *Device,
                                   Value *Address) {
  // LLVM 19 loads an image, and maps its variables, only for a construct.
  Value *None = ConstantPointerNull::get(B.getPtrTy());
  callRoutine(B, data_call::EnterName, B.getVoidTy(),
              {None, B.CreateSExt(Device, B.getInt64Ty()), B.getInt32(0), None,
               None, None, None, None, None});
  return B.CreateIsNotNull(
      callRoutine(B, "omp_target_is_present", B.getInt32Ty(),
                  {B.CreateIntToPtr(Address, B.getPtrTy()),
                   B.CreateTrunc(Device, B.getInt32Ty())}));
}

Value *slipstream::createDeviceNumber(IRBuilderBase &B, Value *Requested) {
  const auto *Given = dyn_cast<ConstantInt>(Requested);
  if (Given && !Given->isMinusOne())
    return Requested;
  Value *Default = B.CreateSExt(
      callRoutine(B, "omp_get_default_device", B.getInt32Ty()), B.getInt64Ty());
  return Given ? Default
               : B.CreateSelect(B.CreateICmpEQ(Requested, B.getInt64(-1)),
                                Default, Requested, "device");
}

Value *slipstream::createDeviceCount(IRBuilderBase &B) {
  return B.CreateSExt(callRoutine(B, "omp_get_num_devices", B.getInt32Ty()),
                      B.getInt64Ty());
}

Value *slipstream::createIsConcurrent(IRBuilderBase &B) {
  Value *Thread = callRoutine(B, "__kmpc_global_thread_num", B.getInt32Ty(),
                              ConstantPointerNull::get(B.getPtrTy()));
  return B.CreateIsNotNull(
      B.CreateOr(Thread, callRoutine(B, "omp_in_parallel", B.getInt32Ty())));
}
