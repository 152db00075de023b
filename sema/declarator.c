/* Declarators: pointers, references, arrays and functions. */
#include "sema/declarator.h"

#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/expr.h"
#include "sema/lookup.h"
#include "sema/node.h"
#include "sema/template.h"

static const Type *poison(void) {
    return type_basic(TYPE_POISON);
}

bool declarator_is_dependent(const Type *type) {
    if (type->kind == TYPE_DEPENDENT || type->parameter)
        return true;
    for (size_t i = 0; i < type->parameters.count; i++)
        if (declarator_is_dependent(type->parameters.items[i]))
            return true;
    return type->base && declarator_is_dependent(type->base);
}

/* 0 if it reported an error. */
static uint64_t array_length(Sema *s, const AstExpr *ast, const Type *element, bool is_shared) {
    Expr *value = convert_to_value(s, expr_check(s, ast));
    if (node_is_poison(value))
        return 0;
    Expr *length = type_is_integer(value->type) ? constant_fold(s, value) : NULL;
    if (!type_is_integer(value->type))
        sema_error(s, ast->span, "an array's size must be an integer, not '%s'", sema_spell(s, value->type));
    else if (!length)
        sema_error(s, ast->span, "an array's size must be a constant, and '%s' is not%s", sema_text(s, ast->span),
                   is_shared ? "; for a size chosen at launch, use 'extern __shared__' with '[]'" : "");
    else if (length->integer == 0 || (type_is_signed(length->type) && (int64_t)length->integer < 0))
        sema_error(s, ast->span, "an array's size must be positive, not %lld", (long long)length->integer);
    else if (length->integer > MAX_OBJECT_BYTES / (type_size(element) ? type_size(element) : 1))
        sema_limit(s, ast->span, "this array is larger than the limit of 1 TiB");
    else
        return length->integer;
    return 0;
}

static const Type *derive_array(Sema *s, const Type *element, const AstDeclarator *ast, bool is_shared) {
    if (s->at.is_pattern && ast->length)
        return template_array_pattern(s, element, ast->length);
    if (element->kind == TYPE_REFERENCE || !type_is_complete(element)) {
        sema_error(s, ast->span, "there cannot be an array of '%s'%s", sema_spell(s, element),
                   element->kind == TYPE_ARRAY ? "; only the first size may be left out" : "");
        return poison();
    }
    uint64_t length = ast->length ? array_length(s, ast->length, element, is_shared) : 0;
    return ast->length && !length ? poison() : type_array(s->c, element, length);
}

static const Type *derive_function(Sema *s, const Type *result, const AstDeclarator *ast) {
    Type function = {.kind = TYPE_FUNCTION, .is_variadic = ast->is_variadic};
    if (ast->trailing_result) // `-> decltype(a + b)` can see the parameters
        scope_open(s);
    for (size_t i = 0; i < ast->parameters.count; i++) {
        Declared parameter = declarator_parameter(s, ast->parameters.items[i].type);
        if (parameter.type->kind == TYPE_VOID && !parameter.name && ast->parameters.count == 1)
            break;
        if (parameter.type->kind == TYPE_VOID) {
            sema_error(s, parameter.span, "a parameter cannot be 'void'");
            parameter.type = poison();
        } else if (!s->at.is_pattern && declarator_is_dependent(parameter.type)) {
            sema_unsupported(s, parameter.span, "an 'auto' parameter is not supported; write a template");
            parameter.type = poison();
        }
        VEC_PUSH(s->arena, &function.parameters, template_or_unknown(s, type_unqualified(s->c, parameter.type)));
        if (ast->trailing_result && parameter.name) {
            Variable *variable = arena_alloc(s->arena, sizeof *variable);
            *variable = (Variable){.name = parameter.name, .type = s->at.is_pattern ? poison() : parameter.type};
            scope_declare(s, s->at.scope,
                          (Symbol){SYMBOL_VARIABLE, parameter.name, parameter.span, .variable = variable});
        }
    }
    if (ast->trailing_result) {
        result = declarator_type_name(s, ast->trailing_result);
        scope_close(s);
    }
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION) {
        sema_error(s, ast->span, "a function cannot return '%s'", sema_spell(s, result));
        result = poison();
    }
    function.base = template_or_unknown(s, type_unqualified(s->c, result));
    return type_make(s->c, function);
}

static const Type *derive(Sema *s, const Type *type, const AstDeclarator *ast, const Specifiers *specifiers) {
    if (type_is_poison(type) && ast->kind != AST_DECLARATOR_FUNCTION)
        return type;
    if (type->kind == TYPE_LONG_DOUBLE && ast->kind != AST_DECLARATOR_FUNCTION && ast->kind != AST_DECLARATOR_NAME) {
        sema_unsupported(s, ast->span, "'long double' in memory is not supported; use 'double'");
        return poison();
    }
    switch (ast->kind) {
    case AST_DECLARATOR_NAME: return type;
    case AST_DECLARATOR_POINTER:
        if (type->kind != TYPE_REFERENCE)
            return type_qualified(s->c, type_pointer(s->c, type), specifiers_qualifiers(&ast->qualifiers));
        sema_error(s, ast->span, "there cannot be a pointer to a reference");
        return poison();
    case AST_DECLARATOR_REFERENCE:
    case AST_DECLARATOR_RVALUE_REFERENCE:
        if (type->kind == TYPE_VOID)
            sema_error(s, ast->span, "there cannot be a reference to 'void'");
        else if (type->kind == TYPE_FUNCTION)
            sema_unsupported(s, ast->span, "a reference to a function is not supported; use a pointer");
        else
            return type_reference(s->c, type, ast->kind == AST_DECLARATOR_RVALUE_REFERENCE);
        return poison();
    case AST_DECLARATOR_ARRAY: return derive_array(s, type, ast, specifiers_have(specifiers, AST_SPEC_SHARED));
    case AST_DECLARATOR_FUNCTION: return derive_function(s, type, ast);
    }
    UNREACHABLE();
}

/* Takes the parts of `type` from `*budget`, and stops as soon as that runs out. */
static bool is_within(const Type *type, int *budget) {
    for (size_t i = 0; i < type->parameters.count; i++)
        if (!is_within(type->parameters.items[i], budget))
            return false;
    return --*budget >= 0 && (!type->base || is_within(type->base, budget));
}

Declared declarator_apply(Sema *s, const Specifiers *specifiers, AstDeclarator *declarator) {
    const AstName *name = ast_declarator_name(declarator);
    Scope *written_in = s->at.scope;
    Declared declared = {
        .span = declarator ? declarator->span : specifiers->span,
        .type = specifiers->type ? specifiers->type : type_basic(TYPE_VOID),
        .home = written_in->kind == SCOPE_TEMPLATE ? written_in->parent : written_in,
        .function = ast_declarator_function(declarator),
    };
    if (name) {
        declared.part = lookup_last_part(name);
        declared.name = declared.part->identifier;
        declared.span = declared.part->span;
        declared.is_qualified = lookup_is_qualified(name);
        if (name->conversion)
            declared.type = declarator_type_name(s, name->conversion);
    }
    if (declared.is_qualified && written_in->kind != SCOPE_TEMPLATE) {
        declared.home = lookup_qualifier(s, name);
        if (!declared.home)
            return (Declared){.span = declared.span, .type = poison(), .home = written_in};
        s->at.scope = declared.home; // the parameters of `Point::move(Step s)` are looked up within Point
    }
    for (; declarator; declarator = declarator->inner) {
        declared.type = derive(s, declared.type, declarator, specifiers);
        if (!is_within(declared.type, &(int){MAX_TYPE_PARTS})) {
            sema_limit(s, declarator->span, "this type has more than the limit of %d parts", MAX_TYPE_PARTS);
            declared.type = poison();
        }
    }
    s->at.scope = written_in;
    return declared;
}

static Declared check_type(Sema *s, const AstType *ast) {
    Specifiers specifiers = specifiers_check(s, &ast->specifiers, false);
    if (!specifiers.type) {
        sema_error(s, ast->span, "expected a type here");
        specifiers.type = poison();
    }
    return declarator_apply(s, &specifiers, ast->declarator);
}

const Type *declarator_type_name(Sema *s, const AstType *ast) {
    return check_type(s, ast).type;
}

Declared declarator_parameter(Sema *s, const AstType *ast) {
    Declared declared = check_type(s, ast);
    if (declared.type->kind == TYPE_ARRAY)
        declared.type = type_pointer(s->c, declared.type->base);
    else if (declared.type->kind == TYPE_FUNCTION)
        declared.type = type_pointer(s->c, declared.type);
    return declared;
}
