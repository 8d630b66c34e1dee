add_library(SlipstreamPasses STATIC
  Analysis/KernelModel.cpp
  Analysis/Obstacle.cpp
  Analysis/RuntimeUse.cpp
  Device/CarryDivisions.cpp
  Device/LowerKernels.cpp
  Device/Lowering/ArrayCopies.cpp
  Device/Lowering/ArrayReductions.cpp
  Device/Lowering/Barriers.cpp
  Device/Lowering/Building.cpp
  Device/Lowering/ExpandCalls.cpp
  Device/Lowering/FlattenLoops.cpp
  Device/Lowering/Leader.cpp
  Device/Lowering/League.cpp
  Device/Lowering/LoopNest.cpp
  Device/Lowering/OrderedUpdates.cpp
  Device/Lowering/Placeholder.cpp
  Device/Lowering/PrivateCopies.cpp
  Device/Lowering/Reductions.cpp
  Device/Lowering/Regions.cpp
  Device/Lowering/Schedule.cpp
  Device/Lowering/Steps.cpp
  Device/Lowering/Team.cpp
  Device/Lowering/TeamLocals.cpp
  Device/Lowering/Updates.cpp
  Device/PromoteAccumulators.cpp
  OpenMP/Kernel.cpp
  OpenMP/Runtime.cpp
  Support/Parameters.cpp
  Target/GPUTarget.cpp)
slipstream_set_compile_options(SlipstreamPasses)
target_include_directories(SlipstreamPasses PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(SlipstreamPasses PUBLIC SlipstreamLLVMHeaders)
target_precompile_headers(SlipstreamPasses PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>)
