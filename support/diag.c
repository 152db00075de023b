/* Recording and printing the compiler's diagnostics. */
#include "support/diag.h"

#include "support/compilation.h"

enum { MAX_SHOWN_DIAGNOSTICS = 1000, MAX_SHOWN_EXPANSIONS = 4, FURTHEST_SHOWN_COLUMN = 1000000 };

static const char *const warning_names[WARNING_COUNT] = {
    [WARNING_DIVERGENT_BARRIER] = "divergent-barrier",
    [WARNING_ARRAY_BOUNDS] = "array-bounds",
    [WARNING_RETURN_TYPE] = "return-type",
    [WARNING_FORMAT] = "format",
    [WARNING_DOUBLE_PROMOTION] = "double-promotion",
    [WARNING_DIV_BY_ZERO] = "div-by-zero",
    [WARNING_SHIFT_COUNT_OVERFLOW] = "shift-count-overflow",
    [WARNING_UNUSED_TEMPLATE] = "unused-template",
    [WARNING_NARROWING] = "narrowing",
    [WARNING_UNINITIALIZED] = "uninitialized",
    [WARNING_MACRO_REDEFINED] = "macro-redefined",
    [WARNING_CPP] = "cpp",
};

const char *diag_warning_name(Warning warning) {
    return warning_names[warning];
}

bool diag_find_warning(const char *name, Warning *warning) {
    for (*warning = 0; *warning < WARNING_COUNT; ++*warning)
        if (strcmp(warning_names[*warning], name) == 0)
            return true;
    return false;
}

size_t diag_error_count(const Compilation *c) {
    return c->diagnostics.error_count;
}

/* Records and prints one message, at the very text of `span`, which may lie in a macro's body. */
static void show(Compilation *c, DiagnosticKind kind, Severity severity, Span span, const char *message) {
    span.expansion = 0;
    Location at = source_locate(c, span);
    Diagnostic diagnostic = {.kind = kind, .severity = severity, .location = at, .message = message};
    VEC_PUSH(&c->arena, &c->diagnostics.list, diagnostic);
    if (c->diagnostics.is_silent)
        return;

    Text text = {.arena = &c->arena};
    bool color = excerpt_wants_color(stderr);
    excerpt_heading(&text, color, at.path ? at.path : "minicuc", at.line, at.column, severity, message);
    if (span.file && at.column <= FURTHEST_SHOWN_COLUMN) {
        const SourceFile *file = source_file(c, span.file);
        size_t width = encoding_count_chars(file->encoding, file->text + span.begin, span.end - span.begin);
        excerpt_line(&text, color, source_line_text(c, span), at.line, at.column, (uint32_t)width);
    }
    fputs(text_string(&text), stderr);
}

/* Follows text that came from a macro back to where it was written: the innermost macros, which hold the fault. */
static void show_expansions(Compilation *c, Span span) {
    Span inner[MAX_SHOWN_EXPANSIONS];
    size_t count = 0;
    for (; span.expansion && count < COUNT_OF(inner); span = c->sources.expansions.items[span.expansion - 1].use)
        inner[count++] = span;
    while (count--) {
        const char *macro = c->sources.expansions.items[inner[count].expansion - 1].macro;
        show(c, DIAGNOSTIC_NOTE, SEVERITY_NOTE, inner[count],
             arena_printf(&c->arena, "expanded from macro '%s'", macro));
    }
}

/* A template's mistake is met once for each instantiation, and a macro argument's once for each use. */
static bool is_repeat(Compilation *c, Span place, const char *message) {
    const char *key = arena_printf(&c->arena, "%u:%u:%s", place.file, place.begin, message);
    if (map_get(&c->diagnostics.seen, key))
        return true;
    map_put(&c->arena, &c->diagnostics.seen, key, c);
    return false;
}

static void report(Compilation *c, DiagnosticKind kind, Span span, const char *message) {
    Diagnostics *d = &c->diagnostics;
    bool is_error = kind != DIAGNOSTIC_WARNING || d->warnings_are_errors;
    Span place = source_outermost(c, span);
    d->error_count += is_error;
    d->drops_notes = true;
    if (is_error && d->error_count == MAX_ERRORS + 1)
        show(c, DIAGNOSTIC_LIMIT, SEVERITY_ERROR, (Span){0}, "too many errors; the rest are not shown");
    if (d->error_count > MAX_ERRORS || (!is_error && d->list.count > MAX_SHOWN_DIAGNOSTICS) ||
        is_repeat(c, place, message))
        return;
    d->drops_notes = false;
    show(c, kind, is_error ? SEVERITY_ERROR : SEVERITY_WARNING, place, message);
    show_expansions(c, span);
}

void diag_error(Compilation *c, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(c, DIAGNOSTIC_ERROR, span, arena_vprintf(&c->arena, format, args));
    va_end(args);
}

void diag_unsupported(Compilation *c, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(c, DIAGNOSTIC_UNSUPPORTED, span, arena_vprintf(&c->arena, format, args));
    va_end(args);
}

void diag_limit(Compilation *c, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(c, DIAGNOSTIC_LIMIT, span, arena_vprintf(&c->arena, format, args));
    va_end(args);
}

void diag_warning(Compilation *c, Warning warning, Span span, const char *format, ...) {
    Diagnostics *d = &c->diagnostics;
    if (d->no_warnings || d->is_disabled[warning] || source_is_prelude(c, span)) {
        d->drops_notes = true;
        return;
    }
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&c->arena, format, args);
    va_end(args);
    report(c, DIAGNOSTIC_WARNING, span, arena_printf(&c->arena, "%s [-W%s]", message, warning_names[warning]));
}

void diag_note(Compilation *c, Span span, const char *format, ...) {
    if (c->diagnostics.drops_notes)
        return;
    va_list args;
    va_start(args, format);
    show(c, DIAGNOSTIC_NOTE, SEVERITY_NOTE, source_outermost(c, span), arena_vprintf(&c->arena, format, args));
    va_end(args);
}
