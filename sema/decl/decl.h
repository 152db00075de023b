/* Declarations. */
#ifndef MINICU_SEMA_DECL_DECL_H
#define MINICU_SEMA_DECL_DECL_H

#include "sema/decl/specifiers.h"

/* Declares what `decl` does in the current scope. In a function, `out` gets the statements that initialise its
 * variables; elsewhere it is NULL. */
void decl_check(Sema *s, const AstDecl *decl, StmtVec *out);

/* The specifiers that apply to one of a declaration's declarators: those at its start, and its own attributes. */
Specifiers decl_specifiers_for(Sema *s, Specifiers shared, const AstInitDeclarator *ast);

#endif
