# libcublas and libcurand. They are CUDA programs like any other, which minicuc compiles.

if(NOT MINICU_COMPILER)
  return()
endif()

# Reached by this name, their files count as a library's, so that a finding in one is reported at the user's call.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/minicu_libraries SYMBOLIC)

# minicu_cuda_library(NAME VERSION) makes lib64/libNAME_static.a and libNAME.so of the .cu files in the folder NAME.
function(minicu_cuda_library name version)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cu)
  set(objects "")
  foreach(source ${sources})
    string(MAKE_C_IDENTIFIER ${source} stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${stem}.o)
    # With no exceptions, a C program can link it. Any minicuc will do, so a change of the compiler is no cause to rerun.
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
      COMMAND minicuc -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -O2 -arch=sm_60 -Xcompiler -fPIC,-fno-exceptions
              -MD -MF ${object}.d -c ./minicu_libraries/${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()

  add_library(minicu_${name}_static STATIC ${objects})
  set_target_properties(minicu_${name}_static PROPERTIES OUTPUT_NAME ${name}_static LINKER_LANGUAGE C
                        ARCHIVE_OUTPUT_DIRECTORY ${toolkit}/lib64)
  if(APPLE)
    return()
  endif()
  minicu_shared_library(minicu_shared_${name} mini${name} 0 ${objects}) # not NVIDIA's name, as with the runtime
  target_link_libraries(minicu_shared_${name} PRIVATE minicu_shared_runtime m)
  add_dependencies(minicu_shared_${name} minicu_${name}_static) # which makes the objects
  minicu_links(libmini${name}.so.0 lib64/lib${name}.so lib64/lib${name}.so.${version})
endfunction()

enable_language(CXX)
minicu_cuda_library(curand 10)
minicu_cuda_library(cublas 13)

# cuBLASLt's handle lies in cuBLAS.
minicu_links(libcublas_static.a lib64/libcublasLt_static.a)
if(NOT APPLE)
  minicu_links(libcublas.so lib64/libcublasLt.so)
endif()
