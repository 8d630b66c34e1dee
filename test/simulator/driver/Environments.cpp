// Patches the kernel environments of a loaded cubin.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Environments.h"
#include "driver/Settings.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Memory.h"

using namespace llvm;
using namespace slipsim;

namespace {
/// The start of a kernel environment.
struct Configuration {
  uint8_t UsesStateMachine, MayNest, Mode;
  int32_t MinThreads, MaxThreads, MinTeams, MaxTeams;
  int32_t ReductionBytes, ReductionRecords;
};
} // namespace

/// Without a clause, a block has this many threads or MinThreads if that is
/// more. On NVPTX the default is 128.
static constexpr int32_t DefaultThreads = 256;

static void overwrite(char *Place, Configuration With) {
  With.MinThreads = std::max(With.MinThreads, DefaultThreads);
  if (std::error_code EC = sys::Memory::protectMappedMemory(
          {Place, sizeof(With)}, sys::Memory::MF_READ | sys::Memory::MF_WRITE))
    fail("cannot change a kernel's environment: " + EC.message());
  std::memcpy(Place, &With, sizeof(With));
}

void slipsim::adoptEnvironments(const void *Cubin, const ImageInfo &Image) {
  ExitOnError Check("slip-sim: error: ");
  char *Begin = static_cast<char *>(const_cast<void *>(Cubin));
  const auto &Header = *static_cast<const ELF::Elf64_Ehdr *>(Cubin);
  auto File = Check(object::ELF64LEFile::create(
      {Begin, Header.e_shoff + Header.e_shnum * sizeof(ELF::Elf64_Shdr)}));
  auto Sections = Check(File.sections());
  for (const auto &Table : Sections) {
    if (Table.sh_type != ELF::SHT_SYMTAB)
      continue;
    StringRef Names = Check(File.getStringTableForSymtab(Table));
    for (const auto &Symbol : Check(File.symbols(&Table))) {
      StringRef Name = Check(Symbol.getName(Names));
      if (!Name.ends_with("_kernel_environment"))
        continue;
      const auto &Home = Sections[Symbol.st_shndx];
      for (const GlobalInfo &Global : ArrayRef(Image.Globals, Image.NumGlobals))
        if (Global.Name == Name)
          overwrite(Begin + Home.sh_offset + Symbol.st_value - Home.sh_addr,
                    *static_cast<const Configuration *>(Global.Address));
    }
  }
}
