//===- Library.cpp - Library calls that loops make ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Library.h"
#include "Host/Transfers/Surroundings.h"
#include "OpenMP/Maps.h"
#include "OpenMP/Queries.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

Library::Library(const Module &M) {
  RedirectsOutput =
      startsThreads(M) ||
      any_of(M.global_values(), [](const GlobalValue &Symbol) {
        StringRef Name = Symbol.getName();
        constexpr StringLiteral SetsBuffer =
            "_ZNSt9basic_iosIcSt11char_traitsIcEE5rdbufEPSt15basic_streambuf";
        return startsWithAny(Name, {"fopencookie", "fmemopen", "open_memstream",
                                    "register_printf_", SetsBuffer});
      });
}

/// Whether \p Name is a function of libstdc++ that writes to the `ostream` in
/// its first argument, and returns that.
static bool isInserter(StringRef Name) {
  if (Name.consume_front("_ZNSolsE"))
    return Name.size() == 1;
  return startsWithAny(
      Name, {"_ZNSo9_M_insertI", "_ZNSo3putEc", "_ZNSo5flushEv",
             "_ZSt16__ostream_insertIcSt11char_traitsIcEE",
             "_ZSt4endlIcSt11char_traitsIcEE",
             "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc"});
}

/// Whether \p Stream is a standard one, or a file that this function opens.
static bool isPlainStream(const Value *Stream) {
  constexpr unsigned MaxSources = 256;
  SmallSetVector<const Value *, 8> Sources;
  Sources.insert(Stream);
  for (size_t I = 0; I != Sources.size(); ++I) {
    const Value *Source = Sources[I];
    const auto *Call = dyn_cast<CallBase>(Source);
    const auto *Load = dyn_cast<LoadInst>(Source);
    StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
    const auto *Variable =
        dyn_cast<GlobalVariable>(Load ? Load->getPointerOperand() : Source);
    if (I == MaxSources)
      return false;
    if (const auto *Phi = dyn_cast<PHINode>(Source))
      Sources.insert(Phi->op_begin(), Phi->op_end());
    else if (isInserter(Callee) && !Call->arg_empty())
      Sources.insert(Call->getArgOperand(0));
    else if (Callee != "fopen" && Callee != "fopen64" &&
             !(Variable && is_contained({"stdout", "stderr", "_ZSt4cout",
                                         "_ZSt4cerr", "_ZSt4clog"},
                                        Variable->getName())))
      return false;
  }
  return true;
}

bool slipstream::isStreamState(const Value &Object) {
  const auto *Load = dyn_cast<LoadInst>(&Object);
  return isPlainStream(Load ? getUnderlyingObject(Load->getPointerOperand())
                            : &Object);
}

static constexpr int NoStream = -1;

/// For a function that prints, the argument that says where to.
static std::optional<int> getStreamArgument(StringRef Name) {
  if (isInserter(Name))
    return 0;
  if (is_contained({"printf", "__printf_chk", "puts", "putchar"}, Name))
    return NoStream;
  if (is_contained({"fprintf", "__fprintf_chk", "fflush"}, Name))
    return 0;
  if (is_contained({"fputs", "fputc", "putc"}, Name))
    return 1;
  return Name == "fwrite" ? std::optional(3) : std::nullopt;
}

bool slipstream::isAllocationOrMath(const CallBase &Call,
                                    const TargetLibraryInfo &TLI) {
  auto IsNumber = [](const Value *V) { return !V->getType()->isPointerTy(); };
  // The mathematical ones set nothing but errno.
  LibFunc Known;
  return all_of(Call.args(), IsNumber) &&
         (isAllocationFn(&Call, &TLI) ||
          (Call.getType()->isFloatingPointTy() && TLI.getLibFunc(Call, Known)));
}

/// Those that touch at most what their arguments point to.
static bool isSelfContained(const CallBase &Call,
                            const TargetLibraryInfo &TLI) {
  StringRef Name = Call.getCalledOperand()->getName();
  return getQueriedState(Call) || isTimerQuery(Call) ||
         is_contained({"clock", "clock_gettime", "gettimeofday", "time", "rand",
                       "random", "drand48", "snprintf", "sprintf", "strlen",
                       "_ZNSt6chrono3_V212steady_clock3nowEv",
                       "_ZNSt6chrono3_V212system_clock3nowEv"},
                      Name) ||
         isAllocationOrMath(Call, TLI);
}

std::optional<SmallVector<HostAccess, 2>>
Library::getAccesses(CallBase &Call, const TargetLibraryInfo &TLI) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker())
    return std::nullopt;
  SmallVector<HostAccess, 2> Accesses;
  auto Trust = [&] {
    if (Callee->isDeclaration() && !Callee->isIntrinsic())
      Trusted.insert(Callee);
  };
  if (Value *Freed = getFreedOperand(&Call, &TLI)) {
    Trust();
    Accesses.push_back({Freed, nullptr, /*Writes=*/true});
    return Accesses;
  }
  std::optional<int> Stream = getStreamArgument(Callee->getName());
  if (Stream
          ? RedirectsOutput || (*Stream != NoStream &&
                                (unsigned(*Stream) >= Call.arg_size() ||
                                 !isPlainStream(Call.getArgOperand(*Stream))))
          : !isSelfContained(Call, TLI))
    return std::nullopt;
  Trust();
  for (auto [I, Argument] : enumerate(Call.args()))
    if (Argument->getType()->isPointerTy() &&
        !isa<ConstantPointerNull>(Argument) && Stream != static_cast<int>(I))
      Accesses.push_back({Argument, nullptr, !Call.onlyReadsMemory(I)});
  return Accesses;
}
