/* The constant machine's memory. */
#include "sema/constant/machine.h"

enum { POINTER_BYTES = 8 };

Value machine_fail(Machine *m, Span span, const char *reason) {
    const char *hole = strstr(reason, "%s");
    if (!m->problem && hole)
        reason = arena_printf(&m->scratch, "%.*s%s%s", (int)(hole - reason), reason, sema_text(m->s, span), hole + 2);
    if (!m->problem)
        m->problem = reason;
    return (Value){0};
}

Value machine_exceed(Machine *m, const char *limit) {
    m->is_past_limit |= !m->problem;
    return machine_fail(m, (Span){0}, limit);
}

Value machine_allocate(Machine *m, uint64_t size) {
    if (m->problem || size + m->scratch.total > MAX_CONSTANT_BYTES)
        return machine_exceed(m, "needs more than the limit of 256 MiB to work out");
    Object *object = arena_alloc(&m->scratch, sizeof *object);
    *object = (Object){.bytes = arena_alloc(&m->scratch, size), .size = size};
    return (Value){.object = object};
}

Value machine_variable(Machine *m, Variable *variable) {
    if (m->scratch.total > MAX_CONSTANT_BYTES)
        return machine_allocate(m, 0);
    Object *object = arena_alloc(&m->scratch, sizeof *object);
    *object = (Object){.size = type_size(variable->type), .variable = variable};
    object->bytes = variable->constant ? variable->constant->bytes : NULL;
    return (Value){.object = object};
}

static uint8_t *reach(Machine *m, Value address, uint64_t size, bool is_write, Span span) {
    const Object *object = address.object;
    if (object && (!object->bytes || (is_write && object->variable)))
        machine_fail(m, span, is_write ? "it changes '%s'" : "'%s' is not known until run time");
    else if (!object || address.bits > object->size || size > object->size - address.bits)
        machine_fail(m, span, "'%s' is out of bounds");
    return m->problem || !object ? NULL : object->bytes + address.bits;
}

static size_t pointer_count(const Object *object) {
    return object->variable ? object->variable->constant->relocations.count : object->pointers.count;
}

static uint64_t pointer_offset(const Object *object, size_t index) {
    return object->variable ? object->variable->constant->relocations.items[index].offset
                            : object->pointers.items[index].offset;
}

static Value pointer_at(Machine *m, const Object *object, size_t index) {
    if (!object->variable)
        return object->pointers.items[index].value;
    Relocation relocation = object->variable->constant->relocations.items[index];
    Value value =
        relocation.variable ? machine_variable(m, relocation.variable) : (Value){.function = relocation.function};
    value.bits = (uint64_t)relocation.addend;
    return value;
}

static bool overlaps(uint64_t pointer, uint64_t start, uint64_t size) {
    return pointer < start + size && start < pointer + POINTER_BYTES;
}

void machine_clear(Machine *m, Value address, uint64_t size, Span span) {
    uint8_t *bytes = reach(m, address, size, true, span);
    if (!bytes)
        return;
    memset(bytes, 0, size);
    Object *object = address.object;
    for (size_t i = object->pointers.count; i-- > 0;)
        if (overlaps(object->pointers.items[i].offset, address.bits, size))
            object->pointers.items[i] = object->pointers.items[--object->pointers.count];
}

void machine_copy(Machine *m, Value to, Value from, uint64_t size, Span span) {
    const uint8_t *source = reach(m, from, size, false, span);
    machine_clear(m, to, size, span);
    if (m->problem || !source)
        return;
    memmove(to.object->bytes + to.bits, source, size);
    for (size_t i = 0, count = pointer_count(from.object); i < count; i++) {
        uint64_t offset = pointer_offset(from.object, i);
        if (!overlaps(offset, from.bits, size))
            continue;
        Stored copy = {offset - from.bits + to.bits, pointer_at(m, from.object, i)};
        VEC_PUSH(&m->scratch, &to.object->pointers, copy);
    }
}

static uint64_t bytes_spanned(const Type *type, const Field *bits) {
    return bits ? align_up(bits->bit_offset + bits->bit_width, 8) / 8 : type_size(type);
}

Value machine_load(Machine *m, Value address, const Type *type, const Field *bits, Span span) {
    uint64_t size = bytes_spanned(type, bits);
    const uint8_t *bytes = reach(m, address, size, false, span);
    if (!bytes)
        return (Value){0};
    for (size_t i = 0; i < pointer_count(address.object); i++)
        if (overlaps(pointer_offset(address.object, i), address.bits, size))
            return type_is_pointer(type) ? pointer_at(m, address.object, i)
                                         : machine_fail(m, span, "'%s' reads an address as a number");
    Value value = {0};
    if (bits) {
        for (uint32_t i = 0; i < 64; i++) {
            uint32_t bit = bits->bit_offset + (i < bits->bit_width ? i : bits->bit_width - 1);
            if (i < bits->bit_width || type_is_signed(type))
                value.bits |= (uint64_t)(bytes[bit / 8] >> bit % 8 & 1) << i;
        }
    } else if (type->kind == TYPE_FLOAT) {
        float narrow;
        memcpy(&narrow, bytes, sizeof narrow);
        value.real = narrow;
    } else if (type_is_floating(type)) {
        memcpy(&value.real, bytes, sizeof value.real);
    } else {
        memcpy(&value.bits, bytes, size); // the host is little-endian, as the GPU is
        value.bits = type_wrap(type, value.bits);
    }
    return value;
}

void machine_store(Machine *m, Value address, const Type *type, const Field *bits, Value value, Span span) {
    uint64_t size = bytes_spanned(type, bits);
    if (!bits)
        machine_clear(m, address, size, span);
    uint8_t *bytes = reach(m, address, size, true, span);
    if (!bytes)
        return;
    if (bits) {
        for (uint32_t i = 0, bit = bits->bit_offset; i < bits->bit_width; i++, bit++)
            bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1u << bit % 8)) | (value.bits >> i & 1) << bit % 8);
    } else if (value.object || value.function) {
        VEC_PUSH(&m->scratch, &address.object->pointers, (Stored){address.bits, value});
    } else if (type->kind == TYPE_FLOAT) {
        memcpy(bytes, &(float){(float)value.real}, size);
    } else if (type_is_floating(type)) {
        memcpy(bytes, &value.real, size);
    } else {
        memcpy(bytes, &value.bits, size);
    }
}
