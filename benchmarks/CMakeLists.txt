# The benchmark command; see docs/benchmarks.md. It builds without a CUDA toolkit.
if(NOT TARGET slip-sim)
  message(STATUS "Slipstream: slip-bench needs the simulator and is skipped")
  return()
endif()

add_custom_target(slip-bench ALL)
add_library(slip-launch-timer MODULE timer/Launches.cpp)
slipstream_set_compile_options(slip-launch-timer)
target_link_libraries(slip-launch-timer PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(slip-bench slip-launch-timer slip-sim Slipstream)

# A full toolkit, of any version: nvcc builds the twins and CUPTI times kernels.
find_package(CUDAToolkit 12 QUIET)
set(nvcc "")
set(timer "")
if(CUDAToolkit_NVCC_EXECUTABLE)
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
if(TARGET CUDA::cupti)
  add_library(slip-timer MODULE timer/Launches.cpp timer/Timer.cpp)
  slipstream_set_compile_options(slip-timer)
  target_link_libraries(slip-timer PRIVATE CUDA::cupti ${CMAKE_DL_LIBS})
  add_dependencies(slip-bench slip-timer)
  set(timer "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libslip-timer.so")
else()
  message(STATUS "Slipstream: no CUPTI, so slip-bench will simulate but not time or pack")
endif()

configure_file(slip-bench.in "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/slip-bench" @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)
