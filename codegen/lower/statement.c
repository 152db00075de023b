/* Lowering statements into basic blocks.
 *
 * LLVM IR has no `if` and no loop. A function is a control-flow graph of basic blocks: runs of instructions that are
 * entered only at the top, and left only at the bottom, by exactly one terminator (`br`, `switch` or `ret`). Nothing
 * falls through, so even the step to the next block is a jump.
 *
 * One block is open at any time, and instructions go at its end. To lower a statement is to make the blocks that it
 * needs, and enter each in turn: build_enter_block() closes the open block with a jump, unless it has a terminator.
 * After a `break` or a `return`, build_leave() opens a block that nothing leads to, to take any dead code. */
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* A label's block is made by whichever comes first, the label or a jump to it. So a forward jump needs no patching. */
static LLVMBasicBlockRef label_block(Generator *g, const Label *label) {
    LLVMBasicBlockRef *block = &g->frame.labels[label->index];
    if (!*block) {
        const char *name = label->name ? label->name : "case";
        *block = build_new_block(g, name);
    }
    return *block;
}

/*     if (c)                br c, then, else
 *         A           then: A; br end
 *     else
 *         B           else: B; br end
 *                      end:
 */
static void lower_if(Generator *g, const Stmt *stmt) {
    LLVMBasicBlockRef then = build_new_block(g, "if.then");
    LLVMBasicBlockRef end = build_new_block(g, "if.end");
    LLVMBasicBlockRef otherwise = end;
    if (stmt->otherwise)
        otherwise = build_new_block(g, "if.else");

    lower_condition(g, stmt->value, then, otherwise);
    build_enter_block(g, then);
    lower_statement(g, stmt->body);
    if (stmt->otherwise) {
        build_jump_and_enter(g, end, otherwise);
        lower_statement(g, stmt->otherwise);
    }
    build_enter_block(g, end);
}

/* `#pragma unroll N`. */
static void request_copies(Generator *g, uint32_t count, LLVMValueRef back_edge) {
    enum { MOST_COPIES = 256 }; // LLVM would make any number that it is asked for
    if (count > MOST_COPIES)
        build_loop_hint(g, back_edge, HINT_UNROLL, NULL);
    else if (count == 1)
        build_loop_hint(g, back_edge, HINT_NEVER_UNROLL, NULL);
    else
        build_loop_hint(g, back_edge, HINT_UNROLL_BY_COUNT, build_integer(g->i32, count));
}

/* The IR has no loop to hang a `#pragma unroll` on, so it goes as metadata on the back edge: the jump to the top. */
static void request_unrolling(Generator *g, const Stmt *loop, LLVMValueRef back_edge) {
    switch (loop->unrolling) {
    case UNROLL_FULLY: build_loop_hint(g, back_edge, HINT_UNROLL, NULL); break;
    case UNROLL_BY_COUNT: request_copies(g, loop->unroll_count, back_edge); break;
    case UNROLL_AS_FITS: break;
    }
}

/* Goes on if the loop's condition holds. */
static void lower_loop_test(Generator *g, const Stmt *loop, LLVMBasicBlockRef end) {
    if (!loop->value)
        return;
    LLVMBasicBlockRef pass = build_new_block(g, loop->tests_last ? "loop.again" : "loop.body");
    marks_step(g, loop->value);
    lower_loop_condition(g, loop->value, pass, end);
    build_enter_block(g, pass);
}

/* Sema has made one kind of loop of `for`, `while` and `do`, which differs only in having its test at the bottom.
 *
 *     for (; c; s)        top: br c, body, end
 *         B              body: B; br step          `continue` jumps to step
 *                        step: s; br top
 *                         end:                     and `break` to end
 *
 * No loop is marked `mustprogress`, so an endless one stays endless, and is not taken for unreachable code. */
static void lower_loop(Generator *g, const Stmt *loop) {
    LLVMBasicBlockRef top = build_new_block(g, "loop.top");
    LLVMBasicBlockRef step = build_new_block(g, "loop.step");
    LLVMBasicBlockRef end = build_new_block(g, "loop.end");

    // Loops nest, so the targets form a stack. It is this function's own: each call keeps those that it replaces.
    LLVMBasicBlockRef outer_break = g->frame.break_target;
    LLVMBasicBlockRef outer_continue = g->frame.continue_target;
    g->frame.break_target = end;
    g->frame.continue_target = step;

    build_enter_block(g, top);
    if (!loop->tests_last)
        lower_loop_test(g, loop, end);
    lower_statement(g, loop->body);

    build_enter_block(g, step);
    marks_step(g, loop->step);
    if (loop->step)
        lower_discard(g, loop->step);
    if (loop->tests_last)
        lower_loop_test(g, loop, end);
    lines_at(g, loop->span);
    LLVMValueRef back_edge = LLVMBuildBr(g->builder, top);
    request_unrolling(g, loop, back_edge);

    build_enter_block(g, end);
    g->frame.break_target = outer_break;
    g->frame.continue_target = outer_continue;
}

/* A `switch` is a `goto` with many targets, and each `case` is only a label in its body. That is why one case falls
 * into the next: entering a label's block is all that happens there. */
static void lower_switch(Generator *g, const Stmt *stmt) {
    LLVMBasicBlockRef end = build_new_block(g, "switch.end");
    LLVMValueRef value = lower_scalar(g, stmt->value);
    lines_at(g, stmt->span);

    LLVMBasicBlockRef if_no_case = end;
    if (stmt->label)
        if_no_case = label_block(g, stmt->label);
    LLVMValueRef dispatch = LLVMBuildSwitch(g->builder, value, if_no_case, (unsigned)stmt->cases.count);
    for (size_t i = 0; i < stmt->cases.count; i++) {
        const Case *entry = &stmt->cases.items[i];
        LLVMValueRef constant = build_integer(LLVMTypeOf(value), entry->value);
        LLVMAddCase(dispatch, constant, label_block(g, entry->label));
    }
    build_leave(g, NULL);

    LLVMBasicBlockRef outer_break = g->frame.break_target; // `continue` still belongs to the loop around
    g->frame.break_target = end;
    lower_statement(g, stmt->body);
    g->frame.break_target = outer_break;
    build_enter_block(g, end);
}

/* The variable has had its slot since the function began, so all that is left is the initializer. */
static void lower_declaration(Generator *g, const Stmt *stmt) {
    if (!stmt->value) {
        marks_no_initializer(g, stmt->variable);
        return;
    }
    LLVMValueRef slot = variable_address(g, stmt->variable);
    Place place = place_at(slot, stmt->variable->type);
    place.alignment = stmt->variable->alignment;
    lower_into(g, stmt->value, place);
    marks_declaration(g, stmt->variable, place);
}

void lower_statement(Generator *g, const Stmt *stmt) {
    if (stmt->kind != STMT_BLOCK)
        lines_at(g, stmt->span);
    marks_statement(g, stmt);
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
