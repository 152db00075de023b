# libFuzzer targets, built with -DMINICU_FUZZ=ON. run.sh builds and runs one.
if(NOT MINICU_FUZZ)
  return()
endif()

# minicu_fuzzer(NAME SEEDS glob... LINK library... [SOURCES file...])
# Builds NAME.c as fuzz_NAME. The globs, from the root of the repository and into its folders, give the first inputs.
function(minicu_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SEEDS;LINK;SOURCES" ${ARGN})
  minicu_program(fuzz_${name} SOURCES ${name}.c ${ARG_SOURCES} LINK ${ARG_LINK})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  list(TRANSFORM ARG_SEEDS PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE seeds ${ARG_SEEDS})
  file(COPY ${seeds} DESTINATION ${PROJECT_BINARY_DIR}/corpus/${name})
endfunction()

minicu_fuzzer(frontend SEEDS tests/*.mcu tests/*.cu tests/syntax/*.h samples/*.mcu LINK minicu_sema)
minicu_fuzzer(ptx SEEDS tests/*.ptx LINK minicu_simulator)
minicu_fuzzer(rewriter SEEDS tests/programs/*.cu tests/programs/*.cuh LINK minicu_rewriter)

target_compile_definitions(minicu_arguments PUBLIC MAX_DATA_SIZE=4194304ul)
minicu_fuzzer(data SEEDS tests/fuzz/seeds/data/* LINK minicu_arguments)
minicu_fuzzer(specs SEEDS tests/fuzz/seeds/specs/* LINK minicu_arguments)
