//===- ForwardICVs.cpp - Answer queries from their setters ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ForwardICVs.h"
#include "Analysis/ControlVariables.h"
#include "OpenMP/Queries.h"
#include "Support/Remarks.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-forward-icvs"

ParameterTable ForwardICVsOptions::parameters() {
  constexpr unsigned MaxThreads = 32768;
  return {{"sure-threads", Parameter::Number{&SureThreads, 1, MaxThreads},
           "promise that KMP_DEVICE_THREAD_LIMIT is never below this"}};
}

/// What libomp answers to \p Query once given \p Argument, or null if that is
/// not certain.
static Value *createAnswer(CallBase &Query, Value &Argument,
                           unsigned SureThreads) {
  IRBuilder<> B(&Query);
  auto *Number = dyn_cast<ConstantInt>(&Argument);
  switch (*getReadICV(Query)) {
  case ICV::Threads:
    if (!Number || Number->getSExtValue() > SureThreads)
      return nullptr;
    return Number->getSExtValue() < 1 ? B.getInt32(1) : Number;
  case ICV::Dynamic:
    return B.CreateZExt(B.CreateIsNotNull(&Argument), Query.getType());
  case ICV::MaxActiveLevels:
    // A negative number is ignored.
    return Number && !Number->isNegative() ? Number : nullptr;
  case ICV::DefaultDevice:
    return &Argument;
  }
  llvm_unreachable("unknown control variable");
}

static void remarkForwarded(const CallBase &Query) {
  OptimizationRemarkEmitter(Query.getFunction(), nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "ForwardedICV", &Query)
           << "'" << ore::NV("Routine", Query.getCalledOperand()->getName())
           << "' is replaced by the value that was set [ForwardedICV]";
  });
}

static void remarkClamped(const CallBase &Query, const Value &Argument) {
  OptimizationRemarkEmitter(Query.getFunction(), nullptr).emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "UnsureThreads", &Query)
           << "the runtime may allow fewer than the "
           << ore::NV("Threads", &Argument)
           << " threads that were set; raise 'sure-threads' if it never does "
              "[UnsureThreads]";
  });
}

/// Returns whether anything changed.
static bool forward(Module &M, ModuleAnalysisManager &MAM,
                    unsigned SureThreads) {
  const auto &Arguments = MAM.getResult<ICVAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // A setter's argument may be the answer to an earlier query.
  SmallVector<std::pair<CallBase *, WeakTrackingVH>> Tracked(Arguments.begin(),
                                                             Arguments.end());
  SmallVector<CallBase *> Answered;
  for (const auto &[Query, Argument] : Tracked) {
    if (isa<Instruction>(Argument) &&
        !FAM.getResult<DominatorTreeAnalysis>(*Query->getFunction())
             .dominates(Argument, Query))
      continue;
    if (Value *Answer = createAnswer(*Query, *Argument, SureThreads)) {
      remarkForwarded(*Query);
      Query->replaceAllUsesWith(Answer);
      Answered.push_back(Query);
    }
  }
  for (CallBase *Query : Answered)
    eraseQuery(*Query);
  return !Answered.empty();
}

PreservedAnalyses ForwardICVsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  // An answer that has become a constant can reach other functions.
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  while (forward(M, MAM, Options.SureThreads)) {
    Preserved = PreservedAnalyses::none();
    MAM.invalidate(M, Preserved);
  }
  for (auto [Query, Argument] : MAM.getResult<ICVAnalysis>(M))
    if (getReadICV(*Query) == ICV::Threads && isa<ConstantInt>(Argument))
      remarkClamped(*Query, *Argument);
  return Preserved;
}
