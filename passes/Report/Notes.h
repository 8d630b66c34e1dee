//===- Notes.h - What passes tell the report --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The pass that decides something about a kernel knows why, and notes it here
/// for the kernel's line of the report. Notes are named metadata, which no
/// optimization looks at, and exist only while a report is being made.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_REPORT_NOTES_H
#define SLIPSTREAM_REPORT_NOTES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"
#include <map>
#include <string>

namespace slipstream {

/// The parts of a kernel's line, in their order.
enum class Topic {
  Place,
  Mapping,
  Runtime,
  Refusal,
  Simd,
  Locals,
  Transfers,
  Reduction,
};

/// Has \p M keep notes from now on.
void startNotes(llvm::Module &M);
bool takesNotes(const llvm::Module &M);

/// Replaces any earlier note on that topic. Does nothing unless takesNotes().
void addNote(llvm::Module &M, llvm::StringRef Kernel, Topic On,
             const llvm::Twine &Text);

using KernelNotes = std::map<Topic, llvm::StringRef>;

/// By the kernel's symbol, in the order of their first notes.
llvm::MapVector<llvm::StringRef, KernelNotes> readNotes(const llvm::Module &M);
void eraseNotes(llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_REPORT_NOTES_H
