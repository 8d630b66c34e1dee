//===- Courier.cpp - A thread for one copy --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Courier.h"
#include "Host/Transfers/Surroundings.h"
#include "OpenMP/DataCalls.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

/// A `pthread_t` is an address in Linux's C libraries, and so never this.
static constexpr int64_t NoThread = 0;

Function *Courier::createPermit(Module &M, ArrayRef<Function *> Trusted) {
  HelperBuilder B(M, "may_defer", Type::getInt1Ty(M.getContext()), {});
  // On a thread that libomp does not know, a tool is handed wild pointers. To
  // register the thread would abort under a low KMP_DEVICE_THREAD_LIMIT.
  Surroundings Around = Surroundings::create(B, Trusted);
  return B.finish(B.CreateAnd({Around.IsOnlyThread, Around.HasSeparateMemory,
                               Around.HasPlainLibrary, Around.HasNoTool}));
}

/// ptr (ptr request)
static Function *createSender(Module &M, const CopyIn &Copy) {
  auto *Ptr = PointerType::getUnqual(M.getContext());
  HelperBuilder B(M, "send", Ptr, {Ptr});
  Copy.createCall(B, B.arg(0));
  return B.finish(ConstantPointerNull::get(Ptr));
}

/// i1 started (ptr thread, ptr request)
static Function *createThreadStart(Module &M, const CopyIn &Copy,
                                   Function &Sender, Function &Permit,
                                   uint64_t MinBytes) {
  auto *Ptr = PointerType::getUnqual(M.getContext());
  HelperBuilder B(M, "start_copy", Type::getInt1Ty(M.getContext()), {Ptr, Ptr});
  Value *Thread = B.arg(0), *Request = B.arg(1),
        *None = ConstantPointerNull::get(Ptr);
  auto Require = [&](Value *Condition) {
    B.returnIf(B.CreateNot(Condition), B.getFalse());
  };
  auto RequireBytes = [&](Value *Device) {
    Require(B.CreateICmpUGE(Copy.createBytes(B, Request, Device),
                            B.getInt64(MinBytes)));
  };
  RequireBytes(nullptr);
  Require(B.CreateCall(&Permit));
  // The default device is a setting of this thread.
  Value *Field = Copy.createDeviceField(B, Request);
  Value *Device = createDeviceNumber(B, B.get(Field));
  Require(B.CreateICmpULT(Device, createDeviceCount(B)));
  B.set(Field, Device);
  // This also loads the images here, and runs their constructors.
  RequireBytes(Device);

  // If it were imported, the program would look like one with its own threads.
  Value *Create = callRoutine(B, "dlsym", Ptr,
                              {None, B.CreateGlobalString("pthread_create")});
  Require(B.CreateIsNotNull(Create));
  Value *Started = B.CreateIsNull(
      B.CreateCall(FunctionType::get(B.getInt32Ty(), {Ptr, Ptr, Ptr, Ptr},
                                     /*isVarArg=*/false),
                   Create, {Thread, None, &Sender, Request}));
  B.when(B.CreateNot(Started), [&] { B.set(Thread, B.getInt64(NoThread)); });
  return B.finish(Started);
}

/// void (ptr thread)
static Function *createThreadJoin(Module &M) {
  auto *Ptr = PointerType::getUnqual(M.getContext());
  HelperBuilder B(M, "await_copy", Type::getVoidTy(M.getContext()), {Ptr});
  Value *Thread = B.get(B.arg(0));
  B.returnIf(B.is(Thread, NoThread));
  callRoutine(B, "pthread_join", B.getInt32Ty(),
              {Thread, ConstantPointerNull::get(Ptr)});
  B.set(B.arg(0), B.getInt64(NoThread));
  return B.finish();
}

/// void (ptr thread, ptr request, i64 begin, i64 end)
static Function *createWriteCheck(Module &M, const CopyIn &Copy,
                                  Function &Wait) {
  IRBuilder<> Types(M.getContext());
  Type *Ptr = Types.getPtrTy(), *I64 = Types.getInt64Ty();
  HelperBuilder B(M, "check_write", Types.getVoidTy(), {Ptr, Ptr, I64, I64});
  B.returnIf(B.is(B.get(B.arg(0)), NoThread));
  B.when(Copy.createUses(B, B.arg(1), {B.arg(2), B.arg(3)}),
         [&] { B.CreateCall(&Wait, B.arg(0)); });
  return B.finish();
}

/// void (ptr thread, ptr request)
static Function *createDispatch(Module &M, const CopyIn &Copy, Function &Permit,
                                uint64_t MinBytes) {
  auto *Ptr = PointerType::getUnqual(M.getContext());
  Function *Sender = createSender(M, Copy);
  Function *Start = createThreadStart(M, Copy, *Sender, Permit, MinBytes);
  HelperBuilder B(M, "copy_early", Type::getVoidTy(M.getContext()), {Ptr, Ptr});
  B.returnIf(B.CreateCall(Start, {B.arg(0), B.arg(1)}));
  B.CreateCall(Sender, B.arg(1));
  return B.finish();
}

Courier::Courier(const CopyIn &Copy, Function &Permit, uint64_t MinBytes) {
  CallInst &Call = Copy.getCall();
  Function &F = *Call.getFunction();
  Module &M = *F.getParent();
  Wait = createThreadJoin(M);
  WaitIfUsed = createWriteCheck(M, Copy, *Wait);

  // A path that has not started the copy may reach a wait too.
  IRBuilder<> B(&F.getEntryBlock(),
                F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Thread = createEntryAlloca(F, B.getInt64Ty(), "courier");
  Request = createEntryAlloca(F, Copy.getRequestType(), "request");
  B.CreateStore(B.getInt64(NoThread), Thread);

  B.SetInsertPoint(&Call);
  Copy.createSave(B, Request);
  B.CreateCall(createDispatch(M, Copy, Permit, MinBytes), {Thread, Request});
  Call.eraseFromParent();
}

void Courier::createWait(Instruction &Before) const {
  IRBuilder<>(&Before).CreateCall(Wait, Thread);
}

void Courier::createWaitIfUsed(Instruction &Before, AddressRange Range) const {
  IRBuilder<>(&Before).CreateCall(WaitIfUsed,
                                  {Thread, Request, Range.Begin, Range.End});
}
