set(suite_dirs)

# A lit suite of the tests under `source`, set up by `config`.
function(add_lit_suite name source config)
  set(dir ${CMAKE_CURRENT_BINARY_DIR}/suites/${name})
  configure_file(lit.site.cfg.py.in ${dir}/lit.site.cfg.py @ONLY)
  set(suite_dirs ${suite_dirs} ${dir} PARENT_SCOPE)
endfunction()

add_lit_suite(unit ${PROJECT_BINARY_DIR}/bin unit.cfg.py)
add_lit_suite(ir ${CMAKE_CURRENT_SOURCE_DIR}/ir lit.cfg.py)
add_lit_suite(driver ${CMAKE_CURRENT_SOURCE_DIR}/driver lit.cfg.py)
add_lit_suite(install ${CMAKE_CURRENT_SOURCE_DIR}/install lit.cfg.py)
add_lit_suite(modes ${CMAKE_CURRENT_SOURCE_DIR}/modes lit.cfg.py)

# Debian installs the header and library of only one libomp, and 19's serve both releases.
set(libomp_dir ${PROJECT_BINARY_DIR}/lib/libomp)
file(MAKE_DIRECTORY ${libomp_dir})
foreach(path IN ITEMS libomp.so clang/19/include/omp.h clang/19/include/ompx.h)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK /usr/lib/llvm-19/lib/${path} ${libomp_dir}/${name} SYMBOLIC)
endforeach()

add_subdirectory(simulator)

add_lit_suite(host ${CMAKE_CURRENT_SOURCE_DIR}/host lit.cfg.py)
add_lit_suite(transfers ${CMAKE_CURRENT_SOURCE_DIR}/transfers lit.cfg.py)
foreach(way IN ITEMS compile host)
  add_lit_suite(programs-${way} ${CMAKE_CURRENT_SOURCE_DIR}/programs programs.cfg.py)
endforeach()

if(LLVM_VERSION_MAJOR EQUAL 22)
  add_lit_suite(fortran ${CMAKE_CURRENT_SOURCE_DIR}/fortran lit.cfg.py)
endif()

# Only LLVM 19 ships a device runtime, so only it can link any GPU program.
if(LLVM_VERSION_MAJOR EQUAL 19)
  foreach(way IN ITEMS lto link general amdgpu wave32)
    add_lit_suite(programs-${way} ${CMAKE_CURRENT_SOURCE_DIR}/programs programs.cfg.py)
  endforeach()
  add_lit_suite(mixed ${CMAKE_CURRENT_SOURCE_DIR}/mixed lit.cfg.py)
  add_lit_suite(simulator ${CMAKE_CURRENT_SOURCE_DIR}/simulator/tests lit.cfg.py)
  add_subdirectory(generator)
  add_lit_suite(generator ${CMAKE_CURRENT_SOURCE_DIR}/generator/tests lit.cfg.py)
  add_lit_suite(fuzz ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/tests lit.cfg.py)
  add_lit_suite(benchmarks ${PROJECT_SOURCE_DIR}/benchmarks/tests lit.cfg.py)
endif()

# LIT_OPTS in the environment adds options, such as --filter.
add_custom_target(check-slipstream
  COMMAND Python3::Interpreter ${SLIPSTREAM_LIT} -sv ${suite_dirs}
  USES_TERMINAL)
add_dependencies(check-slipstream Slipstream SlipstreamUnitTests)
if(TARGET slip-sim)
  add_dependencies(check-slipstream slip-bench)
endif()

add_subdirectory(fuzz)
