/* A pipeline chosen for kernels. It is a small part of LLVM's own -O2: a kernel is one function once its calls are
 * inlined, and the driver's compiler still follows, to schedule, predicate and allocate registers.
 *
 * Some passes are left out because they do harm here. One that turns a loop into a memset gets a slower loop back;
 * one that splits or renames globals would hide them from the runtime; and one that turns recursion into a loop
 * would make a runaway recursion hang, where it should be reported. */
#include "codegen/optimizer/passes.h"

#include "codegen/checks.h"
#include "codegen/lower.h"
#include "codegen/optimizer/block_size.h"
#include "codegen/optimizer/induction.h"
#include "codegen/optimizer/inlining.h"
#include "codegen/optimizer/loop.h"
#include "codegen/optimizer/skip.h"
#include "codegen/optimizer/subscript.h"
#include "codegen/optimizer/twin.h"
#include "codegen/optimizer/unroll.h"
#include "codegen/spaces.h"
#include "codegen/target.h"

#include <llvm-c/Target.h>

#define COMBINE "instcombine<no-verify-fixpoint>"
#define UNROLL_CONSTANT_COUNTS(level) "loop-unroll<" level ";no-partial;no-peeling;no-runtime>"

/* At every level, -G too: scalars go into registers, calls are inlined, and pointers get their address spaces. */
static const char preparation[] = "function(sroa<preserve-cfg>),always-inline,globaldce,"
                                  "function(sroa<preserve-cfg>,infer-address-spaces)";

/* Unrolling turns the subscripts of small arrays into constants. SROA then moves those into registers, and what is
 * left of the loop around them may be small enough to unroll in its turn. */
static const char simplification[] =
    "function(early-cse<memssa>,simplifycfg,correlated-propagation," COMBINE ",reassociate,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch),simplifycfg,loop(indvars,loop-deletion)," UNROLL_CONSTANT_COUNTS(
        "O2") ",sroa," UNROLL_CONSTANT_COUNTS("O2") ")";

/* Local memory is so slow that it is worth much more code to be rid of an array. */
static const char eager_unrolling[] = UNROLL_CONSTANT_COUNTS("O3") ",sroa";

/* The driver merges loads from a tile into vectors, but only where their offsets are constants. */
static const char tile_unrolling[] = UNROLL_CONSTANT_COUNTS("O3;full-unroll-max=32");

static const char redundancy[] = "function(infer-address-spaces,gvn," COMBINE ",memcpyopt,dse,loop-mssa(licm),adce,"
                                 "div-rem-pairs,simplifycfg),globaldce";

/* LLVM's unroller takes the inner loops that unroll.c has left: those that step by 1, or have a branch in them. */
static const char after_unrolling[] =
    "function(adce,loop-unroll<O2;partial;no-peeling;runtime>,early-cse," COMBINE ",simplifycfg)";

/* Whether a local array that would fit in registers is kept in memory by an index that is not a constant. */
static bool indexes_small_array(Generator *g, LLVMValueRef function) {
    enum { LARGEST_ARRAY_IN_REGISTERS = 512 };
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    for (LLVMValueRef gep = first_instruction(function); gep; gep = next_instruction(gep)) {
        if (!LLVMIsAGetElementPtrInst(gep) ||
            LLVMIsConstant(LLVMGetOperand(gep, (unsigned)LLVMGetNumOperands(gep) - 1)))
            continue;
        LLVMValueRef array = gep;
        while (LLVMIsAGetElementPtrInst(array) || LLVMIsAAddrSpaceCastInst(array))
            array = LLVMGetOperand(array, 0);
        if (LLVMIsAAllocaInst(array) &&
            LLVMABISizeOfType(layout, LLVMGetAllocatedType(array)) <= LARGEST_ARRAY_IN_REGISTERS)
            return true;
    }
    return false;
}

/* Whether an inner loop loads several values from shared memory in each turn, as a product of two tiles does. */
static bool loops_over_tiles(Generator *g, LLVMValueRef function) {
    enum { FEWEST_LOADS = 4, MOST_LOADS = 12 }; // more already fill vectors within a turn, and need many registers
    (void)g;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        size_t loads = 0;
        for (LLVMValueRef load = LLVMGetFirstInstruction(block); load; load = LLVMGetNextInstruction(load))
            loads += LLVMIsALoadInst(load) && loop_space_of(load) == ADDRESS_SHARED;
        if (loads >= FEWEST_LOADS && loads <= MOST_LOADS && loop_is_one_block(block))
            return true;
    }
    return false;
}

typedef bool (*FunctionTest)(Generator *g, LLVMValueRef function);

static void run_where(Generator *g, FunctionTest test, const char *pipeline) {
    ValueVec chosen = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (test(g, function))
            VEC_PUSH(&g->c->arena, &chosen, function);
    target_run_function_passes(g, chosen, pipeline);
}

static void unroll_run_time_counts(Generator *g) {
    // A kernel that has a twin is only the fallback, and is not worth the time that vectors take to compile.
    Map twins = {0};
    for (size_t i = 0; i < g->program->functions.count; i++)
        if (g->twins[i])
            value_map_put(&g->c->arena, &twins, g->functions[i], g->twins[i]);
    ValueVec changed = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (unroll_loops(g, function, g->options->optimization >= 3 && !value_map_get(&twins, function)))
            VEC_PUSH(&g->c->arena, &changed, function);
    target_run_function_passes(g, changed, "sroa," COMBINE);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        inductions_reduce(g, function);
    target_run_passes(g, after_unrolling);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        unroll_leave_rest_to_driver(g, function);
}

static void optimize(Generator *g) {
    twins_tag_accesses(g);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        subscripts_split(g, function);
    target_run_passes(g, simplification);
    run_where(g, indexes_small_array, eager_unrolling);
    target_run_passes(g, redundancy);
    if (g->options->optimization >= 2) {
        run_where(g, skips_split_loops, "loop-mssa(licm)"); // a load such as x[i] is no longer under a condition
        run_where(g, loops_over_tiles, tile_unrolling);
        unroll_run_time_counts(g);
    }
    copies_split_large(g);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        block_size_read_first(g, function);
}

void passes_run(Generator *g) {
    if (g->options->optimization > 0 || g->options->checks) // at -O0, only the prelude's functions are inlined
        inlining_mark_calls(g);
    target_run_passes(g, preparation);
    if (generator_optimizes(g))
        optimize(g);
    checks_separate_arrays(g);
    spaces_hide_forbidden_writes(g);
    checks_guard_accesses(g);
}
