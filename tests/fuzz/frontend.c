/* Fuzzes the preprocessor, the parser, sema and their printers. Any input must end in a tree or in an error. */
#include "parser/parser.h"
#include "sema/sema.h"

#include <ctype.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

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
    for (size_t i = 0; i < c.diagnostics.list.count; i++)
        is_usable &= c.diagnostics.list.items[i].kind != DIAGNOSTIC_LIMIT; // reaching one is slow
    arena_release(&c.arena);
    return is_usable ? 0 : -1; // -1 keeps it out of the corpus
}

typedef struct Slice {
    size_t begin, end;
} Slice;

static bool is_within(uint8_t byte, bool of_line) {
    return of_line ? byte != '\n' : isalnum(byte) || byte == '_';
}

/* The line or the word around `at`. */
static Slice slice_at(const uint8_t *data, size_t size, size_t at, bool of_line) {
    Slice slice = {at, at};
    while (slice.begin > 0 && is_within(data[slice.begin - 1], of_line))
        slice.begin--;
    while (slice.end < size && is_within(data[slice.end], of_line))
        slice.end++;
    return slice;
}

/* Changes to bytes seldom get past the parser. So most of the time one word or line takes the place of another, which
 * keeps the syntax and upsets the meaning. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    int choice = rand_r(&seed) % 5;
    if (choice < 2 || size == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    Slice from = slice_at(data, size, (size_t)rand_r(&seed) % size, choice == 2);
    Slice to = slice_at(data, size, (size_t)rand_r(&seed) % size, choice == 2);
    uint8_t copy[256];
    size_t length = from.end - from.begin, new_size = size - (to.end - to.begin) + length;
    if (length > sizeof copy || new_size > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memcpy(copy, data + from.begin, length);
    memmove(data + to.begin + length, data + to.end, size - to.end);
    memcpy(data + to.begin, copy, length);
    return new_size;
}
