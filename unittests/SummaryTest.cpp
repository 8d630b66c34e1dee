//===- SummaryTest.cpp - The format of the kernel summary -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Summary.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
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

static Signature makeSignature() {
  Signature Contract;
  Contract.Parameters = 4;
  Contract.Kept = {3};
  Contract.Objects = {{2, 16, false, false, {0}}};
  Contract.Steps = {{"input", 64, {1}},
                    {"input", 64, {2, 8}},
                    {"constant", 64, {UINT64_MAX}},
                    {"add", 64, {1, 2}}};
  Contract.Values = {0, 3};
  Contract.Reduction = {8192, {{3, 8}}};
  return Contract;
}

static std::string printWith(const Signature &Contract) {
  KernelSummary Summary;
  Summary["k"].Signatures = {Contract};
  return printSummary(Summary);
}

/// Objects of different releases meet under this name.
TEST(Signature, KeepsItsName) {
  EXPECT_EQ(makeSignature().getEntryName("k"), "k_args1_2e30ef4c69780e89");
}

TEST(Signature, IsReadAsWritten) {
  KernelSummary Summary = cantFail(parseSummary(printWith(makeSignature())));
  EXPECT_TRUE(Summary["k"].Signatures == std::vector{makeSignature()});
}

TEST(Signature, IsRejectedIfTheHostCouldNotMeetIt) {
  using Damage = void (*)(Signature &);
  for (Damage Apply : std::initializer_list<Damage>{
           [](Signature &S) { S.Kept = {0}; },
           [](Signature &S) { S.Objects[0].Parameter = 4; },
           [](Signature &S) { S.Steps[1].Operands[1] = 9; },
           [](Signature &S) { S.Steps[3].Operands[0] = 3; },
           [](Signature &S) { S.Steps[3].Bits = 32; },
           [](Signature &S) { S.Steps[3].Operation = "fadd"; },
           [](Signature &S) { S.Values = {4}; },
           [](Signature &S) { S.Values.resize(Signature::MaxSlots); },
           [](Signature &S) { S.Reduction = {8, {{3, 512}}}; }}) {
    Signature Contract = makeSignature();
    Apply(Contract);
    EXPECT_EQ(getSummaryError(printWith(Contract)),
              "its advice for 'k' is malformed");
  }
}

TEST(Signature, CountsOnlyIfBothImagesHaveIt) {
  Signature Other = makeSignature();
  Other.Values = {3, 0};
  KernelSummary A, B;
  A["k"].Signatures = {Other, makeSignature()};
  B["k"].Signatures = {makeSignature()};
  EXPECT_TRUE(intersect(A, B)["k"].Signatures == B["k"].Signatures);
}

TEST(Images, AreAnErrorIfTheirSymbolsCannotBeRead) {
  struct {
    ELF::Elf64_Ehdr Header;
    ELF::Elf64_Shdr Sections[2];
  } File{};
  llvm::copy(StringRef("\177ELF\2\1\1"), File.Header.e_ident);
  File.Header.e_type = ELF::ET_REL;
  File.Header.e_shoff = sizeof(File.Header);
  File.Header.e_shentsize = sizeof(ELF::Elf64_Shdr);
  File.Header.e_shnum = 2;
  File.Sections[1].sh_type = ELF::SHT_SYMTAB;
  File.Sections[1].sh_size = 2 * sizeof(ELF::Elf64_Sym);
  File.Sections[1].sh_entsize = 1;

  object::OffloadBinary::OffloadingImage Image{};
  Image.Image = MemoryBuffer::getMemBufferCopy(
      {reinterpret_cast<const char *>(&File), sizeof(File)});
  LLVMContext Context;
  Module Host("host", Context);
  embedBufferInModule(Host, {object::OffloadBinary::write(Image), "image"},
                      ".llvm.offloading");
  EXPECT_TRUE(StringRef(toString(readSummary(Host).takeError()))
                  .contains("invalid sh_entsize"));
}
