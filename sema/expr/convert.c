/* Implicit conversions. C does a great deal that the source does not show: it reads variables, turns arrays into
 * pointers, and widens numbers until they fit one another. Here each such step becomes a node, so that codegen never
 * has to compare two types. */
#include "sema/expr/convert.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/node.h"

/* ---- From places to values ----
 *
 * In `x = x + 1`, the left x means where x is and the right one what is there. So a variable's name stands for a place
 * (an lvalue), and wherever a value is needed, the lvalue conversion of C11 6.3.2.1p2 loads it. */

/* C11 6.3.2.1p3: an array is never loaded. It decays to the address of its first element. */
static Expr *decay(Sema *s, Expr *array) {
    const Type *type = type_pointer(s->c, array->type->base);
    Expr *pointer = node_new(s, EXPR_ADDRESS, type, array->span);
    pointer->lhs = node_materialize(s, array);
    return pointer;
}

/* Whether the node can yield a value just as well as a place. */
static bool yields_either(const Expr *e) {
    return e->kind == EXPR_ASSIGN || e->kind == EXPR_UPDATE || e->kind == EXPR_COMMA || e->kind == EXPR_CONDITIONAL;
}

/* So `a = b = 0` does not read b back, and `c ? x : y` loads one of them rather than choosing an address. */
static Expr *yield_value(Sema *s, const Expr *place) {
    Expr *value = node_copy(s, place);
    value->is_place = false;
    value->type = type_unqualified(s->c, place->type);
    if (place->kind == EXPR_CONDITIONAL)
        value->lhs = convert_to_value(s, place->lhs);
    if (place->kind == EXPR_CONDITIONAL || place->kind == EXPR_COMMA)
        value->rhs = convert_to_value(s, place->rhs);
    return value;
}

/* A constant is not loaded but replaced by its value. That is what lets a kernel use the host's `const int N = 256;`,
 * which has no address on the device. */
static Expr *load_scalar(Sema *s, Expr *place) {
    Expr *load = node_load(s, place);
    const Variable *root = node_root_variable(place);
    if (!root || !root->constant || node_bit_field(place))
        return load;
    Expr *folded = constant_fold(s, load);
    return folded ? folded : load;
}

Expr *convert_to_value(Sema *s, Expr *e) {
    if (e->type->kind == TYPE_ARRAY)
        return decay(s, e);
    if (!e->is_place)
        return e;
    if (!type_is_complete(e->type))
        return node_error(s, e->span, "cannot read a value of the incomplete type '%s'", sema_spell(s, e->type));
    if (e->type->kind == TYPE_RECORD)
        return class_copy(s, e, e->type);
    if (yields_either(e))
        return yield_value(s, e);
    return load_scalar(s, e);
}

Expr *convert_to_operand(Sema *s, Expr *e) {
    if (e->type->kind == TYPE_RECORD)
        return overload_to_scalar(s, e, false);
    return convert_to_value(s, e);
}

Expr *convert_to_integer(Sema *s, Expr *e) {
    if (e->type->kind == TYPE_RECORD)
        return overload_to_scalar(s, e, true);
    return convert_to_value(s, e);
}

/* ---- The type that two operands meet in ---- */

/* C11 6.3.1.1p2, the integer promotions: C computes in nothing narrower than an int. So two chars add up to an int,
 * and 200 + 100 is 300 even if both were unsigned chars. */
TypeKind convert_promoted_kind(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return type->enumeration->promoted;
    if (type->kind >= TYPE_BOOL && type->kind < TYPE_INT)
        return TYPE_INT;
    return type->kind;
}

const Type *convert_promoted_type(const Expr *e) {
    // A bit-field promotes by its width, not by its type: an int holds all the values of `unsigned flags : 3`.
    const Field *bits = node_bit_field(e);
    if (!bits || bits->bit_width > 32 || e->type->kind == TYPE_ENUM)
        return type_basic(convert_promoted_kind(e->type));
    bool fits_int = bits->bit_width < 32 || type_is_signed(e->type);
    return type_basic(fits_int ? TYPE_INT : TYPE_UINT);
}

Expr *convert_promote(Sema *s, Expr *e) {
    return convert_scalar(s, e, convert_promoted_type(e));
}

/* C11 6.3.1.8, the usual arithmetic conversions: promote both operands, and take the later of the two types in
 *
 *     int, unsigned, long, unsigned long, long long, unsigned long long, float, double
 *
 * which is the order of TypeKind. This is why `blockIdx.x * blockDim.x - 1` is unsigned, and why `-1 < 1u` is false. */
const Type *convert_common_type(const Expr *a, const Expr *b) {
    TypeKind x = convert_promoted_type(a)->kind;
    TypeKind y = convert_promoted_type(b)->kind;
    TypeKind higher = x > y ? x : y;
    TypeKind lower = x > y ? y : x;
    // The one exception: `long long` outranks `unsigned long`, but cannot hold all of its values.
    if (higher == TYPE_LLONG && lower == TYPE_ULONG)
        return type_basic(TYPE_ULLONG);
    return type_basic(higher);
}

static bool can_be_null(const Type *type) {
    return type_is_pointer(type) || type->kind == TYPE_NULLPTR;
}

const Type *convert_common_pointer(Sema *s, const Expr *a, const Expr *b) {
    if (match_is_null_constant(a) && can_be_null(b->type))
        return b->type;
    if (match_is_null_constant(b) && can_be_null(a->type))
        return a->type;
    if (!type_is_pointer(a->type) || !type_is_pointer(b->type))
        return NULL;

    const Type *x = a->type->base;
    const Type *y = b->type->base;
    if (match_adds_qualifiers(x, y))
        return b->type;
    if (match_adds_qualifiers(y, x))
        return a->type;

    // Each has a qualifier that the other lacks, or one is a `void *` or points to a base.
    const Type *pointee = NULL;
    if (y->kind == TYPE_VOID || match_is_reference_related(y, x))
        pointee = y;
    else if (x->kind == TYPE_VOID || match_is_reference_related(x, y))
        pointee = x;
    else
        return NULL;
    unsigned qualifiers = type_qualifiers(x) | type_qualifiers(y);
    return type_pointer(s->c, type_qualified(s->c, pointee, qualifiers));
}

/* ---- From one scalar to another ---- */

/* Under nvcc an `enum : bool` is none, but holds any byte that is cast to it. */
static bool is_bool(const Type *type) {
    return type->kind == TYPE_BOOL;
}

/* C11 6.3.1.2: a comparison with zero, and not a truncation. So 256 is true. */
static Conversion conversion_to_bool(const Type *from) {
    if (is_bool(from))
        return CONVERT_NOTHING;
    if (type_is_integer(from))
        return CONVERT_INT_TO_BOOL;
    if (type_is_floating(from))
        return CONVERT_FLOAT_TO_BOOL;
    return CONVERT_POINTER_TO_BOOL;
}

/* It is the source's sign that says how to widen: the char -1 becomes 0xffffffff even as an unsigned. */
static Conversion conversion_to_integer(const Type *from, const Type *to) {
    if (type_is_floating(from))
        return type_is_signed(to) ? CONVERT_FLOAT_TO_SINT : CONVERT_FLOAT_TO_UINT;
    if (!type_is_integer(from))
        return CONVERT_POINTER_TO_INT;
    if (type_size(from) > type_size(to))
        return CONVERT_TRUNCATE;
    if (type_size(from) == type_size(to) && !is_bool(from)) // a bool takes a byte, but has only one bit
        return CONVERT_NOTHING;
    return type_is_signed(from) ? CONVERT_SIGN_EXTEND : CONVERT_ZERO_EXTEND;
}

static Conversion conversion_to_floating(const Type *from, const Type *to) {
    if (type_is_integer(from))
        return type_is_signed(from) ? CONVERT_SINT_TO_FLOAT : CONVERT_UINT_TO_FLOAT;
    if (type_size(from) < type_size(to))
        return CONVERT_FLOAT_EXTEND;
    if (type_size(from) > type_size(to))
        return CONVERT_FLOAT_TRUNCATE;
    return CONVERT_NOTHING;
}

static Conversion conversion_between(const Type *from, const Type *to) {
    if (is_bool(to))
        return conversion_to_bool(from);
    if (type_is_integer(to))
        return conversion_to_integer(from, to);
    if (type_is_floating(to))
        return conversion_to_floating(from, to);
    return type_is_integer(from) ? CONVERT_INT_TO_POINTER : CONVERT_NOTHING;
}

Expr *convert_scalar(Sema *s, Expr *e, const Type *type) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, e->span);
    if (type_equal_unqualified(e->type, type))
        return e;

    // Between a pointer and a narrower integer, go by way of a 64-bit one.
    Conversion conversion = conversion_between(e->type, type);
    if (conversion == CONVERT_INT_TO_POINTER && type_size(e->type) < type_size(type))
        e = convert_scalar(s, e, type_basic(TYPE_LONG));
    if (conversion == CONVERT_POINTER_TO_INT && type_size(type) < type_size(e->type)) {
        Expr *address = convert_scalar(s, e, type_basic(TYPE_ULONG));
        return convert_scalar(s, address, type);
    }

    Expr *converted = node_new(s, EXPR_CONVERT, type_unqualified(s->c, type), e->span);
    converted->conversion = conversion;
    converted->lhs = e;
    return converted;
}

Expr *convert_standard(Sema *s, Expr *e, const Type *type) {
    const Record *from = type_is_pointer(e->type) ? e->type->base->record : NULL;
    const Record *to = type_is_pointer(type) ? type->base->record : NULL;
    if (!from || !to || from == to)
        return convert_scalar(s, e, type);
    class_check_base_access(s, to, from, e->span);
    return class_convert_pointer(s, e, type_unqualified(s->c, type));
}

/* ---- To the type of a variable, a parameter or a result ---- */

static const char *advice_for_pointer(const Type *pointee, const Type *to) {
    if (type_is_pointer(to) && type_equal_unqualified(pointee, to->base))
        return "; it would drop a qualifier";
    if (type_is_pointer(to) && pointee->kind == TYPE_VOID)
        return "; CUDA is C++, where this needs a cast";
    if (type_equal_unqualified(pointee, to))
        return "; did you mean to index it?";
    return NULL;
}

/* The end of the message for a conversion that does not exist. */
static const char *advice(const Expr *e, const Type *to) {
    const Type *from = e->type;
    if (to->kind == TYPE_REFERENCE && !e->is_place)
        return "; only a const reference can refer to a temporary value";
    if (to->kind == TYPE_REFERENCE && !to->is_rvalue && type_equal_unqualified(from, to->base))
        return "; it would drop a qualifier";
    if (from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY) {
        const char *text = advice_for_pointer(from->base, to);
        if (text)
            return text;
    }
    if (e->is_place && type_is_pointer(to) && type_equal_unqualified(from, to->base))
        return "; take its address with '&'";
    if (to->kind == TYPE_ENUM || (from->kind == TYPE_ENUM && type_is_arithmetic(to)))
        return "; it needs a cast";
    return "";
}

/* To nvcc, `make().n` is a value: a reference gets a copy of it, and does not keep the whole record alive. */
static bool is_scalar_of_temporary(const Expr *e) {
    if (e->kind != EXPR_FIELD || !type_is_scalar(e->type))
        return false;
    while (e->kind == EXPR_FIELD)
        e = e->lhs;
    return e->kind == EXPR_TEMPORARY;
}

/* A reference is a pointer that the source does not show, so binding one takes an address. */
static Expr *bind_reference(Sema *s, Expr *e, const Type *reference, const char *purpose) {
    const Type *referent = reference->base;
    if (referent->kind == TYPE_FUNCTION)
        return e;
    if (!match_is_reference_related(referent, e->type) || node_bit_field(e) || is_scalar_of_temporary(e)) {
        e = convert_implicitly(s, e, referent, purpose);
    } else if (e->type->record != referent->record) {
        class_check_base_access(s, referent->record, e->type->record, e->span);
        e = class_to_base(s, e, referent->record);
    }
    return node_reference_to(s, e, reference);
}

/* What is left once any constructor or conversion function has been called. */
static Expr *finish_conversion(Sema *s, Expr *e, const Type *type, const char *purpose) {
    if (node_is_poison(e))
        return e;
    if (type->kind == TYPE_REFERENCE)
        return bind_reference(s, e, type, purpose);
    if (type->kind == TYPE_RECORD && e->type->record != type->record) // only the base is copied: it is sliced
        return class_copy(s, e, type);
    Expr *value = convert_to_value(s, e);
    if (type->kind == TYPE_RECORD)
        return value;
    return convert_standard(s, value, type);
}

Expr *convert_implicitly(Sema *s, Expr *e, const Type *type, const char *purpose) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, e->span);
    Match match = match_conversion(s, e, type, true);
    if (match.rank == RANK_NONE && type->record && class_report_unread_constructor(s, type->record, e->span))
        return node_poison(s, e->span);
    if (match.rank == RANK_NONE)
        return node_error(s, e->span, "cannot convert '%s' to '%s' in %s%s", sema_spell(s, e->type),
                          sema_spell(s, type), purpose, advice(e, type));
    if (match.rank == RANK_USER)
        e = overload_convert(s, e, type, match);
    return finish_conversion(s, e, type, purpose);
}

Expr *convert_directly(Sema *s, Expr *e, const Type *type, const char *purpose) {
    if (e->type->kind == TYPE_NULLPTR && type->kind == TYPE_BOOL)
        return convert_scalar(s, convert_to_value(s, e), type);
    if (e->type->kind == TYPE_RECORD && type->kind != TYPE_REFERENCE) {
        Match match = overload_match_user(s, e, type, true);
        if (match.rank == RANK_USER)
            return finish_conversion(s, overload_convert(s, e, type, match), type, purpose);
    }
    return convert_implicitly(s, e, type, purpose);
}

/* [conv]p4: a condition is whatever `bool b(e);` takes. */
Expr *convert_to_bool(Sema *s, Expr *e) {
    return convert_directly(s, e, type_basic(TYPE_BOOL), "a condition");
}
