// The functions that retargeted device code calls. All run on the fiber of the
// thread that calls them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Block.h"
#include "driver/Printf.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>
#include <cstring>

using namespace llvm;
using namespace slipsim;

/// A thread gives way after this many polls that see nothing new.
static constexpr uint32_t PollsPerTurn = 64;
/// A launch is deadlocked after this many, with no store and no thread ending.
static constexpr uint64_t MaxFutilePolls = 1 << 25;

/// Notices a thread that looks at the same value again and again.
static void poll(Thread &T, uint32_t Site, const void *Address,
                 uint64_t Bytes) {
  std::pair<const void *, uint64_t> Seen{Address, 0};
  if (Address)
    std::memcpy(&Seen.second, Address, std::min(Bytes, sizeof(Seen.second)));
  auto [Last, First] = T.Resources->LastPolled.try_emplace(Site, Seen);
  Launch &L = T.Parent->L;
  if (First || std::exchange(Last->second, Seen) != Seen) {
    L.FutilePolls = 0;
    return;
  }
  if (++L.FutilePolls > MaxFutilePolls)
    failInThread("deadlock: spinning on memory that nobody changes");
  if (++T.FutilePolls % PollsPerTurn == 0)
    T.Parent->yield(T, /*Spins=*/true);
}

/// A switch before every store separates it from the load that it depends on.
/// Switches before some loads keep the threads from staying in step.
static void interleave(Thread &T, Access Kind) {
  Launch &L = T.Parent->L;
  // Near the limit, a thread that the spinners wait for must get to finish.
  if (L.FutilePolls < MaxFutilePolls / 16 &&
      (Kind == Access::Store || L.GPU.Random() % 4 == 0))
    T.Parent->yield(T);
}

static void checkGlobalAddress(const Device &GPU, const char *Address) {
  if (!GPU.Memory.contains(Address) && !GPU.Options.UnifiedMemory &&
      (Address < GPU.Image->Begin || Address >= GPU.Image->End))
    failInThread(formatv("access to {0}, which is not device memory,",
                         static_cast<const void *>(Address)));
}

static void countGlobalAccess(Thread &T, uint32_t Site, Access Kind,
                              const char *Address, uint64_t Bytes) {
  KernelCounts &Counts = T.Parent->L.Counts;
  ++(Kind == Access::Store    ? Counts.Stores
     : Kind == Access::Atomic ? Counts.Atomics
                              : Counts.Loads);
  Counts.Sectors += T.Counter->countNewSectors(
      Site, T.Resources->Visits.visit(Site), Address, Bytes,
      /*Remember=*/T.Parent->countLiveLanes(T) > 1);
}

static uint32_t decide(Vote Kind, const Tally &Votes) {
  switch (Kind) {
  case Vote::All:
    return Votes.Ayes == Votes.Voters;
  case Vote::Any:
    return Votes.Ayes != 0;
  case Vote::Uniform:
    return Votes.Ayes == 0 || Votes.Ayes == Votes.Voters;
  case Vote::Ballot:
    return Votes.Ballot;
  case Vote::Count:
    return Votes.Ayes;
  }
  llvm_unreachable("unknown vote");
}

static uint64_t coordinate(uint64_t Index, const Dim3 &Size, unsigned Axis) {
  if (Axis == 0 && Index < Size[0])
    return Index;
  for (unsigned Inner = 0; Inner < Axis; ++Inner)
    Index /= Size[Inner];
  return Index % Size[Axis];
}

#pragma GCC visibility push(default)
extern "C" {

void slipsimWork(uint32_t Site, uint32_t Weight) {
  Thread &T = *Running;
  if (T.Counter && T.Counter->isNewVisit(Site, T.Resources->Visits.visit(Site)))
    T.Parent->L.Counts.Work += Weight;
}

void slipsimAccess(uint32_t Site, Access Kind, const char *Address,
                   uint64_t Bytes) {
  Thread &T = *Running;
  if (T.Resources->Stack.owns(Address) || !Bytes)
    return;
  Launch &L = T.Parent->L;
  if (Kind == Access::Load && L.Arguments.contains(Address))
    return;
  if (!T.Parent->Shared.contains(Address)) {
    checkGlobalAddress(L.GPU, Address);
    if (T.Counter)
      countGlobalAccess(T, Site, Kind, Address, Bytes);
  }
  if (Kind == Access::Store)
    L.FutilePolls = 0;
  else if (Kind != Access::Load)
    poll(T, Site, Address, Bytes);
  if (L.GPU.Options.ThreadOrder == Order::Interleave)
    interleave(T, Kind);
}

void slipsimFence(uint32_t Site) { poll(*Running, Site, nullptr, 0); }

void *slipsimSharedMemory() { return Running->Parent->Shared.Begin; }

void *slipsimArguments() { return Running->Parent->L.Arguments.Begin; }

uint32_t slipsimIsShared(const void *Address) {
  return Running->Parent->Shared.contains(Address);
}

uint64_t slipsimRegister(uint32_t Number) {
  const Thread &T = *Running;
  const Launch &L = T.Parent->L;
  unsigned Axis = Number < uint32_t(Register::LaneId) ? Number % 3 : 0;
  uint32_t Own = 1U << T.Index % GroupSize;
  switch (static_cast<Register>(Number - Axis)) {
  case Register::ThreadId:
    return coordinate(T.Index, L.BlockSize, Axis);
  case Register::BlockSize:
    return L.BlockSize[Axis];
  case Register::BlockId:
    return coordinate(T.Parent->Index, L.GridSize, Axis);
  case Register::GridSize:
    return L.GridSize[Axis];
  case Register::LaneId:
    return T.Index % GroupSize;
  case Register::WarpId:
    return T.Index / GroupSize;
  case Register::WarpSize:
    return GroupSize;
  case Register::LanesEqual:
    return Own;
  case Register::LanesBelow:
    return Own - 1;
  case Register::LanesUpTo:
    return Own | (Own - 1);
  case Register::LanesAbove:
    return ~(Own | (Own - 1));
  case Register::LanesFrom:
    return ~(Own - 1);
  case Register::Clock:
    return std::chrono::nanoseconds(
               std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }
  llvm_unreachable("unknown register");
}

uint32_t slipsimBarrier(uint32_t Id, uint32_t NumThreads, Vote Kind,
                        uint32_t Predicate) {
  Thread &T = *Running;
  T.Parent->waitAtBarrier(T, Id, NumThreads, Predicate);
  return decide(Kind, T.Votes);
}

uint32_t slipsimVote(Vote Kind, uint32_t Mask, uint32_t Predicate) {
  Thread &T = *Running;
  T.Parent->exchange(T, Mask, Predicate, 0);
  return decide(Kind, T.Votes);
}

/// \p Bounds holds a clamp in its low byte and a segment mask in the next.
uint32_t slipsimShuffle(Shuffle Kind, uint32_t Mask, uint32_t Value,
                        uint32_t Operand, uint32_t Bounds) {
  Thread &T = *Running;
  constexpr int LaneBits = GroupSize - 1;
  int Lane = T.Index & LaneBits, Step = Operand & LaneBits;
  int Segment = Bounds >> 8 & LaneBits;
  int Limit = (Lane & Segment) | (Bounds & LaneBits & ~Segment);
  int Source = Kind == Shuffle::Up     ? Lane - Step
               : Kind == Shuffle::Down ? Lane + Step
               : Kind == Shuffle::Butterfly
                   ? Lane ^ Step
                   : (Lane & Segment) | (Step & ~Segment);
  if (Kind == Shuffle::Up ? Source < Limit : Source > Limit)
    Source = Lane;
  T.Parent->exchange(T, Mask, Value, Source);
  return T.Received;
}

uint32_t slipsimActiveMask(uint32_t Site) {
  return Running->Parent->converge(*Running, Site);
}

// The stock runtime sets up its per-thread state in a way that works only if
// the other threads get on while one is in malloc or free.
void *slipsimMalloc(uint64_t Bytes) {
  Thread &T = *Running;
  T.Parent->yield(T);
  return T.Parent->L.GPU.Memory.allocate(Bytes);
}

void slipsimFree(void *Address) {
  Thread &T = *Running;
  T.Parent->yield(T);
  if (Address && !T.Parent->L.GPU.Memory.release(Address))
    failInThread(formatv("free of {0}, which is not allocated,", Address));
}

int slipsimPrintf(const char *Format, const char *Arguments) {
  return Format ? printPacked(Format, Arguments) : -1;
}

void slipsimAssertFail(const char *Condition, const char *File, uint32_t Line,
                       const char *Function, uint64_t CharacterBytes) {
  failInThread(
      formatv("{0}:{1}: assertion '{2}' failed", File, Line, Condition));
}

void slipsimTrap() { failInThread("trap"); }

void slipsimUnreachable() { failInThread("unreachable code was reached"); }

} // extern "C"
#pragma GCC visibility pop
