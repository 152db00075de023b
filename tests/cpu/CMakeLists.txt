minicu_file_tests(cpu PATHS faults ptx scheduling stopping shapes.mcu)
if(NOT CMAKE_CROSSCOMPILING) # they run what they build
  minicu_file_tests(cpu.programs PATHS programs)
endif()
minicu_file_tests(cpu.heap PATHS heap MODES gpu SLOW_MODES nvcc)

set(gangs ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/gangs.py)
minicu_test(cpu.gangs COMMAND ${gangs} --count 20)
minicu_test(cpu.gangs.many SLOW COMMAND ${gangs} --first 100 --count 600)
minicu_test(cpu.convoys COMMAND ${gangs} --convoys --count 12)
minicu_test(cpu.convoys.many SLOW COMMAND ${gangs} --convoys --first 100 --count 300)

# The same engine, with the handlers of each lesser instruction set.
if(TARGET minicu_cpu_avx2)
  foreach(isa portable avx2)
    minicu_file_tests(cpu.${isa} PATHS ptx shapes.mcu)
    minicu_test(cpu.gangs.${isa} COMMAND ${gangs} --first 30 --count 6)
    set_property(TEST cpu.${isa} cpu.gangs.${isa} APPEND PROPERTY ENVIRONMENT MINICU_CPU_ISA=${isa})
  endforeach()
endif()

add_subdirectory(../bench/cpu ${PROJECT_BINARY_DIR}/tests/bench/cpu)
