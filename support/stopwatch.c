/* Timing the stages of a run. */
#include "support/stopwatch.h"

#include <string.h>
#include <time.h>

double stopwatch_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double now_ms(void) {
    return 1000 * stopwatch_seconds_now();
}

void stopwatch_start(Stopwatch *watch) {
    *watch = (Stopwatch){.last_ms = now_ms()};
}

void stopwatch_lap(Stopwatch *watch, const char *name) {
    size_t index = 0;
    while (index < watch->count && strcmp(watch->stages[index].name, name) != 0)
        index++;
    if (index == watch->count) {
        assert(watch->count < STOPWATCH_MAX_STAGES);
        watch->stages[watch->count++].name = name;
    }
    double now = now_ms();
    watch->stages[index].ms += now - watch->last_ms;
    watch->last_ms = now;
}
