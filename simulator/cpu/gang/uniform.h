/* Sweeps for when one source is uniform, so that the work on that source is done once for the whole gang. Each falls
 * back on the step's own sweep. */
#ifndef MINICU_SIMULATOR_CPU_GANG_UNIFORM_H
#define MINICU_SIMULATOR_CPU_GANG_UNIFORM_H

#include "simulator/cpu/gang/steps.h"

GangHandler CPU_VARIANT(gang_divide_rows), CPU_VARIANT(gang_take_remainders), CPU_VARIANT(gang_permute);

#endif
