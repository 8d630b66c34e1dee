# The GPU simulator; see docs/simulator.md. It builds without a CUDA toolkit.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(STATUS "Slipstream: the simulator needs an x86-64 host and is skipped")
  return()
endif()

add_library(SlipSimCapture MODULE capture/Capture.cpp)

add_executable(slip-sim-retarget
  retarget/AMDGPU.cpp
  retarget/Image.cpp
  retarget/InlinePTX.cpp
  retarget/Instrument.cpp
  retarget/Intrinsics.cpp
  retarget/Main.cpp
  retarget/Math.cpp
  retarget/Positions.cpp
  retarget/SharedMemory.cpp
  retarget/Work.cpp)
target_link_libraries(slip-sim-retarget PRIVATE LLVM)

add_library(SlipSimDriver SHARED
  driver/Block.cpp
  driver/DriverAPI.cpp
  driver/Environments.cpp
  driver/Fiber.cpp
  driver/Hooks.cpp
  driver/Launch.cpp
  driver/Memory.cpp
  driver/Printf.cpp
  driver/Report.cpp
  driver/Settings.cpp
  driver/Waves.cpp)
target_link_libraries(SlipSimDriver PRIVATE LLVM)
set_target_properties(SlipSimDriver PROPERTIES OUTPUT_NAME cuda CXX_VISIBILITY_PRESET hidden)

# A directory of their own keeps the stand-in libcuda.so off other library paths.
set(parts_dir "${PROJECT_BINARY_DIR}/lib/slipsim")
set(parts SlipSimCapture slip-sim-retarget SlipSimDriver)
foreach(part IN LISTS parts)
  slipstream_set_compile_options(${part})
  target_include_directories(${part} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/passes)
  target_link_libraries(${part} PRIVATE SlipstreamLLVMHeaders)
  set_target_properties(${part} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${parts_dir}
    RUNTIME_OUTPUT_DIRECTORY ${parts_dir})
endforeach()

# Debian's LLVM 22 has no device runtime. An empty one serves kernels that are freed of it.
set(device_runtime_dir ${LLVM_LIBRARY_DIR})
if(LLVM_VERSION_MAJOR EQUAL 22)
  set(device_runtime_dir ${parts_dir}/no-runtime)
  file(WRITE ${device_runtime_dir}/libompdevice.a "!<arch>\n")
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt -mtriple=nvptx64-nvidia-cuda /dev/null
      -o ${device_runtime_dir}/libomptarget-nvptx.bc)
endif()

file(GENERATE OUTPUT ${parts_dir}/toolchain.json CONTENT "{
  \"llvm_major\": ${LLVM_VERSION_MAJOR},
  \"llvm_bin\": \"${LLVM_TOOLS_BINARY_DIR}\",
  \"llvm_lib\": \"${LLVM_LIBRARY_DIR}\",
  \"libomp\": \"${libomp_dir}\",
  \"device_runtime\": \"${device_runtime_dir}\",
  \"cuda\": \"${SLIPSTREAM_CUDA_PATH}\",
  \"capture_plugin\": \"$<TARGET_FILE:SlipSimCapture>\",
  \"retarget\": \"$<TARGET_FILE:slip-sim-retarget>\",
  \"driver\": \"$<TARGET_FILE:SlipSimDriver>\"
}
")
configure_file(slip-sim.in ${PROJECT_BINARY_DIR}/bin/slip-sim @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                   WORLD_READ WORLD_EXECUTE)

add_custom_target(slip-sim ALL)
add_dependencies(slip-sim ${parts})
