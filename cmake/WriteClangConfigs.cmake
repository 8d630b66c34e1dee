# Writes a clang configuration file for each GPU vendor beside PLUGIN, which is for LLVM MAJOR.
include(${CMAKE_CURRENT_LIST_DIR}/SlipstreamFlags.cmake)

cmake_path(GET PLUGIN FILENAME name)
cmake_path(REMOVE_EXTENSION PLUGIN OUTPUT_VARIABLE stem)
file(SHA256 "${PLUGIN}" hash)
slipstream_get_clang_flags(compile "<CFGDIR>/${name}")
foreach(vendor IN ITEMS amd nvidia)
  slipstream_get_link_flags(link "<CFGDIR>/${name}" ${MAJOR} ${vendor} "")
  file(WRITE "${stem}-${vendor}.cfg"
    "# Give `--config THIS_FILE` to clang ${MAJOR}, both to compile and to link.\n"
    "# For compiler caches, which do not look at the plugin: ${hash}\n"
    "${compile}\n"
    "${link}\n")
endforeach()
