//===- Runtime.cpp - Calls to the device runtime --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Runtime.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;
using omp::OMPScheduleType;

namespace {
struct RoutineInfo {
  Routine Kind;
  /// The result and then the parameters: v is void, p a pointer, and b, s, i
  /// and l an i8, i16, i32 and i64. Empty where nothing here depends on the
  /// signature.
  StringRef Signature;
};
} // namespace

static constexpr StringLiteral KernelInitName = "__kmpc_target_init";

static const StringMap<RoutineInfo> &getRoutines() {
  using R = Routine;
  static const StringMap<RoutineInfo> Routines = {
      {KernelInitName, {R::KernelInit, "ipp"}},
      {"__kmpc_target_deinit", {R::KernelDeinit, "v"}},
      {"__kmpc_parallel_51", {R::Parallel, "vpiiiipppl"}},
      {"__kmpc_parallel_60", {R::Parallel, "vpiiiipppli"}},
      {"__kmpc_distribute_static_init_4", {R::DistributeInit, "vpiippppii"}},
      {"__kmpc_distribute_static_init_4u", {R::DistributeInit, "vpiippppii"}},
      {"__kmpc_distribute_static_init_8", {R::DistributeInit, "vpiippppll"}},
      {"__kmpc_distribute_static_init_8u", {R::DistributeInit, "vpiippppll"}},
      {"__kmpc_for_static_init_4", {R::ForInit, "vpiippppii"}},
      {"__kmpc_for_static_init_4u", {R::ForInit, "vpiippppii"}},
      {"__kmpc_for_static_init_8", {R::ForInit, "vpiippppll"}},
      {"__kmpc_for_static_init_8u", {R::ForInit, "vpiippppll"}},
      {"__kmpc_dispatch_init_4", {R::DispatchInit, "vpiiiiii"}},
      {"__kmpc_dispatch_init_4u", {R::DispatchInit, "vpiiiiii"}},
      {"__kmpc_dispatch_init_8", {R::DispatchInit, "vpiillll"}},
      {"__kmpc_dispatch_init_8u", {R::DispatchInit, "vpiillll"}},
      {"__kmpc_dispatch_next_4", {R::DispatchNext, "ipipppp"}},
      {"__kmpc_dispatch_next_4u", {R::DispatchNext, "ipipppp"}},
      {"__kmpc_dispatch_next_8", {R::DispatchNext, "ipipppp"}},
      {"__kmpc_dispatch_next_8u", {R::DispatchNext, "ipipppp"}},
      // In LLVM 19 these lack the last parameter, and count differently.
      {"__kmpc_distribute_for_static_loop_4u", {R::CallbackLoop, "vpppiiiib"}},
      {"__kmpc_distribute_for_static_loop_8u", {R::CallbackLoop, "vpppllllb"}},
      {"__kmpc_for_static_loop_4u", {R::CallbackLoop, "vpppiiib"}},
      {"__kmpc_for_static_loop_8u", {R::CallbackLoop, "vppplllb"}},
      {"__kmpc_distribute_static_loop_4u", {R::CallbackLoop, "vpppiib"}},
      {"__kmpc_distribute_static_loop_8u", {R::CallbackLoop, "vpppllb"}},
      {"__kmpc_distribute_static_fini", {R::DistributeEnd, "vpi"}},
      {"__kmpc_for_static_fini", {R::EndConstruct, "vpi"}},
      {"__kmpc_dispatch_deinit", {R::EndConstruct, "vpi"}},
      {"__kmpc_end_master", {R::EndConstruct, "vpi"}},
      {"__kmpc_end_masked", {R::EndConstruct, "vpi"}},
      {"__kmpc_end_single", {R::EndConstruct, "vpi"}},
      {"__kmpc_push_proc_bind", {R::EndConstruct, "vpii"}},
      {"__kmpc_nvptx_parallel_reduce_nowait_v2",
       {R::ThreadsReduction, "iplppp"}},
      {"__kmpc_nvptx_teams_reduce_nowait_v2",
       {R::TeamsReduction, "ippilppppppp"}},
      {"__kmpc_reduction_get_fixed_buffer", {R::ReductionBuffer, "p"}},
      {"__kmpc_shuffle_int32", {R::Shuffle, "iiss"}},
      {"__kmpc_shuffle_int64", {R::Shuffle, "llss"}},
      {"__kmpc_get_warp_size", {R::WarpSize, "i"}},
      {"__kmpc_barrier", {R::Barrier, "vpi"}},
      {"__kmpc_flush", {R::Flush, "vp"}},
      {"__kmpc_master", {R::FirstThread, "ipi"}},
      {"__kmpc_single", {R::FirstThread, "ipi"}},
      {"__kmpc_masked", {R::Masked, "ipii"}},
      {"__kmpc_alloc_shared", {R::AllocShared, "pl"}},
      {"__kmpc_free_shared", {R::FreeShared, "vpl"}},
      {"__kmpc_global_thread_num", {R::GlobalThreadId, "ip"}},
      {"__kmpc_get_hardware_num_threads_in_block", {R::BlockSize, "i"}},
      {"omp_get_thread_num", {R::ThreadNum, "i"}},
      {"omp_get_num_threads", {R::NumThreads, "i"}},
      {"omp_get_max_threads", {R::ThreadLimit, "i"}},
      {"omp_get_thread_limit", {R::ThreadLimit, "i"}},
      {"omp_get_team_num", {R::TeamNum, "i"}},
      {"omp_get_num_teams", {R::NumTeams, "i"}},
      {"omp_get_level", {R::Level, "i"}},
      // At most one level is active, so these two agree.
      {"omp_get_active_level", {R::ActiveLevel, "i"}},
      {"omp_in_parallel", {R::ActiveLevel, "i"}},
      {"omp_get_ancestor_thread_num", {R::AncestorThreadNum, "ii"}},
      {"omp_get_team_size", {R::TeamSize, "ii"}},
      {"omp_get_cancellation", {R::Stateless, ""}},
      {"omp_get_default_device", {R::Stateless, ""}},
      {"omp_get_device_num", {R::Stateless, ""}},
      {"omp_get_dynamic", {R::Stateless, ""}},
      {"omp_get_initial_device", {R::Stateless, ""}},
      {"omp_get_max_task_priority", {R::Stateless, ""}},
      {"omp_get_nested", {R::Stateless, ""}},
      {"omp_get_num_devices", {R::Stateless, ""}},
      {"omp_get_num_places", {R::Stateless, ""}},
      {"omp_get_num_procs", {R::Stateless, ""}},
      {"omp_get_place_num", {R::Stateless, ""}},
      {"omp_get_proc_bind", {R::Stateless, ""}},
      {"omp_get_wtick", {R::Stateless, ""}},
      {"omp_get_wtime", {R::Stateless, ""}},
      {"omp_is_initial_device", {R::Stateless, ""}},
      {"__assert_fail", {R::Stateless, ""}},
      {"__llvm_omp_vprintf", {R::Stateless, ""}},
  };
  return Routines;
}

static bool hasReservedName(StringRef Name) {
  // omp.h defines a few routines inline, as variants.
  if (Name.starts_with("omp_") && Name.contains("$ompvariant$"))
    return false;
  return Name.starts_with("omp_") || Name.starts_with("ompx_") ||
         Name.starts_with("__kmpc_") || Name.starts_with("llvm_omp_") ||
         Name.starts_with("__llvm_omp_") || Name.starts_with("_ZN4ompx");
}

static char getTypeLetter(const Type *Ty) {
  if (Ty->isVoidTy())
    return 'v';
  if (Ty->isPointerTy())
    return Ty->getPointerAddressSpace() == 0 ? 'p' : '?';
  if (Ty->isIntegerTy(8))
    return 'b';
  if (Ty->isIntegerTy(16))
    return 's';
  if (Ty->isIntegerTy(32))
    return 'i';
  return Ty->isIntegerTy(64) ? 'l' : '?';
}

static bool hasSignature(const FunctionType *Ty, StringRef Signature) {
  return equal(map_range(Ty->subtypes(), getTypeLetter), Signature);
}

static bool isWellFormed(const CallBase &Call, const RoutineInfo &Info) {
  if (Info.Signature.empty())
    return true;
  const auto *Plain = dyn_cast<CallInst>(&Call);
  if (!Plain || Plain->isMustTailCall() ||
      !hasSignature(Call.getFunctionType(), Info.Signature))
    return false;
  switch (Info.Kind) {
  case Routine::Parallel:
    return ParallelCall(Call).isWellFormed();
  case Routine::DistributeInit:
  case Routine::ForInit:
    return StaticInitCall(Call).isWellFormed();
  case Routine::DispatchInit:
    return DispatchInitCall(Call).isWellFormed();
  case Routine::CallbackLoop:
    return CallbackLoopCall(Call).isWellFormed();
  case Routine::ThreadsReduction:
  case Routine::TeamsReduction:
    return ReductionCall(Call).isWellFormed();
  default:
    return true;
  }
}

Routine slipstream::classifyCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isIntrinsic())
    return Routine::None;
  auto Found = getRoutines().find(
      isKernelInit(*Callee) ? StringRef(KernelInitName) : Callee->getName());
  if (Found == getRoutines().end())
    return hasReservedName(Callee->getName()) ? Routine::Unsupported
                                              : Routine::None;
  return isWellFormed(Call, Found->second) ? Found->second.Kind
                                           : Routine::Unsupported;
}

SmallVector<CallInst *> slipstream::findCalls(Function &F, Routine Kind) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && classifyCall(*Call) == Kind)
      Calls.push_back(Call);
  return Calls;
}

bool slipstream::isOnlyOperand(const Value &V, Routine Kind, unsigned Operand) {
  return !V.use_empty() && all_of(V.uses(), [&](const Use &U) {
    if (const auto *Call = dyn_cast<CallInst>(U.getUser()))
      return U.getOperandNo() == Operand && classifyCall(*Call) == Kind;
    return isa<CastInst>(U.getUser()) &&
           isOnlyOperand(*U.getUser(), Kind, Operand);
  });
}

bool slipstream::isRuntimeRoutine(const Function &F) {
  return hasReservedName(F.getName()) || getRoutines().contains(F.getName());
}

bool slipstream::isFortranRoutine(const Function &F) {
  return F.getName().starts_with("_FortranA");
}

bool slipstream::isKernelInit(const Function &F) {
  return F.getName().split('.').first == KernelInitName;
}

bool slipstream::isRuntimeLinked(const Module &M) {
  // A link drops the routines that the program does not call.
  return any_of(M, [](const Function &F) {
    return !F.isDeclaration() && F.getName().starts_with("__kmpc_");
  });
}

Reach slipstream::getReach(const CallBase &Call) {
  return StringSwitch<Reach>(Call.getCalledOperand()->getName())
      .EndsWith("_lock", Reach::Nothing)
      .EndsWith("_critical", Reach::Nothing)
      .EndsWith("_ordered", Reach::Nothing)
      .EndsWith("_shared_variables", Reach::Nothing)
      .StartsWith("__kmpc_warp_active_thread_mask", Reach::Nothing)
      .StartsWith("__kmpc_syncwarp", Reach::Nothing)
      .StartsWith("__kmpc_get_hardware_", Reach::Nothing)
      .StartsWith("__kmpc_is_spmd_exec_mode", Reach::Nothing)
      .StartsWith("__kmpc_parallel_level", Reach::Nothing)
      .StartsWith("omp_get_", Reach::Nothing)
      .StartsWith("omp_alloc", Reach::Nothing)
      .StartsWith("omp_free", Reach::Nothing)
      .StartsWith("__kmpc_barrier_simple_", Reach::Barrier)
      .StartsWith("__kmpc_dispatch_", Reach::Barrier)
      .StartsWith("ompx_", Reach::Barrier)
      .StartsWith("omp_set_", Reach::Settings)
      .Default(Reach::Anything);
}

Question slipstream::getQuestion(const CallBase &Call) {
  if (!isa<CallInst>(Call) || !Call.getType()->isIntegerTy())
    return Question::None;
  return StringSwitch<Question>(Call.getCalledOperand()->getName())
      .Case("__kmpc_is_spmd_exec_mode", Question::IsSPMD)
      .Case("__kmpc_parallel_level", Question::Level)
      .Case("__kmpc_get_hardware_num_blocks", Question::BlockCount)
      .Default(Question::None);
}

static StringRef getSpelling(Assumption What) {
  static constexpr StringLiteral Spellings[] = {
      "omp_no_openmp",          "omp_no_parallelism",
      "omp_no_openmp_routines", "omp_no_openmp_constructs",
      "ompx_spmd_amenable",     "ompx_aligned_barrier",
      "ompx_no_call_asm"};
  return Spellings[static_cast<unsigned>(What)];
}

bool slipstream::isAssumed(const CallBase &Call, Assumption What) {
  const Function *Holder =
      Call.isInlineAsm() ? Call.getFunction() : Call.getCalledFunction();
  return getAssumptions(Call).contains(getSpelling(What)) ||
         (Holder && getAssumptions(*Holder).contains(getSpelling(What)));
}

void slipstream::assume(CallBase &Call, Assumption What) {
  addAssumptions(Call, {getSpelling(What)});
}

bool slipstream::isOrderedRegion(const Function &F) {
  return F.getName().starts_with("__captured_stmt");
}

bool slipstream::isDispatchCall(const CallBase &Call) {
  return Call.getCalledOperand()->getName().starts_with("__kmpc_dispatch_");
}

static bool canCall(const Module &M, StringRef Name) {
  const Function *F = M.getFunction(Name);
  return F ? hasSignature(F->getFunctionType(),
                          getRoutines().at(Name).Signature)
           : !isRuntimeLinked(M);
}

static Value *createQuery(IRBuilderBase &B, StringRef Name,
                          ArrayRef<Value *> Arguments = {}) {
  Module &M = *B.GetInsertBlock()->getModule();
  if (!canCall(M, Name))
    return nullptr;
  SmallVector<Type *, 1> Types(Arguments.size(), B.getPtrTy());
  FunctionCallee Callee = M.getOrInsertFunction(
      Name, FunctionType::get(B.getInt32Ty(), Types, /*isVarArg=*/false));
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(cast<Function>(Callee.getCallee())->getCallingConv());
  return Call;
}

static constexpr StringLiteral ThreadNumName = "omp_get_thread_num",
                               GlobalIdName = "__kmpc_global_thread_num";

bool slipstream::canQueryThreadNum(Module &M) {
  return canCall(M, ThreadNumName) || canCall(M, GlobalIdName);
}

Value *slipstream::createThreadNumQuery(IRBuilderBase &B) {
  Value *Number = createQuery(B, ThreadNumName);
  return Number ? Number
                : createQuery(B, GlobalIdName,
                              {ConstantPointerNull::get(B.getPtrTy())});
}

Value *slipstream::createNumThreadsQuery(IRBuilderBase &B) {
  return createQuery(B, "omp_get_num_threads");
}

StringRef slipstream::getConstructName(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return StringSwitch<StringRef>(Name)
      .Case("", "an indirect call")
      .StartsWith("__kmpc_critical", "critical")
      .StartsWith("__kmpc_warp_active_thread_mask", "critical")
      .StartsWith("__kmpc_omp_task", "task")
      .StartsWith("__kmpc_task", "task")
      .StartsWith("__kmpc_dispatch_init", "ordered")
      .StartsWith("__kmpc_ordered", "ordered")
      .StartsWith("__kmpc_cancel", "cancel")
      .Default(Name);
}

bool RuntimeCallView::hasSignedSuffix() const {
  return !Call.getCalledFunction()->getName().ends_with("u");
}

/// Only in LLVM 22.
static constexpr unsigned StrictOperand = 9;

bool ParallelCall::isFromFlang() const {
  return Call.arg_size() > StrictOperand &&
         isa<ConstantPointerNull>(arg(WrapperOperand));
}

bool ParallelCall::isWellFormed() const {
  // A strict num_threads must fail when it cannot be met.
  constexpr unsigned CaptureCount = 8;
  if (Call.arg_size() > StrictOperand && !match(arg(StrictOperand), m_Zero()))
    return false;
  const Function *Region = getRegion();
  if (!Region || Region->isVarArg() || !Region->getReturnType()->isVoidTy() ||
      Region->arg_size() < FirstCapture ||
      !match(arg(CaptureCount),
             m_SpecificInt(Region->arg_size() - FirstCapture)))
    return false;
  return all_of(Region->args(), [](const Argument &A) {
    if (A.getType()->isPointerTy())
      return !A.hasPointeeInMemoryValueAttr();
    return A.getArgNo() >= FirstCapture && A.getType()->isIntegerTy(64);
  });
}

Value *ParallelCall::getIfClause() const {
  return match(arg(2), m_One()) ? nullptr : arg(2);
}

Value *ParallelCall::getNumThreadsClause() const {
  return match(arg(3), m_AllOnes()) ? nullptr : arg(3);
}

bool ParallelCall::mayLeaveThreadsIdle(unsigned MaxBlockSize) const {
  const auto *Wanted = dyn_cast<ConstantInt>(arg(3));
  return getIfClause() || !Wanted || Wanted->getValue().ult(MaxBlockSize);
}

Function *ParallelCall::getRegion() const {
  return dyn_cast<Function>(arg(RegionOperand)->stripPointerCasts());
}

Value *ParallelCall::createThreadNumber(IRBuilderBase &B) const {
  // The front end calls this one ahead of every region, so it is linked in.
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          "__kmpc_global_thread_num", B.getInt32Ty(), B.getPtrTy()),
      ConstantPointerNull::get(B.getPtrTy()));
}

Function *ParallelCall::getWrapper() const {
  return dyn_cast<Function>(arg(WrapperOperand));
}

/// Every thread takes its chunks in order here, which suits both modifiers.
static OMPScheduleType getScheduleType(const Value *Schedule) {
  const auto *Constant = dyn_cast<ConstantInt>(Schedule);
  if (!Constant)
    return OMPScheduleType::None;
  return static_cast<OMPScheduleType>(
      Constant->getZExtValue() &
      ~static_cast<uint64_t>(OMPScheduleType::MonotonicityMask));
}

static std::optional<ScheduleKind> getStaticKind(const Value *Schedule) {
  switch (getScheduleType(Schedule)) {
  case OMPScheduleType::UnorderedStatic:
  case OMPScheduleType::OrderedDistribute:
    return ScheduleKind::Blocked;
  case OMPScheduleType::UnorderedStaticChunked:
  case OMPScheduleType::UnorderedStaticBalancedChunked:
  case OMPScheduleType::OrderedDistributeChunked:
    return ScheduleKind::Chunked;
  default:
    return std::nullopt;
  }
}

bool StaticInitCall::isWellFormed() const {
  return getStaticKind(arg(2)) && match(arg(7), m_One());
}

ScheduleKind StaticInitCall::getKind() const { return *getStaticKind(arg(2)); }

bool StaticInitCall::hasDefaultChunk() const {
  const Value *Chunk = getChunk();
  if (const auto *Widened = dyn_cast<CastInst>(Chunk))
    Chunk = Widened->getOperand(0);
  const auto *Query = dyn_cast<CallInst>(Chunk);
  return Query && classifyCall(*Query) == Routine::BlockSize;
}

bool DispatchInitCall::isWellFormed() const {
  // `runtime` is static with chunk 1 on a device until omp_set_schedule, which
  // is unsupported.
  return match(arg(5), m_One()) &&
         is_contained({OMPScheduleType::UnorderedDynamicChunked,
                       OMPScheduleType::UnorderedGuidedChunked,
                       OMPScheduleType::UnorderedRuntime,
                       OMPScheduleType::UnorderedAuto},
                      getScheduleType(arg(2)));
}

IntegerType *DispatchNextCall::getIndexType() const {
  bool IsWide = Call.getCalledFunction()->getName().contains('8');
  return Type::getIntNTy(Call.getContext(), IsWide ? 64 : 32);
}

bool CallbackLoopCall::isWellFormed() const {
  const Function *Body = getBody();
  if (!Body ||
      Body->getFunctionType() != FunctionType::get(Call.getType(),
                                                   {getTripCount()->getType(),
                                                    getContext()->getType()},
                                                   /*isVarArg=*/false) ||
      Body->getArg(ContextParameter)->hasPointeeInMemoryValueAttr())
    return false;
  if (spansThreads()) {
    const Value *Size = arg(TeamSizeOperand);
    match(Size, m_ZExtOrSExt(m_Value(Size)));
    const auto *Query = dyn_cast<CallInst>(Size);
    if (!Query || classifyCall(*Query) != Routine::NumThreads)
      return false;
  }
  // flang names no chunk size. The last operand is only a promise.
  return all_of(seq(TeamSizeOperand + spansThreads(), Call.arg_size() - 1),
                [&](unsigned Index) { return match(arg(Index), m_Zero()); });
}

bool CallbackLoopCall::spansTeams() const {
  return Call.getCalledFunction()->getName().contains("_distribute_");
}

bool CallbackLoopCall::spansThreads() const {
  return Call.getCalledFunction()->getName().contains("_for_");
}

Function *CallbackLoopCall::getBody() const {
  return dyn_cast<Function>(arg(1));
}

Function *ReductionCall::getHelper(unsigned Index) const {
  return dyn_cast<Function>(arg(getFirstCommon() + 2 + Index));
}

Function *ReductionCall::getCombiner() const {
  for (Instruction &I : instructions(*getExchange()))
    if (auto *Plain = dyn_cast<CallInst>(&I))
      if (Function *Callee = Plain->getCalledFunction();
          Callee && !Callee->isDeclaration() &&
          Callee->getName().contains("reduction_func") &&
          hasSignature(Callee->getFunctionType(), "vpp"))
        return Callee;
  return nullptr;
}

SmallVector<Function *, 5> ReductionCall::getHelpers() const {
  // The second helper goes through the runtime's barriers, and is not used.
  if (!spansTeams())
    return {getHelper(0)};
  return {getHelper(0), getHelper(2), getHelper(3), getHelper(4), getHelper(5)};
}

bool ReductionCall::isWellFormed() const {
  return isa<ConstantInt>(arg(getFirstCommon())) &&
         all_of(getHelpers(), [&](Function *Helper) {
           return Helper && !Helper->isDeclaration() &&
                  hasSignature(Helper->getFunctionType(),
                               Helper == getExchange() ? "vpsss" : "vpip");
         });
}

uint64_t ReductionCall::getSize() const {
  return cast<ConstantInt>(arg(getFirstCommon()))->getZExtValue();
}

/// Whether \p V is \p Depth loads away from a parameter. A load of the front
/// end's slot for that parameter does not count.
static bool isLoadedThrough(const Value *V, unsigned Depth) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load)
    return false;
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Load->getPointerOperand(), Objects);
  return any_of(Objects, [&](const Value *Object) {
    return !isa<AllocaInst>(Object) &&
           (Depth == 1 || isLoadedThrough(Object, Depth - 1));
  });
}

bool ReductionCall::hasDescriptors() const {
  // The list gives the descriptor, that the data's address, and that a piece.
  return any_of(findCalls(*getExchange(), Routine::Shuffle),
                [](const CallInst *Shuffle) {
                  return isLoadedThrough(ShuffleCall(*Shuffle).getPiece(), 3);
                });
}

unsigned ReductionCall::countVariables() const {
  const auto *List = dyn_cast<AllocaInst>(getList()->stripPointerCasts());
  const auto *Ty =
      List ? dyn_cast<ArrayType>(List->getAllocatedType()) : nullptr;
  return Ty && Ty->getElementType()->isPointerTy() ? Ty->getNumElements() : 0;
}

SmallVector<Value *, 4> ReductionCall::createExchangeArguments(IRBuilderBase &B,
                                                               Value *List,
                                                               Value *Combine) {
  // In this algorithm even lanes combine and odd lanes do nothing.
  constexpr unsigned DispersedLanes = 2;
  Value *Lane = B.CreateZExt(B.CreateNot(Combine), B.getInt16Ty());
  return {List, Lane, /*Offset=*/B.getInt16(1), B.getInt16(DispersedLanes)};
}

Value *ShuffleCall::getPiece() const {
  Value *Piece = getValue();
  match(Piece, m_ZExtOrSExt(m_Value(Piece)));
  return Piece;
}

bool AllocSharedCall::isUnused() const {
  return Call.use_empty() || isOnlyOperand(Call, Routine::FreeShared, 0);
}

std::optional<uint64_t> AllocSharedCall::getSize() const {
  if (isUnused())
    return 0;
  if (const auto *Size = dyn_cast<ConstantInt>(arg(0)))
    return Size->getZExtValue();
  return std::nullopt;
}

Align AllocSharedCall::getAlign() const {
  constexpr uint64_t RuntimeAlignment = 16;
  return Call.getRetAlign().value_or(Align(RuntimeAlignment));
}
