/* Mistakes in host code that the host compiler would let by, or explain badly. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include <string.h>

static bool is_kept_name(const HostUnit *unit, const Token *token) {
    return token->kind == TOKEN_NAME && !unit_notes(unit, token)->is_removed;
}

/* ---- A kernel that is called with no chevrons ---- */

static bool may_be_declared(const Token *name) {
    TokenKind before = name[-1].kind;
    return rewrite_is_operand_word(name - 1) || before == TOKEN_STAR || before == TOKEN_AMP ||
           before == TOKEN_AMP_AMP || before == TOKEN_GREATER || before == TOKEN_SHR || before == TOKEN_SCOPE;
}

/* The names of kernels that the program also gives to something else, such as a function for the CPU. */
static Map find_shared_names(const Rewrite *r) {
    HostUnit *unit = r->unit;
    Map shared = {0};
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        if (!is_kept_name(unit, token) || unit_notes(unit, token)->names_kernel)
            continue;
        if (may_be_declared(token) && map_get(&r->kernel_names, token->text))
            map_put(unit->arena, &shared, token->text, unit);
    }
    return shared;
}

/* Whether a system header may declare `name` too, as it does `copy` and `fill`. Those leave no tokens. */
static bool occurs_outside_user_code(const HostUnit *unit, const char *name) {
    const Token *token = unit->tokens.begin;
    for (const char *at = strstr(unit->text, name); at; at = strstr(at + 1, name)) {
        size_t offset = (size_t)(at - unit->text);
        while (token->span.end <= offset)
            token++;
        if (offset >= token->span.begin || offset == 0)
            continue;
        char after = at[strlen(name)];
        if (strchr(" *&\n", at[-1]) && (after == ' ' || after == '('))
            return true;
    }
    return false;
}

static bool starts_call_statement(const Token *name) {
    TokenKind before = name[-1].kind;
    bool starts_statement = token_ends_statement(before) || before == TOKEN_RPAREN || before == TOKEN_ELSE;
    return starts_statement && name[1].kind == TOKEN_LPAREN;
}

/* Only a sure case is reported. The runtime catches the others. */
static void refuse_plain_calls(Rewrite *r) {
    HostUnit *unit = r->unit;
    Map shared = find_shared_names(r);
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end && r->errors.count == 0; token++) {
        if (!is_kept_name(unit, token) || !starts_call_statement(token))
            continue;
        const char *name = token->text;
        if (!map_get(&r->kernel_names, name) || map_get(&shared, name))
            continue;
        if (occurs_outside_user_code(unit, name))
            map_put(unit->arena, &shared, name, unit);
        else
            rewrite_error(r, rewrite_place(r, token), false,
                          "'%s' is a kernel, and must be launched: '%s<<<grid, block>>>(...)'", name, name);
    }
}

/* ---- A thread's index, which the host would miss only when it links ---- */

static void refuse_on_host(Rewrite *r, const char *variable) {
    const HostUnit *unit = r->unit;
    const Token *first_use = NULL;
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        if (token->kind != TOKEN_NAME || unit_notes(unit, token)->is_for_device || strcmp(token->text, variable) != 0)
            continue;
        TokenKind before = token[-1].kind;
        bool is_member = before == TOKEN_DOT || before == TOKEN_ARROW || before == TOKEN_SCOPE;
        if (is_member || token[1].kind != TOKEN_DOT)
            return; // the program has something of its own by that name
        if (!first_use)
            first_use = token;
    }
    if (first_use)
        rewrite_error(r, rewrite_place(r, first_use), false,
                      "'%s' exists only in device code; is '__global__' or '__device__' missing?", variable);
}

void rewrite_report_mistakes(Rewrite *r) {
    refuse_plain_calls(r);
    refuse_on_host(r, "threadIdx");
    refuse_on_host(r, "blockIdx");
}
