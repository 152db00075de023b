/* After --expect has failed: who wrote the first wrong element, and how to follow that thread. */
#ifndef MINICU_DRIVER_MINICURUN_LAUNCH_BLAME_H
#define MINICU_DRIVER_MINICURUN_LAUNCH_BLAME_H

#include "driver/minicurun/arguments/session.h"
#include "driver/minicurun/launch/recorded.h"

/* Lines to add to the failure's message, each after a newline. The launch is made again to find out, on the CPU device
 * and with that element watched, so that a run which goes well pays nothing. */
const char *blame_wrong_element(Run *run, const Session *session, const Buffer *buffer, uint64_t index);

/* The same for a whole program, which has kept track as it ran. */
const char *blame_recorded_element(Run *run, const Recording *recording, const Buffer *buffer, uint64_t index);

#endif
