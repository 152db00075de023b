/* Lowering the variables that are not local: shared, global, managed and constant. */
#include "codegen/input/link.h"
#include "codegen/lower/lower.h"
#include "codegen/ptx/target.h"

#include <stdlib.h>

enum { POINTER_SIZE = 8, DYNAMIC_SHARED_ALIGNMENT = 16 };

static AddressSpace address_space(Space space) {
    switch (space) {
    case SPACE_SHARED: return ADDRESS_SHARED;
    case SPACE_CONSTANT: return ADDRESS_CONSTANT;
    case SPACE_GLOBAL:
    case SPACE_MANAGED: return ADDRESS_GLOBAL;
    case SPACE_LOCAL:
    case SPACE_HOST: break;
    }
    UNREACHABLE();
}

static LLVMValueRef generic_address(Generator *g, const Variable *variable) {
    return LLVMConstAddrSpaceCast(g->variables[variable->index], g->pointer);
}

static LLVMValueRef relocated_address(Generator *g, const Relocation *relocation) {
    LLVMValueRef base =
        relocation->variable ? generic_address(g, relocation->variable) : g->functions[relocation->function->index];
    LLVMValueRef addend = LLVMConstInt(g->i64, (uint64_t)relocation->addend, true);
    return LLVMConstGEP2(g->i8, base, &addend, 1);
}

static int by_offset(const void *a, const void *b) {
    uint64_t first = ((const Relocation *)a)->offset, second = ((const Relocation *)b)->offset;
    return (first > second) - (first < second);
}

static LLVMValueRef bytes_between(Generator *g, const StaticData *data, uint64_t begin, uint64_t end) {
    return LLVMConstStringInContext2(g->context, (const char *)data->bytes + begin, end - begin, true);
}

/* Runs of bytes with addresses between them: <{ [4 x i8], ptr, [4 x i8] }>. A global's type is fixed when it is
 * declared, before all that it points to exists, and so this is first built with null for each address. */
static LLVMValueRef initial_value(Generator *g, const Variable *variable, bool with_addresses) {
    const StaticData *data = variable->data;
    uint64_t size = type_size(variable->type);
    size_t count = data->relocations.count;
    if (count == 0)
        return bytes_between(g, data, 0, size);

    Relocation *relocations = arena_copy(&g->c->arena, data->relocations.items, count * sizeof *relocations);
    qsort(relocations, count, sizeof *relocations, by_offset);
    ValueVec members = {0};
    uint64_t done = 0;
    for (const Relocation *relocation = relocations; relocation < relocations + count; relocation++) {
        if (relocation->offset > done)
            VEC_PUSH(&g->c->arena, &members, bytes_between(g, data, done, relocation->offset));
        VEC_PUSH(&g->c->arena, &members, with_addresses ? relocated_address(g, relocation) : LLVMConstNull(g->pointer));
        done = relocation->offset + POINTER_SIZE;
    }
    if (size > done)
        VEC_PUSH(&g->c->arena, &members, bytes_between(g, data, done, size));
    return LLVMConstStructInContext(g->context, members.items, (unsigned)members.count, true);
}

static LLVMValueRef declare(Generator *g, const Variable *variable) {
    LLVMValueRef initial = NULL;
    LLVMTypeRef type = lower_memory_type(g, variable->type);
    uint64_t alignment = variable->alignment;
    if (variable->is_dynamic) {
        type = LLVMArrayType2(g->i8, 0);
        alignment = alignment > DYNAMIC_SHARED_ALIGNMENT ? alignment : DYNAMIC_SHARED_ALIGNMENT;
    } else if (variable->space == SPACE_SHARED) {
        initial = LLVMGetUndef(type);
    } else {
        initial = variable->data ? initial_value(g, variable, false) : LLVMConstNull(type);
        type = LLVMTypeOf(initial);
    }

    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(g->module, type, variable->link_name, address_space(variable->space));
    LLVMSetAlignment(global, (unsigned)alignment);
    if (variable->is_dynamic || variable->linkage == LINKAGE_IMPORTED)
        return global;

    LLVMSetInitializer(global, initial);
    if (variable->is_exported)
        LLVMSetExternallyInitialized(global, true); // the host may have changed it by the time of a launch
    else
        LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetGlobalConstant(global, variable->is_read_only);
    if (variable->space == SPACE_MANAGED)
        target_annotate(g, global, "managed", 1);
    return global;
}

typedef struct DynamicSearch {
    Visitor visitor;
    const Variable *found;
} DynamicSearch;

static bool find_dynamic(Visitor *visitor, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE && expr->variable->is_dynamic)
        ((DynamicSearch *)visitor)->found = expr->variable;
    return true;
}

/* An `extern __shared__` array that some device function uses, or NULL. */
static const Variable *dynamic_shared_outside_kernels(const Program *program) {
    DynamicSearch search = {.visitor.expression = find_dynamic};
    for (size_t i = 0; i < program->functions.count && !search.found; i++)
        if (!program->functions.items[i]->is_kernel)
            program_visit_stmt(&search.visitor, program->functions.items[i]->body);
    return search.found;
}

void variables_declare(Generator *g) {
    const VariableVec *variables = &g->program->variables;
    g->variables = arena_alloc_array(&g->c->arena, variables->count, sizeof *g->variables);
    size_t dynamic_count = 0;
    for (size_t i = 0; i < variables->count; i++) {
        const Variable *variable = variables->items[i];
        g->variables[i] = declare(g, variable);
        link_describe(g, g->variables[i], variable->linkage, variable->source_name, variable->span);
        dynamic_count += variable->is_dynamic;
    }
    if (dynamic_count > 1)
        g->common_dynamic_shared = dynamic_shared_outside_kernels(g->program);
}

void variables_initialize(Generator *g) {
    for (size_t i = 0; i < g->program->variables.count; i++) {
        const Variable *variable = g->program->variables.items[i];
        if (variable->data && variable->data->relocations.count > 0)
            LLVMSetInitializer(g->variables[i], initial_value(g, variable, true));
    }
}

LLVMValueRef variable_address(Generator *g, const Variable *variable) {
    if (variable->space == SPACE_LOCAL)
        return g->frame.locals[variable->index];

    // All `extern __shared__` arrays start at one address, while LLVM holds that two globals never overlap. So one of
    // them stands for all that a kernel can reach: the first that it uses, unless a device function uses one.
    if (variable->is_dynamic) {
        if (!g->frame.dynamic_shared)
            g->frame.dynamic_shared = variable;
        LLVMValueRef global = g->variables[g->frame.dynamic_shared->index];
        if (LLVMGetAlignment(global) < variable->alignment)
            LLVMSetAlignment(global, (unsigned)variable->alignment);
        return generic_address(g, g->frame.dynamic_shared);
    }
    return generic_address(g, variable);
}
