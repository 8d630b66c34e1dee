//===- Summary.h - What the device tells the host ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// clang compiles a file for each device first, and hands the finished images
/// to the host's compile. A summary in each image says how its kernels are best
/// launched. docs/launches.md has the format.
///
/// Kernels are `weak_odr`, so the copy that runs may come from another file,
/// built with other flags or without the plugin. Advice therefore either suits
/// every copy, or names an entry that only the plugin defines.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_SUMMARY_H
#define SLIPSTREAM_OPENMP_SUMMARY_H

#include "OpenMP/Signature.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace slipstream {

/// The length of a loop that the host does not know of. It only sizes the grid.
struct GridAdvice {
  /// A guess, for want of a better one.
  unsigned Iterations = 1;
  /// If not 0, the parameter whose low \p Bits bits are a better one.
  unsigned Parameter = 0, Bits = 0;
};

/// For a flat loop of short iterations, which any grid may share in any way.
struct SmallLaunchAdvice {
  /// Up to this many iterations, each thread is to take two.
  unsigned MaxIterations = 1;
  /// The threads of a full block.
  unsigned BlockSize = 1;
};

struct LaunchAdvice {
  /// If not empty, a kernel to launch instead, which takes the same arguments
  /// and has a block size of its own.
  std::string Entry;
  /// How many iterations of the kernel's outermost loop fill a block.
  unsigned IterationsPerBlock = 1;
  /// Set if Entry runs its one team on any grid.
  std::optional<GridAdvice> Grid;
  std::optional<SmallLaunchAdvice> Small = std::nullopt;
  /// Those of the kernel's packed entries, the best first.
  std::vector<Signature> Signatures = {};
};

/// By the kernel's symbol.
using KernelSummary = llvm::StringMap<LaunchAdvice>;

std::string printSummary(const KernelSummary &Summary);
llvm::Expected<KernelSummary> parseSummary(llvm::StringRef Text);

/// The advice on which both agree.
KernelSummary intersect(const KernelSummary &A, const KernelSummary &B);

/// Leaves \p Summary in the image that \p Device becomes. It replaces the
/// module's earlier one.
void publishSummary(llvm::Module &Device, const KernelSummary &Summary);

/// What has been published in \p Device so far.
KernelSummary getPublishedSummary(const llvm::Module &Device);

/// What every image that \p Host embeds confirms. An image without a summary
/// confirms nothing; one whose summary cannot be read is an error.
llvm::Expected<KernelSummary> readSummary(const llvm::Module &Host);

/// Carries any other message, in a symbol that starts with \p Prefix.
/// There is a text for each image, which is empty if it has no such message.
void publishText(llvm::Module &Device, llvm::StringRef Prefix,
                 llvm::StringRef Text);
llvm::StringRef getPublishedText(const llvm::Module &Device,
                                 llvm::StringRef Prefix);
llvm::Expected<std::vector<std::string>> readTexts(const llvm::Module &Host,
                                                   llvm::StringRef Prefix);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_SUMMARY_H
