// A pass plugin that saves each NVPTX module, as the optimiser leaves it, in
// the directory SLIPSIM_CAPTURE. Unlike --save-temps it also works without LTO
// and writes nothing to the working directory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"
#include <cstdlib>

using namespace llvm;

namespace {

struct CapturePass : PassInfoMixin<CapturePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    const char *Directory = std::getenv("SLIPSIM_CAPTURE");
    if (Directory && Triple(M.getTargetTriple()).isNVPTX())
      save(M, Directory);
    return PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }

private:
  /// Files are numbered in the order of the jobs, which is the link order.
  static void save(Module &M, StringRef Directory) {
    std::error_code EC;
    unsigned Number = 0;
    do {
      raw_fd_ostream OS(formatv("{0}/{1}.bc", Directory, Number++).str(), EC,
                        sys::fs::CD_CreateNew);
      if (!EC)
        return WriteBitcodeToFile(M, OS);
    } while (EC == std::errc::file_exists);
    M.getContext().emitError("cannot save device IR in " + Directory + ": " +
                             EC.message());
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "slipsim-capture", "1", [](PassBuilder &PB) {
            auto Add = [](ModulePassManager &MPM, OptimizationLevel) {
              MPM.addPass(CapturePass());
            };
            PB.registerOptimizerLastEPCallback(Add);
            PB.registerFullLinkTimeOptimizationLastEPCallback(Add);
          }};
}
