/* Inline PTX: the `asm` statement. */
#ifndef MINICU_SEMA_CUDA_ASSEMBLY_H
#define MINICU_SEMA_CUDA_ASSEMBLY_H

#include "sema/state.h"

/* An EXPR_ASM, or poison. The PTX itself is checked later, by codegen/ptx/assembly.c. */
Expr *assembly_check(Sema *s, const AstStmt *ast);

#endif
