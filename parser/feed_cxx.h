/* Feeding the tokens to which C++ gives more than one role. Each function feeds the token in hand. */
#ifndef MINICU_PARSER_FEED_CXX_H
#define MINICU_PARSER_FEED_CXX_H

#include "parser/state.h"

void feed_cxx_less(Parser *p);
void feed_cxx_greater(Parser *p);
void feed_cxx_double_greater(Parser *p);
void feed_cxx_scope(Parser *p);
void feed_cxx_member_access(Parser *p);
void feed_cxx_operator(Parser *p);
void feed_cxx_template(Parser *p);
void feed_cxx_class(Parser *p);
void feed_cxx_exception_keyword(Parser *p);
void feed_cxx_ampersand(Parser *p);
void feed_cxx_ellipsis(Parser *p);

/* These feed nothing, and return false, unless the token is `final` or `override`, or the `+` of a fold's `+ ...`. */
bool feed_cxx_contextual_keyword(Parser *p);
bool feed_cxx_fold(Parser *p);

#endif
