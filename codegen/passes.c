/* A pipeline chosen for kernels. */
#include "codegen/passes.h"

#include "codegen/checks.h"
#include "codegen/inlining.h"
#include "codegen/lower.h"
#include "codegen/target.h"
#include "codegen/twin.h"
#include "codegen/unroll.h"
#include <stdlib.h>

/* At every level: scalars go into registers, calls are inlined, and pointers get their address spaces. */
static const char preparation[] = "function(sroa<preserve-cfg>),always-inline,globaldce,"
                                  "function(sroa<preserve-cfg>,infer-address-spaces)";

static const char optimization[] =
    "function(early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,reassociate,"
    "loop-mssa(loop-rotate,licm),simplifycfg,loop(indvars,loop-deletion,loop-unroll-full),sroa,"
    "gvn,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg),globaldce";

static const char after_unrolling[] = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

/* A kernel that has a twin is only the fallback, and is not worth the time that vectors take to compile. */
static bool unroll_all(Generator *g) {
    Map has_twin = {0};
    for (size_t i = 0; i < g->program->functions.count; i++)
        if (g->twins[i])
            value_map_put(&g->c->arena, &has_twin, g->functions[i], g->twins[i]);
    bool has_changed = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        has_changed |= unroll_loops(g, function, g->options->optimization > 2 && !value_map_get(&has_twin, function));
    return has_changed;
}

void passes_run(Generator *g) {
    if (g->options->optimization > 0 || g->options->checks)
        inlining_mark_calls(g);
    target_run_passes(g, preparation);
    if (!generator_optimizes(g)) {
        checks_guard_accesses(g);
        return;
    }
    twins_tag_accesses(g);
    target_run_passes(g, getenv("XPASSES") ? getenv("XPASSES") : optimization);
    if (g->options->optimization > 1 && !getenv("XNOUNROLL") && unroll_all(g))
        target_run_passes(g, getenv("XAFTER") ? getenv("XAFTER") : after_unrolling);
    copies_split_large(g);
}
