cmake_minimum_required(VERSION 3.21)
project(minicu VERSION 0.1.0 LANGUAGES C DESCRIPTION "A compiler and runtime for a small CUDA C dialect")

option(MINICU_COMPILER "Build minicuc, which needs LLVM; without it, only the runtime and minicurun" ON)
option(MINICU_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MINICU_INSTALL "Have the install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(MINICU_WERROR "Treat compiler warnings as errors" OFF)
option(MINICU_FUZZ "Build the libFuzzer targets of tests/fuzz, which need Clang" OFF)
set(MINICU_TEST_WITH "" CACHE FILEPATH "Another build's minicuc, with which to test a build that has no compiler")
set(MINICU_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(APPLE) # the system's Bison is too old, and Homebrew keeps its own off the PATH
  list(APPEND CMAKE_PROGRAM_PATH /opt/homebrew/opt/bison/bin /usr/local/opt/bison/bin)
endif()

include(cmake/Targets.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(support)
add_subdirectory(ptx)
add_subdirectory(runtime)
add_subdirectory(simulator)
add_subdirectory(report)
add_subdirectory(toolkit)
add_subdirectory(driver/flags)
add_subdirectory(driver/minicurun)
add_library(minicu::minicu ALIAS minicu)
add_executable(minicu::minicurun ALIAS minicurun)

if(MINICU_COMPILER)
  enable_language(CXX) # only to link LLVM's static libraries
  add_subdirectory(lexer)
  add_subdirectory(parser)
  add_subdirectory(sema)
  add_subdirectory(codegen)
  add_subdirectory(course)
  add_subdirectory(driver/minicuc)
  add_subdirectory(driver/editor)
  add_dependencies(minicuc minicu_toolkit) # it links that into whole programs
  add_executable(minicu::minicuc ALIAS minicuc)
  include(packaging/minicu-ptx.cmake)
endif()

if(MINICU_COMPILER AND MINICU_INSTALL)
  add_subdirectory(packaging)
endif()

if(MINICU_TESTS AND (MINICU_COMPILER OR MINICU_TEST_WITH))
  enable_testing()
  add_subdirectory(tests)
endif()
