/* Lambdas. [expr.prim.lambda] defines one by a class, and so does sema: codegen never hears of them.
 *
 *     int k = 2, n = 0;                        struct Closure {
 *     auto f = [k, &n](int i) {                    int k; int &n;
 *         return n += k * i;                       auto operator()(int i) const { return this->n += this->k * i; }
 *     };                                       } f = {k, n};
 *
 * sema/cxx/lambda/ does the work; read closure.c first. */
#ifndef MINICU_SEMA_CXX_LAMBDA_H
#define MINICU_SEMA_CXX_LAMBDA_H

#include "sema/names/scope.h"

/* The closure object that the lambda `ast` stands for. */
Expr *lambda_check(Sema *s, const AstExpr *ast);

/* Whether `function` is a lambda's call operator, or an instance of a generic one's. */
bool lambda_is_call_operator(const Function *function);

/* Within such a function: what the name of `variable`, a local of some other function, means. */
Expr *lambda_outer_variable(Sema *s, Variable *variable, Span span);

/* Likewise for `*this`, which is never the closure. NULL if the function around the lambda has none. */
Expr *lambda_outer_self(Sema *s, Span span);

/* Once its body has been built: captures what that uses, and makes each such use one of the closure's field. */
void lambda_finish_body(Sema *s, Function *function);

/* The conversion function that takes a generic lambda's `record` to the pointer `type`; NULL if there is none. */
Symbol *lambda_conversion_to(Sema *s, Record *record, const Type *type);

/* The body of a METHOD_CLOSURE_CONVERSION or a METHOD_CLOSURE_INVOKER. */
void lambda_define_conversion(Sema *s, Function *conversion, StmtVec *out);
void lambda_define_invoker(Sema *s, const Function *invoker, StmtVec *out);

#endif
