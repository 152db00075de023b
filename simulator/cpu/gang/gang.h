/* Gangs: up to eight warps of a block, which go through the kernel together.
 *
 * An interpreter pays for each instruction that it dispatches, and a gang pays once for all of its warps. It also knows
 * the form of each register's value. Most integers in a kernel are indices and addresses, which follow from the
 * thread's number (form.h). Arithmetic on those is done once, on the formula, and an access is checked by its lowest
 * and highest address. What is left for each warp is the work on the data.
 *
 *     int i = blockIdx.x * 256 + threadIdx.x;    i is 512 + t, for the thread t of block 2
 *     if (i < n)                                 i is at most 767, so all go the same way
 *         c[i] = a[i] + b[i];                    three checks; then two loads, an add and a store for each warp
 *
 * A gang is only a faster way to do what its warps would. Each warp's lanes diverge and join just as in warp.c. Where
 * the order of the warps could show, as with a fault, a call, a poll or a sum of floats, the gang breaks up into plain
 * warps, which go on from that very step. An observed launch has gangs only if its observer takes them.
 *
 * Blocks of one, two or four warps may fill a gang together, as a convoy, in which blockIdx.x is linear too. The first
 * block stands for all of them, and the others get a CpuBlock only if the gang breaks up. */
#ifndef MINICU_SIMULATOR_CPU_GANG_GANG_H
#define MINICU_SIMULATOR_CPU_GANG_GANG_H

#include "simulator/cpu/engine.h"
#include "simulator/cpu/gang/rules.h"
#include "simulator/cpu/gang/sweep.h"

enum {
    GANG_MAX_GROUPS = 16,
    GANG_TRAILS = 32,
    GANG_SPARE_SIZE = 2 * CPU_ROW_SIZE, /* of each of the rows that take results on their way to a merge */
};

/* Some of a gang's threads: a set of lanes for each warp. */
typedef struct {
    CpuLanes of __attribute__((vector_size(CPU_GANG_WARPS * sizeof(CpuLanes))));
} GangLanes;

/* Threads that wait at the start of a block for their turn. */
typedef struct {
    const CpuBasicBlock *block;
    GangLanes lanes;
} GangGroup;

/* Where an access was the last time, and how far that was from the time before. */
typedef struct {
    uint32_t address, move;
} GangTrail;

struct CpuGang {
    GangRows rows;
    uint32_t spares, frame; /* where these start in a warp's rows */
    uint32_t meeting_rank;  /* of the first group that waits, or UINT32_MAX */
    uint32_t first_thread;  /* the lowest that runs */
    uint32_t warp_count;
    uint32_t capacity;   /* the warps that it has rows for, which may be more */
    GangLanes lanes;     /* that run */
    uint32_t active;     /* the warps that have any of them */
    uint32_t span_count; /* the warps up to the last of those */
    GangLanes taken;     /* by the last branch, if the lanes went both ways; only those that run count */

    const GangStep *refused;
    const CpuBasicBlock *block;   /* where the running lanes are */
    const CpuBasicBlock *barrier; /* the block that they last waited at the end of */
    GangLanes live;
    uint32_t number, first_warp; /* in its block */
    uint32_t slices;
    uint64_t quiet_locals; /* a bit for each of the kernel's first slots that its observer has heard enough of */
    uint32_t group_count;
    GangGroup groups[GANG_MAX_GROUPS]; /* from the highest rank to the lowest */

    Form thread_index[CPU_MAX_GANGS][3];          /* %tid.x, y and z, for each place in a block that it may have */
    Form place_in_convoy;                         /* of each thread's block */
    GangTrail trails[CPU_MAX_GANGS][GANG_TRAILS]; /* likewise, and by site */
    CpuGang *next_spare;
    size_t size;      /* of its allocation */
    CpuWarp stand_in; /* plays each warp in turn, for the handlers of single warps */
};

/* What the decoder and block.c ask of gangs. */
typedef struct CpuGangOps {
    /* Gives a step its handlers. `on_rows` has its sweep, or NULL. */
    void (*equip)(GangStep *step, GangRule rule);
    /* Gives a turn to the gang that has this warp, and brings the block's sets of warps up to date. True if it has
     * only yielded. */
    bool (*run)(CpuWorker *worker, CpuBlock *block, uint32_t warp);
    /* Makes plain warps of a gang that is not running. */
    void (*break_up)(CpuGang *gang);
} CpuGangOps;

extern const CpuGangOps cpu_gang_ops_portable, cpu_gang_ops_avx2, cpu_gang_ops_avx512;

/* Which of a block's gangs has this warp. */
static inline uint32_t cpu_gang_number(const CpuLaunch *launch, uint32_t warp) {
    return warp >> __builtin_ctz(launch->gang_size);
}

/* The block's warps that a gang starts with, if it has this one. */
static inline uint32_t cpu_gang_members(const CpuLaunch *launch, uint32_t warp) {
    uint32_t first = warp & ~(launch->gang_size - 1);
    return ((1U << launch->gang_size) - 1) << first;
}

/* Takes the gang out of its block, and keeps it for another. */
static inline void cpu_gang_end(CpuGang *gang) {
    CpuWorker *worker = gang->stand_in.worker;
    CpuBlock *block = gang->stand_in.block;
    block->gangs[gang->number] = NULL;
    block->ganged &= ~cpu_gang_members(worker->launch, gang->first_warp);
    gang->next_spare = worker->spare_gangs;
    worker->spare_gangs = gang;
}

#endif
