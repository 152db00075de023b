/* Asynchronous copies: a `cp.async` may write its target at any time until its thread has waited for it. */
#ifndef MINICU_SIMULATOR_CHECK_COPIES_H
#define MINICU_SIMULATOR_CHECK_COPIES_H

#include "simulator/check/order.h"

/* All are NULL until a block in this slot starts a copy. */
typedef struct BlockCopies {
    struct CopiedWord *words; // of shared memory
    struct ThreadCopies *threads;
    uint64_t *tested_at; // for each place that an mbarrier could have. Times only grow, so it is never cleared.
} BlockCopies;

/* `block` is zeroed, or has ended. */
void copies_block_begin(const CheckedLaunch *launch, BlockCopies *block);

/* Whether the instruction is one that copies_control() must hear of: a commit or a wait. */
bool copies_is_control(const PtxInstruction *instruction);
void copies_control(Order *order, BlockOrder *time, BlockCopies *block, const CpuActor *actor, CpuLanes lanes);

/* Records an access to shared memory if it is a copy's, and else checks it. False if it comes too early, which has then
 * been reported. */
bool copies_access(Order *order, BlockOrder *time, BlockCopies *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access);

#endif
