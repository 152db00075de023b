/* Choosing the pieces that device code needs. */
#ifndef MINICU_PARSER_SELECT_H
#define MINICU_PARSER_SELECT_H

#include "parser/split.h"
#include "support/map.h"

typedef enum Treatment {
    TREAT_SKIP,
    TREAT_PARSE,         // it is device code
    TREAT_ON_DEMAND,     // device code mentions its name: it is parsed, and matters only if that is what was meant
    TREAT_HOST_FUNCTION, // likewise, but only its name is kept, for the error of calling it
} Treatment;

typedef struct Selection {
    Treatment *treatments;   // one for each piece
    VEC(const char *) names; // each name that the chosen pieces mention, once
} Selection;

/* Without `has_host_code`, all the pieces. With it, those that have a CUDA qualifier, and from them on all that a
 * chosen piece names. */
Selection select_pieces(Compilation *c, PieceVec pieces, bool has_host_code);

/* A function that device code can neither call nor evaluate. */
bool select_is_host_function(const Piece *piece);

/* Whether `token` is a name that may stand for a declaration outside its piece, unlike the `x` of `p.x`. */
bool select_is_mention(const Token *token, TokenRange within);

#endif
