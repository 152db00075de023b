/* Lowering calls, by the convention that function.c describes, and printf. */
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* A record is passed as the address of the parameter, which the caller makes. */
static LLVMValueRef lower_argument(Generator *g, const Expr *argument) {
    if (!type_is_aggregate(argument->type))
        return lower_scalar(g, argument);
    if (argument->is_place)
        return lower_place(g, argument, USE_ADDRESS).address;
    Place parameter = place_temporary(g, argument->type);
    lower_into(g, argument, parameter);
    return parameter.address;
}

/* Evaluates a call's arguments, and leaves room for `reserved` more before them. */
static LLVMValueRef *lower_arguments(Generator *g, const Expr *call, unsigned reserved) {
    size_t count = call->arguments.count;
    LLVMValueRef *values = arena_alloc_array(&g->c->arena, reserved + count, sizeof *values);
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = call->is_right_to_left ? count - 1 - turn : turn;
        values[reserved + i] = lower_argument(g, call->arguments.items[i]);
    }
    lines_at(g, call->span);
    return values;
}

LLVMValueRef lower_call(Generator *g, const Expr *expr, const Place *destination) {
    LLVMValueRef callee = expr->function ? g->functions[expr->function->index] : lower_scalar(g, expr->lhs);

    // The place for a result and a constructor's `this` both come first.
    unsigned reserved = expr->kind == EXPR_CONSTRUCT || lower_returns_in_memory(g, expr->type) ? 1 : 0;
    unsigned count = reserved + (unsigned)expr->arguments.count;
    LLVMValueRef *arguments = lower_arguments(g, expr, reserved);
    if (reserved > 0)
        arguments[0] = destination->address;

    LLVMTypeRef result = reserved > 0 ? g->void_type : lower_result_type(g, expr->type);
    LLVMTypeRef type = expr->function ? LLVMGlobalGetValueType(callee) : build_call_type(g, result, arguments, count);
    LLVMValueRef call = LLVMBuildCall2(g->builder, type, callee, arguments, count, "");
    if (!expr->function)
        LLVMAddCallSiteAttribute(call, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                 build_attribute(g, "convergent", 0));
    if (destination && reserved == 0)
        place_store_record(g, *destination, call);
    marks_call(g, expr);
    return destination || result == g->void_type ? NULL : call;
}

LLVMValueRef lower_builtin(Generator *g, const Expr *expr) {
    return builtins_lower_call(g, expr, lower_arguments(g, expr, 0), (unsigned)expr->arguments.count);
}

/* The driver's vprintf takes the values in a buffer, each aligned to its size. */
LLVMValueRef build_printf(Generator *g, LLVMValueRef format, LLVMValueRef *values, unsigned count) {
    LLVMValueRef buffer = LLVMConstNull(g->pointer);
    if (count > 0) {
        LLVMTypeRef *types = arena_alloc_array(&g->c->arena, count, sizeof *types);
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(values[i]);
        LLVMTypeRef layout = LLVMStructTypeInContext(g->context, types, count, false);
        buffer = build_temporary(g, layout, sizeof(uint64_t));
        for (unsigned i = 0; i < count; i++)
            LLVMBuildStore(g->builder, values[i], LLVMBuildStructGEP2(g->builder, layout, buffer, i, ""));
    }
    LLVMValueRef arguments[] = {format, buffer};
    return build_external_call(g, "vprintf", g->i32, arguments, COUNT_OF(arguments));
}

LLVMValueRef lower_printf(Generator *g, const Expr *expr) {
    LLVMValueRef *arguments = lower_arguments(g, expr, 0);
    return build_printf(g, arguments[0], arguments + 1, (unsigned)expr->arguments.count - 1);
}
