/* Special registers, and the other handlers that read or nudge the engine's own state. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_SPECIAL_H
#define MINICU_SIMULATOR_CPU_EXECUTE_SPECIAL_H

#include "simulator/cpu/engine.h"

/* Whether a lane reads the same value in every warp of a launch. */
bool cpu_special_is_preset(PtxSpecial special);
uint64_t cpu_preset_special(const CpuLaunch *launch, PtxSpecial special, unsigned lane);

/* Any other but %tid and %ctaid, into a 64-bit row. `detail` is the PtxSpecial. */
CpuHandler cpu_read_special;

/* Into a 64-bit row: the local address of the running frame's slot `detail`. */
CpuHandler cpu_frame_address;

/* A frame's bytes that are not whole words, at `displacement`. `detail` is as for cpu_load_lanes(). */
CpuHandler cpu_frame_get_bytes, cpu_frame_put_bytes;

CpuHandler cpu_active_mask;
CpuHandler cpu_nanosleep;

/* Orders the host thread's accesses. With `detail`, observers hear of it as a fence. */
CpuHandler cpu_fence;

#endif
