minicu_program(ptx_verdicts SOURCES verdicts.c LINK minicu_ptx)
minicu_program(ptx_module_test SOURCES module.c LINK minicu_ptx)
set_target_properties(ptx_verdicts ptx_module_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(cases ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/cases.py $<TARGET_FILE:ptx_verdicts>)
minicu_test(ptx.cases COMMAND ${cases})
minicu_test(ptx.cases.ptxas SLOW COMMAND ${cases} --ptxas)
minicu_test(ptx.cases.huge SLOW COMMAND ${cases} --huge)
minicu_test(ptx.module COMMAND ptx_module_test)
