/* What initialises something: a function's argument, an initializer, or an item of a list. */
#ifndef MINICU_SEMA_EXPR_ARGUMENT_H
#define MINICU_SEMA_EXPR_ARGUMENT_H

#include "sema/names/scope.h"

typedef struct Argument Argument;
typedef VEC(Argument) ArgumentVec;

/* Most are a value. But braces, and the name of several functions, have no type until it is known what they are for.
 * Just one of `value`, `braces` and `overloads` is set. */
struct Argument {
    Span span;
    Expr *value;
    const AstExpr *braces;
    ArgumentVec items; // of the braces
    SymbolVec overloads;
    const AstNamePart *overloads_name;
    const char *designator; // the x of `{.x = 1}`, or NULL
};

Argument argument_of(Expr *value);
Argument argument_check_one(Sema *s, const AstExpr *ast);

/* The items of a call, of braces or of parentheses: on their own, and as a list. */
ArgumentVec argument_check_items(Sema *s, const AstExpr *owner);
Argument argument_check_list(Sema *s, const AstExpr *owner);

/* Items whose packs have been expanded; and whether any has a mistake, however deep in braces. */
ArgumentVec call_check_arguments(Sema *s, AstExprVec items);
bool call_has_poison(ArgumentVec arguments);

bool argument_has_designator(Argument list);

/* The x of `{x}`, or NULL if the list is not just one plain value. */
Expr *argument_only_value(Argument list);

#endif
