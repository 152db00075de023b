/* Reads of shared, local and global memory that nothing has written, found with one bit for each byte. */
#ifndef MINICU_SIMULATOR_CHECK_UNINIT_H
#define MINICU_SIMULATOR_CHECK_UNINIT_H

#include "simulator/check/race.h"

/* Which bytes of the stacks of a warp's lanes are written. */
typedef struct WarpStacks {
    uint32_t (*written)[MINICU_WARP_SIZE]; // [offset / 32][lane]
    uint32_t *by_all;                      // [offset / 32]: more that are, in every lane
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
    bool is_only_at_top; // each time, the bad lanes were the warp's highest, and not all of its lanes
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

/* ---- What the screen needs ---- */

void uninit_write(Allocation *allocation, uint64_t start, uint64_t end);

/* Of 64 cells of 1 << `shift` bytes each, from `start` on, those whose bytes are all written. */
uint64_t uninit_written_cells(const Allocation *allocation, int64_t start, uint32_t shift);

/* ---- What a kernel does ---- */

/* `block` is zeroed, or has ended. */
void uninit_block_begin(UninitReads *reads, BlockWrites *block);
void uninit_frame(BlockWrites *block, const CpuActor *actor, uint64_t start, uint64_t size);
void uninit_access(UninitReads *reads, BlockWrites *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access);

/* Two quick ways with a gang's access to a local variable. The first tells whether all lanes of its warps have written
 * all of it. The second serves if each warp has one address. If both return false, each warp needs uninit_access(). */
bool uninit_is_all_written(const BlockWrites *block, const CpuGangAccess *access);
bool uninit_gang_access(BlockWrites *block, const CpuGangAccess *access);

/* Adds one finding for each variable, but for those with a race: there the write was only late. */
void uninit_report(UninitReads *reads, const Races *races);

#endif
