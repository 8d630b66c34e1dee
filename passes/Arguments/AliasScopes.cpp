//===- AliasScopes.cpp - `noalias` without the parameter ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/AliasScopes.h"
#include "Support/Compat.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace slipstream;

/// Bounds the walk from an address to its object.
static constexpr unsigned MaxDepth = 32;

namespace {
struct Scope {
  const Argument *Parameter;
  MDNode *Node;
  /// Even with `nocapture`, which allows copies that end with the kernel.
  bool IsCaptured;
};

/// The memory that an instruction may touch.
struct Reach {
  SmallVector<const Value *, 4> Objects;
  /// It may also follow any pointer that has escaped.
  bool IsOpen = false;
};
} // namespace

static std::optional<Reach> getReach(const Instruction &I) {
  Reach Result;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call) {
    std::optional<MemoryLocation> Place = MemoryLocation::getOrNone(&I);
    if (!Place)
      return std::nullopt;
    getUnderlyingObjects(Place->Ptr, Result.Objects, nullptr, MaxDepth);
    return Result;
  }
  Result.IsOpen = !Call->onlyAccessesArgMemory();
  // Across a barrier, other threads write through the very same parameter.
  if (Call->doesNotAccessMemory() || Call->onlyAccessesInaccessibleMemory() ||
      (Result.IsOpen && !Call->hasFnAttr(Attribute::NoSync)))
    return std::nullopt;
  for (const Value *Operand : Call->data_ops())
    if (Operand->getType()->isPointerTy())
      getUnderlyingObjects(Operand, Result.Objects, nullptr, MaxDepth);
    else if (Operand->getType()->isPtrOrPtrVectorTy())
      return std::nullopt;
  return Result;
}

static bool mayBeBasedOn(const Value &Object, const Scope &S) {
  if (isa<Argument, AllocaInst, Constant>(Object))
    return &Object == S.Parameter;
  return S.IsCaptured || !isEscapeSource(&Object);
}

static void append(Instruction &I, unsigned Kind, ArrayRef<Metadata *> Nodes) {
  if (!Nodes.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind),
                                      MDNode::get(I.getContext(), Nodes)));
}

static void annotate(Instruction &I, const Reach &R, ArrayRef<Scope> Scopes) {
  SmallVector<Metadata *> Inside, Outside;
  for (const Scope &S : Scopes)
    if (is_contained(R.Objects, S.Parameter))
      Inside.push_back(S.Node);
    else if (!(R.IsOpen && S.IsCaptured) &&
             none_of(R.Objects,
                     [&](const Value *V) { return mayBeBasedOn(*V, S); }))
      Outside.push_back(S.Node);
  append(I, LLVMContext::MD_noalias, Outside);

  // An access is in its scopes only if it can be nowhere else.
  auto HasScope = [&](const Value *V) {
    return any_of(Scopes, [&](const Scope &S) { return S.Parameter == V; });
  };
  if (R.IsOpen || Inside.empty() || !all_of(R.Objects, HasScope))
    return;
  append(I, LLVMContext::MD_alias_scope, Inside);
  // Nothing writes what is both `noalias` and `readonly`.
  auto *Load = dyn_cast<LoadInst>(&I);
  if (Load && Load->isSimple() && all_of(R.Objects, [](const Value *V) {
        return cast<Argument>(V)->onlyReadsMemory();
      }))
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(I.getContext(), {}));
}

void slipstream::addAliasScopes(Function &Kernel,
                                ArrayRef<Argument *> Parameters) {
  if (Parameters.empty())
    return;
  MDBuilder Builder(Kernel.getContext());
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain(Kernel.getName());
  SmallVector<Scope> Scopes;
  for (Argument *Parameter : Parameters)
    Scopes.push_back(
        {Parameter,
         Builder.createAnonymousAliasScope(Domain, Parameter->getName()),
         compat::mayBeCaptured(*Parameter)});
  for (Instruction &I : instructions(Kernel))
    if (std::optional<Reach> R = getReach(I))
      annotate(I, *R, Scopes);
}
