minicu_file_tests(check)
minicu_test(check.from-nvcc SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/peers.py nvcc)

minicu_program(clock_test SOURCES clock_test.c LINK minicu_check)
set_target_properties(clock_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
minicu_test(check.clock COMMAND clock_test)
minicu_test(check.oracle COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py)
