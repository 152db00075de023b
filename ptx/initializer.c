/* Initial values. Each goes straight into the variable's bytes, so a large table costs no more than its size. */
#include "ptx/reader.h"

#include <string.h>

/* How many levels of braces the values stand in. */
static uint32_t levels(const Reader *r) {
    return r->declarator.rank + (r->specifiers.vector > 1);
}

void ptx_begin_initializer(Reader *r, PtxSpan span) {
    const Specifiers *s = &r->specifiers;
    if (s->space != PTX_SPACE_GLOBAL && s->space != PTX_SPACE_CONST)
        ptx_fail(r, span, "only .global and .const variables can have initial values");
    if (s->linkage == LINKAGE_EXTERN)
        ptx_fail(r, span, "an .extern variable cannot have an initial value");
    if (s->type == PTX_F16 || s->type == PTX_F16X2)
        ptx_fail(r, span, "a .%s variable cannot have an initial value", ptx_type_name(s->type));
    if (s->type == PTX_TYPE_NONE || s->type == PTX_B128)
        ptx_fail_as(r, PTX_ERROR_UNSUPPORTED, span, "an initial value for this type is not supported");
    r->declarator.has_initializer = true;
    r->declarator.lengths[r->declarator.rank] = s->vector;
}

static void check_room(Reader *r, PtxSpan span) {
    const Declarator *d = &r->declarator;
    uint32_t level = d->open_braces - 1;
    if (d->open_braces > 0 && d->lengths[level] && d->position[level] == d->lengths[level])
        ptx_fail(r, span, "too many initial values for '%s'", ptx_spell(r, d->name));
}

void ptx_open_values(Reader *r, PtxSpan span) {
    Declarator *d = &r->declarator;
    if (d->open_braces == levels(r))
        ptx_fail(r, span, "too many levels of braces for '%s'", ptx_spell(r, d->name));
    check_room(r, span);
    d->position[d->open_braces++] = 0;
}

void ptx_close_values(Reader *r) {
    Declarator *d = &r->declarator;
    if (--d->open_braces > 0)
        d->position[d->open_braces - 1]++;
}

/* Makes room for the next value, and gives its offset. The driver puts each value right after the last, even where
 * the ISA would fill up a short inner list with zeros. */
static size_t place_value(Reader *r, PtxSpan span, unsigned size) {
    Declarator *d = &r->declarator;
    size_t end = d->size + size;
    if (end > d->capacity) {
        ptx_check_memory(r, span);
        d->capacity = end * 2;
        uint8_t *bytes = arena_alloc(&r->scratch, d->capacity);
        if (d->size)
            memcpy(bytes, d->bytes, d->size);
        d->bytes = bytes;
    }
    d->size = end;
    if (d->open_braces > 0)
        d->position[d->open_braces - 1]++;
    return end - size;
}

static void add_address(Reader *r, const Term *value, size_t offset) {
    PtxType type = r->specifiers.type;
    PtxRelocation relocation = {.offset = offset,
                                .size = ptx_type_size(type),
                                .shift = value->mask ? (uint32_t)__builtin_ctzll(value->mask) : 0,
                                .addend = (int64_t)value->bits,
                                .generic = value->is_generic};
    if (ptx_type_is_float(type) || value->is_negated || (value->mask ? relocation.size != 1 : relocation.size < 4))
        ptx_fail(r, value->span, "a .%s cannot hold this address", ptx_type_name(type));
    Symbol *symbol = ptx_look_up(r, value->name);
    if (!symbol)
        ptx_fail(r, value->name, "undeclared name '%s'", ptx_spell(r, value->name));
    if (symbol->kind == SYMBOL_FUNCTION) {
        ptx_use_function(symbol->function, value->name);
        symbol->function->public.is_address_taken = true;
        relocation.function = &symbol->function->public;
    } else if (symbol->kind == SYMBOL_VARIABLE &&
               (symbol->variable->space == PTX_SPACE_GLOBAL || symbol->variable->space == PTX_SPACE_CONST)) {
        relocation.variable = symbol->variable;
    } else {
        ptx_fail(r, value->name, "only functions and .global or .const variables can be named in an initial value");
    }
    ptx_check_memory(r, value->span);
    VEC_PUSH(r->arena, &r->declarator.relocations, relocation);
}

void ptx_add_value(Reader *r, Term value) {
    Declarator *d = &r->declarator;
    PtxType type = r->specifiers.type;
    unsigned size = ptx_type_size(type);
    value = ptx_term_unwrap(value);
    if (d->open_braces != levels(r))
        ptx_fail(r, value.span, "expected '{': each dimension of '%s' needs its own braces", ptx_spell(r, d->name));
    check_room(r, value.span);
    size_t offset = place_value(r, value.span, size);
    if (value.kind == TERM_NAME) {
        add_address(r, &value, offset);
        return;
    }
    bool is_float = value.kind == TERM_DOUBLE || value.kind == TERM_SINGLE;
    if (is_float ? ptx_type_is_integer(type) || size < 4 : value.kind != TERM_INTEGER || ptx_type_is_float(type))
        ptx_fail(r, value.span, "'%s' is not a .%s constant", ptx_spell(r, value.span), ptx_type_name(type));
    uint64_t bits = is_float ? ptx_term_float_bits(&value, size) : value.bits;
    for (unsigned i = 0; i < size; i++)
        d->bytes[offset + i] = (uint8_t)(bits >> 8 * i);
}
