/* `?:`. Only one arm runs, but the whole has one type whichever it is, so both are converted to that. */
#include "sema/expr/conditional.h"

#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/node.h"

/* ---- Arms of class type ---- */

/* [expr.cond]p4: the type that `e` is converted to in order to be like `other`, or NULL if it cannot be. */
static const Type *target_for(Sema *s, Expr *e, const Expr *other) {
    if (other->is_place) { // a reference is tried first, but not one to a temporary
        const Type *reference = type_reference(s->c, other->type, other->is_expiring);
        Match match = match_conversion(s, e, reference, true);
        bool keeps_category = match.rank == RANK_USER || (e->is_place && node_is_lvalue(e) == node_is_lvalue(other)) ||
                              (!e->is_place && other->is_expiring && e->type->record);
        if (match.rank != RANK_NONE && !match.makes_temporary && keeps_category)
            return reference;
    }
    const Type *type = other->type;
    if (match_is_reference_related(type, e->type))
        return type->record && type_has_qualifiers_of(type, e->type) ? type : NULL;
    if (match_is_reference_related(e->type, type))
        return NULL;
    if (type->kind == TYPE_ARRAY)
        type = type_pointer(s->c, type->base);
    return match_conversion(s, e, type, true).rank != RANK_NONE ? type : NULL;
}

static Expr *convert_arm(Sema *s, Expr *e, const Type *target) {
    if (!e->is_place && target->record && target->record == e->type->record) { // to add a `const`, nvcc copies
        e = node_materialize(s, e);
        e->type = target;
    }
    Expr *converted = node_copy(s, convert_implicitly(s, e, target, "'?:'"));
    if (target->kind == TYPE_RECORD && !node_is_poison(converted))
        converted->type = target;
    return node_follow_result(s, converted, target);
}

/* One arm must convert to the other, and not both ways. False if they do. */
static bool make_alike(Sema *s, Expr **lhs, Expr **rhs) {
    const Type *for_left = target_for(s, *lhs, *rhs);
    const Type *for_right = target_for(s, *rhs, *lhs);
    if (for_left && for_right)
        return false;
    if (for_left)
        *lhs = convert_arm(s, *lhs, for_left);
    if (for_right)
        *rhs = convert_arm(s, *rhs, for_right);
    return true;
}

/* ---- Any arms ---- */

/* p5: in C++, unlike C, a choice between two places of one type is a place: `(c ? x : y) = 0`. */
static bool chooses_place(const Expr *lhs, const Expr *rhs) {
    bool are_places = lhs->is_place && rhs->is_place && lhs->is_expiring == rhs->is_expiring;
    return are_places && !node_bit_field(lhs) && !node_bit_field(rhs) && type_equal_unqualified(lhs->type, rhs->type);
}

/* The type that the two arms meet in as values, or NULL. */
static const Type *meeting_type(Sema *s, const Expr *lhs, const Expr *rhs) {
    if (type_equal_unqualified(lhs->type, rhs->type))
        return type_unqualified(s->c, lhs->type);
    if (type_is_arithmetic(lhs->type) && type_is_arithmetic(rhs->type))
        return convert_common_type(lhs, rhs);
    return convert_common_pointer(s, lhs, rhs);
}

static Expr *report_incompatible(Sema *s, const Expr *lhs, const Expr *rhs, Span span) {
    return node_error(s, span, "the two sides of '?:' have the incompatible types '%s' and '%s'",
                      sema_spell(s, lhs->type), sema_spell(s, rhs->type));
}

static Expr *choose_value(Sema *s, Expr *condition, Expr *lhs, Expr *rhs, Span span) {
    const Type *record = lhs->type->record && lhs->type->record == rhs->type->record ? lhs->type : NULL;
    lhs = record ? convert_to_value(s, lhs) : convert_to_operand(s, lhs);
    rhs = record ? convert_to_value(s, rhs) : convert_to_operand(s, rhs);
    if (node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, span);

    const Type *type = meeting_type(s, lhs, rhs);
    if (!type)
        return report_incompatible(s, lhs, rhs, span);
    if (type->kind != TYPE_VOID) {
        lhs = convert_implicitly(s, lhs, type, "'?:'");
        rhs = convert_implicitly(s, rhs, type, "'?:'");
    }
    Expr *e = node_conditional(s, condition, lhs, rhs);
    if (!node_is_poison(e))
        e->type = record ? record : type;
    return e;
}

Expr *conditional_check(Sema *s, const AstExpr *ast) {
    Expr *condition = expr_check(s, ast->condition);
    Expr *lhs = expr_check(s, ast->lhs);
    Expr *rhs = expr_check(s, ast->rhs);
    condition = convert_to_bool(s, condition);
    if (node_is_poison(condition) || node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, ast->span);

    bool has_record = lhs->type->record || rhs->type->record;
    if (has_record && !type_equal(lhs->type, rhs->type) && !make_alike(s, &lhs, &rhs))
        return report_incompatible(s, lhs, rhs, ast->span);

    Expr *e = NULL;
    if (chooses_place(lhs, rhs)) {
        e = node_conditional(s, condition, lhs, rhs);
        e->type = type_qualified(s->c, lhs->type, type_qualifiers(rhs->type));
        e->is_place = true;
        e->is_expiring = lhs->is_expiring;
    } else {
        e = choose_value(s, condition, lhs, rhs, ast->span);
    }
    e->span = ast->span;
    return e;
}
