/* Reads of shared, local and global memory that nothing has written, found with one bit for each byte. */
#ifndef MINICU_CHECK_UNINIT_H
#define MINICU_CHECK_UNINIT_H

#include "runtime/check/race.h"

/* Which bytes of the stacks of a warp's lanes are written. */
typedef struct WarpStacks {
    uint32_t (*written)[MINICU_WARP_SIZE]; // [offset / 32][lane]
    size_t capacity;
} WarpStacks;

typedef struct BlockWrites {
    uint32_t *shared;
    WarpStacks *warps;
} BlockWrites;

/* The bad reads of one region by one access in the code, with the first as their example. */
typedef struct UninitRead {
    const AccessSite *site;
    CpuRegion region;
    uint64_t offset, block, count;
    uint32_t size, thread;
    bool is_reported;
} UninitRead;

typedef struct UninitReads {
    CheckedLaunch *launch;
    VEC(UninitRead) found;
} UninitReads;

/* ---- What the host does. If there is no room for its bits, an allocation counts as written. ---- */

void uninit_allocate(Allocation *allocation);
void uninit_release(Allocation *allocation);
void uninit_fill(const DeviceTransfer *transfer);
void uninit_copy(const DeviceTransfer *transfer);

/* ---- What a kernel does ---- */

/* `block` is zeroed, or has ended. */
void uninit_block_begin(UninitReads *reads, BlockWrites *block);
void uninit_frame(BlockWrites *block, const CpuActor *actor, uint64_t start, uint64_t size);
void uninit_access(UninitReads *reads, BlockWrites *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access);

/* Adds one finding for each variable, but for those with a race: there the write was only late. */
void uninit_report(UninitReads *reads, const Races *races);

#endif
