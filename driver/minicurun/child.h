/* Other programs, run within the run's timeout: minicuc, and a program that it has built. No shell is involved. */
#ifndef MINICU_DRIVER_MINICURUN_CHILD_H
#define MINICU_DRIVER_MINICURUN_CHILD_H

#include "driver/minicurun/run.h"

/* What the child is given as its stdout, and as the file CHILD_REPORT_PATH, is collected here unless it is NULL. */
typedef struct Child {
    Words words;
    const char *path; // of the program, which words[0] only names
    Text *output, *report;
    bool has_own_timer; // it will stop itself at the timeout, and say more than we could
    bool is_transient;  // remove the program and its folder once it has started

    int exit_code, signal; // one of them is 0
    bool was_stopped;      // by the timeout or Ctrl-C
} Child;

extern const char CHILD_REPORT_PATH[];

/* False if it could not be started. */
bool child_run(Run *run, Child *child);

#endif
