//===- State.cpp - The device runtime's variables -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/State.h"
#include "Support/Lookup.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral TeamStateName = "_ZN4ompx5state9TeamStateE",
                               ModeName = "IsSPMDMode",
                               EnvironmentName = "_ZL20KernelEnvironmentPtr";
/// Each has one bit. The team's state has the rest, one for each word.
static constexpr StringLiteral WholeVariables[] = {
    ModeName,
    EnvironmentName,
    "_ZL26KernelLaunchEnvironmentPtr",
    "_ZL9ThreadDST",
    "_ZN4ompx5state12ThreadStatesE",
    "_ZN12_GLOBAL__N_122SharedMemorySmartStackE"};
static constexpr uint64_t WordSize = 4, TeamStateSize = 48;

bool slipstream::isRuntimeState(const GlobalVariable &GV) {
  StringRef Name = GV.getName().split('.').first;
  return Name.starts_with("_ZN4ompx5state") ||
         is_contained(WholeVariables, Name);
}

bool slipstream::ownsRuntimeState(const Module &M) {
  const GlobalVariable *Team = M.getNamedGlobal(TeamStateName);
  return Team && Team->hasLocalLinkage();
}

/// `{{7 x i32} control variables, i32 size, i32 flag, ptr region}`
static bool isTeamState(const GlobalVariable &GV) {
  const auto *Ty = dyn_cast<StructType>(GV.getValueType());
  return GV.getName() == TeamStateName && Ty && Ty->getNumElements() == 4 &&
         Ty->getElementType(0)->getNumContainedTypes() == 7 &&
         GV.getDataLayout().getTypeAllocSize(GV.getValueType()) ==
             TeamStateSize;
}

std::optional<StateField> slipstream::getStateField(const Instruction &Access) {
  int64_t Offset = 0;
  const auto *GV = dyn_cast<GlobalVariable>(GetPointerBaseWithConstantOffset(
      getLoadStorePointerOperand(&Access), Offset, Access.getDataLayout()));
  if (!GV)
    return std::nullopt;
  Type *Ty = getLoadStoreType(const_cast<Instruction *>(&Access));
  if (GV->getName() == EnvironmentName && !Offset && Ty == GV->getValueType())
    return StateField::Environment;
  if (!Ty->isIntegerTy(32))
    return std::nullopt;
  if (GV->getName() == ModeName && !Offset)
    return StateField::IsSPMD;
  static constexpr std::pair<int64_t, StateField> Fields[] = {
      {0, StateField::ThreadCount},
      {4, StateField::Level},
      {8, StateField::ActiveLevel},
      {28, StateField::TeamSize},
      {32, StateField::HasThreadState}};
  for (auto [Where, Field] : Fields)
    if (Where == Offset && isTeamState(*GV))
      return Field;
  return std::nullopt;
}

StateMask slipstream::getStateMask(const Value &Pointer,
                                   std::optional<uint64_t> Size) {
  const auto *GV =
      dyn_cast<GlobalVariable>(getUnderlyingObject(&Pointer, FullLookup));
  if (!GV)
    return 0;
  if (const auto *Found = find(WholeVariables, GV->getName());
      Found != std::end(WholeVariables))
    return 1U << (Found - WholeVariables);
  if (!isTeamState(*GV))
    return 0;
  int64_t Offset = 0;
  if (GetPointerBaseWithConstantOffset(&Pointer, Offset, GV->getDataLayout()) !=
          GV ||
      !Size || Offset < 0 || Offset + *Size > TeamStateSize) {
    Offset = 0;
    Size = TeamStateSize;
  }
  StateMask Words =
      maskTrailingOnes<StateMask>(divideCeil(Offset + *Size, WordSize)) &
      maskTrailingZeros<StateMask>(Offset / WordSize);
  return Words << std::size(WholeVariables);
}

GlobalVariable *slipstream::getRPCClient(Module &M) {
  GlobalVariable *Client = M.getNamedGlobal("__llvm_rpc_client");
  return Client ? Client : M.getNamedGlobal("__llvm_libc_rpc_client");
}
