/* Making, comparing, measuring and spelling types. */
#include "sema/type.h"

#include "support/text.h"

typedef struct Basic {
    Type type;
    const char *spelling;
    uint8_t size;
    bool is_signed;
} Basic;

#define BASIC(name) {.kind = (name), .canonical = &basics[name].type, .unqualified = &basics[name].type}

/* In the order of TypeKind, with no designators, so that a missing row shortens the table and fails the assertion. */
static const Basic basics[] = {
    {BASIC(TYPE_POISON), "<error>", 1, false},
    {BASIC(TYPE_VOID), "void", 0, false},
    {BASIC(TYPE_BOOL), "bool", 1, false},
    {BASIC(TYPE_CHAR), "char", 1, true},
    {BASIC(TYPE_SCHAR), "signed char", 1, true},
    {BASIC(TYPE_UCHAR), "unsigned char", 1, false},
    {BASIC(TYPE_SHORT), "short", 2, true},
    {BASIC(TYPE_USHORT), "unsigned short", 2, false},
    {BASIC(TYPE_INT), "int", 4, true},
    {BASIC(TYPE_UINT), "unsigned int", 4, false},
    {BASIC(TYPE_LONG), "long", 8, true},
    {BASIC(TYPE_ULONG), "unsigned long", 8, false},
    {BASIC(TYPE_LLONG), "long long", 8, true},
    {BASIC(TYPE_ULLONG), "unsigned long long", 8, false},
    {BASIC(TYPE_FLOAT), "float", 4, false},
    {BASIC(TYPE_DOUBLE), "double", 8, false},
    {BASIC(TYPE_LONG_DOUBLE), "long double", 8, false},
    {BASIC(TYPE_NULLPTR), "nullptr_t", 8, false},
};
static_assert(COUNT_OF(basics) == TYPE_NULLPTR + 1, "a row for each basic type");

/* Plain `char` is a type of its own either way, and has the sign that the host gives it. */
static const Type unsigned_plain_char = {
    .kind = TYPE_CHAR, .canonical = &unsigned_plain_char, .unqualified = &unsigned_plain_char};

enum { POINTER_SIZE = 8 };

const Type *type_basic(TypeKind kind) {
    assert(kind < COUNT_OF(basics) && basics[kind].type.kind == kind);
    return &basics[kind].type;
}

const Type *type_of_keyword(const Compilation *c, TypeKind kind) {
    return kind == TYPE_CHAR && c->has_unsigned_char ? &unsigned_plain_char : type_basic(kind);
}

/* ---- Canonical types ---- */

static bool has_sugar(const Type *type) {
    for (size_t i = 0; i < type->parameters.count; i++)
        if (type->parameters.items[i] != type->parameters.items[i]->canonical)
            return true;
    if (type->base && type->base != type->base->canonical)
        return true;
    return type->alias || type->alignment || (type->qualifiers & QUALIFIER_RESTRICT);
}

static Type without_sugar(Compilation *c, const Type *type) {
    Type plain = *type;
    plain.alias = NULL;
    plain.alignment = 0;
    plain.qualifiers &= QUALIFIER_CONST | QUALIFIER_VOLATILE;
    if (type->base)
        plain.base = type->base->canonical;
    plain.parameters = (TypeVec){0};
    for (size_t i = 0; i < type->parameters.count; i++)
        VEC_PUSH(&c->arena, &plain.parameters, type->parameters.items[i]->canonical);
    return plain;
}

/* All that tells one canonical type from another. Its parts are canonical already, so their addresses will do. */
typedef struct TypeKey {
    uint64_t shape, length;
    const Type *base;
    const Record *record;
    const Enumeration *enumeration;
    const Dependent *dependent;
    const Type *parameters[];
} TypeKey;

static TypeKey *key_of(Compilation *c, const Type *plain, size_t *size) {
    *size = sizeof(TypeKey) + plain->parameters.count * sizeof(const Type *);
    TypeKey *key = arena_alloc(&c->arena, *size);
    key->shape = plain->kind << 8 | plain->qualifiers << 2 | (unsigned)plain->is_variadic << 1 | plain->is_rvalue;
    key->length = plain->length;
    key->base = plain->base;
    key->record = plain->record;
    key->enumeration = plain->enumeration;
    key->dependent = plain->dependent;
    for (size_t i = 0; i < plain->parameters.count; i++)
        key->parameters[i] = plain->parameters.items[i];
    return key;
}

/* The one object for the type `plain`, which has no sugar. This is known as hash consing. */
static const Type *intern(Compilation *c, Type plain) {
    if (plain.qualifiers == 0 && plain.kind < COUNT_OF(basics))
        return type_of_keyword(c, plain.kind);
    if (plain.qualifiers == 0 && plain.kind == TYPE_ENUM)
        return plain.enumeration->type;

    size_t size;
    const char *key = (const char *)key_of(c, &plain, &size);
    Type *known = map_get_bytes(&c->types, key, size);
    if (known)
        return known;

    Type *type = arena_copy(&c->arena, &plain, sizeof plain);
    map_put_bytes(&c->arena, &c->types, key, size, type);
    type->canonical = type;
    type->unqualified = type_unqualified(c, type);
    return type;
}

const Type *type_make(Compilation *c, Type type) {
    const Type *canonical = intern(c, without_sugar(c, &type));
    if (!has_sugar(&type))
        return canonical;
    type.canonical = canonical;
    type.unqualified = canonical->unqualified;
    return arena_copy(&c->arena, &type, sizeof type);
}

/* ---- Derived types ---- */

const Type *type_pointer(Compilation *c, const Type *base) {
    return type_is_poison(base) ? base : type_make(c, (Type){.kind = TYPE_POINTER, .base = base});
}

const Type *type_reference(Compilation *c, const Type *base, bool is_rvalue) {
    if (base->kind == TYPE_REFERENCE) // `T &&` with T = `int &` collapses to `int &`
        return type_reference(c, base->base, is_rvalue && base->is_rvalue);
    if (type_is_poison(base))
        return base;
    return type_make(c, (Type){.kind = TYPE_REFERENCE, .base = base, .is_rvalue = is_rvalue});
}

const Type *type_array(Compilation *c, const Type *element, uint64_t length) {
    if (type_is_poison(element))
        return element;
    return type_make(c, (Type){.kind = TYPE_ARRAY, .base = element, .length = length});
}

const Type *type_with_qualifiers(Compilation *c, const Type *type, unsigned qualifiers) {
    if (type_qualifiers(type) == qualifiers || type_is_poison(type) || type->kind == TYPE_REFERENCE ||
        type->kind == TYPE_FUNCTION)
        return type;
    Type copy = *type;
    if (type->kind == TYPE_ARRAY) {
        copy.base = type_with_qualifiers(c, type->base, qualifiers);
        copy.alias = NULL;
    } else {
        copy.qualifiers = qualifiers;
    }
    return type_make(c, copy);
}

const Type *type_qualified(Compilation *c, const Type *type, unsigned qualifiers) {
    return type_with_qualifiers(c, type, type_qualifiers(type) | qualifiers);
}

const Type *type_unqualified(Compilation *c, const Type *type) {
    return type_with_qualifiers(c, type, 0);
}

const Type *type_without_reference(const Type *type) {
    return type->kind == TYPE_REFERENCE ? type->base : type;
}

const Type *type_element(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type;
}

unsigned type_qualifiers(const Type *type) {
    return type_element(type)->qualifiers;
}

bool type_has_qualifiers_of(const Type *type, const Type *other) {
    return !(type_qualifiers(other) & ~type_qualifiers(type) & (QUALIFIER_CONST | QUALIFIER_VOLATILE));
}

bool type_equal(const Type *a, const Type *b) {
    return a->canonical == b->canonical;
}

bool type_equal_parameters(const Type *a, const Type *b) {
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!type_equal(a->parameters.items[i], b->parameters.items[i]))
            return false;
    return true;
}

bool type_equal_unqualified(const Type *a, const Type *b) {
    return a->unqualified == b->unqualified;
}

bool type_is_poison(const Type *type) {
    return type->kind == TYPE_POISON;
}

bool type_is_integer(const Type *type) {
    return (type->kind >= TYPE_BOOL && type->kind <= TYPE_ULLONG) || type->kind == TYPE_ENUM;
}

bool type_is_signed(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return type_is_signed(type->base);
    return type->kind < COUNT_OF(basics) && basics[type->kind].is_signed && type->unqualified != &unsigned_plain_char;
}

bool type_is_floating(const Type *type) {
    return type->kind >= TYPE_FLOAT && type->kind <= TYPE_LONG_DOUBLE;
}

bool type_is_arithmetic(const Type *type) {
    if (type->kind == TYPE_ENUM)
        return !type->enumeration->is_scoped;
    return type_is_integer(type) || type_is_floating(type);
}

bool type_is_pointer(const Type *type) {
    return type->kind == TYPE_POINTER;
}

bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

bool type_is_scalar(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_POINTER;
}

static const Record *completed(const Record *record) {
    if (record->completer)
        record->completer->complete(record->completer);
    return record;
}

bool type_is_complete(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length > 0;
    if (type->kind == TYPE_RECORD)
        return completed(type->record)->is_complete;
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

uint64_t type_size(const Type *type) {
    switch (type->kind) {
    case TYPE_POISON:
    case TYPE_VOID:
    case TYPE_BOOL:
    case TYPE_CHAR:
    case TYPE_SCHAR:
    case TYPE_UCHAR:
    case TYPE_SHORT:
    case TYPE_USHORT:
    case TYPE_INT:
    case TYPE_UINT:
    case TYPE_LONG:
    case TYPE_ULONG:
    case TYPE_LLONG:
    case TYPE_ULLONG:
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
    case TYPE_LONG_DOUBLE:
    case TYPE_NULLPTR: return basics[type->kind].size;
    case TYPE_ENUM: return type_size(type->base);
    case TYPE_ARRAY: return type->length * type_size(type->base);
    case TYPE_RECORD: return completed(type->record)->size;
    case TYPE_FUNCTION: return 0;
    case TYPE_POINTER:
    case TYPE_REFERENCE:
    case TYPE_DEPENDENT: return POINTER_SIZE;
    }
    UNREACHABLE();
}

bool type_needs_destruction(const Type *type) {
    const Record *record = type_element(type)->record;
    return record && type_is_complete(type) && record->needs_destruction;
}

uint64_t type_data_size(const Type *type) {
    uint64_t size = type_size(type);
    return type->kind == TYPE_RECORD ? type->record->data_size : size;
}

uint64_t type_alignment(const Type *type) {
    if (type->alignment)
        return type->alignment;
    if (type->kind == TYPE_ARRAY)
        return type_alignment(type->base);
    if (!type_is_complete(type))
        return 1;
    return type->kind == TYPE_RECORD ? type->record->alignment : type_size(type);
}

uint64_t type_wrap(const Type *type, uint64_t value) {
    uint64_t spare = 64 - 8 * type_size(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static const char *spell_qualifiers(unsigned qualifiers) {
    static const char *const spellings[] = {"", "const ", "volatile ", "const volatile "};
    return spellings[qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)];
}

static const char *spell_name(const Type *type) {
    if (type->kind < COUNT_OF(basics))
        return basics[type->kind].spelling;
    if (type->kind == TYPE_ENUM)
        return type->enumeration->name ? type->enumeration->name : "unnamed enum";
    if (type->kind == TYPE_RECORD && type->record->spelling)
        return type->record->spelling;
    if (type->kind == TYPE_RECORD)
        return type->record->name ? type->record->name : type->record->is_union ? "unnamed union" : "unnamed struct";
    return type->alias ? type->alias : "auto";
}

const char *type_spell_parameters(Compilation *c, const Type *function) {
    Text text = {.arena = &c->arena};
    for (size_t i = 0; i < function->parameters.count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", type_spell(c, function->parameters.items[i]));
    if (function->is_variadic)
        text_add(&text, function->parameters.count ? ", ..." : "...");
    return text_string(&text);
}

/* C spells a type from the inside out: `inside` is the declarator so far. */
static const char *spell_around(Compilation *c, const Type *type, const char *inside) {
    Arena *arena = &c->arena;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) {
        const char *mark = type->kind == TYPE_POINTER ? "*" : type->is_rvalue ? "&&" : "&";
        char *outer = arena_printf(arena, "%s%s%s", mark, spell_qualifiers(type->qualifiers), inside);
        if (outer[strlen(outer) - 1] == ' ')
            outer[strlen(outer) - 1] = '\0';
        bool binds_tighter = type->base->kind == TYPE_ARRAY || type->base->kind == TYPE_FUNCTION;
        return spell_around(c, type->base, binds_tighter ? arena_printf(arena, "(%s)", outer) : outer);
    }
    if (type->kind == TYPE_ARRAY && type->dependent)
        return spell_around(c, type->base, arena_printf(arena, "%s[N]", inside));
    if (type->kind == TYPE_ARRAY) // the precision of 0 prints nothing for an unknown length
        return spell_around(c, type->base, arena_printf(arena, "%s[%.0llu]", inside, (unsigned long long)type->length));
    if (type->kind == TYPE_FUNCTION)
        return spell_around(c, type->base, arena_printf(arena, "%s(%s)", inside, type_spell_parameters(c, type)));
    const char *gap = *inside && *inside != '[' ? " " : "";
    return arena_printf(arena, "%s%s%s%s", spell_qualifiers(type->qualifiers), spell_name(type), gap, inside);
}

const char *type_spell(Compilation *c, const Type *type) {
    return spell_around(c, type, "");
}
