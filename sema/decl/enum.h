/* Enumerations. */
#ifndef MINICU_SEMA_DECL_ENUM_H
#define MINICU_SEMA_DECL_ENUM_H

#include "sema/state.h"

/* The type that `enum ...` defines or refers to. */
const Type *enum_check(Sema *s, const AstEnum *ast);

#endif
