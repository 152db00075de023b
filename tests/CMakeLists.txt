# The test suite: each folder here with a CMakeLists.txt. docs/testing.md gives the format of a test.

find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "No Python 3: the tests are left out")
  return()
endif()

# Ask for the interpreter itself, since a version manager's wrapper can take longer to start than a test to run.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable, end='')"
                OUTPUT_VARIABLE MINICU_PYTHON)

set(MINICU_WARNINGS -Wall -Wextra) # the strict ones, and -Werror, are for the product

set(programs_under_test ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
if(MINICU_COMPILER)
  file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
else()
  set(folders api conformance cpu kernels)
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${MINICU_TEST_WITH} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/minicuc SYMBOLIC)
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(programs_under_test ${PROJECT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT ${programs_under_test}/minicurun
       CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:minicurun>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  file(MAKE_DIRECTORY ${programs_under_test})
  # A copy of the borrowed compiler finds this build's runtime beside it, and so makes programs for the emulator.
  configure_file(${MINICU_TEST_WITH} ${PROJECT_BINARY_DIR}/cross/minicuc COPYONLY)
  file(REMOVE ${programs_under_test}/minicuc)
  file(GENERATE OUTPUT ${programs_under_test}/minicuc
       CONTENT "#!/bin/sh\nexec '${PROJECT_BINARY_DIR}/cross/minicuc' -ccbin '${CMAKE_CXX_COMPILER}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

set(test_environment MINICU_BIN=${programs_under_test} MINICU_SANITIZE=${MINICU_SANITIZE} PYTHONDONTWRITEBYTECODE=1)
if(MINICU_SANITIZE) # a sanitizer's own exit code is 1, which a test of a mistake would take for success
  list(APPEND test_environment ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)
endif()

# minicu_test(NAME [SLOW] COMMAND word...)
# Any command as a test. Exit 77 is a visible skip, and MINICU_BIN names the folder of minicuc and minicurun.
function(minicu_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "SLOW" "" "COMMAND")
  add_test(NAME ${name} COMMAND ${ARG_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${test_environment}")
  if(ARG_SLOW)
    set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 3600)
  endif()
endfunction()

# minicu_mode_test(NAME MODE [SLOW] COMMAND word...)
# A command of the harness's in one of its modes, as the test NAME.MODE.
function(minicu_mode_test name mode)
  set(flags --mode ${mode})
  if(mode MATCHES gpu)
    list(APPEND flags --batch)
  endif()
  minicu_test(${name}.${mode} ${ARGN} ${flags})
endfunction()

# minicu_file_tests(NAME [PATHS path...] [MODES mode...] [SLOW_MODES mode...])
# Runs each file under PATHS (default: this folder) that has expectations inside, as the test NAME; and again as
# NAME.MODE in each of the harness's other modes.
function(minicu_file_tests name)
  cmake_parse_arguments(ARG "" "" "PATHS;MODES;SLOW_MODES" ${ARGN})
  if(NOT ARG_PATHS)
    set(ARG_PATHS .)
  endif()
  set(harness ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/harness/run.py)
  foreach(path ${ARG_PATHS})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND harness ${path})
  endforeach()
  minicu_test(${name} COMMAND ${harness})
  foreach(mode ${ARG_MODES} ${ARG_SLOW_MODES})
    set(speed "")
    if(mode IN_LIST ARG_SLOW_MODES)
      set(speed SLOW)
    endif()
    minicu_mode_test(${name} ${mode} ${speed} COMMAND ${harness})
  endforeach()
endfunction()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  minicu_test(programs.output COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs/compare.py --emulator ${emulator})
endif()

foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()
