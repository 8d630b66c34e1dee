//===- Surroundings.cpp - What the rest of the program does ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Surroundings.h"
#include "OpenMP/DataCalls.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

namespace {
enum Finding {
  FoundThreads = 1 << 0,
  FoundSharedMemory = 1 << 1,
  FoundHooks = 1 << 2,
  FoundTool = 1 << 3,
  FoundAll = FoundThreads | FoundSharedMemory | FoundHooks | FoundTool,
  /// Tells an answer from none.
  Surveyed = 1 << 4,
};

/// The i64s of a survey. Then comes the dynamic string table of each object
/// that has been searched, as an address and a size.
enum SurveyField { FindingsField, NumTablesField, NumSurveyFields };

/// The start of `dl_phdr_info`.
struct LoadedObject {
  uint64_t Base, Name, Segments;
  uint16_t NumSegments;
};

struct SurveyBuilder : HelperBuilder {
  using HelperBuilder::HelperBuilder;

  Value *read(Value *Address, uint64_t Offset, unsigned Bits = 64) {
    Value *Field =
        CreateIntToPtr(CreateAdd(Address, getInt64(Offset)), getPtrTy());
    return CreateZExt(CreateLoad(getIntNTy(Bits), Field), getInt64Ty());
  }
  Value *element(Value *First, Value *Index, uint64_t Size) {
    return CreateAdd(First, CreateMul(Index, getInt64(Size)));
  }
  Value *holds(Value *Table, Value *Size, Value *Text, Value *Length) {
    return CreateIsNotNull(
        callRoutine(*this, "memmem", getPtrTy(),
                    {CreateIntToPtr(Table, getPtrTy()), Size, Text, Length}));
  }
  Value *holdsAny(Value *Table, Value *Size, ArrayRef<StringLiteral> Names) {
    Value *Any = getFalse();
    for (StringRef Name : Names)
      Any = CreateOr(
          holds(Table, Size, CreateGlobalString(Name), getInt64(Name.size())),
          Any);
    return Any;
  }
};
} // namespace

static constexpr unsigned MaxSearchedObjects = 64;

static constexpr StringLiteral ThreadStarters[] = {
    "pthread_create", "thrd_create", "_ZNSt6thread15_M_start_thread"};
/// Parts of the names of CUDA's and HIP's routines that share memory.
static constexpr StringLiteral VendorSharers[] = {
    "MallocManaged", "MemAllocManaged", "MallocHost",  "HostMalloc",
    "HostAlloc",     "MemAllocHost",    "HostRegister"};
static constexpr StringLiteral HookSetters[] = {
    "register_printf_", "set_new_handler",
    "_ZNSt9basic_iosIcSt11char_traitsIcEE5imbue", "_ZNSt8ios_base5imbue"};
/// These, and the libraries that only they need, start threads for their own
/// work or because another object has called one of the routines above.
static constexpr StringLiteral SystemLibraries[] = {
    "ld-linux",   "libc.so", "libc++",  "libstdc++",    "libgcc_s.",
    "libpthread", "libLLVM", "libomp.", "libomptarget", "libarcher"};

bool slipstream::startsThreads(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(ThreadStarters, [&](StringRef Name) {
      return F.getName().starts_with(Name);
    });
  });
}

/// The callback of `dl_iterate_phdr`, which starts with the executable and
/// comes to each library after the first object that needs it.
static Function *createObjectSearch(Module &M, ArrayRef<Function *> Trusted) {
  IRBuilder<> Types(M.getContext());
  Type *I64 = Types.getInt64Ty(), *Ptr = Types.getPtrTy();
  SurveyBuilder B(M, "search", Types.getInt32Ty(), {Ptr, I64, Ptr});
  Value *Object = B.CreatePtrToInt(B.arg(0), I64), *GoOn = B.getInt32(0);
  Value *Findings = B.CreateConstGEP1_64(I64, B.arg(2), FindingsField);
  Value *NumTables = B.CreateConstGEP1_64(I64, B.arg(2), NumTablesField);
  auto TableField = [&](Value *K, unsigned Which) {
    return B.CreateGEP(I64, B.arg(2),
                       B.element(B.getInt64(NumSurveyFields + Which), K, 2));
  };
  auto NoteIf = [&](Value *Condition, Finding What) {
    B.when(Condition,
           [&] { B.set(Findings, B.CreateOr(B.get(Findings), What)); });
  };

  Value *Path = B.read(Object, offsetof(LoadedObject, Name));
  Value *PathText = B.CreateIntToPtr(Path, Ptr);
  Value *IsExecutable = B.is(B.get(NumTables), 0);
  Value *Slash = callRoutine(B, "strrchr", Ptr, {PathText, B.getInt32('/')});
  Value *File = B.CreateSelect(B.CreateIsNull(Slash), PathText,
                               B.CreateConstGEP1_64(B.getInt8Ty(), Slash, 1));
  Value *FileLength = callRoutine(B, "strlen", I64, File);
  B.returnIf(
      B.holdsAny(B.CreatePtrToInt(File, I64), FileLength, SystemLibraries),
      GoOn);

  Value *Base = B.read(Object, offsetof(LoadedObject, Base));
  Value *Table = B.createVariable(B.getInt64(0));
  Value *Size = B.createVariable(B.getInt64(0));
  Value *DefinesTrusted = B.createVariable(B.getInt64(0));
  auto ReadEntry = [&](Value *Entry) {
    Value *Tag = B.read(Entry, offsetof(ELF::Elf64_Dyn, d_tag));
    Value *V = B.read(Entry, offsetof(ELF::Elf64_Dyn, d_un));
    B.when(B.is(Tag, ELF::DT_STRSZ), [&] { B.set(Size, V); });
    // Not every loader relocates it.
    B.when(B.is(Tag, ELF::DT_STRTAB), [&] {
      Value *Relocated = B.CreateAdd(V, Base);
      B.set(Table, B.CreateSelect(B.CreateICmpULT(V, Base), Relocated, V));
    });
  };
  Value *Segments = B.read(Object, offsetof(LoadedObject, Segments));
  B.forEach(
      B.read(Object, offsetof(LoadedObject, NumSegments), 16), [&](Value *I) {
        Value *Segment = B.element(Segments, I, sizeof(ELF::Elf64_Phdr));
        Value *Kind = B.read(Segment, offsetof(ELF::Elf64_Phdr, p_type), 32);
        Value *Start = B.CreateAdd(
            Base, B.read(Segment, offsetof(ELF::Elf64_Phdr, p_vaddr)));
        Value *Bytes = B.read(Segment, offsetof(ELF::Elf64_Phdr, p_memsz));
        B.when(B.is(Kind, ELF::PT_DYNAMIC), [&] {
          constexpr uint64_t Each = sizeof(ELF::Elf64_Dyn);
          B.forEach(B.CreateUDiv(Bytes, B.getInt64(Each)),
                    [&](Value *J) { ReadEntry(B.element(Start, J, Each)); });
        });
        AddressRange Range = AddressRange::create(B, Start, Bytes);
        for (Function *F : Trusted) {
          // Otherwise its address may be that of a stub in the executable.
          if (F->isDeclaration())
            F->setDSOLocal(F->isImplicitDSOLocal());
          B.add(DefinesTrusted,
                B.CreateZExt(Range.contains(B, B.CreatePtrToInt(F, I64)), I64));
        }
      });
  auto Names = [&](ArrayRef<StringLiteral> Routines) {
    Value *Start = B.get(Table);
    return B.holdsAny(Start, B.get(Size), Routines);
  };

  NoteIf(Names(ToolStarter), FoundTool);
  // A vendor's library has the names of its own routines.
  Value *IsOwn = B.CreateOr(IsExecutable, Names(ImageRegistrar));
  B.when(IsOwn, [&] {
    NoteIf(Names(MemorySharers), FoundSharedMemory);
    NoteIf(Names(VendorSharers), FoundSharedMemory);
    NoteIf(Names(HookSetters), FoundHooks);
    NoteIf(B.CreateIsNotNull(B.get(DefinesTrusted)), FoundHooks);
  });

  Value *Needs = B.createVariable(B.CreateZExt(IsOwn, I64));
  Value *Count = B.get(NumTables);
  B.forEach(Count, [&](Value *K) {
    Value *Start = B.get(TableField(K, 0));
    B.add(Needs,
          B.CreateZExt(
              B.holds(Start, B.get(TableField(K, 1)), File, FileLength), I64));
  });
  B.returnIf(B.is(B.get(Needs), 0), GoOn);
  // What the program loads later is out of view.
  NoteIf(Names({"dlopen", TaskStarter}), FoundThreads);
  NoteIf(Names(ThreadStarters), FoundThreads);
  Value *IsFull = B.is(Count, MaxSearchedObjects);
  NoteIf(IsFull, FoundThreads);
  B.returnIf(IsFull, GoOn);
  B.set(TableField(Count, 0), B.get(Table));
  B.set(TableField(Count, 1), B.get(Size));
  B.add(NumTables, B.getInt64(1));
  return B.finish(GoOn);
}

/// Adds the allocators that \p Called may call in turn.
static SmallVector<Function *> addAllocators(Module &M,
                                             ArrayRef<Function *> Called) {
  SmallVector<Function *> All(Called);
  IRBuilder<> Types(M.getContext());
  auto *Takes = FunctionType::get(Types.getPtrTy(), {Types.getInt64Ty()},
                                  /*isVarArg=*/false);
  auto *Gives = FunctionType::get(Types.getVoidTy(), {Types.getPtrTy()},
                                  /*isVarArg=*/false);
  for (auto [Name, Ty] : {std::pair("malloc", Takes),
                          {"free", Gives},
                          {"_Znwm", Takes},
                          {"_ZdlPv", Gives}}) {
    Function *F = M.getFunction(Name);
    if (!M.getNamedValue(Name))
      F = Function::Create(Ty, GlobalValue::ExternalWeakLinkage, Name, M);
    if (F && !is_contained(All, F))
      All.push_back(F);
  }
  return All;
}

/// i64 findings ()
static Function *createSurvey(Module &M, ArrayRef<Function *> Trusted) {
  Function *Search = createObjectSearch(M, addAllocators(M, Trusted));
  Type *I64 = Type::getInt64Ty(M.getContext());
  HelperBuilder B(M, "survey", I64, {});
  Value *Survey = B.CreateAlloca(
      ArrayType::get(I64, NumSurveyFields + 2 * MaxSearchedObjects));
  Value *Findings = B.CreateConstGEP1_64(I64, Survey, FindingsField);
  B.set(Findings, B.getInt64(Surveyed));
  B.set(B.CreateConstGEP1_64(I64, Survey, NumTablesField), B.getInt64(0));
  callRoutine(B, "dl_iterate_phdr", B.getInt32Ty(), {Search, Survey});
  Function *F = B.finish(B.get(Findings));
  // Its frame is large.
  F->addFnAttr(Attribute::NoInline);
  return F;
}

/// The findings, an i64. Only the first call searches.
static Value *createFindings(HelperBuilder &B, Module &M,
                             ArrayRef<Function *> Trusted) {
  if (!Triple(M.getTargetTriple()).isOSBinFormatELF())
    return B.getInt64(FoundAll);
  Type *I64 = B.getInt64Ty();
  auto *Cache = new GlobalVariable(M, I64, /*isConstant=*/false,
                                   GlobalValue::InternalLinkage, B.getInt64(0),
                                   "slipstream.findings");
  LoadInst *Cached = B.CreateLoad(I64, Cache);
  Cached->setAtomic(AtomicOrdering::Monotonic);
  Value *Findings = B.createVariable(Cached);
  B.when(B.is(Cached, 0), [&] {
    B.set(Findings, B.CreateCall(createSurvey(M, Trusted)));
    B.CreateStore(B.get(Findings), Cache)->setAtomic(AtomicOrdering::Monotonic);
  });
  return B.get(Findings);
}

static Constant *getWeakSymbol(Module &M, StringRef Name) {
  Type *Byte = Type::getInt8Ty(M.getContext());
  return M.getOrInsertGlobal(Name, Byte, [&] {
    return new GlobalVariable(M, Byte, /*isConstant=*/false,
                              GlobalValue::ExternalWeakLinkage, nullptr, Name);
  });
}

/// Whether the standard streams that \p M names are as they started.
static Value *createAreStreamsPlain(HelperBuilder &B, Module &M) {
  Type *Ptr = B.getPtrTy();
  Value *Changes = B.createVariable(B.getInt64(0));
  auto Expect = [&](Value *Condition) {
    B.add(Changes, B.CreateZExt(B.CreateNot(Condition), B.getInt64Ty()));
  };
  // Only glibc has these objects, and lets a program assign to `stdout`.
  for (auto [Name, Initial] : {std::pair("stdout", "_IO_2_1_stdout_"),
                               {"stderr", "_IO_2_1_stderr_"}}) {
    Constant *File = getWeakSymbol(M, Initial);
    B.when(B.CreateIsNotNull(File), [&] {
      Expect(B.CreateICmpEQ(B.CreateLoad(Ptr, M.getOrInsertGlobal(Name, Ptr)),
                            File));
    });
  }

  // In words: where an `ostream` has its `basic_ios`, and where an object
  // points into its virtual table.
  constexpr unsigned StateOffset = 1, AddressPoint = 2;
  // `cout` comes last, as the others may be tied to it and so declare it.
  for (StringRef Name : {"_ZSt4cerr", "_ZSt4clog", "_ZSt4cout"}) {
    GlobalVariable *Stream = M.getNamedGlobal(Name);
    if (!Stream)
      continue;
    Value *State = B.CreateConstGEP1_64(Ptr, Stream, StateOffset);
    Value *Tied = callRoutine(B, "_ZNKSt9basic_iosIcSt11char_traitsIcEE3tieEv",
                              Ptr, State);
    Value *Out = M.getOrInsertGlobal("_ZSt4cout", Stream->getValueType());
    Value *IsUntied = B.CreateIsNull(Tied);
    Expect(B.CreateOr(IsUntied, B.CreateICmpEQ(Tied, Out)));
    Value *Sink = callRoutine(
        B, "_ZNKSt9basic_iosIcSt11char_traitsIcEE5rdbufEv", Ptr, State);
    Constant *Plain = getWeakSymbol(
        M, "_ZTVN9__gnu_cxx18stdio_sync_filebufIcSt11char_traitsIcEEE");
    B.when(B.CreateIsNotNull(Sink), [&] {
      Expect(B.CreateICmpEQ(B.CreateLoad(Ptr, Sink),
                            B.CreateConstGEP1_64(Ptr, Plain, AddressPoint)));
    });
  }
  return B.is(B.get(Changes), 0);
}

Surroundings Surroundings::create(HelperBuilder &B,
                                  ArrayRef<Function *> Trusted) {
  Module &M = *B.GetInsertBlock()->getModule();
  Value *Findings = createFindings(B, M, Trusted);
  auto Lacks = [&](Finding What) {
    return B.CreateNot(B.hasAny(Findings, What));
  };
  Value *IsFirst = B.CreateNot(createIsConcurrent(B));
  Value *AreStreamsPlain = createAreStreamsPlain(B, M);
  return {B.CreateAnd(IsFirst, Lacks(FoundThreads)), Lacks(FoundSharedMemory),
          B.CreateAnd(AreStreamsPlain, Lacks(FoundHooks)), Lacks(FoundTool)};
}
