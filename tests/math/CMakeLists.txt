minicu_program(math_sweep SOURCES sweep.c functions.c LINK minicu m)
set_target_properties(math_sweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(sweep ${CMAKE_CURRENT_SOURCE_DIR}/sweep.sh $<TARGET_FILE:math_sweep>)
minicu_test(math.cpu COMMAND ${sweep} cpu 4096)
minicu_test(math.gpu COMMAND ${sweep} gpu 4096)
minicu_test(math.thorough SLOW COMMAND ${sweep} auto 500000)
