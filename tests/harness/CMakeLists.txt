minicu_program(minicurun-batch SOURCES batch.c LINK minicu_runner)

minicu_file_tests(harness PATHS self.test)
minicu_test(harness.refusals COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_refusals.py)
