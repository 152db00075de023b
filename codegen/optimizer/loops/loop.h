/* Counted loops of one basic block, which is what a kernel's inner loops come down to: finding them, and building
 * other loops from copies of their turns. unroll.c decides what to build. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_LOOP_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_LOOP_H

#include "codegen/generator.h"

/* One instruction of the loop. */
typedef struct Member {
    LLVMValueRef original;
    LLVMValueRef copy;     // its value in the turn that is being built, or NULL
    LLVMValueRef initial;  // of a phi: its value in the first turn
    LLVMValueRef next;     // of a phi: its value in the turn after
    LLVMValueRef variable; // of a phi: the memory where new loops keep it
    LLVMValueRef result;   // likewise, of a value that is used after the loop
    LLVMValueRef carried;  // of a phi: the copy of `next`, between two turns
} Member;

/*     do { ...; increment = counter + step; } while ((increment or counter) < bound);     */
typedef struct Loop {
    Generator *g;
    LLVMBasicBlockRef block, before, after;
    LLVMBasicBlockRef start; // of its replacement
    VEC(Member) members;     // the phis come first; the closing branch is left out
    size_t phi_count;
    Map by_value;

    LLVMValueRef counter, increment, step, bound;
    LLVMIntPredicate predicate; // < or <=, signed or not: while it holds, the loop goes on
    bool tests_increment;
    bool has_shuffle; // then the lanes of a warp should all take the same version of it
} Loop;

/* Whether `block` ends by choosing between itself and another. */
bool loop_is_one_block(LLVMBasicBlockRef block);

/* Of `k = phi(start, k + step)` in a loop of one block, the step. NULL unless it is the same in every turn. */
LLVMValueRef loop_step_of(LLVMValueRef phi);

/* False unless `block` is such a loop, and one that may be copied: it has no barrier and no call. It may have a
 * shuffle. */
bool loop_recognize(Generator *g, LLVMBasicBlockRef block, Loop *loop);

/* Reads a branch on a comparison as "back to `top` while tested < bound", or <=, however it is written. `!=` counts as
 * `<`, which implies it. False if it is anything else. */
bool loop_read_test(LLVMValueRef branch, LLVMBasicBlockRef top, LLVMValueRef tested, LLVMIntPredicate *predicate,
                    LLVMValueRef *bound);

/* False for a barrier, a shuffle, a call and a volatile access. */
bool loop_may_copy(LLVMValueRef instruction);

/* Whether the loop that `branch` closes has this one of build_loop_hint()'s hints. */
bool loop_has_hint(Generator *g, LLVMValueRef branch, const char *name);

/* NULL if `value` is from outside the loop, and so is the same in every turn. */
Member *loop_member(const Loop *loop, LLVMValueRef value);

/* Whether a load or a store is likely to be free to change places with those of other turns: nothing else in the loop
 * writes its address space, or it has tags from twin.c. This is only a guess at what will pay; LLVM has the last word.
 */
bool loop_access_is_free(const Loop *loop, LLVMValueRef access);

/* Everything that is built between these two replaces the loop. It ends with a jump to `loop->block`.
 * The loop's variables are in memory meanwhile, so that no phi need be built: SROA must run afterwards. */
void loop_begin_replacement(Loop *loop);
void loop_end_replacement(Loop *loop);

/* Starts a turn from the variables as they stand. */
void loop_load_variables(Loop *loop);

/* What `value` is in the current turn. It is copied now, with all that it needs, if it has not been yet. */
LLVMValueRef loop_value(Loop *loop, LLVMValueRef value);

/* Copies the rest of the current turn. */
void loop_copy_turn(Loop *loop);

/* The loop's own test, in the current turn. Only the counter goes into it. */
LLVMValueRef loop_goes_on(Loop *loop);

/* After a turn: starts the next one; or else stores the variables, and gives loop_goes_on(). */
void loop_next_turn(Loop *loop);
LLVMValueRef loop_store_variables(Loop *loop);

/* A turn at a time, to the loop's end. Gives the branch that closes this new loop. */
LLVMValueRef loop_build_turns(Loop *loop);

/* Opens a new block for when `condition` holds. */
void loop_continue_if(Loop *loop, LLVMValueRef condition, const char *name, LLVMBasicBlockRef otherwise);

#endif
