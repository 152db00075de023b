/* The reader's entry points and its errors. */
#include "ptx/reader.h"

#include "support/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_EXPECTED = 4 }; // a longer list of tokens helps nobody

/* The module lives in its own arena. */
typedef struct {
    PtxModule public;
    Arena arena;
} Module;

PRINTF_LIKE(4, 0)
static void describe(PtxError *error, PtxErrorKind kind, PtxSpan span, const char *format, va_list args) {
    error->kind = kind;
    error->span = span;
    error->needed_target = 0;
    vsnprintf(error->message, sizeof error->message, format, args);
    for (char *c = error->message; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
}

void ptx_fail(Reader *r, PtxSpan span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    describe(r->error, PTX_ERROR_INVALID, span, format, args);
    va_end(args);
    longjmp(r->on_error, 1);
}

void ptx_fail_as(Reader *r, PtxErrorKind kind, PtxSpan span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    describe(r->error, kind, span, format, args);
    va_end(args);
    longjmp(r->on_error, 1);
}

void ptx_fail_target(Reader *r, PtxSpan span, const char *what, uint32_t target) {
    *r->error = (PtxError){.kind = PTX_ERROR_INVALID, .span = span, .needed_target = target};
    snprintf(r->error->message, sizeof r->error->message,
             "'%s' needs '.target sm_%u' or later, but the module is for sm_%u", what, target, r->module->target);
    longjmp(r->on_error, 1);
}

void ptx_refuse(Reader *r, Function *function, PtxSpan span, const char *format, ...) {
    if (function->public.unsupported)
        return;
    PtxError *error = arena_alloc(r->arena, sizeof *error);
    va_list args;
    va_start(args, format);
    describe(error, PTX_ERROR_UNSUPPORTED, span, format, args);
    va_end(args);
    function->public.unsupported = error;
}

void ptx_fail_syntax(Reader *r, bool at_end, bool semicolon_fits, const char *const *expected, size_t count) {
    const char *found = at_end ? "the end of the file" : arena_printf(&r->scratch, "'%s'", ptx_spell(r, r->token));
    PtxSpan last = r->previous_token;
    PtxSpan after_last = {.line = last.line, .column = last.column + last.length, .offset = last.offset + last.length};
    if (last.line == 0)
        ptx_fail(r, r->token, "PTX must start with '.version', not with %s", found);
    if (semicolon_fits && r->token.line > last.line)
        ptx_fail(r, after_last, "expected ';' before %s", found);
    if (count == 0 || count > MAX_EXPECTED) {
        if (at_end)
            ptx_fail(r, after_last, r->function ? "expected '}' before %s" : "the statement is cut off by %s", found);
        ptx_fail(r, r->token, "unexpected %s", found);
    }
    Text list = {.arena = &r->scratch};
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", expected[i]);
    ptx_fail(r, at_end ? after_last : r->token, "expected %s before %s", text_string(&list), found);
}

void ptx_check_memory(Reader *r, PtxSpan span) {
    if (r->arena->total + r->scratch.total > PTX_MAX_MEMORY)
        ptx_fail_as(r, PTX_ERROR_LIMIT, span, "reading this PTX takes more than %d MiB", PTX_MAX_MEMORY >> 20);
}

const char *ptx_spell(Reader *r, PtxSpan span) {
    return arena_strndup(&r->scratch, r->text + span.offset, span.length);
}

const char *ptx_keep(Reader *r, PtxSpan span) {
    return arena_strndup(r->arena, r->text + span.offset, span.length);
}

bool ptx_spells(const Reader *r, PtxSpan span, const char *text) {
    return strlen(text) == span.length && memcmp(r->text + span.offset, text, span.length) == 0;
}

PtxSpan ptx_join(PtxSpan first, PtxSpan last) {
    first.length = last.offset + last.length - first.offset;
    return first;
}

uint32_t ptx_small_integer(Reader *r, PtxSpan literal) {
    uint64_t value = ptx_term_integer(r, literal).bits;
    if (value > UINT32_MAX)
        ptx_fail(r, literal, "the constant does not fit in 32 bits");
    return (uint32_t)value;
}

/* The driver takes a C string, so a NUL may only end the text. */
static size_t measure_text(Reader *r, size_t size) {
    PtxSpan start = {.line = 1, .column = 1};
    if (size > PTX_MAX_TEXT)
        ptx_fail_as(r, PTX_ERROR_LIMIT, start, "the PTX is larger than %d MiB", PTX_MAX_TEXT >> 20);
    while (size > 0 && r->text[size - 1] == '\0')
        size--;
    if (size > 0 && memchr(r->text, '\0', size))
        ptx_fail(r, start, "PTX is ASCII text, but this holds NUL bytes: it is binary, or was saved as UTF-16");
    return size;
}

static bool read_module(Reader *r, size_t size) {
    if (setjmp(r->on_error))
        return false;
    ptx_scan_and_parse(r, measure_text(r, size));
    ptx_name_files(r);
    ptx_link(r);
    return true;
}

PtxModule *ptx_read(const char *text, size_t size, PtxReadMode mode, PtxError *error) {
    Arena arena = {0};
    Module *module = arena_alloc(&arena, sizeof *module);
    module->arena = arena;
    Reader r = {.text = text,
                .mode = mode == PTX_READ_SIGNATURES ? mode : PTX_READ_ALL,
                .marks = mode,
                .error = error,
                .arena = &module->arena,
                .module = &module->public,
                .line = 1};
    bool is_valid = read_module(&r, size);
    arena_release(&r.scratch);
    if (is_valid)
        return &module->public;
    ptx_free(&module->public);
    return NULL;
}

void ptx_free(PtxModule *module) {
    if (!module)
        return;
    Arena arena = ((Module *)module)->arena;
    arena_release(&arena);
}

const PtxFunction *ptx_find_function(const PtxModule *module, const char *name) {
    for (uint32_t i = 0; i < module->function_count; i++)
        if (strcmp(module->functions[i]->name, name) == 0)
            return module->functions[i];
    return NULL;
}

const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name) {
    for (uint32_t i = 0; i < module->variable_count; i++)
        if (!module->variables[i]->function && strcmp(module->variables[i]->name, name) == 0)
            return module->variables[i];
    return NULL;
}
