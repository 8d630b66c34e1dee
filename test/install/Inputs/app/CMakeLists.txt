# A user's project. It fetches Slipstream from REPOSITORY if that is set.
cmake_minimum_required(VERSION 3.25)
project(App LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Slipstream GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Slipstream)
else()
  find_package(Slipstream 0.1 REQUIRED)
endif()

set(sources ${CMAKE_CURRENT_SOURCE_DIR}/../../../modes/Inputs)
add_library(helper STATIC ${sources}/helper.c)
target_link_libraries(helper PRIVATE Slipstream::Slipstream)
add_executable(app ${sources}/main.c)
target_link_libraries(app PRIVATE helper Slipstream::Slipstream)
