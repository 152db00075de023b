/* Declaration specifiers. */
#include "sema/specifiers.h"

#include "sema/constant.h"
#include "sema/enum.h"
#include "sema/expr.h"
#include "sema/lookup.h"
#include "sema/node.h"
#include "sema/record.h"

enum { MAX_ALIGNMENT = 1 << 16 };

/* The keywords of a type, each counted in two bits. */
#define WORD(kind) (1u << 2 * AST_SPEC_##kind)

static const struct {
    unsigned words; // without `signed` and `unsigned`
    TypeKind plain, when_signed, when_unsigned;
} keyword_types[] = {
    {WORD(VOID), TYPE_VOID, TYPE_POISON, TYPE_POISON},
    {WORD(BOOL), TYPE_BOOL, TYPE_POISON, TYPE_POISON},
    {WORD(CHAR), TYPE_CHAR, TYPE_SCHAR, TYPE_UCHAR},
    {WORD(SHORT), TYPE_SHORT, TYPE_SHORT, TYPE_USHORT},
    {WORD(SHORT) + WORD(INT), TYPE_SHORT, TYPE_SHORT, TYPE_USHORT},
    {0, TYPE_POISON, TYPE_INT, TYPE_UINT},
    {WORD(INT), TYPE_INT, TYPE_INT, TYPE_UINT},
    {WORD(LONG), TYPE_LONG, TYPE_LONG, TYPE_ULONG},
    {WORD(LONG) + WORD(INT), TYPE_LONG, TYPE_LONG, TYPE_ULONG},
    {2 * WORD(LONG), TYPE_LLONG, TYPE_LLONG, TYPE_ULLONG},
    {2 * WORD(LONG) + WORD(INT), TYPE_LLONG, TYPE_LLONG, TYPE_ULLONG},
    {WORD(FLOAT), TYPE_FLOAT, TYPE_POISON, TYPE_POISON},
    {WORD(DOUBLE), TYPE_DOUBLE, TYPE_POISON, TYPE_POISON},
    {WORD(LONG) + WORD(DOUBLE), TYPE_LONG_DOUBLE, TYPE_POISON, TYPE_POISON},
};

static TypeKind keyword_type(unsigned words) {
    for (size_t i = 0; i < COUNT_OF(keyword_types); i++) {
        if (words == keyword_types[i].words)
            return keyword_types[i].plain;
        if (words == keyword_types[i].words + WORD(SIGNED))
            return keyword_types[i].when_signed;
        if (words == keyword_types[i].words + WORD(UNSIGNED))
            return keyword_types[i].when_unsigned;
    }
    return TYPE_POISON;
}

static const Type *named_type(Sema *s, const AstName *name) {
    SymbolVec found = lookup_name(s, name);
    if (!found.count)
        lookup_report_unknown(s, name, "type name");
    else if (lookup_report_unusable(s, found.items[0], name->span))
        return type_basic(TYPE_POISON);
    else if (found.items[0]->kind != SYMBOL_TYPE)
        sema_error(s, name->span, "'%s' is not a type", lookup_last_part(name)->identifier);
    else
        return found.items[0]->type;
    return type_basic(TYPE_POISON);
}

/* [dcl.type.decltype]: the declared type of a name or a member, and for any other place a reference. */
static const Type *declared_type(Sema *s, const AstExpr *ast) {
    const Expr *e = expr_check_unevaluated(s, ast->kind == AST_EXPR_PARENTHESES ? ast->items.items[0] : ast);
    bool is_entity = ast->kind == AST_EXPR_NAME || ast->kind == AST_EXPR_MEMBER || ast->kind == AST_EXPR_ARROW;
    if (is_entity && e->kind == EXPR_DEREFERENCE && e->lhs->kind == EXPR_LOAD) // a reference, which has been followed
        e = e->lhs->lhs;
    if (is_entity && e->kind == EXPR_VARIABLE)
        return e->variable->type;
    if (is_entity && e->kind == EXPR_FIELD)
        return e->field->type;
    if (is_entity && e->kind == EXPR_FUNCTION)
        return e->function->type;
    return e->is_place ? type_reference(s->c, e->type, e->is_expiring) : e->type;
}

static const Type *whole_type(Sema *s, const AstSpecifier *ast, bool stands_alone) {
    if (ast->kind == AST_SPEC_NAME)
        return named_type(s, ast->name);
    if (ast->kind == AST_SPEC_RECORD)
        return record_check(s, ast->record, stands_alone);
    if (ast->kind == AST_SPEC_ENUM)
        return enum_check(s, ast->enumeration);
    if (ast->kind == AST_SPEC_DECLTYPE)
        return declared_type(s, ast->arguments.items[0]);
    return type_make(s->c, (Type){.kind = TYPE_DEPENDENT, .parameter = 1}); // `auto` is deduced as a template's T is
}

static uint64_t constant_argument(Sema *s, const AstSpecifier *ast, size_t index) {
    if (index >= ast->arguments.count)
        return 0;
    const Expr *value = constant_integer(s, ast->arguments.items[index], "this argument");
    return node_is_poison(value) ? 0 : value->integer;
}

void specifiers_add(Sema *s, Specifiers *specifiers, const AstSpecifierVec *attributes) {
    for (size_t i = 0; i < attributes->count; i++) {
        const AstSpecifier *ast = &attributes->items[i];
        if (ast->kind > AST_SPEC_RESTRICT)
            specifiers->present |= UINT64_C(1) << ast->kind;
        if (ast->kind == AST_SPEC_LAUNCH_BOUNDS)
            specifiers->launch_bounds =
                (LaunchBounds){(uint32_t)constant_argument(s, ast, 0), (uint32_t)constant_argument(s, ast, 1)};
        uint64_t alignment = ast->kind == AST_SPEC_ALIGN ? constant_argument(s, ast, 0) : 0;
        if ((alignment & (alignment - 1)) || alignment > MAX_ALIGNMENT)
            sema_error(s, ast->span, "an alignment must be a power of two, up to the limit of %d", MAX_ALIGNMENT);
        else if (alignment > specifiers->alignment)
            specifiers->alignment = alignment;
    }
}

Specifiers specifiers_check(Sema *s, const AstSpecifierVec *ast, bool stand_alone) {
    Specifiers specifiers = {0};
    if (ast->count)
        specifiers.span = source_join(s->c, ast->items[0].span, ast->items[ast->count - 1].span);
    unsigned words = 0, word_count = 0, whole_count = 0;
    for (size_t i = 0; i < ast->count; i++) {
        AstSpecifierKind kind = ast->items[i].kind;
        if (kind <= AST_SPEC_UNSIGNED) {
            words += 1u << 2 * kind;
            word_count++;
        } else if (kind <= AST_SPEC_DECLTYPE) {
            specifiers.type = whole_type(s, &ast->items[i], stand_alone);
            whole_count++;
        }
    }
    if (word_count)
        specifiers.type = type_basic(word_count <= 4 ? keyword_type(words) : TYPE_POISON);
    if (whole_count + (word_count > 0) > 1 || (word_count && type_is_poison(specifiers.type))) {
        sema_error(s, specifiers.span, "'%s' is not a type", sema_text(s, specifiers.span));
        specifiers.type = type_basic(TYPE_POISON);
    }
    if (specifiers.type)
        specifiers.type = type_qualified(s->c, specifiers.type, specifiers_qualifiers(ast));
    specifiers_add(s, &specifiers, ast);
    return specifiers;
}

bool specifiers_have(const Specifiers *specifiers, AstSpecifierKind kind) {
    return specifiers->present >> kind & 1;
}

unsigned specifiers_qualifiers(const AstSpecifierVec *ast) {
    unsigned qualifiers = 0;
    for (size_t i = 0; i < ast->count; i++) {
        AstSpecifierKind kind = ast->items[i].kind;
        qualifiers |= kind == AST_SPEC_CONST      ? QUALIFIER_CONST
                      : kind == AST_SPEC_VOLATILE ? QUALIFIER_VOLATILE
                      : kind == AST_SPEC_RESTRICT ? QUALIFIER_RESTRICT
                                                  : 0u;
    }
    return qualifiers;
}
