//===- Residents.h - Buffers that stay on a device --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Which buffers a launch maps is often known only at run time: pointers swap,
/// sizes change, and arguments may overlap. So the function that keeps data on
/// the device has a table of the sections that it holds there, as
/// if by `target enter data`. A launch then finds them present, and copies
/// nothing.
///
/// The device's copy of a resident is always what the host's would be without
/// the plugin. The host's is out of date while the resident is dirty.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_RESIDENTS_H
#define SLIPSTREAM_HOST_TRANSFERS_RESIDENTS_H

#include "Host/Transfers/Narrowing.h"

namespace slipstream {

class Residents {
public:
  static constexpr unsigned Capacity = 64;

  /// The residents take at most \p Budget bytes more than some launch has.
  Residents(llvm::Module &M, uint64_t Budget);

  /// An empty table, at the entry of \p F.
  llvm::Value *createTable(llvm::Function &F) const;

  /// Ahead of \p L: drops the residents that are in its way, and if \p Adds,
  /// makes residents of its buffers.
  void createAdmit(llvm::IRBuilderBase &B, llvm::Value *Table, const Launch &L,
                   Narrower::Decision Decided, bool Adds);

  /// Ahead of an access by the host: brings its memory up to date, and if it
  /// \p Writes, drops the residents there. Splits the block.
  void createTouch(llvm::Instruction &Before, llvm::Value *Table,
                   AddressRange Range, bool Writes);

  /// Copies back and drops all.
  void createRelease(llvm::IRBuilderBase &B, llvm::Value *Table);

private:
  void createHelpers();
  llvm::Function *createDropHelper();
  llvm::Function *createTouchHelper();
  llvm::Function *createReleaseHelper();
  llvm::Function *createMakeRoomHelper();
  llvm::Function *createAdmitHelper();

  llvm::Module &M;
  uint64_t Budget;
  llvm::Type *Void, *I1, *I64, *Ptr;
  llvm::Function *Drop = nullptr, *Touch = nullptr, *Release = nullptr,
                 *Admit = nullptr;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_RESIDENTS_H
