// Builds the table through which the driver finds kernels and variables, and
// hides everything else from the host's dynamic linker.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Interface.h"
#include "retarget/Retarget.h"
#include "llvm/IR/InstIterator.h"
#include <map>

using namespace llvm;
using namespace slipsim;

/// Each kernel with the largest block that it accepts.
using KernelLimits = MapVector<Function *, uint64_t>;

static KernelLimits findKernels(Module &M) {
  KernelLimits Kernels;
  DenseMap<Function *, uint64_t> Bounds;
  for (MDNode *Node :
       M.getOrInsertNamedMetadata("nvvm.annotations")->operands()) {
    auto *F = mdconst::dyn_extract_or_null<Function>(Node->getOperand(0));
    for (unsigned I = 1; F && I + 1 < Node->getNumOperands(); I += 2) {
      if (Node->getOperand(I).equalsStr("kernel"))
        Kernels[F] = MaxThreadsPerBlock;
      else if (Node->getOperand(I).equalsStr("maxntidx"))
        Bounds[F] = mdconst::extract<ConstantInt>(Node->getOperand(I + 1))
                        ->getZExtValue();
    }
  }
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel ||
        F.getCallingConv() == CallingConv::AMDGPU_KERNEL) {
      F.setCallingConv(CallingConv::C);
      Kernels[&F] = MaxThreadsPerBlock;
      Attribute Range = F.getFnAttribute("amdgpu-flat-work-group-size");
      Range.getValueAsString().split(',').second.getAsInteger(10, Bounds[&F]);
      F.getFnAttribute("nvvm.maxntid")
          .getValueAsString()
          .getAsInteger(10, Bounds[&F]);
    }
  for (auto &[F, Limit] : Kernels)
    if (uint64_t Bound = Bounds.lookup(F))
      Limit = std::min(Limit, Bound);
  return Kernels;
}

static BasicBlock *createFunction(Module &M, const Twine &Name,
                                  ArrayRef<Type *> Parameters) {
  auto *Type =
      FunctionType::get(Type::getVoidTy(M.getContext()), Parameters, false);
  return BasicBlock::Create(
      M.getContext(), "",
      Function::Create(Type, GlobalValue::InternalLinkage, Name, M));
}

/// Replaces a list of constructors or destructors with the kernel \p Name, as
/// the NVPTX back end does.
static Function *emitListKernel(Module &M, StringRef ListName, StringRef Name,
                                bool Backwards) {
  std::multimap<uint64_t, Value *> ByPriority;
  if (GlobalVariable *List = M.getGlobalVariable(ListName)) {
    for (Value *Operand : List->getInitializer()->operand_values()) {
      auto *Entry = cast<ConstantStruct>(Operand);
      ByPriority.emplace(
          cast<ConstantInt>(Entry->getOperand(0))->getZExtValue(),
          Entry->getOperand(1));
    }
    List->eraseFromParent();
  }
  SmallVector<Value *> Callees(make_second_range(ByPriority));
  if (Backwards)
    std::reverse(Callees.begin(), Callees.end());
  IRBuilder<> B(createFunction(M, Name, {}));
  for (Value *Callee : Callees)
    B.CreateCall(FunctionType::get(B.getVoidTy(), false), Callee);
  return B.CreateRetVoid()->getFunction();
}

/// Emits a function that calls \p Kernel with arguments laid out as PTX lays
/// out parameters, and returns it with the size of that layout. Adds each
/// parameter's start and end to \p Layout.
static std::pair<Function *, uint64_t>
emitEntry(Function &Kernel, SmallVectorImpl<Constant *> &Layout) {
  Module &M = *Kernel.getParent();
  const DataLayout &DL = M.getDataLayout();
  BasicBlock *Body = createFunction(M, Kernel.getName() + ".entry",
                                    PointerType::getUnqual(M.getContext()));
  Function *Entry = Body->getParent();
  IRBuilder<> B(Body);
  SmallVector<Value *> Args;
  uint64_t Offset = 0;
  for (Argument &Parameter : Kernel.args()) {
    Type *InMemory = Parameter.getPointeeInMemoryValueType();
    Type *Stored = InMemory ? InMemory : Parameter.getType();
    Align Alignment = DL.getABITypeAlign(Stored);
    if (InMemory)
      Alignment = std::max(Alignment, Parameter.getParamAlign().valueOrOne());
    Offset = alignTo(Offset, Alignment);
    Value *Slot = B.CreatePtrAdd(Entry->getArg(0), B.getInt64(Offset));
    Args.push_back(InMemory ? B.CreateAddrSpaceCast(Slot, Parameter.getType())
                            : B.CreateAlignedLoad(Stored, Slot, Align(1)));
    Layout.push_back(B.getInt64(Offset));
    Offset += DL.getTypeAllocSize(Stored);
    Layout.push_back(B.getInt64(Offset));
  }
  B.CreateCall(&Kernel, Args)->setAttributes(Kernel.getAttributes());
  B.CreateRetVoid();
  return {Entry, Offset};
}

/// Drops the GPU's processor and all claims about memory: other threads now
/// run inside the calls that were inserted.
static void dropFunctionAttributes(Function &F) {
  LLVMContext &Context = F.getContext();
  if (!F.isDeclaration())
    F.setAttributes(F.getAttributes().removeFnAttributes(Context));
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Call->setAttributes(Call->getAttributes().removeFnAttributes(Context));
}

/// On NVPTX the callee decides how a `byval` argument is aligned, and on the
/// host the call does. So a callee that wants more gets a copy of its own.
static void realignParameters(Function &F) {
  for (Argument &Parameter : F.args()) {
    Align Wanted = Parameter.getParamAlign().valueOrOne(), Given = Wanted;
    if (!Parameter.hasByValAttr() || F.isDeclaration())
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledFunction() == &F)
        Given = std::min(
            Given, Call->getParamAlign(Parameter.getArgNo()).valueOrOne());
    if (Given == Wanted)
      continue;
    IRBuilder<> B(&F.getEntryBlock().front());
    Type *Ty = Parameter.getParamByValType();
    AllocaInst *Copy = B.CreateAlloca(Ty);
    Copy->setAlignment(Wanted);
    Parameter.replaceAllUsesWith(Copy);
    B.CreateMemCpy(Copy, Wanted, &Parameter, Given,
                   F.getDataLayout().getTypeAllocSize(Ty));
    Parameter.removeAttr(Attribute::Alignment);
    Parameter.addAttr(Attribute::getWithAlignment(F.getContext(), Given));
  }
}

/// A device function named memcpy must not catch the host code's calls.
static void hideSymbols(Module &M) {
  for (GlobalValue &GV : M.global_values()) {
    if (GV.isDeclaration())
      continue;
    GV.setLinkage(GlobalValue::InternalLinkage);
    GV.setName("device." + GV.getName());
    if (auto *Object = dyn_cast<GlobalObject>(&GV)) {
      Object->setComdat(nullptr);
      Object->setSection("");
    }
  }
}

void slipsim::emitImage(Module &M, uint64_t SharedBytes, unsigned NumSites,
                        unsigned WaveSize) {
  IRBuilder<> B(M.getContext());
  auto Define = [&](Constant *Value) {
    return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                              GlobalValue::InternalLinkage, Value, "table");
  };
  auto NameOf = [&](const GlobalValue &GV) {
    return Define(ConstantDataArray::getString(M.getContext(), GV.getName()));
  };
  auto Table = [&](ArrayRef<Constant *> Rows) {
    return Define(ConstantStruct::getAnon(M.getContext(), Rows));
  };
  auto LinkerSymbol = [&](StringRef Name) {
    auto *GV = cast<GlobalVariable>(M.getOrInsertGlobal(Name, B.getInt8Ty()));
    GV->setVisibility(GlobalValue::HiddenVisibility);
    return GV;
  };

  KernelLimits Limits = findKernels(M);
  Limits[emitListKernel(M, "llvm.global_ctors", ConstructorKernel, false)] = 1;
  Limits[emitListKernel(M, "llvm.global_dtors", DestructorKernel, true)] = 1;

  SmallVector<Constant *> Globals, Kernels;
  for (GlobalVariable *GV : to_vector(make_pointer_range(M.globals()))) {
    if (GV->isDeclaration() || GV->hasLocalLinkage())
      continue;
    GV->setConstant(false); // The host may write to a mapped constant.
    uint64_t Bytes = M.getDataLayout().getTypeAllocSize(GV->getValueType());
    Globals.push_back(
        ConstantStruct::getAnon({NameOf(*GV), GV, B.getInt64(Bytes)}));
  }
  for (auto [Kernel, Limit] : Limits) {
    SmallVector<Constant *> Layout;
    auto [Entry, Bytes] = emitEntry(*Kernel, Layout);
    Kernels.push_back(ConstantStruct::getAnon(
        {NameOf(*Kernel), Entry, B.getInt64(Bytes), B.getInt64(Limit),
         Table(Layout), B.getInt64(Kernel->arg_size())}));
  }
  GlobalVariable *Image =
      Table({Table(Kernels), B.getInt64(Kernels.size()), Table(Globals),
             B.getInt64(Globals.size()), B.getInt64(SharedBytes),
             B.getInt64(NumSites), B.getInt64(WaveSize),
             LinkerSymbol("__ehdr_start"), LinkerSymbol("_end")});

  for (Function &F : M) {
    dropFunctionAttributes(F);
    realignParameters(F);
  }
  hideSymbols(M);
  Image->setName(ImageSymbol);
  Image->setLinkage(GlobalValue::ExternalLinkage);
}
