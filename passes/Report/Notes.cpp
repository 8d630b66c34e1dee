//===- Notes.cpp - What passes tell the report ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Notes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral NotesName = "slipstream.notes";

void slipstream::startNotes(Module &M) {
  M.getOrInsertNamedMetadata(NotesName);
}

bool slipstream::takesNotes(const Module &M) {
  return M.getNamedMetadata(NotesName);
}

void slipstream::addNote(Module &M, StringRef Kernel, Topic On,
                         const Twine &Text) {
  LLVMContext &Context = M.getContext();
  if (NamedMDNode *Notes = M.getNamedMetadata(NotesName))
    Notes->addOperand(
        MDNode::get(Context, {MDString::get(Context, Kernel),
                              MDString::get(Context, itostr(to_underlying(On))),
                              MDString::get(Context, Text.str())}));
}

MapVector<StringRef, KernelNotes> slipstream::readNotes(const Module &M) {
  MapVector<StringRef, KernelNotes> Kernels;
  if (!takesNotes(M))
    return Kernels;
  for (const MDNode *Note : M.getNamedMetadata(NotesName)->operands()) {
    SmallVector<StringRef, 3> Fields;
    for (const MDOperand &Field : Note->operands())
      if (const auto *Text = dyn_cast_or_null<MDString>(Field))
        Fields.push_back(Text->getString());
    if (int On = 0; Fields.size() == 3 && to_integer(Fields[1], On))
      Kernels[Fields[0]][static_cast<Topic>(On)] = Fields[2];
  }
  return Kernels;
}

void slipstream::eraseNotes(Module &M) {
  if (NamedMDNode *Notes = M.getNamedMetadata(NotesName))
    M.eraseNamedMetadata(Notes);
}
