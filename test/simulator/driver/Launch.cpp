// Schedules the blocks of a launch. They run one at a time, and a block that
// spins is joined by further ones, since it may be waiting for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Launch.h"
#include "driver/Block.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace slipsim;

/// Each resident thread may need a stack and a guard, and Linux allows a
/// process 65,530 mappings.
static constexpr uint64_t MaxResidentThreads = 16384;
static constexpr uint64_t MaxResidentBlocks = 128;
/// Enough to expose an update that is lost between blocks.
static constexpr uint64_t InterleavedBlocks = 4;

void Launch::run() {
  for (unsigned Axis = 0; Axis < GridSize.size(); ++Axis) {
    Packet.BlockSize[Axis] = BlockSize[Axis];
    Packet.GridThreads[Axis] = GridSize[Axis] * BlockSize[Axis];
  }

  // A block may wait for an earlier one, as the stock reduction does. Blocks
  // therefore change places only within a wave that can be resident at once.
  uint64_t WaveSize =
      std::min(MaxResidentThreads / volume(BlockSize), MaxResidentBlocks);
  uint64_t NumBlocks = volume(GridSize), NumStarted = 0;
  uint64_t MinResident =
      GPU.Options.ThreadOrder == Order::Interleave ? InterleavedBlocks : 1;

  SmallVector<uint64_t> Wave;
  Pool<Block> Blocks;
  SmallVector<Block *> Resident;
  auto Admit = [&](uint64_t Wanted) {
    while (Resident.size() < Wanted && NumStarted < NumBlocks) {
      if (NumStarted % WaveSize == 0) {
        Wave = to_vector(
            seq(NumStarted, std::min(NumStarted + WaveSize, NumBlocks)));
        arrange(Wave);
      }
      Resident.push_back(Blocks.take(*this));
      Resident.back()->start(Wave[NumStarted++ % WaveSize]);
    }
  };

  for (Admit(MinResident); !Resident.empty(); Admit(MinResident)) {
    bool Spinning = false;
    erase_if(Resident, [&](Block *B) {
      Block::State State = B->runRound();
      Spinning |= State == Block::State::Spinning;
      if (State == Block::State::Finished)
        Blocks.giveBack(B);
      return State == Block::State::Finished;
    });
    if (Spinning)
      Admit(std::min<uint64_t>(Resident.size() + 1, WaveSize));
  }
}
