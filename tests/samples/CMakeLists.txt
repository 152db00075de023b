minicu_test(samples COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py cpu)
minicu_test(samples.gpu COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py gpu)
if(NOT MINICU_SANITIZE) # the manual's commands link programs with no sanitizer
  minicu_test(manual COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manual.py)
endif()
