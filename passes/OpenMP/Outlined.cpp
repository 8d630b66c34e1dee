//===- Outlined.cpp - Outlined code on any kind of device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Outlined.h"
#include "OpenMP/Runtime.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

bool slipstream::isTargetRegion(const Function &F) {
  return F.getName().starts_with("__omp_offloading_");
}

SmallVector<Function *> slipstream::getDeviceEntries(Module &M) {
  SmallVector<Function *> Entries;
  if (M.getModuleFlag("openmp-device"))
    for (Function &F : M)
      if (!F.isDeclaration() && F.hasWeakODRLinkage() && isTargetRegion(F))
        Entries.push_back(&F);
  return Entries;
}

std::optional<RegionStart> RegionStart::read(const CallBase &Call) {
  if (classifyCall(Call) == Routine::Parallel) {
    ParallelCall Parallel(Call);
    return RegionStart{Parallel.getRegion(), Parallel.getCaptures()};
  }
  constexpr unsigned BodyOperand = 2, FirstOperand = 3;
  StringRef Name = Call.getCalledOperand()->getName();
  if ((Name != "__kmpc_fork_call" && Name != "__kmpc_fork_teams") ||
      !isa<CallInst>(Call) || !Call.use_empty() ||
      Call.arg_size() < FirstOperand)
    return std::nullopt;
  auto *Body = dyn_cast<Function>(Call.getArgOperand(BodyOperand));
  SmallVector<Type *> Types(FirstCapture,
                            PointerType::getUnqual(Call.getContext()));
  for (const Use &Capture : drop_begin(Call.args(), FirstOperand))
    Types.push_back(Capture->getType());
  if (!Body || Body->isVarArg() ||
      !equal(Types, Body->getFunctionType()->params()))
    return std::nullopt;
  return RegionStart{Body, nullptr, FirstOperand};
}

static Value *createLocal(Function &F, Type *Ty) {
  IRBuilder<> B(&F.getEntryBlock().front());
  return B.CreateAddrSpaceCast(B.CreateAlloca(Ty), B.getPtrTy());
}

static CallBase *callBody(CallBase &Call, const RegionStart &Start) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Arguments;
  Value *ThreadId = createLocal(*Call.getFunction(), B.getInt32Ty());
  for (Argument &A : Start.Body->args()) {
    unsigned Capture = A.getArgNo() - RegionStart::FirstCapture;
    if (A.getArgNo() < RegionStart::FirstCapture)
      Arguments.push_back(B.CreateAddrSpaceCast(ThreadId, A.getType()));
    else if (!Start.Slots)
      Arguments.push_back(Call.getArgOperand(Start.FirstOperand + Capture));
    else
      Arguments.push_back(B.CreateBitOrPointerCast(
          B.CreateLoad(B.getPtrTy(), B.CreateConstGEP1_32(
                                         B.getPtrTy(), Start.Slots, Capture)),
          A.getType()));
  }
  CallBase *Direct = B.CreateCall(Start.Body, Arguments);
  // Marks the region's end.
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::sideeffect, {});
  return Direct;
}

/// The bounds stay. With chunks of one, the front end's loop steps by the
/// stride; otherwise only the first chunk matters.
static void takeWholeLoop(CallBase &Call) {
  IRBuilder<> B(&Call);
  StaticInitCall Init(Call);
  B.CreateStore(ConstantInt::get(Init.getChunk()->getType(), 1),
                Init.getStrideSlot());
}

bool slipstream::expandForOneThread(CallBase &Call,
                                    SmallVectorImpl<CallBase *> &NewCalls) {
  if (std::optional<RegionStart> Start = RegionStart::read(Call)) {
    NewCalls.push_back(callBody(Call, *Start));
    Call.eraseFromParent();
    return true;
  }
  switch (classifyCall(Call)) {
  case Routine::KernelInit:
    Call.replaceAllUsesWith(
        ConstantInt::getSigned(Call.getType(), KernelInitCall::UserCodeThread));
    break;
  case Routine::DistributeInit:
  case Routine::ForInit:
    takeWholeLoop(Call);
    break;
  case Routine::AllocShared: {
    std::optional<uint64_t> Size = AllocSharedCall(Call).getSize();
    if (!Size)
      return false;
    Call.replaceAllUsesWith(
        createLocal(*Call.getFunction(),
                    ArrayType::get(Type::getInt8Ty(Call.getContext()), *Size)));
    break;
  }
  case Routine::FreeShared:
    break;
  default:
    return false;
  }
  Call.eraseFromParent();
  return true;
}

bool slipstream::mayInvolveOtherThreads(const CallBase &Call) {
  Routine Kind = classifyCall(Call);
  return Call.getIntrinsicID() == Intrinsic::sideeffect ||
         (Kind != Routine::None && Kind != Routine::GlobalThreadId &&
          Kind != Routine::BlockSize);
}
