/* Printing preprocessed tokens, as source text and as a list. */
#include "lexer/literal.h"
#include "lexer/preprocess.h"
#include "support/compilation.h"
#include "support/json.h"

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

const char *preprocess_token_class(TokenKind kind) {
    if (kind > TOKEN_NAME)
        return "keyword";
    return token_is_punctuator(kind) ? "punctuator" : token_kind_spelling(kind);
}

void preprocess_print_tokens(Compilation *c, const Preprocessed *unit, Text *out) {
    const char *path = NULL;
    for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        Location at = source_locate(c, token->span);
        if (at.path != path)
            text_printf(out, "%s:\n", path = at.path);
        text_printf(out, "%5u:%-4u %-18s %s\n", at.line, at.column, preprocess_token_class(token->kind), token->text);
    }
}

/* One word for each, which must stay as it is. */
static const char *json_class(TokenKind kind) {
    if (kind == TOKEN_CHARACTER)
        return "character";
    if (kind == TOKEN_STRING)
        return "string";
    if (kind == TOKEN_UNROLL || kind == TOKEN_PRAGMA_END || kind == TOKEN_PRAGMA)
        return "pragma";
    return preprocess_token_class(kind);
}

void preprocess_print_tokens_json(Compilation *c, const Preprocessed *unit, Text *out) {
    enum { TOKENS_JSON_VERSION = 1 };
    const Token *end = &unit->tokens.items[unit->tokens.count - 1];
    const char *main_path = source_file(c, end->span.file)->path;
    text_printf(out, "{\"version\":%d,\"tokens\":[", TOKENS_JSON_VERSION);
    for (const Token *token = unit->tokens.items; token < end; token++) {
        Location at = source_locate(c, token->span);
        text_printf(out, "%s\n{\"kind\":\"%s\",\"text\":", token > unit->tokens.items ? "," : "",
                    json_class(token->kind));
        json_add_string(out, token->text);
        text_printf(out, ",\"line\":%u,\"column\":%u", at.line, at.column);
        if (at.path && strcmp(at.path, main_path) != 0) {
            text_add(out, ",\"file\":");
            json_add_string(out, at.path);
        }
        text_add(out, "}");
    }
    text_add(out, "\n]}\n");
}

static LiteralProblem problem_of_literal(Arena *arena, const Token *token) {
    if (token->kind == TOKEN_NUMBER)
        return literal_number(arena, token->text, &(LiteralNumber){0});
    if (token->kind == TOKEN_CHARACTER)
        return literal_character(arena, token->text, &(unsigned char){0});
    if (token->kind == TOKEN_STRING)
        return literal_string(token->text, &(Text){.arena = arena});
    return (LiteralProblem){0};
}

void preprocess_check_tokens(Compilation *c, const Preprocessed *unit, bool has_host_code) {
    for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_STRAY) {
            diag_error(c, token->span, "%s", token_describe_stray(&c->arena, token));
        } else if (!has_host_code) { // whose libraries give meanings to more literals, such as `10ms`
            LiteralProblem problem = problem_of_literal(&c->arena, token);
            if (problem.message && !problem.is_unsupported)
                diag_error(c, token->span, "%s", problem.message);
        }
    }
}
