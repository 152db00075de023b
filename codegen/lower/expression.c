/* Lowering scalar expressions.
 *
 * LLVM IR is in SSA form: each instruction defines one value, once, and that value is the instruction itself. So to
 * lower an expression is to lower its operands, build one instruction from their values, and return it. There are no
 * registers to allocate. */
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* The PTX register behind threadIdx or one of its kin, with the values that CUDA allows along x, y and z. */
typedef struct SpecialRegister {
    const char *name;
    uint32_t least;
    uint32_t most[3];
} SpecialRegister;

static SpecialRegister special_register(SpecialKind kind) {
    switch (kind) {
    case SPECIAL_THREAD_IDX: return (SpecialRegister){"tid", 0, {1023, 1023, 63}};
    case SPECIAL_BLOCK_DIM: return (SpecialRegister){"ntid", 1, {1024, 1024, 64}};
    case SPECIAL_BLOCK_IDX: return (SpecialRegister){"ctaid", 0, {INT32_MAX - 1, 65534, 65534}};
    case SPECIAL_GRID_DIM: return (SpecialRegister){"nctaid", 1, {INT32_MAX, 65535, 65535}};
    }
    UNREACHABLE();
}

/* `threadIdx.x` is no variable in memory, but a register that the hardware fills, which an intrinsic reads. */
static LLVMValueRef lower_special(Generator *g, Special special) {
    SpecialRegister source = special_register(special.kind);
    char axis = "xyz"[special.axis];
    const char *name = arena_printf(&g->c->arena, "llvm.nvvm.read.ptx.sreg.%s.%c", source.name, axis);
    LLVMValueRef value = build_intrinsic(g, name, g->i32, NULL, 0);

    // Its range lets LLVM prove that index arithmetic does not wrap.
    LLVMValueRef first = build_integer(g->i32, source.least);
    LLVMValueRef past_last = build_integer(g->i32, source.most[special.axis] + 1);
    LLVMMetadataRef range[] = {LLVMValueAsMetadata(first), LLVMValueAsMetadata(past_last)};
    build_set_metadata(g, value, "range", LLVMMDNodeInContext2(g->context, range, COUNT_OF(range)));
    return value;
}

static LLVMValueRef lower_integer(Generator *g, const Expr *expr) {
    LLVMTypeRef type = lower_value_type(g, expr->type);
    if (type != g->pointer)
        return build_integer(type, expr->integer);
    LLVMValueRef address = build_integer(g->i64, expr->integer);
    return LLVMConstIntToPtr(address, type);
}

/* Three ways to lower a side of `?:`, for lower_conditional(). */
static LLVMValueRef scalar_side(Generator *g, const Expr *side, const Place *destination) {
    (void)destination;
    return lower_scalar(g, side);
}

static LLVMValueRef discarded_side(Generator *g, const Expr *side, const Place *destination) {
    (void)destination;
    lower_discard(g, side);
    return NULL;
}

/* Reads a place. `c ? x : y` is one too: to load within each branch lets x and y stay in registers, where a phi of
 * their addresses would keep them in memory. */
static LLVMValueRef load_side(Generator *g, const Expr *place, const Place *destination) {
    if (place->kind == EXPR_CONDITIONAL)
        return lower_conditional(g, place, load_side, destination);
    Place from = lower_place(g, place, USE_READ);
    lines_at(g, place->span);
    return place_load(g, from);
}

/* ---- Assignment ----
 *
 * The two sides of `=` are lowered differently: the right for its value, and the left for its address. C++17 evaluates
 * the right side first. */

/* `a[i++] += x` must step i once. So the place is found once, and both the load and the store use it. */
static Place lower_update(Generator *g, const Expr *expr, LLVMValueRef *value) {
    LLVMValueRef operand = NULL; // `++` and `--` have none
    if (expr->rhs)
        operand = lower_scalar(g, expr->rhs);
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lines_at(g, expr->lhs->span);
    LLVMValueRef old = place_load(g, place);

    // Sema has written the new value as an expression of these two: EXPR_OLD and EXPR_OPERAND.
    g->frame.old = old;
    g->frame.operand = operand;
    LLVMValueRef result = lower_scalar(g, expr->update.result);

    lines_at(g, expr->lhs->span);
    LLVMValueRef stored = place_store(g, place, result);
    marks_assignment(g, expr->lhs, place, stored);
    *value = expr->update.yields_old ? old : stored;
    return place;
}

static Place assign_scalar(Generator *g, const Expr *expr, LLVMValueRef *value) {
    LLVMValueRef rhs = lower_scalar(g, expr->rhs);
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lines_at(g, expr->lhs->span);
    *value = place_store(g, place, rhs);
    marks_assignment(g, expr->lhs, place, *value);
    return place;
}

/* A record is assigned by copying its bytes. */
static Place assign_record(Generator *g, const Expr *expr) {
    Place source;
    if (expr->rhs->kind == EXPR_LOAD) {
        source = lower_place(g, expr->rhs->lhs, USE_READ);
    } else {
        // A new value is built apart, since it may read the place that it replaces: `p = {p.y, p.x}`.
        source = place_temporary(g, expr->rhs->type);
        lower_into(g, expr->rhs, source);
    }
    Place place = lower_place(g, expr->lhs, USE_WRITE);
    lines_at(g, expr->lhs->span);
    place_copy(g, place, source);
    marks_assignment(g, expr->lhs, place, NULL);
    return place;
}

Place lower_assignment(Generator *g, const Expr *expr, LLVMValueRef *value) {
    if (expr->kind == EXPR_UPDATE)
        return lower_update(g, expr, value);
    if (!type_is_aggregate(expr->rhs->type))
        return assign_scalar(g, expr, value);
    *value = NULL;
    return assign_record(g, expr);
}

/* ---- Every kind of scalar ---- */

/* Lowering an operand moves the current line to that operand's, so each of these sets its own afterwards. */
static LLVMValueRef lower_unary_node(Generator *g, const Expr *expr) {
    LLVMValueRef operand = lower_scalar(g, expr->lhs);
    lines_at(g, expr->span);
    return lower_unary(g, expr, operand);
}

static LLVMValueRef lower_binary_node(Generator *g, const Expr *expr) {
    LLVMValueRef lhs = lower_scalar(g, expr->lhs);
    LLVMValueRef rhs = lower_scalar(g, expr->rhs);
    lines_at(g, expr->span);
    return lower_binary(g, expr, lhs, rhs);
}

static LLVMValueRef lower_conversion_node(Generator *g, const Expr *expr) {
    if (expr->conversion == CONVERT_TO_VOID) {
        lower_discard(g, expr->lhs);
        return NULL;
    }
    LLVMValueRef operand = lower_scalar(g, expr->lhs);
    lines_at(g, expr->span);
    return lower_conversion(g, expr, operand);
}

LLVMValueRef lower_scalar(Generator *g, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_INTEGER: return lower_integer(g, expr);
    case EXPR_FLOATING: return LLVMConstReal(lower_value_type(g, expr->type), expr->floating);
    case EXPR_SPECIAL: return lower_special(g, expr->special);
    case EXPR_FUNCTION: return g->functions[expr->function->index];
    case EXPR_LOAD: return load_side(g, expr->lhs, NULL);
    case EXPR_ADDRESS: return lower_place(g, expr->lhs, USE_ADDRESS).address;
    case EXPR_CONVERT: return lower_conversion_node(g, expr);
    case EXPR_UNARY: return lower_unary_node(g, expr);
    case EXPR_BINARY: return lower_binary_node(g, expr);
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR: return lower_logical(g, expr);
    case EXPR_CALL: return lower_call(g, expr, NULL);
    case EXPR_BUILTIN: return lower_builtin(g, expr);
    case EXPR_PRINTF: return lower_printf(g, expr);
    case EXPR_ASM: lower_assembly(g, expr); return NULL;
    case EXPR_OLD: return g->frame.old;
    case EXPR_OPERAND: return g->frame.operand;
    case EXPR_CONDITIONAL: return lower_conditional(g, expr, scalar_side, NULL);
    case EXPR_ASSIGN:
    case EXPR_UPDATE: {
        LLVMValueRef value = NULL;
        lower_assignment(g, expr, &value);
        return value;
    }
    case EXPR_COMMA: lower_discard(g, expr->lhs); return lower_scalar(g, expr->rhs);
    case EXPR_LET: return lower_let(g, expr, NULL);
    case EXPR_BOUND: return lower_bound(g, expr->binding);
    case EXPR_REPEAT: lower_repeat(g, expr); return NULL;
    case EXPR_CLEANUP: return lower_cleanup(g, expr, NULL);
    case EXPR_VARIABLE: // places, and values that are never scalars
    case EXPR_INITIALIZE:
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
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) {
        LLVMValueRef unused;
        lower_assignment(g, expr, &unused);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        lower_conditional(g, expr, discarded_side, NULL);
    } else if (expr->kind == EXPR_COMMA) {
        lower_discard(g, expr->lhs);
        lower_discard(g, expr->rhs);
    } else if (expr->is_place) {
        lower_place(g, expr, USE_ADDRESS); // `a[i++];` steps i, and reads nothing
    } else if (type_is_aggregate(expr->type)) {
        Place unused = place_temporary(g, expr->type);
        lower_into(g, expr, unused);
    } else {
        lower_scalar(g, expr);
    }
}
