//===- Objects.h - Read an object from the slots ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A struct or a closure reaches a kernel as a pointer to a device copy, which
/// each thread copies again if it is private. Where all of that only ends in
/// loads, the entry reads the launch's slots instead. Each field at a fixed
/// offset gets a slot. An object that is indexed at run time lies among the
/// arguments whole, where both GPUs can index it in place.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_OBJECTS_H
#define SLIPSTREAM_ARGUMENTS_PACKING_OBJECTS_H

#include "Arguments/Packing/EntryBuilder.h"
#include "llvm/ADT/MapVector.h"

namespace slipstream {

/// The loads that are to become slots, each with the input that it reads.
using FieldLoads = llvm::MapVector<llvm::Instruction *, Step>;

/// The most slots that the object behind \p Parameter needs. Nothing unless it
/// is small, and the kernel only reads it and its copies.
std::optional<uint64_t> countObjectSlots(llvm::Argument &Parameter);

/// Passes such an object by value. Its fields are left to the formula.
void passByValue(EntryBuilder &Entry, unsigned Parameter, FieldLoads &Fields);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_OBJECTS_H
