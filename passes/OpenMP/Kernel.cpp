//===- Kernel.cpp - OpenMP kernels on a GPU -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include <cstdlib>

using namespace llvm;
using namespace slipstream;

bool slipstream::isKernel(const Function &F) {
  return F.hasFnAttribute("kernel");
}

bool slipstream::isDeviceModule(const Module &M) {
  return M.getModuleFlag("openmp-device");
}

SmallVector<Function *> slipstream::getKernels(Module &M) {
  SmallVector<Function *> Kernels;
  if (isDeviceModule(M))
    for (Function &F : M)
      if (isKernel(F) && !F.isDeclaration())
        Kernels.push_back(&F);
  return Kernels;
}

std::string slipstream::getProcedureName(const std::string &Symbol) {
  // flang's scopes are capitals, each followed by a name in lower case.
  static const Regex Fortran("^_Q([A-Z][a-z0-9_$]*)*[PQ]([a-z0-9_$]+)$");
  if (SmallVector<StringRef, 3> Parts; Fortran.match(Symbol, &Parts))
    return Parts[2].str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return Symbol;
  std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), &std::free);
  return Name.get();
}

std::string slipstream::getSourceName(StringRef Symbol) {
  static const Regex Pattern(
      "^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l([0-9]+)(_[a-z0-9]+)*$");
  SmallVector<StringRef, 4> Parts;
  if (!Pattern.match(Symbol, &Parts))
    return Symbol.str();
  return (getProcedureName(Parts[1].str()) + ":" + Parts[2]).str();
}

static constexpr StringLiteral LoweredAttribute = "slipstream-lowered";

void slipstream::markLowered(Function &F) { F.addFnAttr(LoweredAttribute); }

bool slipstream::isLowered(const Function &F) {
  return F.hasFnAttribute(LoweredAttribute);
}

static constexpr unsigned ConfigurationField = 0;
static constexpr unsigned StateMachineField = 0, NestingField = 1,
                          ModeField = 2, MinThreadsField = 3,
                          MaxThreadsField = 4, MaxTeamsField = 6,
                          RecordSizeField = 7, RecordsField = 8;

static const Constant *getConfiguration(const Value &Pointer) {
  const auto *GV = dyn_cast<GlobalVariable>(Pointer.stripPointerCasts());
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer() ||
      !GV->getValueType()->isStructTy())
    return nullptr;
  const Constant *Configuration =
      GV->getInitializer()->getAggregateElement(ConfigurationField);
  return Configuration && Configuration->getType()->isStructTy() ? Configuration
                                                                 : nullptr;
}

static const ConstantInt *readField(const Constant &Configuration,
                                    unsigned Index) {
  return dyn_cast_or_null<ConstantInt>(
      Configuration.getAggregateElement(Index));
}

std::optional<KernelEnvironment> KernelEnvironment::read(const Value &Pointer) {
  const Constant *Configuration = getConfiguration(Pointer);
  if (!Configuration)
    return std::nullopt;
  auto ReadField = [&](unsigned Index) {
    return readField(*Configuration, Index);
  };
  const ConstantInt *Mode = ReadField(ModeField);
  const ConstantInt *MaxThreads = ReadField(MaxThreadsField);
  if (!Mode || !MaxThreads || !ReadField(MinThreadsField))
    return std::nullopt;

  KernelEnvironment Environment;
  if (MaxThreads->getValue().isStrictlyPositive())
    Environment.MaxBlockSize =
        MaxThreads->getLimitedValue(Environment.MaxBlockSize);
  const ConstantInt *RecordSize = ReadField(RecordSizeField);
  const ConstantInt *Records = ReadField(RecordsField);
  if (RecordSize && Records && !RecordSize->isZero() &&
      !Records->isNegative()) {
    Environment.ReductionRecords = Records->getLimitedValue(INT32_MAX);
    Environment.ReductionRecordSize = RecordSize->getLimitedValue();
  }
  // A clause whose value is not constant gives -1.
  if (const ConstantInt *MaxTeams = ReadField(MaxTeamsField)) {
    Environment.HasTeamCount = !MaxTeams->isZero();
    Environment.HasOneTeam = MaxTeams->isOne();
  }
  auto IsSet = [&](unsigned Index) {
    return ReadField(Index) && !ReadField(Index)->isZero();
  };
  Environment.UsesStateMachine = IsSet(StateMachineField);
  Environment.MayNest = IsSet(NestingField);
  constexpr unsigned NoLoopMode = 6;
  switch (Mode->getLimitedValue()) {
  case omp::OMP_TGT_EXEC_MODE_GENERIC_SPMD:
    Environment.IsConverted = true;
    return Environment;
  case NoLoopMode:
    // Stock's code for the kernel needs a thread for each iteration.
    Environment.HasTeamCount = true;
    return Environment;
  case omp::OMP_TGT_EXEC_MODE_SPMD:
    return Environment;
  case omp::OMP_TGT_EXEC_MODE_GENERIC:
    Environment.Mode = ExecutionMode::Generic;
    return Environment;
  default:
    return std::nullopt;
  }
}

static void configure(GlobalVariable &Environment, unsigned Field,
                      unsigned Value) {
  Constant *Whole = Environment.getInitializer();
  Type *Ty = Whole->getAggregateElement(ConfigurationField)
                 ->getAggregateElement(Field)
                 ->getType();
  Environment.setInitializer(ConstantFoldInsertValueInstruction(
      Whole, ConstantInt::get(Ty, Value), {ConfigurationField, Field}));
}

void slipstream::dropMainWarp(GlobalVariable &Environment) {
  configure(Environment, ModeField, omp::OMP_TGT_EXEC_MODE_GENERIC_SPMD);
}

void slipstream::setMaxBlockSize(GlobalVariable &Environment,
                                 unsigned Threads) {
  configure(Environment, MaxThreadsField, Threads);
}

void slipstream::dropStateMachine(GlobalVariable &Environment) {
  configure(Environment, StateMachineField, 0);
}

void slipstream::dropNestedParallelism(GlobalVariable &Environment) {
  configure(Environment, NestingField, 0);
}

static void collectInits(const Function &F, bool InCallees,
                         SmallVectorImpl<const CallInst *> &Inits) {
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && classifyCall(*Call) == Routine::KernelInit)
      Inits.push_back(Call);
    else if (Callee && InCallees && Callee->hasLocalLinkage() &&
             Callee->hasOneUse())
      collectInits(*Callee, /*InCallees=*/false, Inits);
  }
}

std::optional<KernelStart> KernelStart::find(const Function &Kernel) {
  SmallVector<const CallInst *, 1> Inits;
  collectInits(Kernel, /*InCallees=*/true, Inits);
  if (Inits.size() != 1)
    return std::nullopt;
  Value *Pointer = KernelInitCall(*Inits.front()).getEnvironment();
  std::optional<KernelEnvironment> Environment =
      KernelEnvironment::read(*Pointer);
  // Passes change a generic kernel's environment.
  if (!Environment ||
      (Environment->Mode == ExecutionMode::Generic && !Pointer->hasOneUse()))
    return std::nullopt;
  return KernelStart{const_cast<CallInst *>(Inits.front()),
                     cast<GlobalVariable>(Pointer->stripPointerCasts()),
                     *Environment};
}

static constexpr StringLiteral EnvironmentSuffix = "_kernel_environment";

static GlobalVariable *createEnvironment(GlobalVariable &Environment,
                                         Function &Kernel) {
  auto *Copy = new GlobalVariable(
      *Kernel.getParent(), Environment.getValueType(), /*isConstant=*/true,
      Environment.getLinkage(), Environment.getInitializer(),
      Kernel.getName() + EnvironmentSuffix, nullptr,
      GlobalValue::NotThreadLocal, Environment.getAddressSpace());
  Copy->copyAttributesFrom(&Environment);
  return Copy;
}

void slipstream::copyEnvironment(GlobalVariable &Environment, Function &Kernel,
                                 unsigned BlockSize) {
  GlobalVariable *Copy = createEnvironment(Environment, Kernel);
  dropMainWarp(*Copy);
  configure(*Copy, MinThreadsField, BlockSize);
  configure(*Copy, MaxThreadsField, BlockSize);
  Kernel.removeFnAttr("omp_target_num_teams");
  Kernel.addFnAttr("omp_target_thread_limit", std::to_string(BlockSize));
}

static GlobalVariable *findEnvironment(const Function &Kernel) {
  return dyn_cast_if_present<GlobalVariable>(Kernel.getParent()->getNamedValue(
      (Kernel.getName() + EnvironmentSuffix).str()));
}

std::optional<uint64_t>
slipstream::getReductionBufferBytes(const Function &Kernel) {
  const GlobalVariable *Environment = findEnvironment(Kernel);
  const Constant *Configuration =
      Environment ? getConfiguration(*Environment) : nullptr;
  if (!Configuration)
    return std::nullopt;
  const ConstantInt *Size = readField(*Configuration, RecordSizeField);
  const ConstantInt *Records = readField(*Configuration, RecordsField);
  if (!Size || !Records)
    return std::nullopt;
  return Size->getLimitedValue() * Records->getLimitedValue();
}

void slipstream::copyEnvironmentWithoutBuffer(const Function &Kernel,
                                              Function &Entry) {
  configure(*createEnvironment(*findEnvironment(Kernel), Entry),
            RecordSizeField, 0);
}

std::optional<SmallVector<LoadInst *>>
slipstream::findReductionBufferLoads(Function &Kernel) {
  constexpr unsigned BufferOffset = 8;
  SmallVector<LoadInst *> Loads;
  SmallVector<User *> Users(Kernel.getArg(0)->users());
  while (!Users.empty()) {
    User *U = Users.pop_back_val();
    if (isa<AddrSpaceCastInst>(U)) {
      append_range(Users, U->users());
      continue;
    }
    if (cast<Instruction>(U)->isAtomic() && !isa<StoreInst>(U))
      continue;
    int64_t Offset = 0;
    if (isa<GetElementPtrInst>(U))
      GetPointerBaseWithConstantOffset(U, Offset, Kernel.getDataLayout());
    if (Offset != BufferOffset)
      return std::nullopt;
    for (User *Reader : U->users()) {
      if (!isa<LoadInst>(Reader) || !Reader->getType()->isPointerTy())
        return std::nullopt;
      Loads.push_back(cast<LoadInst>(Reader));
    }
  }
  return Loads;
}

/// The runtime passes `{i32 counter, i32, ptr buffer}` as the first argument.
static Value *createLaunchField(IRBuilderBase &B, unsigned Index) {
  Function &Kernel = *B.GetInsertBlock()->getParent();
  // Other threads write the counter.
  Kernel.removeParamAttr(0, Attribute::NoAlias);
  return B.CreateStructGEP(
      StructType::get(B.getInt32Ty(), B.getInt32Ty(), B.getPtrTy()),
      Kernel.getArg(0), Index);
}

Value *slipstream::createReductionCounter(IRBuilderBase &B) {
  return createLaunchField(B, 0);
}

Value *slipstream::createReductionBuffer(IRBuilderBase &B) {
  return B.CreateLoad(B.getPtrTy(), createLaunchField(B, 2), "records");
}
