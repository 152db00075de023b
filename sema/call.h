/* Calls. */
#ifndef MINICU_SEMA_CALL_H
#define MINICU_SEMA_CALL_H

#include "sema/scope.h"

/* Braces mean nothing until their parameter is known, so they stay as syntax. One of the two is set. */
typedef struct Argument {
    Expr *value;
    const AstExpr *braces;
} Argument;
typedef VEC(Argument) ArgumentVec;

Expr *call_check(Sema *s, const AstExpr *ast);

ArgumentVec call_check_arguments(Sema *s, AstExprVec items);
bool call_has_poison(ArgumentVec arguments);

/* A call of the function that has been chosen. `object` is what a method is called on, or NULL. */
Expr *call_function(Sema *s, Function *function, Expr *object, ArgumentVec arguments, Span span);

/* A function's name, where it is not being called. */
Expr *call_function_address(Sema *s, const AstName *name, SymbolVec symbols);

/* How many arguments a call must give, at the least. */
size_t call_required_count(const Function *function);

#endif
