/* Constructors, copying and conversion functions. */
#include "sema/class.h"

#include "sema/assign.h"
#include "sema/body.h"
#include "sema/expr.h"
#include "sema/function.h"
#include "sema/init.h"
#include "sema/lookup.h"
#include "sema/member.h"
#include "sema/node.h"
#include "sema/overload.h"

enum { MOST_ELEMENTS_COPIED = 1024 }; // in an array whose elements each need a call

/* Whether the method is a copy constructor or the like: its one argument is its own record. */
static bool takes_own_record(const Function *method) {
    if (method->type->parameters.count == 0 || call_required_count(method) > 1)
        return false;
    const Type *type = method->type->parameters.items[0];
    return (type->kind == TYPE_REFERENCE ? type->base : type)->record == method->source->home->record;
}

void class_add_method(const Function *method) {
    const FunctionSource *source = method->source;
    Record *record = source->home->record;
    if (source->is_defaulted)
        return;
    if (source->role == ROLE_CONSTRUCTOR) {
        record->has_constructor = record->needs_construction = true;
        record->needs_copying |= takes_own_record(method);
    }
    record->needs_assigning |= strcmp(method->name, "operator=") == 0 && takes_own_record(method);
}

void class_declare_destructor(Sema *s, const Function *destructor) {
    const AstDecl *decl = destructor->source->definition.decl;
    if (destructor->source->is_device && decl && decl->body && decl->body->statements.count)
        sema_unsupported(s, destructor->span, "a destructor that does anything is not supported in device code");
}

void class_check_access(Sema *s, const Record *record, Access access, const char *name, Span use) {
    if (access != ACCESS_PUBLIC && !record->has_friends && !scope_encloses(record->scope, s->at.scope))
        sema_error(s, use, "'%s' is a %s member of '%s'", name, access == ACCESS_PRIVATE ? "private" : "protected",
                   sema_spell(s, record->type));
}

/* The overloads of `name` in a record that do anything: a `= default` copy is the plain one. */
static SymbolVec methods_named(Sema *s, const Record *record, const char *name) {
    SymbolVec all = lookup_within(s, record->scope, name), kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        const Symbol *symbol = all.items[i];
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->function->source->is_defaulted ||
            !takes_own_record(symbol->function))
            VEC_PUSH(s->arena, &kept, all.items[i]);
    }
    return kept;
}

static bool has_own_copier(SymbolVec methods) {
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i]->kind == SYMBOL_FUNCTION && takes_own_record(methods.items[i]->function))
            return true;
    return false;
}

static Call call_of(Sema *s, const Record *record, const char *name, Expr *argument) {
    Call call = {.span = argument->span, .name = sema_spell(s, record->type)};
    call.candidates = methods_named(s, record, name);
    VEC_PUSH(s->arena, &call.arguments, (Argument){.value = argument});
    return call;
}

/* ---- Constructing ---- */

static Function *implicit_constructor(Sema *s, Record *record) {
    if (!record->implicit_constructor) {
        const Type *type = type_make(s->c, (Type){.kind = TYPE_FUNCTION, .base = type_basic(TYPE_VOID)});
        Function *made = function_new(s, sema_spell(s, record->type), type, record->scope, record->span);
        made->name = CONSTRUCTOR_NAME;
        made->inlining = INLINE_ALWAYS;
        made->source->role = ROLE_CONSTRUCTOR;
        made->source->is_defaulted = true;
        made->source->definition = (Definition){.scope = record->scope, .horizon = UINT32_MAX};
        record->implicit_constructor = made;
    }
    return record->implicit_constructor;
}

Expr *class_construct(Sema *s, const Type *type, ArgumentVec arguments, bool allow_explicit, Span span) {
    Record *record = type->record;
    if (call_has_poison(arguments))
        return node_poison(s, span);
    if (!record->is_complete)
        return node_error(s, span, "'%s' is not defined", sema_spell(s, type));
    Expr *only = arguments.count == 1 ? arguments.items[0].value : NULL;
    if (only && only->type->record == record)
        return convert_to_value(s, only);
    if (!record->has_constructor && arguments.count == 0)
        return call_function(s, implicit_constructor(s, record), NULL, arguments, span);
    Call call = {.span = span, .name = sema_spell(s, record->type), .arguments = arguments};
    call.candidates = methods_named(s, record, CONSTRUCTOR_NAME);
    call.refuses_explicit = !allow_explicit;
    bool is_ambiguous = false;
    if (only && only->type->record && (!overload_choose(s, &call, &is_ambiguous) || is_ambiguous)) {
        Match match = class_match(s, only, type, allow_explicit); // the argument's own `operator Point()`
        if (match.through)
            return class_convert(s, only, type, match);
    }
    if (!call.candidates.count)
        return node_error(s, span, "'%s' has no constructor; initialise its fields with braces", call.name);
    return overload_call(s, &call);
}

static void initialize(Sema *s, Expr *place, Expr *value, StmtVec *out) {
    if (value)
        VEC_PUSH(s->arena, out,
                 node_statement(s, STMT_EXPRESSION, value->span, node_assign(s, place, value, value->span)));
}

/* Fields are initialised in the order of their declaration, whatever order the constructor lists them in. */
static void initialize_fields(Sema *s, Expr *object, const AstMemberInitializerVec *written, StmtVec *out) {
    const Record *record = object->type->record;
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        Expr *place = node_field_storage(s, object, field, field->span);
        const AstExpr *ast = NULL;
        for (size_t j = 0; j < written->count; j++)
            if (lookup_last_part(written->items[j].name)->identifier == field->name)
                ast = written->items[j].initializer;
        if (node_is_poison(place))
            continue;
        if (!field->name)
            initialize_fields(s, place, written, out);
        else if (ast)
            initialize(s, place, init_declared(s, field->type, ast, false, "a member's initializer"), out);
        else if (field->initializer && !(record->is_union && written->count))
            initialize(s, place, init_field_default(s, record, field), out);
        else if (field->type->kind == TYPE_REFERENCE)
            sema_error(s, s->at.body->function->span, "the reference '%s' must be initialised", field->name);
        else if (!record->is_union)
            initialize(s, place, init_default(s, field->type, s->at.body->function->span), out);
    }
}

void class_initialize_members(Sema *s, const AstDecl *decl, StmtVec *out) {
    Expr *self = expr_self(s, s->at.body->function->span);
    const Record *record = self->type->record;
    AstMemberInitializerVec written = decl ? decl->member_initializers : (AstMemberInitializerVec){0};
    for (size_t i = 0; i < written.count; i++) {
        const AstNamePart *part = lookup_last_part(written.items[i].name);
        const Symbol *member = scope_find(record->scope, part->identifier);
        if (part->identifier == record->name) { // it hands the work to another constructor
            initialize(s, self, init_declared(s, record->type, written.items[i].initializer, false, "a constructor"),
                       out);
            return;
        }
        if (!member || (member->kind != SYMBOL_FIELD && member->kind != SYMBOL_POISON))
            sema_error(s, part->span, "'%s' has no field named '%s'", record->name, part->identifier);
    }
    initialize_fields(s, self, &written, out);
}

/* ---- Copying ---- */

/* The same place as `place`, through a hidden pointer, so that it can be named many times and evaluated once. The
 * store to that pointer is added to `*steps`. */
static Expr *hold(Sema *s, Expr *place, Expr **steps) {
    Expr *address = node_address(s, place);
    Expr *pointer = node_variable(s, body_add_local(s, NULL, address->type, place->span), place->span);
    Expr *store = node_assign(s, pointer, address, place->span);
    *steps = *steps ? node_comma(s, *steps, store) : store;
    return node_dereference(s, node_load(s, pointer), place->span);
}

static size_t part_count(const Type *type) {
    return type->kind == TYPE_ARRAY ? type->length : type->record->fields.count;
}

/* An array's element or a record's field. */
static Expr *part_of(Sema *s, Expr *whole, size_t index) {
    if (whole->type->kind == TYPE_RECORD)
        return node_field_storage(s, whole, &whole->type->record->fields.items[index], whole->span);
    return node_index(s, convert_to_value(s, whole), node_integer(s, type_basic(TYPE_LONG), index, whole->span),
                      whole->span);
}

static bool can_go_part_by_part(Sema *s, const Expr *whole) {
    if (s->at.body && part_count(whole->type) <= MOST_ELEMENTS_COPIED)
        return true;
    sema_unsupported(s, whole->span, "copying '%s' here is not supported, as its parts have their own way of copying",
                     sema_spell(s, whole->type));
    return false;
}

Expr *class_copy(Sema *s, Expr *place) {
    const Type *type = place->type;
    const Record *record = type_element(type)->record;
    if (!record || !record->needs_copying)
        return node_load(s, place);
    Call call = call_of(s, record, CONSTRUCTOR_NAME, place);
    if (type->kind == TYPE_RECORD && has_own_copier(call.candidates)) {
        call.is_conversion = true;
        return overload_call(s, &call);
    }
    if (!can_go_part_by_part(s, place))
        return node_poison(s, place->span);
    Expr *steps = NULL, *source = hold(s, place, &steps);
    Expr *copy = node_new(s, EXPR_AGGREGATE, type_unqualified(s->c, type), place->span);
    for (size_t i = 0; i < part_count(type); i++) {
        Expr *from = part_of(s, source, i);
        uint64_t offset = type->kind == TYPE_ARRAY ? i * type_size(type->base) : record->fields.items[i].offset;
        Part part = {offset, 1, node_bit_field(from), class_copy(s, from)};
        VEC_PUSH(s->arena, &copy->aggregate.parts, part);
    }
    return node_comma(s, steps, copy);
}

static Expr *assign_part_by_part(Sema *s, Expr *place, Expr *value, Span span) {
    if (!can_go_part_by_part(s, place))
        return node_poison(s, span);
    Expr *steps = NULL, *source = hold(s, node_materialize(s, value), &steps);
    Expr *target = hold(s, place, &steps);
    for (size_t i = 0; i < part_count(place->type); i++) {
        Expr *to = part_of(s, target, i), *from = part_of(s, source, i);
        const Record *record = type_element(to->type)->record;
        Expr *step = !record || !record->needs_assigning ? node_assign(s, to, node_load(s, from), span)
                     : to->type->kind == TYPE_ARRAY      ? assign_part_by_part(s, to, from, span)
                                                         : assign_value(s, to, from, span);
        steps = node_comma(s, steps, step);
    }
    return node_comma(s, steps, target);
}

Expr *class_assign(Sema *s, Expr *place, Expr *value, Span span) {
    const Record *record = place->type->record;
    Call call = call_of(s, record, "operator=", value);
    call.span = span;
    call.name = "operator=";
    call.object = place;
    if (has_own_copier(call.candidates))
        return overload_call(s, &call);
    // The implicit operator= takes the record itself, so it wins if that is what is given.
    bool is_ambiguous = false;
    if (value->type->record != record && overload_choose(s, &call, &is_ambiguous))
        return overload_call(s, &call);
    if (!record->needs_assigning || !place->is_place)
        return NULL;
    if (value->type->record != record)
        value = convert_implicitly(s, value, record->type, "an assignment");
    return node_is_poison(value) ? value : assign_part_by_part(s, place, value, span);
}

/* ---- Converting ---- */

/* The conversion functions that can be called on a `type`. Of a const one and its twin, only the better counts. */
static FunctionVec conversions_of(Sema *s, const Type *type, bool allow_explicit) {
    SymbolVec all = type->record ? lookup_within(s, type->record->scope, CONVERSION_NAME) : (SymbolVec){0};
    FunctionVec usable = {0};
    for (size_t i = 0; i < all.count; i++) {
        Function *function = all.items[i]->kind == SYMBOL_FUNCTION ? all.items[i]->function : NULL;
        if (!function || (function->source->is_explicit && !allow_explicit) ||
            (type->qualifiers & ~function->source->self_qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)))
            continue;
        if (usable.count && function->source->self_qualifiers < usable.items[0]->source->self_qualifiers)
            usable.count = 0;
        if (!usable.count || function->source->self_qualifiers == usable.items[0]->source->self_qualifiers)
            VEC_PUSH(s->arena, &usable, function);
    }
    return usable;
}

static const Type *converted_type(const Function *conversion) {
    const Type *result = conversion->type->base;
    return result->kind == TYPE_REFERENCE ? result->base : result;
}

Match class_match(Sema *s, Expr *e, const Type *type, bool allow_explicit) {
    Match best = {.rank = RANK_NONE};
    if (type->kind == TYPE_RECORD && type->record->has_constructor) {
        Call call = call_of(s, type->record, CONSTRUCTOR_NAME, e);
        call.is_conversion = true;
        call.refuses_explicit = !allow_explicit;
        bool is_ambiguous = false;
        Function *constructor = overload_choose(s, &call, &is_ambiguous);
        if (constructor)
            return (Match){.rank = RANK_USER, .through = is_ambiguous ? NULL : constructor};
    }
    FunctionVec conversions = conversions_of(s, e->type, allow_explicit);
    for (size_t i = 0; i < conversions.count; i++) {
        Function *function = conversions.items[i];
        Expr result = {.kind = EXPR_CALL, .type = converted_type(function)};
        Rank afterwards = convert_match(s, &result, type, false).rank;
        if (afterwards == RANK_NONE || (function->source->is_explicit && afterwards != RANK_EXACT))
            continue;
        if (best.rank == RANK_NONE || afterwards < best.afterwards)
            best = (Match){.rank = RANK_USER, .through = function, .afterwards = afterwards};
        else if (afterwards == best.afterwards)
            best.through = NULL;
    }
    return best;
}

Expr *class_convert(Sema *s, Expr *e, const Type *type, Match match) {
    if (!match.through)
        return node_error(s, e->span, "the conversion from '%s' to '%s' is ambiguous", sema_spell(s, e->type),
                          sema_spell(s, type));
    ArgumentVec arguments = {0};
    if (match.through->source->role != ROLE_CONSTRUCTOR)
        return convert_implicitly(s, call_function(s, match.through, e, arguments, e->span), type, "a conversion");
    VEC_PUSH(s->arena, &arguments, (Argument){.value = e});
    return call_function(s, match.through, NULL, arguments, e->span);
}

Function *class_scalar_conversion(Sema *s, const Type *type) {
    FunctionVec conversions = conversions_of(s, type, false);
    Function *found = NULL;
    for (size_t i = 0; i < conversions.count; i++) {
        if (!type_is_scalar(converted_type(conversions.items[i])))
            continue;
        if (found)
            return NULL;
        found = conversions.items[i];
    }
    return found;
}

Expr *class_operand(Sema *s, Expr *e) {
    if (e->type->kind != TYPE_RECORD)
        return convert_to_value(s, e);
    Function *conversion = class_scalar_conversion(s, e->type);
    return conversion ? convert_to_value(s, call_function(s, conversion, e, (ArgumentVec){0}, e->span)) : e;
}
