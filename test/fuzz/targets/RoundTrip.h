//===- RoundTrip.h - What is parsed can be printed --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_TEST_FUZZ_TARGETS_ROUNDTRIP_H
#define SLIPSTREAM_TEST_FUZZ_TARGETS_ROUNDTRIP_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

namespace slipstream {

/// Aborts if \p ParseAndPrint accepts \p Text, but rejects or changes its own
/// output.
inline void
checkRoundTrip(llvm::StringRef Text,
               llvm::Expected<std::string> ParseAndPrint(llvm::StringRef)) {
  std::optional<std::string> Printed = expectedToOptional(ParseAndPrint(Text));
  if (Printed && expectedToOptional(ParseAndPrint(*Printed)) != Printed)
    llvm::report_fatal_error("cannot read back: " + llvm::Twine(*Printed));
}

} // namespace slipstream

#endif // SLIPSTREAM_TEST_FUZZ_TARGETS_ROUNDTRIP_H
