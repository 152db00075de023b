/* What each kernel uses, by the names in its body and in those of the functions that it can reach. */
#include "runtime/core/module/module.h"

#include <string.h>

/* A breadth-first walk of the call graph, from one kernel after another. */
typedef struct Walk {
    Arena scratch;
    MinicuKernel *kernel;
    bool has_launch_queue;
    VEC(const PtxFunction *) reached;
    const MinicuKernel **reached_from; // for each function, the latest kernel that reached it
} Walk;

static MinicuPlace place_of(const MinicuModule *module, const PtxMention *mention) {
    const PtxLocation *location = mention->location;
    if (!location)
        return (MinicuPlace){module->info.name, mention->span.line, 0};
    return (MinicuPlace){arena_strdup(module->arena, location->file), location->line, location->column};
}

static void add_constant_use(MinicuKernel *kernel, const Variable *variable, const PtxMention *mention) {
    for (size_t i = 0; i < kernel->constant_uses.count; i++)
        if (kernel->constant_uses.items[i].variable == variable)
            return;
    ConstantUse use = {variable, place_of(kernel->module, mention)};
    VEC_PUSH(kernel->module->arena, &kernel->constant_uses, use);
}

static bool is_launch_queue(const MinicuVariable *variable) {
    return strcmp(variable->source_name, MINICU_LAUNCH_QUEUE) == 0;
}

static void add_variable_use(MinicuKernel *kernel, const PtxMention *mention) {
    const Variable *variable = map_get(&kernel->module->variables_by_name, mention->variable->name);
    if (!variable)
        return;
    kernel->info.uses_dynamic_shared |= variable->info.is_dynamic;
    kernel->info.launches_kernels |= is_launch_queue(&variable->info);
    if (variable->info.space == MINICU_SPACE_CONSTANT && !variable->info.is_initialized)
        add_constant_use(kernel, variable, mention);
}

static void reach(Walk *walk, const PtxFunction *function) {
    if (walk->reached_from[function->index] == walk->kernel)
        return;
    walk->reached_from[function->index] = walk->kernel;
    VEC_PUSH(&walk->scratch, &walk->reached, function);
}

static void visit(Walk *walk, const PtxFunction *function) {
    walk->kernel->info.launches_kernels |= function->has_indirect_call && walk->has_launch_queue;
    walk->kernel->info.uses_1d_textures |= function->reads_1d_textures;
    walk->kernel->info.uses_2d_textures |= function->reads_2d_textures;
    walk->kernel->info.syncs_grid |= function->syncs_grid;
    for (uint32_t i = 0; i < function->mention_count; i++) {
        const PtxMention *mention = &function->mentions[i];
        if (mention->function)
            reach(walk, mention->function);
        else
            add_variable_use(walk->kernel, mention);
    }
}

void uses_find(MinicuModule *module, const PtxModule *ptx) {
    Walk walk = {0};
    walk.reached_from = arena_alloc_array(&walk.scratch, ptx->function_count, sizeof *walk.reached_from);
    for (size_t i = 0; i < module->variables.count; i++)
        walk.has_launch_queue |= is_launch_queue(&module->variables.items[i]->info);
    for (uint32_t i = 0; i < ptx->function_count; i++) {
        walk.kernel = map_get(&module->kernels_by_name, ptx->functions[i]->name);
        if (!walk.kernel || walk.kernel->is_twin)
            continue;
        walk.reached.count = 0;
        reach(&walk, ptx->functions[i]);
        for (size_t next = 0; next < walk.reached.count; next++)
            visit(&walk, walk.reached.items[next]);
    }
    arena_release(&walk.scratch);
}
