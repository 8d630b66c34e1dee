//===- ParametersTest.cpp - Parsing and printing parameters ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace slipstream;

static std::string print(PipelineOptions Options) {
  std::string Text;
  raw_string_ostream OS(Text);
  printParameters(OS, Options.parameters());
  return Text;
}

static PipelineOptions parse(StringRef Text) {
  Expected<PipelineOptions> Options = parseOptions<PipelineOptions>(Text);
  if (Options)
    return *Options;
  ADD_FAILURE() << toString(Options.takeError());
  return {};
}

static std::string getError(StringRef Text) {
  return toString(parseOptions<PipelineOptions>(Text).takeError());
}

TEST(Parameters, EmptyTextGivesTheDefaults) {
  EXPECT_EQ(print(parse("")), print(PipelineOptions()));
  EXPECT_FALSE(parse("").Level);
}

TEST(Parameters, SetsEachKindOfField) {
  PipelineOptions Options =
      parse("O3;no-flatten;stack-limit=64;kernel=a*;kernel=b:7;skip=c");
  EXPECT_EQ(Options.Level, OptimizationLevel::O3);
  EXPECT_FALSE(Options.Lowering.Flatten);
  EXPECT_EQ(Options.Lowering.StackLimit, 64U);
  EXPECT_EQ(Options.Lowering.Selection.Include,
            (std::vector<std::string>{"a*", "b:7"}));
  EXPECT_EQ(Options.Lowering.Selection.Skip, std::vector<std::string>{"c"});
}

TEST(Parameters, TheLastWordWins) {
  EXPECT_TRUE(parse("no-flatten;flatten").Lowering.Flatten);
  EXPECT_EQ(parse("O1;Oz").Level, OptimizationLevel::Oz);
}

TEST(Parameters, TheFlagsAndTheLevelDecideOnMemoryPasses) {
  auto AddsAny = [](StringRef Text) {
    ModulePassManager Passes;
    parse(Text).addMemoryPasses(Passes);
    return !Passes.isEmpty();
  };
  for (StringRef Text : {"", "O1", "O3", "Os", "no-promote-accumulators"})
    EXPECT_TRUE(AddsAny(Text)) << Text.str();
  for (StringRef Text : {"O0", "Os;no-shield-calls", "Oz;no-shield-calls",
                         "no-shield-calls;no-small-launches;no-pack-arguments;"
                         "no-global-pointers;"
                         "no-promote-accumulators;no-read-only-loads"})
    EXPECT_FALSE(AddsAny(Text)) << Text.str();
}

TEST(Parameters, UpstreamIsSkippedUnlessKeptOrAtO0) {
  for (StringRef Text : {"", "O1", "Oz", "upstream;no-upstream"})
    EXPECT_TRUE(parse(Text).skipsUpstream()) << Text.str();
  for (StringRef Text : {"upstream", "O0"})
    EXPECT_FALSE(parse(Text).skipsUpstream()) << Text.str();
}

TEST(Parameters, ForgivesSpacesCaseAndEmptyItems) {
  EXPECT_EQ(print(parse(" o3 ;; NO-Flatten;\tStack-Limit = 64 ; skip= Foo ;")),
            print(parse("O3;no-flatten;stack-limit=64;skip=Foo")));
}

TEST(Parameters, PrintedTextParsesBack) {
  for (StringRef Text :
       {"", "O0", "Os;no-carry-divisions", "stack-limit=0;help",
        "kernel=ns::f<int>;kernel=a=b;skip=*:1[0-9];no-flatten"}) {
    std::string Printed = print(parse(Text));
    EXPECT_EQ(print(parse(Printed)), Printed);
    for (StringRef Word : split(Text, ';'))
      EXPECT_TRUE(StringRef(Printed).contains(Word)) << Printed;
  }
}

TEST(Parameters, UnknownWordsAreQuotedWithWhatIsValid) {
  for (std::string Word :
       {"flaten", "O4", "level", "no-O2", "no-stack-limit=1", "=3", "O2,help"})
    EXPECT_EQ(getError("O2;" + Word)
                  .find("unknown parameter '" + Word +
                        "'; valid, separated by ';', are: "
                        "O0|O1|O2|O3|Os|Oz [no-]lower-kernels"),
              0U)
        << Word;
}

TEST(Parameters, NumbersAreChecked) {
  EXPECT_EQ(parse("stack-limit=524288").Lowering.StackLimit, 524288U);
  EXPECT_EQ(getError("stack-limit=524289"),
            "invalid parameter 'stack-limit=524289': '524289' is out of range; "
            "valid is: stack-limit=0..524288");
  EXPECT_NE(
      getError("stack-limit=99999999999999999999999").find("out of range"),
      std::string::npos);
  for (std::string Bad : {"", "-1", "4k", "1.5", "0x10", "1 2"})
    EXPECT_NE(getError("stack-limit=" + Bad)
                  .find("'" + Bad + "' is not an unsigned number"),
              std::string::npos)
        << Bad;
}

TEST(Parameters, FlagsAndLevelsTakeNoValue) {
  EXPECT_EQ(getError("flatten=0"),
            "invalid parameter 'flatten=0': it takes no value; valid is: "
            "[no-]flatten");
  EXPECT_NE(getError("O2=1").find("takes no value"), std::string::npos);
}

TEST(Parameters, PatternsAreChecked) {
  EXPECT_NE(getError("skip").find("empty"), std::string::npos);
  EXPECT_NE(getError("skip=a,b").find("repeat the parameter"),
            std::string::npos);
  EXPECT_NE(getError("kernel=[a").find("invalid glob"), std::string::npos);
}
