/* Implicit conversions: which exist, how good each is, and the nodes that carry them out. */
#ifndef MINICU_SEMA_CONVERT_H
#define MINICU_SEMA_CONVERT_H

#include "sema/state.h"

/* Loads from a place, or decays an array. A value is left as it is. */
Expr *convert_to_value(Sema *s, Expr *e);

/* The type that the arithmetic value `e` has after the integer promotions. */
const Type *convert_promoted_type(const Expr *e);
Expr *convert_promote(Sema *s, Expr *e);

/* C11 6.3.1.8, the usual arithmetic conversions. */
const Type *convert_common_type(const Expr *a, const Expr *b);

/* The pointer type that both values convert to, or NULL. Either may be a null pointer constant. */
const Type *convert_common_pointer(Sema *s, const Expr *a, const Expr *b);

/* Converts any scalar value to any scalar type, and checks nothing. */
Expr *convert_scalar(Sema *s, Expr *e, const Type *type);

/* `e` as an initializer of `type`. For a reference, the result is the pointer that it holds. `purpose` goes into the
 * message if it cannot be: "the initializer of 'x'". */
Expr *convert_implicitly(Sema *s, Expr *e, const Type *type, const char *purpose);

/* A condition. */
Expr *convert_to_bool(Sema *s, Expr *e);

/* How well an argument suits a parameter, best first. */
typedef enum Rank {
    RANK_EXACT,
    RANK_UNDERLYING, // `enum E : short` to short
    RANK_PROMOTION,
    RANK_CONVERSION,
    RANK_USER, // through a constructor or a conversion function
    RANK_ELLIPSIS,
    RANK_NONE,
} Rank;

typedef struct Match {
    Rank rank;
    Function *through;    // of RANK_USER: the constructor or conversion function, or NULL if several tie
    Rank afterwards;      // of RANK_USER: the standard conversion that follows it
    const Type *pointee;  // what the parameter points to, if the argument is a pointer too
    const Type *referent; // what the parameter refers to
    bool binds_rvalue;    // the parameter is a `&&`
    bool pointer_to_bool;
} Match;

/* `allow_user` lets constructors and conversion functions take part. */
Match convert_match(Sema *s, Expr *e, const Type *type, bool allow_user);

/* Negative if `a` is the better match, positive if `b` is, and 0 if neither. */
int convert_compare(Match a, Match b);

/* Whether a pointer to `from` converts to a pointer to `to` by adding qualifiers alone. */
bool convert_adds_qualifiers(const Type *from, const Type *to);

#endif
