//===- LowerKernels.cpp - Kernels without the runtime ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/LowerKernels.h"
#include "Analysis/KernelModel.h"
#include "Device/Lowering/ExpandCalls.h"
#include "Device/Lowering/FlattenLoops.h"
#include "Device/Lowering/Reductions.h"
#include "Device/Lowering/RegionBarriers.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace slipstream;

static constexpr const char *PassName = "slip-lower-kernels";

ParameterTable LowerKernelsOptions::parameters() {
  // A thread's whole stack is at most 512 KiB on NVPTX.
  constexpr unsigned MaxStack = 512 * 1024;
  return {
      {"flatten", Parameter::Flag{&Flatten},
       "make one loop of a construct's loops over chunks and iterations"},
      {"stack-limit", Parameter::Number{&StackLimit, 0, MaxStack},
       "bytes of the largest local to move from the runtime to the stack"},
      {"kernel", Parameter::Patterns{&Include},
       "lower only kernels that match: function, function:line or symbol"},
      {"skip", Parameter::Patterns{&Skip}, "leave kernels that match alone"}};
}

static bool matchesAny(const Function &Kernel, ArrayRef<std::string> Patterns) {
  if (Patterns.empty())
    return false;
  std::string Name = getSourceName(Kernel);
  return any_of(Patterns, [&](StringRef Text) {
    GlobPattern Pattern = cantFail(GlobPattern::create(Text));
    return Pattern.match(Name) || Pattern.match(Kernel.getName()) ||
           Pattern.match(StringRef(Name).rsplit(':').first);
  });
}

static std::variant<KernelModel, Obstacle>
decide(Function &Kernel, const RuntimeUseAnalysis::Result &Uses,
       const LowerKernelsOptions &Options) {
  if (matchesAny(Kernel, Options.Skip) ||
      (!Options.Include.empty() && !matchesAny(Kernel, Options.Include)))
    return Obstacle{Obstacle::NotSelected};
  auto Result = recognizeKernel(Kernel, Uses);
  const auto *Model = std::get_if<KernelModel>(&Result);
  if (const CallBase *Local = Model ? Model->LargestLocal : nullptr;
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
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    DiagnosticLocation Location(Kernel.getSubprogram());
    if (Blocker.Where && Blocker.Where->getDebugLoc())
      Location = Blocker.Where->getDebugLoc();
    return OptimizationRemarkMissed(PassName, Blocker.getId(), Location,
                                    &Kernel.getEntryBlock())
           << "kernel '" << ore::NV("Kernel", getSourceName(Kernel))
           << "' keeps the OpenMP runtime because "
           << ore::NV("Reason", Blocker.getReason()) << "; "
           << ore::NV("Cure", Blocker.getCure()) << " [" << Blocker.getId()
           << "]";
  });
}

static void remarkLowered(Function &Kernel, LoopForm Form) {
  StringRef Id = "Lowered", Detail;
  if (Form == LoopForm::Flat) {
    Id = "LoweredFlat";
    Detail = ", as a flat loop";
  } else if (Form == LoopForm::Chunked) {
    Id = "LoweredChunked";
    Detail = ", in chunks; without 'schedule' and 'dist_schedule', a "
             "'parallel for' is a flat loop";
  }
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemark(PassName, Id, &Kernel)
           << "kernel '" << ore::NV("Kernel", getSourceName(Kernel))
           << "' runs without the OpenMP runtime" << Detail << " [" << Id
           << "]";
  });
}

/// Comes first, because NVPTX in LLVM 19 caches a kernel's bounds once a pass
/// has asked. Without LTO one already has, and the front end's bounds stay.
static void setLaunchBounds(Module &M, const GPUTarget &Target,
                            ArrayRef<KernelModel> Models) {
  GPUTarget::BlockSizes BlockSizes;
  for (const KernelModel &Model : Models) {
    for (CallInst *Call : Model.OutlineCalls)
      GPUTarget::moveLaunchBounds(*Call->getCalledFunction(), *Model.Kernel);
    BlockSizes[Model.Kernel] = Model.Environment.MaxBlockSize;
  }
  Target.tuneLaunchBounds(M, BlockSizes);
}

/// Brings the front end's stack slots into SSA form, and folds what expansion
/// has made constant.
static FunctionPassManager buildCleanUp() {
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(InstSimplifyPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(ADCEPass());
  return Passes;
}

/// The front end recomputes the bounds of a nest at each use. Hoisting them
/// shows later passes that the divisors of `collapse` are invariant.
static FunctionPassManager buildLoopCleanUp() {
  LoopPassManager Loops;
  Loops.addPass(LoopRotatePass());
  Loops.addPass(LICMPass(LICMOptions()));
  FunctionPassManager Passes = buildCleanUp();
  Passes.addPass(
      createFunctionToLoopPassAdaptor(std::move(Loops), /*UseMemorySSA=*/true));
  return Passes;
}

PreservedAnalyses LowerKernelsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const GPUTarget *Target = GPUTarget::get(M);
  if (!Target)
    return PreservedAnalyses::all();
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);

  SmallVector<KernelModel> Models;
  for (Function *Kernel : getKernels(M)) {
    if (isFreeOfRuntime(*Kernel, Uses))
      continue;
    auto Decision = decide(*Kernel, Uses, Options);
    if (auto *Model = std::get_if<KernelModel>(&Decision))
      Models.push_back(std::move(*Model));
    else
      remarkRefusal(*Kernel, std::get<Obstacle>(Decision));
  }
  if (Models.empty())
    return PreservedAnalyses::all();

  setLaunchBounds(M, *Target, Models);

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  FunctionPassManager CleanUp = buildCleanUp();
  FunctionPassManager LoopCleanUp = buildLoopCleanUp();
  auto LowerLoops = [&](Function &F, const KernelModel *Model) {
    markLowered(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    CleanUp.run(F, FAM);
    LoopForm Form = lowerSchedules(F, Model, FAM, Options.Flatten);
    if (Form != LoopForm::None)
      LoopCleanUp.run(F, FAM);
    return Form;
  };

  ExpansionContext Context{*Target, Uses, {}, {}};
  for (const KernelModel &Model : Models) {
    Function &Kernel = *Model.Kernel;
    expandKernel(Model, Context);
    remarkLowered(Kernel, LowerLoops(Kernel, &Model));
    placeReductionBarriers(Model, *Target);
    placeRegionBarriers(Kernel, *Target, /*Aligned=*/!Model.HasIdleThreads);
  }
  while (Function *Clone = Context.Clones.takePending()) {
    expandClone(*Clone, Context);
    LowerLoops(*Clone, nullptr);
  }
  for (Function *F : Context.Emptied) {
    FAM.clear(*F, F->getName());
    F->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
