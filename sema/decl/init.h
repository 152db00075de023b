/* Initialisation, after [dcl.init]. Each function gives a value of the type asked for, which whoever asked builds in
 * place. For a reference, that is the pointer that it holds. `purpose` is as in convert_implicitly. */
#ifndef MINICU_SEMA_DECL_INIT_H
#define MINICU_SEMA_DECL_INIT_H

#include "sema/expr/argument.h"

/* From `= value`, `= {...}`, `{...}` or `(...)`. An array of unknown length gives a value that has one. */
Expr *init_declared(Sema *s, const Type *type, const AstExpr *ast, bool has_equals, const char *purpose);

/* Copy-initialisation: after `=`, and of a parameter, a result or an element. It uses nothing that is `explicit`. */
Expr *init_from_argument(Sema *s, const Type *type, Argument argument, const char *purpose);

/* Direct-initialisation, from `(items)`. */
Expr *init_from_parentheses(Sema *s, const Type *type, ArgumentVec items, Span span, const char *purpose);

/* List-initialisation. It is direct if no `=` stands before the braces. */
Expr *init_from_list(Sema *s, const Type *type, Argument list, bool is_direct);

/* From one value, as the language copies a member or a capture. So unlike a program, it can copy an array. */
Expr *init_from_expr(Sema *s, const Type *type, Expr *value, bool is_direct);

/* Default-initialisation, with no initializer: NULL, unless there are constructors to run. */
Expr *init_default(Sema *s, const Type *type, Span span);

/* Value-initialisation, from `()`: zeros, and then whatever constructors do. */
Expr *init_empty(Sema *s, const Type *type, Span span);

/* The expression `type(...)` or `type{...}`. */
Expr *init_temporary(Sema *s, const Type *type, const AstExpr *ast, Span span);

/* aggregate.c */

/* Whether braces fill the type's parts one by one, rather than call a constructor. */
bool init_is_aggregate(const Type *type);

Expr *init_aggregate(Sema *s, const Type *type, Argument list);

/* Whether the argument is a string literal for an array of chars; and that array. */
bool init_takes_string(const Type *type, Argument argument);
Expr *init_string(Sema *s, const Type *type, const Expr *literal);

/* A value in braces should not lose its fraction. */
void init_check_narrowing(Sema *s, Expr *item, const Type *type);

#endif
