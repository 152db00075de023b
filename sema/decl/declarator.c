/* Declarators: from the pointers, references, arrays and parameter lists around a name to its type.
 *
 * In C, a declaration looks like a use. `int (*rows)[4]` says that the expression `(*rows)[4]` is an int. To find the
 * type of `rows`, take the operators off that expression, the outermost first, and ask each time what the rest must be:
 *
 *     (*rows)[4]   is an int,
 *      *rows       so this is an array of 4 ints,
 *       rows       and this a pointer to such an array.
 *
 * Each step wraps the type so far, and so the declarator is turned inside out: the operator nearest to the name ends
 * up outermost in the type. The parser has left the operators in a chain in just this order, so it takes one loop,
 * which is in derive_all. The rest of this file is about the steps that C forbids, such as an array of functions. */
#include "sema/decl/declarator.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static const Type *poison(void) {
    return type_basic(TYPE_POISON);
}

bool declarator_is_dependent(const Type *type) {
    if (type->dependent)
        return true;
    for (size_t i = 0; i < type->parameters.count; i++)
        if (declarator_is_dependent(type->parameters.items[i]))
            return true;
    return type->base && declarator_is_dependent(type->base);
}

/* ---- Pointers and references ---- */

/* The qualifiers after a `*` are the pointer's own: in `int *const p`, it is p that cannot change. */
static const Type *derive_pointer(Sema *s, const Type *pointee, const AstDeclarator *ast) {
    if (pointee->kind == TYPE_REFERENCE) {
        sema_error(s, ast->span, "there cannot be a pointer to a reference");
        return poison();
    }
    const Type *pointer = type_pointer(s->c, pointee);
    return type_qualified(s->c, pointer, specifiers_qualifiers(&ast->qualifiers));
}

static const Type *derive_reference(Sema *s, const Type *referent, const AstDeclarator *ast) {
    if (referent->kind == TYPE_VOID) {
        sema_error(s, ast->span, "there cannot be a reference to 'void'");
        return poison();
    }
    return type_reference(s->c, referent, ast->kind == AST_DECLARATOR_RVALUE_REFERENCE);
}

/* ---- Arrays ---- */

/* A GPU thread has no stack that could grow, so the length must be a constant. 0 if it reported an error. */
static uint64_t array_length(Sema *s, const AstExpr *ast, const Type *element, bool is_shared) {
    Expr *value = convert_to_integer(s, expr_check(s, ast));
    if (node_is_poison(value))
        return 0;
    if (!type_is_integer(value->type)) {
        sema_error(s, ast->span, "an array's size must be an integer, not '%s'", sema_spell(s, value->type));
        return 0;
    }

    const Expr *constant = constant_fold(s, value);
    if (!constant) {
        const char *hint = is_shared ? "; for a size chosen at launch, use 'extern __shared__' with '[]'" : "";
        sema_error(s, ast->span, "an array's size must be a constant, and '%s' is not%s", sema_text(s, ast->span),
                   hint);
        return 0;
    }

    uint64_t length = constant->integer;
    bool is_negative = type_is_signed(constant->type) && (int64_t)length < 0;
    if (length == 0 && !sema_is_trying(s)) {
        sema_unsupported(s, ast->span, "an array of size 0 is not supported; the size must be positive");
        return 0;
    }
    if (length == 0 || is_negative) {
        sema_error(s, ast->span, "an array's size must be positive, not %lld", (long long)length);
        return 0;
    }

    uint64_t element_size = type_size(element);
    if (element_size > 0 && length > MAX_OBJECT_BYTES / element_size) { // the product could overflow
        sema_limit(s, ast->span, "this array is larger than the limit of 1 TiB");
        return 0;
    }
    return length;
}

static const Type *derive_array(Sema *s, const Type *element, const AstDeclarator *ast, bool is_shared) {
    const Type *pattern = s->at.is_pattern && ast->length ? template_dependent_array(s, element, ast->length) : NULL;
    if (pattern)
        return pattern;

    // To find a[i] takes the size of an element. That is why `int a[][4]` is valid, and `int a[4][]` is not.
    if (element->kind == TYPE_REFERENCE || !type_is_complete(element)) {
        const char *hint = element->kind == TYPE_ARRAY ? "; only the first size may be left out" : "";
        sema_error(s, ast->span, "there cannot be an array of '%s'%s", sema_spell(s, element), hint);
        return poison();
    }
    if (element->alignment && type_size(element) % element->alignment != 0) {
        sema_error(s, ast->span, "there cannot be an array of '%s', which is aligned to more than its size",
                   element->alias);
        return poison();
    }
    if (!ast->length)
        return type_array(s->c, element, 0); // an initializer may yet tell

    uint64_t length = array_length(s, ast->length, element, is_shared);
    if (length == 0)
        return poison();
    return type_array(s->c, element, length);
}

/* ---- Functions ---- */

/* A parameter's or a result's own qualifiers are no part of the function's type. */
static const Type *in_signature(Sema *s, const Type *type) {
    type = type_unqualified(s->c, type);
    if (s->at.is_pattern)
        return template_or_unknown(s, type);
    return type;
}

static const Type *check_parameter_type(Sema *s, Declared parameter) {
    if (parameter.type->kind == TYPE_VOID) {
        sema_error(s, parameter.span, "a parameter cannot be 'void'");
        return poison();
    }
    if (!s->at.is_pattern && declarator_is_dependent(parameter.type)) {
        sema_unsupported(s, parameter.span, "an 'auto' parameter is not supported; write a template");
        return poison();
    }
    return parameter.type;
}

Symbol declarator_symbol(Declared declared, Variable *variable) {
    Symbol symbol = {.kind = SYMBOL_VARIABLE, .name = declared.name, .span = declared.span, .variable = variable};
    // [temp.dep.constexpr]: the value of a constant may depend on a parameter, and so then does `Vec<size>`.
    bool may_be_constant = type_qualifiers(declared.type) & QUALIFIER_CONST;
    symbol.is_independent = declared.is_independent && !may_be_constant;
    return symbol;
}

/* `Ts... values` is one parameter for each of the types, and one name for them all. */
static void add_pack(Sema *s, const AstType *ast, ParameterMaker *make, TypeVec *types) {
    SymbolVec elements = {0};
    for (PackWalk expansion = pack_expand_type(s, ast); pack_next(s, &expansion);) {
        Declared parameter = declarator_parameter(s, ast);
        parameter.type = check_parameter_type(s, parameter);
        Symbol element = declarator_symbol(parameter, make ? make(s, parameter, types->count) : NULL);
        element.is_expansion = expansion.is_open;
        VEC_PUSH(s->arena, &elements, arena_copy(s->arena, &element, sizeof element));

        const Type *type = in_signature(s, parameter.type);
        VEC_PUSH(s->arena, types, expansion.is_open ? pack_type(s, type) : type);
    }
    const AstName *name = ast_declarator_name(ast->declarator);
    if (make && name)
        pack_declare(s, lookup_last_part(name)->identifier, name->span, elements);
}

TypeVec declarator_parameters(Sema *s, const AstDeclarator *list, ParameterMaker *make) {
    TypeVec types = {0};
    for (size_t i = 0; i < list->parameters.count; i++) {
        const AstParameter *ast = &list->parameters.items[i];
        if (ast->is_pack) {
            add_pack(s, ast->type, make, &types);
            continue;
        }

        Declared parameter = declarator_parameter(s, ast->type);
        bool is_lone_void = parameter.type->kind == TYPE_VOID && !parameter.name && list->parameters.count == 1;
        if (is_lone_void && !s->at.scope->origin)
            break; // `f(void)` is C's way to say `f()`
        if (is_lone_void && ast->type->specifiers.items[0].kind == AST_SPEC_VOID)
            break; // in a template it must be written out, and cannot be a T

        parameter.type = check_parameter_type(s, parameter);
        Variable *variable = make ? make(s, parameter, types.count) : NULL;
        if (variable && parameter.name)
            scope_declare(s, s->at.scope, declarator_symbol(parameter, variable));
        VEC_PUSH(s->arena, &types, in_signature(s, parameter.type));
    }
    return types;
}

/* A variable with a type and no memory, so that `-> decltype(a + b)` can name it. */
static Variable *make_in_prototype(Sema *s, Declared parameter, size_t index) {
    Variable variable = {.name = parameter.name, .type = parameter.type, .index = (uint32_t)index};
    return arena_copy(s->arena, &variable, sizeof variable);
}

/* [expr.prim.this]: after the parameters of a method of `owner`, there is a `this`. A lambda has none of its own. */
static const Type *trailing_result(Sema *s, const AstDeclarator *ast, const Record *owner) {
    const Type *outer = s->at.self;
    if (owner && owner->name)
        s->at.self = type_qualified(s->c, owner->type, specifiers_qualifiers(&ast->qualifiers));
    const Type *result = declarator_type_name(s, ast->trailing_result);
    s->at.self = outer;
    return result;
}

static const Type *derive_function(Sema *s, const Type *result, const AstDeclarator *ast) {
    Type function = {.kind = TYPE_FUNCTION, .is_variadic = ast->is_variadic};
    bool may_name_parameters = ast->trailing_result || s->at.is_pattern || s->at.scope->origin;
    if (may_name_parameters) {
        const Record *owner = scope_home(s->at.scope)->record;
        scope_open(s); // the prototype's scope (C11 6.2.1p4)
        function.parameters = declarator_parameters(s, ast, make_in_prototype);
        // [temp.deduct]p7: substitution stops at its first failure, which may guard a result that has no end.
        bool has_failed = sema_is_trying(s) && s->at.trap->message;
        if (ast->trailing_result && !has_failed)
            result = trailing_result(s, ast, owner);
        scope_close(s);
    } else {
        function.parameters = declarator_parameters(s, ast, NULL);
    }

    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION) {
        sema_error(s, ast->span, "a function cannot return '%s'", sema_spell(s, result));
        result = poison();
    }
    function.base = in_signature(s, result);
    if (result->kind == TYPE_RECORD) // [expr.type]p2: a class can be a const value, which cannot be moved from
        function.base = result;
    return type_make(s->c, function);
}

/* ---- A whole declarator ---- */

/* One step: the type that the part `ast` makes of `type`. */
static const Type *derive(Sema *s, const Type *type, const AstDeclarator *ast, const Specifiers *specifiers) {
    // A function whose result is wrong is still a function, and its calls can be checked.
    if (type_is_poison(type) && ast->kind != AST_DECLARATOR_FUNCTION)
        return type;

    // The host's long double is twice the size of the device's, so the two would disagree on any layout.
    bool puts_in_memory = ast->kind != AST_DECLARATOR_FUNCTION && ast->kind != AST_DECLARATOR_NAME;
    if (type->kind == TYPE_LONG_DOUBLE && puts_in_memory) {
        sema_unsupported(s, ast->span, "'long double' in memory is not supported; use 'double'");
        return poison();
    }

    switch (ast->kind) {
    case AST_DECLARATOR_NAME: return type;
    case AST_DECLARATOR_POINTER: return derive_pointer(s, type, ast);
    case AST_DECLARATOR_REFERENCE:
    case AST_DECLARATOR_RVALUE_REFERENCE: return derive_reference(s, type, ast);
    case AST_DECLARATOR_ARRAY: return derive_array(s, type, ast, specifiers_have(specifiers, AST_SPEC_SHARED));
    case AST_DECLARATOR_FUNCTION: return derive_function(s, type, ast);
    }
    UNREACHABLE();
}

/* Takes the parts of `type` from `*budget`, and stops as soon as that runs out. Each typedef of a function can double
 * a type, so a few lines could make one that no walk would ever finish. */
static bool fits_budget(const Type *type, int *budget) {
    *budget -= 1;
    if (*budget < 0)
        return false;
    for (size_t i = 0; i < type->parameters.count; i++)
        if (!fits_budget(type->parameters.items[i], budget))
            return false;
    return !type->base || fits_budget(type->base, budget);
}

static const Type *derive_all(Sema *s, const Type *type, const AstDeclarator *ast, const Specifiers *specifiers) {
    for (const AstDeclarator *part = ast; part; part = part->inner) {
        type = derive(s, type, part, specifiers);

        int budget = MAX_TYPE_PARTS;
        if (!fits_budget(type, &budget)) {
            sema_limit(s, part->span, "this type has more than the limit of %d parts", MAX_TYPE_PARTS);
            type = poison();
        }
    }
    return type;
}

/* The type that the derivation starts from. A constructor has none written, and counts as returning void. */
static const Type *starting_type(Sema *s, const Specifiers *specifiers, const AstName *name) {
    if (name && name->conversion) // `operator float()`
        return declarator_type_name(s, name->conversion);
    if (specifiers->type)
        return specifiers->type;
    return type_basic(TYPE_VOID);
}

/* [dcl.meaning]p1: `int lib::f() {...}` may define what an inline namespace of `lib` has declared. */
static Scope *namespace_declaring(Scope *named, const char *name) {
    for (size_t i = 0; i < named->directives.count && !scope_find(named, name); i++) {
        Directive directive = named->directives.items[i];
        Scope *inner = directive.is_inline ? namespace_declaring(directive.nominated, name) : NULL;
        if (inner && scope_find(inner, name))
            return inner;
    }
    return named;
}

Declared declarator_apply(Sema *s, const Specifiers *specifiers, AstDeclarator *declarator) {
    Scope *written_in = s->at.scope;
    const AstName *name = ast_declarator_name(declarator);
    Declared declared = {.span = specifiers->span, .home = scope_home(written_in), .scope = written_in};
    declared.type = starting_type(s, specifiers, name);
    declared.function = ast_declarator_function(declarator);
    if (declarator)
        declared.span = declarator->span;
    if (name) {
        declared.part = lookup_last_part(name);
        declared.name = declared.part->identifier;
        declared.span = declared.part->span;
        declared.is_qualified = lookup_is_qualified(name);
    }

    if (declared.is_qualified) {
        Scope *owner = lookup_qualifier(s, name);
        if (!owner)
            return (Declared){.span = declared.span, .type = poison(), .home = written_in, .scope = written_in};
        if (owner->record)
            type_is_complete(owner->record->type); // an instance has no members until it is defined
        else
            owner = namespace_declaring(owner, declared.name);
        if (!declared.home->record) // the parameters of `Point::move(Step s)` are looked up within Point
            declared.scope = scope_reenter(s, owner, written_in);
        declared.home = owner;
    }

    s->at.scope = declared.scope;
    size_t dependent_uses = s->dependent_uses;
    declared.type = derive_all(s, declared.type, declarator, specifiers);
    if (specifiers->is_independent && s->dependent_uses == dependent_uses)
        declared.is_independent = !declarator_is_dependent(declared.type);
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

/* The `const` of `int () const` is for a method's `this`. Our types have no room for it. */
static bool has_method_qualifiers(const AstDeclarator *ast) {
    for (; ast; ast = ast->inner)
        if (ast->kind == AST_DECLARATOR_FUNCTION && (ast->qualifiers.count > 0 || ast->ref_qualifier != AST_REF_NONE))
            return true;
    return false;
}

const Type *declarator_type_name(Sema *s, const AstType *ast) {
    if (has_method_qualifiers(ast->declarator)) {
        sema_unsupported(s, ast->span, "a function's type with qualifiers after its parameters is not supported");
        return poison();
    }
    return check_type(s, ast).type;
}

/* C11 6.7.6.3p7-8: neither an array nor a function can be passed, so `f(float a[4])` means `f(float *a)`. */
Declared declarator_parameter(Sema *s, const AstType *ast) {
    Declared declared = check_type(s, ast);
    if (declared.type->kind == TYPE_ARRAY)
        declared.type = type_pointer(s->c, declared.type->base);
    else if (declared.type->kind == TYPE_FUNCTION)
        declared.type = type_pointer(s->c, declared.type);
    return declared;
}
