/* From a declaration's syntax to the type that it gives a name. A mistake gives the poison type. */
#ifndef MINICU_SEMA_DECL_DECLARATOR_H
#define MINICU_SEMA_DECL_DECLARATOR_H

#include "sema/decl/specifiers.h"
#include "sema/names/scope.h"

typedef struct Declared {
    const char *name; // NULL if the declarator is abstract
    Span span;
    const Type *type;
    Scope *home;  // where the name belongs: the current scope, unless it is qualified
    Scope *scope; // where all that follows the name is looked up
    bool is_qualified;
    bool is_independent;           // its type is the same in each instance of a template, and is no `auto`
    const AstNamePart *part;       // for its template arguments
    const AstDeclarator *function; // the parameter list, if it declares a function
} Declared;

/* Applies `declarator`, which may be NULL, to the specifiers' type. */
Declared declarator_apply(Sema *s, const Specifiers *specifiers, AstDeclarator *declarator);

/* A type on its own, as in a cast. */
const Type *declarator_type_name(Sema *s, const AstType *ast);

/* A function's parameter, with an array or a function turned into a pointer. */
Declared declarator_parameter(Sema *s, const AstType *ast);

/* The symbol that declares `variable` as `declared` says. */
Symbol declarator_symbol(Declared declared, Variable *variable);

/* Makes the variable for the parameter at `index` of a function's type. */
typedef Variable *ParameterMaker(Sema *s, Declared parameter, size_t index);

/* Goes through the parameters in `list`, where a pack counts as its elements, and returns their types. Unless `make`
 * is NULL, each gets a variable, which is declared in the current scope. */
TypeVec declarator_parameters(Sema *s, const AstDeclarator *list, ParameterMaker *make);

/* Whether `type` has `auto` or a template's parameter in it. */
bool declarator_is_dependent(const Type *type);

#endif
