/* Macro expansion (C11 6.10.3.4). An expansion is pushed as a context and read again like any other text. While it is
 * on the stack its macro is active, and a name of an active macro is painted, so that no macro recurses. */
#include "lexer/literal.h"
#include "lexer/preprocessor/preprocessor.h"

#include <time.h>

static const Token end_token = {.kind = TOKEN_END, .text = ""};

bool expand_charge(Preprocessor *pp, Span use, size_t tokens) {
    pp->tokens_made += tokens;
    if (pp->tokens_made - pp->tokens_made_before_use > MAX_EXPANSION_TOKENS)
        preprocess_stop_at_limit(pp, use, "this macro expands to too many tokens", MAX_EXPANSION_TOKENS);
    else if (pp->tokens_made > MAX_TOKENS)
        preprocess_stop_at_limit(pp, use, "the program's macros expand to too many tokens", MAX_TOKENS);
    return pp->out->is_complete;
}

static void push_context(Preprocessor *pp, Span use, TokenRange tokens, Macro *macro) {
    if (pp->contexts.count >= MAX_MACRO_DEPTH)
        preprocess_stop_at_limit(pp, use, "macros are nested too deeply", MAX_MACRO_DEPTH);
    VEC_PUSH(&pp->c->arena, &pp->contexts, (Context){.rest = tokens, .macro = macro});
    if (macro)
        macro->is_active = true;
}

/* The next token as it stands. A list that is expanded on its own ends in TOKEN_END. */
static Token next_unexpanded(Preprocessor *pp) {
    if (pp->put_back.kind != TOKEN_END) {
        Token token = pp->put_back;
        pp->put_back = end_token;
        return token;
    }
    for (; pp->contexts.count && pp->out->is_complete; pp->contexts.count--) {
        Context *context = &pp->contexts.items[pp->contexts.count - 1];
        if (context->rest.begin != context->rest.end)
            return *context->rest.begin++;
        if (!context->macro)
            return end_token;
        context->macro->is_active = false;
    }
    return input_next(pp);
}

/* The macro that `token` can start a use of. Paints the token if its macro is active. */
static Macro *macro_to_expand(Preprocessor *pp, Token *token) {
    if (!token_is_word(token->kind) || token->is_painted)
        return NULL;
    Macro *macro = macro_find(pp, token->text);
    if (macro && macro->is_for_conditions && !pp->is_in_condition)
        return NULL;
    token->is_painted = macro && macro->is_active;
    return token->is_painted ? NULL : macro;
}

static bool take_parenthesis(Preprocessor *pp) {
    Token next = next_unexpanded(pp);
    if (next.kind != TOKEN_LPAREN)
        pp->put_back = next;
    return next.kind == TOKEN_LPAREN;
}

static bool check_argument_count(Preprocessor *pp, const Macro *macro, size_t count, Span use) {
    size_t least = macro->parameters.count - macro->is_variadic;
    if (count == least || (count > least && macro->is_variadic))
        return true;
    diag_error(pp->c, use, "the macro '%s' takes %s%zu argument%s, not %zu", macro->name,
               macro->is_variadic ? "at least " : "", least, least == 1 ? "" : "s", count);
    if (!macro->is_system)
        diag_note(pp->c, macro->span, "it is defined here");
    return false;
}

/* Reads up to the `)` that ends the use, and extends `use` over it. NULL, with the mistake reported, if there is no
 * such `)`. */
static MacroArgument *read_arguments(Preprocessor *pp, const Macro *macro, Span *use) {
    size_t wanted = macro->parameters.count, commas = 0, depth = 0;
    MacroArgument *arguments = arena_alloc_array(&pp->scratch, wanted + 1, sizeof *arguments);
    for (Token token; (token = next_unexpanded(pp)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_RPAREN && depth == 0) {
            *use = source_join(pp->c, *use, token.span);
            if (!check_argument_count(pp, macro, wanted || commas || arguments[0].written.count ? commas + 1 : 0, *use))
                for (size_t i = commas + 1; i < wanted; i++)
                    arguments[i] = arguments[0]; // likely to fit, where nothing would be a syntax error next
            return arguments;
        }
        depth += token.kind == TOKEN_LPAREN;
        depth -= token.kind == TOKEN_RPAREN;
        if (token.kind == TOKEN_COMMA && depth == 0 && !(macro->is_variadic && commas + 1 == wanted)) {
            commas++;
        } else if (expand_charge(pp, *use, 1)) {
            macro_to_expand(pp, &token); // for the paint: its context may be gone when the argument is expanded
            VEC_PUSH(&pp->scratch, &arguments[commas < wanted ? commas : wanted].written, token);
        }
    }
    if (pp->out->is_complete)
        diag_error(pp->c, *use, "expected ')' to end the arguments of the macro '%s'", macro->name);
    pp->out->is_complete = false;
    return NULL;
}

static const char *format_now(Preprocessor *pp, const char *format) {
    enum { LONGEST = 32 };
    char *text = arena_alloc(&pp->scratch, LONGEST);
    time_t now = time(NULL);
    struct tm parts;
    strftime(text, LONGEST, format, localtime_r(&now, &parts));
    return text;
}

static const char *computed_text(Preprocessor *pp, MacroKind kind, Span use) {
    Text path = {.arena = &pp->scratch};
    switch (kind) {
    case MACRO_FILE:
        literal_escape(&path, source_locate(pp->c, use).path);
        return arena_printf(&pp->scratch, "\"%s\"", text_string(&path));
    case MACRO_LINE: return arena_printf(&pp->scratch, "%u", source_locate(pp->c, use).line);
    case MACRO_COUNTER: return arena_printf(&pp->scratch, "%u", pp->counter++);
    case MACRO_DATE: return format_now(pp, "\"%b %e %Y\"");
    case MACRO_TIME: return format_now(pp, "\"%H:%M:%S\"");
    case MACRO_BODY: break;
    }
    UNREACHABLE();
}

static void expand(Preprocessor *pp, Macro *macro, const Token *name) {
    Span use = name->span;
    MacroArgument *arguments = NULL;
    if (!expand_charge(pp, use, 1 + macro->parameters.count) ||
        (macro->is_function && !(arguments = read_arguments(pp, macro, &use))))
        return;
    TokenVec tokens = macro->kind == MACRO_BODY
                          ? substitute_body(pp, macro, arguments, use)
                          : scanner_scan_text(pp->c, &pp->scratch, computed_text(pp, macro->kind, use), use);
    if (tokens.count) {
        tokens.items[0].starts_line = name->starts_line;
        tokens.items[0].follows_space = name->follows_space;
    }
    push_context(pp, use, token_range(tokens), macro);
}

static Token truth_token(bool value, Span span) {
    return (Token){.kind = TOKEN_NUMBER, .text = value ? "1" : "0", .span = span};
}

/* `defined X` and `defined(X)`, whose operand must not be expanded. */
static Token read_defined(Preprocessor *pp, Span span) {
    bool has_parenthesis = take_parenthesis(pp);
    Token name = next_unexpanded(pp);
    if (token_is_word(name.kind) && (!has_parenthesis || next_unexpanded(pp).kind == TOKEN_RPAREN))
        return truth_token(macro_is_defined(pp, &name), span);
    diag_error(pp->c, span, "expected a macro's name after 'defined', as in 'defined(NAME)'");
    return truth_token(false, span);
}

static Token read_has_include(Preprocessor *pp, Span span) {
    TokenVec operand = {0};
    if (take_parenthesis(pp))
        for (Token token; (token = next_unexpanded(pp)).kind != TOKEN_RPAREN && token.kind != TOKEN_END;)
            VEC_PUSH(&pp->scratch, &operand, token);
    return truth_token(include_has_header(pp, span, token_range(operand)), span);
}

Token expand_next(Preprocessor *pp) {
    for (bool follows_space = false;;) {
        Token token = next_unexpanded(pp);
        token.follows_space |= follows_space; // that of a macro that expanded to nothing
        if (pp->is_in_condition && token_is(&token, "defined"))
            return read_defined(pp, token.span);
        if (pp->is_in_condition && token_is(&token, "__has_include"))
            return read_has_include(pp, token.span);
        Macro *macro = macro_to_expand(pp, &token);
        if (macro && !pp->contexts.count)
            pp->tokens_made_before_use = pp->tokens_made;
        if (!macro || (macro->is_function && !take_parenthesis(pp)))
            return token;
        expand(pp, macro, &token);
        follows_space = token.follows_space;
    }
}

TokenVec expand_list(Preprocessor *pp, TokenRange tokens) {
    TokenVec expanded = {0};
    size_t depth = pp->contexts.count;
    if (tokens.begin == tokens.end)
        return expanded;
    if (!depth)
        pp->tokens_made_before_use = pp->tokens_made;
    push_context(pp, tokens.begin->span, tokens, NULL);
    for (Token token; (token = expand_next(pp)).kind != TOKEN_END;)
        VEC_PUSH(&pp->scratch, &expanded, token);
    pp->contexts.count = depth;
    return expanded;
}
