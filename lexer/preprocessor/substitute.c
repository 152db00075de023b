/* Putting a macro's arguments into its body, with the `#` and `##` operators (C11 6.10.3.1 to 6.10.3.3). */
#include "lexer/literal.h"
#include "lexer/preprocessor/preprocessor.h"

typedef struct Substitution {
    Preprocessor *pp;
    const Macro *macro;
    MacroArgument *arguments;
    Span use;
    uint32_t expansion;
    TokenVec out;
    bool is_pasting;     // a `##` waits for its right operand
    bool last_was_empty; // so a `##` that follows has no left operand
} Substitution;

static Span span_in_expansion(const Substitution *s, Span span) {
    span.expansion = s->expansion;
    return s->macro->is_system ? s->use : span;
}

/* Joins `right` to the last token so far. False if they make no token together. */
static bool paste(Substitution *s, const Token *right) {
    Preprocessor *pp = s->pp;
    Token *left = &s->out.items[s->out.count - 1];
    const char *text = arena_printf(&pp->scratch, "%s%s", left->text, right->text);
    if (!expand_charge(pp, s->use, strlen(text)))
        return false;
    TokenVec joined = scanner_scan_text(pp->c, &pp->scratch, text, left->span);
    if (joined.count != 1 || strcmp(joined.items[0].text, text) != 0) {
        diag_error(pp->c, s->use, "pasting '%s' and '%s' does not give one token", left->text, right->text);
        return false;
    }
    left->kind = joined.items[0].kind;
    left->text = joined.items[0].text;
    left->is_painted = false;
    return true;
}

/* A long token counts as several, since later stages copy its text for each use. */
static size_t weight(TokenRange tokens) {
    size_t total = 0;
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        total += 1 + strlen(token->text) / sizeof *token;
    return total;
}

/* Adds `tokens` in the place of the body's token `original`. */
static void add(Substitution *s, const Token *original, TokenRange tokens) {
    bool is_empty = tokens.begin == tokens.end, pastes = s->is_pasting && !s->last_was_empty;
    s->last_was_empty = is_empty && !pastes;
    s->is_pasting = false;
    if (is_empty || !expand_charge(s->pp, s->use, weight(tokens)))
        return;
    for (const Token *token = tokens.begin + (pastes && paste(s, tokens.begin)); token < tokens.end; token++) {
        Token copy = *token;
        copy.starts_line = false;
        copy.follows_space = token == tokens.begin ? original->follows_space : token->follows_space;
        VEC_PUSH(&s->pp->scratch, &s->out, copy);
    }
}

static void add_token(Substitution *s, const Token *original, Token token) {
    token.span = span_in_expansion(s, original->span);
    add(s, original, (TokenRange){&token, &token + 1});
}

static Token stringize(Substitution *s, TokenVec argument) {
    Text text = {.arena = &s->pp->scratch};
    text_add_char(&text, '"');
    for (size_t i = 0; i < argument.count; i++) {
        const Token *token = &argument.items[i];
        if (!expand_charge(s->pp, s->use, strlen(token->text)))
            break;
        text_add(&text, i && token->follows_space ? " " : "");
        if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER || strcmp(token->text, "\\") != 0 ||
            i + 1 == argument.count)
            literal_escape(&text, token->text);
        else
            text_add(&text, token->text); // outside a literal, `\n` stays an escape
    }
    text_add_char(&text, '"');
    return (Token){.kind = TOKEN_STRING, .text = compilation_intern(s->pp->c, text_string(&text))};
}

static TokenVec expanded_argument(Substitution *s, size_t index) {
    MacroArgument *argument = &s->arguments[index];
    if (!argument->is_expanded)
        argument->expanded = expand_list(s->pp, token_range(argument->written));
    argument->is_expanded = true;
    return argument->expanded;
}

/* GCC's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no more arguments. */
static bool is_optional_comma(const Substitution *s, size_t index) {
    return s->is_pasting && !s->last_was_empty && s->macro->is_variadic && index + 1 == s->macro->parameters.count &&
           s->out.items[s->out.count - 1].kind == TOKEN_COMMA;
}

static void add_argument(Substitution *s, const Token *parameter, size_t index) {
    TokenVec written = s->arguments[index].written;
    bool is_operand = s->is_pasting || (parameter + 1 < s->macro->body.end && parameter[1].kind == TOKEN_HASH_HASH);
    if (is_optional_comma(s, index)) {
        s->is_pasting = false;
        s->out.count -= written.count == 0;
    }
    add(s, parameter, token_range(is_operand ? written : expanded_argument(s, index)));
}

static bool starts_optional_part(const Substitution *s, const Token *token) {
    return s->macro->is_variadic && token_is(token, "__VA_OPT__") && token + 1 < s->macro->body.end &&
           token[1].kind == TOKEN_LPAREN;
}

TokenVec substitute_body(Preprocessor *pp, const Macro *macro, MacroArgument *arguments, Span use) {
    Substitution s = {.pp = pp, .macro = macro, .arguments = arguments, .use = use, .last_was_empty = true};
    s.expansion = macro->is_system ? 0 : source_add_expansion(pp->c, macro->name, use);
    const Token *optional_end = NULL; // the `)` of the __VA_OPT__ that we are within
    for (const Token *token = macro->body.begin; token < macro->body.end && pp->out->is_complete; token++) {
        int index = macro_parameter_index(macro, token);
        if (token == optional_end) {
            optional_end = NULL;
        } else if (token->kind == TOKEN_HASH_HASH) {
            s.is_pasting = true;
        } else if (token->kind == TOKEN_HASH && macro->is_function) {
            add_token(&s, token, stringize(&s, arguments[macro_parameter_index(macro, token + 1)].written));
            token++;
        } else if (index >= 0) {
            add_argument(&s, token, (size_t)index);
        } else if (!starts_optional_part(&s, token)) {
            add_token(&s, token, *token);
        } else if (expanded_argument(&s, macro->parameters.count - 1).count) {
            optional_end = token_skip_brackets(++token, macro->body.end) - 1;
        } else {
            add(&s, token, (TokenRange){0});
            token = token_skip_brackets(token + 1, macro->body.end) - 1;
        }
    }
    return s.out;
}
