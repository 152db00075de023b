/* Which implicit conversions exist, and how good each is. Nothing here makes a node or reports a mistake. */
#ifndef MINICU_SEMA_EXPR_MATCH_H
#define MINICU_SEMA_EXPR_MATCH_H

#include "sema/state.h"

/* How well an argument suits a parameter, best first. C asks only whether it is RANK_NONE. */
typedef enum Rank {
    RANK_EXACT,
    RANK_UNDERLYING, // `enum E : short` to short
    RANK_PROMOTION,
    RANK_CONVERSION,
    RANK_USER, // through a constructor or a conversion function
    RANK_ELLIPSIS,
    RANK_NONE,
} Rank;

/* An implicit conversion sequence: all that overload resolution needs to compare it with another. */
typedef struct Match {
    Rank rank;
    bool makes_temporary; // a reference will refer to a converted copy
    // Of RANK_USER. If neither of the first two is set, several ways tie.
    Function *through;       // the constructor or the conversion function
    const Record *aggregate; // or the struct that a list fills
    Rank afterwards;         // of the standard conversion that follows, which the rest then describe
    // Of a standard conversion
    const Record *derived, *base; // it goes from one to the other; `base` is NULL on the way to `void *`
    const Type *pointee;          // what the parameter points to, if the argument is a pointer too
    const Type *referent;         // what the parameter refers to
    bool binds_rvalue;            // the parameter is a `&&`
    bool takes_any_category;      // it is the object of a method that has neither `&` nor `&&`
    bool pointer_to_bool;
    bool is_tolerated; // C++ forbids it, and nvcc does not
    bool drops_const;  // of a string literal
    // Of a list in braces
    bool makes_initializer_list;
    const Type *array;
} Match;

/* How `e` would initialise a `type`. `allow_user` lets constructors and conversion functions take part. */
Match match_conversion(Sema *s, Expr *e, const Type *type, bool allow_user);

/* [dcl.init.ref]p4: whether a `type` is a `referent` or holds one as a base, qualifiers aside. */
bool match_is_reference_related(const Type *referent, const Type *type);

/* `threadIdx` and `threadIdx.x` are read from registers. But to a reference they are const variables. */
bool match_is_built_in_variable(const Expr *e);

/* Whether the reference may be bound to an rvalue: it is a `T &&` or a `const T &`. */
bool match_takes_rvalue(const Type *reference);

/* Whether a pointer to `from` converts to a pointer to `to` by adding qualifiers alone. */
bool match_adds_qualifiers(const Type *from, const Type *to);

/* `nullptr`, or a literal 0. */
bool match_is_null_constant(const Expr *e);

#endif
