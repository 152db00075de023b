/* [dcl.init.aggr]: the braces that fill an array or a C struct, part by part.
 *
 * The items are dealt out in order. An inner aggregate may leave out its own braces, and then takes as many items as it
 * needs. What gets no item is initialised as if from `{}`, so that it is zero. However deep the braces nest, the result
 * is one flat list of values and their offsets. */
#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

/* The items of one pair of braces, as they are dealt out. */
typedef struct Filling {
    Sema *s;
    Argument list;
    size_t next;
    Expr *result;
    bool has_failed;
} Filling;

bool init_is_aggregate(const Type *type) {
    if (type->kind != TYPE_RECORD || !type_is_complete(type))
        return type->kind == TYPE_ARRAY;
    const Record *record = type->record;
    return !record->has_constructor && !record->has_hidden_field && !record->is_dynamic;
}

/* [dcl.init.list]p7: whether a `from` that is no constant may have a value that a `to` cannot hold. */
static bool may_narrow(const Type *from, const Type *to) {
    if (type_is_floating(from) || type_is_floating(to))
        return !type_is_floating(from) || !type_is_floating(to) || type_size(to) < type_size(from);
    if (from->kind == TYPE_BOOL || from->kind == TYPE_ENUM)
        return false;
    if (type_is_signed(from) == type_is_signed(to))
        return to->kind == TYPE_BOOL || type_size(to) < type_size(from);
    return type_is_signed(from) || type_size(to) <= type_size(from);
}

void init_check_narrowing(Sema *s, Expr *item, const Type *type) {
    if (!type_is_arithmetic(item->type) || !type_is_arithmetic(type))
        return;
    bool loses_fraction = type_is_floating(item->type) && type_is_integer(type);
    if (loses_fraction)
        sema_warning(s, WARNING_NARROWING, item->span, "braces narrow this '%s' to '%s'; cast it",
                     sema_spell(s, type_unqualified(s->c, item->type)), sema_spell(s, type));

    // nvcc lets narrowing by, unless a template is asking whether the braces are valid (SFINAE).
    bool is_asked = s->at.trap && s->at.is_unevaluated && !s->at.body;
    if (is_asked && (loses_fraction || (may_narrow(item->type, type) && !constant_fold(s, convert_to_value(s, item)))))
        sema_error(s, item->span, "braces may not narrow a value to '%s'", sema_spell(s, type));
}

/* ---- Strings ---- */

bool init_takes_string(const Type *type, Argument argument) {
    bool holds_chars = type->kind == TYPE_ARRAY && type->base->kind >= TYPE_CHAR && type->base->kind <= TYPE_UCHAR;
    return holds_chars && argument.value && node_is_string(argument.value);
}

Expr *init_string(Sema *s, const Type *type, const Expr *literal) {
    uint64_t size = literal->type->length; // with its NUL
    if (type->length > 0 && size > type->length)
        return node_error(s, literal->span, "this string and its final NUL need %llu bytes, but the array has %llu",
                          (unsigned long long)size, (unsigned long long)type->length);
    if (type->length == 0)
        type = type_array(s->c, type->base, size);

    Expr *e = node_new(s, EXPR_AGGREGATE, type_unqualified(s->c, type), literal->span);
    e->aggregate.is_zeroed = true;
    for (uint64_t i = 0; i + 1 < size; i++) {
        Expr *byte = node_integer(s, e->type->base, literal->variable->data->bytes[i], literal->span);
        VEC_PUSH(s->arena, &e->aggregate.parts, (Part){.offset = i, .count = 1, .value = byte});
    }
    return e;
}

/* ---- Adding a part ---- */

static void add_part(Filling *f, Part part) {
    Aggregate *whole = &f->result->aggregate;
    f->has_failed |= node_is_poison(part.value);
    whole->is_zeroed |= part.bit_field != NULL;
    if (part.value->kind != EXPR_AGGREGATE || (part.count > 1 && part.value->aggregate.parts.count > 0)) {
        VEC_PUSH(f->s->arena, &whole->parts, part);
        return;
    }

    const Aggregate *inner = &part.value->aggregate; // inner braces become parts of the outermost
    whole->is_zeroed |= inner->is_zeroed;
    for (size_t i = 0; i < inner->parts.count; i++) {
        Part moved = inner->parts.items[i];
        moved.offset += part.offset;
        VEC_PUSH(f->s->arena, &whole->parts, moved);
    }
}

/* `count` parts that get no item. */
static void add_empty(Filling *f, const Type *type, uint64_t offset, uint64_t count) {
    f->result->aggregate.is_zeroed = true;
    const Record *record = type_element(type)->record;
    bool is_just_zeros = type->kind != TYPE_REFERENCE && (!record || !record->needs_construction);
    if (is_just_zeros || !type_is_complete(type))
        return;
    Argument nothing = {.span = f->list.span, .braces = f->list.braces};
    Expr *value = type->kind == TYPE_REFERENCE ? init_empty(f->s, type, nothing.span)
                                               : init_from_list(f->s, type, nothing, false);
    add_part(f, (Part){.offset = offset, .count = count, .value = value});
}

/* ---- Dealing out the items ---- */

static uint64_t fill_parts(Filling *f, const Type *type, uint64_t offset);

static bool has_parts(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length > 0;
    return init_is_aggregate(type) && type->record->fields.count > 0;
}

/* p15: an item that cannot initialise a whole inner aggregate is for its first part. */
static bool elides_braces(Sema *s, const Type *type, Argument item) {
    if (item.braces || item.designator || !has_parts(type) || init_takes_string(type, item))
        return false;
    return !item.value || type->kind == TYPE_ARRAY || match_conversion(s, item.value, type, true).rank == RANK_NONE;
}

/* Initialises one element or field from the next item, or from the next few. */
static void fill_one(Filling *f, const Type *type, Part part) {
    Argument item = f->list.items.items[f->next];
    if (elides_braces(f->s, type, item)) {
        fill_parts(f, type, part.offset);
        return;
    }
    f->next++;
    if (item.value)
        init_check_narrowing(f->s, item.value, type);
    part.value = init_from_argument(f->s, type, item, "an initializer");
    if (item.value && item.value->kind == EXPR_AGGREGATE && !node_is_poison(part.value))
        VEC_PUSH(f->s->arena, &f->result->aggregate.parts, part); // `Point{1, 2}` is one item, and stays whole
    else
        add_part(f, part);
}

/* The next item, or NULL. */
static const Argument *peek(const Filling *f) {
    return f->next < f->list.items.count ? &f->list.items.items[f->next] : NULL;
}

/* Whether `field` is an anonymous struct or union that has a member of this name. */
static bool holds_member(const Field *field, const char *name) {
    return field->role == FIELD_MEMBER && !field->name && scope_find(field->type->record->scope, name);
}

/* False if the next item, if any, is not for `field`. */
static bool fill_field(Filling *f, const Field *field, uint64_t offset) {
    const Argument *item = peek(f);
    if (!item)
        return false;
    if (item->designator && holds_member(field, item->designator)) {
        fill_parts(f, field->type, offset);
        return true;
    }
    if (item->designator && item->designator != field->name)
        return false;
    fill_one(f, field->type, (Part){.offset = offset, .count = 1, .bit_field = field->bit_width ? field : NULL});
    return true;
}

static void fill_from_default(Filling *f, Record *record, size_t index, uint64_t offset) {
    Part part = class_field_default(f->s, record, index, f->list.span);
    part.offset += offset;
    add_part(f, part);
}

/* Designators are C++20's. Before that nvcc has C's, which know of no defaults: what one passes over is all zeros. */
static bool is_skipped_as_in_c(const Filling *f, const Record *record, size_t index) {
    const Argument *item = peek(f);
    if (f->s->c->is_cxx20 || !item || !item->designator || record->fields.items[index].type->kind == TYPE_REFERENCE)
        return false;
    return scope_find(record->scope, item->designator) != NULL;
}

static void skip_field(Filling *f, const Field *field) {
    f->result->aggregate.is_zeroed = true;
    const Record *record = type_element(field->type)->record;
    if (field->name && (field->initializer || (record && record->needs_construction)))
        sema_warning(f->s, WARNING_SKIPPED_FIELD, peek(f)->span,
                     "this passes over '%s', which gets zeros and not its default; name it too, or use -std=c++20",
                     field->name);
}

static void fill_struct(Filling *f, Record *record, uint64_t offset) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (fill_field(f, field, offset + field->offset))
            continue;
        if (is_skipped_as_in_c(f, record, i))
            skip_field(f, field);
        else if (field->initializer)
            fill_from_default(f, record, i, offset);
        else
            add_empty(f, field->type, offset + field->offset, 1);
    }
}

/* Just one member is initialised: the one that has an item, or else a default, or else the first. */
static void fill_union(Filling *f, Record *record, uint64_t offset) {
    f->result->aggregate.is_zeroed = true;
    for (size_t i = 0; i < record->fields.count; i++)
        if (fill_field(f, &record->fields.items[i], offset))
            return;
    for (size_t i = 0; i < record->fields.count; i++) {
        if (record->fields.items[i].initializer) {
            fill_from_default(f, record, i, offset);
            return;
        }
    }
    if (record->fields.count > 0)
        add_empty(f, record->fields.items[0].type, offset, 1);
}

/* Returns how many elements were given. */
static uint64_t fill_array(Filling *f, const Type *type, uint64_t offset) {
    uint64_t size = type_size(type->base);
    uint64_t given = 0;
    for (; peek(f) && !peek(f)->designator && (type->length == 0 || given < type->length); given++)
        fill_one(f, type->base, (Part){.offset = offset + given * size, .count = 1});
    if (given < type->length)
        add_empty(f, type->base, offset + given * size, type->length - given);
    return given;
}

static uint64_t fill_parts(Filling *f, const Type *type, uint64_t offset) {
    if (type->kind == TYPE_ARRAY)
        return fill_array(f, type, offset);
    if (type->record->is_union)
        fill_union(f, type->record, offset);
    else
        fill_struct(f, type->record, offset);
    return 0;
}

Expr *init_aggregate(Sema *s, const Type *type, Argument list) {
    Filling f = {.s = s, .list = list, .result = node_new(s, EXPR_AGGREGATE, type_unqualified(s->c, type), list.span)};
    uint64_t given = fill_parts(&f, type, 0);
    if (f.has_failed)
        return node_poison(s, list.span);

    const Argument *extra = peek(&f);
    if (extra && extra->designator)
        return node_error(s, extra->span, "'%s' has no field '%s' at this point; name the fields in their order",
                          sema_spell(s, type), extra->designator);
    if (extra)
        return node_error(s, extra->span, "too many initializers for '%s'", sema_spell(s, type));

    if (type->kind == TYPE_ARRAY && type->length == 0) { // `int a[] = {1, 2, 3};`
        if (given == 0)
            return node_error(s, list.span, "an array needs at least one element");
        f.result->type = type_array(s->c, f.result->type->base, given);
    }
    return f.result;
}
