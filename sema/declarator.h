/* From a declaration's syntax to the type that it gives a name. A mistake gives the poison type. */
#ifndef MINICU_SEMA_DECLARATOR_H
#define MINICU_SEMA_DECLARATOR_H

#include "sema/specifiers.h"

typedef struct Declared {
    const char *name; // NULL if the declarator is abstract
    Span span;
    const Type *type;
    Scope *home; // where the name belongs: the current scope, unless it is qualified
    bool is_qualified;
    const AstNamePart *part;       // for its template arguments
    const AstDeclarator *function; // the parameter list, if it declares a function
} Declared;

/* Applies `declarator`, which may be NULL, to the specifiers' type. */
Declared declarator_apply(Sema *s, const Specifiers *specifiers, AstDeclarator *declarator);

/* A type on its own, as in a cast. */
const Type *declarator_type_name(Sema *s, const AstType *ast);

/* A function's parameter, with an array or a function turned into a pointer. */
Declared declarator_parameter(Sema *s, const AstType *ast);

/* Whether `type` has `auto` or a template's parameter in it. */
bool declarator_is_dependent(const Type *type);

#endif
