find_package(Threads REQUIRED)

# minicu_import_library(TARGET HEADER name...)
# A system library, static where it can be: the loader then has less to do at each start, and users need no package.
function(minicu_import_library target header)
  string(MAKE_C_IDENTIFIER ${target} key)
  list(TRANSFORM ARGN REPLACE "(.+)" "lib\\1.a" OUTPUT_VARIABLE archives)
  find_path(MINICU_${key}_INCLUDE ${header} REQUIRED)
  find_library(MINICU_${key}_LIBRARY NAMES ${archives} ${ARGN} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${MINICU_${key}_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${MINICU_${key}_INCLUDE})
endfunction()

minicu_import_library(Jansson::Static jansson.h jansson)

foreach(folder ptx core gpu cpu check report)
  add_subdirectory(${folder})
endforeach()

# minicu_sealed_library(NAME [STAGES target...] EXPORTS pattern...)
# Makes lib/libNAME.a for users' programs, from all that is behind minicu.h and from STAGES. It is one object in which
# only the exported names are visible, so that none of our inner names can clash with a program's own.
function(minicu_sealed_library name)
  cmake_parse_arguments(ARG "" "" "STAGES;EXPORTS" ${ARGN})
  set(stages ${ARG_STAGES} minicu_core minicu_gpu minicu_cpu minicu_check minicu_ptx minicu_support)
  list(REMOVE_DUPLICATES stages)
  list(TRANSFORM stages REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
  get_target_property(jansson Jansson::Static IMPORTED_LOCATION)
  if(jansson MATCHES "\\.a$")
    list(APPEND archives ${jansson})
  else()
    list(APPEND system_libraries jansson)
  endif()

  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  if(APPLE)
    list(TRANSFORM ARG_EXPORTS PREPEND -Wl,-exported_symbol,_)
    # Through the compiler, which tells Apple's linker the architecture and the platform.
    set(seal COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,-all_load ${archives} ${ARG_EXPORTS} -o ${object})
  else()
    list(TRANSFORM ARG_EXPORTS PREPEND --keep-global-symbol=)
    set(seal COMMAND ${CMAKE_LINKER} -r --whole-archive ${archives} -o ${object}
             COMMAND ${CMAKE_OBJCOPY} --wildcard ${ARG_EXPORTS} ${object})
  endif()
  add_custom_command(OUTPUT ${object} ${seal} DEPENDS ${stages} VERBATIM)
  add_library(${name} STATIC ${object})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                               $<INSTALL_INTERFACE:include>)
  target_link_libraries(${name} INTERFACE ${system_libraries})
endfunction()

minicu_sealed_library(minicu EXPORTS minicu_*)
foreach(header minicu.h minicu_profile.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()

file(GLOB cudart CONFIGURE_DEPENDS cudart/CMakeLists.txt)
if(cudart)
  add_subdirectory(cudart)
endif()
