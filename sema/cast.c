/* Casts. A C cast is the first of the named casts that works. */
#include "sema/cast.h"

#include "sema/class.h"
#include "sema/convert.h"
#include "sema/node.h"

static const char *const cast_names[] = {
    [AST_CAST_C] = "cast",
    [AST_CAST_STATIC] = "static_cast",
    [AST_CAST_REINTERPRET] = "reinterpret_cast",
    [AST_CAST_CONST] = "const_cast",
};

static bool differ_in_qualifiers_alone(const Type *a, const Type *b) {
    if (type_is_pointer(a) && type_is_pointer(b))
        return differ_in_qualifiers_alone(a->base, b->base);
    return type_equal_unqualified(a, b);
}

static bool allows_pointers(const Type *from, const Type *to, AstCast style) {
    switch (style) {
    case AST_CAST_C: return true;
    case AST_CAST_CONST: return differ_in_qualifiers_alone(from, to);
    case AST_CAST_REINTERPRET: return type_has_qualifiers_of(to, from);
    case AST_CAST_STATIC:
        return convert_adds_qualifiers(from, to) ||
               ((from->kind == TYPE_VOID || to->kind == TYPE_VOID) && type_has_qualifiers_of(to, from));
    }
    UNREACHABLE();
}

static bool allows_scalars(const Type *from, const Type *to, AstCast style) {
    bool from_number = type_is_integer(from) || type_is_floating(from);
    bool to_number = type_is_integer(to) || type_is_floating(to);
    if (type_is_pointer(from) && type_is_pointer(to))
        return allows_pointers(from->base, to->base, style);
    if (style == AST_CAST_CONST || !type_is_scalar(from) || !type_is_scalar(to))
        return false;
    if (from_number && to_number)
        return style != AST_CAST_REINTERPRET || type_equal_unqualified(from, to);
    if (type_is_floating(from) || type_is_floating(to))
        return false;
    return style != AST_CAST_STATIC || to->kind == TYPE_BOOL;
}

static Expr *refuse(Sema *s, const Expr *e, const Type *type, AstCast style, Span span) {
    return node_error(s, span, "cannot %s '%s' to '%s'", cast_names[style], sema_spell(s, e->type),
                      sema_spell(s, type));
}

static Expr *cast_to_reference(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    bool is_same = e->is_place && type_equal_unqualified(e->type, type->base);
    bool may_convert = style == AST_CAST_C || style == AST_CAST_STATIC;
    Expr *pointer;
    if (!is_same && may_convert && convert_match(s, e, type, true).rank != RANK_NONE)
        pointer = convert_implicitly(s, e, type, "a cast");
    else if (e->is_place && !node_bit_field(e) && allows_pointers(e->type, type->base, style))
        pointer = convert_scalar(s, node_address(s, e), node_held_type(s, type));
    else
        return refuse(s, e, type, style, span);
    Expr *place = node_dereference(s, pointer, span);
    place->is_expiring = type->is_rvalue;
    return place;
}

static Expr *cast_to_value(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    if (style == AST_CAST_C || style == AST_CAST_STATIC) {
        if (type->kind == TYPE_VOID) {
            Expr *discarded = node_new(s, EXPR_CONVERT, type, span);
            discarded->conversion = CONVERT_TO_VOID;
            discarded->lhs = e;
            return discarded;
        }
        if (convert_match(s, e, type, false).rank != RANK_NONE)
            return convert_implicitly(s, e, type, "a cast");
        Match match = class_match(s, e, type, true);
        if (match.rank == RANK_USER)
            return class_convert(s, e, type, match);
    }
    Expr *value = e->type->kind == TYPE_RECORD ? e : convert_to_value(s, e);
    if (!node_is_poison(value) && !allows_scalars(value->type, type, style))
        return refuse(s, e, type, style, span);
    return convert_scalar(s, value, type);
}

Expr *cast_apply(Sema *s, Expr *e, const Type *type, AstCast style, Span span) {
    if (node_is_poison(e) || type_is_poison(type))
        return node_poison(s, span);
    if (type->kind == TYPE_REFERENCE)
        return cast_to_reference(s, e, type, style, span);
    Expr *result = cast_to_value(s, e, type, style, span);
    if (node_bit_field(result)) { // `(unsigned)s.bits` is no longer a bit-field, and does not promote to int
        Expr *whole = node_new(s, EXPR_CONVERT, result->type, span);
        whole->conversion = CONVERT_NOTHING;
        whole->lhs = result;
        return whole;
    }
    result = node_copy(s, result);
    result->span = span;
    return result;
}
