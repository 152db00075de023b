find_package(FLEX 2.6 REQUIRED)
flex_target(scanner scanner.l ${CMAKE_CURRENT_BINARY_DIR}/scanner.yy.c)

minicu_library(minicu_lexer
  SOURCES condition.c expand.c include.c input.c literal.c lookalike.c macro.c pragma.c preprocess.c print.c scanner.c
          standard.c substitute.c token.c
  GENERATED ${FLEX_scanner_OUTPUTS}
  LINK minicu_support)
