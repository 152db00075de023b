/* Sema's diagnostics. */
#include "sema/state.h"

#include "sema/function.h"
#include "support/text.h"

enum { MOST_INSTANTIATION_NOTES = 4, LONGEST_QUOTATION = 60 };

typedef void Reporter(Compilation *c, Span span, const char *format, ...);

static void report(Sema *s, Reporter *reporter, Span span, const char *format, va_list args) PRINTF_LIKE(4, 0);
static void report(Sema *s, Reporter *reporter, Span span, const char *format, va_list args) {
    const char *message = arena_vprintf(s->arena, format, args);
    if (s->at.trap) {
        if (!s->at.trap->message) {
            s->at.trap->message = message;
            s->at.trap->span = span;
        }
        return;
    }
    s->failures++;
    const Function *within = s->at.body ? s->at.body->function : NULL, *called = NULL;
    for (; within && within->is_prelude && source_is_prelude(s->c, span); within = within->source->first_user) {
        called = within;
        span = within->source->first_use;
    }
    if (called)
        reporter(s->c, span, "in '%s': %s", called->source_name, message);
    else
        reporter(s->c, span, "%s", message);
    for (int i = 0; within && within->source->pattern && i < MOST_INSTANTIATION_NOTES; i++) {
        sema_note(s, within->source->first_use, "in '%s', which is instantiated here", within->source_name);
        within = within->source->first_user;
    }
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
    if (s->at.trap || !span.file || source_is_prelude(s->c, span))
        return;
    va_list args;
    va_start(args, format);
    diag_note(s->c, span, "%s", arena_vprintf(s->arena, format, args));
    va_end(args);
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
