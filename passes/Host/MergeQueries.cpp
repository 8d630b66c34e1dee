//===- MergeQueries.cpp - Ask the host's runtime once ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/MergeQueries.h"
#include "OpenMP/Queries.h"
#include "Support/Remarks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-merge-queries"

/// clang gives no location to the thread id that it asks for on entry.
static DiagnosticLocation findPlace(const CallBase &Query) {
  if (const DebugLoc &Own = Query.getDebugLoc(); Own && Own.getLine())
    return Own;
  return Query.getFunction()->getSubprogram();
}

static void remark(const CallBase &Query, StringRef Id, StringRef Outcome) {
  OptimizationRemarkEmitter(Query.getFunction(), nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, Id, findPlace(Query),
                              Query.getParent())
           << "'" << ore::NV("Routine", Query.getCalledOperand()->getName())
           << "' " << Outcome << " [" << Id << "]";
  });
}

namespace {
/// Numbers one part of the runtime's state. If a point dominates another with
/// the same number, nothing between them changes that part.
class StateNumbers {
public:
  StateNumbers(ArrayRef<BasicBlock *> Order, const LoopInfo &Loops,
               HostState State);

  bool changesIn(const Loop &L) const { return Changing.contains(&L); }

  /// At each query, and at the start and the end of each reachable block.
  DenseMap<const Value *, unsigned> AtQuery, AtStart, AtEnd;

private:
  std::optional<unsigned> inherit(const BasicBlock &Block,
                                  const LoopInfo &Loops) const;

  SmallPtrSet<const Loop *, 8> Changing;
};

/// One round over a function. Queries are erased last, because erasing an
/// invoke changes the control flow.
class QueryMerger {
public:
  explicit QueryMerger(Function &F);
  bool run();

private:
  SmallVector<CallBase *> collectQueries() const;
  void useArgument();
  bool isWorthHoisting(const CallBase &Query, const Loop &L,
                       const BasicBlock &From, unsigned Settings);
  void hoist(CallBase &Query);
  void merge();
  void retire(CallBase &Query, Value &Answer);

  StateNumbers &getNumbers(HostState State) {
    return Numbers[static_cast<unsigned>(State)];
  }

  Function &F;
  DominatorTree Dominators;
  LoopInfo Loops;
  SmallVector<StateNumbers, NumHostStates> Numbers;
  /// Only a function that runs after the runtime has started can have this.
  Argument *ThreadId;
  SmallSetVector<CallBase *, 8> Retired;
};
} // namespace

StateNumbers::StateNumbers(ArrayRef<BasicBlock *> Order, const LoopInfo &Loops,
                           HostState State) {
  auto Changes = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && mayChange(*Call, State);
  };
  for (const BasicBlock *Block : Order)
    if (const Loop *L = Loops.getLoopFor(Block); L && any_of(*Block, Changes))
      while (L && Changing.insert(L).second)
        L = L->getParentLoop();

  unsigned Last = 0;
  for (const BasicBlock *Block : Order) {
    unsigned Number = AtStart[Block] = inherit(*Block, Loops).value_or(++Last);
    for (const Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (Call && getQueriedState(*Call))
        AtQuery[Call] = Number;
      else if (Changes(I))
        Number = ++Last;
    }
    AtEnd[Block] = Number;
  }
}

/// The number that all ways into \p Block bring, if they agree.
std::optional<unsigned> StateNumbers::inherit(const BasicBlock &Block,
                                              const LoopInfo &Loops) const {
  const Loop *L = Loops.isLoopHeader(&Block) ? Loops[&Block] : nullptr;
  std::optional<unsigned> Common;
  for (const BasicBlock *Before : predecessors(&Block)) {
    if (L && !changesIn(*L) && L->contains(Before))
      continue;
    auto Found = AtEnd.find(Before);
    if (Found == AtEnd.end() || (Common && *Common != Found->second))
      return std::nullopt;
    Common = Found->second;
  }
  return Common;
}

QueryMerger::QueryMerger(Function &F)
    : F(F), Dominators(F), Loops(Dominators),
      ThreadId(getGlobalThreadIdArgument(F)) {
  auto Order = to_vector(ReversePostOrderTraversal<Function *>(&F));
  for (unsigned State = 0; State != NumHostStates; ++State)
    Numbers.emplace_back(Order, Loops, static_cast<HostState>(State));
}

/// In preorder of the dominator tree.
SmallVector<CallBase *> QueryMerger::collectQueries() const {
  SmallVector<CallBase *> Queries;
  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode()))
    for (Instruction &I : *Node->getBlock())
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && getQueriedState(*Call) && !Retired.contains(Call))
        Queries.push_back(Call);
  return Queries;
}

void QueryMerger::retire(CallBase &Query, Value &Answer) {
  Query.replaceAllUsesWith(&Answer);
  Retired.insert(&Query);
}

void QueryMerger::useArgument() {
  BasicBlock &Entry = F.getEntryBlock();
  Value *Answer = ThreadId;
  for (CallBase *Query : collectQueries()) {
    if (!isGlobalThreadIdQuery(*Query) ||
        getNumbers(HostState::Thread).AtQuery[Query] !=
            getNumbers(HostState::Thread).AtStart[&Entry])
      continue;
    if (Answer->getType()->isPointerTy()) {
      // What LLVM has inferred may rest on the pointer being unused.
      ThreadId->removeAttr(Attribute::ReadNone);
      ThreadId->removeAttr(Attribute::WriteOnly);
      if (F.hasFnAttribute(Attribute::Memory))
        F.setMemoryEffects(F.getMemoryEffects() |
                           MemoryEffects::argMemOnly(ModRefInfo::Ref));
      IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
      Answer = B.CreateLoad(Query->getType(), ThreadId, "gtid");
    }
    constexpr StringLiteral Id = "MergedQuery";
    remark(*Query, Id, "is replaced by an argument (upstream's OMP170)");
    retire(*Query, *Answer);
  }
}

/// Whether \p Query may leave \p L, if it stood in \p From and saw the number
/// \p Settings there.
bool QueryMerger::isWorthHoisting(const CallBase &Query, const Loop &L,
                                  const BasicBlock &From, unsigned Settings) {
  HostState State = *getQueriedState(Query);
  if (getNumbers(State).changesIn(L) || !L.hasLoopInvariantOperands(&Query))
    return false;
  // A query on a rare path would be asked more often.
  SmallVector<BasicBlock *, 2> Latches;
  L.getLoopLatches(Latches);
  if (!all_of(Latches, [&](const BasicBlock *Latch) {
        return Dominators.dominates(&From, Latch);
      }))
    return false;
  // A query about settings may bind the thread, so it must be sure to run.
  if (State == HostState::Settings)
    return &From == L.getHeader();
  // The first query starts the runtime, which reads the environment, so it must
  // not pass an unknown call.
  return ThreadId ||
         Settings == getNumbers(HostState::Settings).AtStart[L.getHeader()];
}

void QueryMerger::hoist(CallBase &Query) {
  StateNumbers &Settings = getNumbers(HostState::Settings);
  BasicBlock *Target = nullptr;
  for (Loop *L = Loops.getLoopFor(Query.getParent());
       L && isWorthHoisting(Query, *L, Target ? *Target : *Query.getParent(),
                            Target ? Settings.AtEnd[Target]
                                   : Settings.AtQuery[&Query]);
       L = L->getParentLoop()) {
    if (!L->getLoopPreheader()) {
      BasicBlock *New = InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr,
                                               /*PreserveLCSSA=*/false);
      if (!New)
        break;
      Settings.AtEnd[New] = Settings.AtStart[L->getHeader()];
    }
    Target = L->getLoopPreheader();
  }
  if (!Target)
    return;

  CallBase *Copy = isa<InvokeInst>(Query)
                       ? createCallMatchingInvoke(cast<InvokeInst>(&Query))
                       : cast<CallBase>(Query.clone());
  Copy->insertInto(Target, Target->getTerminator()->getIterator());
  Copy->takeName(&Query);
  Copy->dropUBImplyingAttrsAndMetadata();
  Copy->setDoesNotThrow();
  constexpr StringLiteral Id = "HoistedQuery";
  remark(Query, Id, "is asked once, ahead of its loop");
  retire(Query, *Copy);
}

void QueryMerger::merge() {
  // In preorder, a query that does not dominate the next one of its kind is of
  // no more use.
  DenseMap<std::tuple<Value *, Value *, unsigned>, CallBase *> Latest;
  for (CallBase *Query : collectQueries()) {
    // The thread id's argument only describes the source location.
    Value *Operand = Query->arg_empty() || isGlobalThreadIdQuery(*Query)
                         ? nullptr
                         : Query->getArgOperand(0);
    unsigned Number = getNumbers(*getQueriedState(*Query)).AtQuery[Query];
    CallBase *&Earlier = Latest[{Query->getCalledOperand(), Operand, Number}];
    if (!Earlier || !Dominators.dominates(Earlier, Query)) {
      Earlier = Query;
      continue;
    }
    constexpr StringLiteral Id = "MergedQuery";
    remark(*Query, Id, "reuses an earlier answer (upstream's OMP170)");
    retire(*Query, *Earlier);
  }
}

bool QueryMerger::run() {
  if (ThreadId)
    useArgument();
  merge();
  for (CallBase *Query : collectQueries())
    hoist(*Query);
  for (CallBase *Query : Retired)
    eraseQuery(*Query);
  return !Retired.empty();
}

static bool hasQuery(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && getQueriedState(*Call);
  });
}

PreservedAnalyses MergeQueriesPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  // A coroutine may resume on another thread, and `longjmp` takes paths that
  // the control flow does not show.
  if (!isHostModule(*F.getParent()) || F.hasOptNone() ||
      F.isPresplitCoroutine() || !hasQuery(F) ||
      F.callsFunctionThatReturnsTwice())
    return PreservedAnalyses::all();

  // A hoisted query may meet its like, or free another that takes its answer.
  bool Changed = false;
  while (QueryMerger(F).run()) {
    // A landing pad that has lost its invokes would blur the numbers.
    EliminateUnreachableBlocks(F);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
