//===- Parameters.cpp - Pass parameters -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Parameters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace slipstream;

namespace {
struct NamedLevel {
  StringLiteral Name;
  const OptimizationLevel *Level;
};

/// One item between semicolons.
struct Word {
  StringRef Text, Key, Value;
  bool HasValue;

  explicit Word(StringRef Item)
      : Text(Item.trim()), Key(Text.split('=').first.rtrim()),
        Value(Text.split('=').second.ltrim()), HasValue(Text.contains('=')) {}
};
} // namespace

static const NamedLevel Levels[] = {
    {"O0", &OptimizationLevel::O0}, {"O1", &OptimizationLevel::O1},
    {"O2", &OptimizationLevel::O2}, {"O3", &OptimizationLevel::O3},
    {"Os", &OptimizationLevel::Os}, {"Oz", &OptimizationLevel::Oz}};

static const NamedLevel *findLevel(StringRef Name) {
  const NamedLevel *Found = find_if(Levels, [&](const NamedLevel &L) {
    return Name.equals_insensitive(L.Name);
  });
  return Found == std::end(Levels) ? nullptr : Found;
}

static std::string getSyntax(const Parameter &P) {
  return std::visit(
      makeVisitor(
          [&](Parameter::Flag) { return ("[no-]" + P.Name).str(); },
          [&](Parameter::Number N) {
            return formatv("{0}={1}..{2}", P.Name, N.Min, N.Max).str();
          },
          [&](Parameter::Patterns) { return (P.Name + "=PATTERN").str(); },
          [&](const Parameter::Clear &) { return P.Name.str(); },
          [&](Parameter::Level) {
            return join(
                map_range(Levels, [](const NamedLevel &L) { return L.Name; }),
                "|");
          }),
      P.Field);
}

static bool isNamedBy(const Parameter &P, StringRef Key) {
  if (std::holds_alternative<Parameter::Level>(P.Field))
    return findLevel(Key);
  if (std::holds_alternative<Parameter::Flag>(P.Field))
    Key.consume_front_insensitive("no-");
  return Key.equals_insensitive(P.Name);
}

static Error checkPattern(StringRef Pattern) {
  if (Pattern.empty())
    return createStringError("the pattern is empty");
  // A printed pipeline could not be parsed back with these in it.
  if (Pattern.find_first_of(",()") != StringRef::npos)
    return createStringError("a pattern cannot hold ',', '(' or ')'; repeat "
                             "the parameter to give several");
  return GlobPattern::create(Pattern).takeError();
}

static Error assign(const Parameter &P, const Word &W) {
  auto RejectValue = [&]() -> Error {
    return W.HasValue ? createStringError("it takes no value")
                      : Error::success();
  };
  return std::visit(makeVisitor(
                        [&](Parameter::Flag F) {
                          *F.Value = W.Key.equals_insensitive(P.Name);
                          return RejectValue();
                        },
                        [&](Parameter::Number N) -> Error {
                          APInt Parsed;
                          if (W.Value.getAsInteger(10, Parsed))
                            return createStringError(
                                "'" + W.Value + "' is not an unsigned number");
                          if (Parsed.ult(N.Min) || Parsed.ugt(N.Max))
                            return createStringError("'" + W.Value +
                                                     "' is out of range");
                          *N.Value = Parsed.getZExtValue();
                          return Error::success();
                        },
                        [&](Parameter::Patterns List) {
                          List.Value->push_back(W.Value.str());
                          return checkPattern(W.Value);
                        },
                        [&](const Parameter::Clear &C) {
                          for (bool *Flag : C.Flags)
                            *Flag = false;
                          return RejectValue();
                        },
                        [&](Parameter::Level L) {
                          *L.Value = *findLevel(W.Key)->Level;
                          return RejectValue();
                        }),
                    P.Field);
}

Error slipstream::parseParameters(StringRef Text, ArrayRef<Parameter> Table) {
  for (StringRef Item : split(Text, ';')) {
    Word W(Item);
    if (W.Text.empty())
      continue;
    const Parameter *P =
        find_if(Table, [&](const Parameter &P) { return isNamedBy(P, W.Key); });
    if (P == Table.end())
      return createStringError("unknown parameter '" + W.Text +
                               "'; valid, separated by ';', are: " +
                               join(map_range(Table, getSyntax), " "));
    if (Error E = assign(*P, W))
      return createStringError("invalid parameter '" + W.Text +
                               "': " + toString(std::move(E)) +
                               "; valid is: " + getSyntax(*P));
  }
  return Error::success();
}

/// The words that give \p P its present value.
static SmallVector<std::string> getWords(const Parameter &P) {
  SmallVector<std::string> Words;
  std::visit(makeVisitor(
                 [&](Parameter::Flag F) {
                   Words.push_back(((*F.Value ? "" : "no-") + P.Name).str());
                 },
                 [&](Parameter::Number N) {
                   Words.push_back((P.Name + "=" + Twine(*N.Value)).str());
                 },
                 [&](Parameter::Patterns List) {
                   for (const std::string &Pattern : *List.Value)
                     Words.push_back((P.Name + "=" + Pattern).str());
                 },
                 [](const Parameter::Clear &) {},
                 [&](Parameter::Level L) {
                   for (const NamedLevel &Named : Levels)
                     if (*L.Value == *Named.Level)
                       Words.push_back(Named.Name.str());
                 }),
             P.Field);
  return Words;
}

void slipstream::printParameters(raw_ostream &OS, ArrayRef<Parameter> Table) {
  ListSeparator Semicolon(";");
  for (const Parameter &P : Table)
    for (const std::string &Text : getWords(P))
      OS << Semicolon << Text;
}

void slipstream::printParameterHelp(raw_ostream &OS,
                                    ArrayRef<Parameter> Table) {
  for (const Parameter &P : Table) {
    OS << formatv("  {0,-24}{1}", getSyntax(P), P.Help);
    for (const std::string &Default : getWords(P))
      OS << " (default: " << Default << ')';
    OS << '\n';
  }
}
