/* Finds barriers under conditions that depend on threadIdx, by following which local variables hold a value that
 * differs between a block's threads. It errs towards silence: parameters and memory count as the same for all, and
 * threads that have returned are not waited for. */
#include "sema/warnings/divergence.h"

#include "sema/cuda/builtins.h"
#include "sema/decl/function.h"
#include "sema/node.h"

enum { MOST_PASSES = 64, MOST_LOCALS = 4096 };

typedef struct Tracker {
    Sema *s;
    size_t count;
    bool *varies;          // for each local, at the current point
    const Expr *condition; // the innermost one around this point that varies, or NULL
    const Expr *reported;  // the last condition that got a warning, which is one mistake however many barriers it has
    uint32_t extra_passes; // over loops, so far
} Tracker;

static bool has_barrier(Function *function) {
    FunctionSource *source = function->source;
    if (!source->knows_barriers) {
        source->knows_barriers = true;
        for (size_t i = 0; i < source->callees.count; i++)
            source->has_barrier |= has_barrier(source->callees.items[i]);
    }
    return source->has_barrier;
}

static bool varies(Tracker *t, const Expr *e);

static bool varies_under(Tracker *t, const Expr *condition, bool is_divergent, const Expr *e) {
    const Expr *outer = t->condition;
    t->condition = is_divergent ? condition : outer;
    bool result = varies(t, e);
    t->condition = outer;
    return result;
}

static bool call_varies(Tracker *t, const Expr *e) {
    bool result = e->lhs && varies(t, e->lhs);
    for (size_t i = 0; i < e->arguments.count; i++)
        result |= varies(t, e->arguments.items[i]);
    bool is_barrier = e->builtin ? e->builtin->kind == BUILTIN_BARRIER : e->function && has_barrier(e->function);
    if (is_barrier && t->condition && t->condition != t->reported) {
        t->reported = t->condition;
        sema_warning(t->s, WARNING_DIVERGENT_BARRIER, e->span,
                     "'%s' %s a barrier that every thread of the block must reach, but it is under a condition that "
                     "depends on the thread's index",
                     e->builtin ? e->builtin->name : e->function->name,
                     e->builtin || e->function->is_library ? "is" : "has");
        sema_note(t->s, t->condition->span, "this condition may differ between threads");
    }
    return result && !is_barrier; // such as __syncthreads_or, which gives all threads one answer
}

static bool store(Tracker *t, const Expr *place, bool value_varies) {
    const Variable *root = node_root_variable(place);
    if (root && root->space == SPACE_LOCAL) {
        bool keeps_rest = place->kind != EXPR_VARIABLE && t->varies[root->index];
        t->varies[root->index] = value_varies || keeps_rest || t->condition;
    }
    return value_varies;
}

static bool varies(Tracker *t, const Expr *e) {
    if (e->kind == EXPR_SPECIAL)
        return e->special.kind == SPECIAL_THREAD_IDX;
    if (e->kind == EXPR_VARIABLE)
        return e->variable->space == SPACE_LOCAL && t->varies[e->variable->index];
    if (e->kind == EXPR_CALL || e->kind == EXPR_CONSTRUCT || e->kind == EXPR_BUILTIN)
        return call_varies(t, e);
    if (e->kind == EXPR_CONDITIONAL || e->kind == EXPR_LOGICAL_AND || e->kind == EXPR_LOGICAL_OR) {
        const Expr *condition = e->kind == EXPR_CONDITIONAL ? e->condition : e->lhs;
        bool is_divergent = varies(t, condition);
        bool left = e->kind == EXPR_CONDITIONAL && varies_under(t, condition, is_divergent, e->lhs);
        return varies_under(t, condition, is_divergent, e->rhs) || left || is_divergent;
    }
    bool left = e->lhs && varies(t, e->lhs), right = e->rhs && varies(t, e->rhs);
    for (size_t i = 0; e->kind == EXPR_AGGREGATE && i < e->aggregate.parts.count; i++)
        left |= varies(t, e->aggregate.parts.items[i].value);
    if (e->kind == EXPR_ASSIGN || e->kind == EXPR_UPDATE)
        return store(t, e->lhs, right || (left && e->kind == EXPR_UPDATE));
    return right || (left && e->kind != EXPR_COMMA);
}

static bool *save(const Tracker *t) {
    return arena_copy(t->s->arena, t->varies, t->count);
}

/* Where two paths meet. Returns whether more varies now than in `other`. */
static bool join(Tracker *t, const bool *other) {
    for (size_t i = 0; i < t->count; i++)
        t->varies[i] |= other[i];
    return memcmp(t->varies, other, t->count) != 0;
}

static void track(Tracker *t, const Stmt *stmt);

static void track_branches(Tracker *t, const Stmt *stmt) {
    if (varies(t, stmt->value))
        t->condition = stmt->value;
    bool *before = save(t);
    track(t, stmt->body);
    bool *after_body = t->varies;
    t->varies = before;
    if (stmt->otherwise)
        track(t, stmt->otherwise);
    join(t, after_body);
}

static void track_loop(Tracker *t, const Stmt *loop) {
    const bool *before;
    do {
        before = save(t);
        if (loop->value && varies(t, loop->value))
            t->condition = loop->value;
        track(t, loop->body);
        if (loop->step)
            varies(t, loop->step);
    } while (join(t, before) && t->extra_passes++ < MOST_PASSES);
}

static void track(Tracker *t, const Stmt *stmt) {
    const Expr *outer = t->condition;
    if (stmt->kind == STMT_BLOCK) {
        for (size_t i = 0; i < stmt->statements.count; i++)
            track(t, stmt->statements.items[i]);
    } else if (stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH) {
        track_branches(t, stmt);
    } else if (stmt->kind == STMT_LOOP) {
        track_loop(t, stmt);
    } else {
        bool value_varies = stmt->value && varies(t, stmt->value);
        if (stmt->kind == STMT_DECLARE)
            t->varies[stmt->variable->index] = value_varies;
    }
    t->condition = outer;
}

void divergence_check(Sema *s, Function *function) {
    if (!has_barrier(function) || function->locals.count > MOST_LOCALS)
        return;
    Tracker t = {.s = s, .count = function->locals.count, .varies = arena_alloc(s->arena, function->locals.count)};
    track(&t, function->body);
}
