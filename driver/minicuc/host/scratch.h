/* A private folder for a build's intermediate files, and the commands that work in it. However minicuc ends, the
 * folder is removed. There is one in a process, as signals are. */
#ifndef MINICU_DRIVER_MINICUC_HOST_SCRATCH_H
#define MINICU_DRIVER_MINICUC_HOST_SCRATCH_H

#include "driver/minicuc/session.h"

/* Each function that returns an ExitCode has printed the cause of a failure. */
ExitCode scratch_open(Session *session);
void scratch_close(void);

/* The path of the file `name` in the folder. */
const char *scratch_path(Arena *arena, const char *name);

ExitCode scratch_write(Session *session, const char *path, const Text *text);
ExitCode scratch_read(Session *session, const char *path, Text *text);

/* Starts a command, with no shell, and collects what it prints. One runs at a time. */
ExitCode scratch_start(Session *session, const Words *command);

/* Waits for it: EXIT_PROGRAM if it failed, with nothing printed. `messages` gets its output. */
ExitCode scratch_finish(Session *session, Text *messages);

/* Stops it, if it still runs. */
void scratch_stop(void);

#endif
