// A thread block: the order in which its threads run, and the barriers and warp
// operations that make them wait for each other.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_BLOCK_H
#define SLIPSTREAM_SIMULATOR_DRIVER_BLOCK_H

#include "driver/Launch.h"

namespace slipsim {

class Block;

/// The lanes that a PTX mask covers. A wave of 64 is two such groups.
constexpr unsigned GroupSize = 32;

/// The outcome of a vote among threads.
struct Tally {
  uint32_t Voters;
  uint32_t Ayes;
  /// The ayes by lane, for a vote within a warp.
  uint64_t Ballot;
};

struct Thread {
  Block *Parent;
  uint32_t Index;
  /// Null before the thread starts and after it ends.
  ThreadResources *Resources;
  WarpCounter *Counter;
  uint32_t FutilePolls;
  bool Ended;

  // The operands of the operation that the thread waits in.
  uint32_t Members;
  uint32_t Offered;
  uint32_t SourceLane;

  // Its results.
  uint32_t Received;
  Tally Votes;
};

/// The thread that is executing, while device code runs.
extern Thread *Running;

/// Prints \p Problem with the running thread's place, and ends the process.
[[noreturn]] void failInThread(const llvm::Twine &Problem);

class Block {
public:
  static constexpr unsigned NumBarriers = 16;
  enum class State { Working, Spinning, Finished };

  explicit Block(Launch &L);

  /// Makes this the block \p NewIndex of the grid, with no thread started.
  void start(uint64_t NewIndex);
  /// Runs each thread that can run until it ends, waits or yields.
  State runRound();

  // The running thread calls these. Each returns when it may continue.

  /// Lets the others run first. \p Spins says that T waits for one of them.
  void yield(Thread &T, bool Spins = false);
  /// Waits for \p NumThreads threads, or for all if that is zero.
  void waitAtBarrier(Thread &T, uint32_t Id, uint32_t NumThreads, bool Aye);
  /// Meets \p Members, votes with \p Value and receives that of \p SourceLane.
  void exchange(Thread &T, uint32_t Members, uint32_t Value,
                uint32_t SourceLane);
  /// The same among the lanes that an AMD wave would have active here.
  void exchangeInWave(Thread &T, uint32_t Value, uint32_t SourceLane);
  /// Waits for every wave. The active lanes arrive for the whole of theirs, so
  /// a wave whose lanes have come apart arrives more than once.
  void waitForWaves(Thread &T);
  /// Returns the lanes of T's group that reach \p Site together.
  uint32_t converge(Thread &T, uint32_t Site);

  /// The number of lanes in T's warp that have not ended.
  unsigned countLiveLanes(const Thread &T) const {
    return Warps[T.Index >> WarpShift].NumLive;
  }

  Launch &L;
  uint64_t Index = 0;
  AddressRange Shared;

private:
  /// Each member is a set of the group's lanes.
  struct Group {
    uint32_t Live, Ready, Spinning, Exchanging, Converging;
    std::array<uint32_t, NumBarriers> AtBarrier;
  };
  struct Barrier {
    uint32_t ArrivedGroups, NumThreads;
  };
  struct Warp {
    WarpCounter *Counter;
    unsigned NumLive;
    /// The lanes in exchangeInWave, and those that wait for the other waves.
    uint64_t Waiting, AtBarrier;
  };

  void equip(Thread &T);
  void retire(Thread &T);
  void tryBarrier(unsigned GroupIndex, unsigned Id);
  void tryExchange(const Thread &T);
  void tryWave(unsigned WarpIndex);
  void tryWaveBarrier();
  /// Completes an exchange among the threads First + n, for each bit n of
  /// \p Lanes, and has them run next.
  void deliver(unsigned First, uint64_t Lanes);
  void tryConverge(unsigned GroupIndex);
  /// Has the threads First + n, for each bit n of \p Lanes, run next.
  void enqueue(unsigned First, uint64_t Lanes);
  /// Puts the queue's entries from \p From on in this run's order.
  void arrangeQueue(size_t From);
  [[noreturn]] void reportDeadlock() const;

  Group &groupOf(const Thread &T) { return Groups[T.Index / GroupSize]; }

  unsigned WarpShift;
  std::vector<char> SharedStorage;
  std::vector<Thread> Threads;
  std::vector<Group> Groups;
  std::vector<Warp> Warps;
  std::array<Barrier, NumBarriers> Barriers{};
  /// The barriers at which some thread waits.
  uint32_t BusyBarriers = 0;
  uint32_t LiveGroups = 0;
  /// The threads left to run in this round, the next one last.
  llvm::SmallVector<uint32_t, 0> Queue;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_BLOCK_H
