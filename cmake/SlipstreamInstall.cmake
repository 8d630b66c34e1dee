# Installing and packaging. Every path has the LLVM major in it, so that builds for several can
# share a prefix. The build tree's lib/ has the installed layout, so find_package works on it too.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(name Slipstream-${LLVM_VERSION_MAJOR})
set(package_dir ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/${name})
foreach(file IN ITEMS Config ConfigVersion)
  configure_file(cmake/Slipstream${file}.cmake.in ${package_dir}/Slipstream${file}.cmake @ONLY)
endforeach()
foreach(file IN ITEMS Consumer Flags)
  configure_file(cmake/Slipstream${file}.cmake ${package_dir}/Slipstream${file}.cmake COPYONLY)
endforeach()
write_basic_package_version_file(${package_dir}/SlipstreamRelease.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

string(TOLOWER ${name} CPACK_PACKAGE_NAME)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_PACKAGE_NAME})
install(TARGETS Slipstream LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${slipstream_clang_configs} DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY ${package_dir} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake)
install(DIRECTORY docs DESTINATION ${doc_dir})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${doc_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Slipstream developers" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The plugin for LLVM ${LLVM_VERSION_MAJOR}, its CMake package and clang configuration files.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# clang-tools has the linker wrapper, which every offload program needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, clang-tools-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-${LLVM_VERSION_MAJOR}")
# Not recommended: those of different majors conflict.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libomp-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
