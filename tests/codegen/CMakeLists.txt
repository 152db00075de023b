minicu_file_tests(codegen MODES gpu SLOW_MODES ptxas nvcc)
minicu_test(codegen.random_loops COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/random_loops.py)
minicu_test(codegen.random_subscripts COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/random_subscripts.py)
