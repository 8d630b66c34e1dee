// The part of the CUDA driver interface that libomptarget uses. It looks all
// of these up at once, and sees no GPU if one is missing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Environments.h"
#include "driver/Launch.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/BinaryFormat/ELF.h"
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

using namespace llvm;
using namespace slipsim;

namespace {

enum Result {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotFound = 500,
  NotSupported = 801,
};

/// Contexts, streams and events carry no state, as nothing is asynchronous.
using Handle = void *;

/// Never destroyed, because libomptarget calls in from its exit handlers.
Device *TheDevice = nullptr;

/// Gives one host thread at a time the use of the device.
class LockedDevice {
public:
  Device *operator->() { return TheDevice; }
  Device &operator*() { return *TheDevice; }

private:
  std::lock_guard<std::mutex> Guard{TheDevice->Lock};
};

} // namespace

template <typename T, typename U> static Result give(T *Out, U Value) {
  *Out = Value;
  return Success;
}

static Result giveHandle(Handle *Out) { return give(Out, TheDevice); }

static Result allocate(void **Out, size_t Bytes) {
  LockedDevice GPU;
  GPU->Counts.Allocations.add(Bytes);
  *Out = GPU->Memory.allocate(Bytes);
  return *Out ? Success : OutOfMemory;
}

static Result release(void *Address) {
  return !Address || LockedDevice()->Memory.release(Address) ? Success
                                                             : InvalidValue;
}

static Result copy(Traffic Report::*Direction, void *To, const void *From,
                   size_t Bytes) {
  LockedDevice GPU;
  (GPU->Counts.*Direction).add(Bytes);
  std::memmove(To, From, Bytes);
  return Success;
}

static Result countWait() {
  ++LockedDevice()->Counts.Waits;
  return Success;
}

template <typename Info>
static const Info *findByName(const Info *Table, uint64_t Size,
                              StringRef Name) {
  const Info *Found = std::find_if(
      Table, Table + Size, [&](const Info &I) { return I.Name == Name; });
  return Found == Table + Size ? nullptr : Found;
}

/// Finds the packed arguments in a launch's list of keys and values.
static ArrayRef<char> findArguments(void **Extra) {
  enum Key : uintptr_t { End, Buffer, Size };
  const char *Data = nullptr;
  size_t Bytes = 0;
  for (; Extra && *Extra; Extra += 2) {
    if (reinterpret_cast<uintptr_t>(Extra[0]) == Buffer)
      Data = static_cast<const char *>(Extra[1]);
    else if (reinterpret_cast<uintptr_t>(Extra[0]) == Size)
      Bytes = *static_cast<const size_t *>(Extra[1]);
  }
  return {Data, Bytes};
}

__attribute__((destructor)) static void writeReport() {
  if (TheDevice)
    LockedDevice()->Counts.write(TheDevice->Options.ReportPath);
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result cuInit(unsigned Flags) {
  static Device *Created = new Device;
  return give(&TheDevice, Created);
}

Result cuGetErrorString(Result Error, const char **Text) {
  return give(Text, Error == OutOfMemory    ? "out of simulated memory"
                    : Error == NotFound     ? "not found in the simulated image"
                    : Error == NotSupported ? "not supported by the simulator"
                                            : "invalid argument");
}

// The device: one H100.

Result cuDriverGetVersion(int *Version) { return give(Version, 12090); }
Result cuDeviceGetCount(int *Count) {
  return give(Count, TheDevice->Options.Devices);
}
Result cuDeviceGet(int *Id, int Ordinal) { return give(Id, 0); }
Result cuDeviceTotalMem_v2(size_t *Bytes, int Id) {
  return give(Bytes, DeviceMemory::Capacity);
}
Result cuDeviceGetName(char *Name, int Size, int Id) {
  std::snprintf(Name, Size, "Slipstream simulator");
  return Success;
}
Result cuDeviceGetUuid(std::array<char, 16> *Uuid, int Id) {
  return give(Uuid, std::array<char, 16>{});
}
Result cuDeviceGetAttribute(int *Value, int Attribute, int Id) {
  switch (Attribute) {
  case 1: // Threads in a block.
  case 2: // Block size in x.
    return give(Value, MaxThreadsPerBlock);
  case 5: // Grid size in x.
    return give(Value, INT32_MAX);
  case 8: // Shared memory of a block.
    return give(Value, 48 * 1024);
  case 10: // Warp size, which the device runtime has built in.
    return give(Value, 32);
  case 16: // Multiprocessors.
    return give(Value, 132);
  case 39: // Threads on a multiprocessor.
    return give(Value, 2048);
  case 75: // Compute capability, major and minor.
    return give(Value, 9);
  case 76:
    return give(Value, 0);
  default:
    return NotSupported;
  }
}
Result cuDeviceCanAccessPeer(int *Can, int Id, int Peer) {
  return give(Can, 0);
}

// Contexts.

Result cuDevicePrimaryCtxRetain(Handle *Context, int Id) {
  return giveHandle(Context);
}
Result cuDevicePrimaryCtxGetState(int Id, unsigned *Flags, int *Active) {
  *Flags = 0;
  return give(Active, 0);
}
Result cuDevicePrimaryCtxSetFlags_v2(int Id, unsigned Flags) { return Success; }
Result cuDevicePrimaryCtxRelease_v2(int Id) { return Success; }
Result cuCtxSetCurrent(Handle Context) { return Success; }
Result cuCtxGetDevice(int *Id) { return give(Id, 0); }
Result cuCtxEnablePeerAccess(Handle Peer, unsigned Flags) {
  return NotSupported;
}
// The limits on stack and heap are not modelled.
Result cuCtxGetLimit(size_t *Value, int Limit) { return give(Value, 0); }
Result cuCtxSetLimit(int Limit, size_t Value) { return Success; }

// Streams and events.

Result cuStreamCreate(Handle *Stream, unsigned Flags) {
  return giveHandle(Stream);
}
Result cuStreamDestroy_v2(Handle Stream) { return Success; }
Result cuStreamQuery(Handle Stream) { return Success; }
Result cuStreamSynchronize(Handle Stream) { return countWait(); }
Result cuStreamWaitEvent(Handle Stream, Handle Event, unsigned Flags) {
  return Success;
}
Result cuEventCreate(Handle *Event, unsigned Flags) {
  return giveHandle(Event);
}
Result cuEventDestroy(Handle Event) { return Success; }
Result cuEventRecord(Handle Event, Handle Stream) { return Success; }
Result cuEventSynchronize(Handle Event) { return countWait(); }

// Memory.

Result cuMemAlloc_v2(void **Out, size_t Bytes) { return allocate(Out, Bytes); }
Result cuMemAllocHost_v2(void **Out, size_t Bytes) {
  return allocate(Out, Bytes);
}
Result cuMemAllocManaged(void **Out, size_t Bytes, unsigned Flags) {
  return allocate(Out, Bytes);
}
Result cuMemAllocAsync(void **Out, size_t Bytes, Handle Stream) {
  return allocate(Out, Bytes);
}
Result cuMemFree_v2(void *Address) { return release(Address); }
Result cuMemFreeHost(void *Address) { return release(Address); }
Result cuMemFreeAsync(void *Address, Handle Stream) { return release(Address); }

Result cuMemcpyHtoD_v2(void *To, const void *From, size_t Bytes) {
  return copy(&Report::ToDevice, To, From, Bytes);
}
Result cuMemcpyHtoDAsync_v2(void *To, const void *From, size_t Bytes,
                            Handle Stream) {
  return copy(&Report::ToDevice, To, From, Bytes);
}
Result cuMemcpyDtoH_v2(void *To, const void *From, size_t Bytes) {
  return copy(&Report::FromDevice, To, From, Bytes);
}
Result cuMemcpyDtoHAsync_v2(void *To, const void *From, size_t Bytes,
                            Handle Stream) {
  return copy(&Report::FromDevice, To, From, Bytes);
}
Result cuMemcpyDtoDAsync_v2(void *To, const void *From, size_t Bytes,
                            Handle Stream) {
  return copy(&Report::WithinDevice, To, From, Bytes);
}
Result cuMemcpyPeerAsync(void *To, Handle ToContext, const void *From,
                         Handle FromContext, size_t Bytes, Handle Stream) {
  return NotSupported;
}

// Virtual memory management serves only libomptarget's record and replay.

Result cuMemAddressReserve() { return NotSupported; }
Result cuMemAddressFree() { return NotSupported; }
Result cuMemCreate() { return NotSupported; }
Result cuMemRelease() { return NotSupported; }
Result cuMemMap() { return NotSupported; }
Result cuMemUnmap() { return NotSupported; }
Result cuMemSetAccess() { return NotSupported; }
Result cuMemGetAllocationGranularity() { return NotSupported; }
Result cuMemGetInfo() { return NotSupported; }

// LLVM 22 looks these up too, but an OpenMP program does not get to them.

Result cuEventQuery() { return NotSupported; }
Result cuFuncSetAttribute() { return NotSupported; }
Result cuLaunchHostFunc() { return NotSupported; }
Result cuMemsetD8Async() { return NotSupported; }
Result cuMemsetD16Async() { return NotSupported; }
Result cuMemsetD32Async() { return NotSupported; }
Result cuMemsetD2D8Async() { return NotSupported; }
Result cuMemsetD2D16Async() { return NotSupported; }
Result cuMemsetD2D32Async() { return NotSupported; }
Result cuOccupancyMaxPotentialBlockSize() { return NotSupported; }
Result cuStreamAddCallback() { return NotSupported; }

// Modules. One retargeted image stands in for the cubins of the program and of
// its shared libraries.

Result cuModuleLoadDataEx(const void **Module, const void *Cubin,
                          unsigned NumOptions, int *Options, void **Values) {
  LockedDevice GPU;
  void *Library = dlopen(GPU->Options.ImagePath.c_str(), RTLD_NOW);
  void *Symbol = Library ? dlsym(Library, ImageSymbol) : nullptr;
  if (!Symbol)
    fail(dlerror());
  GPU->Image = static_cast<const ImageInfo *>(Symbol);
  if (GPU->Image->WaveSize)
    adoptEnvironments(Cubin, *GPU->Image);
  return give(Module, Cubin);
}

Result cuModuleUnload(const void *Cubin) { return Success; }

Result cuModuleGetFunction(const KernelInfo **Kernel, const void *Cubin,
                           const char *Name) {
  LockedDevice GPU;
  *Kernel = findByName(GPU->Image->Kernels, GPU->Image->NumKernels, Name);
  // The cubin's string table, which precedes its section headers, must agree.
  StringRef Sections(static_cast<const char *>(Cubin),
                     static_cast<const ELF::Elf64_Ehdr *>(Cubin)->e_shoff);
  return *Kernel && Sections.contains(StringRef(Name, strlen(Name) + 1))
             ? Success
             : NotFound;
}

Result cuModuleGetGlobal_v2(void **Address, size_t *Bytes, const void *Cubin,
                            const char *Name) {
  LockedDevice GPU;
  // libomptarget builds lists of constructors and destructors from variables
  // that only the cubin has. The image's own kernels need no such list.
  static void *Ignored;
  static const GlobalInfo ListVariable{"", static_cast<void *>(&Ignored),
                                       sizeof(Ignored)};
  StringRef Wanted = Name;
  const GlobalInfo *Global =
      Wanted.starts_with("__init_array_") || Wanted.starts_with("__fini_array_")
          ? &ListVariable
          : findByName(GPU->Image->Globals, GPU->Image->NumGlobals, Wanted);
  if (!Global)
    return NotFound;
  *Bytes = Global->Bytes;
  return give(Address, Global->Address);
}

Result cuFuncGetAttribute(int *Value, int Attribute, const KernelInfo *Kernel) {
  constexpr int ThreadsPerBlock = 0;
  if (Attribute != ThreadsPerBlock)
    return NotSupported;
  // For AMDGPU libomptarget does not ask, so a bound cannot shrink the launch.
  return give(Value, LockedDevice()->Image->WaveSize ? MaxThreadsPerBlock
                                                     : Kernel->MaxThreads);
}

Result cuFuncGetParamInfo(const KernelInfo *Kernel, size_t Index,
                          size_t *Offset, size_t *Bytes) {
  if (Index >= Kernel->NumParameters)
    return InvalidValue;
  auto [Start, End] = Kernel->Parameters[Index];
  *Offset = Start;
  return give(Bytes, End - Start);
}

Result cuLaunchKernel(const KernelInfo *Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned DynamicSharedBytes,
                      Handle Stream, void **Unpacked, void **Extra) {
  Dim3 GridSize{GridX, GridY, GridZ}, BlockSize{BlockX, BlockY, BlockZ};
  ArrayRef<char> Arguments = findArguments(Extra);
  if (!volume(GridSize) || !volume(BlockSize) ||
      volume(BlockSize) > Kernel->MaxThreads)
    return InvalidValue;
  StringRef Name = Kernel->Name;
  if (Arguments.size() < Kernel->ArgumentBytes)
    fail(Name + " takes " + Twine(Kernel->ArgumentBytes) +
         " bytes of arguments, but was given " + Twine(Arguments.size()));

  LockedDevice GPU;
  // Constructors alone must not pass for proof that the program offloaded.
  KernelCounts Unreported;
  KernelCounts &Counts = Name == ConstructorKernel || Name == DestructorKernel
                             ? Unreported
                             : GPU->Counts.Kernels[Name];
  ++Counts.Launches;
  ++Counts.Shapes[{GridSize, BlockSize}];
  Counts.Threads += volume(GridSize) * volume(BlockSize);
  uint64_t SharedBytes = GPU->Image->SharedBytes + DynamicSharedBytes;
  // Wide loads rely on the alignment of AMDGPU's argument segment.
  std::vector<std::max_align_t> Segment(
      Arguments.size() / sizeof(std::max_align_t) + 1);
  AddressRange Copy{reinterpret_cast<char *>(Segment.data()), Arguments.size()};
  copy(Arguments, Copy.Begin);
  Launch{*GPU, *Kernel, Counts, GridSize, BlockSize, SharedBytes, Copy}.run();
  return Success;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
