//===- Parameters.h - Pass parameters ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Parses, prints and explains the text between the brackets of
/// `pass<flag;no-flag;key=value;O2>`. A pass binds the fields of its options in
/// one table, which drives all three.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_PARAMETERS_H
#define SLIPSTREAM_SUPPORT_PARAMETERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace slipstream {

struct Parameter {
  /// `name` or `no-name`.
  struct Flag {
    bool *Value;
  };
  /// `name=N`.
  struct Number {
    unsigned *Value;
    unsigned Min, Max;
  };
  /// `name=GLOB`, any number of times.
  struct Patterns {
    std::vector<std::string> *Value;
  };
  /// `O0` to `O3`, `Os` or `Oz`.
  struct Level {
    std::optional<llvm::OptimizationLevel> *Value;
  };
  /// `name`, which turns off other parameters' flags.
  struct Clear {
    std::vector<bool *> Flags;
  };

  llvm::StringRef Name;
  std::variant<Flag, Number, Patterns, Level, Clear> Field;
  llvm::StringRef Help;
};

using ParameterTable = llvm::SmallVector<Parameter, 8>;

/// Sets the fields of \p Table from \p Text. Names ignore letter case, and
/// spaces and empty items are passed over.
llvm::Error parseParameters(llvm::StringRef Text,
                            llvm::ArrayRef<Parameter> Table);

/// Prints the fields of \p Table as text that parses back to the same values.
void printParameters(llvm::raw_ostream &OS, llvm::ArrayRef<Parameter> Table);

/// Lists each parameter, with the present value of its field as the default.
void printParameterHelp(llvm::raw_ostream &OS, llvm::ArrayRef<Parameter> Table);

/// Parses any options struct that has a `parameters()` table.
template <typename OptionsT>
llvm::Expected<OptionsT> parseOptions(llvm::StringRef Text) {
  OptionsT Options;
  if (llvm::Error E = parseParameters(Text, Options.parameters()))
    return E;
  return Options;
}

/// Prints `Name<parameters>`.
template <typename OptionsT>
void printPass(llvm::raw_ostream &OS, llvm::StringRef Name, OptionsT Options) {
  OS << Name << '<';
  printParameters(OS, Options.parameters());
  OS << '>';
}

/// The base of a pass with parameters.
template <typename PassT, typename OptionsT>
struct PassWithOptions : llvm::PassInfoMixin<PassT> {
  explicit PassWithOptions(OptionsT Options) : Options(std::move(Options)) {}

  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)> MapName) {
    printPass(OS, MapName(PassT::name()), Options);
  }

  OptionsT Options;
};

} // namespace slipstream

#endif // SLIPSTREAM_SUPPORT_PARAMETERS_H
