# Everything but the entry point, so that unit tests can link it too.
add_library(SlipstreamPipeline STATIC GeneralPath.cpp Pipeline.cpp Registration.cpp Upstream.cpp)
slipstream_set_compile_options(SlipstreamPipeline)
target_include_directories(SlipstreamPipeline PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(SlipstreamPipeline PUBLIC SlipstreamPasses)

add_library(SlipstreamEntry STATIC Plugin.cpp)
slipstream_set_compile_options(SlipstreamEntry)
target_compile_definitions(SlipstreamEntry PRIVATE SLIPSTREAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(SlipstreamEntry PRIVATE SlipstreamPipeline)

add_library(Slipstream MODULE VersionCheck.cpp)
slipstream_set_compile_options(Slipstream)
set_target_properties(Slipstream PROPERTIES
  PREFIX ""
  OUTPUT_NAME Slipstream-${LLVM_VERSION_MAJOR})
target_compile_definitions(Slipstream PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING)
target_link_libraries(Slipstream PRIVATE SlipstreamLLVMHeaders ${CMAKE_DL_LIBS})
# GCC 16's libraries are newer than those that clang brings to a machine.
target_link_options(Slipstream PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--undefined=llvmGetPassPluginInfo)

# The plugin takes copies whose references to LLVM are weak; see VersionCheck.cpp.
foreach(library IN ITEMS SlipstreamEntry SlipstreamPipeline SlipstreamPasses)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${library}-weak.a)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z*4llvm* --weaken-symbol=!*10slipstream*
      $<TARGET_FILE:${library}> ${copy}
    DEPENDS ${library}
    VERBATIM)
  target_sources(Slipstream PRIVATE ${copy})
  target_link_libraries(Slipstream PRIVATE ${copy})
endforeach()

add_custom_command(TARGET Slipstream POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:Slipstream> -DMAJOR=${LLVM_VERSION_MAJOR}
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteClangConfigs.cmake
  BYPRODUCTS ${slipstream_clang_configs}
  VERBATIM)
set_property(TARGET Slipstream PROPERTY LINK_DEPENDS
  ${PROJECT_SOURCE_DIR}/cmake/SlipstreamFlags.cmake
  ${PROJECT_SOURCE_DIR}/cmake/WriteClangConfigs.cmake)
