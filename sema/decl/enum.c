/* Enumerations, whose integer type is chosen as the host's compiler chooses it. */
#include "sema/decl/enum.h"

#include "sema/constant/constant.h"
#include "sema/decl/declarator.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static bool is_negative(const Expr *value) {
    return type_is_signed(value->type) && (int64_t)value->integer < 0;
}

static bool holds(const Type *type, const Expr *value) {
    return type_wrap(type, value->integer) == value->integer &&
           ((int64_t)value->integer >= 0 || is_negative(value) == type_is_signed(type));
}

/* The first of `kinds` that holds all the values, or else the last. */
static TypeKind first_to_hold(const TypeKind kinds[4], ExprVec values) {
    size_t choice = 0;
    for (size_t i = 0; i < values.count && choice < 3;) {
        bool fits = holds(type_basic(kinds[choice]), values.items[i]);
        choice += !fits;
        i = fits ? i + 1 : 0;
    }
    return kinds[choice];
}

/* Until the closing brace, an enumerator has the type of its value. */
static Expr *enumerator_value(Sema *s, const Type *type, const AstEnumerator *ast, const Expr *previous) {
    Expr *value;
    if (ast->value) {
        value = constant_integer(s, ast->value, "an enumerator's value");
    } else {
        value = node_integer(s, type_basic(TYPE_LONG), previous ? previous->integer + 1 : 0, ast->span);
        const Type *kept = previous ? previous->type : type_basic(TYPE_INT);
        value->type = holds(kept, value) ? kept : value->type;
    }
    if (node_is_poison(value))
        return node_integer(s, type->base, 0, ast->span);
    if (!type->enumeration->is_fixed)
        return value;
    if (!holds(type->base, value))
        sema_error(s, ast->span, "the value of '%s' does not fit '%s'", ast->name, sema_spell(s, type->base));
    return node_integer(s, type->base, value->integer, ast->span);
}

static void define(Sema *s, Type *type, const AstEnum *ast) {
    Enumeration *enumeration = type->enumeration;
    Scope *outer = s->at.scope;
    ExprVec values = {0};
    s->at.scope = enumeration->scope;
    for (size_t i = 0; i < ast->enumerators.count; i++) {
        const AstEnumerator *enumerator = &ast->enumerators.items[i];
        Expr *value = enumerator_value(s, type, enumerator, i ? values.items[i - 1] : NULL);
        VEC_PUSH(s->arena, &values, value);
        Symbol symbol = {SYMBOL_CONSTANT, enumerator->name, enumerator->span, .value = value};
        if (ast->is_scoped || !scope_find(enumeration->scope, enumerator->name))
            scope_declare(s, enumeration->scope, symbol);
        if (!ast->is_scoped)
            scope_declare(s, outer, symbol);
    }
    s->at.scope = outer;
    if (!enumeration->is_fixed) {
        type->base = type_basic(first_to_hold((TypeKind[]){TYPE_UINT, TYPE_INT, TYPE_ULONG, TYPE_LONG}, values));
        enumeration->promoted = first_to_hold((TypeKind[]){TYPE_INT, TYPE_UINT, TYPE_LONG, TYPE_ULONG}, values);
    }
    for (size_t i = 0; i < values.count; i++)
        values.items[i]->type = type;
}

static const Type *underlying_type(Sema *s, const AstEnum *ast) {
    const Type *type = ast->underlying ? declarator_type_name(s, ast->underlying) : type_basic(TYPE_INT);
    if (type_is_integer(type) && type->kind != TYPE_ENUM)
        return type_basic(type->kind);
    if (!type_is_poison(type))
        sema_error(s, ast->underlying->span, "an enum's type must be an integer, not '%s'", sema_spell(s, type));
    return type_basic(TYPE_INT);
}

static const Type *check_here(Sema *s, const AstEnum *ast) {
    const char *name = ast->name ? lookup_last_part(ast->name)->identifier : NULL;
    if (name && !ast->has_body && !ast->underlying && !ast->is_scoped) {
        const Type *known = lookup_tag(s, ast->name);
        if (known && known->kind != TYPE_RECORD)
            return known;
        sema_error(s, ast->name->span, "unknown enum '%s'", name);
        return type_basic(TYPE_POISON);
    }
    const Symbol *earlier = name ? map_get(&s->at.scope->tags, name) : NULL;
    if (earlier && earlier->kind != SYMBOL_TYPE)
        earlier = NULL;
    if (earlier &&
        (earlier->type->kind != TYPE_ENUM || (ast->has_body && earlier->type->enumeration->scope->names.count))) {
        sema_error(s, ast->name->span, "'%s' is defined twice", name);
        sema_note(s, earlier->span, "the earlier definition is here");
        return earlier->type;
    }
    Type *type = arena_alloc(s->arena, sizeof *type); // not by type_make, as its `base` is known only at its end
    if (earlier) {
        *type = *earlier->type;
    } else {
        *type = (Type){.kind = TYPE_ENUM, .base = underlying_type(s, ast), .canonical = type, .unqualified = type};
        type->enumeration = arena_alloc(s->arena, sizeof *type->enumeration);
        *type->enumeration = (Enumeration){
            .name = name,
            .type = type,
            .span = ast->span,
            .is_scoped = ast->is_scoped,
            .is_fixed = ast->is_scoped || ast->underlying,
            .promoted = type->base->kind < TYPE_INT ? TYPE_INT : type->base->kind,
            .scope = scope_new(s, SCOPE_ENUM, s->at.scope),
        };
        type->enumeration->scope->name = name;
        if (name)
            scope_declare_tag(s, s->at.scope, name, ast->name->span, type);
    }
    define(s, type, ast);
    return type;
}

const Type *enum_check(Sema *s, const AstEnum *ast) {
    if (!ast->has_body || !ast->name || !lookup_is_qualified(ast->name))
        return check_here(s, ast);

    // `enum class Shape::Kind {...}` defines what its class has declared.
    Scope *home = lookup_qualifier(s, ast->name);
    if (!home)
        return type_basic(TYPE_POISON);
    Scope *written_in = s->at.scope;
    s->at.scope = home;
    const Type *type = check_here(s, ast);
    s->at.scope = written_in;
    return type;
}
