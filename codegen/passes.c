/* A pipeline chosen for kernels. */
#include "codegen/passes.h"

#include "codegen/checks.h"
#include "codegen/inlining.h"
#include "codegen/lower.h"
#include "codegen/subscript.h"
#include "codegen/target.h"
#include "codegen/twin.h"
#include "codegen/unroll.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#define X(name, value) (getenv(name) ? getenv(name) : value)

#define COMBINE "instcombine<no-verify-fixpoint>"
#define UNROLL(level) "loop-unroll<" level ";no-partial;no-peeling;no-runtime>"

/* At every level: scalars go into registers, calls are inlined, and pointers get their address spaces. */
static const char preparation[] = "function(sroa<preserve-cfg>),always-inline,globaldce,"
                                  "function(sroa<preserve-cfg>,infer-address-spaces)";

static const char loops[] = "function(early-cse<memssa>,simplifycfg<bonus-inst-threshold=4>," COMBINE ",reassociate,"
                            "loop-mssa(loop-rotate,licm,simple-loop-unswitch),simplifycfg,loop(indvars,loop-deletion)," UNROLL("O2") ",sroa," UNROLL("O2") ")";

static const char arrays[] = UNROLL("O3") ",sroa";

static const char redundancy[] = "function(infer-address-spaces,gvn," COMBINE ",memcpyopt,dse,loop-mssa(licm),adce,div-rem-pairs,simplifycfg),globaldce";

static const char after_unrolling[] = "function(sroa,loop-unroll<O2;partial;no-peeling;runtime>,early-cse," COMBINE ",simplifycfg)";

/* Whether a local array that would fit in registers is kept in memory by an index that is not a constant. */
static bool indexes_small_array(Generator *g, LLVMValueRef function) {
    enum { LARGEST_ARRAY_IN_REGISTERS = 512 };
    for (LLVMValueRef gep = first_instruction(function); gep; gep = next_instruction(gep)) {
        if (!LLVMIsAGetElementPtrInst(gep) || LLVMIsConstant(LLVMGetOperand(gep, (unsigned)LLVMGetNumOperands(gep) - 1)))
            continue;
        LLVMValueRef array = gep;
        while (LLVMIsAGetElementPtrInst(array) || LLVMIsAAddrSpaceCastInst(array))
            array = LLVMGetOperand(array, 0);
        if (LLVMIsAAllocaInst(array) &&
            LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), LLVMGetAllocatedType(array)) <= LARGEST_ARRAY_IN_REGISTERS)
            return true;
    }
    return false;
}

/* A kernel that has a twin is only the fallback, and is not worth the time that vectors take to compile. */
static bool unroll_all(Generator *g) {
    Map has_twin = {0};
    for (size_t i = 0; i < g->program->functions.count; i++)
        if (g->twins[i])
            value_map_put(&g->c->arena, &has_twin, g->functions[i], g->twins[i]);
    bool has_changed = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        has_changed |= unroll_loops(g, function, g->options->optimization > 2 && !value_map_get(&has_twin, function) && !getenv("XNOVEC"));
    return has_changed;
}

void passes_run(Generator *g) {
    if (g->options->optimization > 0 || g->options->checks)
        inlining_mark_calls(g);
    target_run_passes(g, NULL, preparation);
    if (!generator_optimizes(g)) {
        checks_guard_accesses(g);
        return;
    }
    twins_tag_accesses(g);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function && !getenv("XNOSPLIT"); function = LLVMGetNextFunction(function))
        subscripts_split(g, function);
    target_run_passes(g, NULL, X("XLOOPS", loops));
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (indexes_small_array(g, function))
            target_run_passes(g, function, arrays);
    target_run_passes(g, NULL, X("XRED", redundancy));
    if (g->options->optimization > 1 && (unroll_all(g), 1))
        target_run_passes(g, NULL, X("XAFTER", after_unrolling));
    copies_split_large(g);
}
