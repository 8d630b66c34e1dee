# What SLIPSTREAM_SANITIZE adds to the passes and to all that links them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "SLIPSTREAM_SANITIZE needs clang, for libFuzzer. utils/sanitize.sh sets that up.")
endif()

# LLVM's own tools are not instrumented, so the tests preload this into them.
execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE SLIPSTREAM_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET SLIPSTREAM_SANITIZER_RUNTIME PARENT_PATH runtime_dir)

target_compile_options(SlipstreamPasses PUBLIC -fsanitize=address,undefined,fuzzer-no-link
  -fno-sanitize-recover=all -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
foreach(target IN ITEMS Slipstream SlipstreamPasses)
  target_link_options(${target} PUBLIC -fsanitize=address,undefined -shared-libsan
    LINKER:-rpath,${runtime_dir})
endforeach()
