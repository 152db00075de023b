find_package(BISON 3.7 REQUIRED)
bison_target(grammar grammar.y ${CMAKE_CURRENT_BINARY_DIR}/grammar.tab.c COMPILE_FLAGS "-Wall -Werror=conflicts-sr"
             DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/grammar.tab.h)

# The splitter is a library of its own because the build needs it too, to index the prelude.
minicu_library(minicu_splitter SOURCES select.c split.c LINK minicu_lexer)
minicu_program(index_prelude SOURCES index_prelude.c LINK minicu_splitter)
set_target_properties(index_prelude PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# A type must come before its uses, so types.cuh is first.
file(GLOB prelude CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sema/prelude/*.cuh)
list(PREPEND prelude ${PROJECT_SOURCE_DIR}/sema/prelude/types.cuh)
list(REMOVE_DUPLICATES prelude)
add_custom_command(OUTPUT prelude_tables.c COMMAND index_prelude prelude_tables.c ${prelude}
                   DEPENDS index_prelude ${prelude} COMMENT "Indexing the prelude" VERBATIM)

minicu_library(minicu_parser
  SOURCES ast.c braces.c build_decl.c build_expr.c build_record.c build_stmt.c build_type.c classify.c feed.c names.c
          prelude.c print.c recover.c refuse.c state.c unit.c
  GENERATED ${BISON_grammar_OUTPUTS} ${CMAKE_CURRENT_BINARY_DIR}/prelude_tables.c
  LINK minicu_splitter)
