//===- Texts.cpp - Fuzzes the parsers of a device's messages --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The input is tried as a kernel summary and as a description of buffers.
///
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "OpenMP/UseSummary.h"
#include "RoundTrip.h"

using namespace llvm;
using namespace slipstream;

template <auto Parse, auto Print>
static Expected<std::string> parseAndPrint(StringRef Text) {
  auto Parsed = Parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  return Print(*Parsed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text = toStringRef(ArrayRef(Data, Size));
  checkRoundTrip(Text, parseAndPrint<parseSummary, printSummary>);
  checkRoundTrip(Text, parseAndPrint<parseUses, printUses>);
  return 0;
}
