//===- BufferUse.cpp - Reads and writes through an argument ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/BufferUse.h"
#include "Analysis/Fills.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Outlined.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace slipstream;

using Path = BufferUseInfo::Path;

static constexpr int64_t AnyOffset = INT64_MIN, PointerSize = 8;
static constexpr unsigned MaxPathLength = 4, MaxPathsOfValue = 8,
                          MaxCalleeDepth = 64;

static Path shift(Path Way, std::optional<int64_t> By) {
  if (!Way.empty() && Way.back() != AnyOffset)
    Way.back() = By && isInt<32>(*By) ? Way.back() + *By : AnyOffset;
  return Way;
}

/// Whether the first \p Size bytes behind a value with the path \p Way may hold
/// some of the pointer.
static bool covers(const Path &Way, int64_t Size) {
  return Way.back() == AnyOffset ||
         (-PointerSize < Way.back() && Way.back() < Size);
}

namespace {
/// Follows one argument through its function.
class Tracker {
public:
  Tracker(BufferUseInfo &Info, const Argument &A)
      : Info(Info), DL(A.getParent()->getDataLayout()) {}

  BufferUseInfo::Use run(const Argument &A, const Path &Way) {
    follow(A, Way);
    while (!Worklist.empty() && !Result.Leaks) {
      auto [V, Next] = Worklist.pop_back_val();
      for (const Use &U : V->uses())
        Result.Leaks |= !visit(U, Next);
    }
    return Result;
  }

private:
  void follow(const Value &V, const Path &Way);
  // Each of these returns false if the pointer leaks.
  bool visit(const Use &U, const Path &Way);
  bool visitLoad(const LoadInst &Load, Path Way);
  bool visitCall(const CallBase &Call, const Use &U, const Path &Way);
  bool visitRegion(const RegionStart &Start, const Use &U, Path Way);
  bool pass(const Argument &To, const Path &Way, const CallBase *Call);
  bool put(const Value &Address, const Path &Way);

  bool access(const Path &Way, bool Reads, bool Writes) {
    Result.Reads |= Way.empty() && Reads;
    Result.Writes |= Way.empty() && Writes;
    return true;
  }

  BufferUseInfo &Info;
  const DataLayout &DL;
  BufferUseInfo::Use Result;
  DenseMap<const Value *, SmallVector<Path, 1>> Seen;
  SmallVector<std::pair<const Value *, Path>> Worklist;
};
} // namespace

void Tracker::follow(const Value &V, const Path &Way) {
  SmallVectorImpl<Path> &Ways = Seen[&V];
  if (is_contained(Ways, Way))
    return;
  Result.Leaks |= Way.size() > MaxPathLength || Ways.size() == MaxPathsOfValue;
  Ways.push_back(Way);
  Worklist.emplace_back(&V, Way);
}

/// \p Address now has the path \p Way. Only of a local are all the other
/// addresses known.
bool Tracker::put(const Value &Address, const Path &Way) {
  const Value *Object = getUnderlyingObject(&Address);
  const auto *Call = dyn_cast<CallBase>(Object);
  if (!isa<AllocaInst>(Object) &&
      !(Call && classifyCall(*Call) == Routine::AllocShared))
    return false;
  int64_t Offset = 0;
  bool IsConstant =
      GetPointerBaseWithConstantOffset(&Address, Offset, DL) == Object;
  follow(*Object,
         shift(Way, IsConstant ? std::optional(Offset) : std::nullopt));
  return true;
}

bool Tracker::visitLoad(const LoadInst &Load, Path Way) {
  if (Way.empty())
    return access(Way, /*Reads=*/true, /*Writes=*/false);
  Type *Ty = Load.getType();
  int64_t Size = DL.getTypeStoreSize(Ty).getKnownMinValue();
  if (!covers(Way, Size))
    return true;
  int64_t Offset = Way.pop_back_val();
  follow(Load, Way);
  return Ty->isIntOrPtrTy() && Size == PointerSize &&
         (Offset == 0 || Offset == AnyOffset);
}

bool Tracker::pass(const Argument &To, const Path &Way, const CallBase *Call) {
  BufferUseInfo::Use Inner = Info.getUse(To, Way);
  Result.Reads |= Inner.Reads;
  Result.Writes |= Inner.Writes;
  if (Call)
    for (const Path &Returned : Inner.Returned)
      follow(*Call, Returned);
  return !Inner.Leaks;
}

bool Tracker::visitRegion(const RegionStart &Start, const Use &U, Path Way) {
  auto PassCapture = [&](uint64_t Index) {
    return Index < Start.Body->arg_size() - RegionStart::FirstCapture &&
           pass(*Start.Body->getArg(RegionStart::FirstCapture + Index), Way,
                nullptr);
  };
  if (!Start.Slots)
    return U.getOperandNo() >= Start.FirstOperand &&
           PassCapture(U.getOperandNo() - Start.FirstOperand);
  if (U != Start.Slots || Way.empty())
    return false;
  int64_t Offset = Way.pop_back_val();
  return Offset >= 0 && Offset % RegionStart::SlotSize == 0 &&
         PassCapture(Offset / RegionStart::SlotSize);
}

bool Tracker::visitCall(const CallBase &Call, const Use &U, const Path &Way) {
  if (Call.isLifetimeStartOrEnd() || Call.isDroppable() ||
      classifyCall(Call) == Routine::FreeShared)
    return true;
  if (!Call.isArgOperand(&U))
    return false;
  if (std::optional<RegionStart> Start = RegionStart::read(Call))
    return visitRegion(*Start, U, Way);
  if (classifyCall(Call) == Routine::CallbackLoop) {
    Function &Body = *CallbackLoopCall(Call).getBody();
    return U.getOperandNo() == CallbackLoopCall::ContextOperand &&
           Info.mayRelyOn(Body) &&
           pass(*Body.getArg(CallbackLoopCall::ContextParameter), Way, nullptr);
  }
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    if (&U == &Memory->getRawDestUse())
      return access(Way, /*Reads=*/false, /*Writes=*/true);
    if (!U->getType()->isPointerTy())
      return false;
    const auto *Length = dyn_cast<ConstantInt>(Memory->getLength());
    if (Way.empty() ||
        (Length && !covers(Way, Length->getLimitedValue(INT64_MAX))))
      return access(Way, /*Reads=*/true, /*Writes=*/false);
    return put(*Memory->getRawDest(), Way);
  }
  unsigned Index = U.getOperandNo();
  Function *Callee = Call.getCalledFunction();
  if (Callee && !Callee->isDeclaration())
    return Index < Callee->arg_size() && Info.mayRelyOn(*Callee) &&
           access(Way, Call.isByValArgument(Index), /*Writes=*/false) &&
           pass(*Callee->getArg(Index), Way, &Call);
  return Way.empty() && U->getType()->isPointerTy() &&
         Call.doesNotCapture(Index) &&
         access(Way, /*Reads=*/true, !Call.onlyReadsMemory(Index));
}

bool Tracker::visit(const Use &U, const Path &Way) {
  const auto &I = *cast<Instruction>(U.getUser());
  switch (I.getOpcode()) {
  case Instruction::GetElementPtr: {
    if (U.getOperandNo() != 0 || !I.getType()->isPointerTy())
      return false;
    APInt Offset(DL.getIndexTypeSizeInBits(I.getType()), 0);
    bool IsConstant = cast<GEPOperator>(I).accumulateConstantOffset(DL, Offset);
    follow(I, shift(Way, IsConstant ? (-Offset).trySExtValue() : std::nullopt));
    return true;
  }
  case Instruction::AddrSpaceCast:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::Freeze:
  case Instruction::PHI:
  case Instruction::Select:
    follow(I, Way);
    return true;
  case Instruction::ICmp:
    // The answer depends on the buffer's being mapped.
    return access(Way, /*Reads=*/true, /*Writes=*/false);
  case Instruction::Load:
    return visitLoad(cast<LoadInst>(I), Way);
  case Instruction::Store: {
    if (U.getOperandNo() == StoreInst::getPointerOperandIndex())
      return access(Way, /*Reads=*/false, /*Writes=*/true);
    Path Longer = Way;
    Longer.push_back(0);
    return put(*cast<StoreInst>(I).getPointerOperand(), Longer);
  }
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return U.getOperandNo() == 0 && Way.empty() &&
           access(Way, /*Reads=*/true, /*Writes=*/true);
  case Instruction::Ret:
    Result.Returned.push_back(Way);
    return true;
  case Instruction::Call:
  case Instruction::Invoke:
    return visitCall(cast<CallBase>(I), U, Way);
  default:
    return false;
  }
}

BufferUseInfo::Use BufferUseInfo::getUse(const Argument &A, const Path &Way) {
  Use Leak;
  Leak.Leaks = true;
  const Function &F = *A.getParent();
  if (F.isDeclaration() || F.hasFnAttribute(Attribute::Naked) ||
      Depth == MaxCalleeDepth)
    return Leak;
  // A recursive call finds the leak.
  auto [Entry, IsNew] = Known.try_emplace({&A, Way}, Leak);
  if (IsNew) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    Entry->second = Tracker(*this, A).run(A, Way);
  }
  return Entry->second;
}

bool BufferUseInfo::mayRelyOn(Function &F) {
  if (F.isDeclaration() || !F.hasLinkOnceODRLinkage())
    return F.hasExactDefinition();
  auto [Entry, IsNew] = Inline.try_emplace(&F);
  // Its address must be the same in all files.
  if (IsNew)
    Entry->second = !F.hasAddressTaken();
  return Entry->second;
}

void BufferUseInfo::pinCallees() const {
  for (auto [F, IsReliedOn] : Inline)
    if (IsReliedOn) {
      F->setLinkage(GlobalValue::InternalLinkage);
      F->setComdat(nullptr);
    }
}

KernelUses BufferUseInfo::describe(Function &Kernel,
                                   FunctionAnalysisManager &FAM) {
  KernelUses Uses(Kernel.arg_size());
  // The first is the runtime's own.
  for (const Argument &A : drop_begin(Kernel.args(), !Kernel.arg_empty())) {
    if (!A.getType()->isPointerTy())
      continue;
    Use Found = getUse(A);
    Uses[A.getArgNo()] = {Found.Reads || Found.Leaks,
                          Found.Writes || Found.Leaks, std::nullopt,
                          Found.Leaks};
  }
  findFills(Kernel, Uses, FAM, [&](Function &F) { return mayRelyOn(F); });
  return Uses;
}

PreservedAnalyses BufferUsePrinterPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  BufferUseInfo Info;
  for (Function *Kernel : getDeviceEntries(M)) {
    errs() << "kernel " << getSourceName(Kernel->getName()) << '\n';
    KernelUses Uses = Info.describe(*Kernel, FAM);
    for (auto [A, Use] : zip(Kernel->args(), Uses)) {
      if (A.getArgNo() == 0 || !A.getType()->isPointerTy())
        continue;
      errs() << "  parameter " << A.getArgNo() << ": "
             << (Use.Leaks    ? "leaked"
                 : Use.Writes ? (Use.Reads ? "read and written" : "written")
                 : Use.Reads  ? "read"
                              : "untouched");
      if (Use.Fills)
        errs() << ", fills " << Use.Fills->Bytes << " bytes";
      if (Use.Fills && Use.Fills->CountParameter)
        errs() << " times parameter " << Use.Fills->CountParameter;
      errs() << '\n';
    }
  }
  return PreservedAnalyses::all();
}
