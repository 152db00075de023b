minicu_file_tests(run)
foreach(name command data)
  minicu_test(run.${name} COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
