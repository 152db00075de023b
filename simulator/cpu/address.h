/* The addresses that a kernel sees. None of them is a host pointer, but for managed and mapped memory.
 *
 * Global and constant memory lie in a range that is reserved, so that the host cannot read it (see space.h). Shared,
 * local and parameter space each have 32-bit addresses, and a window of generic addresses above any that a process is
 * given. Each variable has a slot of such a space to itself, so that an overrun cannot land in a neighbour. */
#ifndef MINICU_SIMULATOR_CPU_ADDRESS_H
#define MINICU_SIMULATOR_CPU_ADDRESS_H

#include "ptx/instruction.h"

#define CPU_WINDOW_SIZE (UINT64_C(1) << 32)
#define CPU_SHARED_WINDOW (UINT64_C(1) << 52)
#define CPU_LOCAL_WINDOW (CPU_SHARED_WINDOW + CPU_WINDOW_SIZE)
#define CPU_PARAM_WINDOW (CPU_LOCAL_WINDOW + CPU_WINDOW_SIZE)
#define CPU_FUNCTION_WINDOW (CPU_PARAM_WINDOW + CPU_WINDOW_SIZE) /* plus the function's index in its module */

enum {
    CPU_SLOT_SIZE = 1 << 20,
    CPU_SLOT_MARGIN = 1 << 18, /* before the variable, so that an underrun is still put down to it */
    CPU_MAX_SLOTS = 4095,      /* address 0 belongs to none */
    CPU_BANK_PERIOD = 256,     /* a shared variable's address and its place in the block agree modulo this */
};

static inline uint32_t cpu_slot_address(uint32_t slot) {
    return (slot + 1) * CPU_SLOT_SIZE + CPU_SLOT_MARGIN;
}

/* Past every valid slot for an address near 0. */
static inline uint32_t cpu_slot_of(uint32_t address) {
    return address / CPU_SLOT_SIZE - 1;
}

#endif
