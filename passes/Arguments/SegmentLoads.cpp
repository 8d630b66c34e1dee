//===- SegmentLoads.cpp - Few loads for many arguments --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/SegmentLoads.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/MDBuilder.h"
#include <map>

using namespace llvm;
using namespace slipstream;

static constexpr uint64_t WordBytes = 4, MaxWords = 16;
static constexpr Align SegmentAlign = Align::Constant<16>();

/// The attributes of pointers, with the metadata that says the same of a load.
static constexpr std::pair<Attribute::AttrKind, unsigned> PointerFacts[] = {
    {Attribute::NonNull, LLVMContext::MD_nonnull},
    {Attribute::Dereferenceable, LLVMContext::MD_dereferenceable},
    {Attribute::DereferenceableOrNull, LLVMContext::MD_dereferenceable_or_null},
    {Attribute::Alignment, LLVMContext::MD_align}};

namespace {
struct Words {
  uint64_t Begin, End;

  uint64_t size() const { return End - Begin; }
};

/// One load, and the fields that it serves.
struct Fetch {
  Words Range;
  ArrayRef<SegmentField> Fields;
};

class FieldLoader {
public:
  FieldLoader(IRBuilderBase &B, Value &Segment)
      : B(B), Segment(Segment), DL(B.GetInsertBlock()->getDataLayout()) {}

  bool canShare(const SegmentField &Field) const;
  /// The fewest loads that cover \p Fields, which are in order.
  SmallVector<Fetch> plan(ArrayRef<SegmentField> Fields, uint64_t Limit) const;
  void loadAlone(const SegmentField &Field);
  void loadTogether(const Fetch &F);

private:
  Words getWords(const SegmentField &Field) const {
    uint64_t End = Field.Offset + DL.getTypeStoreSize(Field.Old->getType());
    return {Field.Offset / WordBytes, divideCeil(End, WordBytes)};
  }
  LoadInst *load(Type *Ty, uint64_t Offset);
  Value *extract(Value *Loaded, Words Range, const SegmentField &Field);
  void assumeFacts(Value *V, AttributeSet Facts);

  IRBuilderBase &B;
  Value &Segment;
  const DataLayout &DL;
};
} // namespace

/// Whether a value of type \p Ty can be made from its bits.
static bool isPlain(Type *Ty, const DataLayout &DL) {
  return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
         (Ty->isPointerTy() && !DL.isNonIntegralPointerType(Ty));
}

/// Without `noundef`, a broken attribute gives poison, which no assumption can
/// express.
static bool isSure(AttributeSet Facts) {
  return Facts.hasAttribute(Attribute::NoUndef) ||
         Facts.hasAttribute(Attribute::Dereferenceable);
}

bool FieldLoader::canShare(const SegmentField &Field) const {
  auto Has = [&](Attribute::AttrKind Kind) {
    return Field.Facts.hasAttribute(Kind);
  };
  return isPlain(Field.Old->getType(), DL) &&
         getWords(Field).size() <= MaxWords &&
         (isSure(Field.Facts) ||
          (!Has(Attribute::Range) &&
           none_of(make_first_range(PointerFacts), Has)));
}

/// The words that one instruction loads to cover \p Needed, up to \p Limit.
static std::optional<Words> widen(Words Needed, uint64_t Limit) {
  uint64_t Size = PowerOf2Ceil(Needed.size());
  if (Size <= Limit) {
    uint64_t Begin = std::min(Needed.Begin, Limit - Size);
    return Words{Begin, Begin + Size};
  }
  // The segment's alignment lets the back end add the fourth.
  if (Needed.size() == 3)
    return Needed;
  return std::nullopt;
}

SmallVector<Fetch> FieldLoader::plan(ArrayRef<SegmentField> Fields,
                                     uint64_t Limit) const {
  // The best plan for the fields from each one on: its cost in loads and then
  // in words, and its first load.
  using Cost = std::pair<uint64_t, uint64_t>;
  SmallVector<std::pair<Cost, Fetch>> Best(Fields.size() + 1);
  for (size_t First = Fields.size(); First--;) {
    Words Needed = getWords(Fields[First]);
    Needed.End = Needed.Begin;
    uint64_t Used = 0;
    for (size_t Last = First; Last < Fields.size(); ++Last) {
      Words Next = getWords(Fields[Last]);
      if (Next.End > Needed.End)
        Used += Next.End -
                std::max(Next.Begin, std::exchange(Needed.End, Next.End));
      if (Needed.size() > MaxWords)
        break;
      // Each word takes a register, so at least half have to be of use.
      std::optional<Words> Range =
          Last == First ? Needed : widen(Needed, Limit / WordBytes);
      if (!Range || Range->size() > 2 * Used)
        continue;
      Cost Rest = Best[Last + 1].first;
      Cost Total = {Rest.first + 1, Rest.second + Range->size()};
      if (Last == First || Total <= Best[First].first)
        Best[First] = {Total, {*Range, Fields.slice(First, Last + 1 - First)}};
    }
  }
  SmallVector<Fetch> Plan;
  for (size_t N = 0; N < Fields.size(); N += Plan.back().Fields.size())
    Plan.push_back(Best[N].second);
  return Plan;
}

LoadInst *FieldLoader::load(Type *Ty, uint64_t Offset) {
  Value *Address =
      Offset ? B.CreateInBoundsPtrAdd(&Segment, B.getInt64(Offset)) : &Segment;
  LoadInst *Load =
      B.CreateAlignedLoad(Ty, Address, commonAlignment(SegmentAlign, Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

static void replace(const SegmentField &Field, Value *New) {
  if (Field.Old->hasName())
    New->setName(Field.Old->getName() + ".value");
  Field.Old->replaceAllUsesWith(New);
}

static void setFacts(LoadInst &Load, AttributeSet Facts) {
  LLVMContext &Context = Load.getContext();
  MDBuilder Builder(Context);
  if (Facts.hasAttribute(Attribute::NoUndef))
    Load.setMetadata(LLVMContext::MD_noundef, MDNode::get(Context, {}));
  if (Attribute Range = Facts.getAttribute(Attribute::Range); Range.isValid())
    Load.setMetadata(LLVMContext::MD_range,
                     Builder.createRange(Range.getRange().getLower(),
                                         Range.getRange().getUpper()));
  for (auto [Kind, MetadataKind] : PointerFacts) {
    if (!Facts.hasAttribute(Kind) || !Load.getType()->isPointerTy())
      continue;
    SmallVector<Metadata *, 1> Operands;
    if (Attribute::isIntAttrKind(Kind))
      Operands.push_back(Builder.createConstant(
          ConstantInt::get(Type::getInt64Ty(Context),
                           Facts.getAttribute(Kind).getValueAsInt())));
    Load.setMetadata(MetadataKind, MDNode::get(Context, Operands));
  }
}

void FieldLoader::loadAlone(const SegmentField &Field) {
  Type *Ty = Field.Old->getType();
  if (isPlain(Ty, DL) &&
      (Field.Offset % WordBytes || DL.getTypeSizeInBits(Ty) < 8 * WordBytes))
    return loadTogether({getWords(Field), Field});
  // A parameter of three elements has the room of four.
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (Vector && Vector->getNumElements() == 3 && isa<Argument>(Field.Old)) {
    Type *Four = FixedVectorType::get(Vector->getElementType(), 4);
    if (DL.getTypeStoreSize(Four) <= DL.getTypeAllocSize(Ty))
      return replace(
          Field, B.CreateShuffleVector(load(Four, Field.Offset), {0, 1, 2}));
  }
  LoadInst *Load = load(Ty, Field.Offset);
  setFacts(*Load, Field.Facts);
  replace(Field, Load);
}

Value *FieldLoader::extract(Value *Loaded, Words Range,
                            const SegmentField &Field) {
  Words Own = getWords(Field);
  uint64_t Index = Own.Begin - Range.Begin;
  Value *V = Loaded;
  if (Own.size() < Range.size())
    V = Own.size() == 1 ? B.CreateExtractElement(V, Index)
                        : B.CreateShuffleVector(
                              V, createSequentialMask(Index, Own.size(), 0));
  Type *Ty = Field.Old->getType();
  uint64_t Bits = DL.getTypeSizeInBits(Ty),
           AllBits = 8 * WordBytes * Own.size();
  if (Bits < AllBits) {
    V = B.CreateBitCast(V, B.getIntNTy(AllBits));
    if (uint64_t Skipped = Field.Offset % WordBytes)
      V = B.CreateLShr(V, 8 * Skipped);
    V = B.CreateTrunc(V, B.getIntNTy(Bits));
  }
  if (!Ty->isPointerTy())
    return B.CreateBitCast(V, Ty);
  // The host has no stack or shared address to pass.
  Type *Known = Ty->getPointerAddressSpace()
                    ? Ty
                    : B.getPtrTy(GPUTarget::GlobalAddressSpace);
  return B.CreateAddrSpaceCast(
      B.CreateIntToPtr(B.CreateBitCast(V, B.getIntNTy(Bits)), Known), Ty);
}

void FieldLoader::assumeFacts(Value *V, AttributeSet Facts) {
  if (!isSure(Facts))
    return;
  if (Facts.hasAttribute(Attribute::Range) && V->getType()->isIntegerTy()) {
    const ConstantRange &Range =
        Facts.getAttribute(Attribute::Range).getRange();
    B.CreateAssumption(
        B.CreateICmpULT(B.CreateSub(V, B.getInt(Range.getLower())),
                        B.getInt(Range.getUpper() - Range.getLower())));
  }
  SmallVector<OperandBundleDef, 4> Bundles;
  for (Attribute::AttrKind Kind : make_first_range(PointerFacts)) {
    if (!Facts.hasAttribute(Kind))
      continue;
    SmallVector<Value *, 2> Operands = {V};
    if (Attribute::isIntAttrKind(Kind))
      Operands.push_back(B.getInt64(Facts.getAttribute(Kind).getValueAsInt()));
    Bundles.emplace_back(Attribute::getNameFromAttrKind(Kind).str(), Operands);
  }
  if (!Bundles.empty())
    B.CreateAssumption(B.getTrue(), Bundles);
}

void FieldLoader::loadTogether(const Fetch &F) {
  Type *Ty = B.getInt32Ty();
  if (F.Range.size() > 1)
    Ty = FixedVectorType::get(Ty, F.Range.size());
  Value *Loaded = load(Ty, F.Range.Begin * WordBytes);
  for (const SegmentField &Field : F.Fields) {
    Value *V = extract(Loaded, F.Range, Field);
    assumeFacts(V, Field.Facts);
    replace(Field, V);
  }
}

unsigned slipstream::loadFields(IRBuilderBase &B, Value &Segment,
                                ArrayRef<SegmentField> Fields, uint64_t Limit,
                                bool Wide) {
  FieldLoader Loader(B, Segment);
  std::multimap<uint64_t, SegmentField> ByOffset;
  for (const SegmentField &Field : Fields)
    if (Wide && Loader.canShare(Field))
      ByOffset.emplace(Field.Offset, Field);
    else
      Loader.loadAlone(Field);
  SmallVector<SegmentField> Shared(make_second_range(ByOffset));
  SmallVector<Fetch> Plan = Loader.plan(Shared, Limit);
  for (const Fetch &F : Plan)
    if (F.Fields.size() == 1)
      Loader.loadAlone(F.Fields.front());
    else
      Loader.loadTogether(F);
  return Fields.size() - Shared.size() + Plan.size();
}
