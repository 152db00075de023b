# The one header of cuRAND's that the build computes.
minicu_program(minicu_curand_jumps SOURCES curand/jumps.c)
set_target_properties(minicu_curand_jumps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(jumps ${folder}/minicu_libraries/curand/jumps.h)
file(MAKE_DIRECTORY ${folder}/minicu_libraries/curand)
add_custom_command(OUTPUT ${jumps} COMMAND minicu_curand_jumps ${jumps} DEPENDS minicu_curand_jumps VERBATIM)
minicu_headers("#include <minicu_libraries/curand/jumps.h>" curand/jumps.h)
list(APPEND library_copies ${jumps})
