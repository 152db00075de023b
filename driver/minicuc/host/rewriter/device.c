/* What the host is left with of a __device__ function, and of a __device__, __constant__ or __managed__ variable. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include <string.h>

/* ---- Functions ---- */

/* The declaration stays, since `decltype`, overloads, a table of virtual functions and a device variable's initializer
 * may need it. The attribute has the host compiler refuse a call, at the line of the call. */
static void forbid_calls(Rewrite *r, const Piece *function) {
    edit_insert_before(r->unit, function->specifiers,
                       "__attribute__((unused, noinline, error(\"host code cannot call a __device__ function; "
                       "mark it __host__ __device__\")))");
}

static bool has_statements(const Piece *function) {
    return function->body && function->body[1].kind != TOKEN_RBRACE;
}

/* Leaves `Shape(float side);` of `Shape(float side) : side(side) {...}`. */
static void remove_definition(Rewrite *r, const Piece *constructor) {
    const Token *colon = token_find((TokenRange){constructor->parameters, constructor->body}, TOKEN_COLON);
    edit_remove(r->unit, (TokenRange){colon ? colon : constructor->body, constructor->tokens.end});
    edit_insert_after(r->unit, constructor->body, ";");
}

/* A constructor calls those of its bases and members, whatever its body is, and they may be __device__ functions too.
 * So the host compiler must make no code of it: it loses its definition, or is inline and never called. An empty one is
 * kept, as it may build a device variable, and so that variable's stand-in. */
static void rewrite_constructor(Rewrite *r, const Piece *constructor) {
    bool is_in_class = !constructor->names.items[0].is_qualified;
    if (has_statements(constructor) && is_in_class) {
        forbid_calls(r, constructor);
        remove_definition(r, constructor);
    } else if (has_statements(constructor) && constructor->is_template) {
        edit_remove(r->unit, constructor->tokens); // an explicit instantiation would make code even of an inline one
    } else if (!is_in_class) {
        if (!token_find((TokenRange){constructor->specifiers, constructor->parameters}, TOKEN_INLINE))
            edit_insert_before(r->unit, constructor->specifiers, "inline");
        if (has_statements(constructor)) // Clang takes the attribute only on a first declaration
            rewrite_body(r, constructor, "__minicu_device_only();");
    }
}

/* `auto` alone would become void, but `auto &` and `auto *` must be deduced from something. An array suits both. */
static const char *empty_body(const Piece *function) {
    TokenRange result = {function->specifiers, function->names.items[0].whole.begin};
    const Token *placeholder = token_find(result, TOKEN_AUTO);
    bool is_derived =
        token_find(result, TOKEN_AMP) || token_find(result, TOKEN_AMP_AMP) || token_find(result, TOKEN_STAR);
    if (placeholder && is_derived)
        return "__builtin_trap(); static char __minicu_none[1]; return __minicu_none;";
    return "__builtin_trap();";
}

void rewrite_device_function(Rewrite *r, const Piece *function) {
    bool is_instantiation = function->specifiers[-1].kind == TOKEN_TEMPLATE;
    if (function->is_constexpr || function->is_defaulted || is_instantiation)
        return;
    TokenKind name = function->names.items[0].token->kind;
    if (function->lacks_type && name == TOKEN_NAME) {
        rewrite_constructor(r, function);
        return;
    }
    if (name != TOKEN_TILDE) // one destructor calls another with no word written
        forbid_calls(r, function);
    if (has_statements(function))
        rewrite_body(r, function, empty_body(function));
}

/* ---- Variables ---- */

static size_t number_of(const Rewrite *r, const Token *token) {
    return (size_t)(token - r->unit->tokens.begin);
}

/* The variable stays as a stand-in, whose address tells the runtime which one cudaMemcpyToSymbol means. */
static const char *register_variable(Rewrite *r, const Token *name, const char *qualified) {
    return arena_printf(r->unit->arena,
                        "__attribute__((constructor(101))) static void __minicu_variable_%zu() { "
                        "__minicu_add_variable(&__minicu_this_image, (const void *)&%s, sizeof %s, \"%s\"); }",
                        number_of(r, name), name->text, name->text, qualified);
}

static const char *rename_managed_variable(Rewrite *r, const Token *name) {
    const char *shape = arena_printf(r->unit->arena, "__minicu_shape_%zu", number_of(r, name));
    edit_replace(r->unit, name, shape);
    return shape;
}

/* The host really uses a managed variable, so its name becomes a reference to the runtime's copy. What was declared
 * lives on under another name, for its type. */
static const char *bind_managed_variable(Rewrite *r, const Token *name, const char *qualified) {
    Arena *arena = r->unit->arena;
    const char *shape = rename_managed_variable(r, name);
    return arena_printf(arena,
                        "__attribute__((unused)) static auto &%s = "
                        "*(decltype(&%s))__minicu_managed_address(&__minicu_this_image, sizeof %s, \"%s\");",
                        name->text, shape, shape, qualified);
}

/* Not the tag or an enumerator of `__device__ enum Mode {ON, OFF} mode;`. */
static bool is_variable(DeclaredName name) {
    return name.kind == NAME_VALUE && name.whole.begin;
}

static bool starts_call_with_symbol(const Token *token) {
    return token->kind == TOKEN_NAME && token[1].kind == TOKEN_LPAREN && strncmp(token->text, "cuda", 4) == 0 &&
           strstr(token->text, "Symbol");
}

/* The instances of a variable template are the device's alone: no stand-in is registered for them. */
static void check_variable_template(Rewrite *r, const Piece *declaration) {
    if (declaration->names.count != 1 || declaration->members.begin)
        return;
    const Token *name = declaration->names.items[0].token;
    if (token_find(declaration->tokens, TOKEN_MANAGED))
        rewrite_error(r, rewrite_place(r, name), true, "a __managed__ variable template is not supported");

    const Token *end = r->unit->tokens.end;
    for (const Token *call = name; call + 1 < end; call++) {
        const Token *after = starts_call_with_symbol(call) ? token_skip_brackets(call + 1, end) : call;
        for (const Token *token = call; token < after; token++)
            if (strcmp(token->text, name->text) == 0 && token[1].kind == TOKEN_LESS)
                rewrite_error(r, rewrite_place(r, token), true, "giving '%s' a variable template is not supported",
                              call->text);
    }
}

void rewrite_device_variables(Rewrite *r, const Piece *declaration, const char *scope) {
    HostUnit *unit = r->unit;
    TokenRange all = {declaration->specifiers, declaration->tokens.end};
    if (declaration->is_typedef || token_find(all, TOKEN_SHARED))
        return;
    if (declaration->is_template) {
        check_variable_template(r, declaration);
        return;
    }
    bool is_managed = token_find(all, TOKEN_MANAGED);
    bool is_extern = token_find(declaration->tokens, TOKEN_EXTERN);
    bool has_linkage = is_extern || declaration->is_static || (r->is_relocatable && !is_managed);
    const Token *semicolon = all.end - 1;

    bool has_variable = false;
    for (size_t i = 0; i < declaration->names.count; i++) {
        DeclaredName name = declaration->names.items[i];
        if (!is_variable(name) || name.is_qualified)
            continue;
        has_variable = true;
        const char *qualified = arena_printf(unit->arena, "%s%s", scope, name.token->text);
        bool was_declared = map_get(&r->extern_variables, qualified) != NULL;
        has_linkage |= was_declared && !(is_managed && r->is_relocatable);

        if (is_extern && !name.has_initializer) {
            map_put(unit->arena, &r->extern_variables, qualified, r);
            if (is_managed && r->is_relocatable && !was_declared)
                edit_insert_after(unit, semicolon, bind_managed_variable(r, name.token, qualified));
            else if (is_managed)
                edit_remove(unit, (TokenRange){all.begin, semicolon});
        } else if (is_managed && r->is_relocatable && was_declared) {
            rename_managed_variable(r, name.token); // it is bound already
        } else if (is_managed) {
            edit_insert_after(unit, semicolon, bind_managed_variable(r, name.token, qualified));
        } else {
            edit_insert_after(unit, semicolon, register_variable(r, name.token, qualified));
        }
    }
    if (has_variable && !has_linkage) // as under nvcc, each file that includes the definition has a variable of its own
        edit_insert_before(unit, all.begin, "static");
}
