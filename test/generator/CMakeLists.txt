# The generator of random programs; see docs/testing.md.
if(TARGET slip-sim)
  configure_file(slip-gen.in ${PROJECT_BINARY_DIR}/bin/slip-gen @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                     WORLD_READ WORLD_EXECUTE)
endif()
