# The flags that bring the plugin into a build. Each result is a piece of a command line, quoted
# so that it suits both a clang configuration file and CMake's SHELL: prefix.

# -fplugin makes -slipstream known and lets ccache hash the plugin. The entry in the depfile
# rebuilds objects when the plugin changes.
function(slipstream_get_clang_flags result plugin)
  string(JOIN " " flags -fopenmp -foffload-lto
    "\"-fpass-plugin=${plugin}\""
    "\"-fplugin=${plugin}\""
    "-Xclang \"-fdepfile-entry=${plugin}\"")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(slipstream_get_flang_flags result plugin)
  set(${result} "-fopenmp \"-fpass-plugin=${plugin}\" -Xflang -load -Xflang \"${plugin}\""
    PARENT_SCOPE)
endfunction()

# The flags for the device link of `vendor`, amd or nvidia. `option` is an LLVM option for the
# plugin, or empty.
function(slipstream_get_link_flags result plugin major vendor option)
  if(major EQUAL 19)
    # Without --offload-link, a program with no device code would hand these to ld.
    set(flags "--offload-link -Xlinker \"--offload-opt=-load-pass-plugin=${plugin}\"")
    if(option)
      string(APPEND flags " -Xlinker \"--offload-opt=${option}\"")
    endif()
  elseif(vendor STREQUAL "amd")
    set(linker -Xoffload-linker-amdgcn-amd-amdhsa)
    string(JOIN " " flags
      "${linker} \"--load-pass-plugin=${plugin}\""
      "${linker} \"--plugin-opt=-load=${plugin}\"")
    if(option)
      string(APPEND flags " ${linker} \"--plugin-opt=${option}\"")
    endif()
  elseif(option)
    # This link reads its options before it loads plugins, so it would lower a kernel that the
    # parameters skip.
    set(flags "")
  else()
    set(flags "-Xoffload-linker-nvptx64-nvidia-cuda \"--plugin-opt=-load-pass-plugin=${plugin}\"")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()
