/* Sema's diagnostics. */
#include "sema/state.h"

#include "sema/decl/function.h"
#include "support/text.h"

enum { MOST_INSTANTIATION_NOTES = 4, LONGEST_QUOTATION = 60 };

typedef void Reporter(Compilation *c, Span span, const char *format, ...);

static const Origin *current_origin(const Sema *s) {
    if (s->at.body && s->at.body->function->source->origin)
        return s->at.body->function->source->origin;
    return s->at.scope->origin;
}

Origin *sema_new_origin(Sema *s, const char *name, Span point, bool is_template) {
    Origin *origin = arena_alloc(s->arena, sizeof *origin);
    *origin = (Origin){.name = name, .point = point, .outer = current_origin(s), .is_template = is_template};
    if (origin->outer)
        origin->depth = origin->outer->depth;
    if (is_template)
        origin->depth++;
    return origin;
}

/* The first few instantiations that led here, and the one that began it all. */
static void note_instantiations(Sema *s, const Origin *origin) {
    int count = 0;
    for (; origin && origin->is_template; origin = origin->outer) {
        bool is_outermost = !origin->outer || !origin->outer->is_template;
        bool is_ours = origin->name && strstr(origin->name, "__minicu_"); // what a host lambda was lifted into
        if (!origin->name || is_ours || source_is_prelude(s->c, origin->point))
            continue;
        if (count < MOST_INSTANTIATION_NOTES || is_outermost)
            sema_note(s, origin->point, "in '%s', which is instantiated here", origin->name);
        count++;
    }
}

static void put_in_trap(Trap *trap, Span span, const char *message) {
    if (!trap->message) {
        trap->message = message;
        trap->span = span;
    }
}

static void report(Sema *s, Reporter *reporter, Span span, const char *format, va_list args) PRINTF_LIKE(4, 0);
static void report(Sema *s, Reporter *reporter, Span span, const char *format, va_list args) {
    const char *message = arena_vprintf(s->arena, format, args);
    Trap *trap = s->at.trap;
    if (trap) {
        put_in_trap(trap, span, message);
        // What only minicu lacks must not pass for a failed substitution, or another overload would win in silence.
        if (!trap->is_substitution || reporter == diag_error)
            return;
        if (s->deferral) {
            put_in_trap(s->deferral, span, message);
            return;
        }
    }
    s->failures++;
    if (s->is_stopped)
        return;

    // A mistake within the prelude or a library is reported where the user's code leads there.
    Span within = span;
    const Origin *origin = current_origin(s);
    const char *called = NULL;
    for (; origin && source_is_library(s->c, span); origin = origin->outer) {
        if (origin->name)
            called = origin->name;
        span = origin->point;
    }
    if (called)
        reporter(s->c, span, "in '%s': %s", called, message);
    else
        reporter(s->c, span, "%s", message);

    s->at.trap = NULL;
    if (called)
        sema_note(s, within, "the library needs it here");
    note_instantiations(s, origin);
    s->at.trap = trap;
}

void sema_stop(Sema *s, Span span, const char *format, ...) {
    Trap *trap = s->at.trap;
    s->at.trap = NULL;
    va_list args;
    va_start(args, format);
    report(s, diag_limit, span, format, args);
    va_end(args);
    s->at.trap = trap;
    s->is_stopped = true;
}

void sema_error(Sema *s, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(s, diag_error, span, format, args);
    va_end(args);
}

void sema_unsupported(Sema *s, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(s, diag_unsupported, span, format, args);
    va_end(args);
}

void sema_limit(Sema *s, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(s, diag_limit, span, format, args);
    va_end(args);
}

void sema_warning(Sema *s, Warning warning, Span span, const char *format, ...) {
    if (s->at.trap || s->at.is_unevaluated)
        return;
    va_list args;
    va_start(args, format);
    diag_warning(s->c, warning, span, "%s", arena_vprintf(s->arena, format, args));
    va_end(args);
}

void sema_note(Sema *s, Span span, const char *format, ...) {
    if (s->at.trap || s->is_stopped || !span.file || source_is_prelude(s->c, span))
        return;
    va_list args;
    va_start(args, format);
    diag_note(s->c, span, "%s", arena_vprintf(s->arena, format, args));
    va_end(args);
}

bool sema_is_trying(const Sema *s) {
    return s->at.trap && s->at.trap->is_substitution;
}

void sema_tolerate(Sema *s, Span span, const char *what) {
    if (sema_is_trying(s))
        sema_error(s, span, "C++ does not allow %s", what);
}

void sema_fail_silently(Sema *s) {
    if (!s->at.trap)
        s->failures++;
    else if (!s->at.trap->message)
        s->at.trap->message = "it depends on something that is not valid";
}

bool sema_nest(Sema *s, Span span) {
    if (s->nesting == MAX_CHECK_DEPTH) {
        sema_limit(s, span, "expressions and statements nest deeper than the limit of %d levels", MAX_CHECK_DEPTH);
        return false;
    }
    s->nesting++;
    s->at.position = span;
    return true;
}

const char *sema_spell(Sema *s, const Type *type) {
    return type_spell(s->c, type);
}

const char *sema_text(Sema *s, Span span) {
    Text text = {.arena = s->arena};
    for (const char *p = source_text(s->c, span); *p; p++) {
        bool is_blank = (unsigned char)*p <= ' ';
        if (text.length >= LONGEST_QUOTATION && !(*p & 0x80)) {
            text_add(&text, "...");
            break;
        }
        if (!is_blank || (unsigned char)p[1] > ' ')
            text_add_char(&text, is_blank ? ' ' : *p);
    }
    return text_string(&text);
}
