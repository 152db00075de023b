minicu_file_tests(cpu PATHS faults ptx scheduling stopping shapes.mcu)
minicu_file_tests(cpu.programs PATHS programs)

# The same engine, with the handlers of each lesser instruction set.
if(TARGET minicu_cpu_avx2)
  foreach(isa portable avx2)
    minicu_file_tests(cpu.${isa} PATHS ptx shapes.mcu)
    set_property(TEST cpu.${isa} APPEND PROPERTY ENVIRONMENT MINICU_CPU_ISA=${isa})
  endforeach()
endif()

add_subdirectory(../bench/cpu ${PROJECT_BINARY_DIR}/tests/bench/cpu)
