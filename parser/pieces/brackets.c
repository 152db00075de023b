/* Stepping over brackets in code that may be wrong. Where a closing bracket is missing, plain counting would swallow
 * the rest of the file. These stop where the next declaration plainly starts, so that one mistake spoils one piece. */
#include "parser/pieces/splitter.h"

enum {
    DEEPEST_PARENTHESES = 256, // so that a long run of `(` is not searched again from each
    LONGEST_HEAD = 256,        // in tokens, of a function's definition up to its `{`
};

/* Outside a lambda's braces, parentheses hold no `}`, and a `;` only in a `for`, which seldom ends a line there. */
static bool cannot_be_in_parentheses(const Token *token) {
    if (token->kind == TOKEN_SEMICOLON)
        return token[1].starts_line;
    return token->kind == TOKEN_RBRACE;
}

/* The token after the `)` or `]`. If that is missing: the first `{`, or else where the search gave up. */
static const Token *after_parentheses(const Token *open, const Token *end) {
    TokenKind close = token_closing_bracket(open->kind);
    const Token *first_brace = NULL;
    size_t depth = 0;
    size_t braces = 0;
    const Token *token = open;
    for (; token < end && token->kind != TOKEN_GLOBAL; token++) {
        if (braces == 0 && cannot_be_in_parentheses(token))
            break;
        if (token->kind == TOKEN_LBRACE) {
            braces++;
            if (!first_brace)
                first_brace = token;
        } else if (token->kind == TOKEN_RBRACE) {
            braces--;
        } else if (token->kind == open->kind) {
            depth++;
            if (depth > DEEPEST_PARENTHESES)
                break;
        } else if (token->kind == close) {
            depth--;
            if (depth == 0)
                return token + 1;
        }
    }
    if (first_brace)
        return first_brace;
    return token;
}

void splitter_skip_parentheses(Splitter *s) {
    s->at = after_parentheses(s->at, s->end);
}

/* Whether the qualifier at `token` starts `__device__ float *f(...) {`. */
static bool starts_definition(const Token *token, const Token *end) {
    if (end - token > LONGEST_HEAD)
        end = token + LONGEST_HEAD;
    while (token < end && (token_is_word(token->kind) || token->kind == TOKEN_STAR || token->kind == TOKEN_AMP))
        token++;
    if (token == end || token->kind != TOKEN_LPAREN || token[-1].kind != TOKEN_NAME)
        return false;
    const Token *body = token_skip_brackets(token, end);
    return body < end && body->kind == TOKEN_LBRACE;
}

/* The first token of the declaration whose qualifier is at `token`, which lies within braces. */
static const Token *start_of_declaration(const Token *token) {
    while (!token_ends_statement(token[-1].kind))
        token--;
    return token;
}

/* A device function cannot be defined within a function, nor a kernel within any braces. So either shows that a `}` is
 * missing before it. */
static const Token *after_braces(const Token *open, const Token *end, bool may_hold_methods) {
    size_t depth = 0;
    for (const Token *token = open; token < end; token++) {
        if (token->kind == TOKEN_LBRACE) {
            depth++;
        } else if (token->kind == TOKEN_RBRACE) {
            depth--;
            if (depth == 0)
                return token + 1;
        } else if (token_is_tag_keyword(token->kind)) {
            may_hold_methods = true; // a local class
        }
        bool is_misplaced = token->kind == TOKEN_GLOBAL || (token->kind == TOKEN_DEVICE && !may_hold_methods);
        if (is_misplaced && starts_definition(token, end))
            return start_of_declaration(token);
    }
    return end;
}

void splitter_skip_braces(Splitter *s, bool is_class) {
    s->at = after_braces(s->at, s->end, is_class);
}

void splitter_skip_template_arguments(Splitter *s) {
    if (splitter_peek(s, 0) != TOKEN_LESS)
        return;
    const Token *after = token_skip_angles(s->at, s->end);
    if (after)
        s->at = after;
}

bool splitter_takes_parentheses(TokenKind kind) {
    return kind == TOKEN_ATTRIBUTE || kind == TOKEN_ALIGNAS || kind == TOKEN_ALIGN || kind == TOKEN_LAUNCH_BOUNDS ||
           kind == TOKEN_DECLTYPE || kind == TOKEN_NOEXCEPT || kind == TOKEN_THROW || kind == TOKEN_ASM ||
           kind == TOKEN_STATIC_ASSERT || kind == TOKEN_RESERVED;
}

bool splitter_skip_attribute(Splitter *s) {
    TokenKind first = splitter_peek(s, 0);
    if (splitter_takes_parentheses(first) && splitter_peek(s, 1) == TOKEN_LPAREN)
        s->at++;
    else if (first != TOKEN_LBRACKET)
        return false;
    splitter_skip_parentheses(s);
    return true;
}
