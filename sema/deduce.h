/* Deducing a template's arguments, and `auto`, by matching a pattern against a type. */
#ifndef MINICU_SEMA_DEDUCE_H
#define MINICU_SEMA_DEDUCE_H

#include "sema/template.h"

/* As an array pattern's `parameter`: its length is some expression of the template's parameters. */
#define DEDUCE_ANY_LENGTH UINT32_MAX

typedef struct Deduction {
    Sema *s;
    TemplateArgumentVec arguments; // one for each parameter
    size_t given_count;            // the first so many were written out, and are not deduced
    const char *problem;           // NULL while all is well
    bool is_strict;                // what does not depend on the parameters must match too
} Deduction;

Deduction deduce_start(Sema *s, const Template *pattern, TemplateArgumentVec given);
void deduce_from_type(Deduction *deduction, const Type *pattern, const Type *type);

/* From the argument of a parameter whose type is `pattern`. */
void deduce_from_value(Deduction *deduction, const Type *pattern, const Expr *value);

/* `pattern` with its `auto` replaced, as `value` initialises it. Poison if it reported an error. */
const Type *deduce_auto(Sema *s, const Type *pattern, const Expr *value);

/* [temp.func.order]: whether `b` takes all that `a` takes, and more. */
bool deduce_is_more_special(Sema *s, const Template *a, const Template *b);

bool deduce_same_argument(TemplateArgument a, TemplateArgument b);

#endif
