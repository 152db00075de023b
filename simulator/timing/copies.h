/* How long warps wait for asynchronous copies. */
#ifndef MINICU_SIMULATOR_TIMING_COPIES_H
#define MINICU_SIMULATOR_TIMING_COPIES_H

#include "simulator/timing/demand.h"

/* `stalls` has the cycles of all warps at each site, as if copies took no time. This adds those of the waits for them.
 * `waits` is by site too. */
void copies_add_waits(const Observed *observed, const Wait *waits, double *stalls);

#endif
