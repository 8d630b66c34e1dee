//===- Census.cpp - Whether a summary holds for what runs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Census.h"
#include "Support/HelperBuilder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// The name follows the address. The runtime ignores a kernel's data.
struct EntryLayout {
  unsigned Address, Data;
};
enum Answer { Unknown, Agreed, Disputed };
} // namespace

static std::optional<EntryLayout> getLayout(const GlobalVariable &Entry) {
  auto *Ty = dyn_cast<StructType>(Entry.getValueType());
  StringRef Section = Entry.getSection();
  std::optional<EntryLayout> Layout;
  if (Ty && Ty->getNumElements() == 5 && Section == "omp_offloading_entries")
    Layout = {0, 4};
  if (Ty && Ty->getNumElements() == 9 && Section == "llvm_offload_entries")
    Layout = {4, 7};
  return Layout && Ty->getElementType(Layout->Data)->isIntegerTy()
             ? Layout
             : std::nullopt;
}

Census::Census(Module &M) : M(M) {
  if (!Triple(M.getTargetTriple()).isOSBinFormatELF())
    return;
  for (GlobalVariable &Variable : M.globals()) {
    std::optional<EntryLayout> Layout = getLayout(Variable);
    auto *Fields = Layout && Variable.hasInitializer()
                       ? dyn_cast<ConstantStruct>(Variable.getInitializer())
                       : nullptr;
    if (!Fields)
      continue;
    StringRef Symbol;
    auto *Id = dyn_cast<GlobalVariable>(Fields->getOperand(Layout->Address));
    if (Id && isa<ConstantInt>(Fields->getOperand(Layout->Data)) &&
        getConstantStringInfo(Fields->getOperand(Layout->Address + 1), Symbol))
      Entries[Symbol] = {&Variable, Id};
  }
}

bool Census::stamp(StringRef Kernel, uint32_t Stamp) {
  auto Found = Entries.find(Kernel);
  if (Found == Entries.end())
    return false;
  GlobalVariable &Variable = *Found->second.Variable;
  auto *Old = cast<ConstantStruct>(Variable.getInitializer());
  SmallVector<Constant *> Fields;
  for (Value *Field : Old->operands())
    Fields.push_back(cast<Constant>(Field));
  Constant *&Data = Fields[getLayout(Variable)->Data];
  Data = ConstantInt::get(Data->getType(), Stamp);
  Variable.setInitializer(ConstantStruct::get(Old->getType(), Fields));
  return Variable.getInitializer() != Old;
}

/// i1 (ptr answer, ptr region id, i64 stamp)
Function *Census::createCounter(const GlobalVariable &Model) {
  IRBuilder<> Types(M.getContext());
  HelperBuilder B(M, "census", Types.getInt1Ty(),
                  {Types.getPtrTy(), Types.getPtrTy(), Types.getInt64Ty()});
  LoadInst *Known = B.CreateAlignedLoad(B.getInt8Ty(), B.arg(0), Align(1));
  Known->setAtomic(AtomicOrdering::Monotonic);
  Value *WasAgreed = B.CreateICmpEQ(Known, B.getInt8(Agreed));
  B.returnIf(B.CreateICmpNE(Known, B.getInt8(Unknown)), WasAgreed);

  auto *Ty = cast<StructType>(Model.getValueType());
  EntryLayout Layout = *getLayout(Model);
  auto Declare = [&](StringRef Prefix) {
    auto *Bound = cast<GlobalVariable>(M.getOrInsertGlobal(
        (Prefix + Model.getSection()).str(), ArrayType::get(Ty, 0)));
    Bound->setVisibility(GlobalValue::HiddenVisibility);
    return Bound;
  };
  Value *First = Declare("__start_"),
        *Result = B.createVariable(B.getInt64(Agreed));
  B.forEach(B.CreatePtrDiff(Ty, Declare("__stop_"), First), [&](Value *I) {
    Value *Fields = B.CreateGEP(Ty, First, I);
    auto Load = [&](unsigned Field) {
      return B.CreateAlignedLoad(Ty->getElementType(Field),
                                 B.CreateStructGEP(Ty, Fields, Field),
                                 Align(1));
    };
    Value *IsCopy = B.CreateICmpEQ(Load(Layout.Address), B.arg(1));
    Value *Stamp = B.CreateZExt(Load(Layout.Data), B.getInt64Ty());
    B.when(B.CreateAnd(IsCopy, B.CreateICmpNE(Stamp, B.arg(2))),
           [&] { B.set(Result, B.getInt64(Disputed)); });
  });
  B.CreateAlignedStore(B.CreateTrunc(B.get(Result), B.getInt8Ty()), B.arg(0),
                       Align(1))
      ->setAtomic(AtomicOrdering::Monotonic);
  return B.finish(B.is(B.get(Result), Agreed));
}

Value *Census::createCheck(IRBuilderBase &B, StringRef Kernel,
                           StringRef Launched) {
  // The runtime finds a kernel by its region id, which must therefore not lead
  // to the image of another shared library.
  for (StringRef Symbol : {Kernel, Launched})
    if (GlobalVariable *Id = Entries.at(Symbol).RegionId;
        !Id->hasLocalLinkage())
      Id->setVisibility(GlobalValue::HiddenVisibility);
  Entry &Own = Entries.find(Kernel)->second;
  if (!Counter)
    Counter = createCounter(*Own.Variable);
  if (!Own.Answer)
    Own.Answer = new GlobalVariable(M, B.getInt8Ty(), /*isConstant=*/false,
                                    GlobalValue::InternalLinkage,
                                    B.getInt8(Unknown), "slipstream.answer");
  Value *Stamp = Own.Variable->getInitializer()->getAggregateElement(
      getLayout(*Own.Variable)->Data);
  return B.CreateCall(
      Counter, {Own.Answer, Own.RegionId, B.CreateZExt(Stamp, B.getInt64Ty())},
      "vouched");
}
