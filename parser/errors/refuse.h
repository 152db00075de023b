/* Recognising what CUDA C++ has and minicu lacks, so that it gets "X is not supported" and not a syntax error. */
#ifndef MINICU_PARSER_ERRORS_REFUSE_H
#define MINICU_PARSER_ERRORS_REFUSE_H

#include "parser/classify.h"

/* For the token in hand, which the grammar does not accept. True if it starts something unsupported, which is then
 * reported. */
bool refuse_token(Parser *p);

/* The same for a name from a library, such as `thrust::sort` or `std::vector`. */
bool refuse_name(Parser *p, const Token *token, grammar_token_kind_t before, NameRole role);

/* Reports an attribute that would change what the program means. The others are hints. */
void refuse_attribute(Parser *p, const Token *name);

#endif
