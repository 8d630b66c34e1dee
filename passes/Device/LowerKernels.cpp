//===- LowerKernels.cpp - Kernels without the runtime ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/LowerKernels.h"
#include "Analysis/KernelModel.h"
#include "Analysis/KernelNotes.h"
#include "Analysis/KernelSize.h"
#include "Device/Lowering/Advice.h"
#include "Device/Lowering/ArrayReductions.h"
#include "Device/Lowering/Steps.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Report/Notes.h"
#include "Support/Remarks.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-lower-kernels"

ParameterTable LowerKernelsOptions::parameters() {
  ParameterTable Table = {
      {"flatten", Parameter::Flag{&Flatten},
       "make one loop of a construct's loops over chunks and iterations"},
      {"warp-teams", Parameter::Flag{&WarpTeams},
       "give a team a warp instead of a block where its loops are short"},
      {"simd", Parameter::Flag{&Simd}, "run simd loops on idle threads"},
      {"summary", Parameter::Flag{&Summary},
       "tell the host how to launch kernels, and add those that it needs"},
      createStackLimit(StackLimit)};
  Table.append(Selection.parameters());
  Table.push_back(createMaxInstructions(MaxInstructions));
  return Table;
}

static std::variant<KernelModel, Obstacle>
decide(Function &Kernel, const RuntimeUseAnalysis::Result &Uses,
       const LowerKernelsOptions &Options, bool MayWiden) {
  if (isSkipped(Kernel) || !Options.Selection.includes(Kernel.getName()))
    return Obstacle{Obstacle::NotSelected};
  auto Result = recognizeKernel(Kernel, Uses, MayWiden);
  auto *Model = std::get_if<KernelModel>(&Result);
  if (!Model)
    return Result;
  if (exceedsBudget(Kernel, KernelParts::OutlineAndRegions,
                    Options.MaxInstructions, Uses))
    return Obstacle{Obstacle::OverBudget};
  Model->MayUseWarpTeams &= Options.WarpTeams;
  Model->MayUseLanes &= Options.Simd;
  *Model = limitTeamsForRecords(*Model, *GPUTarget::get(*Kernel.getParent()));
  if (const CallBase *Local = Model->LargestLocal;
      Local && AllocSharedCall(*Local).getSize() > Options.StackLimit)
    return Obstacle{Obstacle::LargeLocal, Local,
                    Local->getFunction()->getName()};
  return Result;
}

/// True after this pass, and for `ompx_bare`.
static bool isFreeOfRuntime(const Function &Kernel,
                            const RuntimeUseAnalysis::Result &Uses) {
  if (isLowered(Kernel))
    return true;
  auto Found = Uses.find(&Kernel);
  return Found != Uses.end() && !Found->second.hasAny(RuntimeUse::State) &&
         !Found->second.Blocker;
}

static void remarkRefusal(Function &Kernel, const Obstacle &Blocker) {
  addNote(*Kernel.getParent(), Kernel.getName(), Topic::Refusal,
          "because " + Blocker.getReasonWithLine());
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return Blocker.explain(OptimizationRemarkMissed(DEBUG_TYPE, Blocker.getId(),
                                                    Blocker.getLocation(Kernel),
                                                    &Kernel.getEntryBlock())
                           << "kernel '"
                           << ore::NV("Kernel", getSourceName(Kernel.getName()))
                           << "' keeps the OpenMP runtime");
  });
}

static void remarkSimd(Function &Kernel, const SimdOutcome &Outcome) {
  OptimizationRemarkEmitter Remarks(&Kernel, nullptr);
  BasicBlock *Entry = &Kernel.getEntryBlock();
  for (const SimdOutcome::Loop &L : Outcome.Loops) {
    if (L.Refusal.empty())
      Remarks.emit(
          OptimizationRemark(DEBUG_TYPE, "SpreadSimd", L.Location, Entry)
          << "the loop runs on the threads of "
          << (Outcome.Grid ? "the whole grid" : "its team") << " [SpreadSimd]");
    else
      Remarks.emit(
          OptimizationRemarkMissed(DEBUG_TYPE, "SerialSimd", L.Location, Entry)
          << "the loop runs on one thread because "
          << ore::NV("Reason", L.Refusal)
          << "; if its iterations are independent, use 'teams loop' or "
             "'parallel for' [SerialSimd]");
  }
}

/// \p Symbol is that of the original kernel.
static void remarkLowered(StringRef Symbol, const LoweredKernel &Lowered) {
  const KernelModel &Model = Lowered.Model;
  LoopForm Form = Lowered.Form;
  Function &Kernel = *Model.Kernel;
  StringRef Id = "Lowered", Detail;
  if (Model.Mapping == TeamMapping::Leader && !Lowered.Simd.Grid) {
    Id = "LoweredTeams";
    Detail = Lowered.HasWarpTeams ? ", with a warp or a block for each team"
                                  : ", with a block for each team";
  } else if (Model.Mapping == TeamMapping::OneThread) {
    Id = "LoweredSequential";
    Detail = ", on one thread of each team; 'parallel for' would use the rest";
  } else if (Form == LoopForm::Flat || Lowered.Simd.Grid) {
    Id = "LoweredFlat";
    Detail = ", as a flat loop";
  } else if (Form == LoopForm::Chunked) {
    Id = "LoweredChunked";
    Detail = ", in chunks of iterations";
  }
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, Id, &Kernel)
           << "kernel '" << ore::NV("Kernel", getSourceName(Kernel.getName()))
           << "' runs without the OpenMP runtime" << Detail << " [" << Id
           << "]";
  });
  remarkSimd(Kernel, Lowered.Simd);

  auto Note = [&](Topic On, const Twine &Text) {
    addNote(*Kernel.getParent(), Symbol, On, Text);
  };
  Note(Topic::Mapping, Detail.empty() ? "runs on every thread"
                                      : "runs" + Detail.substr(1).str());
  Note(Topic::Runtime, "no runtime");
  Note(Topic::Refusal, "");
  for (const SimdOutcome::Loop &L : Lowered.Simd.Loops)
    if (!L.Refusal.empty())
      Note(Topic::Simd,
           "a simd loop runs on one thread because " + Twine(L.Refusal));
}

/// Comes first, because NVPTX in LLVM 19 caches a kernel's bounds once a pass
/// has asked.
static void describeLaunches(Module &M, const GPUTarget &Target,
                             ArrayRef<KernelModel> Models) {
  GPUTarget::BlockSizes BlockSizes;
  for (const KernelModel &Model : Models) {
    if (Model.Init->getFunction() != Model.Kernel)
      GPUTarget::moveLaunchBounds(*Model.Init->getFunction(), *Model.Kernel);
    if (Model.Environment.Mode == ExecutionMode::Generic)
      dropMainWarp(*Model.EnvironmentVariable);
    BlockSizes[Model.Kernel] = Model.Environment.MaxBlockSize;
  }
  Target.tuneLaunchBounds(M, BlockSizes);
}

/// Lowers the kernel as \p Best says. If that needs a wider launch, it is done
/// in a copy, and the original follows \p AsLaunched. Returns the better of
/// them.
static LoweredKernel lowerEntries(ModuleLowering &Lowering,
                                  const KernelModel &AsLaunched,
                                  const KernelModel &Best) {
  LoweredKernel Plan = Lowering.plan(Best);
  if (Plan.Model.IsWidened) {
    Function *Entry = createWideEntry(Plan.Model, Plan.Simd.Grid.has_value());
    LoweredKernel Original = Lowering.plan(AsLaunched);
    Lowering.lowerKernel(Original);
    if (!Entry)
      return Original;
    Plan.Model.Kernel = Entry;
  }
  Lowering.lowerKernel(Plan);
  return Plan;
}

PreservedAnalyses LowerKernelsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const GPUTarget *Target = GPUTarget::get(M);
  if (!Target)
    return PreservedAnalyses::all();
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);

  SmallVector<KernelModel> Models;
  // For kernels that are launched with one thread or team, but could be given
  // more.
  DenseMap<const Function *, KernelModel> WideModels;
  for (Function *Kernel : getKernels(M)) {
    if (isFreeOfRuntime(*Kernel, Uses))
      continue;
    auto Decision = decide(*Kernel, Uses, Options, /*MayWiden=*/false);
    if (const auto *Blocker = std::get_if<Obstacle>(&Decision)) {
      remarkRefusal(*Kernel, *Blocker);
      continue;
    }
    Models.push_back(std::get<KernelModel>(Decision));
    const KernelEnvironment &Launch = Models.back().Environment;
    if (!Options.Summary || (Launch.MaxBlockSize != 1 && !Launch.HasOneTeam))
      continue;
    Decision = decide(*Kernel, Uses, Options, /*MayWiden=*/true);
    if (const auto *Wide = std::get_if<KernelModel>(&Decision))
      WideModels[Kernel] = *Wide;
  }
  if (Models.empty())
    return PreservedAnalyses::all();

  describeLaunches(M, *Target, Models);
  if (Options.Summary)
    for (const KernelModel &Model : Models)
      noteParameterRoles(*Model.Kernel);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  ModuleLowering Lowering(*Target, Uses, FAM, Options.Flatten);
  KernelSummary Summary;
  for (const KernelModel &Model : Models) {
    auto Wide = WideModels.find(Model.Kernel);
    LoweredKernel Lowered = lowerEntries(
        Lowering, Model, Wide == WideModels.end() ? Model : Wide->second);
    remarkLowered(Model.Kernel->getName(), Lowered);
    if (!Options.Summary)
      continue;
    if (Lowered.Form == LoopForm::Flat && hasFreeLoop(Lowered.Model))
      noteFreeLoop(*Model.Kernel, Model.Environment.MaxBlockSize);
    if (auto Advice = adviseLaunch(Lowered.Model, Lowered.Simd.Grid))
      Summary[Model.Kernel->getName()] = std::move(*Advice);
  }
  Lowering.finish(M);
  publishSummary(M, Summary);
  return PreservedAnalyses::none();
}
