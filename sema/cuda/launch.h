/* Launches from device code, and the rest of the runtime API there. */
#ifndef MINICU_SEMA_CUDA_LAUNCH_H
#define MINICU_SEMA_CUDA_LAUNCH_H

#include "sema/state.h"

/* `kernel<<<grid, block>>>(arguments)`. */
Expr *launch_check(Sema *s, const AstExpr *ast);

/* Whether device code may call `function`, as far as it is one of the runtime API's. It reports a refusal. */
bool launch_allows_call(Sema *s, const Function *function, Span span);

#endif
