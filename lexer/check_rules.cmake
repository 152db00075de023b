# Fails the build if a kind of token in token.h has no rule in scanner.l, where it would be scanned as a name or as
# other punctuators in silence. Run with -DSTAMP=file, which it touches.
file(READ ${CMAKE_CURRENT_LIST_DIR}/token.h header)
file(READ ${CMAKE_CURRENT_LIST_DIR}/scanner.l rules)
string(REGEX MATCHALL "X\\([A-Z_]+, \"" kinds "${header}")
list(TRANSFORM kinds REPLACE "X\\(([A-Z_]+).*" "\\1")
list(REMOVE_ITEM kinds UNROLL PRAGMA_END PRAGMA) # the preprocessor makes these

foreach(kind IN LISTS kinds)
  if(NOT rules MATCHES "return TOKEN_${kind}[^A-Z_]")
    message(FATAL_ERROR "lexer/scanner.l has no rule that returns TOKEN_${kind}")
  endif()
endforeach()
file(TOUCH ${STAMP})
