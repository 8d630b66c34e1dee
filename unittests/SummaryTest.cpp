//===- SummaryTest.cpp - The format of the kernel summary -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace slipstream;

/// Object files hold this text, so it must always be read in this way.
static constexpr StringLiteral VersionOne =
    R"({"kernels":{"a":{"entry":"","per-block":128},)"
    R"("b":{"entry":"b_grid1","grid":{"bits":32,"iterations":9,"parameter":2},)"
    R"("per-block":256}},"version":1})";

static std::string getSummaryError(StringRef Text) {
  Expected<KernelSummary> Summary = parseSummary(Text);
  return Summary ? "" : toString(Summary.takeError());
}

TEST(Summary, ReadsAndWritesVersionOne) {
  KernelSummary Summary = cantFail(parseSummary(VersionOne));
  EXPECT_EQ(Summary["a"].IterationsPerBlock, 128U);
  EXPECT_FALSE(Summary["a"].Grid);
  EXPECT_EQ(Summary["b"].Entry, "b_grid1");
  GridAdvice Grid = Summary["b"].Grid.value_or(GridAdvice());
  EXPECT_EQ(std::tuple(Grid.Iterations, Grid.Parameter, Grid.Bits),
            std::tuple(9U, 2U, 32U));
  EXPECT_EQ(printSummary(Summary), VersionOne);
}

TEST(Summary, RejectsEveryPrefix) {
  for (size_t Size = 0; Size != VersionOne.size(); ++Size)
    EXPECT_EQ(
        getSummaryError(VersionOne.take_front(Size)).find("it is damaged"), 0U);
}

TEST(Summary, RejectsWhatTheHostCouldNotActOn) {
  EXPECT_EQ(getSummaryError("[]"), "it is not of version 1");
  EXPECT_EQ(getSummaryError(R"({"version":2,"kernels":{}})"),
            "it is not of version 1");
  EXPECT_EQ(getSummaryError(R"({"version":1})"), "it lists no kernels");
  for (std::string Advice : {
           R"(7)",
           R"({"per-block":1})",
           R"({"entry":"","per-block":0})",
           R"({"entry":"","per-block":4294967297})",
           R"({"entry":"x","per-block":1,"grid":1})",
           R"({"entry":"","per-block":1,)"
           R"("grid":{"iterations":1,"parameter":0,"bits":0}})",
           R"({"entry":"x","per-block":1,)"
           R"("grid":{"iterations":1,"parameter":1,"bits":0}})",
       })
    EXPECT_EQ(
        getSummaryError(R"({"version":1,"kernels":{"k":)" + Advice + "}}"),
        "its advice for 'k' is malformed")
        << Advice;
}

TEST(Summary, KeepsOnlyWhatBothConfirm) {
  KernelSummary A, B;
  A["alone"] = {"", 128, {}};
  A["differs"] = {"differs_wide1", 1, {}};
  B["differs"] = {"differs_grid1", 1, GridAdvice()};
  A["agrees"] = {"", 256, {}};
  B["agrees"] = {"", 128, {}};
  for (KernelSummary Common : {intersect(A, B), intersect(B, A)}) {
    EXPECT_EQ(Common.size(), 1U);
    EXPECT_EQ(Common["agrees"].IterationsPerBlock, 128U);
  }
}
