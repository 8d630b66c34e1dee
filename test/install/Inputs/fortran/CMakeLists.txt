cmake_minimum_required(VERSION 3.28)
project(App LANGUAGES Fortran)

find_package(Slipstream REQUIRED)
add_executable(app main.f90)
target_link_libraries(app PRIVATE Slipstream::Slipstream)
set_property(TARGET app PROPERTY SLIPSTREAM_PARAMETERS no-flatten help)
