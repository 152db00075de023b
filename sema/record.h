/* Structs, classes and unions: their fields and their layout. */
#ifndef MINICU_SEMA_RECORD_H
#define MINICU_SEMA_RECORD_H

#include "sema/declarator.h"

/* The type that `struct ...` defines, declares or refers to. `stands_alone`: nothing follows it but the `;`. */
const Type *record_check(Sema *s, const AstRecord *ast, bool stands_alone);

/* Adds a field to the record whose scope is the current one. */
void record_add_field(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast);

/* Makes the members of the anonymous struct or union `type` visible in the current scope, as parts of `holder`, a
 * function's variable, or if that is NULL of a new field. */
void record_add_anonymous(Sema *s, const Type *type, Variable *holder);

#endif
