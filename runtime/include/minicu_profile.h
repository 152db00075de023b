/* The part of minicu's C API that says why a kernel is slow: the profiler's counts, and occupancy on a named GPU.
 * All are counts of what a GPU would do. None is a time, and none depends on the host or its number of threads. */
#ifndef MINICU_PROFILE_H
#define MINICU_PROFILE_H

#include "minicu.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MINICU_WARP_SIZE = 32, MINICU_BANKS = 32, MINICU_BANK_BYTES = 4, MINICU_SECTOR_BYTES = 32 };

typedef enum MinicuTrafficKind {
    MINICU_TRAFFIC_GLOBAL,
    MINICU_TRAFFIC_SHARED,
    MINICU_TRAFFIC_CONSTANT,
    MINICU_TRAFFIC_TEXTURE,
    MINICU_TRAFFIC_LOCAL,
    MINICU_TRAFFIC_COUNT
} MinicuTrafficKind;

/* The use of one memory. A request is one warp's load, store or atomic. A transaction is the unit in which that
 * memory serves it: a 32-byte sector of global or local memory, a wavefront over the banks of shared memory, one
 * address of constant memory, one lane's fetch from a texture. */
typedef struct MinicuTraffic {
    uint64_t requests;
    uint64_t transactions;
    uint64_t ideal_transactions;        /* had the same bytes been laid out as well as they can be */
    uint64_t bytes_read, bytes_written; /* summed over the lanes; an atomic does both */
} MinicuTraffic;

typedef struct MinicuCounts {
    uint64_t instructions; /* PTX instructions, each counted once for a warp */
    uint64_t active_lanes; /* summed over those instructions */
    uint64_t flops;        /* summed over the lanes; a fused multiply-add is two */
    uint64_t branches;     /* conditional ones */
    uint64_t divergent_branches;
    uint64_t atomics;           /* summed over the lanes */
    uint64_t contended_atomics; /* those that wait for another lane of their warp at the same address */
    MinicuTraffic traffic[MINICU_TRAFFIC_COUNT];
    /* The caches are simulated only for a GPU model: under the options estimate and gpu-model. The first four count
     * sectors. L1's are those of loads, since all that is written goes on to L2. */
    uint64_t l1_hits, l1_misses, l2_hits, l2_misses;
    uint64_t dram_bytes_read, dram_bytes_written;
    uint64_t fp64_flops; /* of `flops` */
    uint64_t reserved[1];
} MinicuCounts;

void minicu_counts_add(MinicuCounts *sum, const MinicuCounts *more);

typedef enum MinicuRequestKind { MINICU_REQUEST_READ, MINICU_REQUEST_WRITE, MINICU_REQUEST_ATOMIC } MinicuRequestKind;

/* One request to global, shared or constant memory, lane by lane: the most wasteful that an access made. */
typedef struct MinicuRequest {
    MinicuTrafficKind memory;
    MinicuRequestKind kind;
    const char *variable; /* what the first lane touched */
    uint32_t column;
    uint32_t size;  /* bytes for each lane */
    uint32_t lanes; /* a bit for each lane that took part */
    uint32_t transactions, ideal_transactions;
    uint64_t offsets[MINICU_WARP_SIZE]; /* from a multiple of 128 bytes, so that banks and sectors are kept */
} MinicuRequest;

/* Why a line is slow, and what would help. */
typedef struct MinicuAdvice {
    const char *topic; /* "coalescing", "bank-conflict", "constant", "atomics", "divergence" or "local-memory" */
    const char *message;
    uint32_t column;
    uint64_t waste; /* the transactions, turns or branches to be saved, by which advice is ranked */
} MinicuAdvice;

typedef struct MinicuLineProfile {
    const char *file; /* the PTX file where the code has no .loc */
    uint32_t line;
    MinicuCounts counts;
    const MinicuRequest *requests;
    size_t request_count;
    const MinicuAdvice *advice;
    size_t advice_count;
    uint64_t reserved[4];
} MinicuLineProfile;

/* The sum over all launches of one kernel. */
typedef struct MinicuKernelProfile {
    const char *name;
    uint64_t launches;
    MinicuDim3 grid, block; /* of the launch with the most threads */
    uint64_t shared_bytes;  /* for a block of that launch, static and dynamic */
    MinicuCounts counts;
    const MinicuLineProfile *lines; /* those that ran, by file and line */
    size_t line_count;
    uint64_t registers;            /* for a thread of that launch: the option registers, or else an estimate */
    double estimated_milliseconds; /* these two only under the option estimate */
    const MinicuEstimate *longest; /* that of the launch that would take longest */
    uint64_t reserved[1];
} MinicuKernelProfile;

typedef struct MinicuTimeline MinicuTimeline; /* in minicu_estimate.h */

struct MinicuProfile {
    const MinicuKernelProfile *kernels; /* in the order of their first launches */
    size_t kernel_count;
    const MinicuTimeline *timeline; /* NULL without the option estimate */
};

/* What decides how many blocks a multiprocessor (SM) holds at once. */
typedef struct MinicuGpuModel {
    const char *name;
    uint32_t sm_count;
    uint32_t threads_per_sm, blocks_per_sm, threads_per_block;
    uint32_t registers_per_sm, registers_per_thread;
    uint32_t register_unit;       /* registers are handed out in multiples of this */
    uint32_t register_partitions; /* the register file's parts, each holding whole warps; 0: whole blocks */
    uint32_t shared_per_sm, shared_per_block;
    uint32_t shared_unit;     /* shared memory is handed out in multiples of this */
    uint32_t shared_reserved; /* what the system takes in each block */
} MinicuGpuModel;

/* The models that minicu knows, from index 0 until NULL. */
const MinicuGpuModel *minicu_gpu_model_at(size_t index);

/* By name, whatever its case, spaces, dashes and underscores ("rtx4090"); NULL if there is none. */
const MinicuGpuModel *minicu_gpu_model_find(const char *name);

/* The one that the option gpu-model names, or else the H100. */
const MinicuGpuModel *minicu_gpu_model_chosen(const MinicuOptions *options);

typedef enum MinicuOccupancyLimit {
    MINICU_LIMIT_THREADS,
    MINICU_LIMIT_BLOCKS,
    MINICU_LIMIT_SHARED,
    MINICU_LIMIT_REGISTERS
} MinicuOccupancyLimit;

typedef struct MinicuOccupancy {
    uint32_t blocks_per_sm; /* that fit at once; 0 if the GPU cannot launch such a block */
    uint32_t warps_per_sm, max_warps_per_sm;
    MinicuOccupancyLimit limit; /* what keeps one more block out */
} MinicuOccupancy;

/* For blocks of `threads` threads. `registers` is for each thread, and 0 leaves registers out of account. */
MinicuOccupancy minicu_occupancy(const MinicuGpuModel *model, uint32_t threads, uint64_t shared_bytes,
                                 uint32_t registers);

#ifdef __cplusplus
}
#endif

#endif
