/* What an LR parser cannot see: the role of a name or a bracket, by scope and by looking ahead. */
#ifndef MINICU_PARSER_CLASSIFY_H
#define MINICU_PARSER_CLASSIFY_H

#include "parser/grammar.tab.h"
#include "parser/state.h"

typedef struct NameRole {
    grammar_token_kind_t marker; // IS_VALUE, IS_TYPE, IS_SCOPE or IS_CONSTRUCTOR
    Binding binding;
    bool has_arguments; // the `<` after it opens template arguments
    const Token *end;   // the token after it, and after those
} NameRole;

/* The role of the name at `token`, whose NAME the grammar has just taken after the symbol `before`. */
NameRole classify_name(Parser *p, const Token *token, grammar_token_kind_t before);

/* The symbol for the `(` at `open`: plain, CAST_OPEN or INIT_OPEN. */
grammar_token_kind_t classify_parenthesis(Parser *p, const Token *open);

/* The symbol for the `[` at `open`: plain, LAMBDA_OPEN or BINDINGS_OPEN. */
grammar_token_kind_t classify_square_bracket(Parser *p, const Token *open);

/* Whether a type, and so perhaps a declaration, starts at `token`. */
bool classify_starts_type(Parser *p, const Token *token);

/* What the whole of the possibly qualified name at `token` stands for. */
Binding classify_lookup(Parser *p, const Token *token);

#endif
