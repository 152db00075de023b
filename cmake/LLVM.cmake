# Finds LLVM through llvm-config and defines `minicu_llvm`, which carries its C headers and its libraries.
#
# Starting the process is most of a small compile, so LLVM is linked statically, with the NVPTX target alone. A system
# that has no static LLVM gets the shared one.
#
# Sets MINICU_LLVM_MAJOR, and MINICU_LLVM_PREFIX, under which LLVM's tools lie in bin/.

set(MINICU_LLVM_OLDEST 19)
set(MINICU_LLVM_NEWEST 22)
option(MINICU_LLVM_SHARED "Link the shared LLVM library even where the static ones exist" OFF)

set(llvm_names "")
set(llvm_folders "")
foreach(major RANGE ${MINICU_LLVM_OLDEST} ${MINICU_LLVM_NEWEST})
  list(PREPEND llvm_names llvm-config-${major})
  list(PREPEND llvm_folders /usr/lib/llvm-${major}/bin /usr/lib64/llvm${major}/bin /opt/homebrew/opt/llvm@${major}/bin)
endforeach()
find_program(MINICU_LLVM_CONFIG NAMES ${llvm_names} llvm-config HINTS ${llvm_folders}
             PATHS /opt/homebrew/opt/llvm/bin /usr/local/opt/llvm/bin DOC "The llvm-config of the LLVM to build with")
if(NOT MINICU_LLVM_CONFIG)
  message(FATAL_ERROR "LLVM ${MINICU_LLVM_OLDEST} to ${MINICU_LLVM_NEWEST} was not found. "
                      "Run ./dev demo to install it, or name its llvm-config with -DMINICU_LLVM_CONFIG=PATH.")
endif()

# Sets `result` to the words that llvm-config prints for the other arguments, or to nothing if it fails.
function(minicu_llvm_config result)
  execute_process(COMMAND ${MINICU_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(output "")
  endif()
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${result} ${output} PARENT_SCOPE)
endfunction()

minicu_llvm_config(llvm_version --version)
string(REGEX MATCH "^[0-9]+" MINICU_LLVM_MAJOR "${llvm_version}")
if(NOT MINICU_LLVM_MAJOR OR MINICU_LLVM_MAJOR LESS MINICU_LLVM_OLDEST OR MINICU_LLVM_MAJOR GREATER MINICU_LLVM_NEWEST)
  message(FATAL_ERROR "${MINICU_LLVM_CONFIG} is LLVM ${llvm_version}, and minicu needs ${MINICU_LLVM_OLDEST} to "
                      "${MINICU_LLVM_NEWEST}. Name another with -DMINICU_LLVM_CONFIG=PATH.")
endif()
minicu_llvm_config(llvm_targets --targets-built)
if(NOT "NVPTX" IN_LIST llvm_targets)
  message(FATAL_ERROR "${MINICU_LLVM_CONFIG} belongs to an LLVM that was built without the NVPTX target.")
endif()

minicu_llvm_config(MINICU_LLVM_PREFIX --prefix)
minicu_llvm_config(llvm_include_folder --includedir)
add_library(minicu_llvm INTERFACE)
target_include_directories(minicu_llvm SYSTEM INTERFACE ${llvm_include_folder})

set(llvm_components nvptxcodegen passes linker bitreader bitwriter irreader)
set(llvm_archives "")
if(NOT MINICU_LLVM_SHARED)
  minicu_llvm_config(llvm_archives --link-static --libfiles ${llvm_components})
endif()
# Some builds name Polly's archives, which their packages leave out.
foreach(archive IN LISTS llvm_archives)
  if(NOT EXISTS ${archive})
    set(llvm_archives "")
  endif()
endforeach()

if(NOT llvm_archives)
  minicu_llvm_config(llvm_library --link-shared --libfiles ${llvm_components})
  # The C++ library is for its demangler, which minicuc calls itself.
  target_link_libraries(minicu_llvm INTERFACE ${llvm_library} $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>)
  message(STATUS "LLVM ${llvm_version}, shared")
  return()
endif()
message(STATUS "LLVM ${llvm_version}, static")

# Of the system libraries that llvm-config lists, the parts of LLVM that we link use only the compressors. Each shared
# library left out is one less for the loader to find, and for a package to depend on.
minicu_llvm_config(llvm_system_libraries --link-static --system-libs)
foreach(name z zstd)
  if(llvm_system_libraries MATCHES "(-l|/lib)${name}(\\.|;|$)")
    find_library(MINICU_LIBRARY_${name} NAMES lib${name}.a ${name} REQUIRED)
    list(APPEND llvm_archives ${MINICU_LIBRARY_${name}})
  endif()
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(minicu_llvm INTERFACE ${llvm_archives} Threads::Threads ${CMAKE_DL_LIBS} m)

if(APPLE)
  target_link_libraries(minicu_llvm INTERFACE c++)
  target_link_options(minicu_llvm INTERFACE LINKER:-dead_strip)
elseif(MINICU_SANITIZE)
  target_link_libraries(minicu_llvm INTERFACE stdc++)
else()
  # A position-independent program would relocate all of LLVM's tables of pointers each time that it starts.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE cxx_library
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS ${cxx_library})
    set(cxx_library stdc++)
  endif()
  target_link_libraries(minicu_llvm INTERFACE ${cxx_library})
  target_link_options(minicu_llvm INTERFACE -no-pie -static-libgcc LINKER:--gc-sections)
endif()
