/* The findings that the CPU device makes by itself. Each worker keeps its own until the launch ends. */
#ifndef MINICU_SIMULATOR_CPU_FAULTS_FAULT_H
#define MINICU_SIMULATOR_CPU_FAULTS_FAULT_H

#include "simulator/cpu/engine.h"

/* After a fault, this many more blocks still run, so that its count does not depend on which worker was ahead. */
enum { CPU_BLOCKS_AFTER_FAULT = 1024 };

static inline bool cpu_is_block_wanted(const CpuLaunch *launch, uint64_t number) {
    uint64_t first_faulty = atomic_load_explicit(&launch->first_faulty_block, memory_order_relaxed);
    return number < launch->block_count && (number <= first_faulty || number - first_faulty <= CPU_BLOCKS_AFTER_FAULT);
}

/* ---- fault.c ---- */

/* Where to say that `site` is, when it runs in `frame`. */
MinicuPlace cpu_fault_place(const CpuLaunch *launch, const CpuFrame *frame, uint32_t site);

/* Records a finding for the caller to word, which is valid until the next. If this block has one of that kind at that
 * place already, it only counts, and returns NULL. A `status` of MINICU_OK lets the kernel go on. */
MinicuFinding *cpu_record(CpuWorker *worker, uint64_t block, MinicuStatus status, MinicuFindingKind kind,
                          MinicuPlace place, uint64_t count);

/* As cpu_record(), for lanes whose mistake ends their warp. `*message` starts with the name of the first of them. */
MinicuFinding *cpu_fault(CpuWarp *warp, uint32_t site, CpuLanes lanes, MinicuFindingKind kind, Text *message);

/* The same, where the rest of the message is a format. */
MinicuFinding *cpu_fault_printf(CpuWarp *warp, uint32_t site, CpuLanes lanes, MinicuFindingKind kind,
                                const char *format, ...) PRINTF_LIKE(5, 6);

/* Stops the launch, as the threads in flight need more than max-memory allows. */
void cpu_fault_memory(CpuWorker *worker, uint64_t block);

/* Asks all workers to stop. The first reason stands. */
void cpu_stop(CpuLaunch *launch, MinicuStatus reason);

/* Hands the workers' findings to core, and returns the launch's status. */
MinicuStatus cpu_report_faults(CpuLaunch *launch);

/* ---- bad_access.c ---- */

typedef struct {
    uint32_t site;
    CpuLanes lanes;
    CpuAccessKind kind;
    PtxSpace space;
    uint64_t address; /* the first lane's */
    uint32_t size;
} CpuBadAccess;

void cpu_fault_access(CpuWarp *warp, const CpuBadAccess *access);

/* An explanation, if `index` looks like a small negative number that was taken as unsigned; else NULL. */
const char *cpu_wrapped_index_help(Arena *arena, int64_t index);

/* ---- failure.c: the group has called one of the functions by which a kernel gives up ---- */

void cpu_fault_trap(CpuWarp *warp, const CpuGroup *group);
void cpu_fault_assertion(CpuWarp *warp, const CpuGroup *group);
void cpu_fault_subscript(CpuWarp *warp, const CpuGroup *group);

/* ---- stuck.c: findings that say where all of a block's threads are ---- */

void cpu_fault_deadlock(CpuWorker *worker, CpuBlock *block);
void cpu_fault_grid_deadlock(CpuWorker *worker, CpuBlock *block);

/* For a launch that has been stopped from outside. `block` is NULL if none was running. */
void cpu_fault_stopped(CpuWorker *worker, CpuBlock *block);

/* ---- describe.c, beside what events.h lists ---- */

static inline uint64_t cpu_distance(uint64_t a, uint64_t b) {
    return a - b < b - a ? a - b : b - a;
}

/* The kernel's parameter whose value is a pointer and lies closest to `address`, or NULL. */
const MinicuParameter *cpu_nearest_parameter(const CpuLaunchEvent *launch, uint64_t address, uint64_t *value);

/* Adds "c has 1000 elements", or "tile has 16 rows". `size` is that of an access to it. */
void cpu_describe_extent(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region, uint32_t size);

#endif
