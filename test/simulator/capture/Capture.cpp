// A pass plugin that saves each device module, as the optimiser leaves it, in
// the directory that SLIPSIM_CAPTURE_NVPTX or SLIPSIM_CAPTURE_AMDGPU names.
// Unlike --save-temps it also works without LTO and writes nothing to the
// working directory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Compat.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"
#include <cstdlib>

using namespace llvm;

/// Files are numbered in the order of the jobs, which is the link order.
static void save(const Module &M, const char *DirectoryVariable) {
  const char *Directory = std::getenv(DirectoryVariable);
  if (!Directory)
    return;
  std::error_code EC;
  unsigned Number = 0;
  do {
    raw_fd_ostream OS(formatv("{0}/{1}.bc", Directory, Number++).str(), EC,
                      sys::fs::CD_CreateNew);
    if (!EC)
      return WriteBitcodeToFile(M, OS);
  } while (EC == std::errc::file_exists);
  M.getContext().emitError(Twine("cannot save device IR in ") + Directory +
                           ": " + EC.message());
}

namespace {

struct CapturePass : PassInfoMixin<CapturePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (Triple(M.getTargetTriple()).isNVPTX())
      save(M, "SLIPSIM_CAPTURE_NVPTX");
    return PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

} // namespace

/// AMDGPU code is always linked as IR. That link's last pass gives shared
/// variables 32-bit addresses, and no extension point lies just before it.
static void captureAMDGPU(StringRef Pass, Any IR) {
  if (Pass == "AMDGPULowerModuleLDSPass")
    save(*any_cast<const Module *>(IR), "SLIPSIM_CAPTURE_AMDGPU");
}

static void registerCapture(PassBuilder &PB) {
  auto Add = [](ModulePassManager &MPM, OptimizationLevel, auto...) {
    MPM.addPass(CapturePass());
  };
  PB.registerOptimizerLastEPCallback(Add);
  PB.registerFullLinkTimeOptimizationLastEPCallback(Add);
  if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
    Callbacks->registerBeforeNonSkippedPassCallback(captureAMDGPU);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "slipsim-capture";
  Info.PluginVersion = "1";
  Info.RegisterPassBuilderCallbacks = registerCapture;
  return Info;
}
