/* A thread waits hundreds of cycles for each load, unless it has several under way at once. So an inner loop whose
 * step is not 1 becomes:
 *
 *     while (four turns are left) four turns;
 *     while (a turn is left) one turn;
 *
 * At -O3, one that walks along a row becomes:
 *
 *     if (its streams can be aligned together) {
 *         while (they are not aligned) one turn;
 *         while (four turns are left) four turns, with vector accesses;
 *     }
 *     while (a turn is left) one turn;
 *
 * A loop that steps by 1 is left to LLVM's unroller, whose output the driver knows how to unroll further. That one
 * cannot count the turns of a grid-stride loop without a division. Turns keep their order, so no result changes. */
#include "codegen/optimizer/loops/unroll.h"

#include "codegen/optimizer/loops/guard.h"
#include "codegen/optimizer/loops/pragmas.h"
#include "codegen/optimizer/loops/stream.h"
#include "codegen/optimizer/loops/weight.h"
#include "codegen/optimizer/remarks.h"

enum {
    TURNS = STREAM_WIDTH,
    FEWEST_TURNS_FOR_VECTORS = 12, // enough to pay for the test and for aligning
    HEAVIEST_TURN = 80,            // machine instructions; four of more would take registers from other warps
    HEAVIEST_GUARDED_TURN = 16,    // copies of a longer one cost more than their overlap gains
};

/* How far the counter moves from the first of `turns` turns to the last. */
static LLVMValueRef span_of(Loop *loop, unsigned turns) {
    LLVMValueRef steps = build_integer(LLVMTypeOf(loop->step), turns - 1);
    return LLVMBuildMul(loop->g->builder, loop->step, steps, "");
}

/* True only if the current turn and `turns` - 1 more are certain to run. Nothing in it can overflow. */
static LLVMValueRef has_turns_left(Loop *loop, unsigned turns) {
    enum { STEP_HEADROOM_BITS = 4 };
    static_assert(FEWEST_TURNS_FOR_VECTORS <= 1 << STEP_HEADROOM_BITS, "a span must fit the counter's type");
    LLVMBuilderRef builder = loop->g->builder;
    LLVMValueRef counter = loop_value(loop, loop->counter);
    LLVMTypeRef type = LLVMTypeOf(counter);
    bool is_inclusive = loop->predicate == LLVMIntSLE || loop->predicate == LLVMIntULE;

    LLVMValueRef largest_step = build_integer(type, UINT64_C(1) << (LLVMGetIntTypeWidth(type) - STEP_HEADROOM_BITS));
    LLVMValueRef step_fits = LLVMBuildICmp(builder, LLVMIntULT, loop->step, largest_step, "");
    LLVMValueRef is_below = LLVMBuildICmp(builder, loop->predicate, counter, loop->bound, "");
    LLVMValueRef distance = LLVMBuildSub(builder, loop->bound, counter, "");
    LLVMValueRef is_far =
        LLVMBuildICmp(builder, is_inclusive ? LLVMIntUGE : LLVMIntUGT, distance, span_of(loop, turns), "");
    return LLVMBuildAnd(builder, LLVMBuildAnd(builder, is_below, step_fits, ""), is_far, "");
}

/* Where the versions of a loop meet again, so that the lanes of a warp run their last turns together. */
typedef struct Join {
    LLVMBasicBlockRef block;
    LLVMValueRef has_more; // a variable: whether a turn is left
} Join;

/* Four turns at a time, for as long as four are left. `streams` may be NULL. */
static void build_batches(Loop *loop, Streams *streams, Join join) {
    Generator *g = loop->g;
    LLVMValueRef limit = LLVMBuildSub(g->builder, loop->bound, span_of(loop, TURNS), "");
    LLVMBasicBlockRef top = build_new_block(g, streams ? "vectors" : "batches");
    build_enter_block(g, top);
    loop_load_variables(loop);
    for (unsigned turn = 0; turn < TURNS; turn++) {
        if (turn > 0)
            loop_next_turn(loop);
        loop_copy_turn(loop);
        if (streams)
            streams_align(loop, streams, turn);
    }
    LLVMBuildStore(g->builder, loop_store_variables(loop), join.has_more);
    // Branch only on what the source tests. If that is the counter, the last increment may overflow, and be poison.
    LLVMValueRef tested = loop_value(loop, loop->tests_increment ? loop->increment : loop->counter);
    LLVMValueRef has_batch = LLVMBuildICmp(g->builder, loop->predicate, tested, limit, "");
    build_loop_hint(g, LLVMBuildCondBr(g->builder, has_batch, top, join.block), HINT_LEAVE_TO_DRIVER, NULL);
}

/* A warp whose lanes chose differently would run both versions of the loop, one after the other. */
static LLVMValueRef for_whole_warp(Generator *g, LLVMValueRef condition) {
    if (LLVMIsConstant(condition))
        return condition;
    LLVMValueRef arguments[] = {build_intrinsic(g, "llvm.nvvm.activemask", g->i32, NULL, 0), condition};
    return build_intrinsic(g, "llvm.nvvm.vote.all.sync", g->i1, arguments, COUNT_OF(arguments));
}

/* Whether a value is made of parameters and constants alone. A wrong guess costs only time. */
static bool is_from_parameters(LLVMValueRef value, unsigned depth) {
    enum { DEEPEST_BOUND = 4 };
    if (LLVMIsAConstantInt(value) || LLVMIsAArgument(value))
        return true;
    if (depth == DEEPEST_BOUND || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (!is_from_parameters(LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

/* Whether all threads run as many turns. */
static bool has_one_count(const Loop *loop) {
    return is_from_parameters(loop_member(loop, loop->counter)->initial, 0) && is_from_parameters(loop->bound, 0) &&
           is_from_parameters(loop->step, 0);
}

static void build_aligning_turns(Loop *loop, Streams *streams) {
    Generator *g = loop->g;
    LLVMBasicBlockRef top = build_new_block(g, "align"), aligned = build_new_block(g, "aligned");
    build_enter_block(g, top);
    loop_load_variables(loop);
    loop_continue_if(loop, LLVMBuildIsNotNull(g->builder, streams_phase(loop, streams), ""), "align.turn", aligned);
    loop_copy_turn(loop);
    loop_store_variables(loop);
    build_loop_hint(g, LLVMBuildBr(g->builder, top), HINT_NEVER_UNROLL, NULL);
    build_enter_block(g, aligned);
}

/* Aligning leaves the lanes of a warp at different turns. That would scatter any other access that they made together,
 * such as `b[k * n + column]`, so where there is one, the streams must be aligned from the start. */
static void build_vector_version(Loop *loop, Streams *streams, Join join) {
    Generator *g = loop->g;
    LLVMBasicBlockRef scalars = build_new_block(g, "scalars");
    loop_load_variables(loop);
    LLVMValueRef is_long = has_turns_left(loop, FEWEST_TURNS_FOR_VECTORS);
    loop_continue_if(loop, has_one_count(loop) ? is_long : for_whole_warp(g, is_long), "long", scalars);
    LLVMValueRef suits = streams_are_in_step(loop, streams);
    if (streams->has_other_accesses)
        suits = LLVMBuildAnd(g->builder, suits, LLVMBuildIsNull(g->builder, streams_phase(loop, streams), ""), "");
    loop_continue_if(loop, for_whole_warp(g, suits), "vectors.start", scalars);
    if (!streams->has_other_accesses)
        build_aligning_turns(loop, streams);
    build_batches(loop, streams, join);
    build_enter_block(g, scalars);
}

/* A loop that tests its counter runs one turn past its bound, so three turns within the bound make a batch. That is
 * the form of `for (i = lane; i < 128; i += 32)`. The batches' own limit must then be known not to wrap. */
static unsigned turns_before_bound(const Loop *loop) {
    if (loop->tests_increment || !LLVMIsAConstantInt(loop->bound) || !LLVMIsAConstantInt(loop->step))
        return TURNS;
    bool has_room = LLVMConstIntGetSExtValue(loop->bound) / (TURNS - 1) >= LLVMConstIntGetSExtValue(loop->step);
    return has_room ? TURNS - 1 : TURNS;
}

static void build_scalar_version(Loop *loop, Join join) {
    Generator *g = loop->g;
    loop_load_variables(loop);
    LLVMValueRef has_batch = has_turns_left(loop, turns_before_bound(loop));
    // This matters only where it is true. A constant would let LLVM jump past the join.
    LLVMBuildStore(g->builder, LLVMBuildNot(g->builder, has_batch, ""), join.has_more);
    loop_continue_if(loop, has_batch, "batches.start", join.block);
    build_batches(loop, NULL, join);
}

/* Whether a load could start before the turn before it has ended. */
static bool has_free_load(Loop *loop) {
    for (size_t i = loop->phi_count; i < loop->members.count; i++) {
        LLVMValueRef load = LLVMIsALoadInst(loop->members.items[i].original);
        if (load && loop_member(loop, LLVMGetOperand(load, 0)) && loop_access_is_free(loop, load))
            return true;
    }
    return false;
}

static bool steps_by_one(const Loop *loop) {
    return loop->step == build_integer(LLVMTypeOf(loop->step), 1);
}

/* A warp that takes a row 32 elements at a time may never have a whole batch. Its last turns are then all of them. */
static bool suits_guarded_last_turns(const Loop *loop) {
    return LLVMIsAConstantInt(loop->step) && !steps_by_one(loop) && !loop->has_shuffle &&
           weight_of_block(loop->block) <= HEAVIEST_GUARDED_TURN;
}

static void build_last_turns(Loop *loop, Join join) {
    Generator *g = loop->g;
    build_enter_block(g, join.block);
    loop_continue_if(loop, LLVMBuildLoad2(g->builder, g->i1, join.has_more, ""), "last.turns", loop->block);
    if (suits_guarded_last_turns(loop))
        guards_build_turns(loop, TURNS - 1);
    else
        build_loop_hint(g, loop_build_turns(loop), HINT_NEVER_UNROLL, NULL);
}

/* `streams` is NULL for batches of scalars. */
static void unroll(Loop *loop, Streams *streams) {
    Generator *g = loop->g;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->block);
    remark(g, branch, "a loop runs four turns at a time%s",
           streams ? ", with vector accesses where they are aligned" : "");
    pragmas_check_replaced_loop(g, branch);
    loop_begin_replacement(loop);
    // A loop that tests its counter may end before its first step, which may then be an overflow that was hoisted out
    // of it. To branch on such poison is undefined; frozen, it is merely some number.
    if (!loop->tests_increment && !LLVMIsAConstantInt(loop->step))
        loop->step = LLVMBuildFreeze(g->builder, loop->step, "step");
    Join join = {build_new_block(g, "join"), build_temporary(g, g->i1, 1)};
    if (streams) {
        build_vector_version(loop, streams, join);
        loop_build_turns(loop); // apart from the join, so that the driver still sees all lanes at the same turn
    } else {
        build_scalar_version(loop, join);
    }
    build_last_turns(loop, join);
    loop_end_replacement(loop);
}

/* Where the test is of the counter, a batch's last turn lies past the bound. It must not have wrapped to get there. */
static bool can_be_batched(const Loop *loop) {
    bool is_signed = loop->predicate == LLVMIntSLT || loop->predicate == LLVMIntSLE;
    return loop->tests_increment || (is_signed ? LLVMGetNSW(loop->increment) : LLVMGetNUW(loop->increment));
}

/* With a constant count that eight divides, no turns are left over, so eight at a time cost only code. The driver
 * goes that far by itself if a turn is very short. */
static bool suits_eight_turns(const Loop *loop) {
    enum { SMALLEST_TURN = 16, LARGEST_TURN = 48 }; // instructions
    LLVMValueRef start = loop_member(loop, loop->counter)->initial;
    if (!LLVMIsAConstantInt(start) || !LLVMIsAConstantInt(loop->bound) || !loop->tests_increment)
        return false;
    bool is_exclusive = loop->predicate == LLVMIntSLT || loop->predicate == LLVMIntULT;
    uint64_t turns = LLVMConstIntGetZExtValue(loop->bound) - LLVMConstIntGetZExtValue(start);
    bool has_size = loop->members.count >= SMALLEST_TURN && loop->members.count <= LARGEST_TURN;
    return steps_by_one(loop) && !loop->has_shuffle && is_exclusive && turns % 8 == 0 && has_size;
}

static bool recognize_short_loop(Generator *g, LLVMBasicBlockRef block, Loop *loop) {
    return !loop_has_hint(g, LLVMGetBasicBlockTerminator(block), HINT_NEVER_UNROLL) && loop_recognize(g, block, loop) &&
           can_be_batched(loop) && weight_of_block(block) <= HEAVIEST_TURN;
}

bool unroll_into_batches(Generator *g, LLVMValueRef function) {
    bool has_changed = false;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        Loop loop;
        if (!recognize_short_loop(g, block, &loop))
            continue;
        if (!steps_by_one(&loop) && has_free_load(&loop)) {
            if (guards_suit(&loop))
                guards_unroll(&loop);
            else
                unroll(&loop, NULL);
            has_changed = true;
        } else if (suits_eight_turns(&loop) && !loop_has_hint(g, branch, HINT_UNROLL_BY_COUNT)) {
            build_loop_hint(g, branch, HINT_UNROLL_BY_COUNT, build_integer(g->i32, 8));
        }
    }
    return has_changed;
}

bool unroll_into_vectors(Generator *g, LLVMValueRef function) {
    bool has_changed = false;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        bool is_batch = loop_has_hint(g, LLVMGetBasicBlockTerminator(block), HINT_LEAVE_TO_DRIVER);
        Loop loop;
        if (is_batch || !recognize_short_loop(g, block, &loop) || loop.has_shuffle)
            continue;
        Streams streams = streams_find(&loop);
        if (streams.list.count > 0) {
            unroll(&loop, &streams);
            has_changed = true;
        }
    }
    return has_changed;
}

void unroll_leave_rest_to_driver(Generator *g, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (loop_has_hint(g, branch, HINT_NEVER_UNROLL) && !loop_has_hint(g, branch, HINT_IS_FINAL))
            build_loop_hint(g, branch, HINT_LEAVE_TO_DRIVER, NULL);
    }
}
