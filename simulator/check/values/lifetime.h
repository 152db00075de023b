/* Uses of a local variable whose function has returned. The device itself knows only of calls that are not inlined,
 * so minicuc -G marks where each such variable's life begins and ends (docs/ptx-metadata.md). */
#ifndef MINICU_SIMULATOR_CHECK_VALUES_LIFETIME_H
#define MINICU_SIMULATOR_CHECK_VALUES_LIFETIME_H

#include "simulator/check/launch.h"

typedef struct DeadVariable {
    uint64_t start; // in the stack
    CpuLanes lanes;
    uint32_t site; // where it died
} DeadVariable;

typedef VEC(DeadVariable) DeadVariables;

typedef struct BlockLifetimes {
    DeadVariables *warps;
    bool has_marks; // if not, none of its variables has died
} BlockLifetimes;

bool lifetime_is_mark(const PtxInstruction *instruction);

/* `block` is zeroed, or has ended. */
void lifetime_block_begin(CheckedLaunch *launch, BlockLifetimes *block);
void lifetime_frame(BlockLifetimes *block, const CpuActor *actor, uint64_t start, uint64_t size);
void lifetime_mark(CheckedLaunch *launch, BlockLifetimes *block, const CpuActor *actor, const CpuOperands *operands);

/* For an access to local memory. False if it is reported. */
bool lifetime_allows(CheckedLaunch *launch, const BlockLifetimes *block, const CpuActor *actor,
                     const CpuAccess *access);

/* Whether the variable is alive in all lanes of these warps. */
bool lifetime_is_alive(const BlockLifetimes *block, const CpuGangAccess *access);

#endif
