/* Lowering the expressions that choose what is evaluated: &&, || and ?:. */
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"

/* ---- Short circuits ----
 *
 * `a && b` is not arithmetic. It must not evaluate b when a is false, and so it is control flow. As the condition of
 * an `if` it needs no value at all: each operand jumps straight to where its answer leads ("jumping code").
 *
 *     if (a && b) T else F           br a, and, F
 *                               and: br b, T, F
 */

static void branch_on_and(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    LLVMBasicBlockRef undecided = build_new_block(g, "and");
    lower_condition(g, expr->lhs, undecided, if_false);
    build_enter_block(g, undecided);
    lower_condition(g, expr->rhs, if_true, if_false);
}

static void branch_on_or(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    LLVMBasicBlockRef undecided = build_new_block(g, "or");
    lower_condition(g, expr->lhs, if_true, undecided);
    build_enter_block(g, undecided);
    lower_condition(g, expr->rhs, if_true, if_false);
}

void lower_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    if (expr->kind == EXPR_LOGICAL_AND) {
        branch_on_and(g, expr, if_true, if_false);
    } else if (expr->kind == EXPR_LOGICAL_OR) {
        branch_on_or(g, expr, if_true, if_false);
    } else if (expr->kind == EXPR_UNARY && expr->unary == UNARY_NOT) {
        lower_condition(g, expr->lhs, if_false, if_true); // `!` costs nothing: the targets change places
    } else {
        LLVMValueRef value = lower_scalar(g, expr);
        lines_at(g, expr->span);
        LLVMBuildCondBr(g->builder, value, if_true, if_false);
    }
}

static bool divides(Binary binary) {
    return binary == BINARY_SINT_DIVIDE || binary == BINARY_SINT_REMAINDER || binary == BINARY_UINT_DIVIDE ||
           binary == BINARY_UINT_REMAINDER || binary == BINARY_FLOAT_DIVIDE;
}

static bool is_plain_local(const Expr *place) {
    if (place->kind != EXPR_VARIABLE)
        return false;
    bool is_volatile = place->type->qualifiers & QUALIFIER_VOLATILE;
    return place->variable->space == SPACE_LOCAL && !is_volatile;
}

/* Whether `expr` may be speculated: evaluated where the source would have skipped it. That is so of a little
 * arithmetic on registers, which cannot fault and has no effect. */
static bool is_harmless(const Expr *expr, unsigned depth) {
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOATING || expr->kind == EXPR_SPECIAL)
        return true;
    if (expr->kind == EXPR_LOAD)
        return is_plain_local(expr->lhs);
    if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_UNARY)
        return is_harmless(expr->lhs, depth);
    if (expr->kind != EXPR_BINARY || depth == 0 || divides(expr->binary))
        return false;
    return is_harmless(expr->lhs, depth - 1) && is_harmless(expr->rhs, depth - 1);
}

void lower_loop_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    enum { DEEPEST_HARMLESS = 3 };
    bool may_evaluate_both = expr->kind == EXPR_LOGICAL_AND && is_harmless(expr->rhs, DEEPEST_HARMLESS);
    if (!may_evaluate_both || !generator_optimizes(g)) {
        lower_condition(g, expr, if_true, if_false);
        return;
    }
    LLVMValueRef lhs = lower_scalar(g, expr->lhs);
    LLVMValueRef rhs = lower_scalar(g, expr->rhs);
    lines_at(g, expr->span);
    // Unlike an `and`, a `select` ignores an overflow on the side that C would not have evaluated.
    LLVMValueRef both = LLVMBuildSelect(g->builder, lhs, rhs, LLVMConstNull(g->i1), "");
    LLVMBuildCondBr(g->builder, both, if_true, if_false);
}

/* ---- Values that depend on the path taken ----
 *
 * SSA cannot assign one name on two paths. Where they meet, a phi picks the value that goes with the block that
 * control came from. That is the block in which an operand *ended*. It is not always the one in which it began, since
 * the operand may have branches of its own. */

typedef struct Incoming {
    LLVMValueRef value;
    LLVMBasicBlockRef block;
} Incoming;

static Incoming from_open_block(Generator *g, LLVMValueRef value) {
    return (Incoming){value, LLVMGetInsertBlock(g->builder)};
}

static LLVMValueRef build_phi(Generator *g, Incoming first, Incoming second) {
    LLVMValueRef phi = LLVMBuildPhi(g->builder, LLVMTypeOf(first.value), "");
    LLVMAddIncoming(phi, &first.value, &first.block, 1);
    LLVMAddIncoming(phi, &second.value, &second.block, 1);
    return phi;
}

/*     x = a && b         start: br a, and, end
 *                          and: br end
 *                          end: x = phi [false, start], [b, and]
 */
LLVMValueRef lower_logical(Generator *g, const Expr *expr) {
    bool is_and = expr->kind == EXPR_LOGICAL_AND;
    LLVMBasicBlockRef undecided = build_new_block(g, is_and ? "and" : "or");
    LLVMBasicBlockRef end = build_new_block(g, is_and ? "and.end" : "or.end");

    LLVMValueRef lhs = lower_scalar(g, expr->lhs);
    lines_at(g, expr->span);
    Incoming cut_short = from_open_block(g, build_integer(g->i1, !is_and));
    if (is_and)
        LLVMBuildCondBr(g->builder, lhs, undecided, end);
    else
        LLVMBuildCondBr(g->builder, lhs, end, undecided);

    build_enter_block(g, undecided);
    LLVMValueRef rhs = lower_scalar(g, expr->rhs);
    Incoming evaluated = from_open_block(g, rhs);

    build_enter_block(g, end);
    return build_phi(g, cut_short, evaluated);
}

LLVMValueRef lower_conditional(Generator *g, const Expr *expr, SideLowering *lower_side, const Place *destination) {
    LLVMBasicBlockRef true_side = build_new_block(g, "select.true");
    LLVMBasicBlockRef false_side = build_new_block(g, "select.false");
    LLVMBasicBlockRef end = build_new_block(g, "select.end");
    lower_condition(g, expr->condition, true_side, false_side);

    build_enter_block(g, true_side);
    Incoming if_true = from_open_block(g, lower_side(g, expr->lhs, destination));
    build_jump_and_enter(g, end, false_side);
    Incoming if_false = from_open_block(g, lower_side(g, expr->rhs, destination));

    build_enter_block(g, end);
    if (!if_true.value || !if_false.value)
        return NULL;
    return build_phi(g, if_true, if_false);
}
