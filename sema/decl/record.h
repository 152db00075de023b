/* Structs, classes and unions: their fields and their layout. */
#ifndef MINICU_SEMA_DECL_RECORD_H
#define MINICU_SEMA_DECL_RECORD_H

#include "sema/decl/declarator.h"

/* The type that `struct ...` defines, declares or refers to. `stands_alone`: nothing follows it but the `;`. */
const Type *record_check(Sema *s, const AstRecord *ast, bool stands_alone);

/* A record with nothing in it yet, which `home` does not know of. */
Record *record_new(Sema *s, const char *name, Span span, Scope *home);

/* Gives `record` its bases and its members, and completes it. */
void record_define(Sema *s, Record *record, const AstRecord *ast);

/* Gives `field` its place at the end of `record`. No scope knows of it. */
void record_append_field(Sema *s, Record *record, Field field);

/* Adds a field to the record whose scope is the current one. */
void record_add_field(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast);

/* Makes the members of the anonymous struct or union `type` visible in the current scope, as parts of `holder`, a
 * function's variable, or if that is NULL of a new field. */
void record_add_anonymous(Sema *s, const Type *type, Variable *holder);

#endif
