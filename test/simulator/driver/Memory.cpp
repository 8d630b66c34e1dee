// Allocates simulated device memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Memory.h"
#include "Interface.h"
#include "driver/Settings.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <sys/mman.h>

using namespace llvm;
using namespace slipsim;

/// CUDA aligns allocations to 256 bytes, which sector counts depend on.
static constexpr uint64_t MinAllocation = 256;

AddressRange slipsim::reserveMemory(uint64_t Bytes) {
  void *Begin = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Begin == MAP_FAILED)
    fail("cannot reserve " + Twine(Bytes) + " bytes: " + sys::StrError());
  return {static_cast<char *>(Begin), Bytes};
}

void *DeviceMemory::allocate(uint64_t Bytes) {
  if (Bytes > Capacity)
    return nullptr;
  unsigned Class = Log2_64_Ceil(std::max(Bytes, MinAllocation));
  void *Address;
  if (Released[Class].empty()) {
    uint64_t Rounded = uint64_t(1) << Class;
    if (Rounded > Capacity - Used)
      return nullptr;
    Address = Arena.Begin + Used;
    Used += Rounded;
  } else {
    Address = Released[Class].pop_back_val();
  }
  SizeClasses[Address] = Class;
  return std::memset(Address, PoisonByte, Bytes);
}

bool DeviceMemory::release(void *Address) {
  auto Found = SizeClasses.find(Address);
  if (Found == SizeClasses.end())
    return false;
  Released[Found->second].push_back(Address);
  SizeClasses.erase(Found);
  return true;
}
