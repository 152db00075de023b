/* Lowering places: where an lvalue lies, how its type is held there, and the loading and storing of scalars. */
#include "codegen/checks.h"
#include "codegen/lines.h"
#include "codegen/lower.h"

LLVMTypeRef lower_value_type(Generator *g, const Type *type) {
    if (type->kind == TYPE_ENUM)
        type = type->base;
    if (type->kind == TYPE_VOID)
        return g->void_type;
    if (type->kind == TYPE_BOOL)
        return g->i1;
    if (type_is_floating(type))
        return type->kind == TYPE_FLOAT ? g->f32 : g->f64;
    if (type_is_integer(type))
        return LLVMIntTypeInContext(g->context, (unsigned)type_size(type) * 8);
    assert(!type_is_aggregate(type));
    return g->pointer;
}

/* Sema has laid each record out, so to LLVM it is only so many bytes. */
LLVMTypeRef lower_memory_type(Generator *g, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return LLVMArrayType2(lower_memory_type(g, type->base), type->length);
    if (type->kind == TYPE_RECORD)
        return LLVMArrayType2(g->i8, type_size(type));
    LLVMTypeRef value = lower_value_type(g, type);
    return value == g->i1 ? g->i8 : value;
}

Place place_at(LLVMValueRef address, const Type *type) {
    return (Place){
        .address = address,
        .type = type,
        .alignment = type_alignment(type),
        .is_volatile = type_qualifiers(type) & QUALIFIER_VOLATILE,
    };
}

/* The largest power of two that divides both. */
static uint64_t common_alignment(uint64_t alignment, uint64_t offset) {
    uint64_t bits = alignment | offset;
    return bits & (~bits + 1);
}

Place place_within(Generator *g, Place whole, uint64_t offset, const Type *type) {
    Place part = place_at(build_offset(g, whole.address, offset), type);
    part.alignment = common_alignment(whole.alignment, offset);
    part.is_volatile |= whole.is_volatile;
    return part;
}

Place place_temporary(Generator *g, const Type *type) {
    return place_at(build_temporary(g, lower_memory_type(g, type), (unsigned)type_alignment(type)), type);
}

static Place lower_index(Generator *g, const Expr *expr, Use use) {
    // `a[i][j]` makes the same use of the row `a[i]` as of its element.
    bool is_array = expr->lhs->kind == EXPR_ADDRESS && expr->lhs->lhs->type->kind == TYPE_ARRAY;
    Place array = is_array ? lower_place(g, expr->lhs->lhs, use) : place_at(lower_scalar(g, expr->lhs), expr->type);
    LLVMValueRef index = lower_scalar(g, expr->rhs);
    lines_at(g, expr->span);
    if (use != USE_ADDRESS)
        checks_subscript(g, expr->subscript, index, use == USE_WRITE);

    Place element = place_at(lower_pointer_add(g, expr->type, array.address, index), expr->type);
    if (array.alignment < element.alignment) // in a packed record
        element.alignment = array.alignment;
    element.is_volatile |= array.is_volatile;
    return element;
}

static Place lower_field(Generator *g, const Expr *expr, Use use) {
    Place place = place_within(g, lower_place(g, expr->lhs, use), expr->field->offset, expr->type);
    if (expr->field->bit_width > 0)
        place.bit_field = expr->field;
    return place;
}

static LLVMValueRef address_side(Generator *g, const Expr *side, const Place *destination) {
    (void)destination;
    Place place = lower_place(g, side, USE_ADDRESS);
    if (place.bit_field)
        generator_fail(g, "a conditional expression chooses between bit-fields");
    return place.address;
}

Place lower_place(Generator *g, const Expr *expr, Use use) {
    assert(expr->is_place);
    LLVMValueRef unused;
    Place place;
    switch (expr->kind) {
    case EXPR_VARIABLE: return place_at(variable_address(g, expr->variable), expr->type);
    case EXPR_DEREFERENCE: return place_at(lower_scalar(g, expr->lhs), expr->type);
    case EXPR_INDEX: return lower_index(g, expr, use);
    case EXPR_FIELD: return lower_field(g, expr, use);
    case EXPR_TEMPORARY:
        place = place_temporary(g, expr->type);
        lower_into(g, expr->lhs, place);
        return place;
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return lower_assignment(g, expr, &unused);
    case EXPR_CONDITIONAL: return place_at(lower_conditional(g, expr, address_side, NULL), expr->type);
    case EXPR_COMMA: lower_discard(g, expr->lhs); return lower_place(g, expr->rhs, use);
    default: UNREACHABLE(); // all other kinds are values
    }
}

LLVMValueRef place_load_as(Generator *g, Place place, LLVMTypeRef type) {
    LLVMValueRef load = LLVMBuildLoad2(g->builder, type, place.address, "");
    LLVMSetAlignment(load, (unsigned)place.alignment);
    LLVMSetVolatile(load, place.is_volatile);
    return load;
}

void place_store_as(Generator *g, Place place, LLVMValueRef value) {
    LLVMValueRef store = LLVMBuildStore(g->builder, value, place.address);
    LLVMSetAlignment(store, (unsigned)place.alignment);
    LLVMSetVolatile(store, place.is_volatile);
}

/* An integer of just the bytes that hold a bit-field, so that no access touches another field's. */
static LLVMTypeRef bit_field_unit(Generator *g, const Field *field) {
    return LLVMIntTypeInContext(g->context, (unsigned)align_up(field->bit_offset + field->bit_width, 8));
}

/* Moves the field to the top of its unit and then to the bottom, which extends it by its sign. */
static LLVMValueRef extract_bit_field(Generator *g, Place place, LLVMValueRef unit) {
    LLVMTypeRef type = LLVMTypeOf(unit);
    unsigned spare = LLVMGetIntTypeWidth(type) - place.bit_field->bit_width;
    bool is_signed = type_is_signed(place.type);
    LLVMValueRef bits = LLVMBuildShl(g->builder, unit, build_integer(type, spare - place.bit_field->bit_offset), "");
    bits = LLVMBuildBinOp(g->builder, is_signed ? LLVMAShr : LLVMLShr, bits, build_integer(type, spare), "");
    return LLVMBuildIntCast2(g->builder, bits, lower_value_type(g, place.type), is_signed, "");
}

static LLVMValueRef store_bit_field(Generator *g, Place place, LLVMValueRef value) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = bit_field_unit(g, place.bit_field);
    LLVMValueRef offset = build_integer(type, place.bit_field->bit_offset);
    LLVMValueRef mask =
        LLVMBuildShl(builder, build_integer(type, UINT64_MAX >> (64 - place.bit_field->bit_width)), offset, "");
    LLVMValueRef bits = LLVMBuildShl(builder, LLVMBuildIntCast2(builder, value, type, false, ""), offset, "");
    bits = LLVMBuildAnd(builder, bits, mask, "");

    // The other bits may be uninitialised, and must not make poison of these.
    LLVMValueRef others = LLVMBuildFreeze(builder, place_load_as(g, place, type), "");
    others = LLVMBuildAnd(builder, others, LLVMBuildNot(builder, mask, ""), "");
    place_store_as(g, place, LLVMBuildOr(builder, others, bits, ""));
    return extract_bit_field(g, place, bits);
}

LLVMValueRef place_load(Generator *g, Place place) {
    if (place.bit_field)
        return extract_bit_field(g, place, place_load_as(g, place, bit_field_unit(g, place.bit_field)));
    LLVMValueRef value = place_load_as(g, place, lower_memory_type(g, place.type));
    if (lower_value_type(g, place.type) == g->i1)
        return LLVMBuildICmp(g->builder, LLVMIntNE, value, LLVMConstNull(g->i8), "");
    return value;
}

LLVMValueRef place_store(Generator *g, Place place, LLVMValueRef value) {
    if (place.bit_field)
        return store_bit_field(g, place, value);
    place_store_as(g, place, LLVMTypeOf(value) == g->i1 ? LLVMBuildZExt(g->builder, value, g->i8, "") : value);
    return value;
}
