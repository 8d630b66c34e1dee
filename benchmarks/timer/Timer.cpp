//===- Timer.cpp - Times a GPU program's main on request ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Preloaded into a program, this calls its main once for each line that arrives
// on the socket SLIP_TIMER_FD, so that repeats do not pay for CUDA's start-up.
//
//   request:  <1 to trace kernels, else 0>[ <new first argument>]
//   reply:    <nanoseconds in main> <nanoseconds in kernels> <launches>
//             <median nanoseconds in an OpenMP launch>
//
// A failing main ends the process without a reply. CUPTI is not started before
// the first traced request, so it cannot distort the wall times taken earlier.
//
//===----------------------------------------------------------------------===//

#include "Launches.h"
#include <atomic>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <dlfcn.h>
#include <malloc.h>
#include <optional>
#include <string>
#include <unistd.h>

using Clock = std::chrono::steady_clock;
using MainFn = int (*)(int, char **, char **);

static MainFn ProgramMain;
static int Socket;
static bool Tracing;
/// When the current call of main began.
static std::optional<Clock::time_point> Began;
// CUPTI may deliver records on a thread of its own.
static std::atomic<uint64_t> KernelNanoseconds, Launches;

[[noreturn]] static void fail(const char *Message) {
  fprintf(stderr, "slip-bench timer: %s\n", Message);
  _exit(EXIT_FAILURE);
}

static void check(CUptiResult Result) {
  if (Result == CUPTI_SUCCESS)
    return;
  const char *Message = "unknown CUPTI error";
  cuptiGetResultString(Result, &Message);
  fail(Message);
}

static void provideBuffer(uint8_t **Buffer, size_t *Size, size_t *MaxRecords) {
  *Size = 1 << 20;
  *Buffer = new uint8_t[*Size];
  *MaxRecords = 0;
}

static void consumeBuffer(CUcontext, uint32_t, uint8_t *Buffer, size_t,
                          size_t Used) {
  CUpti_Activity *Record = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Used, &Record) == CUPTI_SUCCESS) {
    if (Record->kind != CUPTI_ACTIVITY_KIND_KERNEL)
      continue;
    // Later versions of the record keep the timestamps in the same place.
    const auto *Kernel = reinterpret_cast<CUpti_ActivityKernel9 *>(Record);
    if (Kernel->end <= Kernel->start)
      fail("CUPTI has no timestamps for a kernel");
    KernelNanoseconds += Kernel->end - Kernel->start;
    ++Launches;
  }
  delete[] Buffer;
}

static void startTracing() {
  check(cuptiActivityRegisterCallbacks(provideBuffer, consumeBuffer));
  // Not CONCURRENT_KERNEL: that adds code to every block, and so would favour
  // grids with few blocks.
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_KERNEL));
  Tracing = true;
}

/// Replies to the current request, whether main returned or called exit.
static void finishRun(int Status, void * = nullptr) {
  if (!Began || Status != 0)
    return;
  std::chrono::nanoseconds Wall = Clock::now() - *Began;
  Began.reset();
  if (Tracing)
    check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  fflush(stdout);
  dprintf(Socket, "%" PRId64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
          Wall.count(), KernelNanoseconds.exchange(0), Launches.exchange(0),
          takeLaunchTime());
}

static int serve(int Argc, char **Argv, char **) {
  const char *Descriptor = getenv("SLIP_TIMER_FD");
  if (!Descriptor)
    fail("SLIP_TIMER_FD is not set");
  Socket = std::stoi(Descriptor);
  // Programs that this one starts are not timed.
  unsetenv("LD_PRELOAD");
  // Keep freed memory, or page faults are most of every wall time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);

  FILE *Requests = fdopen(Socket, "r");
  static char Request[64];
  while (fgets(Request, sizeof Request, Requests)) {
    Request[strcspn(Request, "\n")] = 0;
    if (Request[0] == '1' && !Tracing)
      startTracing();
    if (Request[1] && Argc > 1)
      Argv[1] = Request + 2;
    // Registered last, so that it runs before CUPTI shuts down.
    on_exit(finishRun, nullptr);
    Began = Clock::now();
    if (int Status = ProgramMain(Argc, Argv, environ))
      return Status;
    finishRun(0);
  }
  return 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __libc_start_main(MainFn Main, int Argc, char **Argv, void *Init,
                                 void *Fini, void *LoaderFini, void *StackEnd) {
  ProgramMain = Main;
  auto *Start = reinterpret_cast<decltype(&__libc_start_main)>(
      dlsym(RTLD_NEXT, "__libc_start_main"));
  return Start(serve, Argc, Argv, Init, Fini, LoaderFini, StackEnd);
}
