/* Choosing among functions: overloads, operators, and the constructors and conversion functions that convert.
 * sema/cxx/overload/ does the work; read resolve.c first. */
#ifndef MINICU_SEMA_CXX_OVERLOAD_H
#define MINICU_SEMA_CXX_OVERLOAD_H

#include "sema/cxx/template.h"
#include "sema/expr/call.h"
#include "sema/expr/match.h"

typedef struct Call {
    Span span;
    const char *name; // for messages
    SymbolVec candidates;
    bool wants_template; // the name was followed by `<...>`, which held `given`
    TemplateArgumentVec given;
    Expr *object; // for the candidates that are methods; may be NULL
    bool is_object_written;
    bool is_qualified; // `Base::f()` calls just that function, even if it is virtual
    bool is_launch;
    ArgumentVec arguments;
    bool is_operator;      // a method takes the first argument as its object
    bool is_right_to_left; // of an assignment operator
    bool is_conversion;    // the arguments may not themselves go through constructors or conversion functions
    bool refuses_explicit;
    bool is_list;        // the arguments stood in braces
    Record *constructed; // the class to be made, if the candidates are constructors
} Call;

/* Chooses the best candidate and calls it, or reports why there is none. */
Expr *overload_call(Sema *s, const Call *call);

/* Only chooses, and reports nothing. NULL if none is viable; `*is_ambiguous` if several are equally good. */
Function *overload_choose(Sema *s, const Call *call, bool *is_ambiguous);

/* Whether the function or template belongs to a record. */
bool overload_is_member(const Symbol *symbol);

/* A call of `operator` + `spelling`. Or NULL if the built-in operator applies, and then an operand that is a record has
 * been replaced by its conversion. `*rhs` is NULL for a unary one. */
Expr *overload_operator(Sema *s, const char *spelling, Span span, Expr **lhs, Expr **rhs);

/* The member operator `name`, such as "operator[]", with a list in braces as its right operand. */
Expr *overload_operator_with(Sema *s, const char *name, Span span, Expr *lhs, Argument rhs);

/* The constructor or conversion function that takes `e` to `type`, which is no reference. */
Match overload_match_user(Sema *s, Expr *e, const Type *type, bool allow_explicit);

/* The conversion function of `e` to whose result `reference` can bind as it is: an lvalue, or else an rvalue. */
Match overload_match_result(Sema *s, Expr *e, const Type *reference, bool wants_lvalue, bool allow_explicit);

/* Calls what such a match goes through. What it gives may still need a standard conversion to `type`. */
Expr *overload_convert(Sema *s, Expr *e, const Type *type, Match match);

/* [conv]p5: the record `e` as the one scalar, or the one integer, that it converts to; or else `e` itself. */
Expr *overload_to_scalar(Sema *s, Expr *e, bool wants_integer);

/* The address of the function in `argument.overloads` that a `type` can point or refer to. */
Expr *overload_address(Sema *s, Argument argument, const Type *type);

#endif
