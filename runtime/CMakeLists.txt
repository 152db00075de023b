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

# libminicu.a, the library of minicu.h. It is one object in which only the API's names are visible, so that none of our
# inner names can clash with a program's own.
set(stages minicu_core minicu_gpu minicu_cpu minicu_check minicu_ptx minicu_support)
list(TRANSFORM stages REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
if(MINICU_Jansson__Static_LIBRARY MATCHES "\\.a$")
  list(APPEND archives ${MINICU_Jansson__Static_LIBRARY})
else()
  list(APPEND system_libraries jansson)
endif()
set(object ${CMAKE_CURRENT_BINARY_DIR}/minicu.o)
if(APPLE)
  set(combine COMMAND ${CMAKE_LINKER} -r -all_load ${archives} -exported_symbol _minicu_* -o ${object})
else()
  set(combine COMMAND ${CMAKE_LINKER} -r --whole-archive ${archives} -o ${object}
              COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=minicu_* ${object})
endif()
add_custom_command(OUTPUT ${object} ${combine} DEPENDS ${stages} VERBATIM)
add_library(minicu STATIC ${object})
set_target_properties(minicu PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_include_directories(minicu INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(minicu INTERFACE ${system_libraries})
foreach(header minicu.h minicu_profile.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()

file(GLOB cudart CONFIGURE_DEPENDS cudart/CMakeLists.txt)
if(cudart)
  add_subdirectory(cudart)
endif()
