/* Sema from the top: check each declaration, gather what the kernels reach, warn, and name it all. */
#include "sema/sema.h"

#include "sema/decl.h"
#include "sema/lint.h"
#include "sema/mangle.h"
#include "sema/reach.h"
#include "sema/scope.h"

static void open_outermost_scopes(Sema *s) {
    s->prelude = scope_new(s, SCOPE_NAMESPACE, NULL);
    s->global = scope_new(s, SCOPE_NAMESPACE, NULL);
    s->std = scope_new(s, SCOPE_NAMESPACE, s->prelude);
    s->std->name = compilation_intern(s->c, "std");
    scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_NAMESPACE, .name = s->std->name, .scope = s->std});
}

Program *sema_check(Compilation *c, const AstUnit *unit) {
    Sema s = {.c = c, .arena = &c->arena, .unit = unit, .at.horizon = UINT32_MAX};
    s.program = arena_alloc(s.arena, sizeof *s.program);
    open_outermost_scopes(&s);
    for (size_t i = 0; i < unit->decls.count; i++) {
        const AstDecl *decl = unit->decls.items[i];
        s.at.scope = source_is_prelude(c, decl->span) ? s.prelude : s.global;
        decl_check(&s, decl, NULL);
    }
    reach_program(&s);
    lint_unit(&s);
    if (diag_error_count(c) > 0)
        return NULL;
    assert(s.failures == 0 && "a mistake was passed over without a message");
    mangle_program(&s);
    return s.program;
}
