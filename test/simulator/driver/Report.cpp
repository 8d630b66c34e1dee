// Writes a run's counts as JSON.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "driver/Report.h"
#include "driver/Settings.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace slipsim;

static json::Object describe(const KernelCounts &Counts) {
  json::Array Shapes;
  for (const auto &[Shape, Launches] : Counts.Shapes)
    Shapes.push_back(json::Object{{"grid", json::Array(Shape.first)},
                                  {"block", json::Array(Shape.second)},
                                  {"launches", Launches}});
  json::Object Sums{{"launches", Counts.Launches},
                    {"threads", Counts.Threads},
                    {"work", Counts.Work},
                    {"barriers", Counts.Barriers},
                    {"global_loads", Counts.Loads},
                    {"global_stores", Counts.Stores},
                    {"global_atomics", Counts.Atomics},
                    {"sectors", Counts.Sectors}};
  return json::Object{{"shapes", std::move(Shapes)},
                      {"counts", std::move(Sums)}};
}

void Report::write(StringRef Path) const {
  json::Object ByKernel;
  for (const auto &[Name, Counts] : Kernels)
    ByKernel[Name] = describe(Counts);
  json::Object Driver{{"allocations", Allocations.Count},
                      {"allocated_bytes", Allocations.Bytes},
                      {"transfers_to_device", ToDevice.Count},
                      {"bytes_to_device", ToDevice.Bytes},
                      {"transfers_from_device", FromDevice.Count},
                      {"bytes_from_device", FromDevice.Bytes},
                      {"transfers_within_device", WithinDevice.Count},
                      {"bytes_within_device", WithinDevice.Bytes},
                      {"waits", Waits}};
  std::error_code EC;
  raw_fd_ostream OS(Path, EC);
  if (EC)
    fail("cannot write " + Path + ": " + EC.message());
  OS << json::Value(json::Object{{"kernels", std::move(ByKernel)},
                                 {"driver", std::move(Driver)}});
}
