/* What is done with the buffers after a launch: showing, checking, comparing and saving them. A function that returns
 * false has failed the run. */
#ifndef MINICU_DRIVER_MINICURUN_LAUNCH_RESULTS_H
#define MINICU_DRIVER_MINICURUN_LAUNCH_RESULTS_H

#include "driver/minicurun/arguments/session.h"
#include "driver/minicurun/launch/recorded.h"

/* results.c */

/* Prints all of a buffer, or its head and tail. */
bool results_print(Run *run, Session *session, const Buffer *buffer, const char *name);
bool results_summarize(Run *run, Session *session, const Buffer *buffer);

/* The first says before the launch whether the second can work. */
bool results_can_save(Run *run, const Arguments *arguments, const Buffer *buffer, const char *path);
bool results_save(Run *run, Session *session, const Buffer *buffer, const char *path);

/* compare.c. Each adds to the report. A difference gives the run its status, but returns true. */

bool results_expect(Run *run, Session *session, const Buffer *buffer, const char *name, const Contents *wanted);
bool results_expect_recorded(Run *run, const Recording *recording, const Buffer *buffer, const Contents *wanted);
bool results_compare(Run *run, Session *cpu, Session *gpu, const Buffer *buffer);

#endif
