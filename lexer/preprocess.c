/* The preprocessor's main loop: sets up the inputs, and collects the expanded tokens.
 *
 * The preprocessor works on tokens and not on text. It is a chain in which each link asks the one before it for a
 * token:
 *
 *     scanner.l            input.c                      expand.c            this file
 *     cuts the text   ->   obeys directives, and   ->   replaces each  ->   keeps the result, for the parser
 *     into tokens          skips what #if rules out     macro
 *
 * So the parser never sees a `#`, and can look as far ahead as it likes in one array. */
#include "lexer/preprocessor/preprocessor.h"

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

/* Expansions live in a scratch arena, which can be emptied whenever no macro is half read. */
static void release_scratch_if_idle(Preprocessor *pp) {
    bool is_within_macro = pp->contexts.count > 0;
    if (!is_within_macro && pp->scratch.total > SCRATCH_WORTH_RELEASING)
        arena_release(&pp->scratch);
}

/* Reads `file` to its end, with all that it includes. */
static void read_file(Preprocessor *pp, uint32_t file, bool is_system) {
    // Names are interned: equal ones share one string, and so are compared by their addresses.
    const char *pragma_operator = compilation_intern(pp->c, "_Pragma");
    input_push(pp, file, is_system);
    for (Token token = expand_next(pp); token.kind != TOKEN_END; token = expand_next(pp)) {
        if (token.text == pragma_operator) // a pragma that a macro can make, so it shows only after expansion
            pragma_obey_operator(pp, token.span);
        else
            preprocess_emit(pp, token);
        release_scratch_if_idle(pp);
    }
}

/* Reads `text`, which may be NULL, as if it were a file called `name`. */
static void read_text(Preprocessor *pp, const char *name, const char *text, bool is_system) {
    if (!text || !*text)
        return;
    uint32_t file = source_add(pp->c, name, text, strlen(text));
    read_file(pp, file, is_system);
}

/* -DN=4 becomes `#define N 4`, -DN `#define N 1`, and -UN `#undef N`. A directive is one line, so the flag's text
 * counts only up to a newline. */
static void add_macro_directive(Text *text, MacroOption option) {
    int name_length = (int)strcspn(option.text, "=\n");
    if (option.undefines) {
        text_printf(text, "#undef %.*s\n", name_length, option.text);
        return;
    }
    const char *after_name = option.text + name_length;
    const char *value = "1";
    if (*after_name == '=')
        value = after_name + 1;
    int value_length = (int)strcspn(value, "\n");
    // The empty line keeps a value that ends in a backslash from joining the next directive.
    text_printf(text, "#define %.*s %.*s\n\n", name_length, option.text, value_length, value);
}

/* The flags need no mechanism of their own: they are written out as the directives that they stand for. */
static const char *command_line_directives(Preprocessor *pp) {
    const PreprocessOptions *options = pp->options;
    Text text = {.arena = &pp->c->arena};
    for (size_t i = 0; i < options->macros.count; i++)
        add_macro_directive(&text, options->macros.items[i]);
    for (size_t i = 0; i < options->forced_includes.count; i++)
        text_printf(&text, "#include \"%s\"\n", options->forced_includes.items[i]);
    return text_string(&text);
}

/* Room for the tokens that a file of this size usually has. Pages that stay unused cost nothing, while growing by
 * steps would leave each outgrown array in the arena. */
static void reserve_tokens(Preprocessor *pp, size_t file_size) {
    TokenVec *tokens = &pp->out->tokens;
    if (file_size < MAX_TOKENS)
        tokens->capacity = file_size * 2 / 3 + 16;
    else
        tokens->capacity = MAX_TOKENS + 2; // the one that passes the limit, and the end
    tokens->items = arena_alloc_array(&pp->c->arena, tokens->capacity, sizeof(Token));
}

/* A sentinel: whoever reads the array can look at the next token without asking whether there is one. */
static void add_end_token(Preprocessor *pp, uint32_t file) {
    uint32_t size = source_file(pp->c, file)->size;
    Span end_of_file = {.file = file, .begin = size, .end = size};
    Token end = {.kind = TOKEN_END, .starts_line = true, .text = "", .span = end_of_file};
    VEC_PUSH(&pp->c->arena, &pp->out->tokens, end);
}

Preprocessed *preprocess_file(Compilation *c, uint32_t file, const PreprocessOptions *options) {
    Preprocessed *out = arena_alloc(&c->arena, sizeof *out);
    out->is_complete = true;
    Preprocessor pp = {.c = c, .options = options, .out = out};
    reserve_tokens(&pp, source_file(c, file)->size);

    // What is defined before the first line. The command line comes later, so that it can undo the rest.
    standard_define_platform(&pp);
    read_text(&pp, "<system headers>", options->system_macros, true);
    read_text(&pp, "<command line>", command_line_directives(&pp), false);
    standard_define_assert(&pp); // now that -DNDEBUG is known

    read_file(&pp, file, false);
    read_text(&pp, GENERATED_PATH, options->appended_text, false);
    add_end_token(&pp, file);
    arena_release(&pp.scratch);
    return out;
}
