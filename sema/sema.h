/* Semantic analysis: from the AST to the typed tree. */
#ifndef MINICU_SEMA_SEMA_H
#define MINICU_SEMA_SEMA_H

#include "parser/ast.h"
#include "sema/program.h"
#include "support/outline.h"

/* Builds the typed tree of `unit` in `c->arena`. NULL if this or an earlier stage reported an error. It recurses as
 * deep as the source nests, and needs a stack of SEMA_STACK_BYTES. */
Program *sema_check(Compilation *c, const AstUnit *unit);

enum { SEMA_STACK_BYTES = 256 << 20 };

/* For people to read, with the prelude left out: the typed tree as an outline and as text, and the symbol table. */
Outline sema_outline(Compilation *c, const Program *program);
void sema_print(Compilation *c, const Program *program, Text *out);
void sema_print_symbols(Compilation *c, const Program *program, Text *out);

/* "local", "shared". */
const char *sema_space_name(Space kind);

#endif
