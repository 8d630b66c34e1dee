//===- Main.cpp - Runs every pass over mutated IR -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A round slices one input and compiles it at -O2, to get the IR that each
/// extension point sees. It then mutates those stages, and runs each of the
/// plugin's passes by itself on each valid mutant, as `opt -verify-each` would.
///
/// A round depends only on its number and the inputs. It runs in a process of
/// its own, and if it fails, leaves its last module and a log that starts with
/// the pass's name.
///
//===----------------------------------------------------------------------===//

#include "Mutator.h"
#include "Support/Compat.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace slipstream;

static cl::OptionCategory Category("slip-stress options");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<IR files>"), cl::cat(Category));
static cl::opt<std::string> PluginPath("plugin", cl::Required,
                                       cl::desc("The plugin to test"),
                                       cl::cat(Category));
static cl::opt<std::string> Folder("failures", cl::Required,
                                   cl::desc("Where failed rounds leave files"),
                                   cl::cat(Category));
static cl::opt<unsigned> First("first", cl::desc("The first round's number"),
                               cl::cat(Category));
static cl::opt<unsigned> Rounds("rounds", cl::init(1),
                                cl::desc("How many rounds to run"),
                                cl::cat(Category));
static cl::opt<unsigned> Mutants("mutants", cl::init(10),
                                 cl::desc("Valid mutants in each round"),
                                 cl::cat(Category));
static cl::opt<unsigned> Seconds("seconds", cl::init(60),
                                 cl::desc("CPU time after which a round hangs"),
                                 cl::cat(Category));

static codegen::RegisterCodeGenFlags CodeGenFlags;
static ExitOnError Check("slip-stress: ");

static constexpr StringLiteral Pipelines[] = {
#define MODULE_PASS(NAME, ...) NAME,
#define MODULE_PASS_WITH_PARAMS MODULE_PASS
#define FUNCTION_PASS MODULE_PASS
#define VETO_PASS MODULE_PASS
#include "PassRegistry.def"
    // What is off by default.
    "slipstream<no-lower-kernels;inline-device;hide-latency;preload=8;final>"};

static std::string getPath(unsigned Round, StringRef Extension) {
  return (Folder + "/" + Twine(Round) + Extension).str();
}

namespace {
/// Has passes build their remarks, which takes code of its own.
struct RemarkSink : DiagnosticHandler {
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Pass.starts_with("slip");
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return isAnalysisRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return isAnalysisRemarkEnabled(Pass);
  }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

using Stages = std::vector<std::unique_ptr<Module>>;

struct KeepStagePass : PassInfoMixin<KeepStagePass> {
  explicit KeepStagePass(Stages &Kept) : Kept(Kept) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Kept.push_back(CloneModule(M));
    return PreservedAnalyses::all();
  }
  Stages &Kept;
};

class Round {
public:
  Round(unsigned Number, const PassPlugin &Plugin)
      : Number(Number), Plugin(Plugin), Random(Number) {
    Context.setDiagnosticHandler(std::make_unique<RemarkSink>());
  }
  void run();

private:
  void save(const Module &M);
  void startLog(StringRef Step);
  /// Returns whether the pipeline claims to have changed nothing.
  bool runPipeline(Module &M, StringRef Pipeline, Stages *Kept = nullptr);
  std::unique_ptr<Module> createMutant(const Module &Original);
  void runEachPass(const Module &M);

  unsigned Number;
  const PassPlugin &Plugin;
  Dice Random;
  LLVMContext Context;
  std::unique_ptr<TargetMachine> Machine;
};
} // namespace

void Round::save(const Module &M) {
  Check(writeToOutput(getPath(Number, ".bc"), [&](raw_ostream &OS) {
    WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
    return Error::success();
  }));
}

void Round::startLog(StringRef Step) {
  if (!std::freopen(getPath(Number, ".log").c_str(), "w", stderr))
    std::exit(EXIT_FAILURE);
  errs() << Step << '\n';
}

bool Round::runPipeline(Module &M, StringRef Pipeline, Stages *Kept) {
  startLog(Pipeline);
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Standard(Context, /*DebugLogging=*/false);
  Standard.registerCallbacks(Callbacks, &MAM);
  Callbacks.registerAfterPassCallback(
      [&](StringRef Pass, const Any &, const PreservedAnalyses &Preserved) {
        if (Pass.starts_with("slipstream::") && !Preserved.areAllPreserved() &&
            verifyModule(M, &errs()))
          report_fatal_error("invalid IR after " + Pass);
      });
  PassBuilder PB(Machine.get(), {}, std::nullopt, &Callbacks);
  if (Kept) {
    auto Keep = [=](ModulePassManager &Passes, auto...) {
      Passes.addPass(KeepStagePass(*Kept));
    };
    PB.registerPipelineEarlySimplificationEPCallback(Keep);
    PB.registerOptimizerEarlyEPCallback(Keep);
    PB.registerOptimizerLastEPCallback(Keep);
  }
  Plugin.registerPassBuilderCallbacks(PB);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  ModulePassManager Passes;
  Check(PB.parsePassPipeline(Passes, Pipeline));
  return Passes.run(M, MAM).areAllPreserved();
}

std::unique_ptr<Module> Round::createMutant(const Module &Original) {
  startLog("the mutator");
  while (true) {
    std::unique_ptr<Module> Mutant = CloneModule(Original);
    bool IsValid = true;
    for (unsigned Left = 1 + Random.below(6); Left && IsValid; --Left) {
      mutate(*Mutant, Random);
      IsValid = !verifyModule(*Mutant);
    }
    if (IsValid)
      return Mutant;
  }
}

void Round::runEachPass(const Module &M) {
  save(M);
  auto Hash = StructuralHash(M, /*DetailedHash=*/false);
  std::unique_ptr<Module> Copy;
  for (StringRef Pipeline : Pipelines) {
    if (!Copy)
      Copy = CloneModule(M);
    if (!runPipeline(*Copy, Pipeline))
      Copy.reset();
    else if (StructuralHash(*Copy, /*DetailedHash=*/false) != Hash)
      report_fatal_error("the pass changed the IR, and kept all analyses");
  }
}

void Round::run() {
  StringRef Input = Inputs[Number % Inputs.size()];
  startLog(Input);
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Input, Problem, Context);
  if (!M || verifyModule(*M, &errs()))
    Check(createStringError("invalid input: " + Problem.getMessage()));
  if (Triple Target(M->getTargetTriple()); Target.getArch())
    Machine = Check(codegen::createTargetMachineForTriple(Target.str()));
  slice(*M, Random);
  save(*M);

  // The most is done to the front end's IR, so that counts twice.
  Stages Kept;
  Kept.push_back(CloneModule(*M));
  Kept.push_back(CloneModule(*M));
  runPipeline(*M, "default<O2>", &Kept);
  for (unsigned Index = 0; Index != Mutants; ++Index)
    runEachPass(*createMutant(*Kept[Index % Kept.size()]));
}

static bool passes(unsigned Number, const PassPlugin &Plugin) {
  outs().flush();
  pid_t Child = fork();
  if (Child == 0) {
    rlimit Limit{Seconds, RLIM_INFINITY};
    setrlimit(RLIMIT_CPU, &Limit);
    Round(Number, Plugin).run();
    std::exit(EXIT_SUCCESS);
  }
  int Status;
  return waitpid(Child, &Status, 0) == Child && Status == 0;
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  InitializeAllTargets();
  InitializeAllTargetMCs();
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "Runs every pass over mutated IR\n");
  PassPlugin Plugin = Check(PassPlugin::Load(PluginPath));
  Check(errorCodeToError(sys::fs::create_directories(Folder)));

  unsigned Failures = 0;
  for (unsigned Number : seq<unsigned>(First, First + Rounds)) {
    if (passes(Number, Plugin)) {
      for (StringRef Extension : {".bc", ".log"})
        Check(errorCodeToError(sys::fs::remove(getPath(Number, Extension))));
      continue;
    }
    ++Failures;
    outs() << "round " << Number << " failed: " << getPath(Number, ".log")
           << '\n';
  }
  outs() << Rounds - Failures << " rounds passed and " << Failures
         << " failed, of " << Mutants << " mutants and " << std::size(Pipelines)
         << " passes each\n";
  return Failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
