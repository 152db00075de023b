/* Sets of a warp's lanes. To visit one: `for (CpuLanes rest = lanes; rest;) { unsigned lane = lanes_take(&rest); }` */
#ifndef MINICU_SIMULATOR_CPU_LANES_H
#define MINICU_SIMULATOR_CPU_LANES_H

#include "runtime/include/minicu_profile.h"
#include "simulator/cpu/events.h"

static inline CpuLanes lanes_only(unsigned lane) {
    return (CpuLanes)1 << lane;
}

static inline bool lanes_have(CpuLanes lanes, unsigned lane) {
    return (lanes >> lane) & 1;
}

static inline unsigned lanes_count(CpuLanes lanes) {
    return lanes == UINT32_MAX ? MINICU_WARP_SIZE : (unsigned)__builtin_popcount(lanes);
}

/* The lowest lane of a set that is not empty. */
static inline unsigned lanes_first(CpuLanes lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

/* Likewise, and removes it. */
static inline unsigned lanes_take(CpuLanes *lanes) {
    unsigned lane = lanes_first(*lanes);
    *lanes &= *lanes - 1;
    return lane;
}

#endif
