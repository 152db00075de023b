set(accuracy ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.py)

minicu_file_tests(timing PATHS rules)
minicu_test(timing.page COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page.py)

# The recorded times of an H100. Each kernel takes about a second, so the quick test has only a few small ones.
minicu_test(timing.sample COMMAND ${accuracy} ladders --only "reduce/(by_atomics|sequential)|/banks|rolled$|/chase.in_l|/under_a_lock")
minicu_test(timing.launches COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs.py launches together)
minicu_test(timing.programs SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs.py)
foreach(set ladders held_out)
  minicu_test(timing.${set} SLOW COMMAND ${accuracy} ${set})
  minicu_test(timing.${set}.nvcc SLOW COMMAND ${accuracy} ${set} --compiler nvcc)
  minicu_test(timing.${set}.h200 SLOW COMMAND ${accuracy} ${set} --gpu-model H200)
endforeach()
