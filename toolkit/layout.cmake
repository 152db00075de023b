# The folder that is laid out as a CUDA toolkit. It lies where no PATH and no loader looks unless it is told to, so
# that installing minicu hides no real toolkit or driver. Its links are relative, so that it can be moved.

set(toolkit ${PROJECT_BINARY_DIR}/lib/minicu/cuda)
file(MAKE_DIRECTORY ${toolkit}/lib64/stubs)

# minicu_links(TARGET link...)
function(minicu_links target)
  foreach(link ${ARGN})
    file(CREATE_LINK ${target} ${toolkit}/${link} SYMBOLIC)
  endforeach()
endfunction()

minicu_links(../../../include/minicu include)
minicu_links(lib64 lib)
file(CONFIGURE OUTPUT ${toolkit}/nvvm/libdevice/README
     CONTENT "CMake knows a toolkit by this folder. minicuc has its math library built in.\n")

minicu_program(minicu_nvcc SOURCES nvcc/main.c LINK minicu_support)
set_target_properties(minicu_nvcc PROPERTIES OUTPUT_NAME nvcc RUNTIME_OUTPUT_DIRECTORY ${toolkit}/bin)
add_custom_target(minicu_toolkit ALL)
add_dependencies(minicu_toolkit minicudart minicu_nvcc minicu_library_headers)

if(APPLE) # whose linker reads no scripts, and whose libraries cannot share a runtime
  minicu_links(../../../libminicudart.a lib64/libcudart_static.a)
  return()
endif()

# ---- Static libraries. A linker takes a script in place of one. ----

get_target_property(system_libraries minicudart INTERFACE_LINK_LIBRARIES)
list(TRANSFORM system_libraries REPLACE "Threads::Threads" "pthread")
list(JOIN system_libraries " -l" system_libraries)
file(CONFIGURE OUTPUT ${toolkit}/lib64/libcudart_static.a CONTENT "INPUT(../../../libminicudart.a -l${system_libraries})\n")

# Makefiles name these whether or not they use them. A use is refused when it is compiled.
foreach(name cudadevrt culibos)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${name}.a CONTENT "!<arch>\n")
endforeach()
foreach(name cudnn cufft cufftw cusolver cusparse nvToolsExt)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${name}.so CONTENT "/* minicu has nothing of lib${name} to link. */\n")
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${name}_static.a CONTENT "!<arch>\n")
endforeach()

# ---- Shared libraries ----

# minicu_shared_library(TARGET NAME VERSION source...) makes lib64/libNAME.so.VERSION.
function(minicu_shared_library target name version)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version} LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${toolkit}/lib64 BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

# Its own name is not NVIDIA's, so that a program that was linked with it never starts with their runtime instead.
minicu_shared_library(minicu_shared_runtime minicudart 0 ${CMAKE_CURRENT_BINARY_DIR}/minicudart.o
                      $<TARGET_OBJECTS:minicu_runtime_entries>)
target_link_libraries(minicu_shared_runtime PRIVATE $<TARGET_PROPERTY:minicudart,INTERFACE_LINK_LIBRARIES>)
add_dependencies(minicu_shared_runtime minicudart) # which makes the object
minicu_links(libminicudart.so.0 lib64/libcudart.so lib64/libcudart.so.13)

minicu_shared_library(minicu_shared_driver cuda 1 driver/shared/stand_in.c $<TARGET_OBJECTS:minicu_driver_entries>)
minicu_configure(minicu_shared_driver driver/shared/stand_in.c)
target_link_libraries(minicu_shared_driver PRIVATE minicu_shared_runtime)
minicu_links(../libcuda.so lib64/stubs/libcuda.so)

minicu_sources(nvrtc_sources nvrtc)
minicu_shared_library(minicu_nvrtc nvrtc 13 ${nvrtc_sources})
minicu_configure(minicu_nvrtc "${nvrtc_sources}")
target_link_libraries(minicu_nvrtc PRIVATE minicu_support ${CMAKE_DL_LIBS})
add_dependencies(minicu_toolkit minicu_shared_runtime minicu_shared_driver minicu_nvrtc)
