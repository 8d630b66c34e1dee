# Defines Slipstream::Slipstream in another project, for find_package and FetchContent alike.
cmake_policy(VERSION 3.25...4.4)
include("${CMAKE_CURRENT_LIST_DIR}/SlipstreamFlags.cmake")

# Sets slipstream_compiler to one of the project's clang and flang compilers, and slipstream_major
# to the LLVM that they share. Otherwise slipstream_problem says what is wrong.
function(slipstream_inspect_compilers)
  set(majors "")
  set(descriptions "")
  foreach(language IN ITEMS C CXX Fortran)
    set(compiler CMAKE_${language}_COMPILER)
    if(NOT ${compiler}_LOADED)
      continue()
    endif()
    list(APPEND descriptions "${compiler} is ${${compiler}_ID} ${${compiler}_VERSION}")
    if(${compiler}_ID MATCHES "^(Clang|LLVMFlang)$")
      string(REGEX MATCH "^[0-9]+" major "${${compiler}_VERSION}")
      list(APPEND majors ${major})
      set(slipstream_compiler "${${compiler}}" PARENT_SCOPE)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES majors)
  list(JOIN descriptions ", " description)

  set(problem "")
  if(NOT description)
    set(problem "Slipstream needs C, CXX or Fortran to be enabled first.")
  elseif(NOT majors MATCHES "^(19|22)$"
      OR (majors EQUAL 19 AND CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang"))
    string(CONCAT problem "Slipstream needs clang 19, clang 22 or flang 22, with one version "
      "for all languages, but ${description}.")
  endif()
  set(slipstream_problem "${problem}" PARENT_SCOPE)
  set(slipstream_major "${majors}" PARENT_SCOPE)
endfunction()

# Makes the interface library `target` add the flags for `plugin`, which is for LLVM `major`.
function(slipstream_add_flags target plugin major)
  define_property(TARGET PROPERTY SLIPSTREAM_PARAMETERS
    INITIALIZE_FROM_VARIABLE SLIPSTREAM_PARAMETERS)
  # These are evaluated for the target that is being built. Escaped semicolons stay in one flag.
  set(parameters "$<TARGET_PROPERTY:SLIPSTREAM_PARAMETERS>")
  set(given "$<BOOL:${parameters}>")
  set(option "-slipstream=$<JOIN:${parameters},\\$<SEMICOLON>>")

  slipstream_get_clang_flags(clang "${plugin}")
  string(APPEND clang "$<${given}: -Xclang -mllvm -Xclang \"${option}\">")
  slipstream_get_flang_flags(flang "${plugin}")
  string(APPEND flang "$<${given}: -Xflang -mllvm -Xflang \"${option}\">")

  # LLVM 19 has one device link for both vendors.
  set(vendors nvidia)
  if(major GREATER 19)
    list(APPEND vendors amd)
  endif()
  set(link -fopenmp)
  foreach(vendor IN LISTS vendors)
    slipstream_get_link_flags(plain "${plugin}" ${major} ${vendor} "")
    slipstream_get_link_flags(with_option "${plugin}" ${major} ${vendor} "${option}")
    string(APPEND link " $<${given}:${with_option}>$<$<NOT:${given}>:${plain}>")
  endforeach()

  # A target need not have device code. flang can silence unused flags only all together.
  set(begin "SHELL:--start-no-unused-arguments")
  set(end --end-no-unused-arguments)
  set(compiles_clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")
  set(links_clang "$<OR:$<LINK_LANG_AND_ID:C,Clang>,$<LINK_LANG_AND_ID:CXX,Clang>>")
  set_property(TARGET ${target} PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<${compiles_clang}:${begin} ${clang} ${end}>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:SHELL:${flang}>")
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_OPTIONS
    "$<${links_clang}:${begin} -foffload-lto ${link} ${end}>"
    "$<$<LINK_LANG_AND_ID:Fortran,LLVMFlang>:SHELL:-Qunused-arguments ${link}>")
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_DEPENDS "${plugin}")
endfunction()
