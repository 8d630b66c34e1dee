//===- Images.cpp - Fuzzes the reader of embedded images ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The input is the images of a host module, separated by `|||`. One that
/// starts with `{` stands for bitcode that holds this text.
///
/// Bitcode and the container are always well formed, because LLVM's readers of
/// both trust them.
///
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "OpenMP/UseSummary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace slipstream;

static std::string createBitcode(StringRef Text, LLVMContext &Context) {
  Module Device("device", Context);
  for (StringRef Prefix : {"__slipstream_summary_", "__slipstream_uses_"})
    publishText(Device, Prefix, Text);
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(Device, OS);
  return Bitcode;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  LLVMContext Context;
  Module Host("host", Context);
  for (StringRef Bytes : split(toStringRef(ArrayRef(Data, Size)), "|||")) {
    if (identify_magic(Bytes) == file_magic::bitcode)
      return -1;
    object::OffloadBinary::OffloadingImage Image{};
    Image.Image = MemoryBuffer::getMemBufferCopy(
        Bytes.starts_with("{") ? createBitcode(Bytes, Context) : Bytes.str());
    embedBufferInModule(Host, {object::OffloadBinary::write(Image), "image"},
                        ".llvm.offloading");
  }
  consumeError(readSummary(Host).takeError());
  consumeError(readUses(Host).takeError());
  return 0;
}
