//===- Registration.cpp - Hooks into LLVM's pass builder ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "Analysis/KernelModel.h"
#include "Analysis/RuntimeUse.h"
#include "Device/CarryDivisions.h"
#include "Device/GlobalPointers.h"
#include "Device/LowerKernels.h"
#include "Device/PromoteAccumulators.h"
#include "Device/ReadOnlyLoads.h"
#include "Host/DeleteRegions.h"
#include "Host/MergeRegions.h"
#include "Host/ShapeLaunches.h"
#include "llvm/Passes/PassBuilder.h"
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
                            InnerPipeline Inner) {
  if (!Inner.empty())
    return false;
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
#include "PassRegistry.def"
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
  PB.registerPipelineParsingCallback(parseModulePass);
  PB.registerPipelineParsingCallback(parseCGSCCPass);
  PB.registerPipelineParsingCallback(parseFunctionPass);

  auto GetOptions = [&Defaults](OptimizationLevel Level) {
    PipelineOptions Options = Defaults;
    if (!Options.Level || Level == OptimizationLevel::O0)
      Options.Level = Level;
    return Options;
  };
  // The start of a compile and of a link are the two places where the runtime's
  // calls still show the program's structure: neither has inlined them yet.
  PB.registerPipelineStartEPCallback(
      [GetOptions](ModulePassManager &Passes, OptimizationLevel Level) {
        PipelineOptions Options = GetOptions(Level);
        Options.GlobalPointers = false;
        Options.PromoteAccumulators = false;
        Options.ReadOnlyLoads = false;
        Options.DeleteRegions = false;
        Options.MergeRegions = false;
        // Ahead of the target's own passes: in LLVM 19, those of NVPTX cache
        // the launch bounds that lowering changes.
        ModulePassManager Earlier = std::exchange(Passes, ModulePassManager());
        Passes.addPass(SlipstreamPass(std::move(Options)));
        Passes.addPass(std::move(Earlier));
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [GetOptions](ModulePassManager &Passes, OptimizationLevel Level) {
        PipelineOptions Options = GetOptions(Level);
        // The host's code is compiled by now.
        Options.Lowering.Summary = false;
        Passes.addPass(SlipstreamPass(std::move(Options)));
      });
  // In a compile, memory accesses wait until helpers are inlined and the
  // shortest loops are gone. The others are not unrolled yet.
  PB.registerOptimizerEarlyEPCallback([GetOptions](ModulePassManager &Passes,
                                                   OptimizationLevel Level,
                                                   auto...) {
    GetOptions(Level).addMemoryPasses(Passes);
    GetOptions(Level).addRegionPasses(Passes);
  });
}
