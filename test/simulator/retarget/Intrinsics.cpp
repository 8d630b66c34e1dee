// Replaces whatever only a GPU can execute with plain IR or with a call to the
// stand-in driver.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Interface.h"
#include "retarget/Retarget.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace slipsim;

namespace {

/// Lowers one call. Each member returns the replacement, or null if the call
/// is not of a form that it knows.
class CallLowering {
public:
  explicit CallLowering(CallInst &Call)
      : Call(Call), B(&Call), Args(Call.args()) {}

  Value *lowerNVVM(StringRef Name, unsigned &NumActiveMasks);
  Value *lowerAMDGCN() { return emitAMDGCN(B, Call); }
  Value *lowerGeneric();
  Value *lowerInlinePTX() { return emitInlinePTX(B, Call); }

private:
  Value *lowerRegister(StringRef Name);
  Value *lowerShuffle(StringRef Name);
  Value *lowerVote(StringRef Name);
  Value *lowerBarrier(StringRef Name);
  Value *emitVote(Vote Kind, Value *Mask, Value *Predicate);
  Value *emitBarrier(Value *Id, Value *Threads = nullptr, Vote Kind = Vote::Any,
                     Value *Predicate = nullptr);

  CallInst &Call;
  IRBuilder<> B;
  SmallVector<Value *, 4> Args;
};

} // namespace

Value *CallLowering::lowerRegister(StringRef Name) {
  unsigned Axis = Name.consume_back(".y") ? 1 : Name.consume_back(".z") ? 2 : 0;
  Name.consume_back(".x");
  auto Which = StringSwitch<std::optional<Register>>(Name)
                   .Case("tid", Register::ThreadId)
                   .Case("ntid", Register::BlockSize)
                   .Case("ctaid", Register::BlockId)
                   .Case("nctaid", Register::GridSize)
                   .Case("laneid", Register::LaneId)
                   .Case("warpid", Register::WarpId)
                   .Case("warpsize", Register::WarpSize)
                   .Case("lanemask.eq", Register::LanesEqual)
                   .Case("lanemask.lt", Register::LanesBelow)
                   .Case("lanemask.le", Register::LanesUpTo)
                   .Case("lanemask.gt", Register::LanesAbove)
                   .Case("lanemask.ge", Register::LanesFrom)
                   .StartsWith("clock", Register::Clock)
                   .Case("globaltimer", Register::Clock)
                   .Default(std::nullopt);
  if (!Which)
    return nullptr;
  Value *Number = B.getInt32(static_cast<uint32_t>(*Which) + Axis);
  return B.CreateTrunc(callHook(B, "Register", B.getInt64Ty(), {Number}),
                       Call.getType());
}

Value *CallLowering::lowerShuffle(StringRef Name) {
  auto Kind = StringSwitch<std::optional<Shuffle>>(Name.split('.').first)
                  .Case("idx", Shuffle::Index)
                  .Case("up", Shuffle::Up)
                  .Case("down", Shuffle::Down)
                  .Case("bfly", Shuffle::Butterfly)
                  .Default(std::nullopt);
  if (!Kind || Call.getType()->isStructTy())
    return nullptr;
  Value *Received =
      callHook(B, "Shuffle", B.getInt32Ty(),
               {hookArgument(B, *Kind), Args[0],
                B.CreateBitCast(Args[1], B.getInt32Ty()), Args[2], Args[3]});
  return B.CreateBitCast(Received, Call.getType());
}

Value *CallLowering::lowerVote(StringRef Name) {
  auto Kind = StringSwitch<std::optional<Vote>>(Name)
                  .Case("all.sync", Vote::All)
                  .Case("any.sync", Vote::Any)
                  .Case("uni.sync", Vote::Uniform)
                  .Case("ballot.sync", Vote::Ballot)
                  .Default(std::nullopt);
  if (!Kind)
    return nullptr;
  return B.CreateTrunc(emitVote(*Kind, Args[0], Args[1]), Call.getType());
}

Value *CallLowering::emitVote(Vote Kind, Value *Mask, Value *Predicate) {
  return callHook(
      B, "Vote", B.getInt32Ty(),
      {hookArgument(B, Kind), Mask, B.CreateZExt(Predicate, B.getInt32Ty())});
}

Value *CallLowering::emitBarrier(Value *Id, Value *Threads, Vote Kind,
                                 Value *Predicate) {
  Value *Zero = B.getInt32(0);
  return callHook(B, "Barrier", B.getInt32Ty(),
                  {Id, Threads ? Threads : Zero, hookArgument(B, Kind),
                   Predicate ? Predicate : Zero});
}

Value *CallLowering::lowerBarrier(StringRef Name) {
  if (Name == "barrier0")
    return emitBarrier(B.getInt32(0));
  if (Name.starts_with("barrier.cta.sync.") ||
      is_contained({"barrier", "barrier.n", "barrier.sync", "barrier.sync.cnt",
                    "bar.sync"},
                   Name))
    return emitBarrier(Args[0], Args.size() > 1 ? Args[1] : nullptr);
  auto Kind = StringSwitch<std::optional<Vote>>(Name)
                  .Case("barrier0.and", Vote::All)
                  .Case("barrier0.or", Vote::Any)
                  .Case("barrier0.popc", Vote::Count)
                  .Default(std::nullopt);
  return Kind ? emitBarrier(B.getInt32(0), nullptr, *Kind, Args[0]) : nullptr;
}

Value *CallLowering::lowerNVVM(StringRef Name, unsigned &NumActiveMasks) {
  constexpr AtomicOrdering Ordering = AtomicOrdering::SequentiallyConsistent;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::nvvm_bar_warp_sync:
    return emitVote(Vote::Any, Args[0], B.getFalse());
  case Intrinsic::nvvm_activemask:
    return callHook(B, "ActiveMask", B.getInt32Ty(),
                    {B.getInt32(NumActiveMasks++)});
  case Intrinsic::nvvm_membar_cta:
  case Intrinsic::nvvm_membar_gl:
  case Intrinsic::nvvm_membar_sys:
  case Intrinsic::nvvm_nanosleep: // Like a fence, a sign of a waiting loop.
    return B.CreateFence(Ordering, SyncScope::SingleThread);
  case Intrinsic::nvvm_isspacep_shared:
    return B.CreateIsNotNull(callHook(B, "IsShared", B.getInt32Ty(), Args));
  default:
    break;
  }
  // These go by name, as each release has only some of them.
  if (Name.starts_with("bar"))
    return lowerBarrier(Name);
  if (Name.consume_front("atomic.load."))
    return B.CreateAtomicRMW(Name.starts_with("inc") ? AtomicRMWInst::UIncWrap
                                                     : AtomicRMWInst::UDecWrap,
                             Args[0], Args[1], {}, Ordering);
  if (Name.starts_with("ldg.global."))
    return B.CreateAlignedLoad(Call.getType(), Args[0],
                               cast<ConstantInt>(Args[1])->getAlignValue());
  if (Name.starts_with("internal.addrspace.wrap."))
    return B.CreateAddrSpaceCast(Args[0], Call.getType());
  if (Name.consume_front("read.ptx.sreg."))
    return lowerRegister(Name);
  if (Name.consume_front("shfl.sync."))
    return lowerShuffle(Name);
  if (Name.consume_front("vote."))
    return lowerVote(Name);
  return emitMath(B, Name, Args, Call.getType());
}

/// Returns the call itself if the host can run it as it is.
Value *CallLowering::lowerGeneric() {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    return callHook(B, "Trap", B.getVoidTy());
  case Intrinsic::fmuladd: // A GPU always fuses, whatever the host has.
    return B.CreateIntrinsic(Intrinsic::fma, Call.getType(), Args);
  case Intrinsic::vastart: // The two targets disagree about va_list.
    return nullptr;
  default:
    return &Call;
  }
}

static std::string describe(const CallInst &Call) {
  auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Asm ? "the inline assembly '" + std::string(Asm->getAsmString()) + "'"
             : Call.getCalledOperand()->getName().str();
}

/// Binds the functions that the CUDA driver gives to device code.
static void renameDriverFunctions(Module &M) {
  constexpr std::pair<StringLiteral, StringLiteral> Hooks[] = {
      {"malloc", "Malloc"},
      {"free", "Free"},
      {"vprintf", "Printf"},
      {"__assertfail", "AssertFail"}};
  for (auto [Name, Hook] : Hooks)
    if (Function *F = M.getFunction(Name); F && F->isDeclaration()) {
      F->setName(HookPrefix + Hook);
      F->setVisibility(GlobalValue::DefaultVisibility);
      F->setDSOLocal(false);
    }
}

Error slipsim::lowerIntrinsics(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I)) {
        Function *Callee = Call->getCalledFunction();
        if (Call->isInlineAsm() || (Callee && Callee->isIntrinsic()))
          Calls.push_back(Call);
      }

  unsigned NumActiveMasks = 0;
  for (CallInst *Call : Calls) {
    CallLowering Lowering(*Call);
    StringRef Name = Call->getCalledOperand()->getName();
    Value *Result = Call->isInlineAsm() ? Lowering.lowerInlinePTX()
                    : Name.consume_front("llvm.nvvm.")
                        ? Lowering.lowerNVVM(Name, NumActiveMasks)
                    : Name.starts_with("llvm.amdgcn.")
                        ? Lowering.lowerAMDGCN()
                        : Lowering.lowerGeneric();
    if (!Result)
      return unsupported(describe(*Call), *Call->getFunction());
    if (Result == Call)
      continue;
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Result);
    Call->eraseFromParent();
  }
  renameDriverFunctions(M);
  return Error::success();
}
