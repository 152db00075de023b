/* The preprocessor's main loop: sets up the inputs, and collects the expanded tokens. */
#include "lexer/preprocessor.h"

enum { SCRATCH_WORTH_RELEASING = 256 * 1024 };

void preprocess_stop_at_limit(Preprocessor *pp, Span span, const char *what, size_t limit) {
    if (pp->out->is_complete)
        diag_limit(pp->c, span, "%s; the limit is %zu", what, limit);
    pp->out->is_complete = false;
}

void preprocess_emit(Preprocessor *pp, Token token) {
    if (pp->out->tokens.count == MAX_TOKENS)
        preprocess_stop_at_limit(pp, token.span, "the program has too many tokens", MAX_TOKENS);
    token.pack = pp->pack;
    VEC_PUSH(&pp->c->arena, &pp->out->tokens, token);
}

static void read_file(Preprocessor *pp, uint32_t file, bool is_system) {
    const char *pragma_operator = compilation_intern(pp->c, "_Pragma");
    input_push(pp, file, is_system);
    for (Token token; (token = expand_next(pp)).kind != TOKEN_END;) {
        if (token.text == pragma_operator)
            pragma_obey_operator(pp, token.span);
        else
            preprocess_emit(pp, token);
        if (!pp->contexts.count && pp->scratch.total > SCRATCH_WORTH_RELEASING)
            arena_release(&pp->scratch);
    }
}

static void read_text(Preprocessor *pp, const char *name, const char *text, bool is_system) {
    if (text && *text)
        read_file(pp, source_add(pp->c, name, text, strlen(text)), is_system);
}

/* -DN=4 becomes `#define N 4`, and -DN `#define N 1`. */
static const char *command_line_directives(Preprocessor *pp) {
    Text text = {.arena = &pp->c->arena};
    for (size_t i = 0; i < pp->options->macros.count; i++) {
        MacroOption option = pp->options->macros.items[i];
        int name_size = (int)strcspn(option.text, "=\n");
        const char *value = option.text[name_size] == '=' ? option.text + name_size + 1 : "1";
        if (option.undefines)
            text_printf(&text, "#undef %.*s\n", name_size, option.text);
        else
            text_printf(&text, "#define %.*s %.*s\n\n", name_size, option.text, (int)strcspn(value, "\n"), value);
    }
    for (size_t i = 0; i < pp->options->forced_includes.count; i++)
        text_printf(&text, "#include \"%s\"\n", pp->options->forced_includes.items[i]);
    return text_string(&text);
}

/* Room for the tokens that a file of this size usually has. Pages that stay unused cost nothing, while growing by
 * steps would leave each outgrown array in the arena. */
static void reserve_tokens(Preprocessor *pp, size_t file_size) {
    TokenVec *tokens = &pp->out->tokens;
    tokens->capacity = file_size < MAX_TOKENS ? file_size * 2 / 3 + 16 : MAX_TOKENS + 2;
    tokens->items = arena_alloc_array(&pp->c->arena, tokens->capacity, sizeof(Token));
}

Preprocessed *preprocess_file(Compilation *c, uint32_t file, const PreprocessOptions *options) {
    Preprocessor pp = {.c = c, .options = options, .out = arena_alloc(&c->arena, sizeof(Preprocessed))};
    pp.out->is_complete = true;
    reserve_tokens(&pp, source_file(c, file)->size);
    standard_define_platform(&pp);

    read_text(&pp, "<system headers>", options->system_macros, true);
    read_text(&pp, "<command line>", command_line_directives(&pp), false);
    standard_define_assert(&pp); // now that -DNDEBUG is known
    read_file(&pp, file, false);
    read_text(&pp, "<generated>", options->appended_text, false);

    uint32_t size = source_file(c, file)->size;
    Token end = {
        .kind = TOKEN_END, .starts_line = true, .text = "", .span = {.file = file, .begin = size, .end = size}};
    VEC_PUSH(&c->arena, &pp.out->tokens, end);
    arena_release(&pp.scratch);
    return pp.out;
}
