//===- Fork.cpp - A parallel region on the host ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Fork.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral ForkName = "__kmpc_fork_call",
                               ThreadIdName = "__kmpc_global_thread_num",
                               BarrierName = "__kmpc_barrier",
                               SerializeName = "__kmpc_serialized_parallel";
static constexpr unsigned LocationOperand = 0, BodyOperand = 2,
                          CaptureOperand = 3;
static constexpr unsigned ClauseThreadOperand = 1, ClauseValueOperand = 2;

static StringRef getCalleeName(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

static bool isFamiliarClause(const Value &V) {
  StringRef Name = getCalleeName(V);
  const auto *Call = dyn_cast<CallInst>(&V);
  return (Name == "__kmpc_push_num_threads" ||
          Name == "__kmpc_push_proc_bind") &&
         Call && Call->use_empty() &&
         Call->arg_size() == ClauseValueOperand + 1 &&
         Call->getArgOperand(ClauseThreadOperand)->getType()->isIntegerTy(32);
}

static bool consumesClauses(const Instruction &I) {
  StringRef Name = getCalleeName(I);
  return Name.starts_with(ForkName) || Name == SerializeName;
}

static bool isFamiliarFork(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || getCalleeName(I) != ForkName || !Call->getType()->isVoidTy() ||
      Call->arg_size() < CaptureOperand || Call->hasOperandBundles() ||
      !isa<Constant>(Call->getArgOperand(LocationOperand)))
    return false;
  const auto *Body = dyn_cast<Function>(Call->getArgOperand(BodyOperand));
  if (!Body || !Body->hasExactDefinition() || Body->hasOptNone() ||
      Body->isVarArg() || !Body->getReturnType()->isVoidTy())
    return false;
  SmallVector<Type *> Types(Fork::FirstCapture,
                            PointerType::getUnqual(I.getContext()));
  for (const Use &Capture : drop_begin(Call->args(), CaptureOperand))
    Types.push_back(Capture->getType());
  return equal(Types, Body->getFunctionType()->params());
}

std::vector<Function *> Fork::findCallers(Module &M) {
  Function *Routine = M.getFunction(ForkName);
  Triple Target(M.getTargetTriple());
  if (!Routine || Target.isNVPTX() || Target.isAMDGPU() || Target.isSPIRV())
    return {};
  SmallPtrSet<Function *, 16> Forking;
  for (User *U : Routine->users())
    if (auto *Call = dyn_cast<CallInst>(U))
      Forking.insert(Call->getFunction());
  std::vector<Function *> Callers;
  for (Function &F : M)
    if (Forking.contains(&F) && !F.hasOptNone() && !F.isPresplitCoroutine())
      Callers.push_back(&F);
  return Callers;
}

/// The blocks that a thread may enter with a clause still pending.
static SmallPtrSet<BasicBlock *, 8> findBlocksAfterClauses(Function &F) {
  SmallVector<BasicBlock *> Worklist;
  for (BasicBlock &Block : F)
    for (Instruction &I : reverse(Block)) {
      if (consumesClauses(I))
        break;
      if (getCalleeName(I).starts_with("__kmpc_push_"))
        append_range(Worklist, successors(&Block));
    }
  SmallPtrSet<BasicBlock *, 8> Blocks;
  while (!Worklist.empty()) {
    BasicBlock *Block = Worklist.pop_back_val();
    if (Blocks.insert(Block).second && none_of(*Block, consumesClauses))
      append_range(Worklist, successors(Block));
  }
  return Blocks;
}

std::vector<Fork> Fork::collect(Function &F) {
  SmallPtrSet<BasicBlock *, 8> AfterClauses = findBlocksAfterClauses(F);
  std::vector<Fork> Forks;
  for (BasicBlock &Block : F) {
    Fork Next;
    Next.KnownClauses = !AfterClauses.contains(&Block);
    for (Instruction &I : Block) {
      if (consumesClauses(I)) {
        if (isFamiliarFork(I)) {
          Next.Call = cast<CallInst>(&I);
          Forks.push_back(Next);
        }
        Next = Fork();
      } else if (isFamiliarClause(I)) {
        Next.Clauses.push_back(cast<CallInst>(&I));
      } else if (isa<CallBase>(I) && !isa<IntrinsicInst>(I)) {
        // A callee may start a region of its own, which takes the clauses.
        if (!Next.Clauses.empty() ||
            getCalleeName(I).starts_with("__kmpc_push_"))
          Next.KnownClauses = false;
      }
    }
  }
  return Forks;
}

Function &Fork::getBody() const {
  return *cast<Function>(Call->getArgOperand(BodyOperand));
}

Value *Fork::getCapture(const Argument &Parameter) const {
  return Call->getArgOperand(Parameter.getArgNo() - FirstCapture +
                             CaptureOperand);
}

const Argument *Fork::getParameter(const Use &Operand) const {
  unsigned Index = Operand.getOperandNo();
  if (Index < CaptureOperand || Index >= Call->arg_size())
    return nullptr;
  return getBody().getArg(Index - CaptureOperand + FirstCapture);
}

Value *Fork::getClauseValue(const CallInst &Clause) {
  return Clause.getArgOperand(ClauseValueOperand);
}

bool Fork::hasSameClauses(const Fork &Other) const {
  return std::ranges::equal(
      Clauses, Other.Clauses, [](CallInst *A, CallInst *B) {
        return A->getCalledFunction() == B->getCalledFunction() &&
               getClauseValue(*A) == getClauseValue(*B);
      });
}

void Fork::erase() const {
  for (CallInst *Clause : Clauses)
    Clause->eraseFromParent();
  Call->eraseFromParent();
}

void Fork::createLike(IRBuilderBase &B, Function &Body, Value *Capture,
                      ArrayRef<Value *> ClauseValues) const {
  Value *Location = Call->getArgOperand(LocationOperand);
  for (auto [Clause, Requested] : zip_equal(Clauses, ClauseValues))
    B.CreateCall(Clause->getCalledFunction(),
                 {Location, createGlobalThreadId(B), Requested});
  B.CreateCall(Call->getCalledFunction(),
               {Location, B.getInt32(1), &Body, Capture});
}

static CallInst *createRoutineCall(IRBuilderBase &B, StringRef Name,
                                   Type *Result, ArrayRef<Value *> Operands) {
  SmallVector<Type *> Types;
  for (Value *Operand : Operands)
    Types.push_back(Operand->getType());
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       Name, FunctionType::get(Result, Types, false)),
                   Operands);
  Call->setDoesNotThrow();
  return Call;
}

Value *Fork::createGlobalThreadId(IRBuilderBase &B) const {
  return createRoutineCall(B, ThreadIdName, B.getInt32Ty(),
                           Call->getArgOperand(LocationOperand));
}

Value *Fork::createThreadNumber(IRBuilderBase &B) const {
  return createRoutineCall(B, "__kmpc_bound_thread_num", B.getInt32Ty(),
                           Call->getArgOperand(LocationOperand));
}

void Fork::createBarrier(IRBuilderBase &B, Value *GlobalThreadId) const {
  createRoutineCall(B, BarrierName, B.getVoidTy(),
                    {Call->getArgOperand(LocationOperand), GlobalThreadId})
      ->setConvergent();
}

RegionCall slipstream::classifyRegionCall(const CallBase &Call) {
  static constexpr StringLiteral Queries[] = {
      ThreadIdName, "omp_get_thread_num", "omp_get_num_threads"};
  static constexpr StringLiteral Synchronizations[] = {
      "__kmpc_reduce",       "__kmpc_reduce_nowait",
      "__kmpc_end_reduce",   "__kmpc_end_reduce_nowait",
      "__kmpc_critical",     "__kmpc_critical_with_hint",
      "__kmpc_end_critical", "__kmpc_flush",
      "__kmpc_master",       "__kmpc_end_master",
      "__kmpc_masked",       "__kmpc_end_masked",
      "__kmpc_single",       "__kmpc_end_single",
      "omp_get_wtime"};
  StringRef Name = getCalleeName(Call);
  if (is_contained(Queries, Name))
    return RegionCall::Query;
  if (is_contained(Synchronizations, Name))
    return RegionCall::Synchronization;
  return StringSwitch<RegionCall>(Name)
      .Case(BarrierName, RegionCall::Barrier)
      .Case(SerializeName, RegionCall::Serialization)
      .StartsWith("__kmpc_for_static_", RegionCall::Schedule)
      .StartsWith("__kmpc_dispatch_", RegionCall::Schedule)
      .StartsWith("__kmpc_", RegionCall::Other)
      .StartsWith("__tgt_", RegionCall::Other)
      .StartsWith("kmp_", RegionCall::Other)
      .StartsWith("omp_", RegionCall::Other)
      .StartsWith("ompc_", RegionCall::Other)
      .Default(RegionCall::None);
}

bool slipstream::isThreadIdForClauses(const Instruction &I) {
  return isa<CallInst>(I) && getCalleeName(I) == ThreadIdName &&
         all_of(I.uses(), [](const Use &U) {
           return isFamiliarClause(*U.getUser()) &&
                  U.getOperandNo() == ClauseThreadOperand;
         });
}
