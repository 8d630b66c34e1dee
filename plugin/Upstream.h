//===- Upstream.h - Skip openmp-opt -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// On the host and on GPUs, Slipstream runs instead of `openmp-opt` and
/// `openmp-opt-cgscc`. A plugin cannot take a pass out of a pipeline, but its
/// instrumentation can veto one. Two markers bracket each default pipeline and
/// the veto holds only between them, so a pass that the user names still runs.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_PLUGIN_UPSTREAM_H
#define SLIPSTREAM_PLUGIN_UPSTREAM_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"
#include <memory>

namespace slipstream {

/// Whether upstream's passes are being skipped. There is one for each pass
/// builder, because ThinLTO runs several pipelines at once.
using UpstreamVeto = std::shared_ptr<bool>;

/// Without \p Callbacks, the veto has no effect.
UpstreamVeto
registerUpstreamVeto(llvm::PassInstrumentationCallbacks *Callbacks);

struct SkipUpstreamPass : llvm::PassInfoMixin<SkipUpstreamPass> {
  explicit SkipUpstreamPass(UpstreamVeto Veto) : Veto(std::move(Veto)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  UpstreamVeto Veto;
};

struct AllowUpstreamPass : llvm::PassInfoMixin<AllowUpstreamPass> {
  explicit AllowUpstreamPass(UpstreamVeto Veto) : Veto(std::move(Veto)) {}
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  UpstreamVeto Veto;
};

} // namespace slipstream

#endif // SLIPSTREAM_PLUGIN_UPSTREAM_H
