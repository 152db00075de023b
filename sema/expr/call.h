/* Calls. call.c finds what is called, and invoke.c calls it. */
#ifndef MINICU_SEMA_EXPR_CALL_H
#define MINICU_SEMA_EXPR_CALL_H

#include "sema/expr/argument.h"

Expr *call_check(Sema *s, const AstExpr *ast);

/* The same for the call within a launch, which may choose a kernel. */
Expr *call_check_kernel(Sema *s, const AstExpr *ast);

/* A function that has been chosen, and how it is to be called. */
typedef struct Callee {
    Function *function;
    Expr *object;      // what a method is called on, or NULL
    bool is_qualified; // as in `Base::f()`, which is never a virtual call
    bool is_right_to_left;
    bool is_launch;
    bool is_through_pointer; // a constant one, such as a template's argument
} Callee;

Expr *call_callee(Sema *s, Callee callee, ArgumentVec arguments, Span span);
Expr *call_function(Sema *s, Function *function, Expr *object, ArgumentVec arguments, Span span);

/* A call through the value `pointer`. */
Expr *call_through(Sema *s, Expr *pointer, ArgumentVec arguments, Span span);

/* A function's name, where it is not being called: the `symbols` that it was found to be, or the one function. */
Expr *call_function_address(Sema *s, const AstName *name, SymbolVec symbols);
Expr *call_designate(Sema *s, Function *function, Span span);

/* Whether that name means several functions, so that only what it initialises can say which. */
bool call_needs_target_type(const AstName *name, SymbolVec symbols);

/* How many arguments a call must give, at the least. */
size_t call_required_count(const Function *function);

#endif
