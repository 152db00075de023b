/* [class.temporary]: a temporary is destroyed at the end of the full-expression that made it, the last one first. So
 * each that has a destructor becomes a hidden variable, which the end of the expression can name:
 *
 *     f(A(), c ? B().n : 0)    becomes    CLEANUP(made_b = false, f(a = A(), c ? (made_b = true, b = B()).n : 0),
 *                                                 then: made_b ? b.~B() : nothing, a.~A())
 *
 * The tree is walked in the order in which it is evaluated, since that is the order to undo. */
#include "sema/cxx/object/temporary.h"

#include "sema/cxx/class.h"
#include "sema/decl/body.h"
#include "sema/node.h"

typedef struct Rewriter {
    Sema *s;
    bool is_conditional; // what is being rewritten may not be evaluated at all
    Expr *clear_flags;   // each of these three is NULL until there is something to do
    Expr *cleanup, *extended;
} Rewriter;

/* Whether a temporary that an expression designates lives on with a variable ([class.temporary]p6). */
typedef enum Lifetime { ENDS_WITH_EXPRESSION, ENDS_WITH_VARIABLE } Lifetime;

static Expr *rewrite(Rewriter *r, const Expr *original, Lifetime lifetime);

static void prepend(Sema *s, Expr **sequence, Expr *step) {
    *sequence = *sequence ? node_comma(s, step, *sequence) : step;
}

static Expr *hidden_variable(Sema *s, const Type *type, Span span) {
    return node_variable(s, body_add_local(s, NULL, type, span), span);
}

static Expr *set_flag(Sema *s, Expr *flag, bool value) {
    return node_assign(s, flag, node_integer(s, flag->type, value, flag->span), flag->span);
}

/* ---- A temporary ---- */

static Expr *rewrite_temporary(Rewriter *r, Expr *temporary, Lifetime lifetime) {
    Sema *s = r->s;
    temporary->lhs = rewrite(r, temporary->lhs, lifetime);
    if (!type_needs_destruction(temporary->type))
        return temporary;

    Expr *object = hidden_variable(s, temporary->type, temporary->span);
    Expr *made = node_initialize(s, object, temporary->lhs);
    Expr *destroy = class_destroy(s, object);
    if (r->is_conditional) {
        Expr *is_made = hidden_variable(s, type_basic(TYPE_BOOL), temporary->span);
        prepend(s, &r->clear_flags, set_flag(s, is_made, false));
        made = node_comma(s, set_flag(s, is_made, true), made);
        destroy = node_conditional(s, node_load(s, is_made), destroy, node_nothing(s, temporary->span));
    }
    prepend(s, lifetime == ENDS_WITH_VARIABLE ? &r->extended : &r->cleanup, destroy);
    return made;
}

/* A record that nobody takes is still made, and so destroyed. So is a parameter, by the caller. */
static Expr *rewrite_owned(Rewriter *r, const Expr *e) {
    if (!e->is_place && type_needs_destruction(e->type))
        e = node_materialize(r->s, node_copy(r->s, e));
    return rewrite(r, e, ENDS_WITH_EXPRESSION);
}

/* ---- Operands ---- */

static Expr *rewrite_operand(Rewriter *r, const Expr *e) {
    return e ? rewrite(r, e, ENDS_WITH_EXPRESSION) : NULL;
}

static Expr *rewrite_branch(Rewriter *r, const Expr *e, Lifetime lifetime) {
    bool was_conditional = r->is_conditional;
    r->is_conditional = true;
    Expr *result = rewrite(r, e, lifetime);
    r->is_conditional = was_conditional;
    return result;
}

static void rewrite_call(Rewriter *r, Expr *call) {
    call->lhs = rewrite_operand(r, call->lhs);
    ExprVec written = call->arguments;
    call->arguments = (ExprVec){0};
    VEC_APPEND(r->s->arena, &call->arguments, &written);
    for (size_t turn = 0; turn < written.count; turn++) {
        size_t i = call->is_right_to_left ? written.count - 1 - turn : turn;
        call->arguments.items[i] = rewrite_owned(r, written.items[i]);
    }
}

/* A part whose temporaries end with it, but for those that a reference keeps alive. */
static Expr *rewrite_on_its_own(Rewriter *r, const Expr *value, Lifetime lifetime) {
    Expr *outer_cleanup = r->cleanup;
    r->cleanup = NULL;
    Expr *result = rewrite(r, value, lifetime);
    if (r->cleanup)
        result = temporary_clean_up_after(r->s, result, r->cleanup);
    r->cleanup = outer_cleanup;
    return result;
}

static void rewrite_aggregate(Rewriter *r, Expr *e, Lifetime lifetime) {
    Aggregate written = e->aggregate;
    e->aggregate = (Aggregate){.is_zeroed = written.is_zeroed};
    for (size_t i = 0; i < written.parts.count; i++) {
        Part part = written.parts.items[i];
        if (part.count > 1) // p5: where one constructor makes many elements, each has its own temporaries
            part.value = temporary_end_value(r->s, part.value);
        else if (written.follows_name) // under nvcc, so has each item of `T x = {a, b};`
            part.value = rewrite_on_its_own(r, part.value, lifetime);
        else
            part.value = rewrite(r, part.value, lifetime);
        VEC_PUSH(r->s->arena, &e->aggregate.parts, part);
    }
}

static Expr *rewrite(Rewriter *r, const Expr *original, Lifetime lifetime) {
    Expr *e = node_copy(r->s, original);
    switch (e->kind) {
    case EXPR_TEMPORARY: return rewrite_temporary(r, e, lifetime);
    case EXPR_FIELD:
    case EXPR_DEREFERENCE: e->lhs = rewrite(r, e->lhs, lifetime); break;
    case EXPR_ADDRESS: e->lhs = rewrite(r, e->lhs, e->binds_reference ? lifetime : ENDS_WITH_EXPRESSION); break;
    case EXPR_AGGREGATE: rewrite_aggregate(r, e, lifetime); break;
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF: rewrite_call(r, e); break;
    case EXPR_CONVERT: e->lhs = rewrite_owned(r, e->lhs); break;
    case EXPR_COMMA:
    case EXPR_LET:
        e->lhs = rewrite_owned(r, e->lhs);
        e->rhs = rewrite(r, e->rhs, lifetime);
        break;
    case EXPR_CONDITIONAL:
        if (e->is_place) // nvcc keeps nothing alive through a choice of places
            lifetime = ENDS_WITH_EXPRESSION;
        e->condition = rewrite_operand(r, e->condition);
        e->lhs = rewrite_branch(r, e->lhs, lifetime);
        e->rhs = rewrite_branch(r, e->rhs, lifetime);
        break;
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
        e->lhs = rewrite_operand(r, e->lhs);
        e->rhs = rewrite_branch(r, e->rhs, ENDS_WITH_EXPRESSION);
        break;
    case EXPR_REPEAT:
        e->lhs = rewrite_operand(r, e->lhs);
        e->rhs = temporary_end_discarded(r->s, e->rhs);
        break;
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
        e->rhs = rewrite_operand(r, e->rhs);
        e->lhs = rewrite_operand(r, e->lhs);
        break;
    case EXPR_INDEX:
    case EXPR_LOAD:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_INITIALIZE:
    case EXPR_CLEANUP:
        e->lhs = rewrite_operand(r, e->lhs);
        e->rhs = rewrite_operand(r, e->rhs);
        break;
    case EXPR_VARIABLE:
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_BOUND:
    case EXPR_POISON: break;
    }
    return e;
}

/* ---- A full-expression ---- */

Expr *temporary_clean_up_after(Sema *s, Expr *e, Expr *cleanup) {
    Expr *whole = node_new(s, EXPR_CLEANUP, e->type, e->span);
    whole->is_place = e->is_place;
    whole->lhs = e;
    whole->rhs = cleanup;
    return whole;
}

static Expr *finish(const Rewriter *r, Expr *e) {
    if (r->clear_flags) // the expression may be in a loop
        e = node_comma(r->s, r->clear_flags, e);
    if (r->cleanup)
        e = temporary_clean_up_after(r->s, e, r->cleanup);
    return e;
}

Expr *temporary_end_value(Sema *s, const Expr *e) {
    Rewriter r = {.s = s};
    Expr *rewritten = rewrite(&r, e, ENDS_WITH_EXPRESSION);
    return finish(&r, rewritten);
}

Expr *temporary_end_discarded(Sema *s, const Expr *e) {
    Rewriter r = {.s = s};
    Expr *rewritten = rewrite_owned(&r, e);
    return finish(&r, r.cleanup ? node_discard(s, rewritten) : rewritten);
}

Expr *temporary_end_initializer(Sema *s, const Expr *e, Expr **extended) {
    Rewriter r = {.s = s};
    Expr *rewritten = rewrite(&r, e, ENDS_WITH_VARIABLE);
    *extended = r.extended;
    return finish(&r, rewritten);
}
