// Runs the threads of a block in rounds. A barrier or a yield puts a thread off
// to the next round; a warp operation does not, so that one warp can run far
// ahead of the others, as on a GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Block.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>

using namespace llvm;
using namespace slipsim;

Thread *slipsim::Running = nullptr;

static uint32_t laneBit(const Thread &T) { return 1U << T.Index % GroupSize; }

template <typename Callback> static void forEachBit(uint64_t Set, Callback F) {
  for (; Set; Set &= Set - 1)
    F(countr_zero(Set));
}

/// The body of every fiber, which serves one thread after another.
static void runThreads() {
  while (true) {
    Thread &T = *Running;
    T.Parent->L.Kernel.Entry(T.Parent->L.Arguments.Begin);
    T.Ended = true;
    T.Resources->Stack.suspend();
  }
}

void slipsim::failInThread(const Twine &Problem) {
  const Block &B = *Running->Parent;
  fail(Problem + " in thread " + Twine(Running->Index) + " of block " +
       Twine(B.Index) + " of " + B.L.Kernel.Name);
}

Block::Block(Launch &L)
    : L(L),
      WarpShift(Log2_64(std::max<uint64_t>(L.GPU.Image->WaveSize, GroupSize))),
      SharedStorage(L.SharedBytes + SharedAlignment),
      Threads(volume(L.BlockSize)),
      Groups(divideCeil(Threads.size(), GroupSize)),
      Warps(divideCeil(Threads.size(), 1U << WarpShift)) {
  char *Storage = SharedStorage.data();
  Shared = {Storage + offsetToAlignedAddr(Storage, Align(SharedAlignment)),
            L.SharedBytes};
}

// A block that has finished leaves every set and count empty.
void Block::start(uint64_t NewIndex) {
  Index = NewIndex;
  std::memset(Shared.Begin, PoisonByte, Shared.Bytes);
  for (uint32_t I = 0; I < Threads.size(); ++I) {
    Thread &T = Threads[I];
    T.Parent = this;
    T.Index = I;
    T.FutilePolls = 0;
    T.Ended = false;
    groupOf(T).Ready = groupOf(T).Live |= laneBit(T);
    ++Warps[I >> WarpShift].NumLive;
  }
  LiveGroups =
      maskTrailingOnes<uint32_t>(divideCeil(Threads.size(), GroupSize));
}

void Block::enqueue(unsigned First, uint64_t Lanes) {
  forEachBit(Lanes, [&](unsigned Lane) { Queue.push_back(First + Lane); });
}

void Block::arrangeQueue(size_t From) {
  std::reverse(Queue.begin() + From, Queue.end());
  L.arrange(drop_begin(Queue, From));
}

void Block::equip(Thread &T) {
  Device &GPU = L.GPU;
  uint64_t NumSites = GPU.Options.Count ? GPU.Image->NumSites : 0;
  T.Resources = GPU.Resources.take(runThreads, NumSites);
  T.Resources->Visits.clear();
  T.Resources->LastPolled.clear();
  WarpCounter *&Counter = Warps[T.Index >> WarpShift].Counter;
  if (!Counter && GPU.Options.Count) {
    Counter = GPU.WarpCounters.take(NumSites);
    Counter->clear();
  }
  T.Counter = Counter;
}

Block::State Block::runRound() {
  forEachBit(LiveGroups, [&](unsigned G) {
    enqueue(G * GroupSize, std::exchange(Groups[G].Ready, 0));
    Groups[G].Spinning = 0;
  });
  if (Queue.empty())
    reportDeadlock();
  arrangeQueue(0);
  while (!Queue.empty()) {
    Thread &T = Threads[Queue.pop_back_val()];
    if (!T.Resources)
      equip(T);
    Running = &T;
    T.Resources->Stack.resume();
    if (T.Ended)
      retire(T);
  }

  State Result = LiveGroups ? State::Working : State::Finished;
  forEachBit(LiveGroups, [&](unsigned G) {
    tryConverge(G);
    if (Groups[G].Spinning)
      Result = State::Spinning;
  });
  return Result;
}

void Block::retire(Thread &T) {
  L.FutilePolls = 0;
  L.GPU.Resources.giveBack(std::exchange(T.Resources, nullptr));
  Warp &W = Warps[T.Index >> WarpShift];
  if (--W.NumLive == 0 && W.Counter)
    L.GPU.WarpCounters.giveBack(std::exchange(W.Counter, nullptr));

  unsigned G = T.Index / GroupSize;
  Groups[G].Live &= ~laneBit(T);
  if (!Groups[G].Live)
    LiveGroups &= ~(1U << G);
  // The others may have been waiting for this thread alone.
  forEachBit(BusyBarriers, [&](unsigned Id) { tryBarrier(G, Id); });
  forEachBit(Groups[G].Exchanging, [&](unsigned Lane) {
    if (Groups[G].Exchanging >> Lane & 1)
      tryExchange(Threads[G * GroupSize + Lane]);
  });
  tryWave(T.Index >> WarpShift);
  if (!W.NumLive && L.GPU.Image->WaveSize)
    tryWaveBarrier();
}

void Block::yield(Thread &T, bool Spins) {
  groupOf(T).Ready |= laneBit(T);
  if (Spins)
    groupOf(T).Spinning |= laneBit(T);
  T.Resources->Stack.suspend();
}

void Block::waitAtBarrier(Thread &T, uint32_t Id, uint32_t NumThreads,
                          bool Aye) {
  if (Id >= NumBarriers)
    failInThread("use of the nonexistent barrier " + Twine(Id));
  T.Offered = Aye;
  groupOf(T).AtBarrier[Id] |= laneBit(T);
  Barriers[Id].NumThreads = NumThreads;
  BusyBarriers |= 1U << Id;
  tryBarrier(T.Index / GroupSize, Id);
  T.Resources->Stack.suspend();
}

// A group arrives when all its live lanes have, and then counts as full.
void Block::tryBarrier(unsigned GroupIndex, unsigned Id) {
  Barrier &B = Barriers[Id];
  const Group &Changed = Groups[GroupIndex];
  if (Changed.AtBarrier[Id] != Changed.Live)
    return;
  B.ArrivedGroups |= LiveGroups & 1U << GroupIndex;
  bool Enough =
      B.NumThreads && popcount(B.ArrivedGroups) * GroupSize >= B.NumThreads;
  if (!Enough && B.ArrivedGroups != LiveGroups)
    return;

  auto ForEachArrived = [&](auto F) {
    forEachBit(B.ArrivedGroups, [&](unsigned G) {
      forEachBit(Groups[G].Live,
                 [&](unsigned Lane) { F(Threads[G * GroupSize + Lane]); });
    });
  };
  Tally Votes{};
  ForEachArrived([&](const Thread &T) {
    ++Votes.Voters;
    Votes.Ayes += T.Offered;
  });
  ForEachArrived([&](Thread &T) { T.Votes = Votes; });
  forEachBit(std::exchange(B.ArrivedGroups, 0), [&](unsigned G) {
    Groups[G].Ready |= std::exchange(Groups[G].AtBarrier[Id], 0);
  });
  if (none_of(Groups, [&](const Group &G) { return G.AtBarrier[Id]; }))
    BusyBarriers &= ~(1U << Id);
  ++L.Counts.Barriers;
}

void Block::exchange(Thread &T, uint32_t Members, uint32_t Value,
                     uint32_t SourceLane) {
  if (!(Members & laneBit(T)))
    failInThread("a warp operation whose mask leaves out the caller");
  T.Members = Members;
  T.Offered = Value;
  T.SourceLane = SourceLane;
  groupOf(T).Exchanging |= laneBit(T);
  tryExchange(T);
  T.Resources->Stack.suspend();
}

void Block::tryExchange(const Thread &T) {
  unsigned First = alignDown(T.Index, GroupSize);
  Group &G = groupOf(T);
  uint32_t Lanes = T.Members & G.Live;
  if (Lanes & ~G.Exchanging)
    return;
  bool SameOperation = true;
  forEachBit(Lanes, [&](unsigned Lane) {
    SameOperation &= Threads[First + Lane].Members == T.Members;
  });
  if (!SameOperation)
    return;
  G.Exchanging &= ~Lanes;
  deliver(First, Lanes);
}

void Block::exchangeInWave(Thread &T, uint32_t Value, uint32_t SourceLane) {
  unsigned LastLane = (1U << WarpShift) - 1;
  T.Offered = Value;
  T.SourceLane = SourceLane & LastLane;
  Warps[T.Index >> WarpShift].Waiting |= uint64_t(1) << (T.Index & LastLane);
  tryWave(T.Index >> WarpShift);
  T.Resources->Stack.suspend();
}

// Once every lane waits, those that are furthest behind go on together. The
// others stay inactive, since these may yet catch up with them.
void Block::tryWave(unsigned WarpIndex) {
  Warp &W = Warps[WarpIndex];
  if (!W.Waiting || unsigned(popcount(W.Waiting)) != W.NumLive)
    return;
  unsigned First = WarpIndex << WarpShift;
  auto PositionOf = [&](unsigned Lane) -> const SmallVector<uint64_t> & {
    return Threads[First + Lane].Resources->Position;
  };
  unsigned Hindmost = countr_zero(W.Waiting);
  uint64_t Active = 0;
  forEachBit(W.Waiting, [&](unsigned Lane) {
    if (PositionOf(Lane) == PositionOf(Hindmost)) {
      Active |= uint64_t(1) << Lane;
    } else if (PositionOf(Lane) < PositionOf(Hindmost)) {
      Active = uint64_t(1) << Lane;
      Hindmost = Lane;
    }
  });
  W.Waiting &= ~Active;
  deliver(First, Active);
}

void Block::waitForWaves(Thread &T) {
  exchangeInWave(T, 0, 0);
  Warp &W = Warps[T.Index >> WarpShift];
  W.AtBarrier |= uint64_t(1) << T.Index % (1U << WarpShift);
  if (unsigned(popcount(W.AtBarrier)) == T.Votes.Voters)
    tryWaveBarrier();
  T.Resources->Stack.suspend();
}

void Block::tryWaveBarrier() {
  auto HasArrived = [](const Warp &W) {
    return unsigned(popcount(W.AtBarrier | W.Waiting)) == W.NumLive;
  };
  if (!LiveGroups || !all_of(Warps, HasArrived))
    return;
  for (auto [WarpIndex, W] : enumerate(Warps)) {
    Thread *Lanes = &Threads[WarpIndex << WarpShift];
    forEachBit(std::exchange(W.AtBarrier, 0), [&](unsigned Lane) {
      groupOf(Lanes[Lane]).Ready |= laneBit(Lanes[Lane]);
    });
  }
  ++L.Counts.Barriers;
}

void Block::deliver(unsigned First, uint64_t Lanes) {
  uint64_t Ayes = 0;
  forEachBit(Lanes, [&](unsigned Lane) {
    Ayes |= uint64_t(Threads[First + Lane].Offered != 0) << Lane;
  });
  Tally Votes{uint32_t(popcount(Lanes)), uint32_t(popcount(Ayes)), Ayes};
  forEachBit(Lanes, [&](unsigned Lane) {
    Thread &Member = Threads[First + Lane];
    Member.Votes = Votes;
    Member.Received = Lanes >> Member.SourceLane & 1
                          ? Threads[First + Member.SourceLane].Offered
                          : PoisonByte * 0x01010101U;
  });
  size_t From = Queue.size();
  enqueue(First, Lanes);
  arrangeQueue(From);
}

uint32_t Block::converge(Thread &T, uint32_t Site) {
  T.Offered = Site;
  groupOf(T).Converging |= laneBit(T);
  T.Resources->Stack.suspend();
  return T.Received;
}

// Once no lane can come any further, those at the same site count as active.
void Block::tryConverge(unsigned GroupIndex) {
  Group &G = Groups[GroupIndex];
  if (G.Ready & ~G.Spinning)
    return;
  Thread *Lanes = &Threads[GroupIndex * GroupSize];
  forEachBit(G.Converging, [&](unsigned Lane) {
    Lanes[Lane].Received = 0;
    forEachBit(G.Converging, [&](unsigned Other) {
      if (Lanes[Other].Offered == Lanes[Lane].Offered)
        Lanes[Lane].Received |= 1U << Other;
    });
  });
  G.Ready |= std::exchange(G.Converging, 0);
}

void Block::reportDeadlock() const {
  SmallVector<std::string> Places;
  auto Describe = [&](const Twine &Place, auto Waiting) {
    unsigned Count = 0;
    for (const Group &G : Groups)
      Count += popcount(Waiting(G));
    if (Count)
      Places.push_back((Twine(Count) + " " + Place).str());
  };
  for (unsigned Id = 0; Id < NumBarriers; ++Id)
    Describe("at barrier " + Twine(Id),
             [&](const Group &G) { return G.AtBarrier[Id]; });
  Describe("in a warp operation", [](const Group &G) { return G.Exchanging; });
  fail(formatv("deadlock in block {0} of {1}: every thread waits, {2}", Index,
               L.Kernel.Name, join(Places, ", ")));
}
