find_package(BISON 3.6 REQUIRED)
find_package(FLEX REQUIRED)
bison_target(PtxGrammar grammar.y ${CMAKE_CURRENT_BINARY_DIR}/grammar.c
             DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/grammar.h COMPILE_FLAGS -Wall)
flex_target(PtxScanner scanner.l ${CMAKE_CURRENT_BINARY_DIR}/scanner.c)
add_flex_bison_dependency(PtxScanner PtxGrammar)

list(APPEND MINICU_WARNINGS -Wswitch-enum)
minicu_library(minicu_ptx
  FOLDERS . instructions
  GENERATED ${BISON_PtxGrammar_OUTPUTS} ${FLEX_PtxScanner_OUTPUTS}
  LINK minicu_support)
