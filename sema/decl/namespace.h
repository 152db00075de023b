/* Namespaces, their aliases, and `using`. */
#ifndef MINICU_SEMA_DECL_NAMESPACE_H
#define MINICU_SEMA_DECL_NAMESPACE_H

#include "sema/state.h"

/* The scope of the namespace that `decl` opens within the current one. It is made when it is first opened. */
Scope *namespace_open(Sema *s, const AstDecl *decl);

/* `namespace cg = cooperative_groups;` */
void namespace_check_alias(Sema *s, const AstDecl *decl);

/* `using namespace a;` and `using a::b;` */
void namespace_check_using(Sema *s, const AstDecl *decl);

#endif
