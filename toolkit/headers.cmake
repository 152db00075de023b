# The headers of whole programs, gathered in include/minicu, where minicuc looks for them.

set(folder ${PROJECT_BINARY_DIR}/include/minicu)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/toolkit/include include/*.h)
foreach(header ${headers})
  configure_file(${PROJECT_SOURCE_DIR}/toolkit/include/${header} ${folder}/${header} COPYONLY)
endforeach()

# What host and device code both have is written once, in the compiler's prelude.
foreach(part complex saturate small_float small_float_end)
  configure_file(${PROJECT_SOURCE_DIR}/sema/prelude/shared/${part}.cuh ${folder}/shared/${part}.cuh COPYONLY)
endforeach()

# minicu_headers(TEXT header...) gives each header that one line.
function(minicu_headers text)
  foreach(header ${ARGN})
    file(CONFIGURE OUTPUT ${folder}/${header} CONTENT "${text}\n" @ONLY)
  endforeach()
endfunction()

# Parts of NVIDIA's cuda_runtime.h that programs include by name.
minicu_headers("#include <cuda_runtime.h>"
  builtin_types.h channel_descriptor.h common_functions.h crt/host_defines.h cuda_device_runtime_api.h
  cuda_profiler_api.h cuda_texture_types.h device_atomic_functions.h device_functions.h device_types.h
  driver_functions.h sm_20_atomic_functions.h sm_30_intrinsics.h sm_32_atomic_functions.h sm_35_atomic_functions.h
  sm_60_atomic_functions.h texture_fetch_functions.h texture_indirect_functions.h vector_functions.h)
minicu_headers("#include <cuda_runtime.h>" device_double_functions.h host_config.h sm_20_intrinsics.h sm_32_intrinsics.h
  sm_35_intrinsics.h sm_61_intrinsics.h)
minicu_headers("#include <cuda.h>" cudaProfiler.h)
minicu_headers("#include <nvToolsExt.h>" nvtx3/nvToolsExt.h)
minicu_headers("#include <cuda.h>\n#include <nvToolsExt.h>" nvToolsExtCuda.h nvtx3/nvToolsExtCuda.h)
minicu_headers("#include <cuda_runtime.h>\n#include <nvToolsExt.h>" nvToolsExtCudaRt.h nvtx3/nvToolsExtCudaRt.h)
minicu_headers("#include <minicu_nvtx3.h>" nvtx3/nvtx3.hpp)

# The libraries: what is in toolkit/NAME/include is read by both halves of a program. They know such a header by its
# folder (LIBRARY_FOLDER in support/source.h), and a line under the usual name leads the host's compiler there.
# Under plain g++, one that is all device code is empty, as NVIDIA's is, and the others draw no warnings.
function(minicu_forward header)
  set(include "#include <minicu_libraries/${header}>")
  if(header MATCHES "^(cooperative_groups|mma\\.h)")
    minicu_headers("#ifdef __CUDACC__\n${include}\n#endif" ${header})
  else()
    minicu_headers("#ifndef __CUDACC__\n#pragma GCC system_header\n#endif\n${include}" ${header})
  endif()
endfunction()

set(library_headers "")
set(library_copies "")
file(GLOB library_folders CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/include)
foreach(library ${library_folders})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${library} ${library}/*)
  foreach(header ${headers})
    set(copy ${folder}/minicu_libraries/${header})
    add_custom_command(OUTPUT ${copy} COMMAND ${CMAKE_COMMAND} -E copy ${library}/${header} ${copy}
                       DEPENDS ${library}/${header} VERBATIM)
    minicu_forward(${header})
    list(APPEND library_headers ${header})
    list(APPEND library_copies ${copy})
  endforeach()
endforeach()

# minicu_library_aliases(TARGET header...) makes each header lead to that one of a library.
function(minicu_library_aliases target)
  list(TRANSFORM ARGN PREPEND minicu_libraries/ OUTPUT_VARIABLE for_device)
  minicu_headers("#include <${target}>" ${ARGN} ${for_device})
  set(library_headers ${library_headers} ${ARGN} PARENT_SCOPE)
endfunction()

foreach(library cub curand libcu thrust)
  include(${library}/headers.cmake)
endforeach()
add_custom_target(minicu_library_headers ALL DEPENDS ${library_copies})

# The headers of what minicu lacks, from the compiler's table of it.
set(table_file ${PROJECT_SOURCE_DIR}/parser/errors/unsupported.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table_file})
file(READ ${table_file} table)
string(REGEX REPLACE "\"[ \n]+\"" "" table "${table}") # C joins adjacent strings
string(REPLACE ";" "," table "${table}")              # which would part CMake's lists
string(REGEX MATCHALL "{\\.feature = \"[^\n]*\n(     [^\n]*\n)*" rows "${table}")

# Sets `result` to the text of one field of `row`, or to nothing.
function(minicu_field result row field)
  string(REGEX MATCH "\\.${field} =[ \n]+\"([^\"]*)\"" found "${row}")
  string(REPLACE "\\n" "\n" text "${CMAKE_MATCH_1}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(for_runtime "")
set(for_driver "")
foreach(row IN LISTS rows)
  foreach(field feature first_names headers stand_in)
    minicu_field(${field} "${row}" ${field})
  endforeach()

  set(for_library "")
  separate_arguments(first_names)
  foreach(name IN LISTS first_names)
    set(home for_library)
    if(name MATCHES "^cuda[A-Z]")
      set(home for_runtime)
    elseif(name MATCHES "^(CU|cu[A-Z])")
      set(home for_driver)
    endif()
    set(message "'${name}' is not supported: minicu has no ${feature}")
    string(APPEND ${home} "#define ${name} _Pragma(\"GCC error \\\"${message}\\\"\") ${name}\n")
  endforeach()

  if(for_library)
    string(APPEND stand_in "\n#ifndef __NVCC__\n${for_library}#endif")
  endif()
  separate_arguments(headers)
  list(REMOVE_ITEM headers "" ${library_headers})
  minicu_headers("${stand_in}" ${headers})
endforeach()
minicu_headers("${for_runtime}" minicu_runtime_lacks.h)
minicu_headers("${for_driver}" minicu_driver_lacks.h)

# CUDA 13 keeps these in a folder of their own, where some builds look for them.
file(MAKE_DIRECTORY ${folder}/cccl)
foreach(library cub cuda nv thrust)
  file(CREATE_LINK ../${library} ${folder}/cccl/${library} SYMBOLIC)
endforeach()
