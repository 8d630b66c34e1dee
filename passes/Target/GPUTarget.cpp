//===- GPUTarget.cpp - NVPTX and AMDGPU -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/GPUTarget.h"
#include "Support/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned MaxThreads = 1024, MaxBlocks = INT32_MAX;

/// The register holds one of \p Count values from \p First on.
static Value *readRegister(IRBuilderBase &B, Intrinsic::ID ID, unsigned First,
                           unsigned Count, const Twine &Name) {
  CallInst *Read = B.CreateIntrinsic(B.getInt32Ty(), ID, {}, nullptr, Name);
  Read->addRangeRetAttr({APInt(32, First), APInt(32, First + Count)});
  return Read;
}

static Intrinsic::ID getIntrinsicID(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// The kernel whose block size \p Note, of !nvvm.annotations, bounds.
static Function *getBoundedKernel(const MDNode &Note) {
  return Note.getNumOperands() == 3 && Note.getOperand(1) &&
                 Note.getOperand(1).equalsStr("maxntidx")
             ? mdconst::dyn_extract_or_null<Function>(Note.getOperand(0))
             : nullptr;
}

namespace {
class NVPTXTarget final : public GPUTarget {
  static constexpr unsigned WarpSize = 32;

  Value *createThreadId(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::nvvm_read_ptx_sreg_tid_x, 0, MaxThreads,
                        "thread");
  }
  Value *createBlockSize(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::nvvm_read_ptx_sreg_ntid_x, 1, MaxThreads,
                        "block.size");
  }
  Value *createBlockId(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::nvvm_read_ptx_sreg_ctaid_x, 0, MaxBlocks,
                        "block");
  }
  Value *createBlockCount(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::nvvm_read_ptx_sreg_nctaid_x, 1, MaxBlocks,
                        "blocks");
  }
  GridQuery getGridQuery(const Instruction &I) const override {
    switch (getIntrinsicID(I)) {
    case Intrinsic::nvvm_read_ptx_sreg_tid_x:
      return GridQuery::ThreadId;
    case Intrinsic::nvvm_read_ptx_sreg_ntid_x:
      return GridQuery::BlockSize;
    case Intrinsic::nvvm_read_ptx_sreg_ctaid_x:
      return GridQuery::BlockId;
    case Intrinsic::nvvm_read_ptx_sreg_nctaid_x:
      return GridQuery::BlockCount;
    default:
      return GridQuery::None;
    }
  }
  void createBarrier(IRBuilderBase &B, bool Aligned) const override {
    compat::createNVPTXBarrier(B, Aligned);
  }
  bool barrierCountsWarps() const override { return false; }
  unsigned getSmallLaunchLimit() const override {
    constexpr unsigned Blocks = 3200, BlockSize = 128;
    return Blocks * BlockSize / 2;
  }
  unsigned getWarpSize(const Function &) const override { return WarpSize; }
  Value *createSwap(IRBuilderBase &B, Value *Word, Value *Mask) const override {
    return B.CreateIntrinsic(
        B.getInt32Ty(), Intrinsic::nvvm_shfl_sync_bfly_i32,
        {B.getInt32(~0U), Word, Mask, B.getInt32(WarpSize - 1)});
  }
  static Value *createMask(IRBuilderBase &B, Value *Lanes) {
    return B.CreateLShr(B.getInt32(~0U),
                        B.CreateSub(B.getInt32(WarpSize), Lanes));
  }
  void createWarpBarrier(IRBuilderBase &B, Value *Lanes) const override {
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::nvvm_bar_warp_sync,
                      {createMask(B, Lanes)});
  }
  Value *createBallot(IRBuilderBase &B, Value *Vote,
                      Value *Lanes) const override {
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_vote_ballot_sync,
                             {createMask(B, Lanes), Vote});
  }
  Value *createShuffle(IRBuilderBase &B, Value *Word, Value *Source,
                       Value *Lanes) const override {
    Value *Mask = createMask(B, Lanes);
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_shfl_sync_idx_i32,
                             {Mask, Word, Source, B.getInt32(WarpSize - 1)});
  }
  SyncScope::ID getDeviceScope(LLVMContext &Context) const override {
    return Context.getOrInsertSyncScopeID("device");
  }
  void createDeviceFence(IRBuilderBase &B) const override {
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::nvvm_membar_gl, {});
  }

  /// Given a bound, ptxas spends registers up to it. Given none, as in most
  /// CUDA code, it aims for occupancy.
  void tuneLaunchBounds(Module &M, const BlockSizes &Kernels) const override {
    // A block of this size fits however many registers its threads use.
    constexpr unsigned AlwaysFits = 256;
    auto NeedsNoBound = [&](Function *F) {
      return Kernels.contains(F) && Kernels.at(F) <= AlwaysFits;
    };
    for (Function *Kernel : make_first_range(Kernels))
      if (NeedsNoBound(Kernel))
        Kernel->removeFnAttr("nvvm.maxntid");

    NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations");
    if (!Annotations)
      return;
    SmallVector<MDNode *> All(Annotations->operands());
    Annotations->clearOperands();
    for (MDNode *Note : All)
      if (!NeedsNoBound(getBoundedKernel(*Note)))
        Annotations->addOperand(Note);
  }
};

class AMDGPUTarget final : public GPUTarget {
  /// Offsets into HSA's dispatch packet, which unlike the implicit arguments
  /// is the same in every code object version.
  static constexpr unsigned WorkgroupSizeOffset = 4, GridSizeOffset = 12;

  static Value *readDispatchPacket(IRBuilderBase &B, Type *Ty,
                                   unsigned Offset) {
    Value *Packet = B.CreateIntrinsic(B.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS),
                                      Intrinsic::amdgcn_dispatch_ptr, {});
    LoadInst *Field = B.CreateAlignedLoad(
        Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Packet, Offset),
        Align(4));
    Field->setMetadata(LLVMContext::MD_invariant_load,
                       MDNode::get(B.getContext(), {}));
    return Field;
  }

  /// The hardware's barriers order no memory accesses by themselves.
  static void createFencedBarrier(IRBuilderBase &B, Intrinsic::ID Barrier,
                                  StringRef ScopeName) {
    SyncScope::ID Scope = B.getContext().getOrInsertSyncScopeID(ScopeName);
    B.CreateFence(AtomicOrdering::Release, Scope);
    B.CreateIntrinsic(B.getVoidTy(), Barrier, {});
    B.CreateFence(AtomicOrdering::Acquire, Scope);
  }

  bool isInGlobalMemory(const GlobalVariable &Variable) const override {
    return GPUTarget::isInGlobalMemory(Variable) ||
           Variable.getAddressSpace() == AMDGPUAS::CONSTANT_ADDRESS;
  }
  Value *createThreadId(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::amdgcn_workitem_id_x, 0, MaxThreads,
                        "thread");
  }
  Value *createBlockSize(IRBuilderBase &B) const override {
    return B.CreateZExt(
        readDispatchPacket(B, B.getInt16Ty(), WorkgroupSizeOffset),
        B.getInt32Ty(), "block.size");
  }
  Value *createBlockId(IRBuilderBase &B) const override {
    return readRegister(B, Intrinsic::amdgcn_workgroup_id_x, 0, MaxBlocks,
                        "block");
  }
  Value *createBlockCount(IRBuilderBase &B) const override {
    // The runtime launches whole blocks.
    Value *Threads = readDispatchPacket(B, B.getInt32Ty(), GridSizeOffset);
    return B.CreateExactUDiv(Threads, createBlockSize(B), "blocks");
  }
  GridQuery getGridQuery(const Instruction &I) const override {
    if (getIntrinsicID(I) == Intrinsic::amdgcn_workitem_id_x)
      return GridQuery::ThreadId;
    if (getIntrinsicID(I) == Intrinsic::amdgcn_workgroup_id_x)
      return GridQuery::BlockId;
    const auto *Field = dyn_cast<LoadInst>(&I);
    int64_t Offset = 0;
    bool IsSize = Field &&
                  getIntrinsicID(*GetPointerBaseWithConstantOffset(
                      Field->getPointerOperand(), Offset, I.getDataLayout())) ==
                      Intrinsic::amdgcn_dispatch_ptr &&
                  Offset == WorkgroupSizeOffset;
    return IsSize ? GridQuery::BlockSize : GridQuery::None;
  }
  void createBarrier(IRBuilderBase &B, bool) const override {
    createFencedBarrier(B, Intrinsic::amdgcn_s_barrier, "workgroup");
  }
  void createWarpBarrier(IRBuilderBase &B, Value *) const override {
    createFencedBarrier(B, Intrinsic::amdgcn_wave_barrier, "wavefront");
  }
  Value *createBallot(IRBuilderBase &B, Value *Vote, Value *) const override {
    unsigned Lanes = getWarpSize(*B.GetInsertBlock()->getParent());
    return B.CreateIntrinsic(B.getIntNTy(Lanes), Intrinsic::amdgcn_ballot,
                             {Vote});
  }
  bool barrierCountsWarps() const override { return true; }
  unsigned getSmallLaunchLimit() const override {
    // Four for each compute unit, of which data-centre GPUs have 60 or more.
    constexpr unsigned Blocks = 240, BlockSize = 256;
    return Blocks * BlockSize / 2;
  }
  Value *createSwap(IRBuilderBase &B, Value *Word, Value *Mask) const override {
    unsigned Lanes = getWarpSize(*B.GetInsertBlock()->getParent());
    Value *Lane = B.CreateURem(createThreadId(B), B.getInt32(Lanes));
    return createShuffle(B, Word, B.CreateXor(Lane, Mask), nullptr);
  }
  unsigned getWarpSize(const Function &F) const override {
    AMDGPU::GPUKind GPU = AMDGPU::parseArchAMDGCN(
        F.getFnAttribute("target-cpu").getValueAsString());
    return AMDGPU::getArchAttrAMDGCN(GPU) & AMDGPU::FEATURE_WAVE32 ? 32 : 64;
  }
  bool canShuffle(const Function &F) const override {
    return getWarpSize(F) == 64 || !F.getFnAttribute("target-features")
                                        .getValueAsString()
                                        .contains("+wavefrontsize64");
  }
  Value *createShuffle(IRBuilderBase &B, Value *Word, Value *Source,
                       Value *) const override {
    // It addresses lanes in bytes.
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::amdgcn_ds_bpermute,
                             {B.CreateShl(Source, 2), Word});
  }
  SyncScope::ID getDeviceScope(LLVMContext &Context) const override {
    return Context.getOrInsertSyncScopeID("agent");
  }
  void createDeviceFence(IRBuilderBase &B) const override {
    B.CreateFence(AtomicOrdering::SequentiallyConsistent,
                  getDeviceScope(B.getContext()));
  }
};
} // namespace

const GPUTarget *GPUTarget::get(const Module &M) {
  static const NVPTXTarget Nvidia;
  static const AMDGPUTarget AMD;
  switch (Triple(M.getTargetTriple()).getArch()) {
  case Triple::nvptx64:
    return &Nvidia;
  case Triple::amdgcn:
    return &AMD;
  default:
    return nullptr;
  }
}

bool GPUTarget::isBarrier(const Function &Callee) {
  StringRef Name = Callee.getName();
  return Name.starts_with("llvm.nvvm.bar") ||
         Name.starts_with("llvm.amdgcn.s.barrier");
}

bool GPUTarget::isAlignedBarrier(const Function &Callee) {
  return is_contained(
      {"llvm.nvvm.barrier0", "llvm.nvvm.barrier.cta.sync.aligned.all"},
      Callee.getName());
}

bool GPUTarget::isBlockBarrier(const Function &Callee) {
  return isAlignedBarrier(Callee) ||
         Callee.getIntrinsicID() == Intrinsic::amdgcn_s_barrier;
}

bool GPUTarget::isFence(const Instruction &I) {
  return isa<FenceInst>(I) ||
         is_contained({Intrinsic::nvvm_membar_cta, Intrinsic::nvvm_membar_gl,
                       Intrinsic::nvvm_membar_sys},
                      getIntrinsicID(I));
}

Value *GPUTarget::createGridQuery(IRBuilderBase &B, GridQuery Query) const {
  switch (Query) {
  case GridQuery::ThreadId:
    return createThreadId(B);
  case GridQuery::BlockSize:
    return createBlockSize(B);
  case GridQuery::BlockId:
    return createBlockId(B);
  case GridQuery::BlockCount:
    return createBlockCount(B);
  case GridQuery::None:
    break;
  }
  llvm_unreachable("not a query");
}

bool GPUTarget::isPartOfBarrier(const Instruction &I) {
  auto CallsBarrier = [](const Instruction *I) {
    const auto *Call = dyn_cast_or_null<IntrinsicInst>(I);
    return Call && isBarrier(*Call->getCalledFunction()) &&
           Call->getIntrinsicID() != Intrinsic::nvvm_bar_warp_sync;
  };
  if (isa<FenceInst>(I))
    return CallsBarrier(I.getPrevNode()) || CallsBarrier(I.getNextNode());
  return CallsBarrier(&I);
}

static bool isMathRoutine(const Value &Callee) {
  return Callee.getName().starts_with("__nv_") ||
         Callee.getName().starts_with("__ocml_");
}

bool GPUTarget::isVendorRoutine(const Function &Callee) {
  StringRef Name = Callee.getName();
  return isMathRoutine(Callee) || Name.starts_with("__nvvm_") ||
         Name.starts_with("__ockl_") || Name == "__assertfail";
}

GlobalVariable *slipstream::getSharedVariable(Value &V) {
  auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(&V));
  return Variable &&
                 Variable->getAddressSpace() == GPUTarget::SharedAddressSpace
             ? Variable
             : nullptr;
}

bool slipstream::isPureMath(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && isMathRoutine(*Call->getCalledOperand()) &&
         none_of(Call->args(),
                 [](const Value *V) { return V->getType()->isPointerTy(); });
}

Intrinsic::ID slipstream::getMathIntrinsic(const CallInst &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.starts_with("__nv_fmin") || Name.starts_with("__ocml_fmin_"))
    return Intrinsic::minnum;
  if (Name.starts_with("__nv_fmax") || Name.starts_with("__ocml_fmax_"))
    return Intrinsic::maxnum;
  return Call.getIntrinsicID();
}

bool GPUTarget::mayReadPosition(const CallBase &Call) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return StringRef(Asm->getAsmString()).contains("id");
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.starts_with("llvm.nvvm.read.ptx.sreg") ||
         Name.starts_with("llvm.amdgcn.work") ||
         Name.starts_with("llvm.amdgcn.dispatch") ||
         Name.starts_with("__ockl_get");
}

static constexpr StringLiteral AMDGPUBlockBound = "amdgpu-flat-work-group-size";
static constexpr StringLiteral LaunchBounds[] = {
    AMDGPUBlockBound, "amdgpu-max-num-workgroups", "nvvm.maxntid",
    "nvvm.maxclusterrank"};

/// Older releases list the kernels of both GPUs in !nvvm.annotations.
static void listKernel(Function &Copy) {
  NamedMDNode *Annotations =
      Copy.getParent()->getNamedMetadata("nvvm.annotations");
  if (!Annotations)
    return;
  LLVMContext &Context = Copy.getContext();
  Annotations->addOperand(MDNode::get(
      Context,
      {ValueAsMetadata::get(&Copy), MDString::get(Context, "kernel"),
       ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), 1))}));
}

void GPUTarget::declareCopy(Function &Copy, unsigned BlockSize) {
  for (StringRef Bound : LaunchBounds)
    Copy.removeFnAttr(Bound);
  if (Copy.getCallingConv() == CallingConv::AMDGPU_KERNEL)
    Copy.addFnAttr(AMDGPUBlockBound, "1," + std::to_string(BlockSize));
  listKernel(Copy);
}

void GPUTarget::declareKernel(Function &Copy) {
  // LLVM 19's NVPTX may remember that an earlier function at this address had
  // no annotation. It then goes by the calling convention.
  if (Copy.getCallingConv() != CallingConv::AMDGPU_KERNEL)
    Copy.setCallingConv(CallingConv::PTX_Kernel);
  listKernel(Copy);
}

SmallPtrSet<const Function *, 8>
GPUTarget::findAnnotatedBounds(const Module &M) {
  SmallPtrSet<const Function *, 8> Kernels;
  if (const NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Note : Annotations->operands())
      if (const Function *Kernel = getBoundedKernel(*Note))
        Kernels.insert(Kernel);
  return Kernels;
}

std::pair<PointerType *, Attribute>
GPUTarget::getInPlaceParameter(const Function &Kernel, Type *Ty) {
  LLVMContext &Context = Kernel.getContext();
  if (Kernel.getCallingConv() == CallingConv::AMDGPU_KERNEL)
    return {PointerType::get(Context, AMDGPUAS::CONSTANT_ADDRESS),
            Attribute::getWithByRefType(Context, Ty)};
  return {PointerType::getUnqual(Context),
          Attribute::getWithByValType(Context, Ty)};
}

void GPUTarget::moveLaunchBounds(Function &Body, Function &Kernel) {
  for (StringRef Bound : LaunchBounds)
    if (Body.hasFnAttribute(Bound) && !Kernel.hasFnAttribute(Bound))
      Kernel.addFnAttr(Body.getFnAttribute(Bound));
  // Older releases keep NVPTX's bounds in !nvvm.annotations.
  if (Body.isUsedByMetadata())
    ValueAsMetadata::handleRAUW(&Body, &Kernel);
}
