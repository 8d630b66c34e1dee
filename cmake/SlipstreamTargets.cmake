# The language level and warnings of every C++ target of the project.
function(slipstream_set_compile_options target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 23
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-unused-parameter
    # GCC reports the one in LLVM's containers, the other in any included source.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-subobject-linkage>"
    $<$<BOOL:${SLIPSTREAM_ENABLE_WERROR}>:-Werror>)

  # LLVM's headers cost several times what a file's own code does, so each folder
  # is compiled as one unit. File-local names must be unique within their folder.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_AFTER_INCLUDE "#undef DEBUG_TYPE")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# LLVM's headers and ABI settings, without its libraries: a plugin takes those
# from the process that loads it. Executables also link the target LLVM.
add_library(SlipstreamLLVMHeaders INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(SlipstreamLLVMHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(SlipstreamLLVMHeaders INTERFACE ${llvm_definitions}
  # LLVM 19 includes <ciso646>, which warns since C++20.
  -Wno-cpp
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
