/* Characters from slides, web pages and input methods that look like ASCII and are not. */
#ifndef MINICU_LEXER_LOOKALIKE_H
#define MINICU_LEXER_LOOKALIKE_H

#include "lexer/token.h"

/* Reports a TOKEN_STRAY that starts with a byte above ASCII, naming the character. Returns true if it could turn the
 * token into the one that was meant, and false if the token is best dropped. */
bool lookalike_repair(Compilation *c, Token *token);

#endif
