/* Implicit conversions: the nodes that carry them out. */
#ifndef MINICU_SEMA_EXPR_CONVERT_H
#define MINICU_SEMA_EXPR_CONVERT_H

#include "sema/expr/match.h"

/* Loads from a place, or decays an array. A value is left as it is. */
Expr *convert_to_value(Sema *s, Expr *e);

/* The value that a built-in operator works on. A record gives one only if it has a conversion function. */
Expr *convert_to_operand(Sema *s, Expr *e);

/* The same where only an integer will do, as in a `switch`. The caller checks that it is one. */
Expr *convert_to_integer(Sema *s, Expr *e);

/* The type that the arithmetic value `e` has after the integer promotions. */
const Type *convert_promoted_type(const Expr *e);
TypeKind convert_promoted_kind(const Type *type);
Expr *convert_promote(Sema *s, Expr *e);

/* C11 6.3.1.8, the usual arithmetic conversions. */
const Type *convert_common_type(const Expr *a, const Expr *b);

/* The pointer type that both values convert to, or NULL. Either may be a null pointer constant. */
const Type *convert_common_pointer(Sema *s, const Expr *a, const Expr *b);

/* Converts any scalar value to any scalar type, and checks nothing. */
Expr *convert_scalar(Sema *s, Expr *e, const Type *type);

/* The same, but a pointer to a class moves to its base. */
Expr *convert_standard(Sema *s, Expr *e, const Type *type);

/* `e` as an initializer of `type`. For a reference, the result is the pointer that it holds. `purpose` goes into the
 * message if it cannot be: "the initializer of 'x'". */
Expr *convert_implicitly(Sema *s, Expr *e, const Type *type, const char *purpose);

/* The same for `T x(e);`, where an `explicit` conversion function counts too. `type` is no record. */
Expr *convert_directly(Sema *s, Expr *e, const Type *type, const char *purpose);

/* A condition. */
Expr *convert_to_bool(Sema *s, Expr *e);

#endif
