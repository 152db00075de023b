/* On a GPU nearly every call is worth inlining: only then do pointers get their address space, and arguments stay in
 * registers. So in place of LLVM's cost model, which is slow and made for CPUs, each call is inlined unless it is
 * recursive or the code would grow so large that compiling it took more than linear time. */
#include "codegen/optimizer/pass.h"

/* In instructions before any pass, of which a line of source makes about twenty. */
enum {
    LARGEST_CALLEE = 6000,
    LARGEST_CALLER = 24000,
    LARGEST_FORCED_CALLER = 60000, // for a call of a `__forceinline__` function
    LARGEST_TRIVIAL_CALLEE = 60,   // no larger than a call, once it is optimised
};

enum { DEEPEST_INLINING = 12 }; // of calls within calls; each level copies all those below it again

typedef struct Measure {
    bool is_open; // its callees are being measured, so a call of it is recursive
    bool is_recursive;
    size_t size; // with all that is inlined into it
    unsigned depth;
} Measure;

typedef struct Planner {
    Generator *g;
    Map measures;
} Planner;

static bool should_inline(LLVMValueRef callee, const Measure *measure, size_t caller_size) {
    if (measure->is_recursive || function_has_attribute(callee, "noinline"))
        return false;
    if (measure->size <= LARGEST_TRIVIAL_CALLEE || function_has_attribute(callee, "alwaysinline"))
        return true;
    if (function_has_attribute(callee, "inlinehint"))
        return caller_size + measure->size <= LARGEST_FORCED_CALLER;
    return measure->depth < DEEPEST_INLINING && measure->size <= LARGEST_CALLEE &&
           caller_size + measure->size <= LARGEST_CALLER;
}

static void remark_on_call(Generator *g, LLVMValueRef call, const Measure *measure, bool is_inlined) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    const char *name = name_for_people(g, callee);
    if (!location_of(g, callee).path) // it is the library's
        return;
    if (is_inlined)
        remark(g, call, "'%s' is inlined", name);
    else if (measure->is_recursive)
        remark(g, call, "'%s' is not inlined, as it is recursive", name);
    else if (function_has_attribute(callee, "noinline"))
        remark(g, call, "'%s' is not inlined, as it is __noinline__", name);
    else
        remark(g, call, "'%s' is not inlined, as the code would grow too large", name);
}

static const Measure *plan(Planner *planner, LLVMValueRef function) {
    Generator *g = planner->g;
    Measure *measure = value_map_get(&planner->measures, function);
    if (measure) {
        measure->is_recursive |= measure->is_open;
        return measure;
    }
    measure = arena_alloc(&g->c->arena, sizeof *measure);
    value_map_put(&g->c->arena, &planner->measures, function, measure);

    measure->is_open = true;
    for (LLVMValueRef instruction = first_instruction(function); instruction;
         instruction = next_instruction(instruction)) {
        measure->size++;
        LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        const Measure *inner = plan(planner, callee);
        bool is_inlined = should_inline(callee, inner, measure->size);
        if (g->options->remarks)
            remark_on_call(g, instruction, inner, is_inlined);
        if (is_inlined) {
            LLVMAddCallSiteAttribute(instruction, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                     build_attribute(g, "alwaysinline", 0));
            measure->size += inner->size;
            if (measure->depth <= inner->depth)
                measure->depth = inner->depth + 1;
        }
    }
    measure->is_open = false;
    return measure;
}

/* It only marks them `alwaysinline`, for LLVM's pass of that name. */
void inlining_mark_calls(Generator *g) {
    Planner planner = {.g = g};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        plan(&planner, function);
}
