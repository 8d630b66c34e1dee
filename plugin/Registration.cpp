//===- Registration.cpp - Hooks into LLVM's pass builder ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "Analysis/BufferUse.h"
#include "Analysis/ControlVariables.h"
#include "Analysis/ExecutionDomain.h"
#include "Analysis/HeapToShared.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/IterationLimit.h"
#include "Analysis/KernelModel.h"
#include "Analysis/Printer.h"
#include "Analysis/RuntimeAnswers.h"
#include "Analysis/RuntimeUse.h"
#include "Arguments/ArgumentLayout.h"
#include "Arguments/PackArguments.h"
#include "Arguments/PackLaunches.h"
#include "Arguments/ParamArguments.h"
#include "Arguments/PreloadArguments.h"
#include "Device/AdviseSmallLaunches.h"
#include "Device/CarryDivisions.h"
#include "Device/DescribeBuffers.h"
#include "Device/General/ConvertSPMD.h"
#include "Device/General/DealChunks.h"
#include "Device/General/Deglobalize.h"
#include "Device/General/FoldQueries.h"
#include "Device/General/FoldState.h"
#include "Device/General/Internalize.h"
#include "Device/General/PinRegions.h"
#include "Device/General/ReleaseRuntime.h"
#include "Device/General/RemoveBarriers.h"
#include "Device/General/ResolveCalls.h"
#include "Device/General/ShareCaptures.h"
#include "Device/General/StateMachine.h"
#include "Device/General/WidenBlocks.h"
#include "Device/GlobalPointers.h"
#include "Device/LowerKernels.h"
#include "Device/MoveConstantLocals.h"
#include "Device/PromoteAccumulators.h"
#include "Device/ReadOnlyLoads.h"
#include "Device/ShieldCalls.h"
#include "Host/AnnotateRuntime.h"
#include "Host/DeleteRegions.h"
#include "Host/ForwardICVs.h"
#include "Host/MergeQueries.h"
#include "Host/MergeRegions.h"
#include "Host/ShapeLaunches.h"
#include "Report/Records.h"
#include "Report/Report.h"
#include "Upstream.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace slipstream;

using InnerPipeline = ArrayRef<PassBuilder::PipelineElement>;

template <typename PassT, typename OptionsT>
static bool addPassWithParameters(StringRef Text, StringRef Name,
                                  ModulePassManager &Passes) {
  Expected<OptionsT> Options =
      PassBuilder::parsePassParameters(parseOptions<OptionsT>, Text, Name);
  if (!Options) {
    // The callback has no way to return the reason.
    WithColor::error() << Name << ": " << toString(Options.takeError()) << '\n';
    return false;
  }
  Passes.addPass(PassT(std::move(*Options)));
  return true;
}

static bool parseFunctionPass(StringRef Text, FunctionPassManager &Passes,
                              InnerPipeline Inner) {
#define FUNCTION_PASS(NAME, CLASS, HELP)                                       \
  if (Text == (NAME) && Inner.empty()) {                                       \
    Passes.addPass(CLASS());                                                   \
    return true;                                                               \
  }
#include "PassRegistry.def"
  return false;
}

static bool parseCGSCCPass(StringRef Text, CGSCCPassManager &Passes,
                           InnerPipeline Inner) {
  FunctionPassManager Adapted;
  if (!parseFunctionPass(Text, Adapted, Inner))
    return false;
  Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(Adapted)));
  return true;
}

static bool parseModulePass(StringRef Text, ModulePassManager &Passes,
                            InnerPipeline Inner, const UpstreamVeto &Veto) {
  if (!Inner.empty())
    return false;
#define VETO_PASS(NAME, CLASS, HELP)                                           \
  if (Text == (NAME)) {                                                        \
    Passes.addPass(CLASS(Veto));                                               \
    return true;                                                               \
  }
#define MODULE_PASS_WITH_PARAMS(NAME, CLASS, OPTIONS, HELP)                    \
  if (PassBuilder::checkParametrizedPassName(Text, NAME))                      \
    return addPassWithParameters<CLASS, OPTIONS>(Text, NAME, Passes);
#define MODULE_PASS(NAME, CLASS, HELP)                                         \
  if (Text == (NAME)) {                                                        \
    Passes.addPass(CLASS());                                                   \
    return true;                                                               \
  }
#define MODULE_ANALYSIS(NAME, CLASS)                                           \
  if (parseAnalysisUtilityPasses<CLASS>(NAME, Text, Passes))                   \
    return true;
#include "PassRegistry.def"

  FunctionPassManager Adapted;
  if (!parseFunctionPass(Text, Adapted, Inner))
    return false;
  Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Adapted)));
  return true;
}

static void registerPassNames(PassInstrumentationCallbacks &Callbacks) {
#define MODULE_ANALYSIS(NAME, CLASS)                                           \
  Callbacks.addClassToPassName(CLASS::name(), NAME);
#define MODULE_PASS(NAME, CLASS, ...)                                          \
  Callbacks.addClassToPassName(CLASS::name(), NAME);
#define MODULE_PASS_WITH_PARAMS(NAME, CLASS, ...)                              \
  Callbacks.addClassToPassName(CLASS::name(), NAME);
#define FUNCTION_PASS(NAME, CLASS, ...)                                        \
  Callbacks.addClassToPassName(CLASS::name(), NAME);
#define VETO_PASS(NAME, CLASS, ...)                                            \
  Callbacks.addClassToPassName(CLASS::name(), NAME);
#include "PassRegistry.def"
}

template <typename PassT>
static void prependPass(ModulePassManager &Passes, PassT Pass) {
  ModulePassManager Later = std::exchange(Passes, ModulePassManager());
  Passes.addPass(std::move(Pass));
  Passes.addPass(std::move(Later));
}

/// \p Defaults, for a pipeline that is being built at \p Level.
static PipelineOptions getOptions(const PipelineOptions &Defaults,
                                  OptimizationLevel Level) {
  PipelineOptions Options = Defaults;
  if (!Options.Level || Level == OptimizationLevel::O0)
    Options.Level = Level;
  return Options;
}

/// Puts passes where upstream has its own, and skips those.
static void replaceUpstream(PassBuilder &PB, const PipelineOptions &Defaults,
                            const UpstreamVeto &Veto) {
  auto Skip = [&Defaults, Veto](ModulePassManager &Passes,
                                OptimizationLevel Level, auto...) {
    // ThinLTO's link has no extension point ahead of `openmp-opt`.
    if (getOptions(Defaults, Level).skipsUpstream())
      prependPass(Passes, SkipUpstreamPass(Veto));
  };
  auto Allow = [&Defaults, Veto](ModulePassManager &Passes,
                                 OptimizationLevel Level, auto...) {
    if (getOptions(Defaults, Level).skipsUpstream())
      Passes.addPass(AllowUpstreamPass(Veto));
  };
  PB.registerPipelineEarlySimplificationEPCallback(Skip);
  PB.registerOptimizerLastEPCallback(Allow);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Skip);
  PB.registerFullLinkTimeOptimizationLastEPCallback(Allow);

  // Locals are in registers by now, and constants are about to be propagated.
  PB.registerPipelineEarlySimplificationEPCallback(
      [&Defaults](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        PipelineOptions Options = getOptions(Defaults, Level);
        Options.addGeneralPath(Passes);
        Options.addEarlyHostPasses(Passes);
      });
  // After inlining, and before the passes on loops.
  PB.registerCGSCCOptimizerLateEPCallback(
      [&Defaults](CGSCCPassManager &Passes, OptimizationLevel Level) {
        FunctionPassManager Late;
        getOptions(Defaults, Level).addLateHostPasses(Late);
        if (!Late.isEmpty())
          Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(Late)));
      });
  // A full link has only the peephole point there, which a compile also has.
  auto InLink = std::make_shared<bool>(false);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [InLink](ModulePassManager &, OptimizationLevel) { *InLink = true; });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [InLink](ModulePassManager &, OptimizationLevel) { *InLink = false; });
  PB.registerPeepholeEPCallback([&Defaults, InLink](FunctionPassManager &Passes,
                                                    OptimizationLevel Level) {
    if (*InLink)
      getOptions(Defaults, Level).addLateHostPasses(Passes);
  });
}

/// What `-amdgpu-kernarg-preload-count` asks for. The back end cannot preload
/// an argument that has become a load.
static unsigned getUpstreamPreloadCount() {
  auto Find = [](StringRef Name) {
    return cl::getRegisteredOptions().lookup(Name);
  };
  auto *Enabled = static_cast<cl::opt<bool> *>(Find("amdgpu-kernarg-preload"));
  auto *Count =
      static_cast<cl::opt<unsigned> *>(Find("amdgpu-kernarg-preload-count"));
  if (!Count || (Enabled && !*Enabled))
    return 0;
  return std::min(Count->getValue(), PreloadArgumentsOptions::MaxCount);
}

/// Puts the passes on arguments at the end of a compile and of a link.
static void registerArgumentPasses(PassBuilder &PB,
                                   const PipelineOptions &Defaults) {
  auto At = [&Defaults](bool EndOfLink) {
    return [&Defaults, EndOfLink](ModulePassManager &Passes,
                                  OptimizationLevel Level, auto...) {
      PipelineOptions Options = getOptions(Defaults, Level);
      Options.Arguments.Final |= EndOfLink;
      if (!Options.PreloadCount)
        Options.PreloadCount = getUpstreamPreloadCount();
      Options.addArgumentPasses(Passes);
    };
  };
  PB.registerOptimizerLastEPCallback(At(/*EndOfLink=*/false));
  PB.registerFullLinkTimeOptimizationLastEPCallback(At(/*EndOfLink=*/true));
}

void slipstream::registerSlipstream(PassBuilder &PB,
                                    const PipelineOptions &Defaults) {
  // clang 22 loads a plugin twice for AMDGPU.
  ModulePassManager Probe;
  if (!errorToBool(PB.parsePassPipeline(Probe, "slipstream")))
    return;
  if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
    registerPassNames(*Callbacks);
  PB.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &MAM) {
#define MODULE_ANALYSIS(NAME, CLASS) MAM.registerPass([] { return CLASS(); });
#include "PassRegistry.def"
  });
  UpstreamVeto Veto =
      registerUpstreamVeto(PB.getPassInstrumentationCallbacks());
  PB.registerPipelineParsingCallback(
      [Veto](StringRef Text, ModulePassManager &Passes, InnerPipeline Inner) {
        return parseModulePass(Text, Passes, Inner, Veto);
      });
  PB.registerPipelineParsingCallback(parseCGSCCPass);
  PB.registerPipelineParsingCallback(parseFunctionPass);

  replaceUpstream(PB, Defaults, Veto);
  registerArgumentPasses(PB, Defaults);
  PB.registerOptimizerLastEPCallback(
      [&Defaults](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        if (getOptions(Defaults, Level).Level != OptimizationLevel::O0)
          Passes.addPass(SaveRecordsPass());
      });
  // The start of a compile and of a link are the two places where the runtime's
  // calls still show the program's structure: neither has inlined them yet.
  PB.registerPipelineStartEPCallback(
      [&Defaults](ModulePassManager &Passes, OptimizationLevel Level) {
        PipelineOptions Options = getOptions(Defaults, Level);
        Options.dropLaterPasses();
        // Ahead of the target's own passes: in LLVM 19, those of NVPTX cache
        // the launch bounds that lowering changes.
        prependPass(Passes, SlipstreamPass(std::move(Options)));
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&Defaults](ModulePassManager &Passes, OptimizationLevel Level) {
        PipelineOptions Options = getOptions(Defaults, Level);
        // The host's code is compiled by now.
        Options.Lowering.Summary = false;
        Options.ReducesTransfers = Options.HideLatency = false;
        Options.dropArgumentPasses();
        Options.General.Linked = true;
        Passes.addPass(SlipstreamPass(std::move(Options)));
      });
  // In a compile, memory accesses wait until helpers are inlined and the
  // shortest loops are gone. The others are not unrolled yet.
  PB.registerOptimizerEarlyEPCallback(
      [&Defaults](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        PipelineOptions Options = getOptions(Defaults, Level);
        Options.addMemoryPasses(Passes);
        Options.addRegionPasses(Passes);
        // Whether a remark's filter asks for one shows only when passes run.
        if (Options.Level != OptimizationLevel::O0)
          Passes.addPass(FinishReportPass({/*Defer=*/true}));
      });
}
