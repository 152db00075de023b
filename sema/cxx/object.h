/* The lives of objects: when each is destroyed, `new` and `delete`, and the statements that C++ defines by way of
 * hidden variables. sema/cxx/object/ does the work. */
#ifndef MINICU_SEMA_CXX_OBJECT_H
#define MINICU_SEMA_CXX_OBJECT_H

#include "sema/expr/argument.h"

/* Puts the calls of destructors into the finished body of the current function, and elides the copy of a named
 * result. */
void object_add_cleanups(Sema *s, Function *function);

/* `return local;`, where the local is a record. It is moved from, if it can be. */
Expr *object_return_local(Sema *s, Expr *local, const Type *result);

Expr *object_new(Sema *s, const AstExpr *ast);
Expr *object_delete(Sema *s, const AstExpr *ast);

/* A call by name of the library's `operator new` or `operator delete`; NULL if it is of neither. */
Expr *object_call_allocator(Sema *s, const char *name, ArgumentVec arguments, Span span);

/* Destroys and frees what the pointer `self` points to, which is of just that class. */
Expr *object_delete_exactly(Sema *s, Expr *self);

/* The names of `auto [a, b] = ...;`, for the parts of `whole`, which has been declared. */
void object_declare_bindings(Sema *s, Variable *whole, AstNameVec names, StmtVec *out);

/* Binds a hidden reference to what a range `for` goes through, which so lasts as long as the loop. */
Expr *object_hold_range(Sema *s, const AstExpr *ast, Expr *range, StmtVec *out);

/* Makes `loop` go from the `begin()` to the `end()` of the record `range`, and returns the element of each turn. */
Expr *object_iterate(Sema *s, Expr *range, Stmt *loop, StmtVec *out);

#endif
