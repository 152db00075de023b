/* Choosing among overloaded functions and operators. */
#ifndef MINICU_SEMA_OVERLOAD_H
#define MINICU_SEMA_OVERLOAD_H

#include "sema/call.h"
#include "sema/template.h"

typedef struct Call {
    Span span;
    const char *name; // for messages
    SymbolVec candidates;
    bool wants_template; // the name was followed by `<...>`, which held `given`
    TemplateArgumentVec given;
    Expr *object; // for the candidates that are methods; may be NULL
    bool is_object_written;
    ArgumentVec arguments;
    bool is_operator;   // a method takes the first argument as its object
    bool is_conversion; // the arguments may not themselves go through constructors or conversion functions
    bool refuses_explicit;
} Call;

/* Chooses the best candidate and calls it, or reports why there is none. */
Expr *overload_call(Sema *s, const Call *call);

/* Only chooses, and reports nothing. NULL if none is viable; `*is_ambiguous` if several are equally good. */
Function *overload_choose(Sema *s, const Call *call, bool *is_ambiguous);

/* A call of `operator` + `spelling`, or NULL if the built-in operator applies. `rhs` is NULL for a unary one. */
Expr *overload_operator(Sema *s, const char *spelling, Span span, Expr *lhs, Expr *rhs);

/* Whether the function or template belongs to a record. */
bool overload_is_member(const Symbol *symbol);

#endif
