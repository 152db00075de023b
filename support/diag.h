/* Diagnostics: what the compiler tells the user about their program.
 *
 *     scale.mcu:3:14: error: cannot index 'int'; expected a pointer or an array
 *         3 |     out[0] = n[1] * 2.0f;
 *           |              ^
 *
 * A stage names a Span of the source and a message, and the rest is done here: the line and its caret, the macros that
 * the text came from, and the dropping of repeats. Reporting returns, and does not exit. The stage recovers and goes
 * on, so that one run shows every mistake, and the driver asks diag_error_count whether to go further.
 *
 * A message is in lower case with no full stop, has source text in quotes, and uses the user's words and not the
 * grammar's. One mistake gets one diagnostic, with a note for any other place that is involved. */
#ifndef MINICU_SUPPORT_DIAG_H
#define MINICU_SUPPORT_DIAG_H

#include "support/excerpt.h"
#include "support/map.h"
#include "support/source.h"

enum { MAX_ERRORS = 100 }; // later ones are counted, and not shown

/* Each has a name that -Wno-NAME turns off. */
typedef enum Warning {
    WARNING_DIVERGENT_BARRIER,    // a barrier under a condition that depends on the thread's index
    WARNING_ARRAY_BOUNDS,         // a constant subscript out of range
    WARNING_RETURN_TYPE,          // a missing `return`
    WARNING_FORMAT,               // a printf format that does not fit its arguments
    WARNING_DOUBLE_PROMOTION,     // a double constant in float arithmetic
    WARNING_DIV_BY_ZERO,          // an integer division by a constant zero
    WARNING_SHIFT_COUNT_OVERFLOW, // a constant shift count past the width
    WARNING_UNUSED_TEMPLATE,      // a kernel template that gives no kernel
    WARNING_NARROWING,            // a narrowing conversion in braces
    WARNING_UNINITIALIZED,        // a local variable that is read before it is set
    WARNING_RETURN_LOCAL_ADDR,    // a pointer to a local variable that leaves its function
    WARNING_COMMA,                // `dim3 b = (16, 16)`
    WARNING_SKIPPED_FIELD,        // a designator passes over a field whose default is then not used
    WARNING_MACRO_REDEFINED,
    WARNING_CPP,         // #warning
    WARNING_PASS_FAILED, // a `#pragma unroll` that was not obeyed
    WARNING_COUNT,
} Warning;

/* Whose problem it is. The first three all stop the compilation, and the functions below explain them. */
typedef enum DiagnosticKind {
    DIAGNOSTIC_ERROR,
    DIAGNOSTIC_UNSUPPORTED,
    DIAGNOSTIC_LIMIT,
    DIAGNOSTIC_WARNING,
    DIAGNOSTIC_NOTE, // belongs to the nearest one before it that is no note
} DiagnosticKind;

typedef struct Diagnostic {
    DiagnosticKind kind;
    Severity severity; // an error for a warning under -Werror
    Location location;
    const char *message;
} Diagnostic;

/* Zeroed, it prints every diagnostic to stderr at once. The driver sets the first four fields. */
typedef struct Diagnostics {
    bool is_silent;           // record, and do not print
    bool no_warnings;         // -w
    bool warnings_are_errors; // -Werror
    bool is_disabled[WARNING_COUNT];

    VEC(Diagnostic) list; // all that was shown, in order
    size_t error_count;
    bool drops_notes; // the latest diagnostic was not shown, so its notes would explain nothing
    Map seen;         // each place and message so far: a mistake in a template is met once for each instantiation
} Diagnostics;

/* The NAME of -Wno-NAME. */
const char *diag_warning_name(Warning warning);

/* False if no warning has that name. */
bool diag_find_warning(const char *name, Warning *warning);

/* The program is wrong: nvcc refuses it too. */
void diag_error(Compilation *c, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The program may be right, but minicu lacks something. The message says "X is not supported". */
void diag_unsupported(Compilation *c, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The program is past one of minicu's limits. */
void diag_limit(Compilation *c, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The program is valid, and probably not what was meant. */
void diag_warning(Compilation *c, Warning warning, Span span, const char *format, ...) PRINTF_LIKE(4, 5);

/* Adds to the diagnostic before it, and is dropped if that one was: a warning that is off or in the prelude, or a
 * repeat of the same message at the same place. */
void diag_note(Compilation *c, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Errors of all three kinds so far, and warnings too under -Werror. */
size_t diag_error_count(const Compilation *c);

#endif
