# What all of minicu's targets share: the language, the warnings and where outputs go.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2") # assertions stay on: an abort is better than a wrong answer
if(NOT CMAKE_BUILD_TYPE) # within a project that chose none
  add_compile_options(-O2)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out as an installed one, so that the programs find each other in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(MINICU_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1") # instrumented code is slow to optimise, and a report needs its lines
  add_compile_options(-fsanitize=${MINICU_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MINICU_SANITIZE})
endif()

if(MINICU_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

set(MINICU_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes)
if(MINICU_WERROR)
  list(APPEND MINICU_WARNINGS -Werror)
endif()

# Gives `target` the project's include path and definitions, and the strict warnings on its hand-written `sources`.
function(minicu_configure target sources)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                              $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE _DARWIN_C_SOURCE _XOPEN_SOURCE=700
                                               MINICU_VERSION="${PROJECT_VERSION}")
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${MINICU_WARNINGS})
endfunction()

# minicu_library(NAME SOURCES file... [GENERATED file...] [LINK library...])
# One stage of the project. GENERATED files are the output of Flex and the like, which the warnings leave alone.
function(minicu_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;GENERATED;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES} ${ARG_GENERATED})
  minicu_configure(${name} "${ARG_SOURCES}")
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# minicu_program(NAME SOURCES file... [GENERATED file...] [LINK library...])
function(minicu_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;GENERATED;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES} ${ARG_GENERATED})
  minicu_configure(${name} "${ARG_SOURCES}")
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()
