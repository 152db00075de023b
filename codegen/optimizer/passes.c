/* A pipeline chosen for kernels. It is a small part of LLVM's own -O2: a kernel is one function once its calls are
 * inlined, and the driver's compiler still follows, to schedule, predicate and allocate registers.
 *
 * Some passes are left out because they do harm here. One that turns a loop into a memset gets a slower loop back;
 * one that splits or renames globals would hide them from the runtime; and one that turns recursion into a loop
 * would make a runaway recursion hang, where it should be reported. */
#include "codegen/optimizer/passes.h"

#include "codegen/checks.h"
#include "codegen/lower.h"
#include "codegen/optimizer/inlining.h"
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

static const char redundancy[] = "function(infer-address-spaces,gvn," COMBINE ",memcpyopt,dse,loop-mssa(licm),adce,"
                                 "div-rem-pairs,simplifycfg),globaldce";

/* LLVM's unroller takes the inner loops that unroll.c has left: those with a branch in them. */
static const char after_unrolling[] =
    "function(sroa,loop-unroll<O2;no-partial;no-peeling;runtime>,early-cse," COMBINE ",simplifycfg)";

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

static void split_skipping_loops(Generator *g) {
    ValueVec changed = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (skips_split_loops(g, function))
            VEC_PUSH(&g->c->arena, &changed, function);
    target_run_function_passes(g, changed, "loop-mssa(licm)"); // a load such as x[i] is no longer under a condition
}

static void unroll_run_time_counts(Generator *g) {
    // A kernel that has a twin is only the fallback, and is not worth the time that vectors take to compile.
    Map twins = {0};
    for (size_t i = 0; i < g->program->functions.count; i++)
        if (g->twins[i])
            value_map_put(&g->c->arena, &twins, g->functions[i], g->twins[i]);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        unroll_loops(g, function, g->options->optimization >= 3 && !value_map_get(&twins, function));
    target_run_passes(g, after_unrolling);
}

static void optimize(Generator *g) {
    twins_tag_accesses(g);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        subscripts_split(g, function);
    target_run_passes(g, simplification);

    ValueVec with_arrays = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (indexes_small_array(g, function))
            VEC_PUSH(&g->c->arena, &with_arrays, function);
    target_run_function_passes(g, with_arrays, eager_unrolling);

    target_run_passes(g, redundancy);
    if (g->options->optimization >= 2) {
        split_skipping_loops(g);
        unroll_run_time_counts(g);
    }
    copies_split_large(g);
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
