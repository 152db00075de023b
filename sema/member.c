/* Member access. */
#include "sema/member.h"

#include "sema/class.h"
#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/declarator.h"
#include "sema/expr.h"
#include "sema/intrinsic.h"
#include "sema/lookup.h"
#include "sema/node.h"
#include "sema/overload.h"

Expr *member_field(Sema *s, Expr *record, const Symbol *symbol, Span span) {
    const Member *member = &symbol->member;
    if (member->union_local)
        return member_field(s, node_variable(s, member->union_local, span), member->inner, span);
    const Field *field = &member->record->fields.items[member->index];
    class_check_access(s, member->record, field->access, symbol->name, span);
    Expr *e = node_field(s, record, field, span);
    return member->inner ? member_field(s, e, member->inner, span) : e;
}

static Expr *follow_arrow(Sema *s, const AstExpr *ast, Expr *e) {
    Expr *overloaded = overload_operator(s, "->", ast->span, e, NULL);
    e = overloaded ? overloaded : e;
    if (e->type->kind == TYPE_RECORD)
        return node_error(s, ast->span, "'%s' is not a pointer; use '.' instead of '->'", sema_text(s, e->span));
    e = convert_to_value(s, e);
    if (!node_is_poison(e) && !type_is_pointer(e->type))
        return node_error(s, ast->span, "cannot apply '->' to '%s'; expected a pointer to a struct",
                          sema_spell(s, e->type));
    return node_dereference(s, e, e->span);
}

static bool find_member(Sema *s, const Expr *object, const AstName *name, SymbolVec *found) {
    const AstNamePart *part = lookup_last_part(name);
    const Type *type = object->type;
    if (type_is_pointer(type) && type->base->kind == TYPE_RECORD) {
        sema_error(s, part->span, "'%s' is a pointer; use '->' instead of '.'", sema_text(s, object->span));
        return false;
    }
    if (type->kind != TYPE_RECORD || !type->record->is_complete) {
        sema_error(s, part->span, "'%s' has no member named '%s', as it is %s", sema_spell(s, type), part->identifier,
                   type->kind == TYPE_RECORD ? "not defined" : "not a struct");
        return false;
    }
    *found = lookup_within(s, type->record->scope, part->identifier);
    if (found->count)
        return !lookup_report_unusable(s, found->items[0], part->span);
    Suggestion suggestion = {.written = part->identifier};
    lookup_suggest_within(type->record->scope, &suggestion);
    sema_error(s, part->span, "'%s' has no member named '%s'%s", sema_spell(s, type_unqualified(s->c, type)),
               part->identifier,
               suggestion.best ? arena_printf(s->arena, "; did you mean '%s'?", suggestion.best) : "");
    return false;
}

Expr *member_object(Sema *s, const AstExpr *ast, SymbolVec *found) {
    Expr *object = expr_check(s, ast->lhs);
    if (ast->kind == AST_EXPR_ARROW && !node_is_poison(object))
        object = follow_arrow(s, ast, object);
    return node_is_poison(object) || find_member(s, object, ast->name, found) ? object : node_poison(s, ast->span);
}

Expr *member_check(Sema *s, const AstExpr *ast) {
    Expr *special = intrinsic_special_member(s, ast);
    if (special)
        return special;
    SymbolVec found = {0};
    Expr *object = member_object(s, ast, &found);
    if (node_is_poison(object))
        return object;
    const Symbol *symbol = found.items[0];
    if (symbol->kind == SYMBOL_FIELD)
        return member_field(s, object, symbol, ast->span);
    if (scope_is_overloadable(symbol))
        return node_error(s, ast->span, "'%s' is a method; did you mean to call it with '()'?", symbol->name);
    Expr *value = expr_of_symbols(s, ast->name, found); // a static member, for which the object does not matter
    return object->kind == EXPR_VARIABLE ? value : node_comma(s, object, value);
}

/* The place that `designator` names in a record at address 0. */
static Expr *designate(Sema *s, Expr *origin, const AstExpr *designator) {
    Expr *outer = designator->kind == AST_EXPR_NAME ? origin : designate(s, origin, designator->lhs);
    if (node_is_poison(outer))
        return outer;
    if (designator->kind == AST_EXPR_INDEX && outer->type->kind == TYPE_ARRAY) {
        Expr *index = convert_implicitly(s, expr_check(s, designator->rhs), type_basic(TYPE_LONG), "an index");
        return node_index(s, convert_to_value(s, outer), index, designator->span);
    }
    SymbolVec found = {0};
    bool is_member = designator->kind != AST_EXPR_INDEX;
    if (is_member && !find_member(s, outer, designator->name, &found))
        return node_poison(s, designator->span);
    if (!is_member || found.items[0]->kind != SYMBOL_FIELD)
        return node_error(s, designator->span, "offsetof needs a field, or an element of one");
    return member_field(s, outer, found.items[0], designator->span);
}

Expr *member_offset(Sema *s, const AstExpr *ast) {
    const Type *pointer = type_pointer(s->c, declarator_type_name(s, ast->type));
    Expr *place = designate(s, node_dereference(s, node_integer(s, pointer, 0, ast->span), ast->span), ast->lhs);
    if (node_bit_field(place))
        return node_error(s, ast->span, "a bit-field has no offset in bytes");
    Expr *offset = convert_scalar(s, node_address(s, place), type_basic(TYPE_ULONG));
    Expr *folded = constant_fold(s, offset);
    return folded ? folded : offset;
}
