/* Constructors of specifiers, enums, declarators and types. */
#include "parser/build/build.h"
#include "parser/state.h"

AstSpecifier build_specifier(Parser *p, Span span, AstSpecifierKind kind, AstExpr *argument) {
    return (AstSpecifier){.kind = kind, .span = span, .arguments = build_add_expr(p, (AstExprVec){0}, argument)};
}

AstSpecifier build_align_as_type(Parser *p, Span span, AstType *type) {
    return build_specifier(p, span, AST_SPEC_ALIGN, build_typed(p, span, AST_EXPR_ALIGNOF, type, NULL));
}

AstSpecifierVec build_first_specifier(Parser *p, AstSpecifier first) {
    return (AstSpecifierVec){arena_copy(&p->c->arena, &first, sizeof first), 1, 1};
}

/* As in GCC, an alignment just after a struct's `}` is the struct's own, and not that of what is declared with it. */
AstSpecifierVec build_add_specifier(Parser *p, AstSpecifierVec list, AstSpecifier last) {
    const AstSpecifier *before = list.count ? &list.items[list.count - 1] : NULL;
    if (last.kind == AST_SPEC_ALIGN && before && before->kind == AST_SPEC_RECORD && before->record->has_body)
        VEC_PUSH(&p->c->arena, &before->record->attributes, last);
    else
        VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

AstType *build_type(Parser *p, Span span, AstSpecifierVec specifiers, AstDeclarator *declarator) {
    AstType *type = arena_alloc(&p->c->arena, sizeof *type);
    *type = (AstType){.span = span, .specifiers = specifiers, .declarator = declarator};
    return type;
}

AstEnum *build_enum(Parser *p, bool is_scoped) {
    AstEnum *enumeration = arena_alloc(&p->c->arena, sizeof *enumeration);
    enumeration->is_scoped = is_scoped;
    return enumeration;
}

AstEnum *build_enum_name(Parser *p, Span span, AstEnum *enumeration, AstName *name) {
    enumeration->span = span;
    enumeration->name = name;
    if (name->parts.count == 1)
        names_declare_tag(p, name->parts.items[0].identifier, false);
    return enumeration;
}

AstEnum *build_add_enumerator(Parser *p, AstEnum *enumeration, AstEnumerator last) {
    VEC_PUSH(&p->c->arena, &enumeration->enumerators, last);
    if (!enumeration->is_scoped)
        names_declare(p->unit, names_home(p->scope), last.name, (Binding){.kind = NAME_VALUE});
    return enumeration;
}

AstEnum *build_enum_end(Parser *p, Span span, AstEnum *enumeration) {
    if (enumeration->name && enumeration->name->parts.count == 1)
        names_declare_tag(p, enumeration->name->parts.items[0].identifier, true);
    enumeration->span = span;
    enumeration->has_body = true;
    return enumeration;
}

static AstDeclarator *new_declarator(Parser *p, Span span, AstDeclaratorKind kind) {
    AstDeclarator *declarator = arena_alloc(&p->c->arena, sizeof *declarator);
    *declarator = (AstDeclarator){.kind = kind, .span = span};
    return declarator;
}

AstDeclarator *build_name_declarator(Parser *p, AstName *name) {
    AstDeclarator *declarator = new_declarator(p, name->span, AST_DECLARATOR_NAME);
    declarator->name = name;
    if (name->parts.count > 1 && p->brackets.count == 0) // all that follows `Point::move` sees the members of Point
        names_enter_owner(p, name);
    return declarator;
}

AstDeclarator *build_pointer(Parser *p, Span span, AstDeclaratorKind kind, AstSpecifierVec qualifiers) {
    AstDeclarator *declarator = new_declarator(p, span, kind);
    declarator->qualifiers = qualifiers;
    return declarator;
}

AstDeclarator *build_array(Parser *p, Span span, AstExpr *length) {
    AstDeclarator *declarator = new_declarator(p, span, AST_DECLARATOR_ARRAY);
    declarator->length = length;
    return declarator;
}

AstDeclarator *build_parameters(Parser *p, Span span, AstParameterVec parameters, bool is_variadic) {
    AstDeclarator *declarator = new_declarator(p, span, AST_DECLARATOR_FUNCTION);
    declarator->parameters = parameters;
    declarator->is_variadic = is_variadic;
    return declarator;
}

AstDeclarator *build_innermost(AstDeclarator *chain, AstDeclarator *last) {
    AstDeclarator *end = chain;
    while (end->inner)
        end = end->inner;
    end->inner = last;
    return chain;
}

AstDeclarator *build_derived(Parser *p, Span span, AstDeclarator *outer, AstDeclarator *inner) {
    outer->span = span;
    outer->inner = inner;
    size_t count = 0;
    for (; inner; inner = inner->inner)
        count++;
    if (count > MAX_NESTING)
        parser_stop_at_limit(p, span, "the declarator has too many parts", MAX_NESTING);
    return outer;
}

AstParameter build_parameter(AstType *type, AstExpr *default_value) {
    AstParameter parameter = {.type = type, .default_value = default_value};
    for (const AstDeclarator *part = type->declarator; part; part = part->inner)
        parameter.is_pack |= part->is_pack;
    return parameter;
}

AstParameterVec build_add_parameter(Parser *p, AstParameterVec list, AstParameter last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}
