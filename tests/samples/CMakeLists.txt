minicu_test(samples COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py cpu)
minicu_test(samples.gpu COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py gpu)
# The manual shows the output of LLVM 22, and its commands link programs with no sanitizer.
if(MINICU_LLVM_MAJOR EQUAL 22 AND NOT MINICU_SANITIZE)
  minicu_test(manual COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manual.py)
endif()
