# find_package(minicu) gives the targets minicu::minicu (the library of minicu.h), minicu::minicuc and
# minicu::minicurun, and the function minicu_add_ptx.
include(CMakeFindDependencyMacro)
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_dependency(Threads)
elseif(NOT TARGET Threads::Threads)
  add_library(Threads::Threads INTERFACE IMPORTED) # a project that only makes PTX links nothing
endif()
include(${CMAKE_CURRENT_LIST_DIR}/minicu-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/minicu-ptx.cmake)
