//===- Records.cpp - A device's optimization records ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Records.h"
#include "OpenMP/Kernel.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral RecordsSuffix = ".opt.yaml";

std::string slipstream::getDeviceName(const Module &Device) {
  // The device's libraries may be built for another processor.
  for (const Function &F : Device)
    if (isKernel(F) && F.hasFnAttribute("target-cpu"))
      return F.getFnAttribute("target-cpu").getValueAsString().str();
  return Triple(Device.getTargetTriple()).getArchName().str();
}

static void reportUnwritable(const Module &M, const Twine &File,
                             const Twine &Why) {
  M.getContext().emitError("cannot write optimization records to '" + File +
                           "': " + Why);
}

PreservedAnalyses SaveRecordsPass::run(Module &M, ModuleAnalysisManager &) {
  remarks::RemarkStreamer *Records = M.getContext().getMainRemarkStreamer();
  StringRef Shared = Records ? Records->getFilename().value_or("") : "";
  std::string Target = "-openmp-" + Triple(M.getTargetTriple()).str();
  if (!isDeviceModule(M) || !Shared.ends_with(RecordsSuffix) ||
      sys::path::filename(Shared).contains(Target))
    return PreservedAnalyses::all();
  Records->getSerializer().OS.flush();
  std::string Own = (Shared.drop_back(RecordsSuffix.size()) + Target + "-" +
                     getDeviceName(M) + RecordsSuffix)
                        .str();
  if (std::error_code Failure = sys::fs::copy_file(Shared, Own))
    reportUnwritable(M, Own, Failure.message());
  return PreservedAnalyses::all();
}

void slipstream::recordLink(Module &Device, function_ref<void()> Work) {
  LLVMContext &Context = Device.getContext();
  if (Context.getMainRemarkStreamer())
    return Work();
  std::string Name =
      "slipstream-link-" + getDeviceName(Device) + RecordsSuffix.str();
  if (auto File = setupLLVMOptimizationRemarks(Context, Name, "slip", "yaml",
                                               /*RemarksWithHotness=*/false)) {
    Work();
    (*File)->keep();
  } else {
    reportUnwritable(Device, Name, toString(File.takeError()));
  }
  Context.setLLVMRemarkStreamer(nullptr);
  Context.setMainRemarkStreamer(nullptr);
}
