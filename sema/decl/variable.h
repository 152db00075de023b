/* Declarations of variables. */
#ifndef MINICU_SEMA_DECL_VARIABLE_H
#define MINICU_SEMA_DECL_VARIABLE_H

#include "sema/decl/declarator.h"

/* Declares the variable in its home. For a local one, `out` gets the statement that initialises it. */
void variable_declare(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast,
                      StmtVec *out);

/* Declares the local variable of `for (float x : array)`, which starts as `value`. */
void variable_declare_from(Sema *s, const AstDecl *decl, Expr *value, StmtVec *out);

#endif
