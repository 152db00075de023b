/* Lowering statements into basic blocks. */
#include "codegen/lines.h"
#include "codegen/lower.h"

static LLVMBasicBlockRef label_block(Generator *g, const Label *label) {
    LLVMBasicBlockRef *block = &g->frame.labels[label->index];
    if (!*block)
        *block = build_new_block(g, label->name ? label->name : "case");
    return *block;
}

static void lower_if(Generator *g, const Stmt *stmt) {
    LLVMBasicBlockRef then = build_new_block(g, "if.then");
    LLVMBasicBlockRef end = build_new_block(g, "if.end");
    LLVMBasicBlockRef otherwise = stmt->otherwise ? build_new_block(g, "if.else") : end;

    lower_condition(g, stmt->value, then, otherwise);
    build_enter_block(g, then);
    lower_statement(g, stmt->body);
    if (stmt->otherwise) {
        build_jump_and_enter(g, end, otherwise);
        lower_statement(g, stmt->otherwise);
    }
    build_enter_block(g, end);
}

/* `#pragma unroll`, as metadata on the branch that closes the loop. Without one, an outer loop is unrolled fully or not
 * at all, since to copy the loops within it would gain nothing. */
static void request_unrolling(Generator *g, const Stmt *loop, bool is_outer, LLVMValueRef branch) {
    enum { MOST_COPIES = 256 }; // LLVM would make any number that it is asked for
    if (loop->unrolling == UNROLL_FULLY || (loop->unrolling == UNROLL_BY_COUNT && loop->unroll_count > MOST_COPIES))
        build_loop_hint(g, branch, HINT_UNROLL, NULL);
    else if (loop->unrolling == UNROLL_BY_COUNT && loop->unroll_count == 1)
        build_loop_hint(g, branch, HINT_NEVER_UNROLL, NULL);
    else if (loop->unrolling == UNROLL_BY_COUNT)
        build_loop_hint(g, branch, HINT_UNROLL_BY_COUNT, build_integer(g->i32, loop->unroll_count));
    else if (is_outer)
        build_loop_hint(g, branch, HINT_UNROLL_ONLY_FULLY, NULL);
}

/* Goes on if the loop's condition holds. */
static void lower_loop_test(Generator *g, const Stmt *loop, LLVMBasicBlockRef end) {
    if (!loop->value)
        return;
    LLVMBasicBlockRef pass = build_new_block(g, loop->tests_last ? "loop.again" : "loop.body");
    lower_loop_condition(g, loop->value, pass, end);
    build_enter_block(g, pass);
}

/* No loop is marked `mustprogress`, so an endless one stays endless, and is not taken for unreachable code. */
static void lower_loop(Generator *g, const Stmt *loop) {
    LLVMBasicBlockRef top = build_new_block(g, "loop.top");
    LLVMBasicBlockRef step = build_new_block(g, "loop.step");
    LLVMBasicBlockRef end = build_new_block(g, "loop.end");
    LLVMBasicBlockRef outer_break = g->frame.break_target, outer_continue = g->frame.continue_target;
    g->frame.break_target = end;
    g->frame.continue_target = step;

    size_t number = ++g->frame.loop_count;
    build_enter_block(g, top);
    if (!loop->tests_last)
        lower_loop_test(g, loop, end);
    lower_statement(g, loop->body);
    build_enter_block(g, step);
    if (loop->step)
        lower_discard(g, loop->step);
    if (loop->tests_last)
        lower_loop_test(g, loop, end);
    lines_at(g, loop->span);
    request_unrolling(g, loop, g->frame.loop_count > number, LLVMBuildBr(g->builder, top));
    build_enter_block(g, end);

    g->frame.break_target = outer_break;
    g->frame.continue_target = outer_continue;
}

static void lower_switch(Generator *g, const Stmt *stmt) {
    LLVMBasicBlockRef end = build_new_block(g, "switch.end");
    LLVMValueRef value = lower_scalar(g, stmt->value);
    lines_at(g, stmt->span);
    LLVMValueRef dispatch = LLVMBuildSwitch(g->builder, value, stmt->label ? label_block(g, stmt->label) : end,
                                            (unsigned)stmt->cases.count);
    for (size_t i = 0; i < stmt->cases.count; i++) {
        const Case *entry = &stmt->cases.items[i];
        LLVMAddCase(dispatch, build_integer(LLVMTypeOf(value), entry->value), label_block(g, entry->label));
    }
    build_leave(g, NULL);

    LLVMBasicBlockRef outer_break = g->frame.break_target;
    g->frame.break_target = end;
    lower_statement(g, stmt->body);
    g->frame.break_target = outer_break;
    build_enter_block(g, end);
}

static void lower_declaration(Generator *g, const Stmt *stmt) {
    if (!stmt->value)
        return;
    Place place = place_at(variable_address(g, stmt->variable), stmt->variable->type);
    place.alignment = stmt->variable->alignment;
    lower_into(g, stmt->value, place);
}

void lower_statement(Generator *g, const Stmt *stmt) {
    if (stmt->kind != STMT_BLOCK)
        lines_at(g, stmt->span);
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (size_t i = 0; i < stmt->statements.count; i++)
            lower_statement(g, stmt->statements.items[i]);
        break;
    case STMT_EXPRESSION: lower_discard(g, stmt->value); break;
    case STMT_DECLARE: lower_declaration(g, stmt); break;
    case STMT_IF: lower_if(g, stmt); break;
    case STMT_LOOP: lower_loop(g, stmt); break;
    case STMT_SWITCH: lower_switch(g, stmt); break;
    case STMT_LABEL: build_enter_block(g, label_block(g, stmt->label)); break;
    case STMT_GOTO: build_leave(g, label_block(g, stmt->label)); break;
    case STMT_BREAK: build_leave(g, g->frame.break_target); break;
    case STMT_CONTINUE: build_leave(g, g->frame.continue_target); break;
    case STMT_RETURN: lower_return(g, stmt->value); break;
    }
}
