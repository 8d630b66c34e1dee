//===- Plugin.cpp - The plugin's entry point ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Also owns `-slipstream=`, which gives the parameters of `slipstream<...>` to
/// tools that build their own pipeline, such as clang and the device link.
///
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "Support/Compat.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace slipstream;

static PipelineOptions CommandLineOptions;

namespace {
/// Applies each occurrence as it is read, so that a mistake stops the tool.
struct ParametersParser : cl::parser<std::string> {
  using parser::parser;

  bool parse(cl::Option &Option, StringRef, StringRef Text, std::string &) {
    if (Error E = parseParameters(Text, CommandLineOptions.parameters()))
      return Option.error(toString(std::move(E)));
    return false;
  }
};
} // namespace

static cl::opt<std::string, /*ExternalStorage=*/false, ParametersParser>
    Parameters("slipstream", cl::value_desc("parameters"),
               cl::desc("Slipstream's parameters; 'help' lists them"));

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "Slipstream";
  Info.PluginVersion = SLIPSTREAM_VERSION;
  Info.RegisterPassBuilderCallbacks = [](PassBuilder &PB) {
    registerSlipstream(PB, CommandLineOptions);
  };
  return Info;
}
