# The host half of whole programs.
minicu_library(minicu_rewriter FOLDERS rewriter LINK minicu_splitter minicu_parser)
minicu_library(minicu_host SOURCES host.c compile.c toolchain.c versions.c scratch.c sources.c image.c callers.c
               relocatable.c device_link.c
               LINK minicu_rewriter minicu_minicuc)

# A runtime that was built with sanitizers needs them in each program that links it.
if(MINICU_SANITIZE)
  set(link_flags -fsanitize=${MINICU_SANITIZE})
endif()
target_compile_definitions(minicu_host PRIVATE MINICU_PROGRAM_LINK_FLAGS="${link_flags}")
