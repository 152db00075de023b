/* minicuc's own messages, its output files and its reports. */
#include "driver/minicuc/session.h"

#include "support/file.h"
#include "support/json.h"

#include <errno.h>

ExitCode session_fail(Session *session, ExitCode code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(session->arena, format, args);
    va_end(args);

    Text text = {.arena = session->arena};
    excerpt_heading(&text, excerpt_wants_color(stderr), "minicuc", 0, 0, SEVERITY_ERROR, message);
    fputs(text_string(&text), stderr);
    return code;
}

/* The members that a finding and its related places share. */
static void add_place(Text *json, const Diagnostic *diagnostic) {
    if (diagnostic->location.path) {
        text_add(json, "\"file\":");
        json_add_string(json, diagnostic->location.path);
        text_printf(json, ",\"line\":%u,\"column\":%u,", diagnostic->location.line, diagnostic->location.column);
    }
    text_add(json, "\"message\":");
    json_add_string(json, diagnostic->message);
}

static const char *finding_kind(DiagnosticKind kind) {
    switch (kind) {
    case DIAGNOSTIC_UNSUPPORTED: return "unsupported";
    case DIAGNOSTIC_LIMIT: return "limit";
    case DIAGNOSTIC_ERROR:
    case DIAGNOSTIC_WARNING:
    case DIAGNOSTIC_NOTE: return "compile";
    }
    UNREACHABLE();
}

/* `diagnostic` is followed by its `note_count` notes. */
static void add_finding(Text *json, const Diagnostic *diagnostic, size_t note_count) {
    const char *kind = finding_kind(diagnostic->kind);
    text_printf(json, "%s{\"kind\":\"%s\",\"severity\":\"%s\",", json->length > 0 ? ",\n" : "\n", kind,
                diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
    add_place(json, diagnostic);
    text_add(json, ",\"count\":1,\"related\":[");
    for (size_t i = 1; i <= note_count; i++) {
        text_add(json, i > 1 ? ",{" : "{");
        add_place(json, diagnostic + i);
        text_add(json, "}");
    }
    text_add(json, "]}");
}

void session_record_error(Session *session, DiagnosticKind kind, Location location, const char *message) {
    Diagnostic error = {.kind = kind, .severity = SEVERITY_ERROR, .location = location, .message = message};
    add_finding(&session->findings, &error, 0);
}

void session_record(Session *session, const Diagnostic *diagnostic) {
    add_finding(&session->findings, diagnostic, 0);
}

void session_record_diagnostics(Session *session, const Diagnostics *diagnostics) {
    const Diagnostic *list = diagnostics->list.items;
    for (size_t first = 0, next; first < diagnostics->list.count; first = next) {
        next = first + 1;
        while (next < diagnostics->list.count && list[next].kind == DIAGNOSTIC_NOTE)
            next++;
        add_finding(&session->findings, &list[first], next - first - 1);
    }
}

ExitCode session_write(Session *session, const char *path, const Text *text) {
    if (strcmp(path, "-") == 0) {
        if (fwrite(text_string(text), 1, text->length, stdout) == text->length && fflush(stdout) == 0)
            return EXIT_OK;
        return session_fail(session, EXIT_ENVIRONMENT, "cannot write to the standard output: %s", strerror(errno));
    }
    for (size_t i = 0; i < session->options->inputs.count; i++)
        if (file_same(path, session->options->inputs.items[i].path))
            return session_fail(session, EXIT_ENVIRONMENT, "the output '%s' would overwrite an input file", path);
    if (!file_write(path, text_string(text), text->length))
        return session_fail(session, EXIT_ENVIRONMENT, "cannot write '%s': %s", path, strerror(errno));
    return EXIT_OK;
}

static void print_times(const Stopwatch *watch) {
    double total = 0;
    for (size_t i = 0; i < watch->count; i++)
        total += watch->stages[i].ms;
    fputs("Time of each stage:\n", stderr);
    for (size_t i = 0; i < watch->count; i++)
        fprintf(stderr, "  %-20s %9.2f ms %4.0f%%\n", watch->stages[i].name, watch->stages[i].ms,
                100 * watch->stages[i].ms / total);
    fprintf(stderr, "  %-20s %9.2f ms\n", "total", total);
}

ExitCode session_finish(Session *session, ExitCode code) {
    if (session->options->time_report)
        print_times(&session->watch);
    if (!session->options->diagnostics_json)
        return code;
    Text json = {.arena = session->arena};
    text_printf(&json, "{\"version\":1,\"findings\":[%s]}\n", text_string(&session->findings));
    ExitCode written = session_write(session, session->options->diagnostics_json, &json);
    return code == EXIT_OK ? written : code;
}
