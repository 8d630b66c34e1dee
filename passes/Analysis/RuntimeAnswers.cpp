//===- RuntimeAnswers.cpp - Queries that are decided ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/RuntimeAnswers.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

using Answer = RuntimeAnswersAnalysis::Answer;
using GridQuery = GPUTarget::GridQuery;

static std::optional<Answer> findLevel(const Situation &S) {
  if (S.isAlways(Situation::Outside))
    return 0U;
  if (S.isAlways(Situation::Region))
    return 1U;
  return std::nullopt;
}

std::optional<Answer>
slipstream::findAnswer(const CallInst &Call, const Situation &S,
                       const KernelInfoAnalysis::Result &Info) {
  switch (getQuestion(Call)) {
  case Question::None:
    break;
  case Question::IsSPMD:
    // A generic kernel may yet be converted, unless this is the last link.
    if (S.isAlways(Situation::SPMD) ||
        (S.isAlways(Situation::Generic) && isRuntimeLinked(*Call.getModule())))
      return unsigned(S.may(Situation::SPMD));
    return std::nullopt;
  case Question::Level:
    return findLevel(S);
  case Question::BlockCount:
    if (Info.Kernels.lookup(const_cast<Function *>(S.getOnlyKernel()))
            .Environment.HasOneTeam)
      return 1U;
    return std::nullopt;
  }

  bool IsAlone = S.isAlways(Situation::Outside);
  // In generic mode the initial thread runs a region itself if it has no team.
  bool IsInTeam =
      S.isAlways(Situation::SPMDRegion) && !S.may(Situation::OwnSettings);
  switch (classifyCall(Call)) {
  case Routine::GlobalThreadId:
  case Routine::ThreadNum:
    if (IsAlone)
      return 0U;
    if (IsInTeam)
      return GridQuery::ThreadId;
    break;
  case Routine::NumThreads:
    if (IsAlone)
      return 1U;
    if (IsInTeam && !S.may(Situation::PartialTeam))
      return GridQuery::BlockSize;
    break;
  case Routine::Level:
    return findLevel(S);
  case Routine::ActiveLevel:
    if (IsAlone)
      return 0U;
    break;
  case Routine::TeamNum:
    return GridQuery::BlockId;
  case Routine::NumTeams:
    return GridQuery::BlockCount;
  case Routine::BlockSize:
    if (S.isAlways(Situation::SPMD) && S.getOnlyKernel() &&
        (S.MaxBlockSize == 1 || isOnlyOperand(Call, Routine::DistributeInit,
                                              StaticInitCall::ChunkOperand)) &&
        S.MaxBlockSize < 1024)
      return S.MaxBlockSize;
    break;
  default:
    break;
  }
  return std::nullopt;
}

void slipstream::replaceByAnswer(CallInst &Call, Answer Found) {
  IRBuilder<> B(&Call);
  const auto *Number = std::get_if<unsigned>(&Found);
  Call.replaceAllUsesWith(
      Number ? ConstantInt::get(Call.getType(), *Number)
             : GPUTarget::get(*Call.getModule())
                   ->createGridQuery(B, std::get<GridQuery>(Found)));
  Call.eraseFromParent();
}

AnalysisKey RuntimeAnswersAnalysis::Key;

RuntimeAnswersAnalysis::Result
RuntimeAnswersAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  Result Answers;
  for (Function *F : Info.Callers) {
    Situation S = Info.get(*F);
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (std::optional<Answer> Found = findAnswer(*Call, S, Info))
          Answers[Call] = *Found;
  }
  return Answers;
}

void RuntimeAnswersAnalysis::Result::print(Module &, raw_ostream &OS) const {
  static constexpr StringLiteral QueryNames[] = {"", "thread", "block-size",
                                                 "block", "block-count"};
  for (const auto &[Call, Found] : *this) {
    OS << Call->getFunction()->getName() << ": "
       << Call->getCalledOperand()->getName() << " is ";
    if (const auto *Number = std::get_if<unsigned>(&Found))
      OS << *Number << '\n';
    else
      OS << QueryNames[static_cast<unsigned>(std::get<GridQuery>(Found))]
         << '\n';
  }
}
