/* Lowering functions: their signatures, frames and returns.
 *
 * The calling convention: a scalar is passed and returned as itself. A record is passed as a pointer to a copy that the
 * caller has made. A small one is returned in registers, and a large one through a hidden pointer that comes before
 * all other parameters. Only kernels have a signature that others see.
 *
 * An SSA value is defined once, but a variable is assigned again and again. Memory has no such rule. So each variable
 * gets a stack slot (an `alloca`), a use of it is a load, and an assignment is a store:
 *
 *     int twice(int n) {          %n = alloca i32
 *                                 store i32 %0, ptr %n
 *         return n + n;           %1 = load i32, ptr %n   ...
 *
 * The first pass, SROA, turns the slots into values and places the phis, which spares a front end the building of SSA
 * form. Only a variable whose address is really needed stays in memory. */
#include "codegen/input/link.h"
#include "codegen/lower/checks.h"
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"
#include "codegen/ptx/target.h"

bool lower_returns_in_memory(Generator *g, const Type *result) {
    return type_is_aggregate(result) && !lower_record_type(g, result);
}

LLVMTypeRef lower_result_type(Generator *g, const Type *result) {
    if (!type_is_aggregate(result))
        return lower_value_type(g, result);
    if (lower_returns_in_memory(g, result))
        return g->void_type;
    return lower_record_type(g, result);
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

static LLVMTypeRef parameter_type(Generator *g, const Function *function, const Type *type) {
    if (function->is_kernel)
        return kernel_parameter_type(g, type);
    if (type_is_aggregate(type))
        return g->pointer;
    return lower_value_type(g, type);
}

/* How many of the LLVM function's parameters come before those of the source: the pointer for the result, or none. */
static unsigned hidden_parameter_count(Generator *g, const Function *function) {
    return lower_returns_in_memory(g, function->type->base) ? 1 : 0;
}

static LLVMTypeRef signature(Generator *g, const Function *function) {
    unsigned hidden = hidden_parameter_count(g, function);
    unsigned count = hidden + (unsigned)function->parameters.count;
    LLVMTypeRef *types = arena_alloc_array(&g->c->arena, count, sizeof *types);
    if (hidden)
        types[0] = g->pointer;
    for (size_t i = 0; i < function->parameters.count; i++)
        types[hidden + i] = parameter_type(g, function, function->parameters.items[i]->type);

    LLVMTypeRef result = lower_result_type(g, function->type->base);
    return LLVMFunctionType(result, types, count, false);
}

/* `byval` puts a record's bytes among the parameters, where the kernel reads them in place. */
static void pass_by_value(Generator *g, LLVMValueRef kernel, unsigned parameter, const Type *type) {
    LLVMAttributeIndex index = parameter + 1; // 0 is the result
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAttributeRef by_value = LLVMCreateTypeAttribute(g->context, kind, lower_memory_type(g, type));
    LLVMAddAttributeAtIndex(kernel, index, by_value);
    LLVMAddAttributeAtIndex(kernel, index, build_attribute(g, "align", type_alignment(type)));
}

/* The calling convention is all that makes a function a kernel: PTX's `.entry`, and not a `.func`. */
static void make_kernel(Generator *g, const Function *kernel, LLVMValueRef value) {
    LLVMSetFunctionCallConv(value, LLVMPTXKernelCallConv);
    target_set_launch_bounds(g, value, kernel->launch_bounds);
    for (unsigned i = 0; i < kernel->parameters.count; i++) {
        const Type *type = kernel->parameters.items[i]->type;
        if (type_is_aggregate(type))
            pass_by_value(g, value, i, type);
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
    LLVMSetLinkage(value, LLVMInternalLinkage); // like C's `static`: it can be dropped once each call is inlined
    if (function->inlining == INLINE_NEVER)
        build_function_attribute(g, value, "noinline");
    else if (function->is_library)
        build_function_attribute(g, value, "alwaysinline");
    else if (function->inlining == INLINE_ALWAYS)
        build_function_attribute(g, value, "inlinehint"); // inlining.c obeys it while the code stays a sane size
    return value;
}

/* Makes the variable's stack slot. */
static Place allocate_local(Generator *g, const Variable *variable) {
    LLVMTypeRef type = lower_memory_type(g, variable->type);
    LLVMValueRef slot = build_temporary(g, type, (unsigned)variable->alignment);
    if (variable->name)
        LLVMSetValueName2(slot, variable->name, strlen(variable->name));
    g->frame.locals[variable->index] = slot;
    return place_at(slot, variable->type);
}

/* C lets a function assign to its parameters, so each is a variable like any other, which starts as the argument. */
static void receive_parameter(Generator *g, const Variable *parameter, LLVMValueRef argument) {
    if (type_is_aggregate(parameter->type)) {
        g->frame.locals[parameter->index] = argument; // the caller's copy serves as the slot
        return;
    }
    Place place = allocate_local(g, parameter);
    if (!g->frame.function->is_kernel) {
        place_store(g, place, argument);
    } else if (type_is_pointer(parameter->type)) {
        // In the source a pointer may point anywhere, so it is held as a generic address.
        LLVMValueRef generic = LLVMBuildPointerCast(g->builder, argument, g->pointer, "");
        place_store(g, place, generic);
    } else {
        place_store_as(g, place, argument); // it comes in the form that it has in memory
    }
}

/* A library's class around one array, such as a wmma fragment, is as good as that array. */
static bool is_like_array(const Generator *g, const Type *type) {
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_ARRAY;
    const Record *record = type->record;
    bool is_one_array = record->fields.count == 1 && record->fields.items[0].type->kind == TYPE_ARRAY;
    return is_one_array && source_is_library(g->c, record->span) && !source_is_prelude(g->c, record->span);
}

/* LLVM may delete a branch on an uninitialised value, with all that follows it. So what will live in registers starts
 * as zero. Arrays are left alone: that would take time, and would hide their reads from the checker. */
static void create_local(Generator *g, const Variable *variable) {
    enum { LARGEST_ZEROED_RECORD = 64 };
    if (variable == g->frame.function->named_result) {
        g->frame.locals[variable->index] = LLVMGetParam(g->frame.value, 0);
        return;
    }
    Place place = allocate_local(g, variable);
    place.is_volatile = false;
    if (is_like_array(g, variable->type))
        checks_keep_in_memory(g, variable, place.address);
    else if (variable->type->kind != TYPE_RECORD)
        place_store_as(g, place, LLVMConstNull(lower_memory_type(g, variable->type)));
    else if (type_size(variable->type) <= LARGEST_ZEROED_RECORD)
        place_zero(g, place);
}

static void build_or_zero(Generator *g, const Expr *value, Place destination) {
    if (value)
        lower_into(g, value, destination);
    else
        place_zero(g, destination);
}

/* Evaluates what is returned, and gives the operand of the `ret`, or NULL if it has none. */
static LLVMValueRef lower_result(Generator *g, const Type *type, const Expr *value) {
    if (type->kind == TYPE_VOID) {
        if (value)
            lower_discard(g, value);
        return NULL;
    }
    if (g->frame.function->named_result) // it is there already
        return NULL;
    if (lower_returns_in_memory(g, type)) {
        LLVMValueRef hidden_pointer = LLVMGetParam(g->frame.value, 0);
        build_or_zero(g, value, place_at(hidden_pointer, type));
        return NULL;
    }
    if (type_is_aggregate(type)) {
        Place record = place_temporary(g, type);
        build_or_zero(g, value, record);
        return place_load_record(g, record);
    }
    if (!value)
        return LLVMConstNull(lower_value_type(g, type));
    return lower_scalar(g, value);
}

void lower_return(Generator *g, const Expr *value) {
    LLVMValueRef result = lower_result(g, g->frame.function->type->base, value);
    marks_leave(g, result);
    if (result)
        LLVMBuildRet(g->builder, result);
    else
        LLVMBuildRetVoid(g->builder);
    build_leave(g, NULL);
}

/* All slots are made in the entry block, whatever their scope: an `alloca` within a loop would take more of the stack
 * in each turn. Sema has already told the variables of one name apart. */
static void lower_prologue(Generator *g, const Function *function, LLVMValueRef value) {
    unsigned hidden = hidden_parameter_count(g, function);
    for (unsigned i = 0; i < function->parameters.count; i++) {
        LLVMValueRef argument = LLVMGetParam(value, hidden + i);
        receive_parameter(g, function->parameters.items[i], argument);
    }
    for (size_t i = function->parameters.count; i < function->locals.count; i++)
        create_local(g, function->locals.items[i]);
}

/* Control may not run off the end of a basic block, as it may off the end of a C function. */
static void return_at_closing_brace(Generator *g, const Stmt *body) {
    Span closing_brace = body->span;
    if (closing_brace.end > closing_brace.begin)
        closing_brace.begin = closing_brace.end - 1;
    lines_at(g, closing_brace);
    lower_return(g, NULL);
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
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(g->context, value, "entry");
    LLVMPositionBuilderAtEnd(g->builder, entry);
    lines_begin_function(g);

    lower_prologue(g, function, value);
    marks_enter(g);
    lower_statement(g, function->body);
    if (!build_is_unreachable(g))
        return_at_closing_brace(g, function->body);

    LLVMDeleteBasicBlock(g->frame.unreachable); // the empty block that follows the last `ret`
    LLVMClearInsertionPosition(g->builder);
}

LLVMValueRef lower_kernel_copy(Generator *g, const Function *kernel, const char *name) {
    LLVMValueRef value = declare(g, kernel, name);
    define(g, kernel, value);
    return value;
}

/* Everything is declared before anything is defined, since a body may call a function that comes later, or itself. */
void lower_program(Generator *g) {
    const FunctionVec *functions = &g->program->functions;
    variables_declare(g);
    g->functions = arena_alloc_array(&g->c->arena, functions->count, sizeof *g->functions);
    for (size_t i = 0; i < functions->count; i++) {
        const Function *function = functions->items[i];
        g->functions[i] = declare(g, function, function->link_name);
        link_describe(g, g->functions[i], function->linkage, function->source_name, function->span);
    }

    variables_initialize(g);
    for (size_t i = 0; i < functions->count; i++)
        if (functions->items[i]->linkage != LINKAGE_IMPORTED)
            define(g, functions->items[i], g->functions[i]);
}
