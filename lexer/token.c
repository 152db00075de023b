/* The spellings of tokens, and stepping over brackets. */
#include "lexer/token.h"

#include <string.h>

/* Template arguments are short. The bound keeps a long run of `<` operators from being searched again for each. */
enum { LONGEST_TEMPLATE_ARGUMENTS = 1024 };

const char *token_kind_spelling(TokenKind kind) {
#define X(name, spelling) spelling,
    static const char *const spellings[] = {TOKEN_KINDS(X)};
#undef X
    return spellings[kind];
}

/* Only brackets of the same shape are counted, so that a missing `)` does not unbalance the braces around it. */
const Token *token_skip_brackets(const Token *open, const Token *end) {
    TokenKind close = token_closing_bracket(open->kind);
    size_t depth = 0;
    for (const Token *token = open; token < end; token++) {
        if (token->kind == open->kind) {
            depth++;
        } else if (token->kind == close) {
            depth--;
            if (depth == 0)
                return token + 1;
        }
    }
    return end;
}

const Token *token_skip_group(const Token *token, const Token *end) {
    if (token_is_opening_bracket(token->kind))
        return token_skip_brackets(token, end);
    return token + 1;
}

const Token *token_find(TokenRange range, TokenKind kind) {
    for (const Token *token = range.begin; token < range.end; token = token_skip_group(token, range.end))
        if (token->kind == kind)
            return token;
    return NULL;
}

/* C++17 [temp.names]p3: a `>>` closes two lists of template arguments. */
static int angles_opened_by(TokenKind kind) {
    if (kind == TOKEN_LESS)
        return 1;
    if (kind == TOKEN_GREATER)
        return -1;
    if (kind == TOKEN_SHR)
        return -2;
    return 0;
}

static bool is_comparison(const Token *less, AngleOracle *oracle) {
    if (!token_is_word(less[-1].kind))
        return true;
    return less[-1].kind == TOKEN_NAME && oracle && oracle->compares(oracle, less - 1);
}

/* Whether the declaration has plainly gone on past any template arguments. */
static bool is_past_arguments(const Token *token) {
    bool opens_body = token->kind == TOKEN_LBRACE && (token[-1].kind == TOKEN_RPAREN || token[-1].kind == TOKEN_CONST);
    return opens_body || token->kind == TOKEN_DEVICE || token->kind == TOKEN_GLOBAL;
}

static const Token *skip_angles(const Token *open, const Token *end, AngleOracle *oracle) {
    if (end - open > LONGEST_TEMPLATE_ARGUMENTS)
        end = open + LONGEST_TEMPLATE_ARGUMENTS;
    int angles = 0;
    int brackets = 0;
    const Token *after_decltype = NULL; // the `{` of `decltype(x){}` opens no body
    for (const Token *token = open; token < end; token++) {
        if (brackets == 0 && token != after_decltype && is_past_arguments(token))
            return NULL;
        if (brackets == 0 && token->kind == TOKEN_DECLTYPE && token[1].kind == TOKEN_LPAREN)
            after_decltype = token_skip_brackets(token + 1, end);
        if (token_is_opening_bracket(token->kind))
            brackets++;
        else if (token_is_closing_bracket(token->kind))
            brackets--;
        if (brackets < 0 || token->kind == TOKEN_SEMICOLON)
            return NULL;
        if (brackets > 0) // in `f<(a > b)>` the first `>` compares
            continue;
        if (token > open && token->kind == TOKEN_LESS && is_comparison(token, oracle))
            continue;
        angles += angles_opened_by(token->kind);
        if (angles <= 0)
            return token + 1;
    }
    return NULL;
}

/* People put spaces around a comparison, and write constants in capitals. */
static bool looks_like_comparison(AngleOracle *oracle, const Token *name) {
    (void)oracle;
    bool is_spaced = name[1].follows_space && name[2].follows_space;
    return is_spaced || !strpbrk(name->text, "abcdefghijklmnopqrstuvwxyz");
}

/* If the brackets do not pair, one of them must have been a comparison after all. */
const Token *token_skip_angles_asking(const Token *open, const Token *end, AngleOracle *oracle) {
    const Token *after = skip_angles(open, end, oracle);
    if (after)
        return after;
    return skip_angles(open, end, &(AngleOracle){looks_like_comparison});
}

const Token *token_skip_angles(const Token *open, const Token *end) {
    return token_skip_angles_asking(open, end, NULL);
}

const char *token_describe_stray(Arena *arena, const Token *token) {
    if (token->text[0] == '\'')
        return "this character literal has no closing quote";
    if (strpbrk(token->text, "\"'"))
        return "this string has no closing quote";
    return arena_printf(arena, "stray '%s' in the program", token->text);
}
