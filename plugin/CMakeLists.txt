# Everything but the entry point, so that unit tests can link it too.
add_library(SlipstreamPipeline STATIC GeneralPath.cpp Pipeline.cpp Registration.cpp Upstream.cpp)
slipstream_set_compile_options(SlipstreamPipeline)
target_include_directories(SlipstreamPipeline PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(SlipstreamPipeline PUBLIC SlipstreamPasses)

add_library(Slipstream MODULE Plugin.cpp)
slipstream_set_compile_options(Slipstream)
set_target_properties(Slipstream PROPERTIES
  PREFIX ""
  OUTPUT_NAME Slipstream-${LLVM_VERSION_MAJOR})
target_compile_definitions(Slipstream PRIVATE SLIPSTREAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(Slipstream PRIVATE SlipstreamPipeline)
