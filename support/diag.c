/* Recording and printing the compiler's diagnostics. */
#include "support/diag.h"

#include "support/compilation.h"

enum { MAX_SHOWN_DIAGNOSTICS = 1000, MAX_SHOWN_EXPANSIONS = 4, FURTHEST_SHOWN_COLUMN = 1000000 };

const char *diag_warning_name(Warning warning) {
    switch (warning) {
    case WARNING_DIVERGENT_BARRIER: return "divergent-barrier";
    case WARNING_ARRAY_BOUNDS: return "array-bounds";
    case WARNING_RETURN_TYPE: return "return-type";
    case WARNING_FORMAT: return "format";
    case WARNING_DOUBLE_PROMOTION: return "double-promotion";
    case WARNING_DIV_BY_ZERO: return "div-by-zero";
    case WARNING_SHIFT_COUNT_OVERFLOW: return "shift-count-overflow";
    case WARNING_UNUSED_TEMPLATE: return "unused-template";
    case WARNING_NARROWING: return "narrowing";
    case WARNING_SKIPPED_FIELD: return "skipped-field";
    case WARNING_UNINITIALIZED: return "uninitialized";
    case WARNING_RETURN_LOCAL_ADDR: return "return-local-addr";
    case WARNING_COMMA: return "comma";
    case WARNING_MACRO_REDEFINED: return "macro-redefined";
    case WARNING_CPP: return "cpp";
    case WARNING_PASS_FAILED: return "pass-failed";
    case WARNING_COUNT: break;
    }
    UNREACHABLE();
}

bool diag_find_warning(const char *name, Warning *warning) {
    for (*warning = 0; *warning < WARNING_COUNT; ++*warning)
        if (strcmp(diag_warning_name(*warning), name) == 0)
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
    bool is_generated = span.file && strcmp(source_file(c, span.file)->path, GENERATED_PATH) == 0;
    if (is_generated)
        at.column = 1;
    Diagnostic diagnostic = {.kind = kind, .severity = severity, .location = at, .message = message};
    VEC_PUSH(&c->arena, &c->diagnostics.list, diagnostic);
    if (c->diagnostics.is_silent)
        return;

    Text text = {.arena = &c->arena};
    bool color = excerpt_wants_color(stderr);
    excerpt_heading(&text, color, at.path ? at.path : "minicuc", at.line, at.column, severity, message);
    if (span.file && !is_generated && at.column <= FURTHEST_SHOWN_COLUMN) {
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

static void report_as(Compilation *c, DiagnosticKind kind, bool is_error, Span span, const char *message) {
    Diagnostics *d = &c->diagnostics;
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

static void report(Compilation *c, DiagnosticKind kind, Span span, const char *message) {
    report_as(c, kind, true, span, message);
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
    if (d->no_warnings || d->is_disabled[warning] || source_is_library(c, span)) {
        d->drops_notes = true;
        return;
    }
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&c->arena, format, args);
    va_end(args);

    // Whether a program compiles must not depend on the optimiser.
    bool is_error = d->warnings_are_errors && warning != WARNING_PASS_FAILED;
    message = arena_printf(&c->arena, "%s [-W%s]", message, diag_warning_name(warning));
    report_as(c, DIAGNOSTIC_WARNING, is_error, span, message);
}

void diag_note(Compilation *c, Span span, const char *format, ...) {
    if (c->diagnostics.drops_notes)
        return;
    va_list args;
    va_start(args, format);
    show(c, DIAGNOSTIC_NOTE, SEVERITY_NOTE, source_outermost(c, span), arena_vprintf(&c->arena, format, args));
    va_end(args);
}
