/* A pipeline chosen for kernels. */
#include "codegen/passes.h"

#include "codegen/checks.h"
#include "codegen/inlining.h"
#include "codegen/target.h"
#include "codegen/twin.h"
#include <stdlib.h>

/* At every level: scalars go into registers, calls are inlined, and pointers get their address spaces. */
static const char preparation[] = "function(sroa<preserve-cfg>),always-inline,globaldce,"
                                  "function(sroa<preserve-cfg>,infer-address-spaces)";

static const char optimization[] =
    "function(early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,reassociate,"
    "loop-mssa(loop-rotate,licm),simplifycfg,loop(indvars,loop-deletion,loop-unroll-full),sroa,"
    "gvn,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg),globaldce";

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
}
