/* Finds the user's line that leads to a kernel of Thrust or CUB, so that an error in its instance can be shown there.
 * Only the host compiler knows that, and its assembly tells: who names each function, and at which line. */
#ifndef MINICU_DRIVER_MINICUC_HOST_CALLERS_H
#define MINICU_DRIVER_MINICUC_HOST_CALLERS_H

#include "driver/minicuc/host/rewriter/unit.h"

typedef struct Callers {
    Map uses; // a function's symbol -> the first Use of it
} Callers;

/* The name of the function that this line of assembly starts, or NULL. */
const char *callers_read_label(Arena *arena, const char *line);

Callers callers_read(const HostUnit *unit, const char *assembly);

/* A line of the user's from which `symbol` is reached, or NULL. */
const HostPlace *callers_find_user(const Callers *callers, const char *symbol);

#endif
