/* Member access. A field is a place within a place: `a.x` is at a's address plus the offset of x, and `p->x` is
 * `(*p).x`. Its name is looked up in the record's own scope, not in the scopes around the expression. */
#include "sema/expr/member.h"

#include "sema/constant/constant.h"
#include "sema/cuda/intrinsic.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/declarator.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/expr/operator.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

Expr *member_field(Sema *s, Expr *record, const Symbol *symbol, Span span) {
    const Member *member = &symbol->member;
    if (member->union_local) {
        Expr *holder = node_variable(s, member->union_local, span);
        return member_field(s, holder, member->inner, span);
    }
    if (node_is_poison(record))
        return record;
    const Field *field = &member->record->fields.items[member->index];
    const Record *naming = record->type->record;
    if (naming != member->record || field->access != ACCESS_PUBLIC) {
        class_check_access(s, (MemberUse){naming, member->record, field->access, symbol->name, symbol->name}, span);
        record = class_to_base(s, record, member->record);
    }
    Expr *place = node_field(s, record, field, span);
    if (member->inner) // that was an anonymous struct or union, and the member lies within it
        return member_field(s, place, member->inner, span);
    return place;
}

/* [over.ref]: `operator->` is applied again and again, until it gives a pointer. */
static Expr *apply_arrow_operators(Sema *s, const AstExpr *ast, Expr *e) {
    enum { LONGEST_CHAIN = 256 };
    for (int length = 0; e->type->kind == TYPE_RECORD; length++) {
        if (length == LONGEST_CHAIN)
            return node_error(s, ast->span, "this 'operator->' never comes to a pointer");
        Expr *none = NULL;
        Expr *next = operator_overloaded(s, "->", ast->span, &e, &none);
        if (!next)
            break;
        e = next;
    }
    return e;
}

/* The `*p` of `p->x`. */
static Expr *follow_arrow(Sema *s, const AstExpr *ast, Expr *e) {
    e = apply_arrow_operators(s, ast, e);
    if (e->type->kind == TYPE_RECORD)
        return node_error(s, ast->span, "'%s' is not a pointer; use '.' instead of '->'", sema_text(s, e->span));
    Expr *pointer = convert_to_value(s, e);
    if (!node_is_poison(pointer) && !type_is_pointer(pointer->type))
        return node_error(s, ast->span, "cannot apply '->' to '%s'; expected a pointer to a struct",
                          sema_spell(s, pointer->type));
    return node_dereference(s, pointer, pointer->span);
}

/* Whether `object` has members at all; if not, it reports why. */
static bool check_has_members(Sema *s, const Expr *object, const AstNamePart *part) {
    const Type *type = object->type;
    if (type->kind == TYPE_RECORD &&
        (type_is_complete(type) || (s->at.is_unevaluated && type->record->is_being_defined)))
        return true;
    if (type_is_pointer(type) && type->base->kind == TYPE_RECORD) {
        sema_error(s, part->span, "'%s' is a pointer; use '->' instead of '.'", sema_text(s, object->span));
        return false;
    }
    const char *reason = type->kind == TYPE_RECORD ? "not defined" : "not a struct";
    sema_error(s, part->span, "'%s' has no member named '%s', as it is %s", sema_spell(s, type), part->identifier,
               reason);
    return false;
}

static void report_unknown_member(Sema *s, const Record *record, const AstNamePart *part) {
    if (scope_encloses(s->std, record->scope) && !sema_is_trying(s)) {
        sema_unsupported(s, part->span, "'std::%s::%s' is not supported in device code", record->name,
                         part->identifier);
        return;
    }
    Suggestion suggestion = {.written = part->identifier};
    if (diag_error_count(s->c) < MAX_ERRORS)
        lookup_suggest_within(record->scope, &suggestion);
    const char *hint = "";
    if (suggestion.best)
        hint = arena_printf(s->arena, "; did you mean '%s'?", suggestion.best);

    // NVIDIA's class of this name may have more members than ours.
    const char *name = sema_spell(s, record->type);
    bool is_partial = source_is_library(s->c, record->span) && !source_is_prelude(s->c, record->span);
    if (is_partial && !sema_is_trying(s))
        sema_unsupported(s, part->span, "'%s::%s' is not supported in device code%s", name, part->identifier, hint);
    else
        sema_error(s, part->span, "'%s' has no member named '%s'%s", name, part->identifier, hint);
}

SymbolVec member_keep_named(Sema *s, const AstName *name, SymbolVec found) {
    if (!name->conversion)
        return found;
    const Type *wanted = declarator_type_name(s, name->conversion);
    SymbolVec kept = {0};
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i]->kind == SYMBOL_FUNCTION && type_equal(found.items[i]->function->type->base, wanted))
            VEC_PUSH(s->arena, &kept, found.items[i]);
    return kept;
}

/* False if it reported an error. */
static bool find_member(Sema *s, const Expr *object, const AstName *name, SymbolVec *found) {
    const AstNamePart *part = lookup_last_part(name);
    if (!check_has_members(s, object, part))
        return false;
    const Record *record = object->type->record;
    SymbolVec namesakes = lookup_within(s, record->scope, part->identifier);
    *found = member_keep_named(s, name, namesakes);
    if (found->count == 0 && namesakes.count > 0 && namesakes.items[0]->kind == SYMBOL_TEMPLATE) {
        sema_unsupported(s, name->span, "calling a conversion template by its name is not supported; write a cast");
        return false;
    }
    if (found->count == 0) {
        report_unknown_member(s, record, part);
        return false;
    }
    if (found->count > 1 && !(scope_is_overloadable(found->items[0]) && scope_is_overloadable(found->items[1]))) {
        sema_error(s, part->span, "'%s' is ambiguous: more than one base of '%s' declares it", part->identifier,
                   sema_spell(s, record->type));
        return false;
    }
    if (part->has_arguments && !scope_is_overloadable(found->items[0])) {
        Symbol instance = template_apply(s, found->items[0], part);
        found->items[0] = arena_copy(s->arena, &instance, sizeof instance);
    }
    return !lookup_report_unusable(s, found->items[0], part->span);
}

/* ---- Members of a base: `a.Base::x` ---- */

/* [basic.lookup.classref]p4: the class before the `::` is looked for in the object's class first. */
static const Scope *qualifying_scope(Sema *s, const Record *record, const AstName *name) {
    Context here = s->at;
    Trap trap = {0};
    s->at.scope = record->scope;
    s->at.trap = &trap;
    const Scope *scope = lookup_qualifier(s, name);
    s->at = here;
    if (scope && scope->record && class_is_same_or_base(scope->record, record->type))
        return scope;
    return lookup_qualifier(s, name);
}

static Expr *qualified_part(Sema *s, Expr *object, const AstName *name) {
    if (!lookup_is_qualified(name) || !object->type->record || !type_is_complete(object->type))
        return object;
    const Scope *scope = qualifying_scope(s, object->type->record, name);
    if (!scope)
        return node_poison(s, name->span);
    if (!scope->record || !class_is_same_or_base(scope->record, object->type))
        return node_error(s, name->span, "'%s' is not a member of '%s'", sema_text(s, name->span),
                          sema_spell(s, object->type));
    class_check_base_access(s, scope->record, object->type->record, name->span);
    return class_to_base(s, object, scope->record);
}

Expr *member_implicit_object(Sema *s, const AstName *name) {
    Expr *self = expr_self(s, name->span);
    if (!self || !self->type->record || !lookup_is_qualified(name))
        return self;
    const Scope *scope = lookup_qualifier(s, name);
    if (!scope || !scope->record || !class_is_same_or_base(scope->record, self->type))
        return self;
    return class_to_base(s, self, scope->record);
}

Expr *member_destroyed_part(Sema *s, Expr *object, const AstName *name) {
    if (!check_has_members(s, object, lookup_last_part(name)))
        return node_poison(s, name->span);
    object = qualified_part(s, object, name);
    if (node_is_poison(object))
        return object;
    const char *own_name = object->type->record->name;
    if (own_name && strcmp(lookup_last_part(name)->identifier + strlen("~"), own_name) == 0)
        return object;
    const Type *type = declarator_type_name(s, name->destroyed);
    if (type_is_poison(type))
        return node_poison(s, name->span);
    if (type->record != object->type->record)
        return node_error(s, name->span, "this is not the destructor of '%s'", sema_spell(s, object->type));
    return object;
}

/* ---- `a.x` and `p->x` ---- */

Expr *member_left_side(Sema *s, const AstExpr *ast) {
    Expr *object = expr_check(s, ast->lhs);
    if (ast->kind == AST_EXPR_ARROW && !node_is_poison(object))
        return follow_arrow(s, ast, object);
    return object;
}

Expr *member_object(Sema *s, const AstExpr *ast, SymbolVec *found) {
    Expr *object = qualified_part(s, member_left_side(s, ast), ast->name);
    if (node_is_poison(object))
        return object;
    if (!find_member(s, object, ast->name, found))
        return node_poison(s, ast->span);
    return object;
}

Expr *member_check(Sema *s, const AstExpr *ast) {
    // `threadIdx.x` looks like a field, but is a register of the GPU.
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

    // A static member does not lie in the object, but `next().count` still calls next.
    Expr *member = expr_of_symbols(s, ast->name, found);
    if (object->kind == EXPR_VARIABLE)
        return member;
    return node_comma(s, object, member);
}

/* ---- offsetof ---- */

/* The place that `designator`, such as `corners[2].x`, names within `origin`. */
static Expr *designate(Sema *s, Expr *origin, const AstExpr *designator) {
    Expr *outer = origin;
    if (designator->kind != AST_EXPR_NAME)
        outer = designate(s, origin, designator->lhs);
    if (node_is_poison(outer))
        return outer;

    if (designator->kind != AST_EXPR_INDEX) {
        SymbolVec found = {0};
        if (!find_member(s, outer, designator->name, &found))
            return node_poison(s, designator->span);
        if (found.items[0]->kind == SYMBOL_FIELD)
            return member_field(s, outer, found.items[0], designator->span);
    } else if (outer->type->kind == TYPE_ARRAY) {
        Expr *written = expr_check(s, designator->rhs);
        Expr *index = convert_implicitly(s, written, type_basic(TYPE_LONG), "an index");
        return node_index(s, convert_to_value(s, outer), index, designator->span);
    }
    return node_error(s, designator->span, "offsetof needs a field, or an element of one");
}

/* A field's offset is the address that it would have in a record at address 0. */
Expr *member_offset(Sema *s, const AstExpr *ast) {
    const Type *pointer = type_pointer(s->c, declarator_type_name(s, ast->type));
    Expr *origin = node_dereference(s, node_integer(s, pointer, 0, ast->span), ast->span);
    Expr *place = designate(s, origin, ast->lhs);
    if (node_bit_field(place))
        return node_error(s, ast->span, "a bit-field has no offset in bytes");
    Expr *offset = convert_scalar(s, node_address(s, place), type_basic(TYPE_ULONG));
    Expr *folded = constant_fold(s, offset);
    return folded ? folded : offset;
}
