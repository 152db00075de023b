/* Semantic analysis: from the AST to the typed tree. */
#ifndef MINICU_SEMA_SEMA_H
#define MINICU_SEMA_SEMA_H

#include "parser/ast.h"
#include "sema/program.h"
#include "support/text.h"

/* Builds the typed tree of `unit` in `c->arena`. NULL if this or an earlier stage reported an error. It recurses as
 * deep as the source nests, and needs a stack of SEMA_STACK_BYTES. */
Program *sema_check(Compilation *c, const AstUnit *unit);

enum { SEMA_STACK_BYTES = 256 << 20 };

/* Adds the typed tree to `out`, for people to read. The prelude is left out. */
void sema_print(Compilation *c, const Program *program, Text *out);

#endif
