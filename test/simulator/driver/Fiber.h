// A stack on which simulated threads run, one after another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H
#define SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H

#include "driver/Memory.h"

namespace slipsim {

class Fiber {
public:
  /// \p Body starts at the first resume() and must never return.
  explicit Fiber(void (*Body)());
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// Runs the fiber until it calls suspend().
  void resume() { switchTo(&Suspended, &Caller); }
  void suspend() { switchTo(&Caller, &Suspended); }
  bool owns(const void *Address) const { return Stack.contains(Address); }

private:
  struct Context {
    void *StackPointer = nullptr;
    void *FramePointer = nullptr;
    void (*Code)() = nullptr;
  };

  /// Switches with a jump. A call and a return would spoil the processor's
  /// prediction of every later return, and swapcontext makes a system call.
  __attribute__((always_inline)) static void switchTo(Context *Next,
                                                      Context *Save) {
    asm volatile("lea 1f(%%rip), %%rax\n"
                 "mov %%rsp, (%1)\n"
                 "mov %%rbp, 8(%1)\n"
                 "mov %%rax, 16(%1)\n"
                 "mov (%0), %%rsp\n"
                 "mov 8(%0), %%rbp\n"
                 "jmp *16(%0)\n"
                 "1:"
                 : "+D"(Next), "+S"(Save)
                 :
                 : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12",
                   "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
                   "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
                   "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
  }

  AddressRange Stack;
  Context Suspended, Caller;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H
