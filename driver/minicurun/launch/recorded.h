/* --expect on a whole program, which leaves a recording of each buffer (support/recording.h). A function that returns
 * false has failed the run. */
#ifndef MINICU_DRIVER_MINICURUN_LAUNCH_RECORDED_H
#define MINICU_DRIVER_MINICURUN_LAUNCH_RECORDED_H

#include "driver/minicurun/arguments/arguments.h"
#include "driver/minicurun/run.h"
#include "support/recording.h"

/* The parts of a file that has been checked. */
typedef struct Recording {
    const RecordingHead *head;
    const RecordedWrite *writes;
    const unsigned char *bytes;
    const RecordedSource *sources;
    uint64_t source_count;
} Recording;

/* Before the program runs: asks it, by the option `record`, for a recording in `folder`, which is empty. */
bool recorded_ask(Run *run, const char *folder);

/* Once it has ended: holds each recording against what was expected. */
bool recorded_check(Run *run, const char *folder);

/* Removes the folder and its files. */
void recorded_remove(Run *run, const char *folder);

#endif
