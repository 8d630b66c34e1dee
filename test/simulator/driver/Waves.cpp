// The functions that only retargeted AMDGPU code calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Block.h"
#include "llvm/ADT/APInt.h"
#include <cmath>

using namespace llvm;
using namespace slipsim;

#pragma GCC visibility push(default)
extern "C" {

const DispatchPacket *slipsimDispatchPacket() {
  return &Running->Parent->L.Packet;
}

void slipsimEnter(uint32_t Place, uint32_t Iteration) {
  Running->Resources->Position.push_back(Make_64(Place, Iteration));
}

void slipsimLeave(uint32_t Depth) {
  Running->Resources->Position.pop_back_n(Depth);
}

uint64_t slipsimBallot(uint32_t Predicate) {
  Thread &T = *Running;
  T.Parent->exchangeInWave(T, Predicate, 0);
  return T.Votes.Ballot;
}

uint32_t slipsimPermute(uint32_t ByteOffset, uint32_t Value) {
  Thread &T = *Running;
  T.Parent->exchangeInWave(T, Value, ByteOffset / sizeof(Value));
  return T.Received;
}

void slipsimBlockBarrier() { Running->Parent->waitForWaves(*Running); }

/// The 53 bits of 2/pi that step \p Segment of reducing the angle \p X needs.
double slipsimTrigPreop(double X, uint32_t Segment) {
  constexpr unsigned TableBits = 1200, Digits = 53;
  static const APInt TwoOverPi(
      TableBits,
      "A2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163ABDEBB"
      "C561B7246E3A424DD2E006492EEA09D1921CFE1DEB1CB129A73EE88235F5"
      "2EBB4484E99C7026B45F7E413991D639835339F49C845F8BBDF9283B1FF8"
      "97FFDE05980FEF2F118B5A0A6D1F6D367ECF27CB09B74F463F669E5FEA2D"
      "7527BAC7EBE5F17B3D0739F78A5292EA6BFB5FB11F8D5D0856033046FC7B",
      16);
  int Exponent = bit_cast<uint64_t>(X) >> (Digits - 1) & 0x7ff;
  int Skipped = Segment % 32 * Digits + std::max(Exponent - 1077, 0);
  APInt Rest = TwoOverPi.shl(std::min<unsigned>(Skipped, TableBits));
  // For huge angles the result is scaled up, so that it does not underflow.
  int Scale = (Exponent >= 1968 ? 128 : 0) - Skipped - int(Digits);
  return std::ldexp(Rest.extractBitsAsZExtValue(Digits, TableBits - Digits),
                    Scale);
}

} // extern "C"
#pragma GCC visibility pop
