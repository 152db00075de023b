/* How the names that the splitter finds are spelt, and which are misspellings of CUDA's qualifiers. */
#include "parser/pieces/split.h"

#include "support/compilation.h"
#include "support/text.h"

/* `()` and `[]` are the two operators whose names take two tokens. */
static bool starts_bracket_pair(const Token *token) {
    if (token->kind != TOKEN_LPAREN && token->kind != TOKEN_LBRACKET)
        return false;
    return token[1].kind == token_closing_bracket(token->kind);
}

const char *split_identifier(Compilation *c, const Token *token, const Token **after) {
    const Token *next = token + 1;
    const char *name = token->text;
    if (token->kind == TOKEN_TILDE) {
        name = compilation_intern(c, arena_printf(&c->arena, "~%s", next->text));
        next++;
    } else if (token->kind == TOKEN_OPERATOR && starts_bracket_pair(next)) {
        name = compilation_intern(c, arena_printf(&c->arena, "operator%s%s", next[0].text, next[1].text));
        next += 2;
    } else if (token->kind == TOKEN_OPERATOR && (next->kind == TOKEN_NEW || next->kind == TOKEN_DELETE)) {
        bool is_array = next[1].kind == TOKEN_LBRACKET && starts_bracket_pair(next + 1);
        name = compilation_intern(c, arena_printf(&c->arena, "operator %s%s", next->text, is_array ? "[]" : ""));
        next += is_array ? 3 : 1;
    } else if (token->kind == TOKEN_OPERATOR && token_is_punctuator(next->kind) && next->kind != TOKEN_SCOPE) {
        name = compilation_intern(c, arena_printf(&c->arena, "operator%s", token_kind_spelling(next->kind)));
        next++;
    }
    if (after)
        *after = next;
    return name;
}

/* Whether `word` is `qualifier` but for underscores. Markdown takes double ones for bold, and drops them. */
static bool differs_in_underscores(const char *word, const char *qualifier) {
    word += strspn(word, "_");
    qualifier += strlen("__");
    size_t length = strlen(qualifier) - strlen("__");
    if (strncmp(word, qualifier, length) != 0)
        return false;
    const char *rest = word + length;
    return strspn(rest, "_") == strlen(rest);
}

TokenKind split_misspelt_qualifier(const Token *token) {
    if (token->kind != TOKEN_NAME)
        return TOKEN_END;
    const char *word = token->text;
    TokenKind next = token[1].kind;
    if (next == TOKEN_NAME && strcmp(word + strspn(word, "_"), "restrict") == 0)
        return TOKEN_RESTRICT;

    // A qualifier stands before a type. In `shared x`, with no underscore, `shared` may well be the type itself.
    bool has_underscore = word[0] == '_';
    bool precedes_type = token_starts_declaration(next) || (next == TOKEN_NAME && has_underscore);
    if (!precedes_type)
        return TOKEN_END;

    Suggestion suggestion = {.written = word};
    TokenKind closest = TOKEN_END;
    for (TokenKind kind = TOKEN_GLOBAL; kind <= TOKEN_NOINLINE; kind++) {
        const char *qualifier = token_kind_spelling(kind);
        if (differs_in_underscores(word, qualifier))
            return kind;
        if (has_underscore)
            text_suggest(&suggestion, qualifier);
        if (suggestion.best == qualifier)
            closest = kind;
    }
    return closest;
}
