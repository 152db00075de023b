/* Destroying an object. Everything ends in the reverse of the order in which it began: an array from its last element,
 * and a class by its destructor's body, then its members from the last, and then its bases. When that happens is the
 * matter of sema/cxx/object/. */
#include "sema/cxx/class/internal.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/node.h"

/* [class.dtor]p2: a destructor takes a const object too. */
static Expr *without_qualifiers(Sema *s, Expr *object) {
    object = node_materialize(s, object);
    if (!object->type->qualifiers)
        return object;
    const Type *pointer = type_pointer(s->c, object->type->record->type);
    return node_dereference(s, convert_scalar(s, node_address(s, object), pointer), object->span);
}

Expr *class_call_destructor(Sema *s, Expr *object, bool is_qualified, Span span) {
    const Record *record = object->type->record;
    Function *destructor = record->as_class->destructor;
    bool may_be_derived = destructor->source->method.is_virtual && !is_qualified;
    if (!record->needs_destruction && !may_be_derived && sema_is_trying(s)) { // it may be the host's, and out of reach
        if (destructor->source->is_deleted || !access_allows_method(s, destructor))
            return node_error(s, span, "'%s' cannot be used here", destructor->source_name);
    }
    if (!record->needs_destruction && !may_be_derived)
        return node_discard(s, object);
    Callee callee = {.function = destructor, .object = without_qualifiers(s, object), .is_qualified = is_qualified};
    return call_callee(s, callee, (ArgumentVec){0}, span);
}

Expr *destroy_elements(Sema *s, Expr *first, Expr *count) {
    const Type *long_type = type_basic(TYPE_LONG);
    Span span = first->span;
    const Binding *end = node_binding(s, first->type);
    const Binding *total = node_binding(s, long_type);
    const Binding *done = node_binding(s, long_type);

    // for (done = 0; done < total; done++) destroy end[-1 - done]
    Expr *last = node_integer(s, long_type, (uint64_t)-1, span);
    Expr *index = node_binary(s, BINARY_SINT_SUBTRACT, long_type, last, node_bound(s, done, span));
    Expr *element = node_index(s, node_bound(s, end, span), index, span);
    Expr *loop = node_repeat(s, done, node_bound(s, total, span), class_destroy(s, element));
    Expr *past_last = node_binary(s, BINARY_POINTER_ADD, first->type, first, node_bound(s, total, span));
    return node_let(s, total, count, node_let(s, end, past_last, loop));
}

Expr *class_destroy(Sema *s, Expr *place) {
    if (place->type->kind == TYPE_RECORD)
        return class_call_destructor(s, place, true, place->span);
    Expr *length = node_integer(s, type_basic(TYPE_LONG), place->type->length, place->span);
    return destroy_elements(s, convert_to_value(s, place), length);
}

/* [class.dtor]p9: nothing knows which member of a union is there, so none is destroyed. */
static Expr *destroy_fields(Sema *s, Expr *object, Expr *so_far) {
    const Record *record = object->type->record;
    for (size_t i = record->fields.count; i > 0 && !record->is_union; i--) {
        const Field *field = &record->fields.items[i - 1];
        if (!type_needs_destruction(field->type))
            continue;
        Expr *part = node_field_storage(s, object, field, object->span);
        if (field->role == FIELD_MEMBER && !field->name) {
            so_far = destroy_fields(s, part, so_far);
            continue;
        }
        Expr *step = class_destroy(s, part);
        so_far = so_far ? node_comma(s, so_far, step) : step;
    }
    return so_far;
}

Expr *destroy_parts(Sema *s) {
    return destroy_fields(s, expr_self(s, s->at.body->function->span), NULL);
}
