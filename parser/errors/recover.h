/* Wording syntax errors, and carrying on after them so that one mistake gives one message. */
#ifndef MINICU_PARSER_ERRORS_RECOVER_H
#define MINICU_PARSER_ERRORS_RECOVER_H

#include "parser/state.h"

/* The grammar does not accept the token in hand. Reports that, and then supplies what is missing or skips ahead. */
void recover_from_unexpected(Parser *p);

/* The piece has ended and its declaration has not. */
void recover_at_end(Parser *p);

/* Drops the statement that holds a mistake already reported. Outside a function that abandons the piece. */
void recover_skip_statement(Parser *p);

/* If the name in hand is a misspelt keyword, or a function's with no type before it, reports that and feeds what was
 * meant. True if it took the name. */
bool recover_misspelling(Parser *p);

/* After `return`, a declaration on the next line would start as a cast does. Supplies the `;` that is missing. */
void recover_bare_return(Parser *p);

/* Reports that the `{` at `open`, or one after it in the piece, has no `}`. */
void recover_unclosed_brace(Parser *p, const Token *open);

#endif
