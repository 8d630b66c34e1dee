// Sets up the stack of a fiber.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Fiber.h"
#include "driver/Settings.h"
#include "llvm/Support/Errno.h"
#include <sys/mman.h>

using namespace slipsim;

/// Twice the local memory that a GPU thread can have. The odd page keeps the
/// stacks from competing for one set of the TLB.
static constexpr uint64_t StackBytes = (1 << 20) + 4096;
static constexpr uint64_t GuardBytes = 1 << 16;

Fiber::Fiber(void (*Body)()) : Stack(reserveMemory(StackBytes)) {
  if (mprotect(Stack.Begin, GuardBytes, PROT_NONE))
    fail("cannot guard a thread's stack: " + llvm::sys::StrError());
  // Stacks that all began at a page boundary would share a few cache sets.
  static unsigned NumFibers = 0;
  char *Top = Stack.end() - NumFibers++ % 64 * 320;
  // Body finds a null return address, and the alignment that a call gives.
  Suspended.StackPointer = Top - sizeof(void *);
  Suspended.Code = Body;
}
