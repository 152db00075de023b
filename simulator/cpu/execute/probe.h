/* The step that raises the `operands` event, before an instruction for which an observer has asked. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_PROBE_H
#define MINICU_SIMULATOR_CPU_EXECUTE_PROBE_H

#include "simulator/cpu/events.h"

enum { CPU_PROBE_GUARD = CPU_MAX_PROBED };

/* Operands: those of the instruction, then its guard. `detail` has a bit for each that is 64 bits wide. */
CpuHandler cpu_probe;

/* The same for the `result` event, after the instruction. Operand 0 is the register that it wrote. */
CpuHandler cpu_probe_result;

#endif
