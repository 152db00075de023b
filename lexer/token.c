/* The spellings of tokens, and stepping over brackets. */
#include "lexer/token.h"

/* Template arguments are short. The bound keeps a long run of `<` operators from being searched again for each. */
enum { LONGEST_TEMPLATE_ARGUMENTS = 1024 };

const char *token_kind_spelling(TokenKind kind) {
#define X(name, spelling) spelling,
    static const char *const spellings[] = {TOKEN_KINDS(X)};
#undef X
    return spellings[kind];
}

static int depth_change(TokenKind kind) {
    if (kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET || kind == TOKEN_LBRACE)
        return 1;
    return kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET || kind == TOKEN_RBRACE ? -1 : 0;
}

/* Only brackets of the same shape are counted, so that a missing `)` does not unbalance the braces around it. */
const Token *token_skip_brackets(const Token *open, const Token *end) {
    TokenKind close = open->kind + 1;
    size_t depth = 0;
    for (const Token *token = open; token < end; token++) {
        if (token->kind == open->kind)
            depth++;
        else if (token->kind == close && --depth == 0)
            return token + 1;
    }
    return end;
}

const Token *token_skip_angles(const Token *open, const Token *end) {
    int angles = 0, brackets = 0;
    for (const Token *token = open; token < end && token - open < LONGEST_TEMPLATE_ARGUMENTS; token++) {
        brackets += depth_change(token->kind);
        if (brackets < 0 || token->kind == TOKEN_SEMICOLON)
            return NULL;
        if (brackets > 0)
            continue;
        angles += token->kind == TOKEN_LESS ? 1 : token->kind == TOKEN_GREATER ? -1 : token->kind == TOKEN_SHR ? -2 : 0;
        if (angles <= 0)
            return token + 1;
    }
    return NULL;
}
