/* The declarations of each level: where each may stand, and the shapes of its types. */
#include "course/levels/needs.h"

Declared *find_declared(Checker *k, const char *name) {
    for (size_t i = k->scope.count; i > 0; i--)
        if (k->scope.items[i - 1].name == name)
            return &k->scope.items[i - 1];
    return NULL;
}

/* ---- Types ---- */

/* What the specifiers say, in the one order that the course allows: [storage] [const] type. */
typedef struct Words {
    const AstSpecifier *storage; // or NULL
    const AstRecord *record;     // or NULL
    bool is_void;
} Words;

static bool is_storage(AstSpecifierKind kind) {
    return kind == AST_SPEC_GLOBAL || kind == AST_SPEC_DEVICE || kind == AST_SPEC_SHARED || kind == AST_SPEC_CONSTANT;
}

static bool is_scalar_spelling(const char *spelling) {
    static const char *const spellings[] = {"void",         "bool",          "float",
                                            "double",       "char",          "short",
                                            "int",          "long",          "long long",
                                            "unsigned",     "unsigned char", "unsigned short",
                                            "unsigned int", "unsigned long", "unsigned long long"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spelling, spellings[i]) == 0)
            return true;
    return false;
}

static Words check_specifiers(Checker *k, AstSpecifierVec specifiers) {
    Words words = {0};
    size_t next = 0;
    if (next < specifiers.count && is_storage(specifiers.items[next].kind))
        words.storage = &specifiers.items[next++];
    if (next < specifiers.count && specifiers.items[next].kind == AST_SPEC_CONST)
        next++;
    if (next == specifiers.count)
        return words;

    const AstSpecifier *first = &specifiers.items[next];
    if (first->kind == AST_SPEC_RECORD && next + 1 == specifiers.count) {
        words.record = first->record;
        return words;
    }
    Text spelling = {.arena = &k->c->arena};
    for (; next < specifiers.count; next++)
        text_printf(&spelling, "%s%s", spelling.length ? " " : "", source_text(k->c, specifiers.items[next].span));
    const char *type = text_string(&spelling);
    words.is_void = strcmp(type, "void") == 0;
    if (first->kind == AST_SPEC_NAME)
        need(k, first->span, LEVEL_NONE, arena_printf(&k->c->arena, "a type that is only a name, such as '%s',", type));
    else if (!is_scalar_spelling(type))
        need(k, first->span, LEVEL_NONE, arena_printf(&k->c->arena, "the spelling '%s'", type));
    return words;
}

/* A declarator of the course is some `*`, a name, and then some `[N]` or one list of parameters. */
typedef struct Shape {
    unsigned pointers, arrays;
    const AstDeclarator *function;
    const char *name;
} Shape;

static void check_pointer(Checker *k, const AstDeclarator *pointer) {
    for (size_t i = 0; i < pointer->qualifiers.count; i++)
        if (pointer->qualifiers.items[i].kind != AST_SPEC_RESTRICT)
            need(k, pointer->qualifiers.items[i].span, LEVEL_NONE, "a qualifier after '*'");
}

static void check_array(Checker *k, const AstDeclarator *array) {
    need(k, array->span, LEVEL_ARRAYS, "an array");
    if (!array->length || array->length->kind != AST_EXPR_INTEGER)
        need(k, array->span, LEVEL_NONE, "an array whose length is not a plain number");
}

static Shape check_declarator(Checker *k, const AstDeclarator *d) {
    Shape shape = {0};
    for (; d && d->kind == AST_DECLARATOR_POINTER; d = d->inner, shape.pointers++)
        check_pointer(k, d);
    for (; d && d->kind == AST_DECLARATOR_ARRAY; d = d->inner, shape.arrays++)
        check_array(k, d);
    if (d && d->kind == AST_DECLARATOR_FUNCTION) {
        shape.function = d;
        d = d->inner;
    }
    bool is_reference = d && (d->kind == AST_DECLARATOR_REFERENCE || d->kind == AST_DECLARATOR_RVALUE_REFERENCE);
    if (d && d->kind != AST_DECLARATOR_NAME)
        need(k, d->span, LEVEL_NONE, is_reference ? "a reference" : "a declarator in parentheses");

    const AstName *name = ast_declarator_name(d);
    shape.name = name ? name->parts.items[0].identifier : NULL;
    return shape;
}

/* The rules that hold for the type of any variable, parameter or cast. */
static void check_object_type(Checker *k, Span span, Words words, Shape shape) {
    if (words.is_void)
        need(k, span, LEVEL_NONE, "'void' as anything but a result");
    if (words.record && words.record->has_body)
        need(k, words.record->span, LEVEL_NONE, "a struct that is defined within another declaration");
    if (shape.function)
        need(k, span, LEVEL_NONE, "a function that is declared here");
}

void check_type_name(Checker *k, const AstType *type) {
    Words words = check_specifiers(k, type->specifiers);
    Shape shape = check_declarator(k, type->declarator);
    check_object_type(k, type->span, words, shape);
    if (shape.pointers > 0)
        need(k, type->span, LEVEL_POINTERS, "a pointer type");
    if (shape.arrays > 0)
        need(k, type->span, LEVEL_NONE, "an array type with no name");
}

/* ---- Functions ---- */

static void check_parameter(Checker *k, const AstParameter *parameter, bool is_of_kernel) {
    Span span = parameter->type->span;
    Words words = check_specifiers(k, parameter->type->specifiers);
    Shape shape = check_declarator(k, parameter->type->declarator);
    if (!shape.name)
        need(k, span, LEVEL_NONE, words.is_void ? "'(void)' for '()'" : "a parameter with no name");
    check_object_type(k, span, words, shape);
    if (shape.arrays > 0)
        need(k, span, LEVEL_NONE, "an array as a parameter");
    if (parameter->default_value)
        need(k, span, LEVEL_NONE, "a default argument");
    if (is_of_kernel && (words.record || shape.pointers > 1))
        need(k, span, LEVEL_NONE, "a kernel's parameter that is not a number or a pointer to numbers");
    if (shape.pointers > 1)
        need(k, span, LEVEL_POINTERS, "a pointer to a pointer");
    VEC_PUSH(&k->c->arena, &k->scope, (Declared){.name = shape.name, .rank = shape.pointers, .is_parameter = true});
}

static void declare_function(Checker *k, const AstDecl *decl, const char *name) {
    Declared *earlier = find_declared(k, name);
    bool is_definition = decl->body != NULL;
    if (!earlier)
        VEC_PUSH(&k->c->arena, &k->scope, (Declared){.name = name, .is_function = true, .is_defined = is_definition});
    else if (earlier->is_defined && is_definition)
        need(k, decl->span, LEVEL_NONE, "a second function of one name");
    else
        earlier->is_defined |= is_definition;
}

static void check_function(Checker *k, const AstDecl *decl) {
    Words words = check_specifiers(k, decl->specifiers);
    Shape shape = check_declarator(k, decl->declarators.items[0].declarator);
    bool is_kernel = words.storage && words.storage->kind == AST_SPEC_GLOBAL;
    if (!words.storage)
        need(k, decl->span, LEVEL_NONE, "a function that does not start with '__global__' or '__device__'");
    if (is_kernel && !decl->body)
        need(k, decl->span, LEVEL_NONE, "a kernel with no body");
    if (words.is_void && shape.pointers > 0)
        need(k, decl->span, LEVEL_NONE, "'void *'");
    if (shape.pointers > 0)
        need(k, decl->span, LEVEL_POINTERS, "a pointer as a result");
    if (!shape.function)
        return;
    declare_function(k, decl, shape.name);

    size_t outer = k->scope.count;
    for (size_t i = 0; i < shape.function->parameters.count; i++)
        check_parameter(k, &shape.function->parameters.items[i], is_kernel);
    if (decl->body)
        check_stmt(k, decl->body);
    k->scope.count = outer;
}

/* ---- Variables and structs ---- */

static bool is_literal_data(const AstExpr *e) {
    if (e->kind == AST_EXPR_UNARY && e->op == OP_NEGATE)
        e = e->lhs;
    if (e->kind != AST_EXPR_BRACES)
        return e->kind == AST_EXPR_INTEGER || e->kind == AST_EXPR_FLOATING || e->kind == AST_EXPR_BOOLEAN;
    for (size_t i = 0; i < e->items.count; i++)
        if (!is_literal_data(e->items.items[i]))
            return false;
    return true;
}

static size_t depth_of_braces(const AstExpr *e) {
    if (e->kind != AST_EXPR_BRACES)
        return 0;
    size_t least = e->items.count > 0 ? SIZE_MAX : 0;
    for (size_t i = 0; i < e->items.count; i++) {
        size_t depth = depth_of_braces(e->items.items[i]);
        least = depth < least ? depth : least;
    }
    return least + 1;
}

static void check_initializer(Checker *k, const AstInitDeclarator *variable, Words words, Shape shape, Home home) {
    const AstExpr *value = variable->initializer;
    bool holds_struct = words.record && shape.pointers == 0;
    if (home == IN_STRUCT || !variable->has_equals)
        need(k, value->span, LEVEL_NONE, "this form of initializer");
    else if (home == IN_FILE && !is_literal_data(value))
        need(k, value->span, LEVEL_NONE, "a '__constant__' whose initializer is more than numbers");
    else if (depth_of_braces(value) < shape.arrays || (depth_of_braces(value) > shape.arrays && !holds_struct))
        need(k, value->span, LEVEL_NONE, "an initializer without exactly one pair of braces for each array");
    check_expr(k, value);
}

static void check_storage(Checker *k, const AstDecl *decl, Words words, Home home) {
    bool is_constant = words.storage && words.storage->kind == AST_SPEC_CONSTANT;
    bool is_shared = words.storage && words.storage->kind == AST_SPEC_SHARED;
    if (home == IN_FILE && !is_constant)
        need(k, decl->span, LEVEL_NONE, "a variable outside a function that is not '__constant__'");
    if (home != IN_FILE && words.storage && !is_shared)
        need(k, decl->span, LEVEL_NONE, "this kind of variable within a function");
    if (home == IN_FUNCTION)
        need(k, decl->span, LEVEL_VARIABLES, "a variable");
}

static void check_variables(Checker *k, const AstDecl *decl, Words words, Home home) {
    check_storage(k, decl, words, home);
    for (size_t i = 0; i < decl->declarators.count; i++) {
        const AstInitDeclarator *variable = &decl->declarators.items[i];
        Shape shape = check_declarator(k, variable->declarator);
        check_object_type(k, decl->span, words, shape);
        if (shape.pointers > 0)
            need(k, variable->declarator->span, LEVEL_POINTERS, "a pointer variable");
        if (variable->bit_width)
            need(k, variable->bit_width->span, LEVEL_NONE, "a bit-field");
        if (home != IN_STRUCT)
            VEC_PUSH(&k->c->arena, &k->scope, (Declared){.name = shape.name, .rank = shape.pointers + shape.arrays});

        if (variable->initializer)
            check_initializer(k, variable, words, shape, home);
        else if (home == IN_FILE)
            need(k, decl->span, LEVEL_NONE, "a '__constant__' with no initializer");
    }
}

static void check_struct(Checker *k, const AstRecord *record, Home home) {
    if (home != IN_FILE)
        need(k, record->span, LEVEL_NONE, "a struct that is not defined at the top of the file");
    if (!record->name || record->members.count == 0)
        need(k, record->span, LEVEL_NONE, "a struct with no name or no members");
    if (record->bases.count > 0)
        need(k, record->span, LEVEL_NONE, "inheritance");
    for (size_t i = 0; i < record->members.count; i++)
        check_decl(k, record->members.items[i], IN_STRUCT);
}

void check_decl(Checker *k, const AstDecl *decl, Home home) {
    if (decl->kind != AST_DECL_SIMPLE && decl->kind != AST_DECL_FUNCTION) {
        need(k, decl->span, LEVEL_NONE, "this kind of declaration");
        return;
    }
    bool is_function = decl->declarators.count == 1 && ast_declarator_function(decl->declarators.items[0].declarator);
    if (is_function && home == IN_FILE) {
        check_function(k, decl);
    } else if (is_function && home == IN_STRUCT) {
        need(k, decl->span, LEVEL_NONE, "a method");
    } else {
        Words words = check_specifiers(k, decl->specifiers);
        if (words.record && decl->declarators.count == 0)
            check_struct(k, words.record, home);
        else
            check_variables(k, decl, words, home);
    }
}
