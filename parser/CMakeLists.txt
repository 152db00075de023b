find_package(BISON 3.7 REQUIRED)
bison_target(grammar grammar.y ${CMAKE_CURRENT_BINARY_DIR}/grammar.tab.c COMPILE_FLAGS "-Wall -Werror=conflicts-sr"
             DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/grammar.tab.h)

# The splitter is a library of its own because the host rewriter needs it too, and so does the build, to index the
# prelude.
set(splitter brackets.c declaration.c declared.c lambdas.c locals.c parameters.c select.c spelling.c split.c)
list(TRANSFORM splitter PREPEND pieces/)
minicu_library(minicu_splitter SOURCES ${splitter} LINK minicu_lexer)
minicu_program(index_prelude SOURCES pieces/index_prelude.c LINK minicu_splitter)
set_target_properties(index_prelude PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# A type must come before its uses, so types.cuh is first.
file(GLOB prelude CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sema/prelude/*.cuh)
list(PREPEND prelude ${PROJECT_SOURCE_DIR}/sema/prelude/types.cuh)
list(REMOVE_DUPLICATES prelude)
file(GLOB included_by_prelude CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sema/prelude/shared/*.cuh)
add_custom_command(OUTPUT prelude_tables.c COMMAND index_prelude prelude_tables.c ${prelude}
                   DEPENDS index_prelude ${prelude} ${included_by_prelude} COMMENT "Indexing the prelude" VERBATIM)

minicu_library(minicu_parser
  FOLDERS . build errors json pieces EXCEPT ${splitter} pieces/index_prelude.c
  GENERATED ${BISON_grammar_OUTPUTS} ${CMAKE_CURRENT_BINARY_DIR}/prelude_tables.c
  LINK minicu_splitter)
