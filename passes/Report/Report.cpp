//===- Report.cpp - A line for each kernel --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Report.h"
#include "Analysis/RuntimeUse.h"
#include "Host/Transfers/Describe.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Outlined.h"
#include "OpenMP/Summary.h"
#include "Report/Notes.h"
#include "Report/Records.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral ReportPrefix = "__slipstream_report_";

bool slipstream::isReportRequested(const Module &M) {
  // Not `slip-`, so that -Rpass=slip leaves the images as they are.
  return M.getContext().getDiagHandlerPtr()->isPassedOptRemarkEnabled(
      "kernel-report");
}

ParameterTable FinishReportOptions::parameters() {
  return {
      {"defer", Parameter::Flag{&Defer},
       "leave the printing to the host's job that has the images"},
      {"linked", Parameter::Flag{&Linked}, "the module is the whole program"}};
}

/// Without debug locations, the symbol has the line and the file's inode.
static std::string getPlaceFromSymbol(const Module &M, StringRef Symbol) {
  const std::string &File = M.getSourceFileName();
  sys::fs::UniqueID Id;
  if (sys::fs::getUniqueID(File, Id) ||
      !Symbol.contains(
          "_" + utohexstr(Lo_32(Id.getFile()), /*LowerCase=*/true) + "_"))
    return File;
  return (File + ":" + StringRef(getSourceName(Symbol)).rsplit(':').second)
      .str();
}

static std::string getKernelPlace(const Function &Kernel) {
  if (const DISubprogram *Source = Kernel.getSubprogram())
    return formatv("{0}:{1}", Source->getFilename(), Source->getLine());
  return getPlaceFromSymbol(*Kernel.getParent(), Kernel.getName());
}

static std::string getLaunchPlace(const LaunchSite &Site) {
  if (std::optional<SourcePlace> Place = readConstructPlace(Site.getCall()))
    return formatv("{0}:{1}:{2}", Place->File, Place->Line, Place->Column);
  if (DebugLoc Place = getConstructPlace(Site.getCall()))
    return formatv("{0}:{1}:{2}", Place->getFilename(), Place.getLine(),
                   Place.getCol());
  return getPlaceFromSymbol(*Site.getCall().getModule(),
                            Site.getKernelSymbol());
}

static std::string describeRuntimeUse(const RuntimeUse &Use) {
  static constexpr std::pair<unsigned, StringLiteral> Names[] = {
      {RuntimeUse::Parallel, "regions"},
      {RuntimeUse::Worksharing, "worksharing"},
      {RuntimeUse::Barrier, "barriers"},
      {RuntimeUse::Settings, "control variables"}};
  // Code that is out of view may use anything.
  if (Use.hasAny(RuntimeUse::Unknown))
    return "keeps the runtime";
  std::string Text = "keeps the runtime (start-up";
  for (auto [Feature, Name] : Names)
    if (Use.hasAny(Feature))
      Text += ", " + Name.str();
  return Text + ")";
}

static void noteGPUKernel(Function &Kernel, const RuntimeUse &Use) {
  auto Note = [&](Topic On, const Twine &Text) {
    addNote(*Kernel.getParent(), Kernel.getName(), On, Text);
  };
  Note(Topic::Place, getKernelPlace(Kernel));
  if (!Use.hasAny(RuntimeUse::State) && !Use.Blocker) {
    Note(Topic::Mapping, "runs as written");
    return Note(Topic::Runtime, "no runtime");
  }
  if (std::optional<KernelStart> Start = KernelStart::find(Kernel))
    Note(Topic::Mapping, Start->Environment.Mode == ExecutionMode::Generic
                             ? "runs in generic mode"
                             : "runs in SPMD mode");
  Note(Topic::Runtime, describeRuntimeUse(Use));
  Note(Topic::Refusal, "because slip-lower-kernels is off");
}

PreservedAnalyses StartReportPass::run(Module &M, ModuleAnalysisManager &MAM) {
  // flang optimizes the host's code once before it has the images.
  if (takesNotes(M))
    return PreservedAnalyses::all();
  startNotes(M);
  if (!isDeviceModule(M)) {
    for (const LaunchSite &Site : LaunchSite::collect(M))
      addNote(M, Site.getKernelSymbol(), Topic::Place, getLaunchPlace(Site));
  } else if (GPUTarget::get(M)) {
    // A link has nothing to add about those that their compile has lowered.
    for (Function *Kernel : getKernels(M))
      if (!isLowered(*Kernel))
        noteGPUKernel(*Kernel,
                      MAM.getResult<RuntimeUseAnalysis>(M).lookup(Kernel));
  } else {
    for (Function *Entry : getDeviceEntries(M)) {
      addNote(M, Entry->getName(), Topic::Place, getKernelPlace(*Entry));
      addNote(M, Entry->getName(), Topic::Mapping,
              "runs on " + getDeviceName(M) + " with the stock runtime");
    }
  }
  return PreservedAnalyses::all();
}

/// All but the place.
static std::string joinNotes(const KernelNotes &Notes) {
  std::string Line;
  for (auto [On, Text] : Notes) {
    if (On == Topic::Place || Text.empty())
      continue;
    if (!Line.empty())
      Line += On == Topic::Refusal ? " " : "; ";
    Line += Text;
  }
  return Line;
}

static void printLine(StringRef Kernel, const KernelNotes &Notes,
                      StringRef Stage, const Twine &Text) {
  // One write, so that the lines of parallel compiles do not mix.
  errs() << formatv("{0}: kernel '{1}'{2}: {3}\n", Notes.at(Topic::Place),
                    getSourceName(Kernel), Stage, Text)
                .str();
}

/// The kernels that have a place: others only have stray notes.
static MapVector<StringRef, KernelNotes> readKernels(const Module &M) {
  MapVector<StringRef, KernelNotes> Kernels = readNotes(M);
  Kernels.remove_if(
      [](const auto &Entry) { return !Entry.second.contains(Topic::Place); });
  return Kernels;
}

static void finishDevice(Module &M, const FinishReportOptions &Options) {
  json::Object Halves;
  for (const auto &[Kernel, Notes] : readKernels(M)) {
    std::string Text = joinNotes(Notes);
    if (!Options.Defer)
      printLine(Kernel, Notes, Options.Linked ? " in the link" : "", Text);
    Halves[json::fixUTF8(Kernel)] =
        json::Object{{"device", json::fixUTF8(getDeviceName(M))},
                     {"place", json::fixUTF8(Notes.at(Topic::Place))},
                     {"text", json::fixUTF8(Text)}};
  }
  if (!Options.Linked && !Halves.empty())
    publishText(M, ReportPrefix,
                formatv("{0}", json::Value(std::move(Halves))).str());
}

/// What \p Images say of \p Kernel: once if they agree, or else for each.
static std::string joinDevices(ArrayRef<json::Object> Images,
                               StringRef Kernel) {
  MapVector<StringRef, SmallVector<StringRef>> Devices;
  for (const json::Object &Image : Images)
    if (const json::Object *Half = Image.getObject(Kernel))
      Devices[Half->getString("text").value_or("")].push_back(
          Half->getString("device").value_or(""));
  if (Devices.empty())
    return "no device image reports on it";
  if (Devices.front().second.size() == Images.size())
    return Devices.front().first.str();
  return join(map_range(Devices,
                        [](const auto &Entry) {
                          return formatv("[{0}] {1}", join(Entry.second, ", "),
                                         Entry.first)
                              .str();
                        }),
              "; ");
}

/// Such as that of flang's `target if(.false.)`, which only the images know.
static void placeUnlaunchedKernels(Module &M, ArrayRef<json::Object> Images) {
  MapVector<StringRef, KernelNotes> Launched = readKernels(M);
  std::map<StringRef, StringRef> Places;
  for (const json::Object &Image : Images)
    for (const auto &[Kernel, Half] : Image)
      if (Half.getAsObject() && !Launched.contains(Kernel))
        Places[Kernel] = Half.getAsObject()->getString("place").value_or("?");
  for (auto [Kernel, Place] : Places)
    addNote(M, Kernel, Topic::Place, Place);
}

/// Returns false if a later job will.
static bool finishHost(Module &M, bool Defer) {
  // slip-shape-launches reports images that cannot be read.
  auto Texts = expectedToOptional(readTexts(M, ReportPrefix));
  if (Defer && Texts && Texts->empty())
    return LaunchSite::collect(M).empty();
  std::vector<json::Object> Images;
  for (const std::string &Text : Texts.value_or(std::vector<std::string>())) {
    json::Value Image = expectedToOptional(json::parse(Text)).value_or(nullptr);
    Images.push_back(Image.getAsObject() ? std::move(*Image.getAsObject())
                                         : json::Object());
  }
  placeUnlaunchedKernels(M, Images);
  noteUnchangedTransfers(M);
  for (auto &[Kernel, Notes] : readKernels(M)) {
    Notes.try_emplace(Topic::Transfers, "no launch of it is in view");
    printLine(Kernel, Notes, "",
              joinDevices(Images, Kernel) + "; " + joinNotes(Notes));
  }
  return true;
}

PreservedAnalyses FinishReportPass::run(Module &M, ModuleAnalysisManager &) {
  if (!takesNotes(M))
    return PreservedAnalyses::all();
  if (isDeviceModule(M))
    finishDevice(M, Options);
  else if (!finishHost(M, Options.Defer))
    return PreservedAnalyses::all();
  eraseNotes(M);
  // At most there is a new variable, to which nothing refers.
  return PreservedAnalyses::all();
}
