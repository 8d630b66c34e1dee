//===- Queries.cpp - Questions to the host's runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Queries.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

bool slipstream::isHostModule(const Module &M) {
  return M.getModuleFlag("openmp") && !M.getModuleFlag("openmp-device");
}

bool slipstream::isUserRoutine(const Function &F) {
  static constexpr StringLiteral Names[] = {
#define OMP_RTL(ENUM, NAME, ...) NAME,
#include "llvm/Frontend/OpenMP/OMPKinds.def"
  };
  return F.isDeclaration() && F.getName().starts_with("omp_") &&
         is_contained(Names, F.getName());
}

/// Empty unless \p Call goes to a declaration.
static StringRef getRoutineName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() ? Callee->getName() : "";
}

static bool isPlain(const CallBase &Call) {
  return isa<CallInst, InvokeInst>(Call) && !Call.isMustTailCall() &&
         !Call.hasOperandBundles();
}

static bool takesIntegers(const CallBase &Call, unsigned Count) {
  return Call.arg_size() == Count && all_of(Call.args(), [](const Use &U) {
           return U->getType()->isIntegerTy(32);
         });
}

bool slipstream::isGlobalThreadIdQuery(const CallBase &Call) {
  return getRoutineName(Call) == "__kmpc_global_thread_num" && isPlain(Call) &&
         Call.getType()->isIntegerTy(32) && Call.arg_size() == 1 &&
         Call.getArgOperand(0)->getType()->isPointerTy();
}

std::optional<HostState> slipstream::getQueriedState(const CallBase &Call) {
  struct QueryInfo {
    HostState State;
    unsigned Arguments = 0;
  };
  using S = HostState;
  // Absent: the timers, routines that write through an argument, those that
  // libomptarget may answer, and omp_get_nested, which prints a notice.
  static const StringMap<QueryInfo> Queries = {
      {"omp_get_cancellation", {S::Thread}},
      {"omp_get_max_task_priority", {S::Thread}},
      {"omp_get_supported_active_levels", {S::Thread}},
      {"omp_get_active_level", {S::Task}},
      {"omp_get_ancestor_thread_num", {S::Task, 1}},
      {"omp_get_level", {S::Task}},
      {"omp_get_num_teams", {S::Task}},
      {"omp_get_num_threads", {S::Task}},
      {"omp_get_proc_bind", {S::Task}},
      {"omp_get_team_num", {S::Task}},
      {"omp_get_team_size", {S::Task, 1}},
      {"omp_get_thread_num", {S::Task}},
      {"omp_in_explicit_task", {S::Task}},
      {"omp_in_final", {S::Task}},
      {"omp_in_parallel", {S::Task}},
      {"omp_get_default_device", {S::Settings}},
      {"omp_get_dynamic", {S::Settings}},
      {"omp_get_max_active_levels", {S::Settings}},
      {"omp_get_max_threads", {S::Settings}},
      // libomp writes the limit of a `teams` into the encountering task.
      {"omp_get_thread_limit", {S::Settings}},
      // Affinity is set up late, and libomp has routines that change it.
      {"omp_get_num_places", {S::Settings}},
      {"omp_get_num_procs", {S::Settings}},
      {"omp_get_partition_num_places", {S::Settings}},
      {"omp_get_place_num", {S::Settings}},
      {"omp_get_place_num_procs", {S::Settings, 1}},
  };
  if (isGlobalThreadIdQuery(Call))
    return S::Thread;
  StringRef Name = getRoutineName(Call);
  auto Found = Name.starts_with("omp_") ? Queries.find(Name) : Queries.end();
  if (Found == Queries.end() || !isPlain(Call) ||
      !Call.getType()->isIntegerTy(32) ||
      !takesIntegers(Call, Found->second.Arguments))
    return std::nullopt;
  return Found->second.State;
}

static bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

/// The last part of the state that the entry point `__kmpc_<Name>` may change.
static std::optional<HostState> getStateChangedByEntry(StringRef Name) {
  // A barrier may run tasks, but those have their own settings.
  if (startsWithAny(Name,
                    {"barrier", "critical", "dispatch_", "distribute_static_",
                     "end_critical", "end_masked", "end_master", "end_ordered",
                     "end_single", "flush", "for_static_", "masked", "master",
                     "ordered", "single"}))
    return std::nullopt;
  if (Name.ends_with("_if0"))
    return HostState::Task;
  // These return in the same task. By the specification they keep its settings
  // too, but libomp lets some out of nested regions that run serially.
  if (startsWithAny(Name, {"alloc", "cancel", "copyprivate", "doacross_",
                           "end_reduce", "end_taskgroup", "fork_", "free",
                           "omp_target_task_alloc", "omp_task", "omp_wait_deps",
                           "push_", "reduce", "task", "threadprivate_"}))
    return HostState::Settings;
  return HostState::Task;
}

static std::optional<HostState> getChangedState(const CallBase &Call) {
  if (getQueriedState(Call))
    return std::nullopt;
  StringRef Name = getRoutineName(Call);
  if (Name.starts_with("omp_pause_resource"))
    return HostState::Thread;
  if (Name.consume_front("__kmpc_"))
    return getStateChangedByEntry(Name);
  if (Name.starts_with("GOMP_"))
    return HostState::Task;
  if (is_contained({"omp_get_schedule", "omp_get_wtick", "omp_get_wtime",
                    "omp_set_lock", "omp_test_lock", "omp_unset_lock"},
                   Name))
    return std::nullopt;
  if (isa<IntrinsicInst>(Call) && Call.hasFnAttr(Attribute::NoCallback))
    return std::nullopt;
  if (isModSet(
          Call.getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem)))
    return HostState::Settings;
  return std::nullopt;
}

bool slipstream::mayChange(const CallBase &Call, HostState State) {
  std::optional<HostState> Changed = getChangedState(Call);
  return Changed && State <= *Changed;
}

void slipstream::eraseQuery(CallBase &Query) {
  auto *Invoke = dyn_cast<InvokeInst>(&Query);
  (Invoke ? changeToCall(Invoke) : &Query)->eraseFromParent();
}

static bool isOperandOf(const Use &U, StringRef Routine, unsigned Index) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && U.getOperandNo() == Index && getRoutineName(*Call) == Routine;
}

static bool isForked(const Use &U) {
  constexpr unsigned Region = 2;
  return isOperandOf(U, "__kmpc_fork_call", Region) ||
         isOperandOf(U, "__kmpc_fork_teams", Region);
}

/// Whether \p U of a function leads to a call whose \p Parameter is the id.
static bool passesGlobalThreadId(const Use &U, const Argument &Parameter) {
  constexpr unsigned TaskEntry = 5;
  if (isOperandOf(U, "__kmpc_omp_task_alloc", TaskEntry))
    return Parameter.getArgNo() == 0;
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call || !Call->isCallee(&U) || !Call->getCalledFunction() ||
      Call->getFunction()->isPresplitCoroutine())
    return false;
  const auto *Id =
      dyn_cast<CallBase>(Call->getArgOperand(Parameter.getArgNo()));
  return Id && isGlobalThreadIdQuery(*Id);
}

Argument *slipstream::getGlobalThreadIdArgument(Function &F) {
  if (!F.hasLocalLinkage() || F.use_empty() || F.arg_empty())
    return nullptr;
  if (F.getArg(0)->getType()->isPointerTy() && all_of(F.uses(), isForked))
    return F.getArg(0);
  for (Argument &Parameter : F.args())
    if (Parameter.getType()->isIntegerTy(32) &&
        all_of(F.uses(), [&](const Use &U) {
          return passesGlobalThreadId(U, Parameter);
        }))
      return &Parameter;
  return nullptr;
}

namespace {
struct ICVInfo {
  StringLiteral Name, Setter, Getter;
};
} // namespace

static const ICVInfo &getInfo(ICV Variable) {
  static constexpr ICVInfo Infos[] = {
      {"nthreads-var", "omp_set_num_threads", "omp_get_max_threads"},
      {"dyn-var", "omp_set_dynamic", "omp_get_dynamic"},
      {"max-active-levels-var", "omp_set_max_active_levels",
       "omp_get_max_active_levels"},
      {"default-device-var", "omp_set_default_device",
       "omp_get_default_device"}};
  return Infos[static_cast<unsigned>(Variable)];
}

StringRef slipstream::getICVName(ICV Variable) {
  return getInfo(Variable).Name;
}

std::optional<ICV> slipstream::getWrittenICV(const CallBase &Call) {
  for (ICV Variable : AllICVs)
    if (getRoutineName(Call) == getInfo(Variable).Setter &&
        takesIntegers(Call, 1))
      return Variable;
  return std::nullopt;
}

std::optional<ICV> slipstream::getReadICV(const CallBase &Call) {
  for (ICV Variable : AllICVs)
    if (getRoutineName(Call) == getInfo(Variable).Getter &&
        getQueriedState(Call))
      return Variable;
  return std::nullopt;
}

bool slipstream::mayReadWrittenICV(const Module &M) {
  return any_of(AllICVs, [&](ICV Variable) {
    return M.getFunction(getInfo(Variable).Setter) &&
           M.getFunction(getInfo(Variable).Getter);
  });
}
