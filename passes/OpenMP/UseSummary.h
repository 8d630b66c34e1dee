//===- UseSummary.h - What kernels do with their buffers --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The second message from each device image to the host's compile: which of a
/// kernel's buffers it reads, writes and fills. docs/transfers.md has the
/// format.
///
/// It describes this file's copy of each kernel. `Census` finds out whether
/// that is the one that runs.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_USESUMMARY_H
#define SLIPSTREAM_OPENMP_USESUMMARY_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace slipstream {

/// A kernel writes each of the first Bytes * count bytes behind a parameter.
struct Fill {
  /// The claim holds for counts from 1 to this.
  static constexpr uint64_t MaxCount = 1 << 30;

  /// The parameter whose 64 bits are the count, or 0 for a count of 1.
  unsigned CountParameter = 0;
  uint32_t Bytes = 0;

  bool operator==(const Fill &) const = default;
};

/// What may happen through one parameter, by way of any pointer based on it.
struct ParameterUse {
  bool Reads = true, Writes = true;
  /// Only set if it does not read.
  std::optional<Fill> Fills;
  /// It only counts as read and written, because the pointer goes out of view.
  bool Leaks = false;
};

/// By parameter, the runtime's own included.
using KernelUses = llvm::SmallVector<ParameterUse>;
/// By the kernel's symbol.
using UseSummary = llvm::StringMap<KernelUses>;

std::string printUses(const UseSummary &Summary);
llvm::Expected<UseSummary> parseUses(llvm::StringRef Text);

/// Equal for equal uses, and never 0.
uint32_t hashUses(const KernelUses &Uses);

bool hasPublishedUses(const llvm::Module &Device);
void publishUses(llvm::Module &Device, const UseSummary &Summary);

/// What holds in every image that \p Host embeds.
llvm::Expected<UseSummary> readUses(const llvm::Module &Host);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_USESUMMARY_H
