/* Lowering places: where an lvalue lies, how its type is held there, and the loading and storing of scalars.
 *
 * In `a[i] = a[i] + 1` the same text means two things: on the right a number, and on the left where to put one. Both
 * begin with the same address, and only the right side goes on to load from it. So to lower an lvalue is to compute its
 * address and no more. Whoever asked then loads, stores, or for `&` keeps the address itself. */
#include "codegen/lower/checks.h"
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* LLVM has fewer types than C. An integer has a width but no sign, since it is the operations that differ, and a
 * pointer does not say what it points to, since each load and store does. */
LLVMTypeRef lower_value_type(Generator *g, const Type *type) {
    if (type->kind == TYPE_VOID)
        return g->void_type;
    if (type->kind == TYPE_BOOL)
        return g->i1;
    if (type->kind == TYPE_FLOAT)
        return g->f32;
    if (type_is_floating(type))
        return g->f64;
    if (type_is_integer(type)) {
        unsigned bits = (unsigned)type_size(type) * 8;
        return LLVMIntTypeInContext(g->context, bits);
    }
    assert(!type_is_aggregate(type));
    return g->pointer;
}

LLVMTypeRef lower_memory_type(Generator *g, const Type *type) {
    if (type->kind == TYPE_ARRAY) {
        LLVMTypeRef element = lower_memory_type(g, type->base);
        return LLVMArrayType2(element, type->length);
    }
    if (type->kind == TYPE_RECORD) // sema has laid it out, so to LLVM it is only so many bytes
        return LLVMArrayType2(g->i8, type_size(type));

    LLVMTypeRef value = lower_value_type(g, type);
    if (value == g->i1) // a bool is one bit as a value, and a whole byte in memory
        return g->i8;
    return value;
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
    return bits & (~bits + 1); // the lowest bit that is set
}

Place place_within(Generator *g, Place whole, uint64_t offset, const Type *type) {
    LLVMValueRef address = build_offset(g, whole.address, offset);
    Place part = place_at(address, type);
    part.alignment = common_alignment(whole.alignment, offset);
    part.is_volatile |= whole.is_volatile;
    return part;
}

Place place_temporary(Generator *g, const Type *type) {
    LLVMTypeRef held = lower_memory_type(g, type);
    LLVMValueRef slot = build_temporary(g, held, (unsigned)type_alignment(type));
    return place_at(slot, type);
}

/* What a subscript counts from: an array that has decayed, or whatever a pointer points to. */
static Place lower_subscripted(Generator *g, const Expr *index, Use use) {
    const Expr *pointer = index->lhs;
    bool is_decayed_array = pointer->kind == EXPR_ADDRESS && pointer->lhs->type->kind == TYPE_ARRAY;
    if (is_decayed_array) // `a[i][j]` makes the same use of the row `a[i]` as of its element
        return lower_place(g, pointer->lhs, use);
    LLVMValueRef address = lower_scalar(g, pointer);
    return place_at(address, index->type);
}

/* `a[i]` lies i elements past a. */
static Place lower_index(Generator *g, const Expr *expr, Use use) {
    Place array = lower_subscripted(g, expr, use);
    LLVMValueRef index = lower_scalar(g, expr->rhs);
    lines_at(g, expr->span);
    if (use != USE_ADDRESS)
        checks_subscript(g, expr->subscript, index, use == USE_WRITE);
    marks_subscript(g, expr, index);

    LLVMValueRef address = lower_pointer_add(g, expr->type, array.address, index);
    Place element = place_at(address, expr->type);
    if (array.alignment < element.alignment) // in a packed record
        element.alignment = array.alignment;
    element.is_volatile |= array.is_volatile;
    return element;
}

/* `s.x` lies a constant number of bytes past s. */
static Place lower_field(Generator *g, const Expr *expr, Use use) {
    Place record = lower_place(g, expr->lhs, use);
    Place field = place_within(g, record, expr->field->offset, expr->type);
    if (expr->field->bit_width > 0)
        field.bit_field = expr->field;
    return field;
}

/* Gives a value an address, as a reference to it needs. */
static Place lower_temporary(Generator *g, const Expr *expr) {
    Place place = place_temporary(g, expr->type);
    lower_into(g, expr->lhs, place);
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
    switch (expr->kind) {
    case EXPR_VARIABLE: return place_at(variable_address(g, expr->variable), expr->type);
    case EXPR_DEREFERENCE: return place_at(lower_scalar(g, expr->lhs), expr->type); // the value of p is where *p is
    case EXPR_INDEX: return lower_index(g, expr, use);
    case EXPR_FIELD: return lower_field(g, expr, use);
    case EXPR_TEMPORARY: return lower_temporary(g, expr);
    case EXPR_ASSIGN:
    case EXPR_UPDATE: {
        LLVMValueRef unused;
        return lower_assignment(g, expr, &unused);
    }
    case EXPR_CONDITIONAL: {
        LLVMValueRef chosen = lower_conditional(g, expr, address_side, NULL);
        return place_at(chosen, expr->type);
    }
    case EXPR_COMMA: lower_discard(g, expr->lhs); return lower_place(g, expr->rhs, use);
    case EXPR_INITIALIZE: return lower_initialize(g, expr);
    case EXPR_LET: return place_at(lower_let(g, expr, NULL), expr->type);
    case EXPR_CLEANUP: return place_at(lower_cleanup(g, expr, NULL), expr->type);
    case EXPR_INTEGER: // values
    case EXPR_BOUND:
    case EXPR_REPEAT:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_LOAD:
    case EXPR_ADDRESS:
    case EXPR_CONVERT:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_AGGREGATE:
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_POISON: break;
    }
    UNREACHABLE();
}

/* An access says how its address is aligned, since a GPU faults on one that is wider than that allows. */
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

/* Memory has no address for a bit, so a bit-field is reached through its unit: an integer of just the bytes that hold
 * it, so that no access touches another field's. */
static LLVMTypeRef bit_field_unit(Generator *g, const Field *field) {
    uint64_t bits = align_up(field->bit_offset + field->bit_width, 8);
    return LLVMIntTypeInContext(g->context, (unsigned)bits);
}

/* Moves the field to the top of its unit and then to the bottom, which extends it by its sign. */
static LLVMValueRef extract_bit_field(Generator *g, Place place, LLVMValueRef unit) {
    LLVMTypeRef type = LLVMTypeOf(unit);
    unsigned spare_bits = LLVMGetIntTypeWidth(type) - place.bit_field->bit_width;
    unsigned bits_above = spare_bits - place.bit_field->bit_offset;
    bool is_signed = type_is_signed(place.type);
    LLVMOpcode shift_right = is_signed ? LLVMAShr : LLVMLShr;

    LLVMValueRef at_top = LLVMBuildShl(g->builder, unit, build_integer(type, bits_above), "");
    LLVMValueRef at_bottom = LLVMBuildBinOp(g->builder, shift_right, at_top, build_integer(type, spare_bits), "");
    return LLVMBuildIntCast2(g->builder, at_bottom, lower_value_type(g, place.type), is_signed, "");
}

/* unit = (unit & ~mask) | (value << offset & mask) */
static LLVMValueRef store_bit_field(Generator *g, Place place, LLVMValueRef value) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = bit_field_unit(g, place.bit_field);
    LLVMValueRef offset = build_integer(type, place.bit_field->bit_offset);
    LLVMValueRef ones = build_integer(type, UINT64_MAX >> (64 - place.bit_field->bit_width));
    LLVMValueRef mask = LLVMBuildShl(builder, ones, offset, "");

    LLVMValueRef resized = LLVMBuildIntCast2(builder, value, type, false, "");
    LLVMValueRef shifted = LLVMBuildShl(builder, resized, offset, "");
    LLVMValueRef new_bits = LLVMBuildAnd(builder, shifted, mask, "");

    // The other bits may be uninitialised, and must not make poison of these.
    LLVMValueRef old_unit = LLVMBuildFreeze(builder, place_load_as(g, place, type), "");
    LLVMValueRef other_bits = LLVMBuildAnd(builder, old_unit, LLVMBuildNot(builder, mask, ""), "");
    LLVMValueRef new_unit = LLVMBuildOr(builder, other_bits, new_bits, "");
    place_store_as(g, place, new_unit);
    return extract_bit_field(g, place, new_bits);
}

LLVMValueRef place_load(Generator *g, Place place) {
    if (place.bit_field) {
        LLVMValueRef unit = place_load_as(g, place, bit_field_unit(g, place.bit_field));
        return extract_bit_field(g, place, unit);
    }
    LLVMValueRef value = place_load_as(g, place, lower_memory_type(g, place.type));
    bool is_bool = lower_value_type(g, place.type) == g->i1;
    if (is_bool)
        return LLVMBuildICmp(g->builder, LLVMIntNE, value, LLVMConstNull(g->i8), "");
    return value;
}

LLVMValueRef place_store(Generator *g, Place place, LLVMValueRef value) {
    if (place.bit_field)
        return store_bit_field(g, place, value);
    LLVMValueRef held = value;
    bool is_bool = LLVMTypeOf(value) == g->i1;
    if (is_bool)
        held = LLVMBuildZExt(g->builder, value, g->i8, "");
    place_store_as(g, place, held);
    return value;
}
