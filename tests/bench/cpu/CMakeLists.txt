# bench.py runs PoCL and Oclgrind through this program.
find_package(OpenCL QUIET)
if(OpenCL_FOUND AND NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
  minicu_program(opencl_run SOURCES opencl_run.c LINK minicu_support OpenCL::OpenCL)
  set_target_properties(opencl_run PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_library(cpu_clock MODULE cpu_clock.c)
  minicu_configure(cpu_clock cpu_clock.c)
  set_target_properties(cpu_clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
