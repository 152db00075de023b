minicu_file_tests(profile)
minicu_test(profile.nsight COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/nsight.py)
minicu_test(profile.page COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page.py)
