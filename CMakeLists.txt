cmake_minimum_required(VERSION 3.21)
project(minicu VERSION 0.1.0 LANGUAGES C CXX # C++ only to link LLVM's static libraries
        DESCRIPTION "A compiler and runtime for a small CUDA C dialect")

option(MINICU_WERROR "Treat compiler warnings as errors" OFF)
option(MINICU_FUZZ "Build the libFuzzer targets of tests/fuzz, which need Clang" OFF)
set(MINICU_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Targets.cmake)
enable_testing()

foreach(folder support lexer parser sema codegen runtime driver/minicuc driver/minicurun tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt driver/*/CMakeLists.txt)
