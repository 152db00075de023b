/* Lowering values of record and array type, which are built in memory that their user provides. */
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"

/* An initializer with more constants than this is copied from a table, and not stored one by one. */
enum { MOST_STORED_CONSTANTS = 32, LARGEST_TABLE = 1 << 20 };

/* Counts the numbers that `expr` is made of. False if it holds anything else. */
static bool count_constants(const Expr *expr, uint64_t *count) {
    if (expr->kind != EXPR_AGGREGATE) {
        ++*count;
        return expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOATING;
    }
    for (size_t i = 0; i < expr->aggregate.parts.count; i++) {
        const Part *part = &expr->aggregate.parts.items[i];
        if (part->bit_field || !count_constants(part->value, count))
            return false;
    }
    return true;
}

static uint64_t floating_bits(const Expr *expr) {
    if (expr->type->kind == TYPE_FLOAT) {
        float number = (float)expr->floating;
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    uint64_t bits;
    memcpy(&bits, &expr->floating, sizeof bits);
    return bits;
}

static void write_constants(const Expr *expr, char *bytes) {
    uint64_t size = type_size(expr->type);
    if (expr->kind != EXPR_AGGREGATE) {
        uint64_t bits = expr->kind == EXPR_INTEGER ? expr->integer : floating_bits(expr);
        for (uint64_t i = 0; i < size && i < sizeof bits; i++)
            bytes[i] = (char)(bits >> 8 * i);
        return;
    }
    for (size_t i = 0; i < expr->aggregate.parts.count; i++) {
        const Part *part = &expr->aggregate.parts.items[i];
        for (uint64_t copy = 0; copy < part->count; copy++)
            write_constants(part->value, bytes + part->offset + copy * type_size(part->value->type));
    }
}

/* Where the array is never written, LLVM then reads the table itself, and no thread has a copy. */
static bool copy_from_table(Generator *g, const Expr *expr, Place destination) {
    uint64_t count = 0, size = type_size(expr->type);
    if (size > LARGEST_TABLE || !count_constants(expr, &count) || count <= MOST_STORED_CONSTANTS)
        return false;
    char *bytes = arena_alloc(&g->c->arena, size);
    write_constants(expr, bytes);
    LLVMValueRef data = LLVMConstStringInContext2(g->context, bytes, size, true);
    Place table = place_at(build_constant_data(g, "table", data, (unsigned)destination.alignment), expr->type);
    table.alignment = destination.alignment;
    place_copy(g, destination, table);
    return true;
}

static void lower_aggregate(Generator *g, const Expr *expr, Place destination) {
    if (copy_from_table(g, expr, destination))
        return;
    if (expr->aggregate.is_zeroed)
        place_zero(g, destination);
    for (size_t i = 0; i < expr->aggregate.parts.count; i++) {
        const Part *part = &expr->aggregate.parts.items[i];
        Place place = place_within(g, destination, part->offset, part->value->type);
        place.bit_field = part->bit_field;
        if (part->count == 1 && !part->index)
            lower_into(g, part->value, place);
        else if (part->count > 0)
            lower_repeated_part(g, part, place);
    }
}

static LLVMValueRef build_side(Generator *g, const Expr *side, const Place *destination) {
    lower_into(g, side, *destination);
    return NULL;
}

static LLVMValueRef copy_side(Generator *g, const Expr *place, const Place *destination) {
    if (place->kind == EXPR_CONDITIONAL)
        return lower_conditional(g, place, copy_side, destination);
    Place source = lower_place(g, place, USE_READ);
    lines_at(g, place->span);
    place_copy(g, *destination, source);
    return NULL;
}

void lower_into(Generator *g, const Expr *expr, Place destination) {
    if (!type_is_aggregate(expr->type)) {
        place_store(g, destination, lower_scalar(g, expr));
        return;
    }
    LLVMValueRef unused;
    switch (expr->kind) {
    case EXPR_LOAD: copy_side(g, expr->lhs, &destination); break;
    case EXPR_AGGREGATE: lower_aggregate(g, expr, destination); break;
    case EXPR_CALL:
    case EXPR_CONSTRUCT: lower_call(g, expr, &destination); break;
    case EXPR_CONVERT: lower_into(g, expr->lhs, destination); break; // only its qualifiers change
    case EXPR_ASSIGN: place_copy(g, destination, lower_assignment(g, expr, &unused)); break;
    case EXPR_CONDITIONAL: lower_conditional(g, expr, build_side, &destination); break;
    case EXPR_COMMA:
        lower_discard(g, expr->lhs);
        lower_into(g, expr->rhs, destination);
        break;
    case EXPR_LET: lower_let(g, expr, &destination); break;
    case EXPR_CLEANUP: lower_cleanup(g, expr, &destination); break;
    case EXPR_VARIABLE: // places and scalars
    case EXPR_INITIALIZE:
    case EXPR_BOUND:
    case EXPR_REPEAT:
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_TEMPORARY:
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_ADDRESS:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_UPDATE:
    case EXPR_POISON: UNREACHABLE();
    }
}
