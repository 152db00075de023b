/* --emit=parse-trace: the steps of the LR parser. grammar.y calls these before each reduction. */
#ifndef MINICU_PARSER_TRACE_H
#define MINICU_PARSER_TRACE_H

#include "parser/state.h"

void trace_shift(Parser *p, const char *symbol, Span span);

/* `parts` are the names of the symbols on the rule's right-hand side, with a space before each. */
void trace_reduce(Parser *p, const char *symbol, const char *parts);

#endif
