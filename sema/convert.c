/* Implicit conversions. */
#include "sema/convert.h"

#include "sema/class.h"
#include "sema/constant.h"
#include "sema/node.h"

/* ---- From places to values ---- */

static Expr *decay(Sema *s, Expr *array) {
    Expr *pointer = node_new(s, EXPR_ADDRESS, type_pointer(s->c, array->type->base), array->span);
    pointer->lhs = node_materialize(s, array);
    return pointer;
}

Expr *convert_to_value(Sema *s, Expr *e) {
    if (e->type->kind == TYPE_ARRAY)
        return decay(s, e);
    if (!e->is_place)
        return e;
    if (!type_is_complete(e->type))
        return node_error(s, e->span, "cannot read a value of the incomplete type '%s'", sema_spell(s, e->type));
    if (e->type->kind == TYPE_RECORD)
        return class_copy(s, e);
    if (e->kind == EXPR_ASSIGN || e->kind == EXPR_UPDATE || e->kind == EXPR_COMMA || e->kind == EXPR_CONDITIONAL) {
        // `a = b = 0` does not read b back, and `c ? x : y` loads one of them rather than choosing an address.
        Expr *value = node_copy(s, e);
        value->is_place = false;
        value->type = type_unqualified(s->c, e->type);
        if (e->kind == EXPR_CONDITIONAL)
            value->lhs = convert_to_value(s, e->lhs);
        if (e->kind == EXPR_CONDITIONAL || e->kind == EXPR_COMMA)
            value->rhs = convert_to_value(s, e->rhs);
        return value;
    }
    Expr *load = node_load(s, e);
    const Variable *root = node_root_variable(e);
    // This is what lets a kernel use the host's `const int N = 256;`, which has no address on the device.
    Expr *folded = root && root->constant && !node_bit_field(e) ? constant_fold(s, load) : NULL;
    return folded ? folded : load;
}

/* ---- Arithmetic ---- */

static TypeKind promoted_kind(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return type->enumeration->promoted;
    return type->kind >= TYPE_BOOL && type->kind < TYPE_INT ? TYPE_INT : type->kind;
}

const Type *convert_promoted_type(const Expr *e) {
    const Field *bits = node_bit_field(e);
    if (bits && bits->bit_width <= 32 && e->type->kind != TYPE_ENUM)
        return type_basic(bits->bit_width < 32 || type_is_signed(e->type) ? TYPE_INT : TYPE_UINT);
    return type_basic(promoted_kind(e->type));
}

Expr *convert_promote(Sema *s, Expr *e) {
    return convert_scalar(s, e, convert_promoted_type(e));
}

const Type *convert_common_type(const Expr *a, const Expr *b) {
    const Type *x = convert_promoted_type(a), *y = convert_promoted_type(b);
    const Type *higher = x->kind > y->kind ? x : y, *lower = x->kind > y->kind ? y : x;
    // `long long` outranks `unsigned long`, but cannot hold all of its values.
    return higher->kind == TYPE_LLONG && lower->kind == TYPE_ULONG ? type_basic(TYPE_ULLONG) : higher;
}

static bool is_bool(const Type *type) {
    return (type->kind == TYPE_ENUM ? type->base : type)->kind == TYPE_BOOL;
}

static Conversion conversion_between(const Type *from, const Type *to) {
    if (is_bool(to))
        return is_bool(from)            ? CONVERT_NOTHING
               : type_is_integer(from)  ? CONVERT_INT_TO_BOOL
               : type_is_floating(from) ? CONVERT_FLOAT_TO_BOOL
                                        : CONVERT_POINTER_TO_BOOL;
    if (type_is_floating(from) && type_is_integer(to))
        return type_is_signed(to) ? CONVERT_FLOAT_TO_SINT : CONVERT_FLOAT_TO_UINT;
    if (type_is_integer(from) && type_is_floating(to))
        return type_is_signed(from) ? CONVERT_SINT_TO_FLOAT : CONVERT_UINT_TO_FLOAT;
    if (type_is_integer(from) != type_is_integer(to))
        return type_is_integer(to) ? CONVERT_POINTER_TO_INT : CONVERT_INT_TO_POINTER;
    if (type_size(from) == type_size(to) && !is_bool(from))
        return CONVERT_NOTHING;
    if (type_is_floating(from))
        return type_size(from) < type_size(to) ? CONVERT_FLOAT_EXTEND : CONVERT_FLOAT_TRUNCATE;
    if (type_size(from) > type_size(to))
        return CONVERT_TRUNCATE;
    return type_is_signed(from) ? CONVERT_SIGN_EXTEND : CONVERT_ZERO_EXTEND;
}

Expr *convert_scalar(Sema *s, Expr *e, const Type *type) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, e->span);
    if (type_equal_unqualified(e->type, type))
        return e;
    Conversion conversion = conversion_between(e->type, type);
    // Between pointers and integers, go by way of a 64-bit one.
    if (conversion == CONVERT_INT_TO_POINTER && type_size(e->type) < 8)
        e = convert_scalar(s, e, type_basic(TYPE_LONG));
    if (conversion == CONVERT_POINTER_TO_INT && type_size(type) < 8)
        return convert_scalar(s, convert_scalar(s, e, type_basic(TYPE_ULONG)), type);
    Expr *converted = node_new(s, EXPR_CONVERT, type_unqualified(s->c, type), e->span);
    converted->conversion = conversion;
    converted->lhs = e;
    return converted;
}

/* ---- Pointers ---- */

static bool is_null_constant(const Expr *e) {
    return e->type->kind == TYPE_NULLPTR ||
           (e->kind == EXPR_INTEGER && e->integer == 0 && e->type->kind >= TYPE_INT && e->type->kind <= TYPE_ULLONG);
}

bool convert_adds_qualifiers(const Type *from, const Type *to) {
    // [conv.qual]: `int **` becomes `const int *const *`, but not `const int **`.
    for (bool all_const = true;; from = from->base, to = to->base) {
        if (!type_has_qualifiers_of(to, from) || (!all_const && !type_has_qualifiers_of(from, to)))
            return false;
        if (!type_is_pointer(from) || !type_is_pointer(to))
            return type_equal_unqualified(from, to);
        all_const &= (to->qualifiers & QUALIFIER_CONST) != 0;
    }
}

const Type *convert_common_pointer(Sema *s, const Expr *a, const Expr *b) {
    if (is_null_constant(a) && (type_is_pointer(b->type) || b->type->kind == TYPE_NULLPTR))
        return b->type;
    if (is_null_constant(b) && (type_is_pointer(a->type) || a->type->kind == TYPE_NULLPTR))
        return a->type;
    if (!type_is_pointer(a->type) || !type_is_pointer(b->type))
        return NULL;
    const Type *x = a->type->base, *y = b->type->base;
    if (convert_adds_qualifiers(x, y) || convert_adds_qualifiers(y, x))
        return convert_adds_qualifiers(x, y) ? b->type : a->type;
    if (x->kind != TYPE_VOID && y->kind != TYPE_VOID && !type_equal_unqualified(x, y))
        return NULL;
    const Type *base = y->kind == TYPE_VOID ? y : x;
    return type_pointer(s->c, type_qualified(s->c, base, type_qualifiers(x) | type_qualifiers(y)));
}

/* ---- Ranking ---- */

static Match match_pointer(const Expr *e, const Type *pointee, const Type *to) {
    bool is_literal = e->kind == EXPR_VARIABLE && !e->variable->name && e->variable->is_read_only;
    if (convert_adds_qualifiers(pointee, to->base))
        return (Match){.rank = RANK_EXACT, .pointee = to->base};
    if (to->base->kind == TYPE_VOID && pointee->kind != TYPE_FUNCTION && type_has_qualifiers_of(to->base, pointee))
        return (Match){.rank = RANK_CONVERSION, .pointee = to->base};
    // nvcc also lets by `char *p = "text";`, and an `int **` as a `const int **`.
    bool is_tolerated =
        (is_literal && to->base->kind == TYPE_CHAR) ||
        (type_is_pointer(pointee) && type_is_pointer(to->base) && type_has_qualifiers_of(to->base, pointee) &&
         convert_adds_qualifiers(pointee->base, to->base->base));
    return (Match){.rank = is_tolerated ? RANK_CONVERSION : RANK_NONE};
}

static Match match_standard(const Expr *e, const Type *to) {
    const Type *from = e->type;
    bool is_pointer = from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY;
    if (is_pointer && type_is_pointer(to))
        return match_pointer(e, from->base, to);
    if (is_pointer)
        return (Match){.rank = to->kind == TYPE_BOOL ? RANK_CONVERSION : RANK_NONE, .pointer_to_bool = true};
    if (type_equal_unqualified(from, to) && from->kind != TYPE_VOID)
        return (Match){.rank = RANK_EXACT};
    if (type_is_pointer(to) || to->kind == TYPE_NULLPTR)
        return (Match){.rank = is_null_constant(e) ? RANK_CONVERSION : RANK_NONE};
    if (!type_is_arithmetic(from) || !type_is_arithmetic(to) || to->kind == TYPE_ENUM)
        return (Match){.rank = RANK_NONE};
    if (from->kind == TYPE_ENUM && from->enumeration->is_fixed && from->base->kind == to->kind)
        return (Match){.rank = RANK_UNDERLYING};
    bool promotes = promoted_kind(from) == to->kind || (from->kind == TYPE_FLOAT && to->kind == TYPE_DOUBLE);
    return (Match){.rank = promotes ? RANK_PROMOTION : RANK_CONVERSION};
}

static bool binds_directly(const Expr *e, const Type *referent) {
    return e->is_place && !node_bit_field(e) && type_equal_unqualified(e->type, referent);
}

static Match match_reference(Sema *s, Expr *e, const Type *reference, bool allow_user) {
    const Type *referent = reference->base;
    bool is_lvalue = e->is_place && !e->is_expiring;
    bool takes_rvalue =
        reference->is_rvalue || (type_qualifiers(referent) & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST;
    Match match = {.rank = RANK_NONE};
    if (binds_directly(e, referent)) {
        if (type_has_qualifiers_of(referent, e->type) && (is_lvalue ? !reference->is_rvalue : takes_rvalue))
            match.rank = RANK_EXACT;
    } else if (takes_rvalue) {
        match = convert_match(s, e, referent, allow_user);
    }
    match.referent = referent;
    match.binds_rvalue = reference->is_rvalue;
    return match;
}

Match convert_match(Sema *s, Expr *e, const Type *type, bool allow_user) {
    if (type->kind == TYPE_REFERENCE)
        return match_reference(s, e, type, allow_user);
    Match match = match_standard(e, type);
    if (match.rank == RANK_NONE && allow_user && (e->type->kind == TYPE_RECORD || type->kind == TYPE_RECORD))
        return class_match(s, e, type, false);
    return match;
}

/* The one with fewer qualifiers is better. */
static int compare_qualifiers(const Type *a, const Type *b) {
    if (!a || !b)
        return 0;
    return (int)convert_adds_qualifiers(b, a) - (int)convert_adds_qualifiers(a, b);
}

int convert_compare(Match a, Match b) {
    if (a.rank != b.rank)
        return a.rank < b.rank ? -1 : 1;
    if (a.rank == RANK_USER && (a.through != b.through || !a.through))
        return 0;
    if (a.afterwards != b.afterwards)
        return a.afterwards < b.afterwards ? -1 : 1;
    if (a.pointer_to_bool != b.pointer_to_bool)
        return a.pointer_to_bool ? 1 : -1;
    int order = compare_qualifiers(a.pointee, b.pointee);
    if (order == 0 && a.referent && b.referent && a.binds_rvalue != b.binds_rvalue)
        return a.binds_rvalue ? -1 : 1;
    return order ? order : compare_qualifiers(a.referent, b.referent);
}

/* ---- Converting ---- */

/* The end of the message for a conversion that does not exist. */
static const char *advice(const Expr *e, const Type *to) {
    const Type *from = e->type;
    bool is_pointer = from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY;
    if (to->kind == TYPE_REFERENCE && !e->is_place)
        return "; only a const reference can refer to a temporary value";
    if ((to->kind == TYPE_REFERENCE && type_equal_unqualified(from, to->base) && !to->is_rvalue) ||
        (is_pointer && type_is_pointer(to) && type_equal_unqualified(from->base, to->base)))
        return "; it would drop a qualifier";
    if (is_pointer && type_is_pointer(to) && from->base->kind == TYPE_VOID)
        return "; CUDA is C++, where this needs a cast";
    if (is_pointer && type_equal_unqualified(from->base, to))
        return "; did you mean to index it?";
    if (e->is_place && type_is_pointer(to) && type_equal_unqualified(from, to->base))
        return "; take its address with '&'";
    return to->kind == TYPE_ENUM || (from->kind == TYPE_ENUM && type_is_arithmetic(to)) ? "; it needs a cast" : "";
}

Expr *convert_implicitly(Sema *s, Expr *e, const Type *type, const char *purpose) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, e->span);
    Match match = convert_match(s, e, type, true);
    if (match.rank == RANK_NONE)
        return node_error(s, e->span, "cannot convert '%s' to '%s' in %s%s", sema_spell(s, e->type),
                          sema_spell(s, type), purpose, advice(e, type));
    if (type->kind == TYPE_REFERENCE) {
        if (!binds_directly(e, type->base) && type->base->kind != TYPE_ARRAY)
            e = convert_implicitly(s, e, type->base, purpose);
        // A reference to `a[i]` must refer to an element, so unlike `&a[i]` it keeps the check of its subscript.
        Expr *address = node_new(s, EXPR_ADDRESS, node_is_poison(e) ? e->type : node_held_type(s, type), e->span);
        address->lhs = node_materialize(s, e);
        return address;
    }
    if (match.rank == RANK_USER)
        return class_convert(s, e, type, match);
    e = convert_to_value(s, e);
    return type->kind == TYPE_RECORD ? e : convert_scalar(s, e, type);
}

Expr *convert_to_bool(Sema *s, Expr *e) {
    const Type *bool_type = type_basic(TYPE_BOOL);
    Match match = e->type->kind == TYPE_RECORD ? class_match(s, e, bool_type, true) : (Match){.rank = RANK_NONE};
    if (match.rank == RANK_USER)
        return class_convert(s, e, bool_type, match);
    if (e->type->kind == TYPE_NULLPTR)
        return convert_scalar(s, convert_to_value(s, e), bool_type);
    return convert_implicitly(s, e, bool_type, "a condition");
}
