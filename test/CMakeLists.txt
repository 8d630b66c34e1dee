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

# Only LLVM 19 ships a device runtime, so only it can link a GPU program.
if(LLVM_VERSION_MAJOR EQUAL 19)
  add_subdirectory(simulator)
  foreach(way IN ITEMS compile lto link general host amdgpu wave32)
    add_lit_suite(programs-${way} ${CMAKE_CURRENT_SOURCE_DIR}/programs programs.cfg.py)
  endforeach()
  add_lit_suite(host ${CMAKE_CURRENT_SOURCE_DIR}/host lit.cfg.py)
  add_lit_suite(mixed ${CMAKE_CURRENT_SOURCE_DIR}/mixed lit.cfg.py)
  add_lit_suite(simulator ${CMAKE_CURRENT_SOURCE_DIR}/simulator/tests lit.cfg.py)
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
