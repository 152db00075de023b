/* Declaration specifiers: the words at the start of a declaration.
 *
 * C lets them stand in any order, so `long static const unsigned` is valid. They are of three sorts. Type specifiers
 * make up the base type, qualifiers such as `const` are added to it, and the rest, such as `static` and `__shared__`,
 * say something of what is declared and nothing of its type. */
#include "sema/decl/specifiers.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/enum.h"
#include "sema/decl/record.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum { MAX_ALIGNMENT = 1 << 16 };

typedef enum SpecifierSort {
    SORT_TYPE_KEYWORD, // `unsigned`: several make one type
    SORT_WHOLE_TYPE,   // `Point`, `struct {...}`: a type on its own
    SORT_QUALIFIER,    // `const`
    SORT_PROPERTY,     // `static`, `__device__`
} SpecifierSort;

static SpecifierSort sort_of(AstSpecifierKind kind) {
    switch (kind) {
    case AST_SPEC_VOID:
    case AST_SPEC_BOOL:
    case AST_SPEC_CHAR:
    case AST_SPEC_SHORT:
    case AST_SPEC_INT:
    case AST_SPEC_LONG:
    case AST_SPEC_FLOAT:
    case AST_SPEC_DOUBLE:
    case AST_SPEC_SIGNED:
    case AST_SPEC_UNSIGNED: return SORT_TYPE_KEYWORD;
    case AST_SPEC_AUTO:
    case AST_SPEC_DECLTYPE_AUTO:
    case AST_SPEC_NAME:
    case AST_SPEC_RECORD:
    case AST_SPEC_ENUM:
    case AST_SPEC_DECLTYPE: return SORT_WHOLE_TYPE;
    case AST_SPEC_CONST:
    case AST_SPEC_VOLATILE:
    case AST_SPEC_RESTRICT: return SORT_QUALIFIER;
    case AST_SPEC_TYPEDEF:
    case AST_SPEC_STATIC:
    case AST_SPEC_EXTERN:
    case AST_SPEC_INLINE:
    case AST_SPEC_CONSTEXPR:
    case AST_SPEC_EXPLICIT:
    case AST_SPEC_FRIEND:
    case AST_SPEC_MUTABLE:
    case AST_SPEC_VIRTUAL:
    case AST_SPEC_OVERRIDE:
    case AST_SPEC_FINAL:
    case AST_SPEC_GLOBAL:
    case AST_SPEC_DEVICE:
    case AST_SPEC_HOST:
    case AST_SPEC_SHARED:
    case AST_SPEC_CONSTANT:
    case AST_SPEC_MANAGED:
    case AST_SPEC_FORCEINLINE:
    case AST_SPEC_NOINLINE:
    case AST_SPEC_LAUNCH_BOUNDS:
    case AST_SPEC_ALIGN: return SORT_PROPERTY;
    }
    UNREACHABLE();
}

/* ---- Types that are made of keywords ----
 *
 * C11 6.7.2p2 lists the valid combinations, in which order does not matter. So all that counts is how often each
 * keyword occurs. The counts are packed into one number, two bits for each keyword, and looked up in a table. */

enum { MOST_TYPE_KEYWORDS = 4 }; // `unsigned long long int`

#define ONE_OF(kind) (1u << 2 * (kind))
#define WORD(name) ONE_OF(AST_SPEC_##name)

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

/* TYPE_POISON for a combination that is no type, such as `short float`. */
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

/* ---- Types that stand alone ---- */

static const Type *named_type(Sema *s, const AstName *name) {
    const Type *poison = type_basic(TYPE_POISON);
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0) {
        lookup_report_unknown(s, name, "type name");
        return poison;
    }

    const Symbol *symbol = found.items[0];
    if (lookup_report_unusable(s, symbol, name->span))
        return poison;
    if (symbol->kind == SYMBOL_TEMPLATE_NAME && symbol->pattern->kind == TEMPLATE_CLASS)
        return deduce_class_placeholder(s, symbol->pattern); // `Pair p(1, 2);`
    if (symbol->kind == SYMBOL_TEMPLATE_NAME) {
        sema_error(s, name->span, "'%s' is a template, and needs its arguments here", symbol->name);
        return poison;
    }
    if (symbol->kind != SYMBOL_TYPE) {
        sema_error(s, name->span, "'%s' is not a type", lookup_last_part(name)->identifier);
        return poison;
    }
    return symbol->type;
}

static const Type *decltype_of(Sema *s, const AstExpr *ast) {
    const Type *dependent = s->at.is_pattern ? template_dependent_decltype(s, ast) : NULL;
    if (dependent)
        return dependent;
    return deduce_decltype(s, expr_check_unevaluated(s, ast));
}

/* `struct Vec<T>` says no more than `Vec<T>`. */
static bool names_instance(const AstRecord *ast) {
    return ast->name && !ast->has_body && lookup_last_part(ast->name)->has_arguments;
}

static const Type *whole_type(Sema *s, const AstSpecifier *ast, bool stands_alone) {
    if (ast->kind == AST_SPEC_NAME)
        return named_type(s, ast->name);
    if (ast->kind == AST_SPEC_RECORD && names_instance(ast->record))
        return named_type(s, ast->record->name);
    if (ast->kind == AST_SPEC_RECORD)
        return record_check(s, ast->record, stands_alone);
    if (ast->kind == AST_SPEC_ENUM)
        return enum_check(s, ast->enumeration);
    if (ast->kind == AST_SPEC_DECLTYPE)
        return decltype_of(s, ast->arguments.items[0]);

    if (ast->kind == AST_SPEC_DECLTYPE_AUTO)
        return deduce_decltype_placeholder(s);
    assert(ast->kind == AST_SPEC_AUTO);
    return deduce_auto_placeholder(s);
}

/* The type that the specifiers name, without its qualifiers. NULL if they name none, as a constructor's do not. */
static const Type *base_type(Sema *s, const AstSpecifierVec *ast, Span span, bool stand_alone) {
    const Type *whole = NULL;
    unsigned whole_count = 0;
    unsigned words = 0;
    unsigned word_count = 0;
    for (size_t i = 0; i < ast->count; i++) {
        const AstSpecifier *specifier = &ast->items[i];
        SpecifierSort sort = sort_of(specifier->kind);
        if (sort == SORT_TYPE_KEYWORD) {
            words += ONE_OF(specifier->kind);
            word_count++;
        } else if (sort == SORT_WHOLE_TYPE) {
            whole = whole_type(s, specifier, stand_alone);
            whole_count++;
        }
    }

    if (word_count == 0 && whole_count <= 1)
        return whole;

    TypeKind kind = TYPE_POISON;
    if (whole_count == 0 && word_count <= MOST_TYPE_KEYWORDS)
        kind = keyword_type(words);
    if (kind == TYPE_POISON)
        sema_error(s, span, "'%s' is not a type", sema_text(s, span));
    return type_of_keyword(s->c, kind);
}

/* ---- The rest ---- */

/* 0 if the argument is left out, or is wrong. */
static uint64_t constant_argument(Sema *s, const AstSpecifier *ast, size_t index) {
    if (index >= ast->arguments.count)
        return 0;
    const Expr *value = constant_integer(s, ast->arguments.items[index], "this argument");
    if (node_is_poison(value))
        return 0;
    return value->integer;
}

/* C11 6.7.5p6: an alignment of 0 has no effect, and of several the strictest holds. */
static void add_alignment(Sema *s, Specifiers *specifiers, const AstSpecifier *ast) {
    uint64_t alignment = constant_argument(s, ast, 0);
    bool has_several_bits = (alignment & (alignment - 1)) != 0;
    if (has_several_bits || alignment > MAX_ALIGNMENT)
        sema_error(s, ast->span, "an alignment must be a power of two, up to the limit of %d", MAX_ALIGNMENT);
    else if (alignment > specifiers->alignment)
        specifiers->alignment = alignment;
}

static uint64_t bit_of(AstSpecifierKind kind) {
    return UINT64_C(1) << kind;
}

void specifiers_add(Sema *s, Specifiers *specifiers, const AstSpecifierVec *attributes) {
    for (size_t i = 0; i < attributes->count; i++) {
        const AstSpecifier *ast = &attributes->items[i];
        if (sort_of(ast->kind) != SORT_PROPERTY)
            continue;

        specifiers->present |= bit_of(ast->kind);
        if (ast->kind == AST_SPEC_ALIGN)
            add_alignment(s, specifiers, ast);
        if (ast->kind == AST_SPEC_LAUNCH_BOUNDS) {
            specifiers->launch_bounds.max_threads = (uint32_t)constant_argument(s, ast, 0);
            specifiers->launch_bounds.min_blocks = (uint32_t)constant_argument(s, ast, 1);
        }
    }
}

Specifiers specifiers_check(Sema *s, const AstSpecifierVec *ast, bool stand_alone) {
    Specifiers specifiers = {0};
    if (ast->count > 0)
        specifiers.span = source_join(s->c, ast->items[0].span, ast->items[ast->count - 1].span);

    size_t dependent_uses = s->dependent_uses;
    const Type *type = base_type(s, ast, specifiers.span, stand_alone);
    specifiers.is_independent = s->dependent_uses == dependent_uses;
    if (type)
        specifiers.type = type_qualified(s->c, type, specifiers_qualifiers(ast));
    specifiers_add(s, &specifiers, ast);
    return specifiers;
}

bool specifiers_have(const Specifiers *specifiers, AstSpecifierKind kind) {
    return (specifiers->present & bit_of(kind)) != 0;
}

unsigned specifiers_qualifiers(const AstSpecifierVec *ast) {
    unsigned qualifiers = 0;
    for (size_t i = 0; i < ast->count; i++) {
        AstSpecifierKind kind = ast->items[i].kind;
        if (kind == AST_SPEC_CONST)
            qualifiers |= QUALIFIER_CONST;
        else if (kind == AST_SPEC_VOLATILE)
            qualifiers |= QUALIFIER_VOLATILE;
        else if (kind == AST_SPEC_RESTRICT)
            qualifiers |= QUALIFIER_RESTRICT;
    }
    return qualifiers;
}
