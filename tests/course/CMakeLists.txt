set(course ${PROJECT_SOURCE_DIR}/course)
set(grade $<TARGET_FILE:minicugrade> --timeout 300) # so that a busy machine fails nothing

minicu_file_tests(course.levels PATHS levels)
minicu_test(course.reference COMMAND ${grade} --min-score 100 -- $<TARGET_FILE:minicuc>)
minicu_test(course.reference_ir SLOW COMMAND ${grade} -- $<TARGET_FILE:minicuc> --emit=llvm)
minicu_test(course.tests COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_levels.py)
minicu_test(course.grader COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_grader.py)

# The course's tests are in the harness's format too, which holds them against nvcc and a GPU.
foreach(mode nvcc nvcc-rejects gpu nvcc-gpu)
  minicu_mode_test(course ${mode} SLOW COMMAND ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/harness/run.py ${course}/tests)
endforeach()

# The starter is built as a student would build it. It frees nothing, and none of it is minicu's, so a build with
# sanitizers has nothing to learn from it.
if(NOT MINICU_SANITIZE)
  minicu_test(course.starter COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/starter.sh ${MINICU_LLVM_CONFIG})
  minicu_test(course.faults SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/faults.py ${MINICU_LLVM_CONFIG})
endif()

# Never built: this gives clang-tidy and an editor the starter's flags.
file(GLOB starter_sources ${course}/starter/*.c)
add_library(starter_for_tools OBJECT EXCLUDE_FROM_ALL ${starter_sources})
target_include_directories(starter_for_tools SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include/minicu)
target_link_libraries(starter_for_tools PRIVATE minicu_llvm)
