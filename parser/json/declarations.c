/* Types and declarations, as JSON. A declarator is turned the right way out: `int *a[3]` is an array of pointers. */
#include "parser/json/writer.h"

/* ---- Specifiers ---- */

static bool is_qualifier(AstSpecifierKind kind) {
    return kind == AST_SPEC_CONST || kind == AST_SPEC_VOLATILE || kind == AST_SPEC_RESTRICT;
}

static bool is_type_keyword(AstSpecifierKind kind) {
    return kind <= AST_SPEC_AUTO;
}

static bool names_type(AstSpecifierKind kind) {
    return kind < AST_SPEC_CONST;
}

static bool is_about_declaration(AstSpecifierKind kind) {
    return !names_type(kind) && !is_qualifier(kind);
}

typedef bool SpecifierTest(AstSpecifierKind kind);

/* Those that pass `test`, as they are spelled; nothing if there is none. */
static void write_words(Writer *w, const char *key, AstSpecifierVec specifiers, SpecifierTest *test) {
    size_t count = 0;
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *specifier = &specifiers.items[i];
        if (!test(specifier->kind))
            continue;
        if (count++ == 0)
            write_open_list(w, key);
        bool has_arguments = specifier->kind == AST_SPEC_LAUNCH_BOUNDS || specifier->kind == AST_SPEC_ALIGN;
        const char *word = ast_specifier_spelling(specifier->kind);
        write_string(w, NULL, has_arguments ? source_text(w->c, specifier->span) : word);
    }
    if (count > 0)
        write_close_list(w);
}

/* One spelling for each type: "unsigned int" for `unsigned`, and "long" for `signed long int`. */
static const char *name_of_keywords(Writer *w, AstSpecifierVec specifiers) {
    const char *sign = "";
    const char *last = "int";
    Text sizes = {.arena = &w->c->arena};
    for (size_t i = 0; i < specifiers.count; i++) {
        AstSpecifierKind kind = specifiers.items[i].kind;
        if (kind == AST_SPEC_UNSIGNED || kind == AST_SPEC_SIGNED)
            sign = kind == AST_SPEC_UNSIGNED ? "unsigned " : "signed ";
        else if (kind == AST_SPEC_SHORT || kind == AST_SPEC_LONG)
            text_printf(&sizes, "%s ", ast_specifier_spelling(kind));
        else if (is_type_keyword(kind))
            last = ast_specifier_spelling(kind);
    }
    if (strcmp(sign, "signed ") == 0 && strcmp(last, "char") != 0)
        sign = "";
    if (sizes.length > 0 && strcmp(last, "int") == 0)
        return arena_printf(&w->c->arena, "%s%.*s", sign, (int)sizes.length - 1, text_string(&sizes));
    return arena_printf(&w->c->arena, "%s%s%s", sign, text_string(&sizes), last);
}

/* NULL in a constructor, which has no type. */
static const AstSpecifier *type_specifier(AstSpecifierVec specifiers) {
    for (size_t i = 0; i < specifiers.count; i++)
        if (names_type(specifiers.items[i].kind))
            return &specifiers.items[i];
    return NULL;
}

/* ---- Types ---- */

/* A struct that C could have too. */
static bool is_struct(const AstSpecifier *specifier) {
    if (specifier->kind != AST_SPEC_RECORD)
        return false;
    const AstRecord *record = specifier->record;
    return record->kind == AST_STRUCT && record->bases.count == 0 && !record->is_final && !record->pack;
}

static void write_base_type(Writer *w, const char *key, AstSpecifierVec specifiers) {
    const AstSpecifier *specifier = type_specifier(specifiers);
    if (!specifier)
        return;
    if (is_type_keyword(specifier->kind)) {
        write_open(w, key, "type", (Span){0});
        write_string(w, "name", name_of_keywords(w, specifiers));
    } else if (specifier->kind == AST_SPEC_NAME) {
        write_open(w, key, "type", (Span){0});
        write_name(w, "name", specifier->name);
    } else if (is_struct(specifier)) {
        write_open(w, key, "struct", (Span){0});
        write_name(w, "name", specifier->record->name);
    } else {
        write_open(w, key, "other", specifier->span);
        write_string(w, "text", source_text(w->c, specifier->span));
    }
    write_words(w, "qualifiers", specifiers, is_qualifier);
    write_close(w);
}

/* The step of `declarator` whose `inner` is `step`; NULL if `step` is the outermost. */
static const AstDeclarator *step_around(const AstDeclarator *declarator, const AstDeclarator *step) {
    if (declarator == step)
        return NULL;
    while (declarator->inner != step)
        declarator = declarator->inner;
    return declarator;
}

/* The step next to the name, which says what the whole type is. NULL if there is none. */
static const AstDeclarator *innermost_step(const AstDeclarator *declarator) {
    const AstDeclarator *step = NULL;
    for (; declarator && declarator->kind != AST_DECLARATOR_NAME; declarator = declarator->inner)
        step = declarator;
    return step;
}

static void write_parameters(Writer *w, const AstDeclarator *function) {
    write_open_list(w, "parameters");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const AstParameter *parameter = &function->parameters.items[i];
        write_open(w, NULL, "parameter", parameter->type->span);
        write_name(w, "name", ast_declarator_name(parameter->type->declarator));
        write_type(w, "type", parameter->type);
        write_expr(w, "default", parameter->default_value);
        write_close(w);
    }
    write_close_list(w);
    if (function->is_variadic)
        write_literally(w, "variadic", "true");
    write_words(w, "qualifiers", function->qualifiers, is_qualifier);
    write_type(w, "trailing_result", function->trailing_result);
}

/* The type that `step` of `whole.declarator` makes; with NULL, the one that the specifiers name. */
static void write_derived(Writer *w, const char *key, AstType whole, const AstDeclarator *step) {
    if (!step) {
        write_base_type(w, key, whole.specifiers);
        return;
    }
    const AstDeclarator *from = step_around(whole.declarator, step);
    if (step->kind == AST_DECLARATOR_POINTER) {
        write_open(w, key, "pointer", (Span){0});
        write_derived(w, "to", whole, from);
        write_words(w, "qualifiers", step->qualifiers, is_qualifier);
    } else if (step->kind == AST_DECLARATOR_ARRAY) {
        write_open(w, key, "array", (Span){0});
        write_derived(w, "of", whole, from);
        write_expr(w, "length", step->length);
    } else if (step->kind == AST_DECLARATOR_FUNCTION) {
        write_open(w, key, "function", (Span){0});
        write_derived(w, "result", whole, from);
        write_parameters(w, step);
    } else {
        write_open(w, key, "other", step->span);
        write_string(w, "text", source_text(w->c, step->span));
        write_derived(w, "of", whole, from);
    }
    write_close(w);
}

void write_type(Writer *w, const char *key, const AstType *type) {
    if (type)
        write_derived(w, key, *type, innermost_step(type->declarator));
}

/* ---- Declarations ---- */

static void write_decls(Writer *w, const char *key, AstDeclVec decls) {
    write_open_list(w, key);
    for (size_t i = 0; i < decls.count; i++)
        write_decl(w, NULL, decls.items[i]);
    write_close_list(w);
}

static void write_function(Writer *w, const char *key, const AstDecl *decl) {
    AstType whole = {.specifiers = decl->specifiers, .declarator = decl->declarators.items[0].declarator};
    const AstDeclarator *function = innermost_step(whole.declarator);
    write_open(w, key, "function", decl->span);
    write_words(w, "specifiers", decl->specifiers, is_about_declaration);
    write_name(w, "name", ast_declarator_name(whole.declarator));
    write_derived(w, "result", whole, step_around(whole.declarator, function));
    write_parameters(w, function);
    write_stmt(w, "body", decl->body);
    write_close(w);
}

static void write_variable(Writer *w, const AstDecl *decl, const AstInitDeclarator *variable) {
    const AstName *name = ast_declarator_name(variable->declarator);
    write_open(w, NULL, "variable", name ? name->span : decl->span);
    write_name(w, "name", name);
    write_type(w, "type", &(AstType){.specifiers = decl->specifiers, .declarator = variable->declarator});
    write_words(w, "specifiers", variable->attributes, is_about_declaration);
    write_expr(w, "bits", variable->bit_width);
    write_expr(w, variable->has_equals ? "initializer" : "direct_initializer", variable->initializer);
    write_close(w);
}

static void write_variables(Writer *w, const char *key, const AstDecl *decl) {
    write_open(w, key, "declaration", decl->span);
    write_words(w, "specifiers", decl->specifiers, is_about_declaration);
    const AstSpecifier *type = type_specifier(decl->specifiers);
    if (type && is_struct(type) && type->record->has_body) {
        write_open(w, "defines", "struct", type->record->span);
        write_name(w, "name", type->record->name);
        write_words(w, "specifiers", type->record->attributes, is_about_declaration);
        write_decls(w, "members", type->record->members);
        write_close(w);
    } else if (decl->declarators.count == 0) {
        write_base_type(w, "declares", decl->specifiers);
    }
    write_open_list(w, "variables");
    for (size_t i = 0; i < decl->declarators.count; i++)
        write_variable(w, decl, &decl->declarators.items[i]);
    write_close_list(w);
    write_close(w);
}

/* A definition or a prototype that C could have too. */
static bool is_plain_function(const AstDecl *decl) {
    bool declares_one =
        (decl->kind == AST_DECL_FUNCTION || decl->kind == AST_DECL_SIMPLE) && decl->declarators.count == 1;
    if (!declares_one || decl->definition != AST_DEFINED_BY_BODY || decl->member_initializers.count > 0)
        return false;
    const AstInitDeclarator *only = &decl->declarators.items[0];
    const AstDeclarator *step = innermost_step(only->declarator);
    return step && step->kind == AST_DECLARATOR_FUNCTION && !step->ref_qualifier && only->attributes.count == 0;
}

static bool declares_function(const AstDecl *decl) {
    return decl->declarators.count == 1 && ast_declarator_function(decl->declarators.items[0].declarator);
}

void write_decl(Writer *w, const char *key, const AstDecl *decl) {
    if (!decl)
        return;
    if (is_plain_function(decl)) {
        write_function(w, key, decl);
    } else if (decl->kind == AST_DECL_SIMPLE && !declares_function(decl)) {
        write_variables(w, key, decl);
    } else if ((decl->kind == AST_DECL_NAMESPACE && !decl->is_inline) || decl->kind == AST_DECL_EXTERN_C) {
        write_open(w, key, decl->kind == AST_DECL_NAMESPACE ? "namespace" : "extern-c", decl->span);
        write_name(w, "name", decl->name);
        write_decls(w, "declarations", decl->members);
        write_close(w);
    } else {
        write_other(w, key, decl->span);
    }
}
