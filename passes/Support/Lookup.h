//===- Lookup.h - How far to trace an address -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_LOOKUP_H
#define SLIPSTREAM_SUPPORT_LOOKUP_H

namespace slipstream {

/// Has getUnderlyingObject go all the way. With no limit it would hang in
/// unreachable code, where an address may be computed from itself.
constexpr unsigned FullLookup = 1 << 20;

} // namespace slipstream

#endif // SLIPSTREAM_SUPPORT_LOOKUP_H
