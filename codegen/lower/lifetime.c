/* Lowering the nodes that C++ needs to make and unmake objects. A C program has none of them.
 *
 * Sema has already said which constructor runs where and which destructor when, so there is nothing to decide here. */
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* The values of the bindings in force, innermost first. Each link lies in the C frame of the call that made it. */
typedef struct Bound {
    const Binding *binding;
    LLVMValueRef value;
    const struct Bound *outer;
} Bound;

LLVMValueRef lower_bound(Generator *g, const Binding *binding) {
    const Bound *bound = g->frame.bound;
    while (bound->binding != binding)
        bound = bound->outer;
    return bound->value;
}

/* Lowers an expression of any sort. A record is built in `destination`, or dropped if that is NULL. A place gives its
 * address. */
static LLVMValueRef lower_any(Generator *g, const Expr *expr, const Place *destination) {
    if (expr->is_place)
        return lower_place(g, expr, USE_ADDRESS).address;
    if (!type_is_aggregate(expr->type))
        return lower_scalar(g, expr);
    if (destination)
        lower_into(g, expr, *destination);
    else
        lower_discard(g, expr);
    return NULL;
}

static LLVMValueRef lower_with(Generator *g, const Binding *binding, LLVMValueRef value, const Expr *expr,
                               const Place *destination) {
    Bound bound = {binding, value, g->frame.bound};
    g->frame.bound = &bound;
    LLVMValueRef result = lower_any(g, expr, destination);
    g->frame.bound = bound.outer;
    return result;
}

LLVMValueRef lower_let(Generator *g, const Expr *expr, const Place *destination) {
    LLVMValueRef value = lower_scalar(g, expr->lhs);
    return lower_with(g, expr->binding, value, expr->rhs, destination);
}

LLVMValueRef lower_cleanup(Generator *g, const Expr *expr, const Place *destination) {
    LLVMValueRef result = lower_any(g, expr->lhs, destination);
    lower_discard(g, expr->rhs);
    return result;
}

Place lower_initialize(Generator *g, const Expr *expr) {
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lower_into(g, expr->rhs, place);
    marks_assignment(g, expr->lhs, place, NULL);
    return place;
}

/* ---- Once for each element ---- */

/* `for (long index = 0; index < count; index++)`, while its body is being lowered. */
typedef struct Counter {
    LLVMValueRef index;
    LLVMBasicBlockRef top, end;
} Counter;

static Counter begin_counting(Generator *g, LLVMValueRef count) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(g->builder);
    LLVMBasicBlockRef body = build_new_block(g, "elements.body");
    Counter counter = {.top = build_new_block(g, "elements"), .end = build_new_block(g, "elements.end")};
    g->frame.unreachable = NULL; // `before` must stay, even if it is empty and nothing leads to it
    build_enter_block(g, counter.top);

    LLVMValueRef zero = LLVMConstNull(g->i64);
    counter.index = LLVMBuildPhi(g->builder, g->i64, "");
    LLVMAddIncoming(counter.index, &zero, &before, 1);
    LLVMValueRef has_more = LLVMBuildICmp(g->builder, LLVMIntSLT, counter.index, count, "");
    LLVMBuildCondBr(g->builder, has_more, body, counter.end);
    build_enter_block(g, body);
    return counter;
}

static void end_counting(Generator *g, Counter counter) {
    LLVMValueRef next = LLVMBuildNSWAdd(g->builder, counter.index, build_integer(g->i64, 1), "");
    LLVMBasicBlockRef last = LLVMGetInsertBlock(g->builder);
    LLVMAddIncoming(counter.index, &next, &last, 1);
    LLVMBuildBr(g->builder, counter.top);
    build_enter_block(g, counter.end);
}

void lower_repeat(Generator *g, const Expr *expr) {
    Counter counter = begin_counting(g, lower_scalar(g, expr->lhs));
    lower_with(g, expr->binding, counter.index, expr->rhs, NULL);
    end_counting(g, counter);
}

void lower_repeated_part(Generator *g, const Part *part, Place first) {
    Counter counter = begin_counting(g, build_integer(g->i64, part->count));
    Place element = first;
    element.address = lower_pointer_add(g, first.type, first.address, counter.index);
    if (element.alignment > type_alignment(first.type))
        element.alignment = type_alignment(first.type);

    Bound bound = {part->index, counter.index, g->frame.bound};
    g->frame.bound = &bound;
    lower_into(g, part->value, element);
    g->frame.bound = bound.outer;
    end_counting(g, counter);
}
