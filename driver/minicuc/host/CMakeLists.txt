# The host half of whole programs.
minicu_library(minicu_rewriter SOURCES scan.c tokens.c declarator.c rewrite.c stub.c calls.c LINK minicu_support)
minicu_library(minicu_host SOURCES host.c compile.c toolchain.c scratch.c sources.c image.c
               LINK minicu_rewriter minicu_minicuc)

# A runtime that was built with sanitizers needs them in each program that links it.
if(MINICU_SANITIZE)
  set(link_flags -fsanitize=${MINICU_SANITIZE})
endif()
target_compile_definitions(minicu_host PRIVATE MINICU_PROGRAM_LINK_FLAGS="${link_flags}")
