/* Virtual functions. An object of a class that has any starts with a pointer to a table of function addresses, the
 * vtable, and each virtual function has a slot there. A derived class keeps the slots of its primary base and adds its
 * own after them. So the slot is known from the pointer's type, and only the table depends on the object:
 *
 *     p->f(x)    is    (*p->_vptr[slot of f])(p, x)
 */
#include "sema/cxx/class/internal.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

#define DELETING_DESTRUCTOR_NAME "(deleting destructor)"

/* ---- Overriding ---- */

/* [class.virtual]p2: the same name, parameters and qualifiers. Whether it says `virtual` again does not matter. */
static bool has_same_signature(const Function *a, const Function *b) {
    return a->source->role == ROLE_METHOD && strcmp(a->name, b->name) == 0 && function_same_signature(a, b);
}

Function *virtual_find_overrider(const Record *record, const Function *function) {
    const FunctionVec *methods = &record->as_class->methods;
    for (size_t i = 0; i < methods->count; i++)
        if (has_same_signature(methods->items[i], function))
            return methods->items[i];
    return NULL;
}

/* p8: an override may return a pointer or a reference to a class that derives from the one that it should. */
static bool is_covariant(const Type *ours, const Type *theirs) {
    bool is_indirect = ours->kind == TYPE_POINTER || ours->kind == TYPE_REFERENCE;
    if (!is_indirect || ours->kind != theirs->kind || ours->is_rvalue != theirs->is_rvalue || !theirs->base->record)
        return false;
    return class_is_same_or_base(theirs->base->record, ours->base) && type_has_qualifiers_of(theirs->base, ours->base);
}

static void check_override(Sema *s, const Function *method, const Function *overridden) {
    const Type *result = method->type->base;
    const Type *expected = overridden->type->base;
    if (overridden->source->method.is_final)
        sema_error(s, method->span, "'%s' cannot be overridden: it is final", overridden->source_name);
    else if (!type_equal(result, expected) && !is_covariant(result, expected) && !type_is_poison(result))
        sema_error(s, method->span, "'%s' overrides a function that returns '%s', and so cannot return '%s'",
                   method->source_name, sema_spell(s, expected), sema_spell(s, result));
    else
        return;
    sema_note(s, overridden->span, "'%s' is declared here", overridden->source_name);
}

/* Checks `method` against each virtual function of the bases of `record` that it overrides. False if there is none. */
static bool check_overrides(Sema *s, const Function *method, const Record *record) {
    bool overrides = false;
    for (size_t i = 0; i < record->bases.count; i++) {
        const Record *base = record->bases.items[i].type->record;
        const Function *overridden = virtual_find_overrider(base, method);
        if (overridden && overridden->source->method.is_virtual) {
            check_override(s, method, overridden);
            overrides = true;
        } else if (base->is_dynamic) {
            overrides |= check_overrides(s, method, base);
        }
    }
    return overrides;
}

/* It takes over a slot of the primary base, unless callers through that slot expect another type of result. */
static size_t slot_for(Sema *s, Class *class, Function *method) {
    for (size_t i = 0; i < class->slots.count; i++) {
        const Function *known = class->slots.items[i];
        if (has_same_signature(method, known) && type_equal(method->type->base, known->type->base))
            return i;
    }
    VEC_PUSH(s->arena, &class->slots, method);
    return class->slots.count - 1;
}

static void assign_slot(Sema *s, Record *record, Function *function) {
    Method *method = &function->source->method;
    bool overrides = record->is_dynamic && check_overrides(s, function, record);
    if (method->is_override && !overrides)
        sema_error(s, function->span, "'%s' is marked 'override', but no base has a virtual function like it",
                   function->source_name);
    else if (!overrides && !method->is_virtual && (method->is_pure || method->is_final))
        sema_error(s, function->span, "'%s' is not virtual, so it cannot be %s", function->source_name,
                   method->is_pure ? "pure" : "final");
    else if (method->is_virtual && function->source->role != ROLE_METHOD)
        sema_error(s, function->span, "a constructor or a static function cannot be virtual");
    else if (method->is_virtual && declarator_is_dependent(function->type->base))
        sema_error(s, function->span, "a virtual function cannot return 'auto'");

    bool can_have_slot = record->is_dynamic && function->source->role == ROLE_METHOD;
    method->is_virtual = (method->is_virtual || overrides) && can_have_slot;
    if (method->is_virtual)
        method->slot = slot_for(s, record->as_class, function);
}

/* Only the object's own class knows where it starts and how it is freed, so `delete p` needs a slot of its own. */
static void add_deleting_destructor(Sema *s, Record *record) {
    Class *class = record->as_class;
    const Type *type = members_procedure_type(s);
    Function *deleting = members_synthesize(s, record, METHOD_DELETING_DESTRUCTOR, DELETING_DESTRUCTOR_NAME, type);
    deleting->source->method.is_virtual = true;
    deleting->source->method.slot = slot_for(s, class, deleting);
    class->deleting_destructor = deleting;
    VEC_PUSH(s->arena, &class->methods, deleting);
}

void virtual_assign_slots(Sema *s, Record *record) {
    Class *class = record->as_class;
    if (class->primary)
        VEC_APPEND(s->arena, &class->slots, &class->primary->as_class->slots);
    for (size_t i = 0; i < class->methods.count; i++)
        assign_slot(s, record, class->methods.items[i]);
    if (class->destructor->source->method.is_virtual)
        add_deleting_destructor(s, record);
    if (record->is_dynamic)
        class->pure = vtable_find_pure(s, record);
}

/* ---- Calling ---- */

/* Whether `object` cannot be the base of some larger object. */
static bool has_known_class(const Expr *object) {
    if (!object->is_place || object->type->record->as_class->is_final)
        return true;
    if (object->kind == EXPR_FIELD)
        return object->field->role == FIELD_MEMBER;
    if (object->kind == EXPR_INDEX)
        return object->subscript.bound > 0;
    if (object->kind == EXPR_VARIABLE)
        return !object->variable->is_alias;
    return object->kind == EXPR_TEMPORARY;
}

/* Whether a class from `record` up to that of `function` overrides it, which a `using` can hide from lookup. */
static bool is_overridden_below(const Record *record, const Function *function) {
    const Record *home = function->source->home->record;
    if (record == home || !class_is_base_of(home, record))
        return false;
    for (size_t i = 0; i < record->bases.count; i++)
        if (is_overridden_below(record->bases.items[i].type->record, function))
            return true;
    return virtual_find_overrider(record, function) != NULL;
}

/* A direct call can be inlined. It also works on a kernel's parameter, whose vtable pointer is the host's. */
static bool is_known_target(const Function *function, const Expr *object) {
    if (function->source->method.is_final)
        return true;
    return has_known_class(object) && !is_overridden_below(object->type->record, function);
}

Expr *class_virtual_call(Sema *s, Expr *call, const Expr *object) {
    const Function *function = call->function;
    if (function->source->pattern || function->source->role != ROLE_METHOD) // a table has no room for all its instances
        return node_error(s, call->span, "'%s' is a template, and so cannot be virtual", function->source_name);
    if (is_known_target(function, object) && !function->source->method.is_pure)
        return call;

    Span span = call->span;
    Expr *self = call->arguments.items[0];
    const Binding *pointer = node_binding(s, self->type);
    const Type *entry = type_pointer(s->c, function->type);
    const Type *table = type_pointer(s->c, entry);

    Expr *start = convert_scalar(s, node_bound(s, pointer, span), type_pointer(s->c, table));
    Expr *vtable = node_load(s, node_dereference(s, start, span));
    Expr *slot = node_integer(s, type_basic(TYPE_LONG), function->source->method.slot, span);
    call->lhs = node_load(s, node_index(s, vtable, slot, span));
    call->function = NULL;
    call->arguments.items[0] = node_bound(s, pointer, span);
    if (!call->is_right_to_left)
        return node_let(s, pointer, self, call);

    // The right operand of a virtual `operator=` comes first. It is a reference or a scalar, or else built too late.
    Expr *operand = call->arguments.items[1];
    if (type_is_aggregate(operand->type)) {
        sema_unsupported(s, span, "a virtual assignment operator that takes a class by value is not supported");
        return node_poison(s, span);
    }
    const Binding *right = node_binding(s, operand->type);
    call->arguments.items[1] = node_bound(s, right, span);
    return node_let(s, right, operand, node_let(s, pointer, self, call));
}
