/* Initialisation. Each function gives a value of the type asked for: for a reference, the pointer that it holds. */
#ifndef MINICU_SEMA_INIT_H
#define MINICU_SEMA_INIT_H

#include "sema/call.h"

/* From `= value`, `= {...}`, `{...}` or `(...)`. An array of unknown length gives a value that has one. `purpose`
 * is as in convert_implicitly. */
Expr *init_declared(Sema *s, const Type *type, const AstExpr *ast, bool has_equals, const char *purpose);

/* From `{...}` that stand as an argument, a result or the right side of an assignment. */
Expr *init_braces(Sema *s, const Type *type, const AstExpr *ast);

Expr *init_from_argument(Sema *s, const Type *type, Argument argument, const char *purpose);

/* The expression `type(...)` or `type{...}`. */
Expr *init_temporary(Sema *s, const Type *type, const AstExpr *list, Span span);

/* With no initializer: NULL, unless there are constructors to run. */
Expr *init_default(Sema *s, const Type *type, Span span);

/* From the `= 1` after a field. */
Expr *init_field_default(Sema *s, const Record *record, const Field *field);

#endif
