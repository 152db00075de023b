/* `#pragma` and `_Pragma`. Those that are not listed here mean nothing to device code, and are dropped. */
#include "lexer/literal.h"
#include "lexer/preprocessor/preprocessor.h"

/* The count may be any constant expression, so it goes to the parser, between two tokens of its own. */
static void obey_unroll(Preprocessor *pp, Span directive, TokenRange count) {
    TokenVec tokens = expand_list(pp, count);
    tokens.count -= tokens.count && tokens.items[tokens.count - 1].kind == TOKEN_SEMICOLON; // nvcc only warns of it
    Token start = {.kind = TOKEN_UNROLL, .starts_line = true, .text = "#pragma unroll", .span = directive};
    preprocess_emit(pp, start);
    for (size_t i = 0; i < tokens.count; i++)
        preprocess_emit(pp, tokens.items[i]);
    preprocess_emit(pp, (Token){.kind = TOKEN_PRAGMA_END, .text = "", .span = source_end_of(directive)});
}

/* pack(n), pack(), pack(push), pack(push, n) and pack(pop). */
static void obey_pack(Preprocessor *pp, TokenRange operands) {
    if (operands.end - operands.begin == 2)
        pp->pack = 0;
    for (const Token *token = operands.begin; token < operands.end; token++) {
        LiteralNumber number;
        if (token_is(token, "push"))
            VEC_PUSH(&pp->c->arena, &pp->saved_packs, pp->pack);
        else if (token_is(token, "pop") && pp->saved_packs.count)
            pp->pack = pp->saved_packs.items[--pp->saved_packs.count];
        else if (token->kind == TOKEN_NUMBER && !literal_number(&pp->scratch, token->text, &number).message)
            pp->pack = (uint8_t)number.integer;
    }
}

/* The NAME of `("NAME")`, or NULL. */
static const char *quoted_name(Preprocessor *pp, TokenRange operands) {
    Text name = {.arena = &pp->scratch};
    if (operands.end - operands.begin != 3 || operands.begin[1].kind != TOKEN_STRING ||
        literal_string(operands.begin[1].text, &name).message)
        return NULL;
    return compilation_intern(pp->c, text_string(&name));
}

static void push_macro(Preprocessor *pp, const char *name) {
    if (name)
        VEC_PUSH(&pp->c->arena, &pp->saved_macros, (SavedMacro){name, map_get(&pp->macros, name)});
}

static void pop_macro(Preprocessor *pp, const char *name) {
    SavedMacro *saved = pp->saved_macros.items;
    for (size_t i = pp->saved_macros.count; i-- > 0;) {
        if (saved[i].name == name) {
            map_put(&pp->c->arena, &pp->macros, name, saved[i].macro);
            memmove(&saved[i], &saved[i + 1], (--pp->saved_macros.count - i) * sizeof *saved);
            return;
        }
    }
}

static void keep_as_text(Preprocessor *pp, Span directive, TokenRange words) {
    Text text = {.arena = &pp->c->arena};
    text_add(&text, "#pragma");
    for (const Token *token = words.begin; token < words.end; token++)
        text_printf(&text, "%s%s", token == words.begin || token->follows_space ? " " : "", token->text);
    Token pragma = {.kind = TOKEN_PRAGMA, .starts_line = true, .text = text_string(&text), .span = directive};
    preprocess_emit(pp, pragma);
}

void pragma_obey(Preprocessor *pp, Span directive, TokenRange words) {
    if (words.begin == words.end)
        return;
    const Token *name = words.begin;
    TokenRange operands = {words.begin + 1, words.end};
    if (token_is(name, "unroll"))
        obey_unroll(pp, directive, operands);
    else if (token_is(name, "once"))
        include_mark_once(pp);
    else if (token_is(name, "push_macro"))
        push_macro(pp, quoted_name(pp, operands));
    else if (token_is(name, "pop_macro"))
        pop_macro(pp, quoted_name(pp, operands));
    else if (pp->options->keeps_pragmas)
        keep_as_text(pp, directive, words);
    else if (token_is(name, "pack"))
        obey_pack(pp, token_range(expand_list(pp, operands)));
}

void pragma_obey_operator(Preprocessor *pp, Span span) {
    Token open = expand_next(pp), string = expand_next(pp), close = expand_next(pp);
    Text words = {.arena = &pp->scratch};
    if (open.kind != TOKEN_LPAREN || string.kind != TOKEN_STRING || close.kind != TOKEN_RPAREN ||
        literal_string(string.text, &words).message) {
        diag_error(pp->c, span, "expected a string in parentheses after '_Pragma'");
        return;
    }
    pragma_obey(pp, span, token_range(scanner_scan_text(pp->c, &pp->scratch, text_string(&words), span)));
}
