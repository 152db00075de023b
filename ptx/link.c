/* What only the whole module shows: functions that are used but never defined, and the kernels that reach something
 * unsupported through their calls. */
#include "ptx/reader.h"

#include <string.h>

/* The functions that the driver supplies, with the sizes of their result and parameters. */
static const struct {
    char name[16];
    char result[2], params[6];
} system_calls[] = {
    {"vprintf", "4", "88"},
    {"malloc", "8", "8"},
    {"free", "", "8"},
    {"__assertfail", "", "88488"},
};

static bool has_sizes(const PtxVariable *const *list, uint32_t count, const char *sizes) {
    for (uint32_t i = 0; i < count; i++)
        if (!sizes[i] || list[i]->size != (uint64_t)(sizes[i] - '0'))
            return false;
    return !sizes[count];
}

static void check_undefined(Reader *r, Function *function) {
    const PtxFunction *f = &function->public;
    if (f->is_kernel)
        ptx_fail(r, f->span, "'%s' is declared but never defined", f->name);
    if (function->first_use.line == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(system_calls); i++) {
        if (strcmp(f->name, system_calls[i].name) != 0)
            continue;
        if (!has_sizes(f->results, f->result_count, system_calls[i].result) ||
            !has_sizes(f->params, f->param_count, system_calls[i].params))
            ptx_fail(r, f->span, "'%s' is not declared as the driver defines it", f->name);
        return;
    }
    if (strncmp(f->name, "cuda", 4) == 0 || strncmp(f->name, "__cuda", 6) == 0)
        ptx_refuse(r, function, function->first_use, "'%s' is not supported on the CPU device (the device runtime)",
                   f->name);
    else if (!f->unsupported)
        ptx_fail(r, function->first_use, "'%s' is declared but never defined", f->name);
}

static void inherit(Reader *r, FunctionVec *work, Function *caller, const Function *callee) {
    if (caller->public.unsupported)
        return;
    caller->public.unsupported = callee->public.unsupported;
    VEC_PUSH(&r->scratch, work, caller);
}

static void spread_refusals(Reader *r) {
    FunctionVec work = {0};
    for (size_t i = 0; i < r->functions.count; i++)
        if (r->functions.items[i]->public.unsupported)
            VEC_PUSH(&r->scratch, &work, r->functions.items[i]);
    bool reached_indirect_callers = false;
    while (work.count > 0) {
        const Function *callee = work.items[--work.count];
        for (size_t i = 0; i < callee->callers.count; i++)
            inherit(r, &work, callee->callers.items[i], callee);
        if (!callee->public.is_address_taken || reached_indirect_callers)
            continue;
        reached_indirect_callers = true;
        for (size_t i = 0; i < r->functions.count; i++)
            if (r->functions.items[i]->calls_indirectly)
                inherit(r, &work, r->functions.items[i], callee);
    }
}

void ptx_link(Reader *r) {
    const PtxFunction **functions = arena_alloc_array(r->arena, r->functions.count, sizeof *functions);
    for (size_t i = 0; i < r->functions.count; i++) {
        Function *function = r->functions.items[i];
        if (r->mode == PTX_READ_ALL && !function->public.is_defined)
            check_undefined(r, function);
        functions[i] = &function->public;
    }
    spread_refusals(r);
    r->module->functions = functions;
    r->module->function_count = (uint32_t)r->functions.count;
    r->module->variables = (const PtxVariable *const *)r->variables.items;
    r->module->variable_count = (uint32_t)r->variables.count;
}
