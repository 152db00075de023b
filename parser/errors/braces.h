/* Braces that do not pair. The one left over is seldom the one at fault, and the indentation shows which is. */
#ifndef MINICU_PARSER_ERRORS_BRACES_H
#define MINICU_PARSER_ERRORS_BRACES_H

#include "parser/pieces/split.h"

/* The `{` among `tokens` that most likely lacks its `}`, or NULL. */
const Token *braces_find_unclosed(Compilation *c, TokenRange tokens);

/* `close` is a `}` at file scope, just after `pieces`. So a function ended early, and the rest of its body was taken
 * for declarations. Reports the mistake, and replaces those pieces with what was meant. The first `settled`, which
 * an earlier call has seen, are left alone. */
void braces_mend_surplus(Compilation *c, PieceVec *pieces, size_t settled, const Token *close);

#endif
