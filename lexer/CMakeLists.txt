find_package(FLEX 2.6 REQUIRED)
flex_target(scanner scanner.l ${CMAKE_CURRENT_BINARY_DIR}/scanner.yy.c)
add_custom_command(OUTPUT rules_checked
                   COMMAND ${CMAKE_COMMAND} -DSTAMP=rules_checked -P ${CMAKE_CURRENT_SOURCE_DIR}/check_rules.cmake
                   DEPENDS check_rules.cmake token.h scanner.l COMMENT "Checking that each token has a rule" VERBATIM)

minicu_library(minicu_lexer FOLDERS . preprocessor GENERATED ${FLEX_scanner_OUTPUTS} rules_checked LINK minicu_support)
