/* Pushing a piece's tokens into the grammar. */
#ifndef MINICU_PARSER_FEED_H
#define MINICU_PARSER_FEED_H

#include "parser/grammar.tab.h"
#include "parser/state.h"

/* Feeds all of `p->piece`. Afterwards the parser has its result, or is abandoned. */
void feed_piece(Parser *p);

/* The grammar's symbol for a token, where no marker takes its place. */
grammar_token_kind_t feed_symbol_of(TokenKind kind);

bool feed_accepts(Parser *p, grammar_token_kind_t symbol);

/* Pushes a symbol that the grammar accepts, whether or not the source has it. */
void feed_push(Parser *p, grammar_token_kind_t symbol, GRAMMAR_STYPE value, Span span);

/* Feeds the token in hand as `symbol`. False, with the mistake dealt with, if the grammar refuses it. */
bool feed_take(Parser *p, grammar_token_kind_t symbol);

/* The same for a bracket, which is added to those that are open, or taken from them. */
void feed_open(Parser *p, grammar_token_kind_t symbol, BracketRole role);
void feed_close(Parser *p, grammar_token_kind_t symbol);

/* The innermost open bracket, or one with no token. */
Bracket feed_bracket(const Parser *p);

#endif
