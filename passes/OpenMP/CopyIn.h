//===- CopyIn.h - A construct that copies to a device -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A view of a data construct's call that only maps and sends, and the code to
/// make that same call later, from another function.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_COPYIN_H
#define SLIPSTREAM_OPENMP_COPYIN_H

#include "OpenMP/Maps.h"
#include "Support/HelperBuilder.h"

namespace slipstream {

class CopyIn {
public:
  /// Whether \p Call is an `enter data` or `update`, or starts a `target data`.
  static bool isCandidate(const llvm::CallInst &Call);
  /// Fails if \p Call has a mapper, is unfamiliar, or gives the host anything.
  static std::optional<CopyIn> read(llvm::CallInst &Call);

  llvm::CallInst &getCall() const { return *Call; }
  llvm::ArrayRef<MapEntry> entries() const { return Entries; }
  /// Whether it is known to copy nothing, or less than \p Bytes.
  bool isBelow(uint64_t Bytes) const;

  /// A request holds all that the call needs, as its arrays may be reused.
  llvm::Type *getRequestType() const;
  void createSave(llvm::IRBuilderBase &B, llvm::Value *Request) const;
  void createCall(llvm::IRBuilderBase &B, llvm::Value *Request) const;
  /// The address of the i64 that selects the device.
  llvm::Value *createDeviceField(llvm::IRBuilderBase &B,
                                 llvm::Value *Request) const;

  /// The most bytes that it may copy. Given a \p Device, which must exist, only
  /// those that it would copy now.
  llvm::Value *createBytes(llvm::IRBuilderBase &B, llvm::Value *Request,
                           llvm::Value *Device = nullptr) const;
  /// Whether it may read or map any of \p Range.
  llvm::Value *createUses(llvm::IRBuilderBase &B, llvm::Value *Request,
                          AddressRange Range) const;

private:
  CopyIn(llvm::CallInst &Call, llvm::SmallVector<MapEntry> Entries)
      : Call(&Call), Entries(std::move(Entries)) {}

  llvm::Value *createSlot(llvm::IRBuilderBase &B, llvm::Value *Request,
                          unsigned Array, uint64_t Index = 0) const;
  llvm::Value *createLoad(llvm::IRBuilderBase &B, llvm::Value *Request,
                          unsigned Array, uint64_t Index) const;

  llvm::CallInst *Call;
  llvm::SmallVector<MapEntry> Entries;
};

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_COPYIN_H
