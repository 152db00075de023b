# The system libraries that minicu takes in, and the libraries that it hands to users.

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

# A static Jansson is seldom built to go into a shared library, and all that stops it is its use of `stdin`, to name
# that stream in a message. We never hand it a stream, so the sealed libraries take a copy that looks elsewhere.
get_target_property(MINICU_SEALED_JANSSON Jansson::Static IMPORTED_LOCATION)
if(MINICU_SEALED_JANSSON MATCHES "\\.a$" AND NOT APPLE)
  execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-sym stdin=jansson_unused_stdin -p ${MINICU_SEALED_JANSSON}
                          ${PROJECT_BINARY_DIR}/libjansson.a COMMAND_ERROR_IS_FATAL ANY)
  set(MINICU_SEALED_JANSSON ${PROJECT_BINARY_DIR}/libjansson.a)
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/jansson_stdin.c CONTENT "void *jansson_unused_stdin = 0;\n")
add_library(minicu_jansson_stdin STATIC ${PROJECT_BINARY_DIR}/jansson_stdin.c)

# minicu_sealed_library(NAME [WITH_SIMULATOR] [STAGES target...] EXPORTS pattern...)
# Makes lib/libNAME.a for users' programs, from the runtime, STAGES and perhaps the simulator. It is one object in
# which only the exported names are visible, so that none of our inner names can clash with a program's own.
function(minicu_sealed_library name)
  cmake_parse_arguments(ARG "WITH_SIMULATOR" "" "STAGES;EXPORTS" ${ARGN})
  set(stages ${ARG_STAGES} minicu_runtime minicu_ptx minicu_support minicu_jansson_stdin)
  set(objects "")
  if(ARG_WITH_SIMULATOR)
    list(APPEND stages minicu_cpu minicu_check minicu_profile)
    set(objects $<TARGET_OBJECTS:minicu_simulator_door>)
  endif()
  list(TRANSFORM stages REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
  list(APPEND archives ${objects})
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
  if(MINICU_SEALED_JANSSON MATCHES "\\.a$")
    list(APPEND archives ${MINICU_SEALED_JANSSON})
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
  add_custom_command(OUTPUT ${object} ${seal} DEPENDS ${stages} ${objects} VERBATIM)
  add_library(${name} STATIC ${object})
  if(ARG_WITH_SIMULATOR)
    add_dependencies(${name} minicu_simulator_door)
  endif()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                               $<INSTALL_INTERFACE:include>)
  target_link_libraries(${name} INTERFACE ${system_libraries})
endfunction()
