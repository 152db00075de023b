/* Making, comparing, measuring and spelling types. */
#include "sema/type.h"

#include "support/text.h"

typedef struct Basic {
    Type type;
    const char *spelling;
    uint8_t size;
    bool is_signed;
} Basic;

static const Basic basics[] = {
    [TYPE_POISON] = {{.kind = TYPE_POISON}, "<error>", 1, false},
    [TYPE_VOID] = {{.kind = TYPE_VOID}, "void", 0, false},
    [TYPE_BOOL] = {{.kind = TYPE_BOOL}, "bool", 1, false},
    [TYPE_CHAR] = {{.kind = TYPE_CHAR}, "char", 1, true},
    [TYPE_SCHAR] = {{.kind = TYPE_SCHAR}, "signed char", 1, true},
    [TYPE_UCHAR] = {{.kind = TYPE_UCHAR}, "unsigned char", 1, false},
    [TYPE_SHORT] = {{.kind = TYPE_SHORT}, "short", 2, true},
    [TYPE_USHORT] = {{.kind = TYPE_USHORT}, "unsigned short", 2, false},
    [TYPE_INT] = {{.kind = TYPE_INT}, "int", 4, true},
    [TYPE_UINT] = {{.kind = TYPE_UINT}, "unsigned int", 4, false},
    [TYPE_LONG] = {{.kind = TYPE_LONG}, "long", 8, true},
    [TYPE_ULONG] = {{.kind = TYPE_ULONG}, "unsigned long", 8, false},
    [TYPE_LLONG] = {{.kind = TYPE_LLONG}, "long long", 8, true},
    [TYPE_ULLONG] = {{.kind = TYPE_ULLONG}, "unsigned long long", 8, false},
    [TYPE_FLOAT] = {{.kind = TYPE_FLOAT}, "float", 4, false},
    [TYPE_DOUBLE] = {{.kind = TYPE_DOUBLE}, "double", 8, false},
    [TYPE_LONG_DOUBLE] = {{.kind = TYPE_LONG_DOUBLE}, "long double", 8, false},
    [TYPE_NULLPTR] = {{.kind = TYPE_NULLPTR}, "nullptr_t", 8, false},
};

enum { POINTER_SIZE = 8 };

const Type *type_basic(TypeKind kind) {
    assert(kind < COUNT_OF(basics));
    return &basics[kind].type;
}

const Type *type_make(Compilation *c, Type type) {
    return arena_copy(&c->arena, &type, sizeof type);
}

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
    return type_has_qualifiers_of(a, b) && type_has_qualifiers_of(b, a) && type_equal_unqualified(a, b);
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
    if (a == b)
        return true;
    if (a->kind != b->kind || a->length != b->length || a->parameter != b->parameter || a->record != b->record ||
        a->enumeration != b->enumeration || a->is_rvalue != b->is_rvalue || !type_equal_parameters(a, b))
        return false;
    if (a->kind == TYPE_ARRAY)
        return type_equal_unqualified(a->base, b->base);
    return !a->base || a->kind == TYPE_ENUM || type_equal(a->base, b->base);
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
    return type->kind < COUNT_OF(basics) && basics[type->kind].is_signed;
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

bool type_is_complete(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length > 0;
    if (type->kind == TYPE_RECORD)
        return type->record->is_complete;
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

uint64_t type_size(const Type *type) {
    if (type->kind < COUNT_OF(basics))
        return basics[type->kind].size;
    if (type->kind == TYPE_ENUM)
        return type_size(type->base);
    if (type->kind == TYPE_ARRAY)
        return type->length * type_size(type->base);
    if (type->kind == TYPE_RECORD)
        return type->record->size;
    return type->kind == TYPE_FUNCTION ? 0 : POINTER_SIZE;
}

uint64_t type_alignment(const Type *type) {
    type = type_element(type);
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
