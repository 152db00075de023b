minicu_file_tests(stages)
minicu_test(stages.json COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_json.py)
minicu_test(stages.page COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page.py)
