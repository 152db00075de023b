/* One run of minicuc: its options, and what it gathers over all inputs for --diagnostics-json and -ftime-report. */
#ifndef MINICU_DRIVER_MINICUC_SESSION_H
#define MINICU_DRIVER_MINICUC_SESSION_H

#include "driver/minicuc/options.h"

typedef struct Session {
    Arena *arena; // lives until minicuc exits
    const Options *options;
    Text findings; // JSON objects, with commas between them
    Stopwatch watch;
    bool is_silent; // its compilations only keep their diagnostics
} Session;

/* Prints "minicuc: error: ..." and returns `code`, for a failure that has no place in the source. */
ExitCode session_fail(Session *session, ExitCode code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Notes an error for --diagnostics-json that has already been printed, such as one from the host's compiler.
 * `location` may be zeroed. */
void session_record_error(Session *session, DiagnosticKind kind, Location location, const char *message);
void session_record(Session *session, const Diagnostic *diagnostic);

/* The same for all that a compilation has reported. */
void session_record_diagnostics(Session *session, const Diagnostics *diagnostics);

/* Writes `text` to `path` whole or not at all; "-" is stdout. It refuses to replace an input. */
ExitCode session_write(Session *session, const char *path, const Text *text);

/* Writes the reports that were asked for, and returns the process's exit code: `code`, unless that fails. */
ExitCode session_finish(Session *session, ExitCode code);

#endif
