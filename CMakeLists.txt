cmake_minimum_required(VERSION 4.4)
project(Slipstream VERSION 0.1.0 LANGUAGES NONE
  DESCRIPTION "LLVM pass plugin that optimizes OpenMP offload programs")

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/SlipstreamSubproject.cmake)
  return()
endif()
enable_language(C CXX)

option(SLIPSTREAM_INCLUDE_TESTS "Build the tests, the simulator and the benchmark command" ON)
option(SLIPSTREAM_ENABLE_WERROR "Treat compiler warnings as errors" OFF)
option(SLIPSTREAM_SANITIZE "Build with ASan, UBSan and assertions, and add the fuzz targets" OFF)
set(SLIPSTREAM_CUDA_PATH "${PROJECT_SOURCE_DIR}/.tools/cuda" CACHE PATH
  "CUDA 12 prefix with ptxas, nvlink and libdevice, for tests and benchmarks")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Slipstream needs GCC 16, but ${CMAKE_CXX_COMPILER} is GCC "
    "${CMAKE_CXX_COMPILER_VERSION}. Pass -DCMAKE_CXX_COMPILER with a newer one.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(LLVM REQUIRED CONFIG)
message(STATUS "Slipstream: using LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_DIR}")
if(NOT LLVM_VERSION_MAJOR MATCHES "^(19|22)$")
  message(FATAL_ERROR "Slipstream needs LLVM 19 or 22, but ${LLVM_DIR} is LLVM "
    "${LLVM_PACKAGE_VERSION}. Pass -DLLVM_DIR=/usr/lib/llvm-19/lib/cmake/llvm.")
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(slipstream_clang_configs
  ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/Slipstream-${LLVM_VERSION_MAJOR}-amd.cfg
  ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/Slipstream-${LLVM_VERSION_MAJOR}-nvidia.cfg)
include(cmake/SlipstreamTargets.cmake)
add_subdirectory(passes)
add_subdirectory(plugin)
if(SLIPSTREAM_SANITIZE)
  include(cmake/SlipstreamSanitizers.cmake)
endif()
include(cmake/SlipstreamInstall.cmake)

if(SLIPSTREAM_INCLUDE_TESTS)
  find_package(Python3 3.11 COMPONENTS Interpreter)
  find_package(GTest)
  # lit is plain Python and serves both releases; only Debian's LLVM 19 ships it.
  find_program(SLIPSTREAM_LIT NAMES lit.py lit
    HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit /usr/lib/llvm-19/build/utils/lit)
  if(Python3_FOUND AND GTest_FOUND AND SLIPSTREAM_LIT)
    add_subdirectory(unittests)
    add_subdirectory(test)
    add_subdirectory(benchmarks)
  else()
    message(WARNING "Only the plugin will be built: the tests and tools need "
      "Python 3.11, GoogleTest and lit.")
  endif()
endif()
