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

set(MINICU_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Werror=switch) # a forgotten case does not compile, in any build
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

# minicu_sources(RESULT folder...) sets RESULT to the C files of those folders, without those of their subfolders.
function(minicu_sources result)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  list(TRANSFORM sources REPLACE "^\\./" "")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# minicu_library(NAME [FOLDERS folder...] [EXCEPT file...] [SOURCES file...] [GENERATED file...] [LINK library...])
# One stage of the project. A new C file in one of its FOLDERS needs no line here. GENERATED files are the output of
# Flex and the like, which the warnings leave alone.
function(minicu_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;EXCEPT;SOURCES;GENERATED;LINK" ${ARGN})
  set(sources "")
  if(ARG_FOLDERS)
    minicu_sources(sources ${ARG_FOLDERS})
    list(REMOVE_ITEM sources "" ${ARG_EXCEPT})
  endif()
  list(APPEND sources ${ARG_SOURCES})
  add_library(${name} STATIC ${sources} ${ARG_GENERATED})
  minicu_configure(${name} "${sources}")
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# minicu_program(NAME SOURCES file... [GENERATED file...] [LINK library...])
function(minicu_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;GENERATED;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES} ${ARG_GENERATED})
  minicu_configure(${name} "${ARG_SOURCES}")
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# minicu_embed(OUTPUT HEADER name file [name file]...)
# Writes a C file in which each file is an array of bytes with a NUL after it, which HEADER declares.
function(minicu_embed output header)
  set(text "#include \"${header}\"\n")
  while(ARGN)
    list(POP_FRONT ARGN name file)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
    string(APPEND text "const unsigned char ${name}[] = {${bytes}0};\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endwhile()
  file(CONFIGURE OUTPUT ${output} CONTENT "${text}" @ONLY)
endfunction()
