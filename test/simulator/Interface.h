// What retargeted device code and the stand-in driver agree on. The functions
// that device code calls are in driver/Hooks.cpp and driver/Waves.cpp.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_INTERFACE_H
#define SLIPSTREAM_SIMULATOR_INTERFACE_H

#include <cstdint>
#include <utility>

namespace slipsim {

/// Fills fresh memory. As a double it is huge, so it cannot vanish in a sum.
constexpr uint8_t PoisonByte = 0x7f;
constexpr unsigned MaxThreadsPerBlock = 1024;
constexpr unsigned SharedAlignment = 1024;

/// The kernels that libomptarget launches to run constructors and destructors.
constexpr char ConstructorKernel[] = "nvptx$device$init";
constexpr char DestructorKernel[] = "nvptx$device$fini";

/// PTX special registers. The first four stand for their x component, which y
/// and z follow.
enum class Register : uint32_t {
  ThreadId = 0,
  BlockSize = 3,
  BlockId = 6,
  GridSize = 9,
  LaneId = 12,
  WarpId,
  WarpSize,
  LanesEqual,
  LanesBelow,
  LanesUpTo,
  LanesAbove,
  LanesFrom,
  Clock,
};

enum class Access : uint32_t {
  Load,
  /// A volatile or atomic load, with which a thread may wait for another.
  PollingLoad,
  Store,
  Atomic,
};

enum class Shuffle : uint32_t { Index, Up, Down, Butterfly };

/// How a warp or a block combines one predicate from each of its threads.
enum class Vote : uint32_t { All, Any, Uniform, Ballot, Count };

// Every field below is a pointer or 64 bits wide, so that retarget/Image.cpp
// can emit these records without regard to padding.

struct KernelInfo {
  const char *Name;
  void (*Entry)(const void *Arguments);
  uint64_t ArgumentBytes;
  uint64_t MaxThreads;
  /// Where each parameter starts and ends.
  const std::pair<uint64_t, uint64_t> *Parameters;
  uint64_t NumParameters;
};

struct GlobalInfo {
  const char *Name;
  void *Address;
  uint64_t Bytes;
};

struct ImageInfo {
  const KernelInfo *Kernels;
  uint64_t NumKernels;
  const GlobalInfo *Globals;
  uint64_t NumGlobals;
  /// Static shared memory. The dynamic part comes directly after it.
  uint64_t SharedBytes;
  /// Basic blocks and memory accesses are numbered from zero up to this.
  uint64_t NumSites;
  /// The lanes of a wave if the code is for AMDGPU, or else zero.
  uint64_t WaveSize;
  /// The addresses that hold the image's variables and constants.
  const char *Begin;
  const char *End;
};

/// The only symbol that an image exports, an ImageInfo.
constexpr char ImageSymbol[] = "slipsimImage";

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_INTERFACE_H
