//===- LoopNest.cpp - The loops around a schedule -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/LoopNest.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

using InstructionSet = SmallSetVector<Instruction *, 16>;

static std::optional<CountedLoop> matchCountedLoop(Loop &L) {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  erase_if(Exits, [](const Loop::Edge &Exit) {
    return IsBlockFollowedByDeoptOrUnreachable(Exit.second);
  });
  if (Exits.size() != 1 || !L.isLoopSimplifyForm())
    return std::nullopt;
  BasicBlock *Exiting = Exits.front().first;
  auto *Exit = dyn_cast<BranchInst>(Exiting->getTerminator());
  if (!Exit || (Exiting != L.getHeader() && Exiting != L.getLoopLatch()))
    return std::nullopt;
  return CountedLoop{&L, Exit};
}

/// A header that holds the test runs once more than the body. Tells whether
/// that shows, in anything but the carried values other than \p Indices.
static bool showsFinalTest(const CountedLoop &Counted,
                           ArrayRef<PHINode *> Indices = {}) {
  if (Counted.testsAtBottom())
    return false;
  return any_of(*Counted.L->getHeader(), [&](Instruction &I) {
    if (isa<PHINode>(I) && !is_contained(Indices, &I))
      return false;
    return I.mayHaveSideEffects() || any_of(I.users(), [&](User *U) {
             return !Counted.L->contains(cast<Instruction>(U));
           });
  });
}

static Value *stripExtensions(Value *V) {
  while (match(V, m_ZExtOrSExt(m_Value(V))))
    ;
  return V;
}

/// What \p V equals on the first trip of the loops that carry it.
static Value *getInitialValue(Value *V, const LoopInfo &LI) {
  V = stripExtensions(V);
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !LI.isLoopHeader(Phi->getParent()))
    return V;
  BasicBlock *Preheader = LI.getLoopFor(Phi->getParent())->getLoopPreheader();
  return Preheader
             ? getInitialValue(Phi->getIncomingValueForBlock(Preheader), LI)
             : V;
}

/// Whether \p I is of a kind that computes or tests a loop's bounds.
static bool isBoundsArithmetic(const Instruction &I) {
  return isa<PHINode, CastInst, ICmpInst, SelectInst, FreezeInst,
             MinMaxIntrinsic>(I) ||
         I.getOpcode() == Instruction::Add || I.isBitwiseLogicOp() ||
         I.isShift();
}

/// The instructions that depend on a share's bounds, as far as the first that
/// is not arithmetic on them, and short of \p Stops.
static InstructionSet getDependents(const Share &S,
                                    ArrayRef<const Value *> Stops) {
  InstructionSet Dependents;
  auto AddUsers = [&](Value *V) {
    for (User *U : V->users())
      if (!is_contained(Stops, U))
        Dependents.insert(cast<Instruction>(U));
  };
  for (Value *V : {S.Lower, S.Upper, S.Stride})
    AddUsers(V);
  for (size_t Index = 0; Index != Dependents.size(); ++Index)
    if (isBoundsArithmetic(*Dependents[Index]))
      AddUsers(Dependents[Index]);
  return Dependents;
}

/// Whether \p Dependents only decide how often loops run, and not what an
/// iteration of \p Nests does.
static bool onlySteer(const InstructionSet &Dependents,
                      ArrayRef<LoopNest> Nests) {
  return all_of(Dependents, [&](Instruction *I) {
    if (!isa<BranchInst>(I))
      return isBoundsArithmetic(*I);
    return none_of(Nests, [&](const LoopNest &Nest) {
      return Nest.Iterations.L->contains(I) && I != Nest.Iterations.Exit;
    });
  });
}

/// Adds \p L and the loops around it that \p S is outside of. Fails unless the
/// share ends each of them.
static bool collectChunkLoops(Loop *L, const Schedule &S,
                              const InstructionSet &Dependents,
                              ChunkLoops &Chunks) {
  for (; L && !L->contains(S.getCall()); L = L->getParentLoop()) {
    std::optional<CountedLoop> Counted = matchCountedLoop(*L);
    if (!Counted || !Dependents.contains(Counted->Exit) ||
        showsFinalTest(*Counted))
      return false;
    if (none_of(Chunks, [&](const CountedLoop &C) { return C.L == L; }))
      Chunks.push_back(*Counted);
  }
  return true;
}

/// Whether \p V is one of \p Nest's indices, in some width that holds it.
static bool isIndex(Value *V, const LoopNest &Nest, const Share &S) {
  V = stripExtensions(V);
  if (V->getType() == S.Lower->getType())
    match(V, m_Trunc(m_Value(V)));
  return is_contained(Nest.Indices, V);
}

static bool stepsByIteration(const LoopNest &Nest, const Share &S) {
  auto Steps = [&](Value *Index, Value *Step) {
    // Only a loop that ignores the chunk's end steps from chunk to chunk.
    return isIndex(Index, Nest, S) &&
           (S.Upper->use_empty() ? stripExtensions(Step) == S.Stride
                                 : match(Step, m_One()));
  };
  Value *X, *Y;
  return match(Nest.Next, m_Add(m_Value(X), m_Value(Y))) &&
         (Steps(X, Y) || Steps(Y, X));
}

static bool endsOnIndex(const LoopNest &Nest, const Share &S) {
  const CountedLoop &Counted = Nest.Iterations;
  auto *Test = dyn_cast<ICmpInst>(Counted.Exit->getCondition());
  auto Compares = [&](Value *Counter, Value *Bound) {
    // An unsigned loop adds 1 to its bound at each test.
    match(Bound, m_Add(m_Value(Bound), m_One()));
    return Counted.L->isLoopInvariant(Bound) &&
           (isIndex(Counter, Nest, S) ||
            (Counted.testsAtBottom() && stripExtensions(Counter) == Nest.Next));
  };
  return Test && (Compares(Test->getOperand(0), Test->getOperand(1)) ||
                  Compares(Test->getOperand(1), Test->getOperand(0)));
}

static std::optional<LoopNest> matchIterationLoop(Loop &L, const Share &S,
                                                  const LoopInfo &LI) {
  std::optional<CountedLoop> Counted = matchCountedLoop(L);
  if (!Counted)
    return std::nullopt;
  LoopNest Nest{*Counted, {}, nullptr, {}};
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Next = dyn_cast<Instruction>(
        stripExtensions(Phi.getIncomingValueForBlock(L.getLoopLatch())));
    if (!Next || getInitialValue(&Phi, LI) != S.Lower)
      continue;
    if (Nest.Next && Nest.Next != Next)
      return std::nullopt;
    Nest.Indices.push_back(&Phi);
    Nest.Next = Next;
  }
  if (!Nest.Next || !stepsByIteration(Nest, S) || !endsOnIndex(Nest, S))
    return std::nullopt;
  return Nest;
}

/// Finds the outermost match: a loop of the source's may start at the index.
static std::optional<LoopNest>
findIterationLoop(ArrayRef<Loop *> Loops, const Share &S, const LoopInfo &LI) {
  for (Loop *L : Loops) {
    if (auto Nest = matchIterationLoop(*L, S, LI))
      return Nest;
    if (auto Nest = findIterationLoop(L->getSubLoops(), S, LI))
      return Nest;
  }
  return std::nullopt;
}

std::optional<LoopNest> slipstream::matchForLoops(const Schedule &For,
                                                  const LoopInfo &LI) {
  const Share &S = For.getResults();
  std::optional<LoopNest> Nest =
      findIterationLoop(LI.getTopLevelLoops(), S, LI);
  if (!Nest || showsFinalTest(Nest->Iterations, Nest->Indices))
    return std::nullopt;
  Loop &L = *Nest->Iterations.L;
  SmallVector<const Value *> Counters(Nest->Indices.begin(),
                                      Nest->Indices.end());
  Counters.push_back(Nest->Next);
  InstructionSet Dependents = getDependents(S, Counters);
  if (!onlySteer(Dependents, *Nest) ||
      !collectChunkLoops(L.getParentLoop(), For, Dependents, Nest->Chunks))
    return std::nullopt;
  // Any other loop that the share steers would go on with the wrong bounds.
  auto IsOwnLoop = [&](Instruction *I) {
    const Loop *Holder = LI.getLoopFor(I->getParent());
    return !Holder || Holder->contains(&L) || Holder->contains(For.getCall());
  };
  return all_of(Dependents, IsOwnLoop) ? Nest : std::nullopt;
}

bool slipstream::sharesChunkOf(const Schedule &For, const Schedule &Distribute,
                               const LoopInfo &LI) {
  ScheduleRequest Threads = For.getRequest(), Teams = Distribute.getRequest();
  const Share &Chunk = Distribute.getResults();
  auto Upper = m_Specific(Chunk.Upper);
  auto Last = m_Specific(Teams.Last);
  return !Threads.IsDistribute &&
         Threads.First->getType() == Teams.First->getType() &&
         getInitialValue(Threads.First, LI) == Chunk.Lower &&
         match(getInitialValue(Threads.Last, LI),
               m_CombineOr(m_c_SMin(Upper, Last), m_c_UMin(Upper, Last)));
}

std::optional<ChunkLoops>
slipstream::matchDistributeLoops(const Schedule &Distribute,
                                 ArrayRef<const Schedule *> Fors,
                                 ArrayRef<LoopNest> Nests, const LoopInfo &LI) {
  SmallVector<const Value *> Calls;
  for (const Schedule *For : Fors)
    Calls.push_back(For->getCall());
  InstructionSet Dependents = getDependents(Distribute.getResults(), Calls);
  if (!onlySteer(Dependents, Nests))
    return std::nullopt;
  ChunkLoops Chunks;
  for (const Schedule *For : Fors)
    if (!collectChunkLoops(LI.getLoopFor(For->getCall()->getParent()),
                           Distribute, Dependents, Chunks))
      return std::nullopt;
  return Chunks;
}
