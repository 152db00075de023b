/* The table of macros, and reading their definitions (C11 6.10.3). */
#include "lexer/preprocessor/preprocessor.h"

enum { MAX_MACRO_PARAMETERS = 1024 };

int macro_parameter_index(const Macro *macro, const Token *token) {
    for (size_t i = 0; i < macro->parameters.count; i++)
        if (macro->parameters.items[i] == token->text)
            return (int)i;
    return -1;
}

/* Reads `a, b, ...)` and returns the token after it, or NULL with the mistake reported. */
static const Token *read_parameters(Preprocessor *pp, Macro *macro, const Token *token, const Token *end) {
    if (token < end && token->kind == TOKEN_RPAREN)
        return token + 1;
    while (token < end && (token_is_word(token->kind) || token->kind == TOKEN_ELLIPSIS)) {
        if (macro_parameter_index(macro, token) >= 0) {
            diag_error(pp->c, token->span, "the macro '%s' has two parameters named '%s'", macro->name, token->text);
            return NULL;
        }
        if (macro->parameters.count == MAX_MACRO_PARAMETERS) {
            preprocess_stop_at_limit(pp, token->span, "the macro has too many parameters", MAX_MACRO_PARAMETERS);
            return NULL;
        }
        const char *name = token->kind == TOKEN_ELLIPSIS ? compilation_intern(pp->c, "__VA_ARGS__") : (token++)->text;
        VEC_PUSH(&pp->c->arena, &macro->parameters, name);
        macro->is_variadic = token < end && token->kind == TOKEN_ELLIPSIS; // GCC's `args...` too
        token += macro->is_variadic;
        if (token < end && token->kind == TOKEN_RPAREN)
            return token + 1;
        if (token == end || token->kind != TOKEN_COMMA || macro->is_variadic)
            break;
        token++;
    }
    diag_error(pp->c, token < end ? token->span : source_end_of(end[-1].span),
               "expected names between commas, and then ')', as the parameters of the macro '%s'", macro->name);
    return NULL;
}

static bool check_body(Preprocessor *pp, const Macro *macro) {
    TokenRange body = macro->body;
    for (const Token *token = body.begin; token < body.end; token++) {
        bool is_last = token + 1 == body.end;
        if (token->kind == TOKEN_HASH_HASH && (token == body.begin || is_last)) {
            diag_error(pp->c, token->span, "'##' needs a token on each side");
            return false;
        }
        if (token->kind == TOKEN_HASH && macro->is_function &&
            (is_last || macro_parameter_index(macro, token + 1) < 0)) {
            diag_error(pp->c, token->span, "'#' must be followed by a parameter of the macro%s",
                       !is_last && token_is(token + 1, "pragma") ? "; write a pragma as _Pragma(\"...\") here" : "");
            return false;
        }
    }
    return true;
}

/* `definition` starts with the name, and lives as long as the compilation. */
static bool read_definition(Preprocessor *pp, Macro *macro, TokenRange definition) {
    const Token *body = definition.begin + 1;
    macro->is_function = body < definition.end && body->kind == TOKEN_LPAREN && !body->follows_space;
    if (macro->is_function && !(body = read_parameters(pp, macro, body + 1, definition.end)))
        return false;
    macro->body = (TokenRange){body, definition.end};
    return check_body(pp, macro);
}

static bool is_same_definition(const Macro *a, const Macro *b) {
    if (a->is_function != b->is_function || a->parameters.count != b->parameters.count ||
        a->body.end - a->body.begin != b->body.end - b->body.begin)
        return false;
    for (const Token *x = a->body.begin, *y = b->body.begin; x < a->body.end; x++, y++)
        if (strcmp(x->text, y->text) != 0 || macro_parameter_index(a, x) != macro_parameter_index(b, y))
            return false;
    return true;
}

void macro_define(Preprocessor *pp, Span directive, TokenRange definition, bool is_system) {
    if (token_is(definition.begin, "defined")) {
        diag_error(pp->c, directive, "'defined' cannot be the name of a macro");
        return;
    }
    size_t count = (size_t)(definition.end - definition.begin);
    const Token *copy = arena_copy(&pp->c->arena, definition.begin, count * sizeof *copy);
    Macro *macro = arena_alloc(&pp->c->arena, sizeof *macro);
    *macro = (Macro){.name = copy->text, .span = copy->span, .is_system = is_system};
    if (!read_definition(pp, macro, (TokenRange){copy, copy + count}))
        return;

    const Macro *old = map_get(&pp->macros, macro->name);
    if (old && !old->is_system && !is_same_definition(old, macro)) {
        diag_warning(pp->c, WARNING_MACRO_REDEFINED, macro->span, "the macro '%s' is redefined", macro->name);
        diag_note(pp->c, old->span, "it was defined here");
    }
    map_put(&pp->c->arena, &pp->macros, macro->name, macro);
}

Macro *macro_define_lazily(Preprocessor *pp, const char *definition) {
    Macro *macro = arena_alloc(&pp->c->arena, sizeof *macro);
    *macro = (Macro){.unread = definition, .is_system = true};
    map_put_bytes(&pp->c->arena, &pp->macros, definition, strcspn(definition, " ("), macro);
    return macro;
}

Macro *macro_find(Preprocessor *pp, const char *name) {
    Macro *macro = map_get(&pp->macros, name);
    if (macro && macro->unread) {
        macro->name = name;
        read_definition(pp, macro, token_range(scanner_scan_text(pp->c, &pp->c->arena, macro->unread, (Span){0})));
        macro->unread = NULL;
    }
    return macro;
}

bool macro_is_defined(Preprocessor *pp, const Token *name) {
    // CUDA's qualifiers are macros under nvcc, and portable headers test for them.
    return token_is_cuda_keyword(name->kind) || token_is(name, "__has_include") || macro_find(pp, name->text);
}
