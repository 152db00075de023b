minicu_program(conformance_runner SOURCES runner.c LINK minicu minicu_support)
set_target_properties(conformance_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(conformance ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/conformance.py
                ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:conformance_runner>)
minicu_test(conformance COMMAND ${conformance})
minicu_test(conformance.gpu COMMAND ${conformance} --device gpu)

# The first test takes the best instruction set that this processor has.
if(TARGET minicu_cpu_avx2)
  foreach(isa portable avx2)
    minicu_test(conformance.${isa} COMMAND ${CMAKE_COMMAND} -E env MINICU_CPU_ISA=${isa} ${conformance})
  endforeach()
endif()
