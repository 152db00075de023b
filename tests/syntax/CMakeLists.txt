minicu_file_tests(syntax SLOW_MODES nvcc-rejects nvcc)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
minicu_test(syntax.preprocessor COMMAND ${MINICU_PYTHON} ${here}/against_cpp.py ${CMAKE_CXX_COMPILER})
minicu_test(syntax.encodings COMMAND ${MINICU_PYTHON} ${here}/encodings_test.py)
minicu_test(syntax.limits COMMAND ${MINICU_PYTHON} ${here}/limits_test.py)
