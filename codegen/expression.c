/* Lowering scalar expressions, and the forms that choose what is evaluated: &&, || and ?:. */
#include "codegen/lines.h"
#include "codegen/lower.h"

/* threadIdx and its kin. Their ranges let LLVM prove that index arithmetic does not wrap. */
static LLVMValueRef lower_special(Generator *g, Special special) {
    static const struct {
        const char *name;
        uint32_t least, most[3];
    } registers[] = {
        [SPECIAL_THREAD_IDX] = {"tid", 0, {1023, 1023, 63}},
        [SPECIAL_BLOCK_DIM] = {"ntid", 1, {1024, 1024, 64}},
        [SPECIAL_BLOCK_IDX] = {"ctaid", 0, {INT32_MAX - 1, 65534, 65534}},
        [SPECIAL_GRID_DIM] = {"nctaid", 1, {INT32_MAX, 65535, 65535}},
    };
    const char *name =
        arena_printf(&g->c->arena, "llvm.nvvm.read.ptx.sreg.%s.%c", registers[special.kind].name, "xyz"[special.axis]);
    LLVMValueRef value = build_intrinsic(g, name, g->i32, NULL, 0);
    LLVMMetadataRef range[] = {
        LLVMValueAsMetadata(build_integer(g->i32, registers[special.kind].least)),
        LLVMValueAsMetadata(build_integer(g->i32, registers[special.kind].most[special.axis] + 1)),
    };
    build_set_metadata(g, value, "range", LLVMMDNodeInContext2(g->context, range, COUNT_OF(range)));
    return value;
}

static LLVMValueRef lower_integer(Generator *g, const Expr *expr) {
    LLVMTypeRef type = lower_value_type(g, expr->type);
    if (type != g->pointer)
        return build_integer(type, expr->integer);
    return LLVMConstIntToPtr(build_integer(g->i64, expr->integer), type);
}

/* A little arithmetic on registers, which cannot fault and has no effect. */
static bool is_harmless(const Expr *expr, unsigned depth) {
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOATING || expr->kind == EXPR_SPECIAL)
        return true;
    if (expr->kind == EXPR_LOAD)
        return expr->lhs->kind == EXPR_VARIABLE && expr->lhs->variable->space == SPACE_LOCAL &&
               !(expr->lhs->type->qualifiers & QUALIFIER_VOLATILE);
    if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_UNARY)
        return is_harmless(expr->lhs, depth);
    if (expr->kind != EXPR_BINARY || depth == 0)
        return false;
    Binary binary = expr->binary;
    bool divides = binary == BINARY_SINT_DIVIDE || binary == BINARY_SINT_REMAINDER || binary == BINARY_UINT_DIVIDE ||
                   binary == BINARY_UINT_REMAINDER || binary == BINARY_FLOAT_DIVIDE;
    return !divides && is_harmless(expr->lhs, depth - 1) && is_harmless(expr->rhs, depth - 1);
}

void lower_loop_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    enum { DEEPEST_HARMLESS = 3 };
    if (!generator_optimizes(g) || expr->kind != EXPR_LOGICAL_AND || !is_harmless(expr->rhs, DEEPEST_HARMLESS)) {
        lower_condition(g, expr, if_true, if_false);
        return;
    }
    LLVMValueRef lhs = lower_scalar(g, expr->lhs);
    LLVMValueRef rhs = lower_scalar(g, expr->rhs);
    lines_at(g, expr->span);
    // Unlike an `and`, a `select` ignores an overflow on the side that C would not have evaluated.
    LLVMBuildCondBr(g->builder, LLVMBuildSelect(g->builder, lhs, rhs, LLVMConstNull(g->i1), ""), if_true, if_false);
}

void lower_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    if (expr->kind == EXPR_LOGICAL_AND || expr->kind == EXPR_LOGICAL_OR) {
        bool is_and = expr->kind == EXPR_LOGICAL_AND;
        LLVMBasicBlockRef undecided = build_new_block(g, is_and ? "and" : "or");
        lower_condition(g, expr->lhs, is_and ? undecided : if_true, is_and ? if_false : undecided);
        build_enter_block(g, undecided);
        lower_condition(g, expr->rhs, if_true, if_false);
    } else if (expr->kind == EXPR_UNARY && expr->unary == UNARY_NOT) {
        lower_condition(g, expr->lhs, if_false, if_true);
    } else {
        LLVMValueRef value = lower_scalar(g, expr);
        lines_at(g, expr->span);
        LLVMBuildCondBr(g->builder, value, if_true, if_false);
    }
}

/* The value that came by whichever of two blocks led to the open one. */
static LLVMValueRef merge(Generator *g, LLVMValueRef values[2], LLVMBasicBlockRef blocks[2]) {
    LLVMValueRef phi = LLVMBuildPhi(g->builder, LLVMTypeOf(values[0]), "");
    LLVMAddIncoming(phi, values, blocks, 2);
    return phi;
}

static LLVMValueRef lower_logical(Generator *g, const Expr *expr) {
    bool is_and = expr->kind == EXPR_LOGICAL_AND;
    LLVMBasicBlockRef undecided = build_new_block(g, is_and ? "and" : "or");
    LLVMBasicBlockRef end = build_new_block(g, is_and ? "and.end" : "or.end");
    LLVMValueRef values[2] = {build_integer(g->i1, !is_and)};
    LLVMBasicBlockRef blocks[2];

    LLVMValueRef first = lower_scalar(g, expr->lhs);
    lines_at(g, expr->span);
    blocks[0] = LLVMGetInsertBlock(g->builder);
    LLVMBuildCondBr(g->builder, first, is_and ? undecided : end, is_and ? end : undecided);
    build_enter_block(g, undecided);
    values[1] = lower_scalar(g, expr->rhs);
    blocks[1] = LLVMGetInsertBlock(g->builder);
    build_enter_block(g, end);
    return merge(g, values, blocks);
}

LLVMValueRef lower_conditional(Generator *g, const Expr *expr, SideLowering *lower_side, const Place *destination) {
    const Expr *sides[] = {expr->lhs, expr->rhs};
    LLVMBasicBlockRef blocks[] = {build_new_block(g, "select.true"), build_new_block(g, "select.false")};
    LLVMBasicBlockRef end = build_new_block(g, "select.end");
    LLVMValueRef values[2];

    lower_condition(g, expr->condition, blocks[0], blocks[1]);
    for (size_t i = 0; i < 2; i++) {
        build_jump_and_enter(g, end, blocks[i]);
        values[i] = lower_side(g, sides[i], destination);
        blocks[i] = LLVMGetInsertBlock(g->builder);
    }
    build_enter_block(g, end);
    return values[0] && values[1] ? merge(g, values, blocks) : NULL;
}

static LLVMValueRef scalar_side(Generator *g, const Expr *side, const Place *destination) {
    (void)destination;
    return lower_scalar(g, side);
}

static LLVMValueRef discarded_side(Generator *g, const Expr *side, const Place *destination) {
    (void)destination;
    lower_discard(g, side);
    return NULL;
}

/* `c ? x : y` is a place. To load within each branch keeps x and y in registers, where their addresses would not. */
static LLVMValueRef load_side(Generator *g, const Expr *place, const Place *destination) {
    if (place->kind == EXPR_CONDITIONAL)
        return lower_conditional(g, place, load_side, destination);
    Place from = lower_place(g, place, USE_READ);
    lines_at(g, place->span);
    return place_load(g, from);
}

static Place lower_update(Generator *g, const Expr *expr, LLVMValueRef *value) {
    LLVMValueRef operand = expr->rhs ? lower_scalar(g, expr->rhs) : NULL;
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lines_at(g, expr->lhs->span);
    LLVMValueRef old = place_load(g, place);

    g->frame.old = old;
    g->frame.operand = operand;
    LLVMValueRef result = lower_scalar(g, expr->update.result);
    lines_at(g, expr->lhs->span);
    result = place_store(g, place, result);
    *value = expr->update.yields_old ? old : result;
    return place;
}

/* C++17 evaluates the right side of an assignment first. */
Place lower_assignment(Generator *g, const Expr *expr, LLVMValueRef *value) {
    if (expr->kind == EXPR_UPDATE)
        return lower_update(g, expr, value);

    if (!type_is_aggregate(expr->rhs->type)) {
        LLVMValueRef result = lower_scalar(g, expr->rhs);
        Place place = lower_place(g, expr->lhs, USE_WRITE);
        lines_at(g, expr->lhs->span);
        *value = place_store(g, place, result);
        return place;
    }

    // A new value is built apart, since it may read the place that it replaces: `p = {p.y, p.x}`.
    Place source;
    if (expr->rhs->kind == EXPR_LOAD) {
        source = lower_place(g, expr->rhs->lhs, USE_READ);
    } else {
        source = place_temporary(g, expr->rhs->type);
        lower_into(g, expr->rhs, source);
    }
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lines_at(g, expr->lhs->span);
    place_copy(g, place, source);
    *value = NULL;
    return place;
}

static LLVMValueRef lower_operation(Generator *g, const Expr *expr) {
    LLVMValueRef lhs = lower_scalar(g, expr->lhs);
    LLVMValueRef rhs = expr->kind == EXPR_BINARY ? lower_scalar(g, expr->rhs) : NULL;
    lines_at(g, expr->span);
    if (expr->kind == EXPR_BINARY)
        return lower_binary(g, expr, lhs, rhs);
    return expr->kind == EXPR_UNARY ? lower_unary(g, expr, lhs) : lower_conversion(g, expr, lhs);
}

LLVMValueRef lower_scalar(Generator *g, const Expr *expr) {
    LLVMValueRef value = NULL;
    switch (expr->kind) {
    case EXPR_INTEGER: return lower_integer(g, expr);
    case EXPR_FLOATING: return LLVMConstReal(lower_value_type(g, expr->type), expr->floating);
    case EXPR_SPECIAL: return lower_special(g, expr->special);
    case EXPR_FUNCTION: return g->functions[expr->function->index];
    case EXPR_LOAD: return load_side(g, expr->lhs, NULL);
    case EXPR_ADDRESS: return lower_place(g, expr->lhs, USE_ADDRESS).address;
    case EXPR_CONVERT:
        if (expr->conversion != CONVERT_TO_VOID)
            return lower_operation(g, expr);
        lower_discard(g, expr->lhs);
        return NULL;
    case EXPR_UNARY:
    case EXPR_BINARY: return lower_operation(g, expr);
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR: return lower_logical(g, expr);
    case EXPR_CALL: return lower_call(g, expr, NULL);
    case EXPR_BUILTIN: return lower_builtin(g, expr);
    case EXPR_PRINTF: return lower_printf(g, expr);
    case EXPR_OLD: return g->frame.old;
    case EXPR_OPERAND: return g->frame.operand;
    case EXPR_ASSIGN:
    case EXPR_UPDATE: lower_assignment(g, expr, &value); return value;
    case EXPR_CONDITIONAL: return lower_conditional(g, expr, scalar_side, NULL);
    case EXPR_COMMA: lower_discard(g, expr->lhs); return lower_scalar(g, expr->rhs);
    case EXPR_VARIABLE: // places, and values that are never scalars
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_TEMPORARY:
    case EXPR_AGGREGATE:
    case EXPR_CONSTRUCT:
    case EXPR_POISON: break;
    }
    UNREACHABLE();
}

void lower_discard(Generator *g, const Expr *expr) {
    LLVMValueRef unused;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) {
        lower_assignment(g, expr, &unused);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        lower_conditional(g, expr, discarded_side, NULL);
    } else if (expr->kind == EXPR_COMMA) {
        lower_discard(g, expr->lhs);
        lower_discard(g, expr->rhs);
    } else if (expr->is_place) {
        lower_place(g, expr, USE_ADDRESS);
    } else if (type_is_aggregate(expr->type)) {
        lower_into(g, expr, place_temporary(g, expr->type));
    } else {
        lower_scalar(g, expr);
    }
}
