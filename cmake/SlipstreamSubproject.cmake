# What FetchContent and add_subdirectory get. The enclosing project compiles with clang and the
# plugin with GCC, so the plugin is a build of its own.
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/SlipstreamConsumer.cmake)

slipstream_inspect_compilers()
if(slipstream_problem)
  message(FATAL_ERROR "${slipstream_problem}")
endif()

function(slipstream_is_gcc_16 result compiler)
  execute_process(COMMAND ${compiler} -dumpversion OUTPUT_VARIABLE version)
  if(NOT version VERSION_GREATER_EQUAL 16)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SLIPSTREAM_CXX_COMPILER NAMES g++-16 g++ VALIDATOR slipstream_is_gcc_16
  DOC "The compiler that builds the plugin")
if(NOT SLIPSTREAM_CXX_COMPILER)
  message(FATAL_ERROR "Slipstream needs GCC 16 to build its plugin, and found none on the path. "
    "Set SLIPSTREAM_CXX_COMPILER.")
endif()

if(NOT SLIPSTREAM_LLVM_DIR)
  execute_process(COMMAND ${slipstream_compiler} -print-resource-dir
    OUTPUT_VARIABLE resource_dir OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(SET SLIPSTREAM_LLVM_DIR NORMALIZE "${resource_dir}/../../cmake/llvm")
endif()
if(NOT EXISTS "${SLIPSTREAM_LLVM_DIR}/LLVMConfig.cmake")
  message(FATAL_ERROR "Slipstream needs the development files of LLVM ${slipstream_major}, but "
    "${SLIPSTREAM_LLVM_DIR} has no LLVMConfig.cmake. Install llvm-${slipstream_major}-dev, or set "
    "SLIPSTREAM_LLVM_DIR.")
endif()

set(build_dir ${PROJECT_BINARY_DIR}/build)
set(Slipstream_PLUGIN ${build_dir}/lib/Slipstream-${slipstream_major}.so CACHE INTERNAL "")
ExternalProject_Add(SlipstreamPlugin
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${build_dir}
  CMAKE_ARGS
    -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_CXX_COMPILER=${SLIPSTREAM_CXX_COMPILER}
    -DLLVM_DIR=${SLIPSTREAM_LLVM_DIR}
    -DSLIPSTREAM_INCLUDE_TESTS=OFF
    # The environment's flags are meant for clang.
    -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS= -DCMAKE_MODULE_LINKER_FLAGS=
    ${SLIPSTREAM_CMAKE_ARGS}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${Slipstream_PLUGIN}
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")

# Imported, so that a library that links it can still be exported.
add_library(Slipstream::Slipstream INTERFACE IMPORTED GLOBAL)
add_dependencies(Slipstream::Slipstream SlipstreamPlugin)
slipstream_add_flags(Slipstream::Slipstream ${Slipstream_PLUGIN} ${slipstream_major})
