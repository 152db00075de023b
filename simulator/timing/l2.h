/* L2, which all SMs share, and which stays warm from one launch or copy to the next.
 *
 * Every block's accesses count, but only those to a sample of the lines: of a large buffer one line in up to 64, which
 * stands for that many. Whether a line is still cached does not depend on which others are watched. */
#ifndef MINICU_SIMULATOR_TIMING_L2_H
#define MINICU_SIMULATOR_TIMING_L2_H

#include "simulator/timing/footprint.h"

typedef struct L2Cache L2Cache;
typedef struct L2Line L2Line;

/* An allocation, as L2 sees it. */
typedef struct {
    const Allocation *allocation;
    uint64_t first_line; // numbers its lines apart from all others', alike on every run
    unsigned shift;      // one line in 2^shift is watched
    uint64_t watched_count;
    uint64_t whole_count; // of those, how many are in the cache with all their sectors
    L2Line *lines;
    _Atomic bool is_on_host; // managed memory that the GPU has yet to fetch
    bool is_launch_queue;    // through which kernels ask minicu for launches. A GPU has no such buffer
} Buffer;

/* What one site's accesses cost beyond L2. */
typedef struct {
    uint64_t missed_sectors;
    uint64_t dram_lines; // separate visits to DRAM
    uint64_t dram_bytes_read, dram_bytes_written;
    uint64_t host_bytes_read, host_bytes_written; // of mapped memory
} L2Misses;

/* The cache lives in `arena`, but for what l2_destroy() frees. */
L2Cache *l2_create(Arena *arena, uint64_t capacity);
void l2_destroy(L2Cache *cache);

void l2_allocate(L2Cache *cache, const Allocation *allocation);
void l2_release(L2Cache *cache, const Allocation *allocation);
Buffer *l2_buffer(const L2Cache *cache, const Allocation *allocation);

/* A copy or a fill passes through the cache, and leaves its last lines there. */
void l2_transfer(L2Cache *cache, const DeviceSpan *span, const DeviceTransfer *transfer);

/* Whether all live buffers fit together. */
bool l2_holds_everything(const L2Cache *cache);

/* All reads, or all writes, of one line in one epoch. */
typedef struct {
    Buffer *buffer;
    uint64_t line; // its index among the watched ones
    uint64_t epoch;
    bool is_write;
    uint64_t time; // of the first, which `site` made
    uint32_t site;
    Words words;
} Touch;

/* One launch. It adds to `misses`, by site. */
void l2_play(L2Cache *cache, const Touch *touches, size_t count, L2Misses *misses);

/* ---- l2_log.c. Each worker notes its accesses in a log of its own. ---- */

typedef struct L2Log L2Log;

/* When an access would happen on the GPU. */
typedef struct {
    uint64_t wave, cycle;
} Moment;

L2Log *l2_log_create(const L2Cache *cache, Arena *arena, uint64_t resident_warps);

/* False if the buffer is in the cache, and nothing can push it out. */
bool l2_may_miss(const L2Log *log, const Buffer *buffer);

void l2_note(L2Log *log, Buffer *buffer, const CpuActor *actor, const CpuAccess *access, Extent extent, Moment moment);

/* Adds the contents of `other` to `log`. */
void l2_log_merge(L2Log *log, const L2Log *other);

/* Plays the log through the cache in the order of time, which uses it up. */
void l2_log_replay(L2Log *log, L2Cache *cache, L2Misses *misses);

#endif
