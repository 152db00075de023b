# Whole programs: what they print, the mistakes that are caught in them, and how they are built.
minicu_test(programs.output COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py)
minicu_test(programs.output.gpu COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py --device gpu)
minicu_file_tests(programs PATHS mistakes building)
