/* `for (i = start; i < 600; i += 256)` has three turns at most, too few for a batch of four. It becomes:
 *
 *     do {
 *         turn(i);
 *         if (i + 256 < 600) turn(i + 256);
 *         if (i + 512 < 600) turn(i + 512);
 *     } while ((i += 768) < 600);                 // only for a start below 0
 *
 * No guard waits for the turn before it, so the driver can predicate the turns, and start all their loads at once. */
#include "codegen/optimizer/loops/guard.h"

#include "codegen/optimizer/remarks.h"

enum { MOST_TURNS = 8 };

/* The turns that the loop has from a start of 0. The result is 0 if they are many, or not known. */
static unsigned count_turns(const Loop *loop) {
    if (!LLVMIsAConstantInt(loop->bound) || !LLVMIsAConstantInt(loop->step))
        return 0;
    uint64_t bound = LLVMConstIntGetZExtValue(loop->bound), step = LLVMConstIntGetZExtValue(loop->step);
    if (bound == 0 || bound / step > MOST_TURNS)
        return 0;
    bool is_inclusive = loop->predicate == LLVMIntSLE || loop->predicate == LLVMIntULE;
    unsigned turns = (unsigned)((bound - !is_inclusive) / step) + (loop->tests_increment ? 1 : 2);
    return turns <= MOST_TURNS ? turns : 0;
}

bool guards_suit(const Loop *loop) {
    return !loop->has_shuffle && count_turns(loop) > 0;
}

void guards_build_turns(Loop *loop, unsigned turns) {
    Generator *g = loop->g;
    Member *counter = loop_member(loop, loop->counter);
    LLVMBasicBlockRef top = build_new_block(g, "guarded.turns");
    build_enter_block(g, top);
    loop_load_variables(loop);
    loop_copy_turn(loop);
    LLVMValueRef runs = loop_store_variables(loop);
    for (unsigned turn = 1; turn < turns; turn++) {
        LLVMValueRef count = loop_value(loop, loop->increment);
        loop_load_variables(loop);
        counter->copy = count;
        loop_value(loop, loop->increment);
        LLVMValueRef goes_on = loop_goes_on(loop); // poison, perhaps, where this turn does not run
        LLVMBasicBlockRef after = build_new_block(g, "guarded.end");
        loop_continue_if(loop, runs, "guarded.turn", after);
        loop_copy_turn(loop);
        loop_store_variables(loop);
        build_enter_block(g, after);
        runs = LLVMBuildSelect(g->builder, runs, goes_on, LLVMConstNull(g->i1), "");
    }
    LLVMBuildStore(g->builder, loop_value(loop, loop->increment), counter->variable);
    build_loop_hint(g, LLVMBuildCondBr(g->builder, runs, top, loop->block), HINT_NEVER_UNROLL, NULL);
}

void guards_unroll(Loop *loop) {
    unsigned turns = count_turns(loop);
    remark(loop->g, LLVMGetBasicBlockTerminator(loop->block), "a loop's %u turns are written out, each under a guard",
           turns);
    loop_begin_replacement(loop);
    guards_build_turns(loop, turns);
    loop_end_replacement(loop);
}
