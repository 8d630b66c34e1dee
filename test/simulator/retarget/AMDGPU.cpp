// What AMDGPU code has and NVPTX code lacks: a choice of wave sizes, pointers
// of 32 bits, and its own intrinsics.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Interface.h"
#include "retarget/Retarget.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace slipsim;

Expected<unsigned> slipsim::findWaveSize(const Module &M) {
  unsigned Lanes = 64;
  for (const Function &F : M) {
    AMDGPU::GPUKind GPU = AMDGPU::parseArchAMDGCN(
        F.getFnAttribute("target-cpu").getValueAsString());
    if (!(AMDGPU::getArchAttrAMDGCN(GPU) & AMDGPU::FEATURE_WAVE32))
      continue;
    // There, a permutation does not cross the halves of a wave.
    if (F.getFnAttribute("target-features")
            .getValueAsString()
            .contains("+wavefrontsize64"))
      return unsupported("waves of 64 on a GPU made for 32", F);
    Lanes = 32;
  }
  return Lanes;
}

static bool isLaidOutAlike(Type *T, const DataLayout &A, const DataLayout &B) {
  if (auto *Struct = dyn_cast<StructType>(T);
      Struct && A.getStructLayout(Struct)->getMemberOffsets() !=
                    B.getStructLayout(Struct)->getMemberOffsets())
    return false;
  return A.getTypeAllocSize(T) == B.getTypeAllocSize(T) &&
         all_of(T->subtypes(),
                [&](Type *Part) { return isLaidOutAlike(Part, A, B); });
}

/// The type whose size decides what \p I does, if there is one.
static Type *getMeasuredType(Instruction &I) {
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return Address->getSourceElementType();
  if (auto *Local = dyn_cast<AllocaInst>(&I))
    return Local->getAllocatedType();
  return isa<IntToPtrInst>(I) ? I.getType() : I.getAccessType();
}

Error slipsim::widenPointers(Module &M, const DataLayout &Host) {
  auto Check = [&](Type *T, const GlobalValue &User) -> Error {
    if (!T || !T->isSized() || isLaidOutAlike(T, M.getDataLayout(), Host))
      return Error::success();
    return unsupported(formatv("the layout of '{0}'", *T), User);
  };
  for (GlobalVariable &GV : M.globals())
    if (Error E = Check(GV.getValueType(), GV))
      return E;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (Error E = Check(getMeasuredType(I), F))
        return E;
  M.setDataLayout(Host);
  return Error::success();
}

static Value *emitFraction(IRBuilderBase &B, Value *X) {
  Type *T = X->getType();
  APFloat BelowOne(T->getFltSemantics(), 1);
  BelowOne.next(/*nextDown=*/true);
  return B.CreateMinimum(
      B.CreateFSub(X, B.CreateUnaryIntrinsic(Intrinsic::floor, X)),
      ConstantFP::get(T, BelowOne));
}

Value *slipsim::emitAMDGCN(IRBuilderBase &B, CallInst &Call) {
  SmallVector<Value *, 2> Args(Call.args());
  Type *Result = Call.getType();
  auto Read = [&](Register Which) {
    return B.CreateTrunc(
        callHook(B, "Register", B.getInt64Ty(), {hookArgument(B, Which)}),
        Result);
  };
  auto Ballot = [&](Value *Predicate) {
    return callHook(B, "Ballot", B.getInt64Ty(),
                    {B.CreateZExt(Predicate, B.getInt32Ty())});
  };
  auto Split = [&] {
    return B.CreateIntrinsic(Intrinsic::frexp,
                             {Args[0]->getType(), B.getInt32Ty()}, Args);
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::amdgcn_workitem_id_x:
    return Read(Register::ThreadId);
  case Intrinsic::amdgcn_workgroup_id_x:
    return Read(Register::BlockId);
  case Intrinsic::amdgcn_dispatch_ptr:
    return callHook(B, "DispatchPacket", Result);
  case Intrinsic::amdgcn_kernarg_segment_ptr:
    return callHook(B, "Arguments", Result);
  case Intrinsic::amdgcn_s_barrier:
    return callHook(B, "BlockBarrier", Result);
  case Intrinsic::amdgcn_wave_barrier:
    return Ballot(B.getFalse());
  case Intrinsic::amdgcn_ballot:
    return B.CreateTrunc(Ballot(Args[0]), Result);
  case Intrinsic::amdgcn_ds_bpermute:
    return callHook(B, "Permute", Result, Args);
  case Intrinsic::amdgcn_readlane:
    if (!Result->isIntegerTy(32))
      return nullptr;
    return callHook(B, "Permute", Result, {B.CreateShl(Args[1], 2), Args[0]});
  // ROCm's math library is built on the rest.
  case Intrinsic::amdgcn_rcp:
    return emitMath(B, "rcp", Args, Result);
  case Intrinsic::amdgcn_rsq:
    return emitMath(B, "rsqrt", Args, Result);
  case Intrinsic::amdgcn_sqrt:
    return emitMath(B, "sqrt", Args, Result);
  case Intrinsic::amdgcn_fract:
    return emitFraction(B, Args[0]);
  case Intrinsic::amdgcn_frexp_mant:
    return B.CreateExtractValue(Split(), 0);
  case Intrinsic::amdgcn_frexp_exp:
    return B.CreateTrunc(B.CreateExtractValue(Split(), 1), Result);
  case Intrinsic::amdgcn_trig_preop:
    return callHook(B, "TrigPreop", Result, Args);
  default:
    return nullptr;
  }
}
