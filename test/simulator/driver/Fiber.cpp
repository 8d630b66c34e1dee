// Stack switching for x86-64. swapcontext would make a system call at every
// switch.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Fiber.h"
#include "driver/Settings.h"
#include "llvm/Support/Errno.h"
#include <sys/mman.h>

using namespace slipsim;

asm(R"(
  .pushsection .text
  .globl slipsimSwitchStacks
  .hidden slipsimSwitchStacks
  .type slipsimSwitchStacks, @function
slipsimSwitchStacks:
  .irp reg, rbp, rbx, r12, r13, r14, r15
  push %\reg
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp reg, r15, r14, r13, r12, rbx, rbp
  pop %\reg
  .endr
  ret
  .popsection
)");

static constexpr unsigned SavedRegisters = 6;
/// Twice the local memory that a GPU thread can have.
static constexpr uint64_t StackBytes = 1 << 20;
static constexpr uint64_t GuardBytes = 1 << 16;

Fiber::Fiber(void (*Body)()) : Stack(reserveMemory(StackBytes)) {
  if (mprotect(Stack.Begin, GuardBytes, PROT_NONE))
    fail("cannot guard a thread's stack: " + llvm::sys::StrError());
  // Stacks that all began at a page boundary would share a few cache sets.
  static unsigned NumFibers = 0;
  char *Top = Stack.end() - NumFibers++ % 64 * 320;
  // Body finds a null return address, and the alignment that a call gives.
  auto *Frame = reinterpret_cast<void (**)()>(Top) - 2;
  *Frame = Body;
  Suspended = static_cast<void *>(Frame - SavedRegisters);
}
