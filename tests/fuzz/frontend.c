/* Fuzzes the preprocessor, the parser, sema and their printers. Any input must end in a tree or in an error. */
#include "parser/parser.h"
#include "sema/sema.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { ARCH = 75, MOST_TOKENS = 20000 }; // longer programs only slow the search down

/* An input that can name a file outside the working folder would not fail the same way on another machine. */
static bool names_a_path(const char *text) {
    return strstr(text, "\"/") || strstr(text, "</") || strstr(text, "../");
}

static void compile(Compilation *c, uint32_t file, bool has_host_code) {
    Text out = {.arena = &c->arena};
    PreprocessOptions options = {.arch = ARCH, .has_host_code = has_host_code};
    const Preprocessed *tokens = preprocess_file(c, file, &options);
    if (tokens->tokens.count > MOST_TOKENS)
        return;
    preprocess_print_text(c, tokens, &out);

    const AstUnit *unit = parser_parse(c, tokens, has_host_code);
    if (unit)
        parser_print_ast(c, unit, &out);
    const Program *program = unit ? sema_check(c, unit) : NULL;
    assert(!program == (diag_error_count(c) > 0));
    if (program)
        sema_print(c, program, &out);

    for (size_t i = 0; i < c->diagnostics.list.count; i++) {
        Location at = c->diagnostics.list.items[i].location;
        const char *line = excerpt_find_line(source_file(c, file)->text, at.line);
        if (line)
            excerpt_line(&out, false, line, at.line, at.column, 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Compilation c = {.arch = ARCH, .diagnostics.is_silent = true};
    uint32_t file = source_add(&c, "fuzz.cu", (const char *)data, size);
    bool is_usable = !names_a_path(source_file(&c, file)->text);
    if (is_usable)
        compile(&c, file, size % 4 == 0);
    arena_release(&c.arena);
    return is_usable ? 0 : -1;
}
