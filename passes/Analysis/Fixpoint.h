//===- Fixpoint.h - Facts on the Attributor ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the plugin's abstract attributes share. Each holds one fact about a
/// function or an argument. A fact starts at its best, and has
///
///   bool merge(const FactT &)   which only makes it worse, finitely often, and
///   static FactT getWorst()     which is true of any code.
///
/// What has not settled within the limit on iterations becomes the worst.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_FIXPOINT_H
#define SLIPSTREAM_ANALYSIS_FIXPOINT_H

#include "Support/Compat.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/TypeName.h"
#include "llvm/Transforms/IPO/Attributor.h"

namespace slipstream {

template <typename FactT> struct FactState : llvm::AbstractState {
  bool isValidState() const override { return true; }
  bool isAtFixpoint() const override { return IsFixed; }
  llvm::ChangeStatus indicateOptimisticFixpoint() override {
    IsFixed = true;
    return llvm::ChangeStatus::UNCHANGED;
  }
  llvm::ChangeStatus indicatePessimisticFixpoint() override {
    IsFixed = true;
    Fact.merge(FactT::getWorst());
    return llvm::ChangeStatus::CHANGED;
  }

  FactT Fact;
  bool IsFixed = false;
};

/// \p DerivedT has `bool update(Attributor &)`, which says if the fact grew.
template <typename DerivedT, typename FactT>
class FactAttribute
    : public llvm::StateWrapper<FactState<FactT>, llvm::AbstractAttribute> {
public:
  static inline const char ID = 0;

  explicit FactAttribute(const llvm::IRPosition &Position)
      : llvm::StateWrapper<FactState<FactT>, llvm::AbstractAttribute>(
            Position) {}

  static DerivedT &createForPosition(const llvm::IRPosition &Position,
                                     llvm::Attributor &A) {
    return *new (A.Allocator) DerivedT(Position);
  }

  /// Of a function or an argument; null if that is not to be optimized. A new
  /// attribute waits for its turn, so a long chain of calls costs no stack.
  static const FactT *get(llvm::Attributor &A, const llvm::Value &Subject,
                          const llvm::AbstractAttribute *Asker) {
    const auto *AA = A.getOrCreateAAFor<DerivedT>(
        getPosition(Subject), Asker, llvm::DepClassTy::OPTIONAL,
        /*ForceUpdate=*/false, /*UpdateAfterInit=*/false);
    return AA ? &AA->Fact : nullptr;
  }

  /// The same, once the run is over.
  static const FactT *lookUp(llvm::Attributor &A, const llvm::Value &Subject) {
    const auto *AA = A.lookupAAFor<DerivedT>(getPosition(Subject));
    return AA ? &AA->Fact : nullptr;
  }

  llvm::ChangeStatus updateImpl(llvm::Attributor &A) final {
    return static_cast<DerivedT *>(this)->update(A)
               ? llvm::ChangeStatus::CHANGED
               : llvm::ChangeStatus::UNCHANGED;
  }
  compat::AttributeName getName() const final {
    return compat::AttributeName(llvm::getTypeName<DerivedT>());
  }
  const char *getIdAddr() const final { return &ID; }
  const std::string getAsStr(llvm::Attributor *) const final { return ""; }
  void trackStatistics() const final {}

protected:
  FactT getOrWorst(llvm::Attributor &A, const llvm::Value &Subject) const {
    const FactT *Other = get(A, Subject, this);
    return Other ? *Other : FactT::getWorst();
  }

private:
  static llvm::IRPosition getPosition(const llvm::Value &Subject) {
    if (const auto *F = llvm::dyn_cast<llvm::Function>(&Subject))
      return llvm::IRPosition::function(*F);
    return llvm::IRPosition::value(Subject);
  }
};

/// An Attributor that creates one kind of attribute, and so changes no IR.
class Solver {
public:
  /// The attributes may read \p Context, by getContext.
  Solver(llvm::Module &M, llvm::ModuleAnalysisManager &MAM, const char &ID,
         void *Context = nullptr);

  operator llvm::Attributor &() { return A; }
  void run() { A.run(); }

  template <typename ContextT>
  static ContextT &getContext(llvm::Attributor &A) {
    return *static_cast<ContextT *>(
        static_cast<Cache &>(A.getInfoCache()).Context);
  }

private:
  struct Cache : llvm::InformationCache {
    using InformationCache::InformationCache;
    void *Context = nullptr;
  };
  llvm::AttributorConfig configure(unsigned MaxIterations);

  llvm::AnalysisGetter Getter;
  llvm::BumpPtrAllocator Allocator;
  llvm::CallGraphUpdater Updater;
  llvm::SetVector<llvm::Function *> WholeModule;
  llvm::DenseSet<const char *> Allowed;
  Cache Shared;
  llvm::Attributor A;
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_FIXPOINT_H
