/* Choosing the pieces that device code needs. */
#ifndef MINICU_PARSER_PIECES_SELECT_H
#define MINICU_PARSER_PIECES_SELECT_H

#include "parser/pieces/split.h"
#include "support/map.h"

typedef enum Treatment {
    TREAT_SKIP,
    TREAT_PARSE,         // it is device code
    TREAT_ON_DEMAND,     // device code mentions its name: it is parsed, and matters only if that is what was meant
    TREAT_SIGNATURE,     // likewise, but it is a host function, whose body is left out
    TREAT_HOST_FUNCTION, // likewise, but only its name is kept, for the error of calling it
} Treatment;

typedef struct Selection {
    Treatment *treatments;   // one for each piece
    VEC(const char *) names; // each name that the chosen pieces mention, once
} Selection;

/* Without `has_host_code`, all the pieces. With it, those that have a CUDA qualifier, and from them on all that a
 * chosen piece names. A library's pieces always wait to be named. */
Selection select_pieces(Compilation *c, PieceVec pieces, bool has_host_code);

/* A function that device code can neither call nor evaluate. */
bool select_is_host_function(const Piece *piece);

/* Whether a trait may depend on the signature of this host function. A constructor or an operator takes part with no
 * name written. And some functions are only there for `decltype` or `sizeof`, so that nobody marks them `__device__`:
 *
 *     template <class U> static auto test(int) -> decltype(U().size(), yes());
 *     static no test(...); */
bool select_may_be_asked_about(Compilation *c, const Piece *function);

/* Whether `token` is a name that may stand for a declaration outside its piece, unlike the `x` of `p.x`. */
bool select_is_mention(const Token *token, TokenRange within);

/* A launch uses a name of the prelude's that it does not write. That name if `token` starts its `<<<`, or else NULL. */
const char *select_implied_by_launch(const Token *token);

#endif
