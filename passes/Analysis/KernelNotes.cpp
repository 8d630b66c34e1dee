//===- KernelNotes.cpp - What lowering leaves on record -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelNotes.h"
#include "Analysis/PointerUses.h"
#include "OpenMP/Runtime.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

static constexpr StringLiteral CopiedAttribute = "slipstream-copied",
                               ReducedAttribute = "slipstream-reduced",
                               LastTeamAttribute = "slipstream-last-team",
                               FreeLoopAttribute = "slipstream-free-loop";

using BlockSet = SmallPtrSet<const BasicBlock *, 4>;

/// The blocks of \p F that run only on the thread which has the result of a
/// reduction across teams.
static BlockSet findFinalBlocks(Function &F) {
  BlockSet Blocks;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || classifyCall(*Call) != Routine::TeamsReduction ||
        !Call->hasOneUse())
      continue;
    auto *Test = dyn_cast<ICmpInst>(Call->user_back());
    if (!Test || Test->getPredicate() != CmpInst::ICMP_EQ ||
        !match(Test->getOperand(1), m_One()) || !Test->hasOneUse())
      continue;
    auto *Branch = dyn_cast<BranchInst>(Test->user_back());
    if (!Branch || !Branch->getSuccessor(0)->getSinglePredecessor())
      continue;
    SmallVector<BasicBlock *> Below;
    DominatorTree(F).getDescendants(Branch->getSuccessor(0), Below);
    Blocks.insert(Below.begin(), Below.end());
  }
  return Blocks;
}

void slipstream::noteParameterRoles(Function &Kernel) {
  DenseMap<Function *, BlockSet> FinalBlocks;
  auto IsFinal = [&](Instruction &I) {
    auto [Found, IsNew] = FinalBlocks.try_emplace(I.getFunction());
    if (IsNew)
      Found->second = findFinalBlocks(*I.getFunction());
    return Found->second.contains(I.getParent());
  };
  for (Argument &Parameter : Kernel.args()) {
    if (!Parameter.getType()->isPointerTy() ||
        !Parameter.getDereferenceableBytes())
      continue;
    auto NoteIfAll = [&](StringRef Note, auto Holds) {
      if (allEventualUses(Parameter, Holds))
        Parameter.addAttr(Attribute::get(Kernel.getContext(), Note));
    };
    NoteIfAll(CopiedAttribute, [](const Use &U) {
      const auto *Copy = dyn_cast<MemCpyInst>(U.getUser());
      return Copy && &Copy->getRawSourceUse() == &U;
    });
    NoteIfAll(ReducedAttribute, [&](const Use &U) {
      return IsFinal(*cast<Instruction>(U.getUser()));
    });
  }
}

static bool hasNote(const Argument &Parameter, StringRef Note) {
  return Parameter.getParent()->getAttributes().hasParamAttr(
      Parameter.getArgNo(), Note);
}

bool slipstream::isLikelyPrivate(const Argument &Parameter) {
  return hasNote(Parameter, CopiedAttribute);
}

void slipstream::noteLastTeamFinishes(Function &Kernel) {
  Kernel.addFnAttr(LastTeamAttribute);
}

bool slipstream::isReducedByLastTeam(const Argument &Parameter) {
  return hasNote(Parameter, ReducedAttribute) &&
         Parameter.getParent()->hasFnAttribute(LastTeamAttribute);
}

void slipstream::noteFreeLoop(Function &Kernel, unsigned BlockSize) {
  Kernel.addFnAttr(FreeLoopAttribute, std::to_string(BlockSize));
}

unsigned slipstream::getFreeLoopBlockSize(const Function &Kernel) {
  return Kernel.getFnAttributeAsParsedInteger(FreeLoopAttribute);
}

void slipstream::dropNotes(Function &Copy) {
  Copy.removeFnAttr(LastTeamAttribute);
  Copy.removeFnAttr(FreeLoopAttribute);
  for (const Argument &Parameter : Copy.args())
    for (StringRef Note : {CopiedAttribute, ReducedAttribute})
      Copy.removeParamAttr(Parameter.getArgNo(), Note);
}
