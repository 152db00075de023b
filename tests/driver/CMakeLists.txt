foreach(library stand_in stand_in_without_launch)
  add_library(${library} MODULE stand_in.c)
  minicu_configure(${library} stand_in.c)
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_compile_definitions(stand_in_without_launch PRIVATE WITHOUT_LAUNCH)

minicu_test(driver COMMAND ${CMAKE_COMMAND} -E env STAND_IN=$<TARGET_FILE:stand_in>
                           STAND_IN_WITHOUT_LAUNCH=$<TARGET_FILE:stand_in_without_launch>
                           ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_driver.py)

minicu_program(gpu_only_test SOURCES gpu_only_test.c LINK minicu_gpu)
minicu_test(driver.gpu_only COMMAND ${CMAKE_COMMAND} -E env STAND_IN_KERNEL=store:1:2a
                                    $<TARGET_FILE:gpu_only_test> $<TARGET_FILE:stand_in>)
