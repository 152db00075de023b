/* Deduction from values ([temp.deduct.call]): the arguments of a call, and the initializer of an `auto`. */
#include "sema/cxx/template/internal.h"
#include "sema/expr/expr.h"
#include "sema/expr/match.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

/* [temp.deduct.call]p3: `T &&`, where T is this template's own parameter, takes an lvalue as T = `int &`. */
static bool is_forwarding_reference(const Deduction *d, const Type *pattern) {
    const Type *referent = pattern->base;
    if (!pattern->is_rvalue || referent->qualifiers)
        return false;
    if (dependent_is(referent, DEPENDENT_PARAMETER))
        return referent->dependent->index >= d->first_forwarding;
    return dependent_is(referent, DEPENDENT_AUTO);
}

/* The type that a value has when it is passed by copy. */
static const Type *decayed(Sema *s, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type_pointer(s->c, type->base);
    if (type->kind == TYPE_FUNCTION)
        return type_pointer(s->c, type);
    return type_unqualified(s->c, type);
}

static void from_value(Deduction *d, const Type *pattern, const Expr *value) {
    Sema *s = d->s;
    unsigned leeway = LEEWAY_QUALIFIERS | LEEWAY_DERIVED;
    if (pattern->kind != TYPE_REFERENCE) {
        match_type(d, type_unqualified(s->c, pattern), decayed(s, value->type), leeway);
        return;
    }
    const Type *type = value->is_designator ? value->type->base : value->type;
    bool is_lvalue = value->is_designator || node_is_lvalue(value);
    if (match_is_built_in_variable(value)) {
        type = type_qualified(s->c, type, QUALIFIER_CONST);
        is_lvalue = true;
    }
    if (is_lvalue && is_forwarding_reference(d, pattern))
        match_type(d, pattern->base, type_reference(s->c, type, false), LEEWAY_NONE);
    else
        match_type(d, pattern->base, type, leeway);
}

static bool is_initializer_list(Sema *s, const Template *pattern) {
    return pattern->home == s->std && strcmp(pattern->name, "initializer_list") == 0;
}

const Type *template_list_element(Sema *s, const Type *type) {
    if (dependent_is(type, DEPENDENT_SPECIALIZATION) && is_initializer_list(s, type->dependent->pattern))
        return type->dependent->arguments.items[0].type;
    const Instance *instance = type->record ? type->record->instance : NULL;
    if (instance && is_initializer_list(s, instance->pattern))
        return instance->arguments.items[0].type;
    return NULL;
}

static void from_argument(Deduction *d, const Type *pattern, Argument argument);

/* [temp.deduct.call]p1: braces say something only of an `initializer_list<T>` and of an array. */
static void from_braces(Deduction *d, const Type *pattern, Argument braces) {
    Sema *s = d->s;
    if (pattern->kind == TYPE_REFERENCE)
        pattern = pattern->base;
    const Type *element = pattern->kind == TYPE_ARRAY ? pattern->base : template_list_element(s, pattern);
    if (!element)
        return;

    ArgumentVec items = braces.items;
    for (size_t i = 0; i < items.count; i++)
        from_argument(d, element, items.items[i]);
    if (pattern->kind == TYPE_ARRAY && items.count > 0)
        match_length(d, pattern, items.count);
}

/* [temp.deduct.call]p6: a name of several functions counts if just one of them matches, and none is a template. */
static void from_overloads(Deduction *d, const Type *pattern, SymbolVec overloads) {
    Sema *s = d->s;
    Deduction only = {0};
    size_t match_count = 0;
    for (size_t i = 0; i < overloads.count; i++) {
        if (overloads.items[i]->kind != SYMBOL_FUNCTION)
            return;
        Expr function = {.type = type_pointer(s->c, overloads.items[i]->function->type), .is_designator = true};
        Deduction trial = match_copy(d);
        from_value(&trial, pattern, &function);
        if (!trial.problem) {
            only = trial;
            match_count++;
        }
    }
    if (match_count == 1)
        *d = only;
}

/* A parameter with nothing left to deduce takes whatever converts to it, and that is for overload resolution to say. */
static void from_argument(Deduction *d, const Type *pattern, Argument argument) {
    if (d->problem || !match_is_open(d, pattern))
        return;
    if (argument.value)
        from_value(d, pattern, argument.value);
    else if (argument.braces)
        from_braces(d, pattern, argument);
    else
        from_overloads(d, pattern, argument.overloads);
}

/* A pack at the end takes all the arguments that are left. Any other takes as many as were written out for it. */
static size_t from_pack(Deduction *d, const Type *element, ArgumentVec arguments, size_t next, bool is_last) {
    PackMatch pack = match_pack_begin(d, (TemplateArgument){.kind = ARGUMENT_IS_TYPE, .type = element});
    size_t end = arguments.count;
    if (!is_last) {
        size_t given = pack.slots.count > 0 ? d->slots[pack.slots.items[0]].prefix.count : 0;
        end = next + given < end ? next + given : end;
    }
    for (; next < end; next++) {
        match_item_begin(d, &pack);
        from_argument(d, element, arguments.items[next]);
        match_item_end(d, &pack, false);
    }
    match_pack_end(d, &pack);
    return next;
}

void deduce_from_call(Deduction *d, TypeVec parameters, ArgumentVec arguments) {
    size_t next = 0;
    for (size_t i = 0; i < parameters.count && !d->problem; i++) {
        const Type *pattern = parameters.items[i];
        if (dependent_is(pattern, DEPENDENT_EXPANSION))
            next = from_pack(d, pattern->base, arguments, next, i + 1 == parameters.count);
        else if (next < arguments.count)
            from_argument(d, pattern, arguments.items[next++]);
    }
}

bool template_comes_too_late(const Sema *s, const Symbol *candidate, ArgumentVec arguments) {
    if (candidate->order <= s->at.horizon || candidate->befriended_by.count > 0 || arguments.count == 0)
        return false;
    for (size_t i = 0; i < arguments.count; i++)
        if (!arguments.items[i].value || !arguments.items[i].value->is_independent)
            return false;
    return true;
}

/* ---- `auto` and `decltype` ---- */

/* The type that the variable, field or function which `e` names was declared with. NULL if it names none. */
static const Type *entity_type(const Expr *e) {
    const Expr *entity = e;
    bool is_followed = e->kind == EXPR_DEREFERENCE && e->lhs->kind == EXPR_LOAD;
    if (is_followed)
        entity = e->lhs->lhs;

    const Type *type = NULL;
    if (entity->kind == EXPR_VARIABLE && entity->variable->declared_type)
        return entity->variable->declared_type;
    if (entity->kind == EXPR_VARIABLE && entity->variable->name)
        type = entity->variable->type;
    else if (entity->kind == EXPR_FIELD)
        type = entity->field->type;
    else if (entity->kind == EXPR_FUNCTION)
        type = entity->function->type;
    else if (entity->kind == EXPR_DEREFERENCE && entity->lhs->kind == EXPR_FUNCTION)
        type = entity->type;

    if (is_followed && type && type->kind != TYPE_REFERENCE)
        return NULL;
    return type;
}

const Type *deduce_decltype(Sema *s, const Expr *e) {
    const Expr *named = e->is_name && e->kind == EXPR_COMMA ? e->rhs : e; // a static member, after its object
    const Type *declared = e->is_name ? entity_type(named) : NULL;
    if (declared)
        return declared;
    if (e->is_designator)
        return type_reference(s->c, e->type->base, false);
    if (e->is_place)
        return type_reference(s->c, e->type, e->is_expiring);
    return e->type;
}

static const Type *replace_auto(Compilation *c, const Type *pattern, const Type *type) {
    if (pattern->kind == TYPE_DEPENDENT)
        return type_qualified(c, type, pattern->qualifiers);
    if (pattern->kind == TYPE_REFERENCE)
        return type_reference(c, replace_auto(c, pattern->base, type), pattern->is_rvalue);
    Type copy = *pattern;
    copy.base = replace_auto(c, pattern->base, type);
    return type_make(c, copy);
}

/* [dcl.type.auto.deduct]: `auto` is deduced as the T of a function template would be. */
const Type *deduce_auto(Sema *s, const Type *pattern, const Expr *value) {
    if (node_is_poison(value))
        return value->type;
    if (dependent_is(pattern, DEPENDENT_DECLTYPE_AUTO))
        return deduce_decltype(s, value);

    Slot slot = {0};
    Deduction d = {.s = s, .slots = &slot, .count = 1};
    from_value(&d, pattern, value);
    if (d.problem || !slot.argument.type) {
        sema_error(s, value->span, "cannot deduce '%s' from '%s'", sema_spell(s, pattern), sema_spell(s, value->type));
        return type_basic(TYPE_POISON);
    }
    return replace_auto(s->c, pattern, slot.argument.type);
}
