// Reads the options of a run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Settings.h"
#include "llvm/ADT/StringSwitch.h"
#include <cstdio>
#include <cstdlib>

using namespace llvm;
using namespace slipsim;

static StringRef readText(const char *Name) {
  const char *Text = std::getenv(Name);
  if (!Text)
    fail(Twine(Name) + " is not set; start the program with slip-sim run");
  return Text;
}

static uint64_t readNumber(const char *Name) {
  uint64_t Number;
  if (readText(Name).getAsInteger(10, Number))
    fail(Twine(Name) + " is not a number");
  return Number;
}

Settings Settings::fromEnvironment() {
  Settings S;
  S.ImagePath = readText("SLIPSIM_IMAGE");
  S.ReportPath = readText("SLIPSIM_REPORT");
  S.ThreadOrder = StringSwitch<Order>(readText("SLIPSIM_ORDER"))
                      .Case("reverse", Order::Reverse)
                      .Case("shuffle", Order::Shuffle)
                      .Case("interleave", Order::Interleave)
                      .Default(Order::Forward);
  S.Seed = readNumber("SLIPSIM_SEED");
  S.Devices = readNumber("SLIPSIM_DEVICES");
  S.Count = readNumber("SLIPSIM_COUNT");
  S.UnifiedMemory = readNumber("SLIPSIM_UNIFIED_MEMORY");
  return S;
}

void slipsim::fail(const Twine &Message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "slip-sim: error: %s\n", Message.str().c_str());
  // Exit handlers would call back into the driver, whose lock is held.
  std::_Exit(EXIT_FAILURE);
}
