//===- Residents.cpp - Buffers that stay on a device ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Residents.h"
#include "OpenMP/DataCalls.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// A table is these i64s.
enum TableField {
  Count,
  /// All residents lie between these addresses.
  Low,
  High,
  DeviceNumber,
  Bytes,
  /// The most bytes that one launch has mapped.
  Peak,
  /// Counts launches.
  Clock,
  /// The address of a record for each resident, or 0. They are on the heap, as
  /// deep recursion must not run out of stack.
  Records,
  NumTableFields
};
enum RecordField {
  Begin,
  Size,
  /// The last launch that used it.
  Stamp,
  /// 0 if clean. Else 1, plus the reads that may still fetch just their bytes.
  Dirt,
  NumRecordFields
};

struct TableView {
  Value *at(TableField Field) const {
    return B.CreateConstInBoundsGEP1_64(B.getInt64Ty(), Table, Field);
  }
  Value *at(Value *K, RecordField Field) const {
    Value *First = getRecords();
    Value *Record = B.CreateMul(K, B.getInt64(NumRecordFields));
    return B.CreateInBoundsGEP(B.getInt64Ty(), First,
                               B.CreateAdd(Record, B.getInt64(Field)));
  }
  Value *getRecords() const { return B.CreateLoad(B.getPtrTy(), at(Records)); }
  template <typename... Ts> Value *get(Ts... Place) const {
    return B.CreateLoad(B.getInt64Ty(), at(Place...));
  }
  void set(TableField Field, Value *V) const { B.CreateStore(V, at(Field)); }
  void set(Value *K, RecordField Field, Value *V) const {
    B.CreateStore(V, at(K, Field));
  }
  AddressRange getRange(Value *K) const {
    Value *First = get(K, Begin);
    return AddressRange::create(B, First, get(K, Size));
  }
  Value *isIdle(Value *K) const {
    Value *Now = get(Clock);
    return B.CreateICmpNE(get(K, Stamp), Now);
  }

  IRBuilderBase &B;
  Value *Table;
};
} // namespace

/// A loop that prints a few elements should not fetch the whole array, and one
/// that reads them all should not fetch them one by one.
static constexpr uint64_t MaxPartialReads = 2, MinPartialRatio = 16;

Residents::Residents(Module &M, uint64_t Budget) : M(M), Budget(Budget) {
  IRBuilder<> B(M.getContext());
  Void = B.getVoidTy();
  I1 = B.getInt1Ty();
  I64 = B.getInt64Ty();
  Ptr = B.getPtrTy();
}

/// void (ptr table, i64 resident). The last one takes its place.
Function *Residents::createDropHelper() {
  HelperBuilder B(M, "drop", Void, {Ptr, I64});
  TableView T{B, B.arg(0)};
  Value *K = B.arg(1), *First = T.get(K, Begin), *Length = T.get(K, Size);
  Value *Type = B.CreateSelect(B.is(T.get(K, Dirt), 0), B.getInt64(0),
                               B.getInt64(map_type::From));
  createDataCall(B, DataAction::Exit, T.get(DeviceNumber), First, Length, Type);
  T.set(Bytes, B.CreateSub(T.get(Bytes), Length));
  Value *Last = B.CreateSub(T.get(Count), B.getInt64(1));
  T.set(Count, Last);
  for (RecordField Field : {Begin, Size, Stamp, Dirt})
    T.set(K, Field, T.get(Last, Field));
  return B.finish();
}

/// void (ptr table, i64 begin, i64 end, i1 writes)
Function *Residents::createTouchHelper() {
  HelperBuilder B(M, "touch", Void, {Ptr, I64, I64, I1});
  TableView T{B, B.arg(0)};
  AddressRange Touched{B.arg(1), B.arg(2)};
  auto Fetch = [&](Value *K, AddressRange Whole) {
    Value *First =
        B.CreateBinaryIntrinsic(Intrinsic::umax, Whole.Begin, Touched.Begin);
    Value *Length = B.CreateSub(
        B.CreateBinaryIntrinsic(Intrinsic::umin, Whole.End, Touched.End),
        First);
    Value *All = T.get(K, Size),
          *Left = B.CreateSub(T.get(K, Dirt), B.getInt64(1));
    Value *IsShort =
        B.CreateICmpULE(Length, B.CreateUDiv(All, B.getInt64(MinPartialRatio)));
    Value *IsPartial = B.CreateAnd(IsShort, B.CreateIsNotNull(Left));
    T.set(K, Dirt, B.CreateSelect(IsPartial, Left, B.getInt64(0)));
    First = B.CreateSelect(IsPartial, First, Whole.Begin);
    Length = B.CreateSelect(IsPartial, Length, All);
    createDataCall(B, DataAction::Update, T.get(DeviceNumber), First, Length,
                   B.getInt64(map_type::From));
  };
  B.forEach(T.get(Count), [&](Value *K) {
    AddressRange Whole = T.getRange(K);
    B.when(Whole.overlaps(B, Touched), [&] {
      B.when(
          B.arg(3), [&] { B.CreateCall(Drop, {T.Table, K}); },
          [&] {
            B.when(B.CreateIsNotNull(T.get(K, Dirt)), [&] { Fetch(K, Whole); });
          });
    });
  });
  return B.finish();
}

/// void (ptr table)
Function *Residents::createReleaseHelper() {
  HelperBuilder B(M, "release", Void, {Ptr});
  TableView T{B, B.arg(0)};
  B.forEach(T.get(Count), [&](Value *K) { B.CreateCall(Drop, {T.Table, K}); });
  Value *Memory = T.getRecords();
  B.when(B.CreateIsNotNull(Memory),
         [&] { callRoutine(B, "free", Void, Memory); });
  // The program may go on to map more by itself.
  for (TableField Field : {Low, High, Peak, Records})
    T.set(Field, B.getInt64(0));
  return B.finish();
}

/// void (ptr table, i64 bytes, i64 records). Drops the longest idle first.
Function *Residents::createMakeRoomHelper() {
  HelperBuilder B(M, "make_room", Void, {Ptr, I64, I64});
  TableView T{B, B.arg(0)};
  auto IsShort = [&] {
    Value *Limit = B.CreateAdd(T.get(Peak), B.getInt64(Budget));
    Value *OfBytes =
        B.CreateICmpUGT(B.CreateAdd(T.get(Bytes), B.arg(1)), Limit);
    return B.CreateOr(OfBytes,
                      B.CreateICmpUGT(B.CreateAdd(T.get(Count), B.arg(2)),
                                      B.getInt64(Capacity)));
  };
  B.repeatWhile(IsShort, [&] {
    Value *Oldest = B.createVariable(B.getInt64(0));
    Value *Since = B.createVariable(T.get(Clock));
    B.forEach(T.get(Count), [&](Value *K) {
      Value *Used = T.get(K, Stamp);
      B.when(B.CreateICmpULT(Used, B.get(Since)), [&] {
        B.set(Oldest, K);
        B.set(Since, Used);
      });
    });
    Value *Now = T.get(Clock);
    B.returnIf(B.CreateICmpEQ(B.get(Since), Now));
    B.CreateCall(Drop, {T.Table, B.get(Oldest)});
  });
  return B.finish();
}

static void markUsed(HelperBuilder &B, const TableView &T, Value *K,
                     Value *Type) {
  T.set(K, Stamp, T.get(Clock));
  B.when(B.hasAny(Type, map_type::From),
         [&] { T.set(K, Dirt, B.getInt64(1 + MaxPartialReads)); });
}

static void addResident(HelperBuilder &B, const TableView &T, Value *First,
                        Value *Length, Value *Type, Value *Names) {
  Value *Device = T.get(DeviceNumber);
  // One call, so that no other thread sees the mapping without its data.
  createDataCall(B, DataAction::Enter, Device, First, Length,
                 B.CreateAnd(Type, map_type::To), Names);
  auto Record = [&] {
    Value *K = T.get(Count), *End = B.CreateAdd(First, Length);
    Value *Lowest = B.CreateBinaryIntrinsic(Intrinsic::umin, T.get(Low), First);
    T.set(Low, B.CreateSelect(B.is(K, 0), First, Lowest));
    T.set(High, B.CreateBinaryIntrinsic(Intrinsic::umax, T.get(High), End));
    T.set(Count, B.CreateAdd(K, B.getInt64(1)));
    T.set(Bytes, B.CreateAdd(T.get(Bytes), Length));
    T.set(K, Begin, First);
    T.set(K, Size, Length);
    T.set(K, Dirt, B.getInt64(0));
    markUsed(B, T, K, Type);
  };
  // There is no new mapping if memory is unified, or a later part is present.
  B.when(createIsPresent(B, Device, First), Record, [&] {
    createDataCall(B, DataAction::Exit, Device, First, Length, B.getInt64(0));
  });
}

/// void (ptr table, ptr arguments, ptr verdicts, i64 device, i1 adds)
Function *Residents::createAdmitHelper() {
  Function *MakeRoom = createMakeRoomHelper();
  HelperBuilder B(M, "admit", Void, {Ptr, Ptr, Ptr, I64, I1});
  TableView T{B, B.arg(0)};
  MapArrays Maps(B, B.arg(1));
  Verdicts Of(B, B.arg(2), Maps.getCount());
  Value *Device = B.arg(3), *Adds = B.arg(4), *One = B.getInt64(1);
  B.when(B.CreateICmpNE(Device, T.get(DeviceNumber)), [&] {
    B.CreateCall(Release, T.Table);
    T.set(DeviceNumber, Device);
  });
  B.returnIf(B.is(Device, Narrower::NoDevice));
  Value *IsEmpty = B.is(T.get(Count), 0);
  B.returnIf(B.CreateAnd(IsEmpty, B.CreateNot(Adds)));
  T.set(Clock, B.CreateAdd(T.get(Clock), One));

  auto HasFate = [&](Value *I, Verdicts::Fate Fate) {
    return B.is(B.get(Of.fate(I)), Fate);
  };
  auto Settle = [&](Value *I) {
    B.set(Of.fate(I), B.getInt64(Verdicts::Ignore));
  };
  // The bytes that the launch surely maps, those that it may have to allocate,
  // and the number of new residents.
  Value *Mapped = B.createVariable(B.getInt64(0));
  Value *Fresh = B.createVariable(B.getInt64(0));
  Value *Wanted = B.createVariable(B.getInt64(0));

  B.forEach(Maps.getCount(), [&](Value *I) {
    Value *First = Maps.createBegin(I), *Length = Maps.createSize(I);
    B.when(HasFate(I, Verdicts::Keep), [&] {
      B.forEach(T.get(Count), [&](Value *K) {
        B.when(B.CreateAnd({B.CreateICmpEQ(T.get(K, Begin), First),
                            B.CreateICmpEQ(T.get(K, Size), Length)}),
               [&] {
                 markUsed(B, T, K, B.get(Of.type(I)));
                 B.add(Mapped, Length);
                 Settle(I);
               });
      });
    });
  });

  // The launch must not find any other resident.
  auto DropIdle = [&](Value *First, Value *Length) {
    AddressRange Range = AddressRange::create(B, First, Length);
    B.forEach(T.get(Count), [&](Value *K) {
      B.when(B.CreateAnd({T.getRange(K).overlaps(B, Range), T.isIdle(K)}),
             [&] { B.CreateCall(Drop, {T.Table, K}); });
    });
  };
  B.forEach(Maps.getCount(), [&](Value *I) {
    DropIdle(B.get(Of.pointer(I)), B.getInt64(sizeof(uint64_t)));
    Value *First = Maps.createBegin(I), *Length = Maps.createSize(I);
    Value *IsKept = HasFate(I, Verdicts::Keep);
    B.when(HasFate(I, Verdicts::Point), [&] { DropIdle(First, One); });
    B.when(B.CreateOr(IsKept, HasFate(I, Verdicts::Map)), [&] {
      DropIdle(First, Length);
      B.when(
          createIsPresent(B, Device, First), [&] { Settle(I); },
          [&] {
            B.add(Fresh, Length);
            B.when(IsKept, [&] {
              B.add(Mapped, Length);
              B.add(Wanted, B.CreateZExt(Adds, I64));
            });
          });
    });
  });
  Value *Most = T.get(Peak);
  T.set(Peak, B.CreateBinaryIntrinsic(Intrinsic::umax, Most, B.get(Mapped)));
  B.CreateCall(MakeRoom, {T.Table, B.get(Fresh), B.get(Wanted)});

  B.returnIf(B.is(B.get(Wanted), 0));
  B.when(B.CreateIsNull(T.getRecords()), [&] {
    Value *Length = B.getInt64(sizeof(uint64_t) * Capacity * NumRecordFields);
    T.set(Records, callRoutine(B, "malloc", Ptr, Length));
    B.returnIf(B.CreateIsNull(T.getRecords()));
  });
  B.forEach(Maps.getCount(), [&](Value *I) {
    Value *HasRoom = B.CreateICmpULT(T.get(Count), B.getInt64(Capacity));
    B.when(B.CreateAnd(HasRoom, HasFate(I, Verdicts::Keep)), [&] {
      Value *First = Maps.createBegin(I), *Length = Maps.createSize(I);
      Value *Type = B.get(Of.type(I));
      addResident(B, T, First, Length, Type, Maps.createNames(I));
    });
  });
  return B.finish();
}

void Residents::createHelpers() {
  if (Drop)
    return;
  Drop = createDropHelper();
  Touch = createTouchHelper();
  Release = createReleaseHelper();
  Admit = createAdmitHelper();
}

Value *Residents::createTable(Function &F) const {
  AllocaInst *Table =
      createEntryAlloca(F, ArrayType::get(I64, NumTableFields), "residents");
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  B.CreateMemSet(Table, B.getInt8(0), NumTableFields * sizeof(uint64_t),
                 Table->getAlign());
  return Table;
}

void Residents::createAdmit(IRBuilderBase &B, Value *Table, const Launch &L,
                            Narrower::Decision Decided, bool Adds) {
  createHelpers();
  B.CreateCall(Admit, {Table, L.Maps.getSite().getArguments(), Decided.Verdicts,
                       Decided.Device, B.getInt1(Adds)});
}

void Residents::createTouch(Instruction &Before, Value *Table,
                            AddressRange Range, bool Writes) {
  createHelpers();
  IRBuilder<> B(&Before);
  TableView T{B, Table};
  Value *IsNear = Range.overlaps(B, {T.get(Low), T.get(High)});
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      IsNear, &Before, /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
  B.CreateCall(Touch, {Table, Range.Begin, Range.End, B.getInt1(Writes)});
}

void Residents::createRelease(IRBuilderBase &B, Value *Table) {
  createHelpers();
  B.CreateCall(Release, Table);
}
