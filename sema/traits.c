/* std::numeric_limits and the type traits that go with `if constexpr`. */
#include "sema/traits.h"

#include "sema/node.h"
#include "sema/template.h"

typedef enum TraitKind {
    TRAIT_LIMITS,
    TRAIT_SAME,
    TRAIT_INTEGRAL,
    TRAIT_FLOATING,
    TRAIT_ARITHMETIC,
    TRAIT_SIGNED,
    TRAIT_UNSIGNED,
    TRAIT_POINTER,
    TRAIT_ENABLE_IF,
    TRAIT_CONDITIONAL,
} TraitKind;

typedef struct Trait {
    const char *name, *short_name; // `is_same<A, B>::value`, or `is_same_v<A, B>`
    const char *parameters;        // a `t` for a type and a `v` for a value; capitals may be left out
} Trait;

static const Trait traits[] = {
    [TRAIT_LIMITS] = {"numeric_limits", "", "t"},
    [TRAIT_SAME] = {"is_same", "is_same_v", "tt"},
    [TRAIT_INTEGRAL] = {"is_integral", "is_integral_v", "t"},
    [TRAIT_FLOATING] = {"is_floating_point", "is_floating_point_v", "t"},
    [TRAIT_ARITHMETIC] = {"is_arithmetic", "is_arithmetic_v", "t"},
    [TRAIT_SIGNED] = {"is_signed", "is_signed_v", "t"},
    [TRAIT_UNSIGNED] = {"is_unsigned", "is_unsigned_v", "t"},
    [TRAIT_POINTER] = {"is_pointer", "is_pointer_v", "t"},
    [TRAIT_ENABLE_IF] = {"enable_if", "enable_if_t", "vT"},
    [TRAIT_CONDITIONAL] = {"conditional", "conditional_t", "vtt"},
};

/* The prelude has a struct for each type's limits. */
static const char *const limits_names[] = {
    [TYPE_BOOL] = "__limits_bool",   [TYPE_CHAR] = "__limits_char",     [TYPE_SCHAR] = "__limits_schar",
    [TYPE_UCHAR] = "__limits_uchar", [TYPE_SHORT] = "__limits_short",   [TYPE_USHORT] = "__limits_ushort",
    [TYPE_INT] = "__limits_int",     [TYPE_UINT] = "__limits_uint",     [TYPE_LONG] = "__limits_long",
    [TYPE_ULONG] = "__limits_ulong", [TYPE_LLONG] = "__limits_llong",   [TYPE_ULLONG] = "__limits_ullong",
    [TYPE_FLOAT] = "__limits_float", [TYPE_DOUBLE] = "__limits_double",
};

static bool fits(const Trait *trait, TemplateArgumentVec given) {
    size_t i = 0;
    for (; i < given.count && trait->parameters[i]; i++)
        if ((trait->parameters[i] == 'v') != (given.items[i].value && given.items[i].value->kind == EXPR_INTEGER) ||
            (trait->parameters[i] != 'v' && !given.items[i].type))
            return false;
    return i == given.count && (!trait->parameters[i] || trait->parameters[i] == 'T');
}

static Symbol truth(Sema *s, bool holds, Span span) {
    return (Symbol){SYMBOL_CONSTANT, "value", span, .value = node_integer(s, type_basic(TYPE_BOOL), holds, span)};
}

static Symbol limits(Sema *s, const Type *type, Span span) {
    const char *name = type->kind < COUNT_OF(limits_names) ? limits_names[type->kind] : NULL;
    const Symbol *found = name ? scope_find(s->prelude, name) : NULL;
    if (!found)
        sema_unsupported(s, span, "numeric_limits of '%s' is not supported", sema_spell(s, type));
    return found ? *found : (Symbol){.kind = SYMBOL_POISON};
}

static Symbol evaluate(Sema *s, TraitKind kind, TemplateArgumentVec given, Span span) {
    const Type *type = given.items[0].type;
    bool is_integral = type && type_is_integer(type) && type->kind != TYPE_ENUM;
    switch (kind) {
    case TRAIT_LIMITS: return limits(s, type, span);
    case TRAIT_SAME: return truth(s, type_equal(type, given.items[1].type), span);
    case TRAIT_INTEGRAL: return truth(s, is_integral, span);
    case TRAIT_FLOATING: return truth(s, type_is_floating(type), span);
    case TRAIT_ARITHMETIC: return truth(s, is_integral || type_is_floating(type), span);
    case TRAIT_SIGNED: return truth(s, (is_integral && type_is_signed(type)) || type_is_floating(type), span);
    case TRAIT_UNSIGNED: return truth(s, is_integral && !type_is_signed(type), span);
    case TRAIT_POINTER: return truth(s, type_is_pointer(type), span);
    case TRAIT_CONDITIONAL:
        return (Symbol){SYMBOL_TYPE, "type", span, .type = given.items[given.items[0].value->integer ? 1 : 2].type};
    case TRAIT_ENABLE_IF:
        if (given.items[0].value->integer)
            return (Symbol){SYMBOL_TYPE, "type", span,
                            .type = given.count > 1 ? given.items[1].type : type_basic(TYPE_VOID)};
        sema_error(s, span, "the condition of its enable_if is false");
        return (Symbol){.kind = SYMBOL_POISON};
    }
    UNREACHABLE();
}

bool traits_apply(Sema *s, const AstNamePart *part, Symbol *result) {
    for (size_t kind = 0; kind < COUNT_OF(traits); kind++) {
        bool is_short = strcmp(part->identifier, traits[kind].short_name) == 0;
        if (!is_short && strcmp(part->identifier, traits[kind].name) != 0)
            continue;
        TemplateArgumentVec given = {0};
        *result = (Symbol){.kind = SYMBOL_POISON};
        if (!template_check_arguments(s, part, &given))
            return true;
        if (!fits(&traits[kind], given))
            sema_error(s, part->span, "these are not the arguments that '%s' takes", part->identifier);
        else
            *result = evaluate(s, (TraitKind)kind, given, part->span);
        if (!is_short && kind != TRAIT_LIMITS && result->kind != SYMBOL_POISON) {
            Scope *holder = scope_new(s, SCOPE_RECORD, s->std);
            holder->name = part->identifier;
            scope_declare(s, holder, *result);
            *result = (Symbol){SYMBOL_NAMESPACE, part->identifier, part->span, .scope = holder};
        }
        return true;
    }
    return false;
}
