/* How a run speaks, and how it fails. */
#include "driver/minicurun/run.h"

#include "support/excerpt.h"

/* Keeps the two streams in order where they go to one place. */
static void prepare_to_speak(void) {
    fflush(stdout);
}

void run_print_findings(Run *run) {
    prepare_to_speak();
    history_print(stderr, run->report.sources, run->context, &run->history_printed);
    run->findings_printed = report_print_findings(stderr, run->report.sources, run->context, run->findings_printed);
}

bool run_fail(Run *run, ReportStatus status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&run->arena, format, args);
    va_end(args);
    run_print_findings(run);
    Text text = {.arena = &run->arena};
    excerpt_heading(&text, excerpt_wants_color(stderr), "minicurun", 0, 0, SEVERITY_ERROR, message);
    fputs(text_string(&text), stderr);
    // A wrong result is the least of the reasons that a run can have.
    if (run->report.status == REPORT_OK ||
        (run->report.status == REPORT_WRONG_RESULT && status != REPORT_WRONG_RESULT)) {
        run->report.status = status;
        run->report.message = message;
    }
    return false;
}

static bool fail_by_findings(Run *run) {
    run_print_findings(run);
    run->report.status = report_status_of_findings(run->context);
    return false;
}

bool run_check(Run *run, MinicuStatus status) {
    const char *message = minicu_error_message(run->context);
    switch (status) {
    case MINICU_OK: return true;
    case MINICU_ERROR_NOT_FOUND: return run_fail(run, REPORT_MISMATCH, "%s", message);
    case MINICU_ERROR_ARGUMENT:
    case MINICU_ERROR_NO_DEVICE:
    case MINICU_ERROR_OUT_OF_MEMORY:
    case MINICU_ERROR_LAUNCH_SIZE:
    case MINICU_ERROR_DRIVER: return run_fail(run, REPORT_ENVIRONMENT, "%s", message);
    case MINICU_ERROR_BAD_PTX:
    case MINICU_ERROR_UNSUPPORTED:
    case MINICU_ERROR_FAULT:
    case MINICU_ERROR_LIMIT:
    case MINICU_ERROR_TIMEOUT:
    case MINICU_ERROR_INTERRUPTED:
        if (minicu_has_errors(run->context))
            return fail_by_findings(run);
        break;
    case MINICU_ERROR_INTERNAL: break;
    }
    return run_fail(run, REPORT_INTERNAL, "internal error: %s; this is a bug in minicu, not in your program", message);
}

bool run_stop(Run *run, MinicuFindingKind kind, const char *message) {
    minicu_add_finding(run->context,
                       &(MinicuFinding){.kind = kind, .place = {.file = run->command.file}, .message = message});
    return fail_by_findings(run);
}

bool run_may_continue(Run *run) {
    MinicuStatus status = minicu_should_stop(run->context);
    if (status == MINICU_ERROR_INTERRUPTED)
        return run_stop(run, MINICU_FINDING_TIMEOUT, "interrupted");
    double timeout = minicu_options(run->context)->timeout;
    return status == MINICU_OK || run_stop(run, MINICU_FINDING_TIMEOUT,
                                           arena_printf(&run->arena, "the run passed its timeout of %g s", timeout));
}

void run_say(Run *run, const char *format, ...) {
    if (run->command.is_quiet)
        return;
    va_list args;
    va_start(args, format);
    prepare_to_speak();
    fprintf(stderr, "%s\n", arena_vprintf(&run->arena, format, args));
    va_end(args);
}

void run_note(Run *run, bool is_doubt, const char *text) {
    if (run->command.is_quiet && !is_doubt)
        return;
    prepare_to_speak();
    fprintf(stderr, "note: %s\n", text);
}
