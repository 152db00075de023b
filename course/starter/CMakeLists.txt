cmake_minimum_required(VERSION 3.21)
project(starter C)
set(CMAKE_C_STANDARD 11)
add_compile_options(-g -Wall -Werror=switch) # a switch that forgets a new kind of node does not compile
add_compile_definitions(_POSIX_C_SOURCE=200809L)

# Bison and Flex each write a C file. The scanner needs the parser's header, which numbers the tokens.
find_package(BISON 3.7 REQUIRED)
find_package(FLEX REQUIRED)
bison_target(parser parser.y ${CMAKE_CURRENT_BINARY_DIR}/parser.c COMPILE_FLAGS -Wcounterexamples)
flex_target(scanner scanner.l ${CMAKE_CURRENT_BINARY_DIR}/scanner.c)
add_flex_bison_dependency(scanner parser)

# LLVM 19 to 22. Choose one with -DLLVM_CONFIG=PATH.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config REQUIRED)
foreach(question includedir libfiles system-libs)
  execute_process(COMMAND ${LLVM_CONFIG} --${question} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(llvm_${question} UNIX_COMMAND "${answer}")
endforeach()

add_executable(mycc main.c tree.c check.c lower.c ${BISON_parser_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_include_directories(mycc PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(mycc SYSTEM PRIVATE ${llvm_includedir})
target_link_libraries(mycc PRIVATE ${llvm_libfiles} ${llvm_system-libs})

# The launcher is built where there are cuda.h and libcuda: NVIDIA's, or minicu's after eval "$(minicuc --env)".
find_path(CUDA_HEADERS cuda.h HINTS $ENV{CUDA_HOME}/include PATHS /usr/local/cuda/include)
find_library(CUDA_DRIVER cuda HINTS $ENV{CUDA_HOME}/lib64 PATHS /usr/local/cuda/lib64/stubs)
if(CUDA_HEADERS AND CUDA_DRIVER)
  add_executable(launch launch.c)
  target_include_directories(launch SYSTEM PRIVATE ${CUDA_HEADERS})
  target_link_libraries(launch PRIVATE ${CUDA_DRIVER})
endif()
