/* Where the time of a run goes, stage by stage. */
#ifndef MINICU_SUPPORT_STOPWATCH_H
#define MINICU_SUPPORT_STOPWATCH_H

#include "support/base.h"

enum { STOPWATCH_MAX_STAGES = 16 };

typedef struct Stopwatch {
    double last_ms; // when the previous stage ended
    size_t count;
    struct {
        const char *name;
        double ms;
    } stages[STOPWATCH_MAX_STAGES]; // in the order of their first laps
} Stopwatch;

/* On a clock that never goes back. */
double stopwatch_seconds_now(void);

void stopwatch_start(Stopwatch *watch);

/* Adds the time since the previous lap to the stage `name`, a string that outlives the watch. */
void stopwatch_lap(Stopwatch *watch, const char *name);

#endif
