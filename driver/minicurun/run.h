/* One run of minicurun: its command, and the report that it is working towards. */
#ifndef MINICU_DRIVER_MINICURUN_RUN_H
#define MINICU_DRIVER_MINICURUN_RUN_H

#include "driver/minicurun/command.h"
#include "report/history.h"
#include "report/paths.h"
#include "report/report.h"

typedef struct Run {
    Arena arena;
    Command command;
    MinicuContext *context;
    Report report; // its status stays OK until something fails
    ReportPaths paths;
    VEC(ReportComparison) expected, compared;
    size_t findings_printed;
    HistoryCursors history_printed;

    const char *ptx, *ptx_name;
    size_t ptx_size;

    // For a whole program that has run.
    int program_exit_code;
    bool has_json, has_html; // the report has been written already
} Run;

/* Prints "minicurun: error: ..." and gives the report that status and message. Returns false. */
bool run_fail(Run *run, ReportStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* True for MINICU_OK. Else the run fails for the reason that minicu.h gives. */
bool run_check(Run *run, MinicuStatus status);

/* Ends the run with a finding of error rank that has no place in the source. Returns false. */
bool run_stop(Run *run, MinicuFindingKind kind, const char *message);

/* False, with a finding, once the time has run out or the user has pressed Ctrl-C. */
bool run_may_continue(Run *run);

/* Prints a line on stderr, unless the run is quiet. */
void run_say(Run *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints "note: ..." on stderr. A quiet run does too if it `is_doubt`: a file may not hold what the user thinks. */
void run_note(Run *run, bool is_doubt, const char *text);

/* Prints the findings that have not been printed. */
void run_print_findings(Run *run);

/* Each does what the command's goal asks, and returns whether all went well. */
bool list_devices(Run *run);
bool list_kernels(Run *run);
bool launch_kernel(Run *run);
bool program_build_and_run(Run *run);

#endif
