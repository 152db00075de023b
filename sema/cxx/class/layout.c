/* Where the bases of a class lie. The host and the device share objects, so this must be just what the host's compiler
 * does: section 2.4 of the Itanium C++ ABI. It differs from C's rules in three ways.
 *
 *   - A class with virtual functions starts with a pointer to its vtable. If a base has one, that base goes first and
 *     the pointer is shared: it is the primary base.
 *   - An empty base takes no room, unless it would then have the address of another object of its own class.
 *   - What follows a base may use the padding at its end, unless the base is plain old data, which C code might copy
 *     with memcpy. */
#include "sema/cxx/class/internal.h"

/* ---- Empty bases ---- */

static bool is_empty(const Record *record) {
    return record->is_complete && record->as_class->is_empty;
}

static bool field_has_at(const Type *type, const Record *empty, uint64_t offset);

/* Whether the first `count` fields of `record` hold an `empty` at `offset`. */
static bool fields_have_at(const Field *fields, size_t count, const Record *empty, uint64_t offset) {
    for (size_t i = 0; i < count; i++)
        if (fields[i].offset <= offset && field_has_at(fields[i].type, empty, offset - fields[i].offset))
            return true;
    return false;
}

static bool field_has_at(const Type *type, const Record *empty, uint64_t offset) {
    if (offset >= type_size(type))
        return false;
    if (type->kind == TYPE_ARRAY)
        return field_has_at(type->base, empty, offset % type_size(type->base));
    const Record *record = type->record;
    if (!record)
        return false;
    return (record == empty && offset == 0) ||
           fields_have_at(record->fields.items, record->fields.count, empty, offset);
}

/* Whether a `type` at `offset` would put two objects of one empty class at one address. */
static bool collides(const Record *record, const Type *type, uint64_t offset) {
    const Record *part = type_element(type)->record;
    if (!part || offset >= record->as_class->extent) // past all that has its place
        return false;
    if (type->kind == TYPE_ARRAY) {
        uint64_t size = type_size(type->base);
        for (uint64_t i = 0; i < type->length && offset + i * size < record->as_class->extent; i++)
            if (collides(record, type->base, offset + i * size))
                return true;
        return false;
    }

    if (is_empty(part) && fields_have_at(record->fields.items, record->fields.count, part, offset))
        return true;
    for (size_t i = 0; i < part->fields.count; i++)
        if (collides(record, part->fields.items[i].type, offset + part->fields.items[i].offset))
            return true;
    return false;
}

uint64_t class_avoid_empty_bases(const Record *record, const Type *type, uint64_t offset, uint64_t alignment) {
    while (collides(record, type, offset))
        offset += alignment;
    return offset;
}

/* ---- Placing the bases ---- */

/* The offset of a base that has no place yet, which no other offset can meet. */
static const uint64_t unplaced = UINT64_MAX;

static void take_room(Record *record, uint64_t end, uint64_t alignment) {
    if (end > record->as_class->extent)
        record->as_class->extent = end;
    if (alignment > record->alignment)
        record->alignment = alignment;
}

static void place_base(Record *record, Field *field) {
    const Record *base = field->type->record;
    uint64_t next = align_up(record->bits_used / 8, base->alignment);
    bool fits_at_start = is_empty(base) && !collides(record, field->type, 0);
    field->offset = fits_at_start ? 0 : class_avoid_empty_bases(record, field->type, next, base->alignment);

    if (is_empty(base)) {
        take_room(record, field->offset + base->size, base->alignment);
        return;
    }
    uint64_t end = field->offset + base->as_class->size_as_base;
    record->bits_used = 8 * end;
    take_room(record, end, base->alignment);
}

static void add_vtable_pointer(Sema *s, Record *record) {
    const Type *type = type_pointer(s->c, type_basic(TYPE_VOID));
    Field pointer = {.name = "_vptr", .type = type, .span = record->span, .role = FIELD_VTABLE_POINTER};
    pointer.alignment = type_alignment(type);
    VEC_PUSH(s->arena, &record->fields, pointer);
    record->bits_used = 8 * type_size(type);
    take_room(record, type_size(type), pointer.alignment);
}

void layout_bases(Sema *s, Record *record) {
    Class *class = record->as_class;
    size_t base_count = record->bases.count; // they are the first fields
    for (size_t i = 0; i < base_count; i++)
        record->fields.items[i].offset = unplaced;

    for (size_t i = 0; i < base_count && !class->primary; i++) {
        Field *field = &record->fields.items[i];
        if (field->type->record->is_dynamic) {
            class->primary = field->type->record;
            place_base(record, field);
        }
    }
    if (record->is_dynamic && !class->primary)
        add_vtable_pointer(s, record);

    for (size_t i = 0; i < base_count; i++)
        if (record->fields.items[i].offset == unplaced)
            place_base(record, &record->fields.items[i]);
}

/* ---- The size ---- */

void layout_finish(Record *record) {
    Class *class = record->as_class;
    uint64_t data_end = align_up(record->bits_used, 8) / 8;
    take_room(record, data_end, 1);

    // Even an empty class takes a byte, so that two objects of it have two addresses.
    record->size = align_up(class->extent > 0 ? class->extent : 1, record->alignment);

    class->is_empty = data_end == 0 && record->fields.count == record->bases.count;
    class->size_as_base = class->is_plain_old_data ? record->size : class->extent;
    record->data_size = class->is_plain_old_data ? record->size : data_end;
    if (class->is_empty)
        record->data_size = 0;
}

/* ---- Standard layout ---- */

bool layout_is_standard(const Record *record) {
    const Field *first_member = NULL;
    size_t owners = 0; // of members: the class itself, and those of its bases that are not empty
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        const Record *part = type_element(field->type)->record;
        if (field->type->kind == TYPE_REFERENCE || (part && !layout_is_standard(part)))
            return false;
        bool is_base = field->role == FIELD_BASE;
        if ((is_base || !first_member) && field->offset != 0)
            return false; // it has had to make way for a base
        if (is_base) {
            owners += !is_empty(part);
        } else if (!first_member) {
            first_member = field;
            owners++;
        } else if (field->access != first_member->access) {
            return false;
        }
    }
    return owners <= 1 && !record->is_dynamic;
}
