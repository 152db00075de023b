/* Registers, predicates and results that nothing has written.
 *
 * To read one is no mistake yet: compilers move, select and compute on values that a path leaves undefined, and then
 * drop them. So each lane's suspects (suspects.h) carry a taint, which is reported only where it decides something
 * that can be seen: a store, an address or a branch. */
#ifndef MINICU_SIMULATOR_CHECK_VALUES_UNSET_H
#define MINICU_SIMULATOR_CHECK_VALUES_UNSET_H

#include "simulator/check/launch.h"
#include "simulator/check/values/suspects.h"

/* How much of a value is garbage. */
typedef enum Extent {
    EXTENT_NONE,
    EXTENT_WHOLE,
    EXTENT_SHIFTED, // a piece, on its way into a larger value
    EXTENT_MASKED,  // what is left around a bit-field
} Extent;

typedef struct Taint {
    uint32_t function, name; // of the seed that it came from
    uint8_t extent;          // Extent
    bool is_computed;        // it has been through more than moves
} Taint;

typedef Taint TaintCell[MINICU_WARP_SIZE];

/* A warp's cells at each depth of calls. Lanes that are in different functions there are different lanes. */
typedef VEC(TaintCell *) WarpTaints;

typedef struct BlockTaints {
    WarpTaints *warps;
} BlockTaints;

/* All that reached something from one seed. */
typedef struct UnsetUse {
    Taint seed;
    MinicuFinding finding;
} UnsetUse;

typedef struct UnsetUses {
    CheckedLaunch *launch;
    const Suspects *suspects;
    VEC(UnsetUse) found;
} UnsetUses;

/* `block` is zeroed, or has ended. */
void unset_block_begin(UnsetUses *uses, BlockTaints *block);

/* For an instruction that suspects_concern(). Returns NULL, or the fault that stops the warp. */
const CpuStop *unset_execute(UnsetUses *uses, BlockTaints *block, const CpuActor *actor, const CpuOperands *operands);

/* Whether the lane's operand of the actor's instruction is garbage. */
bool unset_is_tainted(UnsetUses *uses, BlockTaints *block, const CpuActor *actor, const CpuOperands *operands,
                      unsigned index, unsigned lane);

void unset_report(UnsetUses *uses);

#endif
