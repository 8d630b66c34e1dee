// slip-sim-retarget links a program's final device IR and compiles it for the
// host, with no further optimisation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Compat.h"
#include "retarget/Retarget.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;
using namespace slipsim;

static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<device modules>"));
static cl::opt<std::string> ObjectPath("o", cl::Required,
                                       cl::desc("The host object to write"));
static cl::opt<std::string>
    IRPath("device-ir", cl::Required,
           cl::desc("Where to write the linked device IR, as text"));

static Expected<std::unique_ptr<Module>> linkInputs(LLVMContext &Context) {
  std::unique_ptr<Module> Program;
  for (const std::string &Path : Inputs) {
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
    if (!M)
      return createStringError(Path + ": " + Problem.getMessage());
    if (!Program)
      Program = std::move(M);
    else if (M->getTargetTriple() != Program->getTargetTriple())
      return createStringError(Path + " is for another kind of GPU");
    else if (Linker::linkModules(*Program, std::move(M)))
      return createStringError("cannot link " + Path);
  }
  return Program;
}

static Expected<std::unique_ptr<TargetMachine>> createHostMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  slipstream::compat::TargetName Triple(sys::getProcessTriple());
  std::string Problem;
  const Target *Host = TargetRegistry::lookupTarget(Triple, Problem);
  if (!Host)
    return createStringError(Problem);
  SubtargetFeatures Features;
  for (const auto &Feature : sys::getHostCPUFeatures())
    Features.AddFeature(Feature.first(), Feature.second);
  return std::unique_ptr<TargetMachine>(Host->createTargetMachine(
      Triple, "x86-64", Features.getString(), TargetOptions(), Reloc::PIC_,
      std::nullopt, CodeGenOptLevel::Less));
}

static Error retarget(Module &M, const TargetMachine &Host) {
  StripDebugInfo(M);
  // flang leaves further lists of used symbols, under names of their own.
  for (GlobalVariable &GV : make_early_inc_range(M.globals()))
    if (GV.getSection() == "llvm.metadata" && GV.use_empty())
      GV.eraseFromParent();
  unsigned WaveSize = 0;
  if (Triple(M.getTargetTriple()).isAMDGCN()) {
    if (Error E = findWaveSize(M).moveInto(WaveSize))
      return E;
    if (Error E = widenPointers(M, Host.createDataLayout()))
      return E;
  }
  BlockWork Work = weighBlocks(M);
  if (WaveSize)
    if (Error E = trackPositions(M))
      return E;
  if (Error E = lowerIntrinsics(M))
    return E;
  unsigned NumSites = instrument(Work);
  Expected<uint64_t> SharedBytes = relocateSharedMemory(M);
  if (!SharedBytes)
    return SharedBytes.takeError();
  emitImage(M, *SharedBytes, NumSites, WaveSize);
  // NVPTX lays types out like the host, and x86-64 treats the GPUs' address
  // spaces as flat, so no instruction has to change.
  M.setTargetTriple(
      slipstream::compat::TargetName(Host.getTargetTriple().str()));
  M.setDataLayout(Host.createDataLayout());
  if (verifyModule(M, &errs()))
    return createStringError("retargeting produced invalid IR");
  return Error::success();
}

static Error writeObject(Module &M, TargetMachine &Host) {
  return writeToOutput(ObjectPath, [&](raw_ostream &OS) -> Error {
    buffer_ostream Buffer(OS);
    legacy::PassManager PM;
    if (Host.addPassesToEmitFile(PM, Buffer, nullptr,
                                 CodeGenFileType::ObjectFile))
      return createStringError("the host target cannot write objects");
    PM.run(M);
    return Error::success();
  });
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  ExitOnError Check("slip-sim: error: ");
  LLVMContext Context;
  std::unique_ptr<Module> M = Check(linkInputs(Context));
  Check(writeToOutput(IRPath, [&](raw_ostream &OS) {
    OS << *M;
    return Error::success();
  }));
  std::unique_ptr<TargetMachine> Host = Check(createHostMachine());
  Check(retarget(*M, *Host));
  Check(writeObject(*M, *Host));
}
