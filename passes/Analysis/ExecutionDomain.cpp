//===- ExecutionDomain.cpp - Which threads run a block --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ExecutionDomain.h"
#include "Analysis/Fixpoint.h"
#include "Analysis/KernelInfo.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

bool Domain::merge(const Domain &Other) {
  bool Changed = (InitialThreadOnly && !Other.InitialThreadOnly) ||
                 (Aligned && !Other.Aligned);
  InitialThreadOnly &= Other.InitialThreadOnly;
  Aligned &= Other.Aligned;
  return Changed;
}

namespace {
/// What a function's own branches say of its blocks.
class Branches {
public:
  Branches(const GPUTarget &Target, const KernelInfoAnalysis::Result &Info)
      : Target(Target), Info(Info) {}

  /// The domain of \p BB if its function's is \p Entry.
  Domain get(const BasicBlock &BB, Domain Entry) {
    if (Examined.insert(BB.getParent()).second)
      examine(const_cast<Function &>(*BB.getParent()));
    return {Entry.InitialThreadOnly || Guarded.contains(&BB),
            Entry.Aligned && Certain.contains(&BB)};
  }

private:
  bool singlesOut(const Instruction &Tested, const APInt &Value) const;
  void examine(Function &F);

  const GPUTarget &Target;
  const KernelInfoAnalysis::Result &Info;
  SmallPtrSet<const Function *, 16> Examined;
  SmallPtrSet<const BasicBlock *, 32> Guarded, Certain;
};

class AAExecutionDomains : public FactAttribute<AAExecutionDomains, Domain> {
public:
  using FactAttribute::FactAttribute;

  void initialize(Attributor &) override {
    const Function &F = *getAnchorScope();
    if (isKernel(F))
      Fact.InitialThreadOnly = false;
    else if (!F.hasLocalLinkage() || F.hasAddressTaken())
      indicatePessimisticFixpoint();
  }

  bool update(Attributor &A) {
    bool Changed = false;
    for (const User *U : getAnchorScope()->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        Changed |= Fact.merge(Solver::getContext<Branches>(A).get(
            *Call->getParent(), getOrWorst(A, *Call->getFunction())));
    return Changed;
  }
};
} // namespace

/// Whether \p Tested equals \p Value on the initial thread alone.
bool Branches::singlesOut(const Instruction &Tested, const APInt &Value) const {
  Situation S = Info.get(*Tested.getFunction());
  // A generic kernel's initial thread is in its last warp.
  if (Target.getGridQuery(Tested) == GPUTarget::GridQuery::ThreadId)
    return Value.isZero() && !S.may(Situation::Generic);
  const auto *Call = dyn_cast<CallBase>(&Tested);
  return Call && classifyCall(*Call) == Routine::KernelInit &&
         Value.getSExtValue() == KernelInitCall::UserCodeThread &&
         S.isAlways(Situation::GenericOutside);
}

void Branches::examine(Function &F) {
  DominatorTree DT(F);
  for (BasicBlock &BB : F) {
    auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
    auto *Test = Branch && Branch->isConditional()
                     ? dyn_cast<ICmpInst>(Branch->getCondition())
                     : nullptr;
    Instruction *Tested;
    const APInt *Value;
    if (!Test || !Test->isEquality() ||
        !match(Test->getOperand(0), m_Instruction(Tested)) ||
        !match(Test->getOperand(1), m_APInt(Value)) ||
        !singlesOut(*Tested, *Value))
      continue;
    BasicBlock *Then =
        Branch->getSuccessor(Test->getPredicate() == CmpInst::ICMP_NE);
    SmallVector<BasicBlock *> Below;
    if (Then->getSinglePredecessor())
      DT.getDescendants(Then, Below);
    Guarded.insert(Below.begin(), Below.end());
  }

  PostDominatorTree PDT(F);
  for (auto SCC = scc_begin(&F); !SCC.isAtEnd(); ++SCC)
    if (!SCC.hasCycle() && PDT.dominates(SCC->front(), &F.getEntryBlock()))
      Certain.insert(SCC->front());
}

AnalysisKey ExecutionDomainAnalysis::Key;

ExecutionDomainAnalysis::Result
ExecutionDomainAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  Result Found;
  const GPUTarget *Target = GPUTarget::get(M);
  if (!Target || !isDeviceModule(M))
    return Found;

  Branches Local(*Target, Info);
  Solver A(M, MAM, AAExecutionDomains::ID, &Local);
  for (const Function *F : Info.Callers)
    AAExecutionDomains::get(A, *F, nullptr);
  for (const Function &Barrier : make_filter_range(M, GPUTarget::isBarrier))
    for (const User *U : Barrier.users())
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && !isLowered(*Call->getFunction()))
        AAExecutionDomains::get(A, *Call->getFunction(), nullptr);
  A.run();
  for (const Function &F : M)
    if (const Domain *Entry = AAExecutionDomains::lookUp(A, F))
      for (const BasicBlock &BB : F)
        Found.Blocks[&BB] = Local.get(BB, *Entry);
  return Found;
}

Domain ExecutionDomainAnalysis::Result::get(const BasicBlock &BB) const {
  auto Found = Blocks.find(&BB);
  return Found == Blocks.end() ? Domain::getWorst() : Found->second;
}

void ExecutionDomainAnalysis::Result::print(Module &M, raw_ostream &OS) const {
  ModuleSlotTracker Slots(&M);
  for (const Function &F : M)
    for (const BasicBlock &BB : F) {
      if (!Blocks.contains(&BB))
        continue;
      Slots.incorporateFunction(F);
      OS << F.getName() << ' ';
      BB.printAsOperand(OS, /*PrintType=*/false, Slots);
      OS << ':' << (get(BB).InitialThreadOnly ? " initial-thread" : "")
         << (get(BB).Aligned ? " aligned" : "") << '\n';
    }
}
