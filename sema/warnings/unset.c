/* Finds `float sum; sum += x;`. Such a variable lives in a register, where --check cannot see it. Only a certain
 * mistake is reported: a read that no store to the variable can come before. */
#include "sema/warnings/unset.h"

#include "sema/decl/function.h"

typedef struct Local {
    bool starts_unset, is_set;
    const Expr *early_read; // the first that comes before any store in the text
    uint32_t loop;          // the outermost loop around that read, or 0
} Local;

typedef struct Finder {
    Visitor visitor;
    Local *locals;
    uint32_t loop, loop_count; // the outermost loop around this point, counting from 1
} Finder;

static Local *local_of(Finder *f, const Expr *place) {
    bool is_local = place->kind == EXPR_VARIABLE && place->variable->space == SPACE_LOCAL;
    return is_local ? &f->locals[place->variable->index] : NULL;
}

static bool visit_expression(Visitor *visitor, const Expr *e) {
    Finder *f = (Finder *)visitor;
    bool reads = e->kind == EXPR_LOAD || e->kind == EXPR_UPDATE;
    Local *local = local_of(f, reads || e->kind == EXPR_ASSIGN ? e->lhs : e);
    if (!local)
        return true;
    program_visit_expr(visitor, e->rhs);
    if (!reads) { // a store, or its address goes somewhere
        local->is_set = true;
        if (f->loop && local->loop == f->loop)
            local->early_read = NULL; // the read may be meant for the loop's later turns
    } else if (local->starts_unset && !local->is_set && !local->early_read) {
        local->early_read = e->lhs;
        local->loop = f->loop;
    }
    return false;
}

static bool visit_statement(Visitor *visitor, const Stmt *stmt) {
    Finder *f = (Finder *)visitor;
    if (stmt->kind == STMT_DECLARE)
        f->locals[stmt->variable->index].starts_unset = !stmt->value && type_is_scalar(stmt->variable->type);
    if (stmt->kind != STMT_LOOP || f->loop)
        return true;
    f->loop = ++f->loop_count;
    program_visit_parts(visitor, stmt);
    f->loop = 0;
    return false;
}

void unset_check(Sema *s, const Function *function) {
    if (function->source->has_goto) // the order of the text then says nothing
        return;
    Finder f = {{visit_statement, visit_expression},
                .locals = arena_alloc_array(s->arena, function->locals.count, sizeof(Local))};
    program_visit_stmt(&f.visitor, function->body);
    for (size_t i = 0; i < function->locals.count; i++) {
        const Variable *variable = function->locals.items[i];
        if (!f.locals[i].early_read)
            continue;
        sema_warning(s, WARNING_UNINITIALIZED, f.locals[i].early_read->span, "'%s' is used before it is given a value",
                     variable->name);
        sema_note(s, variable->span, "a local variable does not start as zero; initialise it here");
    }
}
