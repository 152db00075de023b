/* Lowering functions: their signatures, frames and returns.
 *
 * A scalar is passed and returned as itself. A record is passed as a pointer to a copy that the caller has made. A
 * small one is returned in registers, and a large one through a pointer that comes before all other parameters. Only
 * kernels have a signature that others see. */
#include "codegen/checks.h"
#include "codegen/lines.h"
#include "codegen/lower.h"
#include "codegen/target.h"

bool lower_returns_in_memory(Generator *g, const Type *result) {
    return type_is_aggregate(result) && !lower_record_type(g, result);
}

LLVMTypeRef lower_result_type(Generator *g, const Type *result) {
    if (!type_is_aggregate(result))
        return lower_value_type(g, result);
    return lower_returns_in_memory(g, result) ? g->void_type : lower_record_type(g, result);
}

/* The host passes pointers to global memory alone. To say so here lets LLVM infer `ld.global`, and know that a
 * parameter never points to shared memory. */
static LLVMTypeRef kernel_parameter_type(Generator *g, const Type *type) {
    if (type_is_aggregate(type))
        return g->pointer;
    if (type_is_pointer(type) && type->base->kind != TYPE_FUNCTION)
        return LLVMPointerTypeInContext(g->context, ADDRESS_GLOBAL);
    return lower_memory_type(g, type);
}

static LLVMTypeRef signature(Generator *g, const Function *function) {
    LLVMTypeRef *types = arena_alloc_array(&g->c->arena, function->parameters.count + 1, sizeof *types);
    unsigned count = 0;
    if (lower_returns_in_memory(g, function->type->base))
        types[count++] = g->pointer;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Type *type = function->parameters.items[i]->type;
        if (function->is_kernel)
            types[count++] = kernel_parameter_type(g, type);
        else
            types[count++] = type_is_aggregate(type) ? g->pointer : lower_value_type(g, type);
    }
    return LLVMFunctionType(lower_result_type(g, function->type->base), types, count, false);
}

static void make_kernel(Generator *g, const Function *kernel, LLVMValueRef value) {
    LLVMSetFunctionCallConv(value, LLVMPTXKernelCallConv);
    target_set_launch_bounds(g, value, kernel->launch_bounds);

    // `byval` puts a record's bytes among the parameters, where the kernel reads them in place.
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < kernel->parameters.count; i++) {
        const Type *type = kernel->parameters.items[i]->type;
        if (!type_is_aggregate(type))
            continue;
        LLVMAddAttributeAtIndex(value, i + 1,
                                LLVMCreateTypeAttribute(g->context, by_value, lower_memory_type(g, type)));
        LLVMAddAttributeAtIndex(value, i + 1, build_attribute(g, "align", type_alignment(type)));
    }
}

static LLVMValueRef declare(Generator *g, const Function *function, const char *name) {
    LLVMValueRef value = LLVMAddFunction(g->module, name, signature(g, function));
    // Any function may hold a barrier, and so a call of it must not be copied into the branches before it.
    build_function_attribute(g, value, "convergent");
    build_function_attribute(g, value, "nounwind");
    // Otherwise LLVM would delete an access through a null pointer, which should fault as it does under nvcc.
    build_function_attribute(g, value, "null_pointer_is_valid");

    if (function->is_kernel) {
        make_kernel(g, function, value);
        return value;
    }
    LLVMSetLinkage(value, LLVMInternalLinkage);
    if (function->inlining == INLINE_NEVER)
        build_function_attribute(g, value, "noinline");
    else if (function->is_prelude)
        build_function_attribute(g, value, "alwaysinline");
    else if (function->inlining == INLINE_ALWAYS)
        build_function_attribute(g, value, "inlinehint"); // inlining.c obeys it while the code stays a sane size
    return value;
}

static Place allocate_local(Generator *g, const Variable *variable) {
    Place place = place_at(build_temporary(g, lower_memory_type(g, variable->type), (unsigned)variable->alignment),
                           variable->type);
    if (variable->name)
        LLVMSetValueName2(place.address, variable->name, strlen(variable->name));
    g->frame.locals[variable->index] = place.address;
    return place;
}

static void receive_parameter(Generator *g, const Variable *parameter, LLVMValueRef argument) {
    if (type_is_aggregate(parameter->type)) {
        g->frame.locals[parameter->index] = argument;
        return;
    }
    Place place = allocate_local(g, parameter);
    if (!g->frame.function->is_kernel)
        place_store(g, place, argument);
    else if (type_is_pointer(parameter->type))
        place_store(g, place, LLVMBuildPointerCast(g->builder, argument, g->pointer, ""));
    else
        place_store_as(g, place, argument);
}

/* LLVM may delete a branch on an uninitialised value, with all that follows it. So what will live in registers starts
 * as zero. Arrays are left alone: that would take time, and would hide their reads from the checker. */
static void create_local(Generator *g, const Variable *variable) {
    enum { LARGEST_ZEROED_RECORD = 64 };
    Place place = allocate_local(g, variable);
    place.is_volatile = false;
    if (variable->type->kind == TYPE_ARRAY)
        checks_keep_in_memory(g, variable, place.address);
    else if (variable->type->kind != TYPE_RECORD)
        place_store_as(g, place, LLVMConstNull(lower_memory_type(g, variable->type)));
    else if (type_size(variable->type) <= LARGEST_ZEROED_RECORD)
        place_zero(g, place);
}

void lower_return(Generator *g, const Expr *value) {
    const Type *type = g->frame.function->type->base;
    LLVMValueRef result = NULL;
    if (type->kind == TYPE_VOID) {
        if (value)
            lower_discard(g, value);
    } else if (type_is_aggregate(type)) {
        bool is_in_memory = lower_returns_in_memory(g, type);
        Place destination = is_in_memory ? place_at(LLVMGetParam(g->frame.value, 0), type) : place_temporary(g, type);
        if (value)
            lower_into(g, value, destination);
        else
            place_zero(g, destination);
        result = is_in_memory ? NULL : place_load_record(g, destination);
    } else {
        result = value ? lower_scalar(g, value) : LLVMConstNull(lower_value_type(g, type));
    }

    if (result)
        LLVMBuildRet(g->builder, result);
    else
        LLVMBuildRetVoid(g->builder);
    build_leave(g, NULL);
}

static void define(Generator *g, const Function *function, LLVMValueRef value) {
    Arena *arena = &g->c->arena;
    g->frame = (Frame){
        .function = function,
        .value = value,
        .locals = arena_alloc_array(arena, function->locals.count, sizeof(LLVMValueRef)),
        .labels = arena_alloc_array(arena, function->label_count, sizeof(LLVMBasicBlockRef)),
        .dynamic_shared = g->common_dynamic_shared,
    };
    LLVMPositionBuilderAtEnd(g->builder, LLVMAppendBasicBlockInContext(g->context, value, "entry"));
    lines_begin_function(g);

    unsigned first = lower_returns_in_memory(g, function->type->base) ? 1 : 0;
    for (unsigned i = 0; i < function->parameters.count; i++)
        receive_parameter(g, function->parameters.items[i], LLVMGetParam(value, first + i));
    for (size_t i = function->parameters.count; i < function->locals.count; i++)
        create_local(g, function->locals.items[i]);

    lower_statement(g, function->body);
    if (!build_is_unreachable(g)) {
        Span closing_brace = function->body->span;
        if (closing_brace.end > closing_brace.begin)
            closing_brace.begin = closing_brace.end - 1;
        lines_at(g, closing_brace);
        lower_return(g, NULL);
    }
    LLVMDeleteBasicBlock(g->frame.unreachable);
    LLVMClearInsertionPosition(g->builder);
}

LLVMValueRef lower_kernel_copy(Generator *g, const Function *kernel, const char *name) {
    LLVMValueRef value = declare(g, kernel, name);
    define(g, kernel, value);
    return value;
}

void lower_program(Generator *g) {
    const FunctionVec *functions = &g->program->functions;
    variables_declare(g);
    g->functions = arena_alloc_array(&g->c->arena, functions->count, sizeof *g->functions);
    for (size_t i = 0; i < functions->count; i++)
        g->functions[i] = declare(g, functions->items[i], functions->items[i]->link_name);
    variables_initialize(g);
    for (size_t i = 0; i < functions->count; i++)
        define(g, functions->items[i], g->functions[i]);
}
