/* Semantic analysis from the top.
 *
 * The parser has said how the program is written. Sema says what it means: which declaration each name refers to,
 * which type each expression has, and whether the language allows it. It reads the AST, which it never changes, and
 * builds the typed tree of sema/program.h. */
#include "sema/sema.h"

#include "sema/cuda/reach.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/decl.h"
#include "sema/names/mangle.h"
#include "sema/names/scope.h"
#include "sema/warnings/lint.h"

/* The prelude's names stand beside the user's rather than among them, so that a program may define its own `min`. */
static void open_outermost_scopes(Sema *s) {
    s->prelude = scope_new(s, SCOPE_NAMESPACE, NULL);
    s->global = scope_new(s, SCOPE_NAMESPACE, NULL);
    s->program->file_scope = s->global;

    s->std = scope_new(s, SCOPE_NAMESPACE, s->prelude);
    s->std->name = compilation_intern(s->c, "std");
    Symbol std = {.kind = SYMBOL_NAMESPACE, .name = s->std->name, .scope = s->std};
    scope_declare(s, s->prelude, std);
}

/* C is made to be checked in one pass from top to bottom: a name must be declared before it is used. */
static void check_declarations(Sema *s) {
    for (size_t i = 0; i < s->unit->decls.count; i++) {
        const AstDecl *decl = s->unit->decls.items[i];
        if (source_is_prelude(s->c, decl->span))
            s->at.scope = s->prelude;
        else
            s->at.scope = s->global;
        decl_check(s, decl, NULL);
    }
}

Program *sema_check(Compilation *c, const AstUnit *unit) {
    Sema s = {.c = c, .arena = &c->arena, .unit = unit, .at.horizon = UINT32_MAX};
    s.program = arena_alloc(s.arena, sizeof *s.program);

    open_outermost_scopes(&s);
    check_declarations(&s);
    reach_program(&s); // the program is the kernels and what they use; the rest is dropped
    if (s.templates)
        template_finish(&s);
    lint_unit(&s);

    // A mistake does not stop sema, so that one run reports them all. But codegen never sees a wrong program.
    if (diag_error_count(c) > 0)
        return NULL;
    assert(s.failures == 0 && "a mistake was passed over without a message");

    mangle_program(&s);
    return diag_error_count(c) > 0 ? NULL : s.program;
}
