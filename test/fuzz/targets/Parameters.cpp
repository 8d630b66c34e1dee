//===- Parameters.cpp - Fuzzes the parameter parser -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What any pass accepts must print as text that it reads back the same.
///
//===----------------------------------------------------------------------===//

#include "Arguments/ParamArguments.h"
#include "Arguments/PreloadArguments.h"
#include "Device/General/ConvertSPMD.h"
#include "Device/General/Deglobalize.h"
#include "Device/General/FoldQueries.h"
#include "Device/General/ReleaseRuntime.h"
#include "Device/General/RemoveBarriers.h"
#include "Device/General/ShareCaptures.h"
#include "Pipeline.h"
#include "Report/Report.h"
#include "RoundTrip.h"

using namespace llvm;
using namespace slipstream;

template <typename OptionsT>
static Expected<std::string> parseAndPrint(StringRef Text) {
  Expected<OptionsT> Options = parseOptions<OptionsT>(Text);
  if (!Options)
    return Options.takeError();
  std::string Printed;
  raw_string_ostream OS(Printed);
  printParameters(OS, Options->parameters());
  return Printed;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text = toStringRef(ArrayRef(Data, Size));
#define MODULE_PASS_WITH_PARAMS(NAME, CLASS, OPTIONS, HELP)                    \
  checkRoundTrip(Text, parseAndPrint<OPTIONS>);
#include "PassRegistry.def"
  return 0;
}
