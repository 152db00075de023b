/* Printing preprocessed tokens, as source text and as a list. */
#include "lexer/literal.h"
#include "lexer/preprocess.h"
#include "support/compilation.h"

enum { MOST_BLANK_LINES = 8 }; // a longer gap gets a line marker

static bool is_operator(TokenKind kind) {
    return kind >= TOKEN_COLON && kind <= TOKEN_SHR_ASSIGN;
}

static bool is_word_or_literal(TokenKind kind) {
    return token_is_word(kind) || (kind >= TOKEN_NUMBER && kind <= TOKEN_UNROLL);
}

bool preprocess_needs_space(const Token *left, const Token *right) {
    if (right->follows_space)
        return true;
    if (left->span.file == right->span.file && left->span.end == right->span.begin &&
        left->span.expansion == right->span.expansion)
        return false;
    if (left->kind == TOKEN_NUMBER || right->kind == TOKEN_NUMBER) {
        bool ends_in_exponent = left->kind == TOKEN_NUMBER && strchr("eEpP", left->text[strlen(left->text) - 1]);
        if (left->kind == TOKEN_DOT || right->text[0] == '.' || (ends_in_exponent && is_operator(right->kind)))
            return true;
    }
    if (is_operator(left->kind) && is_operator(right->kind))
        return true;
    return (is_word_or_literal(left->kind) || left->text[0] >= 'a') &&
           (is_word_or_literal(right->kind) || right->text[0] >= 'a') && left->kind != TOKEN_LBRACE &&
           right->kind != TOKEN_RBRACE;
}

/* Starts the output's line for `to`, where the line in hand is `from`. */
static void move_to(Text *out, Location from, Location to) {
    if (from.path && strcmp(from.path, to.path) == 0 && to.line > from.line &&
        to.line - from.line <= MOST_BLANK_LINES) {
        for (; from.line < to.line; from.line++)
            text_add_char(out, '\n');
        return;
    }
    text_printf(out, "%s# %u \"", from.path ? "\n" : "", to.line);
    literal_escape(out, to.path);
    text_add(out, "\"\n");
}

void preprocess_print_text(Compilation *c, const Preprocessed *unit, Text *out) {
    enum { DEEPEST_INDENT = 120 };
    Location line = {0};
    for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        Location at = source_locate(c, token->span);
        bool follows_pragma = line.path && (token[-1].kind == TOKEN_PRAGMA || token[-1].kind == TOKEN_PRAGMA_END);
        if (token->starts_line || follows_pragma || at.path != line.path) {
            move_to(out, line, at);
            text_printf(out, "%*s", at.column < DEEPEST_INDENT ? (int)at.column - 1 : 0, "");
            line = at;
        } else if (preprocess_needs_space(token - 1, token)) {
            text_add_char(out, ' ');
        }
        text_add(out, token->text);
        for (const char *newline = token->text; (newline = strchr(newline, '\n')); newline++)
            line.line++; // within a raw string
    }
    text_add(out, line.path ? "\n" : "");
}

static const char *token_class(TokenKind kind) {
    if (kind > TOKEN_NAME)
        return "keyword";
    return kind >= TOKEN_LPAREN && kind < TOKEN_NAME ? "punctuator" : token_kind_spelling(kind);
}

void preprocess_print_tokens(Compilation *c, const Preprocessed *unit, Text *out) {
    const char *path = NULL;
    for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        Location at = source_locate(c, token->span);
        if (at.path != path)
            text_printf(out, "%s:\n", path = at.path);
        text_printf(out, "%5u:%-4u %-18s %s\n", at.line, at.column, token_class(token->kind), token->text);
    }
}
