//===- VersionCheck.cpp - Refuse the wrong LLVM ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stops a tool whose LLVM is not the one that the plugin was built for.
///
/// LLVM's own check of a plugin comes after the plugin's static constructors,
/// which already call into LLVM. This one runs before them, and so uses only C.
/// The build makes all references to LLVM weak, or the dynamic loader would
/// give up on a missing symbol earlier still.
///
//===----------------------------------------------------------------------===//

#include "llvm-c/Core.h"
#include "llvm/Config/abi-breaking.h"
#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

// LLVM has had this since release 16.
#pragma weak LLVMGetVersion

/// This setting of LLVM's build changes the layout of its classes.
static bool hasSameABIChecks() {
  return dlsym(RTLD_DEFAULT, LLVM_ENABLE_ABI_BREAKING_CHECKS
                                 ? "_ZN4llvm23EnableABIBreakingChecksE"
                                 : "_ZN4llvm24DisableABIBreakingChecksE");
}

[[noreturn]] static void refuse(const char *Found) {
  std::fprintf(stderr,
               "error: Slipstream was built for LLVM %s, but was loaded into "
               "%s\n",
               LLVM_VERSION_STRING, Found);
  std::_Exit(EXIT_FAILURE);
}

[[gnu::constructor(101)]] static void checkVersion() {
  if (!LLVMGetVersion)
    refuse("LLVM 15 or older, or a tool that hides LLVM's symbols");

  unsigned Major = 0, Minor = 0, Patch = 0;
  LLVMGetVersion(&Major, &Minor, &Patch);
  bool SameMajor = Major == LLVM_VERSION_MAJOR;
  if (SameMajor && hasSameABIChecks())
    return;
  char Found[128];
  std::snprintf(Found, sizeof(Found), "LLVM %u.%u.%u%s", Major, Minor, Patch,
                SameMajor ? " with another LLVM_ABI_BREAKING_CHECKS" : "");
  refuse(Found);
}
