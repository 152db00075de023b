minicu_file_tests(builtins SLOW_MODES nvcc-rejects)

minicu_program(builtin_rows SOURCES rows.c LINK minicu_sema)
set_target_properties(builtin_rows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(every_function ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/every_function.py $<TARGET_FILE:builtin_rows>)
minicu_test(builtins.compile COMMAND ${every_function} compile)
minicu_test(builtins.nvcc SLOW COMMAND ${every_function} nvcc)
