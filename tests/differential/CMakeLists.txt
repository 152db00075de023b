minicu_program(differential_runner SOURCES runner.c LINK minicu minicu_support)
set_target_properties(differential_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(differential ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/differential.py --runner $<TARGET_FILE:differential_runner>)
minicu_test(differential COMMAND ${differential} --count 50 --levels O0,O2,O3,G)
minicu_test(differential.gpu COMMAND ${differential} --count 50 --nvcc --gpu)
minicu_test(differential.nvcc SLOW COMMAND ${differential} --count 200 --nvcc --sanitize)

set(cxx ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/cxx_differential.py --runner $<TARGET_FILE:differential_runner>)
minicu_test(differential.cxx COMMAND ${cxx} --count 60)
minicu_test(differential.cxx.gpu COMMAND ${cxx} --count 60 --nvcc --gpu)
minicu_test(differential.cxx.nvcc SLOW COMMAND ${cxx} --count 300 --nvcc --sanitize)
