# The language level and warnings of every C++ target of the project.
function(slipstream_set_compile_options target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-unused-parameter
    # GCC reports this in LLVM's containers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    $<$<BOOL:${SLIPSTREAM_ENABLE_WERROR}>:-Werror>)
endfunction()

# LLVM's headers and ABI settings, without its libraries: a plugin takes those
# from the process that loads it. Executables also link the target LLVM.
add_library(SlipstreamLLVMHeaders INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(SlipstreamLLVMHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(SlipstreamLLVMHeaders INTERFACE ${llvm_definitions}
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
