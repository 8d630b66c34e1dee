// A stack on which simulated threads run, one after another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H
#define SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H

#include "driver/Memory.h"

/// Saves the caller's context in \p Save and continues the one in \p Next.
extern "C" void slipsimSwitchStacks(void **Save, void *Next);

namespace slipsim {

class Fiber {
public:
  /// \p Body starts at the first resume() and must never return.
  explicit Fiber(void (*Body)());
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// Runs the fiber until it calls suspend().
  void resume() { slipsimSwitchStacks(&Caller, Suspended); }
  void suspend() { slipsimSwitchStacks(&Suspended, Caller); }
  bool owns(const void *Address) const { return Stack.contains(Address); }

private:
  AddressRange Stack;
  void *Suspended = nullptr;
  void *Caller = nullptr;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_FIBER_H
