/* The passes that are made of LLVM's, and those that hand each function to one of ours.
 *
 * They are chosen for kernels, and are a small part of LLVM's own -O2: a kernel is one function once its calls are
 * inlined, and the driver's compiler still follows, to schedule, predicate and allocate registers.
 *
 * Some of LLVM's are left out because they do harm here. One that turns a loop into a memset gets a slower loop back;
 * one that splits or renames globals would hide them from the runtime; and one that turns recursion into a loop
 * would make a runaway recursion hang, where it should be reported. */
#include "codegen/optimizer/access.h"
#include "codegen/optimizer/block_size.h"
#include "codegen/optimizer/loops/convergent.h"
#include "codegen/optimizer/loops/induction.h"
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/loops/skip.h"
#include "codegen/optimizer/loops/spare.h"
#include "codegen/optimizer/loops/subscript.h"
#include "codegen/optimizer/loops/unroll.h"
#include "codegen/optimizer/loops/wrap.h"
#include "codegen/optimizer/pass.h"
#include "codegen/optimizer/twin.h"
#include "codegen/ptx/target.h"

#include <llvm-c/Target.h>

/* LLVM's passes are named as for `opt -passes=`, where `function(...)` runs some on each function, and `loop(...)` on
 * each loop. */
#define COMBINE "instcombine<no-verify-fixpoint>" // peephole rewrites, such as `x * 8` to `x << 3`
#define UNROLL_CONSTANT_COUNTS(level) "loop-unroll<" level ";no-partial;no-peeling;no-runtime>"

// clang-format off

static const char promotion[] =
    "function(sroa<preserve-cfg>)";  // scalar replacement of aggregates: stack slots become SSA values

static const char inlining[] =
    "always-inline,"
    "globaldce,"                     // drops the functions that nothing calls any more
    "function(sroa<preserve-cfg>,"   // again, for variables whose address was only passed to a call
    "infer-address-spaces)";         // finds that a generic pointer is to global or shared memory, which is quicker

#define FOLD                                                                                 \
    "early-cse<memssa>,"             /* common subexpression elimination */                  \
    "simplifycfg,"                   /* merges blocks, and drops those that nothing reaches */ \
    "correlated-propagation,"        /* uses what a branch has shown about a value */        \
    COMBINE

/* Unrolling turns the subscripts of small arrays into constants. SROA then moves those into registers, and what is
 * left of the loop around them may be small enough to unroll in its turn. */
#define SIMPLIFY_LOOPS                                                                       \
    "loop-mssa(loop-rotate,"         /* moves a loop's test to the bottom */                 \
    "licm,"                          /* loop-invariant code motion */                        \
    "simple-loop-unswitch),"         /* and the same for an invariant branch */              \
    "simplifycfg,"                                                                           \
    "loop(indvars,"                  /* simplifies induction variables */                    \
    "loop-deletion),"                                                                        \
    UNROLL_CONSTANT_COUNTS("O2") ",sroa,"                                                    \
    UNROLL_CONSTANT_COUNTS("O2") ",simplifycfg,sroa,"                                        \
    "simplifycfg"                    /* a swap of two registers needs no branch */

/* `reassociate` regroups integer sums, so that constants and invariants meet. */
static const char simplification[] = "function(" FOLD ",reassociate," SIMPLIFY_LOOPS ")";
static const char simplification_of_giants[] = "function(" FOLD "," SIMPLIFY_LOOPS ")";

/* Local memory is so slow that it is worth much more code to be rid of an array. */
static const char eager_unrolling[] = UNROLL_CONSTANT_COUNTS("O3") ",sroa,simplifycfg";

/* For loops that gain more from constants than LLVM can foresee. The driver merges loads from a tile into vectors, but
 * only where their offsets are constants; and a division by a constant stride is a shift. */
static const char short_loop_unrolling[] = UNROLL_CONSTANT_COUNTS("O3;full-unroll-max=32");

static const char redundancy[] =
    "function(infer-address-spaces,"
    "separate-const-offset-from-gep," // `p[i + 3]` is `&p[i]` and 12 bytes, before a peephole can disguise the sum
    "gvn,"                           // global value numbering: what was computed or loaded once is not again
    COMBINE ","
    "memcpyopt,"
    "dse,"                           // dead store elimination
    "loop-mssa(licm),"
    "adce,"                          // aggressive dead code elimination
    "div-rem-pairs,"                 // gets `a % b` from `a / b`
    "simplifycfg),"
    "globaldce";

// clang-format on

/* LLVM's unroller takes the inner loops that unroll.c has left: those that step by 1, or have a branch in them. First
 * it takes those with a few turns at most, such as `for (i = threadIdx.x; i < 1024; i += 256)`. */
#define UNROLL_THE_REST "adce," UNROLL_CONSTANT_COUNTS("O2;upperbound") ",loop-unroll<O2;partial;no-peeling;runtime>"

/* What both arms of a branch begin or end with is done once, since a warp that diverges runs both. */
#define AFTER_UNROLLING "early-cse," COMBINE ",simplifycfg<hoist-common-insts;sink-common-insts>"

static bool has_variable_index(LLVMValueRef gep) {
    unsigned last = (unsigned)LLVMGetNumOperands(gep) - 1;
    return !LLVMIsConstant(LLVMGetOperand(gep, last));
}

/* What `address` was computed from. */
static LLVMValueRef base_of(LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address) || LLVMIsAAddrSpaceCastInst(address))
        address = LLVMGetOperand(address, 0);
    return address;
}

static bool is_small_local_array(Generator *g, LLVMValueRef address) {
    enum { LARGEST_ARRAY_IN_REGISTERS = 512 }; // bytes
    if (!LLVMIsAAllocaInst(address))
        return false;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(address)) <= LARGEST_ARRAY_IN_REGISTERS;
}

/* Registers cannot be indexed. So one subscript that is not a constant keeps a whole array in memory. */
static bool indexes_small_array(Generator *g, LLVMValueRef function) {
    for (LLVMValueRef gep = first_instruction(function); gep; gep = next_instruction(gep)) {
        if (LLVMIsAGetElementPtrInst(gep) && has_variable_index(gep) && is_small_local_array(g, base_of(gep)))
            return true;
    }
    return false;
}

/* Whether an inner loop loads several values from shared memory in each turn, as a product of two tiles does. */
static bool loops_over_tiles(Generator *g, LLVMValueRef function) {
    enum { FEWEST_LOADS = 4, MOST_LOADS = 16 }; // as for 8 by 8 sums in a thread; more need too many registers
    (void)g;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        size_t loads = access_count_loads(block, ADDRESS_SHARED);
        if (loads >= FEWEST_LOADS && loads <= MOST_LOADS && loop_is_one_block(block))
            return true;
    }
    return false;
}

/* Whether a counter starts at a constant and is doubled or halved, as the stride of a tree or a butterfly is. */
static bool is_doubling_counter(LLVMValueRef phi) {
    if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2)
        return false;
    unsigned start = LLVMIsAConstantInt(LLVMGetIncomingValue(phi, 0)) ? 0 : 1;
    LLVMValueRef next = LLVMGetIncomingValue(phi, 1 - start);
    if (!LLVMIsAConstantInt(LLVMGetIncomingValue(phi, start)) || !LLVMIsABinaryOperator(next))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    return (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) && LLVMGetOperand(next, 0) == phi;
}

static bool has_doubling_counter(Generator *g, LLVMValueRef function) {
    (void)g;
    for (LLVMValueRef value = first_instruction(function); value; value = next_instruction(value))
        if (is_doubling_counter(value))
            return true;
    return false;
}

typedef bool (*FunctionTest)(Generator *g, LLVMValueRef function);

/* Runs LLVM's `pipeline` on the functions that pass `test`. */
static void run_where(Generator *g, FunctionTest test, const char *pipeline) {
    ValueVec chosen = {0};
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        if (test(g, function))
            VEC_PUSH(&g->c->arena, &chosen, function);
    target_run_function_passes(g, chosen, pipeline);
}

void pipeline_promote(Generator *g) {
    target_run_passes(g, promotion);
}

void pipeline_inline(Generator *g) {
    target_run_passes(g, inlining);
}

void pipeline_split_subscripts(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        subscripts_split(g, function);
}

/* Regrouping takes time that grows as the square of a sum's terms, and a recursive template can write thousands. */
static bool has_giant_block(Generator *g) {
    enum { GIANT_BLOCK = 4000 }; // instructions
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        size_t length = 0;
        for (LLVMValueRef value = first_instruction(function); value; value = next_instruction(value)) {
            length = LLVMIsATerminatorInst(value) ? 0 : length + 1;
            if (length == GIANT_BLOCK)
                return true;
        }
    }
    return false;
}

void pipeline_simplify(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        if (!indexes_small_array(g, function)) // or else any amount of unrolling may pay
            spare_nests(g, function);
    target_run_passes(g, has_giant_block(g) ? simplification_of_giants : simplification);
}

void pipeline_unroll_arrays(Generator *g) {
    run_where(g, indexes_small_array, eager_unrolling);
}

void pipeline_unroll_strides(Generator *g) {
    run_where(g, has_doubling_counter, short_loop_unrolling);
}

/* Where LICM keeps a variable in a register over a loop that may never touch it, it forgets the variable's alignment,
 * and a float would then be loaded and stored as four bytes. */
static bool has_unaligned_access(Generator *g, LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    for (LLVMValueRef access = first_instruction(function); access; access = next_instruction(access)) {
        if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
            continue;
        LLVMValueRef value = LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0);
        if (LLVMGetAlignment(access) == 1 && LLVMABISizeOfType(layout, LLVMTypeOf(value)) > 1)
            return true;
    }
    return false;
}

void pipeline_remove_redundancy(Generator *g) {
    target_run_passes(g, redundancy);
    run_where(g, has_unaligned_access, "infer-alignment");
}

void pipeline_split_skips(Generator *g) {
    run_where(g, skips_split_loops, "loop-mssa(licm)"); // a load such as x[i] is no longer under a condition
}

void pipeline_unroll_tiles(Generator *g) {
    run_where(g, loops_over_tiles, short_loop_unrolling);
}

void pipeline_batch_loops(Generator *g) {
    run_where(g, unroll_into_batches, "sroa," COMBINE);
}

void pipeline_rule_out_wraps(Generator *g) {
    run_where(g, wraps_rule_out, "sroa," COMBINE);
}

void pipeline_reduce_strength(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        inductions_reduce(g, function);
}

/* A kernel that has a twin is only the fallback, and is not worth the time that vectors take to compile. */
static bool use_vectors(Generator *g, LLVMValueRef function) {
    return !twin_of(g, function) && unroll_into_vectors(g, function);
}

void pipeline_use_vectors(Generator *g) {
    run_where(g, use_vectors, "sroa," COMBINE);
}

void pipeline_unroll_runtime(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        spare_outer_and_long_loops(g, function);
    StandInVec stand_ins = convergent_hide_calls(g);
    if (stand_ins.count == 0) { // one run of passes is quicker than two
        target_run_passes(g, "function(" UNROLL_THE_REST "," AFTER_UNROLLING ")");
        return;
    }
    target_run_passes(g, "function(" UNROLL_THE_REST ")");
    convergent_restore_calls(stand_ins);
    target_run_passes(g, "function(" AFTER_UNROLLING ")");
}

void pipeline_leave_to_driver(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        unroll_leave_rest_to_driver(g, function);
}

void pipeline_read_block_size(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        block_size_read_first(g, function);
}
