# A user's project. It finds an installed minicu, or with -DFETCH_FROM=URL builds one.
cmake_minimum_required(VERSION 3.21)
project(user C)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(minicu GIT_REPOSITORY ${FETCH_FROM} GIT_TAG ${FETCH_TAG})
  FetchContent_MakeAvailable(minicu)
else()
  find_package(minicu 0.1 REQUIRED)
endif()

minicu_add_ptx(kernels SOURCES ${SAMPLES}/vecadd.mcu FLAGS -O3)
add_executable(version version.c)
target_link_libraries(version PRIVATE minicu::minicu)
add_custom_target(launch COMMAND minicu::minicurun vecadd.ptx --grid 2 --block 2 --expect c=0,2,4,6 DEPENDS kernels)
