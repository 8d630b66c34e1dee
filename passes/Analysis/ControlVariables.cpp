//===- ControlVariables.cpp - What control variables hold -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlVariables.h"
#include "Analysis/Fixpoint.h"
#include "OpenMP/Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <array>

using namespace llvm;
using namespace slipstream;

namespace {
/// What one variable holds: a lattice of height three.
struct Setting {
  enum { Unreached, AsOnEntry, Set, Unknown } Kind = Unreached;
  /// The setter's argument, if Set.
  Value *Argument = nullptr;

  /// Returns whether anything changed.
  bool merge(const Setting &Other) {
    if (Kind == Unknown || Other.Kind == Unreached ||
        (Kind == Other.Kind && Argument == Other.Argument))
      return false;
    *this = Kind == Unreached ? Other : Setting{Unknown};
    return true;
  }

  /// Forgets a value that means nothing in another function.
  Setting keepIfConstant() const {
    return Kind == Set && !isa<ConstantInt>(Argument) ? Setting{Unknown}
                                                      : *this;
  }
};

struct Settings {
  explicit Settings(Setting Each = {}) { Variables.fill(Each); }

  Setting &operator[](ICV V) { return Variables[static_cast<unsigned>(V)]; }
  Setting operator[](ICV V) const {
    return Variables[static_cast<unsigned>(V)];
  }

  bool merge(const Settings &Other) {
    bool Changed = false;
    for (ICV Variable : AllICVs)
      Changed |= (*this)[Variable].merge(Other[Variable]);
    return Changed;
  }

  std::array<Setting, std::size(AllICVs)> Variables;
};

struct ICVState : AbstractState {
  bool isValidState() const override { return IsValid; }
  bool isAtFixpoint() const override { return IsFixed; }
  ChangeStatus indicateOptimisticFixpoint() override {
    IsFixed = true;
    return ChangeStatus::UNCHANGED;
  }
  ChangeStatus indicatePessimisticFixpoint() override {
    IsFixed = true;
    IsValid = false;
    return ChangeStatus::CHANGED;
  }

  Settings AtReturn;
  /// Ahead of each query, and of each call to a function with a body.
  MapVector<CallBase *, Settings> AtCall;
  bool IsValid = true;
  bool IsFixed = false;
};

class AAControlVariables : public StateWrapper<ICVState, AbstractAttribute> {
public:
  static const char ID;

  explicit AAControlVariables(const IRPosition &Position)
      : StateWrapper(Position) {}

  static AAControlVariables &createForPosition(const IRPosition &Position,
                                               Attributor &A) {
    return *new (A.Allocator) AAControlVariables(Position);
  }

  /// Null if \p F may not be examined.
  static const AAControlVariables *get(Attributor &A, const Function &F,
                                       const AbstractAttribute *Asker) {
    // A coroutine may resume in another task, and `longjmp` takes paths that
    // the control flow does not show.
    if (F.isDeclaration() || F.isPresplitCoroutine())
      return nullptr;
    const auto *AA = A.getOrCreateAAFor<AAControlVariables>(
        IRPosition::function(F), Asker, DepClassTy::OPTIONAL,
        /*ForceUpdate=*/false, /*UpdateAfterInit=*/false);
    return AA && AA->isValidState() ? AA : nullptr;
  }

  void initialize(Attributor &) override {
    if (getAnchorScope()->callsFunctionThatReturnsTwice())
      indicatePessimisticFixpoint();
  }

  ChangeStatus updateImpl(Attributor &A) override {
    ReversePostOrderTraversal<Function *> Order(getAnchorScope());
    DenseMap<const BasicBlock *, Settings> AtStart;
    AtStart[*Order.begin()] = Settings({Setting::AsOnEntry});
    SmallPtrSet<const BasicBlock *, 16> Pending(Order.begin(), Order.end());
    bool Changed = false;
    while (!Pending.empty())
      for (BasicBlock *Block : Order) {
        if (!Pending.erase(Block))
          continue;
        // A callee that throws does not get to its returns.
        Settings Now =
            Block->isEHPad() ? Settings({Setting::Unknown}) : AtStart[Block];
        for (Instruction &I : *Block)
          if (auto *Call = dyn_cast<CallBase>(&I))
            visitCall(A, *Call, Now);
        if (isa<ReturnInst>(Block->getTerminator()))
          Changed |= AtReturn.merge(Now);
        for (const BasicBlock *Next : successors(Block))
          if (AtStart[Next].merge(Now))
            Pending.insert(Next);
      }
    return Changed ? ChangeStatus::CHANGED : ChangeStatus::UNCHANGED;
  }

  compat::AttributeName getName() const override {
    return "AAControlVariables";
  }
  const char *getIdAddr() const override { return &ID; }
  const std::string getAsStr(Attributor *) const override {
    return IsValid ? "tracked" : "unknown";
  }
  void trackStatistics() const override {}

private:
  void visitCall(Attributor &A, CallBase &Call, Settings &Now) {
    const Function *Callee = Call.getCalledFunction();
    if (getReadICV(Call) || (Callee && !Callee->isDeclaration()))
      AtCall[&Call].merge(Now);
    if (std::optional<ICV> Variable = getWrittenICV(Call)) {
      Now[*Variable] = {Setting::Set, Call.getArgOperand(0)};
      return;
    }
    if (!mayChange(Call, HostState::Settings))
      return;
    const AAControlVariables *Other =
        Callee && !Callee->isInterposable() ? get(A, *Callee, this) : nullptr;
    for (ICV Variable : AllICVs) {
      Setting After =
          Other ? Other->AtReturn[Variable] : Setting{Setting::Unknown};
      if (const auto *Parameter = dyn_cast_or_null<Argument>(After.Argument))
        Now[Variable] = {Setting::Set,
                         Call.getArgOperand(Parameter->getArgNo())};
      else if (After.Kind != Setting::AsOnEntry)
        Now[Variable] = After.keepIfConstant();
    }
  }
};

using FunctionStates = MapVector<const Function *, const ICVState *>;
} // namespace

const char AAControlVariables::ID = 0;
AnalysisKey ICVAnalysis::Key;

/// What the variables hold on entry to each function: never AsOnEntry.
static DenseMap<const Function *, Settings>
findEntrySettings(const FunctionStates &States) {
  DenseMap<const Function *, Settings> OnEntry;
  SetVector<const Function *> Pending;
  for (const Function *F : make_first_range(States)) {
    auto IsTrackedCall = [&](const Use &U) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      return Call && Call->isCallee(&U) && Call->getCalledFunction() &&
             States.count(Call->getFunction());
    };
    if (!F->hasLocalLinkage() || !all_of(F->uses(), IsTrackedCall))
      OnEntry[F] = Settings({Setting::Unknown});
    Pending.insert(F);
  }
  while (!Pending.empty()) {
    const Function *Caller = Pending.pop_back_val();
    const Settings Inherited = OnEntry[Caller];
    for (auto [Call, Passed] : States.lookup(Caller)->AtCall) {
      const Function *Callee = Call->getCalledFunction();
      if (!States.count(Callee))
        continue;
      for (ICV Variable : AllICVs)
        Passed[Variable] = Passed[Variable].Kind == Setting::AsOnEntry
                               ? Inherited[Variable]
                               : Passed[Variable].keepIfConstant();
      if (OnEntry[Callee].merge(Passed))
        Pending.insert(Callee);
    }
  }
  return OnEntry;
}

ICVAnalysis::Result ICVAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isHostModule(M) || !mayReadWrittenICV(M))
    return Result();

  // With callees first, one iteration settles all but recursion.
  Solver A(M, MAM, AAControlVariables::ID);
  FunctionStates States;
  CallGraph &Calls = MAM.getResult<CallGraphAnalysis>(M);
  for (const CallGraphNode *Node : post_order(&Calls))
    if (const Function *F = Node->getFunction())
      if (const auto *AA = AAControlVariables::get(A, *F, nullptr))
        States[F] = AA;
  A.run();
  States.remove_if([](const auto &Entry) { return !Entry.second->IsValid; });

  Result Arguments;
  DenseMap<const Function *, Settings> OnEntry = findEntrySettings(States);
  for (auto [F, State] : States)
    for (const auto &[Call, Before] : State->AtCall)
      if (std::optional<ICV> Variable = getReadICV(*Call)) {
        Setting Held = Before[*Variable];
        if (Held.Kind == Setting::AsOnEntry)
          Held = OnEntry[F][*Variable];
        if (Held.Kind == Setting::Set)
          Arguments[Call] = Held.Argument;
      }
  return Arguments;
}

PreservedAnalyses ICVPrinterPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Arguments = MAM.getResult<ICVAnalysis>(M);
  ModuleSlotTracker Slots(&M);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      std::optional<ICV> Variable = Call ? getReadICV(*Call) : std::nullopt;
      if (!Variable)
        continue;
      errs() << F.getName() << ": " << getICVName(*Variable) << ' ';
      if (const Value *Argument = Arguments.lookup(Call)) {
        errs() << "set to ";
        Slots.incorporateFunction(F);
        Argument->printAsOperand(errs(), /*PrintType=*/false, Slots);
      } else {
        errs() << "unknown";
      }
      errs() << '\n';
    }
  return PreservedAnalyses::all();
}
