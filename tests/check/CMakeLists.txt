minicu_file_tests(check)
minicu_test(check.from-nvcc SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/peers.py nvcc)

minicu_program(clock_test SOURCES clock_test.c LINK minicu_check)
set_target_properties(clock_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
minicu_test(check.clock COMMAND clock_test)
minicu_test(check.oracle COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py)
minicu_test(check.screen COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/screen.py)
minicu_test(check.screen.many SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/screen.py --count 2000)
minicu_test(check.stream-oracle COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/streams/oracle.py)

set(against_printf ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/history/against_printf.py)
minicu_test(check.trace-values COMMAND ${against_printf})
minicu_test(check.trace-values.many SLOW COMMAND ${against_printf} --count 300)
minicu_test(check.trace-page COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/history/page.py)

# 2^28 blocks take most of a minute, and 4 GiB.
minicu_test(check.many-blocks SLOW
            COMMAND minicurun ${CMAKE_CURRENT_SOURCE_DIR}/reports/many_blocks.mcu --check --grid 268435456 --block 1
                    --arg out=zeros:1 --max-memory 12000000000)
set_tests_properties(check.many-blocks PROPERTIES PASS_REGULAR_EXPRESSION "too many blocks and barriers to number")
