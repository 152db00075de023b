/* Finding what a name refers to. */
#ifndef MINICU_SEMA_NAMES_LOOKUP_H
#define MINICU_SEMA_NAMES_LOOKUP_H

#include "sema/names/scope.h"
#include "support/text.h"

/* The last part of `name`: the `f<4>` of `ns::f<4>`. */
const AstNamePart *lookup_last_part(const AstName *name);
bool lookup_is_qualified(const AstName *name);

/* What `name` means here: one symbol, several overloads, or nothing, which is not reported. A wrong qualifier and an
 * ambiguous name are reported, and give a poison symbol. */
SymbolVec lookup_name(Sema *s, const AstName *name);
SymbolVec lookup_identifier(Sema *s, const char *identifier);

/* The symbol that `identifier` means here, or NULL. It reports nothing, instantiates nothing, and may find a pack. */
Symbol *lookup_peek(Sema *s, const char *identifier);

/* The same as lookup_name, but only within `scope`, as after `scope::`. */
SymbolVec lookup_within(Sema *s, Scope *scope, const char *identifier);

/* The struct, union or enum of that name, even if a variable hides it; or NULL. */
const Type *lookup_tag(Sema *s, const AstName *name);

/* The scope that a qualified name's qualifier stands for. NULL if it reported an error. */
Scope *lookup_qualifier(Sema *s, const AstName *name);

/* Adds the functions of that name from the namespaces and classes that belong to `type`: argument-dependent lookup. */
void lookup_beside_type(Sema *s, const Type *type, const char *identifier, SymbolVec *found);

/* Reports that `name`, which is a "name", a "type name" or a called "function" as `what` says, is not declared, with
 * the name meant. */
void lookup_report_unknown(Sema *s, const AstName *name, const char *what);

/* Reports what a poison or a refused symbol stands for, and returns whether `symbol` is one. */
bool lookup_report_unusable(Sema *s, const Symbol *symbol, Span use);

/* Reports what a refused symbol or overload stands for. */
void lookup_report_refused(Sema *s, const Symbol *symbol, Span use);

/* Offers each name that `scope` itself declares. */
void lookup_suggest_within(const Scope *scope, Suggestion *suggestion);

#endif
