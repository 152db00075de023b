/* mbarrier: a barrier in 64 bits of shared memory, whose layout PTX leaves open. Here it is, from the top: the parity
 * of the phase, how many have arrived in it, and how many must. So `mbarrier.init` only stores its count. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_MBARRIER_H
#define MINICU_SIMULATOR_CPU_EXECUTE_MBARRIER_H

#include "simulator/cpu/handler.h"

#include <stdbool.h>

/* The barrier after `count` arrivals. Those that drop out are not expected again. */
uint64_t cpu_mbarrier_arrive(uint64_t barrier, uint32_t count, bool drops_out);

/* Predicate, barrier, phase: whether that phase is over. The parity is bit `detail` of the last operand. */
CpuHandler cpu_phase_is_over;

#endif
