/* Casts. C has one, which does whatever it takes. C++ splits that into three, and [expr.cast] defines C's as the first
 * of them that works:
 *
 *     const_cast          drops a qualifier
 *     static_cast         does an implicit conversion, or undoes one
 *     reinterpret_cast    keeps the bits of an address, and changes their type */
#include "sema/expr/cast.h"

#include "sema/cxx/cxx.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

static const char *cast_name(AstCast style) {
    switch (style) {
    case AST_CAST_C: return "cast";
    case AST_CAST_STATIC: return "static_cast";
    case AST_CAST_REINTERPRET: return "reinterpret_cast";
    case AST_CAST_CONST: return "const_cast";
    }
    UNREACHABLE();
}

static Expr *refuse(Sema *s, const Expr *e, const Type *type, AstCast style, Span span) {
    return node_error(s, span, "cannot %s '%s' to '%s'", cast_name(style), sema_spell(s, e->type), sema_spell(s, type));
}

static bool may_convert(AstCast style) {
    return style == AST_CAST_C || style == AST_CAST_STATIC;
}

/* ---- Addresses ---- */

static bool differ_in_qualifiers_alone(const Type *a, const Type *b) {
    if (type_is_pointer(a) && type_is_pointer(b))
        return differ_in_qualifiers_alone(a->base, b->base);
    return type_equal_unqualified(a, b);
}

/* Whether the cast takes the address of a `from` to that of a `to`, and leaves it as it is. */
static bool allows_same_address(const Type *from, const Type *to, AstCast style) {
    bool has_void = from->kind == TYPE_VOID || to->kind == TYPE_VOID;
    switch (style) {
    case AST_CAST_C: return true;
    case AST_CAST_CONST: return differ_in_qualifiers_alone(from, to);
    case AST_CAST_REINTERPRET: return type_has_qualifiers_of(to, from);
    case AST_CAST_STATIC: return match_adds_qualifiers(from, to) || (has_void && type_has_qualifiers_of(to, from));
    }
    UNREACHABLE();
}

/* Whether the cast goes from a class to its base or back, which may move the address. Only C's ignores access. */
static bool goes_along_bases(Sema *s, const Type *from, const Type *to, AstCast style, Span span) {
    if (!may_convert(style) || !from->record || !to->record)
        return false;
    bool goes_up = class_is_base_of(to->record, from->record);
    if (!goes_up && !class_is_base_of(from->record, to->record))
        return false;
    if (style == AST_CAST_C)
        return true;
    class_check_base_access(s, goes_up ? to->record : from->record, goes_up ? from->record : to->record, span);
    return type_has_qualifiers_of(to, from);
}

/* ---- To a reference ---- */

/* The pointer that the reference would hold, or NULL if this cast cannot make one. */
static Expr *referred_address(Sema *s, Expr *e, const Type *reference, AstCast style, Span span) {
    const Type *referent = reference->base;
    const Type *pointer = node_held_type(s, reference);
    bool has_address = e->is_place ? !node_bit_field(e) : e->type->record && match_takes_rvalue(reference);
    if (has_address && goes_along_bases(s, e->type, referent, style, span)) {
        if (class_is_base_of(referent->record, e->type->record))
            return node_reference_to(s, class_to_base(s, e, referent->record), reference);
        return class_convert_pointer(s, node_reference_to(s, e, type_reference(s->c, e->type, false)), pointer);
    }

    bool is_same = has_address && type_equal_unqualified(e->type, referent);
    if (!is_same && may_convert(style) && match_conversion(s, e, reference, true).rank != RANK_NONE)
        return convert_implicitly(s, e, reference, "a cast");
    if (!has_address || !allows_same_address(e->type, referent, style))
        return NULL;
    if (style == AST_CAST_STATIC && e->is_expiring && !match_takes_rvalue(reference))
        sema_tolerate(s, span, "casting an rvalue to an lvalue");
    if (is_same)
        return node_reference_to(s, e, reference);
    return convert_scalar(s, node_address(s, node_materialize(s, e)), pointer);
}

static Expr *cast_to_reference(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    Expr *pointer = referred_address(s, e, type, style, span);
    if (!pointer)
        return refuse(s, e, type, style, span);
    Expr *place = node_follow_result(s, pointer, type); // to make it expiring is all that std::move does
    place->span = span;
    return place;
}

/* ---- To a value ---- */

static bool is_number(const Type *type) {
    return type_is_integer(type) || type_is_floating(type);
}

static bool allows_scalars(const Type *from, const Type *to, AstCast style) {
    if (type_is_pointer(from) && type_is_pointer(to))
        return allows_same_address(from->base, to->base, style);
    if (style == AST_CAST_CONST || !type_is_scalar(from) || !type_is_scalar(to))
        return false;
    if (is_number(from) && is_number(to))
        return style != AST_CAST_REINTERPRET || type_equal_unqualified(from, to);
    if (type_is_floating(from) || type_is_floating(to))
        return false;
    return style != AST_CAST_STATIC || to->kind == TYPE_BOOL; // between a pointer and an integer
}

static Expr *construct_from(Sema *s, Expr *e, const Type *type, Span span) {
    ArgumentVec arguments = {0};
    VEC_PUSH(s->arena, &arguments, argument_of(e));
    Expr *made = class_construct(s, type, arguments, span);
    bool is_converted = made->kind == EXPR_CALL && e->type->record != type->record;
    if (is_converted && type->record->is_pinned) // in a cast, nvcc moves from what a conversion function returns
        return class_copy(s, node_materialize(s, made), type);
    return made;
}

/* [expr.static.cast]p4: whatever `T x(e);` can do. NULL if it cannot. */
static Expr *initialize_from(Sema *s, Expr *e, const Type *type, Span span) {
    if (type->kind == TYPE_VOID)
        return node_discard(s, e);
    if (type->kind == TYPE_RECORD) {
        if (!e->type->record && type_is_complete(type) && !type->record->has_constructor)
            return NULL;
        return class_check_concrete(s, type, span) ? construct_from(s, e, type, span) : node_poison(s, span);
    }
    Match match = e->type->record ? overload_match_user(s, e, type, true) : match_conversion(s, e, type, false);
    if (match.rank == RANK_NONE || (match.base && !e->type->record))
        return NULL;
    return convert_directly(s, e, type, "a cast");
}

static Expr *cast_to_value(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    Expr *initialized = may_convert(style) ? initialize_from(s, e, type, span) : NULL;
    if (initialized)
        return initialized;

    Expr *value = e->type->kind == TYPE_RECORD ? e : convert_to_value(s, e);
    if (node_is_poison(value))
        return value;
    bool are_pointers = type_is_pointer(value->type) && type_is_pointer(type);
    if (are_pointers && goes_along_bases(s, value->type->base, type->base, style, span))
        return class_convert_pointer(s, value, type);
    if (!allows_scalars(value->type, type, style))
        return refuse(s, e, type, style, span);
    return convert_scalar(s, value, type);
}

Expr *cast_apply(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, span);
    if (type->kind == TYPE_REFERENCE)
        return cast_to_reference(s, e, type, style, span);

    Expr *value = cast_to_value(s, e, type, style, span);
    Expr *zero = e->is_literal && e->integer == 0 ? node_zero_literal(s, value->type, span) : NULL;
    if (zero)
        return zero;
    if (node_bit_field(value)) { // `(unsigned)s.bits` is no longer a bit-field, and does not promote to int
        Expr *whole = node_new(s, EXPR_CONVERT, value->type, span);
        whole->conversion = CONVERT_NOTHING;
        whole->lhs = value;
        return whole;
    }
    Expr *result = node_plain_value(s, value);
    result->span = span;
    if (type->kind == TYPE_RECORD && !node_is_poison(result)) // unlike a number, a record may be a const value
        result->type = type;
    return result;
}
