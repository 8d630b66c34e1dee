//===- Sharing.cpp - Whether other threads may map a buffer ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Sharing.h"
#include "OpenMP/DataCalls.h"
#include "OpenMP/Maps.h"
#include "OpenMP/Summary.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Announcement = "__slipstream_concurrent";

bool slipstream::startsConcurrentWork(const Module &M) {
  return startsTasks(M) || any_of(M, [](const Function &F) {
           StringRef Name = F.getName();
           return Name == "pthread_create" || Name == "thrd_create" ||
                  Name.starts_with("_ZNSt6thread15_M_start_thread");
         });
}

bool slipstream::announceConcurrentWork(Module &M) {
  if (M.getNamedValue(Announcement) || !embedsImages(M) ||
      !startsConcurrentWork(M))
    return false;
  Constant *Byte = ConstantInt::get(Type::getInt8Ty(M.getContext()), 0);
  auto *Symbol =
      cast<GlobalVariable>(M.getOrInsertGlobal(Announcement, Byte->getType()));
  Symbol->setInitializer(Byte);
  Symbol->setLinkage(GlobalValue::WeakODRLinkage);
  return true;
}

Value *slipstream::createIsOnlyThread(IRBuilderBase &B) {
  auto *Symbol =
      cast<GlobalVariable>(B.GetInsertBlock()->getModule()->getOrInsertGlobal(
          Announcement, B.getInt8Ty()));
  if (Symbol->isDeclaration())
    Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
  Value *IsConcurrent = createIsConcurrent(B);
  return B.CreateNot(B.CreateOr(IsConcurrent, B.CreateIsNotNull(Symbol)));
}
