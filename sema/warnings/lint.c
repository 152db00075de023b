/* Warnings: constant subscripts, divisors and shift counts, a missing `return`, and double constants. */
#include "sema/warnings/lint.h"

#include "sema/constant/constant.h"
#include "sema/cuda/builtins.h"
#include "sema/decl/function.h"
#include "sema/warnings/comma.h"
#include "sema/warnings/dangling.h"
#include "sema/warnings/divergence.h"
#include "sema/warnings/unset.h"

static bool is_double_literal(Sema *s, const Expr *e) {
    while (e->kind == EXPR_UNARY)
        e = e->lhs;
    if (e->kind != EXPR_FLOATING || e->type->kind != TYPE_DOUBLE)
        return false;
    char first = *source_text(s->c, e->span); // not a `const double` that has been folded, nor a cast
    return first == '.' || (first >= '0' && first <= '9') || e->span.expansion;
}

void lint_double_constant(Sema *s, const Expr *lhs, const Expr *rhs) {
    const Expr *single = lhs->type->kind == TYPE_FLOAT ? lhs : rhs, *constant = single == lhs ? rhs : lhs;
    if (single->type->kind == TYPE_FLOAT && is_double_literal(s, constant) && !constant_fold(s, single))
        sema_warning(s, WARNING_DOUBLE_PROMOTION, constant->span,
                     "the double constant '%s' makes this float arithmetic run in double precision, which is slow on "
                     "most GPUs; add an 'f' to it, or cast it",
                     sema_text(s, constant->span));
}

/* ---- Constant operands ---- */

typedef struct Linter {
    Visitor visitor;
    Sema *s;
} Linter;

/* Whether `condition` is always `wanted`. */
static bool is_always(Sema *s, const Expr *condition, bool wanted) {
    const Expr *value = constant_fold(s, condition);
    return value && (value->integer != 0) == wanted;
}

static void lint_subscript(Sema *s, const Expr *e) {
    const Expr *index = e->subscript.bound ? constant_fold(s, e->rhs) : NULL;
    if (index && index->integer >= e->subscript.bound)
        sema_warning(s, WARNING_ARRAY_BOUNDS, e->rhs->span, "index %lld is outside '%s', whose elements are 0 to %llu",
                     (long long)index->integer, sema_text(s, e->subscript.array),
                     (unsigned long long)e->subscript.bound - 1);
}

static void lint_binary(Sema *s, const Expr *e) {
    Binary op = e->binary;
    bool divides = op == BINARY_SINT_DIVIDE || op == BINARY_SINT_REMAINDER || op == BINARY_UINT_DIVIDE ||
                   op == BINARY_UINT_REMAINDER;
    bool shifts = op == BINARY_SHIFT_LEFT || op == BINARY_SINT_SHIFT_RIGHT || op == BINARY_UINT_SHIFT_RIGHT;
    const Expr *right = divides || shifts ? constant_fold(s, e->rhs) : NULL;
    if (right && divides && right->integer == 0)
        sema_warning(s, WARNING_DIV_BY_ZERO, e->rhs->span, "division by zero");
    if (right && shifts && right->integer >= 8 * type_size(e->type))
        sema_warning(s, WARNING_SHIFT_COUNT_OVERFLOW, e->rhs->span,
                     "a shift by %d does not fit '%s', which has %d bits", (int)(int32_t)right->integer,
                     sema_spell(s, e->type), (int)(8 * type_size(e->type)));
}

/* A branch that a constant switches off, as templates and macros do, gets no warning. */
static bool lint_expression(Visitor *visitor, const Expr *e) {
    Sema *s = ((Linter *)visitor)->s;
    if (e->kind == EXPR_INDEX)
        lint_subscript(s, e);
    if (e->kind == EXPR_BINARY)
        lint_binary(s, e);
    if (e->kind == EXPR_LOGICAL_AND || e->kind == EXPR_LOGICAL_OR)
        return !is_always(s, e->lhs, e->kind == EXPR_LOGICAL_OR);
    const Expr *known = e->kind == EXPR_CONDITIONAL ? constant_fold(s, e->condition) : NULL;
    if (known)
        program_visit_expr(visitor, known->integer ? e->lhs : e->rhs);
    return !known;
}

static bool lint_statement(Visitor *visitor, const Stmt *stmt) {
    const Expr *known = stmt->kind == STMT_IF ? constant_fold(((Linter *)visitor)->s, stmt->value) : NULL;
    if (known)
        program_visit_stmt(visitor, known->integer ? stmt->body : stmt->otherwise);
    return !known;
}

/* ---- Reaching the end of a function ---- */

static bool never_returns(Sema *s, const Expr *e) {
    if (e->kind == EXPR_CONDITIONAL) // `assert(0)`
        return (is_always(s, e->condition, true) && never_returns(s, e->lhs)) ||
               (is_always(s, e->condition, false) && never_returns(s, e->rhs));
    if (e->kind == EXPR_CONVERT)
        return never_returns(s, e->lhs);
    const char *name = e->kind == EXPR_BUILTIN               ? e->builtin->name
                       : e->kind == EXPR_CALL && e->function ? e->function->name
                                                             : "";
    return strcmp(name, "__assert_fail") == 0 || strcmp(name, "__trap") == 0 ||
           strcmp(name, "__builtin_unreachable") == 0;
}

/* Whether control can leave the end of `stmt`, given whether it can enter at its start. `*breaks` is set if a
 * `break` out of it can be reached. */
static bool completes(Sema *s, const Stmt *stmt, bool is_entered, bool *breaks) {
    bool inner_breaks = false;
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (size_t i = 0; i < stmt->statements.count; i++)
            is_entered = completes(s, stmt->statements.items[i], is_entered, breaks);
        return is_entered;
    case STMT_EXPRESSION: return is_entered && !never_returns(s, stmt->value);
    case STMT_DECLARE: return is_entered;
    case STMT_IF: {
        bool by_body = completes(s, stmt->body, is_entered && !is_always(s, stmt->value, false), breaks);
        bool skips = is_entered && !is_always(s, stmt->value, true);
        return (stmt->otherwise ? completes(s, stmt->otherwise, skips, breaks) : skips) || by_body;
    }
    case STMT_LOOP: {
        bool by_body = completes(s, stmt->body, is_entered, &inner_breaks);
        bool is_tested = by_body || (is_entered && !stmt->tests_last);
        return inner_breaks || (is_tested && stmt->value && !is_always(s, stmt->value, true));
    }
    case STMT_SWITCH: {
        const Expr *value = stmt->value->kind == EXPR_CONVERT ? stmt->value->lhs : stmt->value;
        bool covers_all = stmt->label || value->type->kind == TYPE_ENUM; // trust a switch over an enum
        return completes(s, stmt->body, false, &inner_breaks) || inner_breaks || (is_entered && !covers_all);
    }
    case STMT_LABEL: return true;
    case STMT_BREAK: *breaks |= is_entered; return false;
    case STMT_GOTO:
    case STMT_CONTINUE:
    case STMT_RETURN: return false;
    }
    UNREACHABLE();
}

static void lint_function(Sema *s, Function *function) {
    Linter linter = {{lint_statement, lint_expression}, s};
    program_visit_stmt(&linter.visitor, function->body);
    divergence_check(s, function);
    unset_check(s, function);
    dangling_check(s, function);
    comma_check(s, function);
    bool breaks = false;
    if (function->type->base->kind != TYPE_VOID && completes(s, function->body, true, &breaks)) {
        Span brace = function->body->span;
        brace.begin = brace.end > brace.begin ? brace.end - 1 : brace.begin;
        sema_warning(s, WARNING_RETURN_TYPE, brace, "'%s' can reach its end without a 'return'", function->source_name);
    }
}

void lint_unit(Sema *s) {
    for (size_t i = 0; i < s->checked.count; i++)
        lint_function(s, s->checked.items[i]);
    // In a .cu file, the host code's launches ask for the instances.
    for (size_t i = 0; i < s->kernel_templates.count && !s->unit->is_whole_program && !s->failures; i++) {
        const Template *pattern = s->kernel_templates.items[i];
        if (!pattern->instances.count)
            sema_warning(s, WARNING_UNUSED_TEMPLATE, pattern->prototype->span,
                         "this template gives no kernel until it is instantiated; add 'template __global__ void "
                         "%s<...>(...);' with its arguments and parameter types",
                         pattern->prototype->name);
    }
}
