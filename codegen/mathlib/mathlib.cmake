# The math library: the functions of libclc that the builtin table names, cut out at build time and embedded.

find_file(MINICU_LIBCLC nvptx64--.bc
          HINTS ${MINICU_LLVM_PREFIX}/lib/clc ${MINICU_LLVM_PREFIX}/share/clc
          PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc /opt/homebrew/share/clc /usr/local/share/clc
          DOC "libclc's bitcode for NVPTX, from an LLVM no newer than the one in use")
find_program(MINICU_LLVM_OPT opt HINTS ${MINICU_LLVM_PREFIX}/bin NO_DEFAULT_PATH DOC "LLVM's opt")
find_program(MINICU_LLVM_EXTRACT llvm-extract HINTS ${MINICU_LLVM_PREFIX}/bin NO_DEFAULT_PATH DOC "LLVM's llvm-extract")
if(NOT MINICU_LIBCLC OR NOT MINICU_LLVM_OPT OR NOT MINICU_LLVM_EXTRACT)
  message(FATAL_ERROR "The math library is made with libclc and LLVM's opt and llvm-extract: install "
                      "libclc-${MINICU_LLVM_MAJOR} and llvm-${MINICU_LLVM_MAJOR}, or name the files with -DMINICU_LIBCLC, "
                      "-DMINICU_LLVM_OPT and -DMINICU_LLVM_EXTRACT.")
endif()

set(mathlib_table ${PROJECT_SOURCE_DIR}/sema/cuda/builtins.c)
set(mathlib_script ${CMAKE_CURRENT_LIST_DIR}/mathlib_cut.cmake)
set(mathlib_output ${CMAKE_CURRENT_BINARY_DIR}/mathlib_bitcode.c)
add_custom_command(OUTPUT ${mathlib_output}
  COMMAND ${CMAKE_COMMAND} -DOPT=${MINICU_LLVM_OPT} -DEXTRACT=${MINICU_LLVM_EXTRACT} -DLIBCLC=${MINICU_LIBCLC}
          -DTABLE=${mathlib_table} -DOUTPUT=${mathlib_output} -P ${mathlib_script}
  DEPENDS ${mathlib_script} ${mathlib_table} ${MINICU_LIBCLC}
  COMMENT "Cutting the math library out of libclc" VERBATIM)
