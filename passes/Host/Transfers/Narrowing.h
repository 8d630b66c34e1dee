//===- Narrowing.h - Drop copies from one launch ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A kernel that never writes `in` may still write that memory through `out`,
/// and only the launch knows whether the two overlap. So ahead of it, a helper
/// compares its sections, and works out the map types that it then uses:
///
///   map(in[:n], out[:n], unused[:n])  ->  map(to: in[:n]) map(from: out[:n])
///
/// The helper also says which buffers may stay on the device.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_NARROWING_H
#define SLIPSTREAM_HOST_TRANSFERS_NARROWING_H

#include "Host/Transfers/Launches.h"
#include "Host/Transfers/Library.h"
#include "Support/HelperBuilder.h"

namespace slipstream {

/// What the helper has decided, for each entry of a launch.
class Verdicts {
public:
  enum Fate {
    /// It maps no memory.
    Ignore,
    /// It only names an address.
    Point,
    /// The launch maps it as it would anyway.
    Map,
    /// It shares no memory with the others, and may outlast the launch.
    Keep,
  };

  Verdicts(llvm::IRBuilderBase &B, llvm::Value *Array, llvm::Value *Count)
      : B(B), Array(Array), Count(Count) {}
  static llvm::Type *getType(llvm::LLVMContext &Context, unsigned Count);

  /// Each gives the address of an i64. The map types come first, in a row.
  llvm::Value *type(llvm::Value *Index) const { return at(0, Index); }
  llvm::Value *fate(llvm::Value *Index) const { return at(1, Index); }
  /// The address of a pointer that the launch may attach, or 0.
  llvm::Value *pointer(llvm::Value *Index) const { return at(2, Index); }

private:
  llvm::Value *at(unsigned Row, llvm::Value *Index) const;

  llvm::IRBuilderBase &B;
  llvm::Value *Array, *Count;
};

class Narrower {
public:
  /// The device's number, if the launch is going to run on the host.
  static constexpr int64_t NoDevice = -1;

  struct Decision {
    /// The array behind a Verdicts, and the i64 device.
    llvm::Value *Verdicts, *Device;
  };

  /// Without \p DropsCopies, the types stay as they are.
  Narrower(llvm::Module &M, Census &Copies, const Library &Known,
           bool DropsCopies)
      : M(M), Copies(Copies), Known(Known), DropsCopies(DropsCopies) {}

  /// Calls the helper from where \p B is, which is just ahead of \p L.
  Decision narrow(llvm::IRBuilderBase &B, const Launch &L);

private:
  llvm::Function *createJudge();
  llvm::Function *createNarrow();

  llvm::Module &M;
  Census &Copies;
  const Library &Known;
  bool DropsCopies;
  llvm::Function *Narrow = nullptr;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_NARROWING_H
