//===- Narrowing.cpp - Drop copies from one launch ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Narrowing.h"
#include "Host/Transfers/Surroundings.h"
#include "OpenMP/DataCalls.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// Each launch has a constant table with a row of i64 for each entry.
enum Column { TypeColumn, TraitsColumn, BytesColumn, CountColumn, NumColumns };
enum Trait {
  MapsMemory = 1 << 0,
  HasPointer = 1 << 1,
  IsAttachment = 1 << 2,
  /// There is something to gain by it.
  IsCandidate = 1 << 3,
  IsKeepable = 1 << 4,
  NeedsSummary = 1 << 5,
  IsUnwritten = 1 << 6,
  IsUntouched = 1 << 7,
  HasCount = 1 << 8,
  DropsCopyBack = 1 << 9,
  /// A literal that may be an address, which a kernel then uses as it is.
  MayBeAddress = 1 << 10,
};
/// How a section stands to the launch's other entries.
enum Standing {
  /// They share a mapping, or the order in which they are mapped matters.
  Tangled,
  /// The kernel may reach it through another pointer.
  Reachable,
  Alone,
};

/// The code of a helper whose first arguments are the launch's and the table.
struct LaunchReader {
  explicit LaunchReader(HelperBuilder &B) : B(B), Maps(B, B.arg(0)) {}

  Value *get(Value *I, Column Which) const {
    return B.get(B.CreateInBoundsGEP(ArrayType::get(B.getInt64Ty(), NumColumns),
                                     B.arg(1), {I, B.getInt64(Which)}));
  }
  Value *has(Value *I, Trait Which) const {
    return B.hasAny(get(I, TraitsColumn), Which);
  }
  AddressRange getRange(Value *I) const {
    Value *Begin = Maps.createBegin(I);
    return AddressRange::create(B, Begin, Maps.createSize(I));
  }
  /// The address that the kernel's pointer stands for.
  Value *getOrigin(Value *I) const {
    Value *Origin = B.createVariable(Maps.createBase(I));
    B.when(has(I, HasPointer), [&] {
      B.set(Origin, B.get(B.CreateIntToPtr(B.get(Origin), B.getPtrTy())));
    });
    return B.get(Origin);
  }

  HelperBuilder &B;
  MapArrays Maps;
};
} // namespace

static constexpr unsigned NumRows = 3;

Type *Verdicts::getType(LLVMContext &Context, unsigned Count) {
  return ArrayType::get(Type::getInt64Ty(Context), uint64_t(NumRows) * Count);
}

Value *Verdicts::at(unsigned Row, Value *Index) const {
  return B.CreateInBoundsGEP(
      B.getInt64Ty(), Array,
      B.CreateAdd(B.CreateMul(Count, B.getInt64(Row)), Index));
}

/// i64 standing (ptr arguments, ptr table, i64 device, i64 entry)
Function *Narrower::createJudge() {
  IRBuilder<> Types(M.getContext());
  Type *I64 = Types.getInt64Ty(), *Ptr = Types.getPtrTy();
  HelperBuilder B(M, "judge", I64, {Ptr, Ptr, I64, I64});
  LaunchReader L(B);
  Value *Device = B.arg(2), *I = B.arg(3), *Count = L.Maps.getCount();
  AddressRange Own = L.getRange(I);
  // The runtime also translates a pointer between a section and its base.
  Value *Origin = L.getOrigin(I);
  AddressRange Extended{
      B.CreateBinaryIntrinsic(Intrinsic::umin, Origin, Own.Begin),
      B.CreateBinaryIntrinsic(Intrinsic::umax, Origin, Own.End)};
  Value *Result = B.createVariable(B.getInt64(Alone));
  auto TangledIf = [&](Value *Condition) {
    B.returnIf(Condition, B.getInt64(Tangled));
  };
  auto ReachableIf = [&](Value *Condition) {
    B.when(Condition, [&] { B.set(Result, B.getInt64(Reachable)); });
  };
  auto CheckAttachment = [&](Value *Pointer) {
    // Whether the runtime attaches it depends on which mappings are new.
    TangledIf(createIsPresent(B, Device, Pointer));
    B.forEach(Count, [&](Value *K) {
      Value *Covers = L.getRange(K).contains(B, Pointer);
      ReachableIf(B.CreateAnd(Covers, L.has(K, MapsMemory)));
    });
  };

  B.forEach(Count, [&](Value *J) {
    AddressRange Other = L.getRange(J);
    Value *IsSelf = B.CreateICmpEQ(I, J);
    Value *PointsNear = Extended.contains(B, Other.Begin);
    B.when(L.has(J, HasPointer), [&] {
      Value *Pointer = L.Maps.createBase(J);
      TangledIf(Own.overlaps(
          B, AddressRange::create(B, Pointer, B.getInt64(sizeof(uint64_t)))));
      B.when(
          B.CreateOr(IsSelf, B.CreateAnd(PointsNear, L.has(J, IsAttachment))),
          [&] { CheckAttachment(Pointer); });
    });
    TangledIf(
        B.CreateAnd(Own.contains(B, Other.Begin), L.has(J, MayBeAddress)));
    Value *IsOther = B.CreateNot(IsSelf);
    B.when(B.CreateAnd(IsOther, L.has(J, MapsMemory)), [&] {
      B.when(
          B.CreateICmpEQ(Other.Begin, Other.End),
          [&] {
            Value *PointsInto = Own.contains(B, Other.Begin);
            TangledIf(B.CreateAnd(PointsNear, B.CreateNot(PointsInto)));
            ReachableIf(PointsInto);
          },
          [&] { TangledIf(Own.overlaps(B, Other)); });
    });
  });
  return B.finish(B.get(Result));
}

/// Asking for the number of devices is slow, and it never falls.
static Value *createDevice(HelperBuilder &B, Module &M, Value *Requested) {
  Value *Device = B.createVariable(createDeviceNumber(B, Requested));
  auto *Cache = new GlobalVariable(M, B.getInt64Ty(), /*isConstant=*/false,
                                   GlobalValue::InternalLinkage, B.getInt64(0),
                                   "slipstream.devices");
  LoadInst *Cached = B.CreateLoad(B.getInt64Ty(), Cache);
  Cached->setAtomic(AtomicOrdering::Monotonic);
  B.when(B.CreateICmpUGE(B.get(Device), Cached), [&] {
    Value *Count = createDeviceCount(B);
    B.CreateStore(Count, Cache)->setAtomic(AtomicOrdering::Monotonic);
    B.when(B.CreateICmpUGE(B.get(Device), Count),
           [&] { B.set(Device, B.getInt64(Narrower::NoDevice)); });
  });
  return B.get(Device);
}

/// Whether the kernel writes all of entry \p I.
static Value *createIsFilled(const LaunchReader &L, Value *I) {
  HelperBuilder &B = L.B;
  Value *Literal = L.Maps.createBase(L.get(I, CountColumn));
  Value *Count = B.CreateSelect(L.has(I, HasCount), Literal, B.getInt64(1));
  Value *Bytes = B.CreateMul(Count, L.get(I, BytesColumn));
  Value *Origin = L.getOrigin(I);
  return B.CreateAnd({B.CreateICmpULE(Count, B.getInt64(Fill::MaxCount)),
                      B.CreateICmpEQ(Origin, L.Maps.createBegin(I)),
                      B.CreateICmpULE(L.Maps.createSize(I), Bytes)});
}

/// i64 device (ptr arguments, ptr table, i64 device, ptr verdicts, i1 vouched)
Function *Narrower::createNarrow() {
  Function *Judge = createJudge();
  IRBuilder<> Types(M.getContext());
  Type *I64 = Types.getInt64Ty(), *Ptr = Types.getPtrTy();
  HelperBuilder B(M, "narrow", I64, {Ptr, Ptr, I64, Ptr, Types.getInt1Ty()});
  LaunchReader L(B);
  Verdicts Out(B, B.arg(3), L.Maps.getCount());
  Value *Device = createDevice(B, M, B.arg(2)), *IsVouched = B.arg(4);
  Value *HasDevice = B.CreateNot(B.is(Device, NoDevice));
  Surroundings Around = Surroundings::create(B, Known.getTrusted());

  auto DropCopies = [&](Value *I) {
    auto Clear = [&](uint64_t Bits) {
      B.set(Out.type(I), B.CreateAnd(B.get(Out.type(I)), ~Bits));
    };
    B.when(B.CreateAnd(Around.IsOnlyThread, L.has(I, DropsCopyBack)),
           [&] { Clear(map_type::From); });
    B.when(createIsFilled(L, I), [&] { Clear(map_type::To); });
    // Not `alloc`, which would show other threads a mapping without its data.
    B.when(L.has(I, IsUntouched), [&] {
      Clear(~map_type::Parameter);
      B.add(Out.type(I), B.getInt64(map_type::Literal));
      B.set(Out.fate(I), B.getInt64(Verdicts::Ignore));
    });
  };
  auto Decide = [&](Value *I) {
    Value *Found = B.CreateCall(Judge, {B.arg(0), B.arg(1), Device, I});
    Value *IsTrusted =
        B.CreateOr(IsVouched, B.CreateNot(L.has(I, NeedsSummary)));
    Value *IsSure = B.CreateAnd(IsTrusted, B.is(Found, Alone));
    if (DropsCopies)
      B.when(IsSure, [&] { DropCopies(I); });
    Value *Type = B.get(Out.type(I));
    Value *StaysAsSent = B.CreateAnd(
        {IsSure, L.has(I, IsUnwritten), B.hasAny(Type, map_type::To)});
    Value *IsOfUse = B.CreateOr(StaysAsSent, B.hasAny(Type, map_type::From));
    B.when(B.CreateAnd({IsOfUse, Around.HasPlainLibrary, L.has(I, IsKeepable),
                        B.CreateNot(B.is(Found, Tangled))}),
           [&] { B.set(Out.fate(I), B.getInt64(Verdicts::Keep)); });
  };
  B.forEach(L.Maps.getCount(), [&](Value *I) {
    Value *HasBytes = B.CreateICmpSGT(L.Maps.createSize(I), B.getInt64(0));
    Value *Type = L.get(I, TypeColumn), *Base = L.Maps.createBase(I);
    Value *Pointer = B.CreateSelect(L.has(I, HasPointer), Base, B.getInt64(0));
    Value *Fate =
        B.CreateSelect(B.CreateAnd(HasBytes, L.has(I, MapsMemory)),
                       B.getInt64(Verdicts::Map), B.getInt64(Verdicts::Point));
    Fate = B.CreateSelect(B.is(L.get(I, TraitsColumn), 0),
                          B.getInt64(Verdicts::Ignore), Fate);
    B.set(Out.type(I), Type);
    B.set(Out.fate(I), Fate);
    B.set(Out.pointer(I), Pointer);
    B.when(B.CreateAnd({HasDevice, Around.HasSeparateMemory, HasBytes,
                        L.has(I, IsCandidate)}),
           [&] { Decide(I); });
  });
  return B.finish(Device);
}

static uint64_t getTraits(const Buffer &B) {
  if (B.Kind == MapEntry::Literal)
    return B.Parameter && B.getConstantSize().value_or(sizeof(uint64_t)) ==
                              sizeof(uint64_t)
               ? MayBeAddress
               : 0;
  uint64_t Traits = B.Kind == MapEntry::Attachment ? IsAttachment : MapsMemory;
  for (auto [Holds, Which] :
       {std::pair(B.HasPointer, HasPointer),
        {B.isKeepable() || B.dropsCopyIn() || B.dropsCopyBack(), IsCandidate},
        {B.isKeepable(), IsKeepable},
        {B.NeedsSummary, NeedsSummary},
        {!B.Writes, IsUnwritten},
        {B.isUntouched(), IsUntouched},
        {B.dropsCopyBack(), DropsCopyBack},
        {B.CountEntry.has_value(), HasCount}})
    Traits |= Holds ? Which : 0;
  return Traits;
}

Narrower::Decision Narrower::narrow(IRBuilderBase &B, const Launch &L) {
  if (!Narrow)
    Narrow = createNarrow();
  SmallVector<uint64_t> Rows;
  for (const Buffer &Entry : L.Buffers)
    Rows.append({Entry.Type, getTraits(Entry), Entry.FilledBytes,
                 Entry.CountEntry.value_or(0)});
  Constant *Contents = ConstantDataArray::get(M.getContext(), Rows);
  auto *Table = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Contents,
                                   "slipstream.maps");
  Table->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);

  Value *IsVouched = B.getFalse();
  if (any_of(L.Buffers, [](const Buffer &E) { return E.NeedsSummary; }))
    IsVouched = Copies.createCheck(B, L.Kernel, L.Launched);
  Value *Out = createEntryAlloca(
      *L.Call->getFunction(),
      Verdicts::getType(M.getContext(), L.Buffers.size()), "verdicts");
  Value *Device = B.CreateCall(Narrow,
                               {L.Maps.getSite().getArguments(), Table,
                                L.Maps.getSite().getDevice(), Out, IsVouched},
                               "device");
  if (DropsCopies && L.isNarrowed())
    L.Maps.createTypesStore(B, Out);
  return {Out, Device};
}
