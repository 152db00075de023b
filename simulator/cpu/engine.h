/* The state of a running launch, from the top down: workers run blocks, blocks run warps, and a warp runs groups of
 * its lanes through basic blocks. Where they can, several warps run as one gang: see gang/gang.h. */
#ifndef MINICU_SIMULATOR_CPU_ENGINE_H
#define MINICU_SIMULATOR_CPU_ENGINE_H

#include "simulator/cpu/program.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    CPU_BARRIERS = 16,
    CPU_CACHE_LINE = 64,
    CPU_SLICE_STEPS = 1 << 16, /* warp instructions, after which a warp or a block lets the others run */
    /* A loop that does not seem to wait may take this many slices before the lanes that have left it go on alone. */
    CPU_SLICES_BEFORE_YIELD = 16,
    CPU_RECENT_REGIONS = 64,
    CPU_MAX_GANGS = CPU_MAX_WARPS / CPU_GANG_WARPS, /* of a block */
};

typedef struct CpuLaunch CpuLaunch;
typedef struct CpuWorker CpuWorker;
typedef struct CpuBlock CpuBlock;
typedef struct CpuFrame CpuFrame;

/* One call of a function, by the lanes that made it together. */
struct CpuFrame {
    CpuFrame *caller;        /* NULL for the kernel's */
    CpuFrame *older, *newer; /* in the warp's list of all its frames but the kernel's */
    const CpuRoutine *routine;
    const CpuBasicBlock *call; /* the caller's block that ends in the call */
    CpuLanes lanes;            /* that have not yet left it */
    uint32_t depth;
    uint32_t first_slot, stack_start; /* of its variables in local space, and in the thread's stack */
    size_t size;                      /* of this allocation */
    unsigned char *memory;            /* a row for each word, as on a GPU; see cpu_local_byte() */
    unsigned char *saved_rows;        /* the registers of the call that this one recurses on, or NULL */
};

static inline unsigned char *cpu_local_byte(unsigned char *memory, uint64_t offset, unsigned lane) {
    return memory + offset / 4 * CPU_ROW_SIZE + lane * 4 + offset % 4;
}

typedef enum {
    CPU_GROUP_READY,
    CPU_GROUP_YIELDED,       /* it has had its turn, and runs again when the others have had theirs */
    CPU_GROUP_AT_BARRIER,    /* at the end of its block, like the next */
    CPU_GROUP_AT_COLLECTIVE, /* for the other lanes of its member mask */
} CpuGroupState;

/* Lanes that are at the same place, within the same calls. */
typedef struct {
    const CpuBasicBlock *block;
    CpuFrame *frame;
    CpuLanes lanes;
    CpuGroupState state;
} CpuGroup;

struct CpuWarp {
    /* What handlers read. */
    CpuLanes lanes;     /* that execute the current instruction */
    CpuLanes unguarded; /* the running group's, while a guard narrows `lanes` */
    bool has_faulted;
    bool has_polled; /* since the last backward branch */
    uint32_t index;
    CpuFrame *frame;
    CpuWorker *worker;
    CpuBlock *block;
    const CpuLaunch *launch;
    unsigned char *rows;

    CpuLanes live;
    int32_t fuel; /* the steps left of its slice */
    uint32_t slices;
    uint64_t polled, polled_before; /* hashes of what this and the previous turn of a loop read while polling */
    CpuWarp *next_spare;
    CpuFrame kernel_frame;
    CpuFrame *newest_frame;
    CpuBasicBlock rest; /* what was left of the block in which its gang broke up */
    uint32_t group_count;
    CpuGroup groups[CPU_WARP_SIZE]; /* all but the one that is running */
};

typedef struct {
    const CpuBasicBlock *plain_block;  /* where a warp may arrive with nothing to check or to tell; or NULL */
    uint32_t arrivals;                 /* of warps */
    uint32_t waiting;                  /* a bit for each warp */
    uint32_t expected;                 /* warps; 0 for all */
    uint32_t votes, voters;            /* for bar.red */
    uint32_t site, users_site, thread; /* of the first arrival */
} CpuBarrier;

/* Sets of warps have a bit for each. A warp gets its registers when it first runs, and gives them back when it ends,
 * so the warps of a kernel with no barrier all use the same ones. */
struct CpuBlock {
    uint64_t number;
    uint32_t index[3];
    uint32_t slot;
    uint32_t convoy; /* the blocks that it stands for, from itself on; its sets have the warps of them all */
    uint32_t live, ready;
    uint32_t ganged; /* those that run in gangs, and so have no CpuWarp */
    uint32_t barriers_in_use;
    bool has_faulted;
    unsigned char *shared;
    CpuBlock *next;
    CpuWarp *warps[CPU_MAX_WARPS];
    CpuGang *gangs[CPU_MAX_GANGS];
    CpuBarrier barriers[CPU_BARRIERS];
};

/* A finding, kept until the launch ends so that all come out in the order of their blocks. */
typedef struct {
    uint64_t block;
    size_t sequence;
    MinicuStatus status; /* MINICU_OK if the kernel goes on */
    MinicuFinding finding;
} CpuFault;

/* A stretch of a worker's `output` that one block printed. */
typedef struct {
    uint64_t block;
    size_t start, length;
    const Text *output;
} CpuPrinted;

/* The allocation that a site touched last. */
typedef struct {
    uint64_t start, size;
    unsigned char *host;
    const CpuRegion *region;
    bool is_constant;
    bool may_count_later; /* see counting.h */
} CpuRecent;

/* What a site's last access was like, and how many more like it the observers have yet to hear of. */
typedef struct {
    uint64_t form, gap;
    uint64_t count;
} CpuRepeat;

/* One host thread's part of a launch. */
struct CpuWorker {
    CpuLaunch *launch;
    uint32_t index;
    pthread_t thread;
    Arena arena;

    CpuBlock *resident; /* the blocks that it has begun, oldest first */
    uint32_t resident_count, slot_count;
    uint64_t next_block, end_block; /* those that it has claimed and not begun */
    CpuBlock *spare_blocks;
    CpuWarp *spare_warps;
    CpuGang *spare_gangs;
    uint64_t memory_left; /* of what it has drawn from the launch's */

    uint64_t steps, steps_reported;
    uint64_t effort; /* since its last report, beside the steps: clearing a row of a frame is about as much as one */
    uint64_t blocks_done, blocks_reported;
    uint64_t convoy_setbacks; /* the accesses of its convoys that a lone block might have done more cheaply */
    uint64_t clock_reads;
    uint64_t patterns;
    CpuRepeat *repeats;            /* by site; NULL unless the observers only count */
    bool tells_global_addresses;   /* even so */
    bool has_spun, has_progressed; /* in this pass over its blocks */

    VEC(CpuFault) faults;
    Text output;
    Text format, string; /* scratch for printf */
    VEC(CpuPrinted) printed;
    struct CpuCounters *counters;
    CpuRecent recent[2 * CPU_RECENT_REGIONS]; /* those of atomics come second */
};

struct CpuLaunch {
    CpuLaunchEvent event;
    Arena arena;
    const CpuDevice *device;
    const CpuMachine *machine;
    const CpuProgram *program;
    CpuObservers observers;
    unsigned char *parameters;
    CpuRegion *shared; /* by slot */
    uint32_t shared_count;
    uint32_t thread_count, warp_count; /* of a block */
    uint32_t gang_size;                /* in warps: a power of two, or 0 for no gangs */
    uint32_t convoy_size;              /* in blocks: a power of two, which is 1 for no convoys */
    uint32_t *thread_index[3];         /* %tid.x, y and z of each thread */
    uint64_t block_count;
    uint64_t max_steps;
    double start_time;
    CpuWorker **workers;
    uint32_t worker_count; /* that have started */
    bool is_parallel;

    /* What the workers change. */
    _Alignas(CPU_CACHE_LINE) _Atomic uint64_t next_block;
    _Atomic uint64_t blocks_done, steps;
    _Atomic int64_t memory_left, output_left;
    _Atomic uint32_t extra_blocks; /* resident beside each worker's first */
    _Alignas(CPU_CACHE_LINE) _Atomic uint64_t first_faulty_block;
    _Atomic MinicuStatus stop;
    _Atomic bool heap_was_full; /* so some malloc gave a null pointer */
};

/* The lanes that a block's warp starts with. */
static inline CpuLanes cpu_lanes_of_warp(const CpuLaunch *launch, uint32_t warp) {
    uint32_t threads = launch->thread_count - warp * CPU_WARP_SIZE;
    return threads < CPU_WARP_SIZE ? (1U << threads) - 1 : CPU_ALL_LANES;
}

/* The site to blame for `site`, when it runs in `frame`: the user's call, if it is in the toolkit. */
static inline uint32_t cpu_users_site(const CpuLaunch *launch, const CpuFrame *frame, uint32_t site) {
    for (; frame->caller && launch->event.sites[site].is_in_toolkit; frame = frame->caller)
        site = frame->call->last->site;
    return site;
}

/* For lanes in the warp's current frame. */
static inline CpuActor cpu_actor(const CpuWarp *warp, CpuLanes lanes, uint32_t site) {
    return (CpuActor){.block = warp->block->number,
                      .worker = warp->worker->index,
                      .slot = warp->block->slot,
                      .warp = warp->index,
                      .lanes = lanes,
                      .site = site,
                      .users_site = cpu_users_site(warp->launch, warp->frame, site)};
}

static inline const PtxInstruction *cpu_instruction_at(const CpuLaunch *launch, uint32_t site) {
    return launch->event.sites[site].instruction;
}

/* Operand `index` of the instruction that ends `block`. */
static inline LaneU32 *cpu_exit_operand(const CpuWarp *warp, const CpuBasicBlock *block, unsigned index) {
    return (LaneU32 *)(warp->rows + block->last->operand[index]);
}

/* ---- worker.c ---- */

/* Runs blocks until the grid has none left, or the launch must stop. Worker 0 starts the others. */
void cpu_worker_run(CpuWorker *worker);

/* Now and then, adds the worker's counts to the launch's and looks for a reason to stop. False if it must. */
bool cpu_worker_may_go_on(CpuWorker *worker);

CpuWorker *cpu_worker_create(CpuLaunch *launch, uint32_t index);

/* Memory that counts against max-memory, aligned to a cache line and not zeroed. NULL if there is none. */
void *cpu_worker_allocate(CpuWorker *worker, size_t size);
void cpu_worker_free(CpuWorker *worker, void *memory, size_t size);

/* ---- block.c ---- */

/* NULL, with a finding, if there is no memory for it. Of the `available` blocks from `number` on, it may take a convoy.
 */
CpuBlock *cpu_block_begin(CpuWorker *worker, uint64_t number, uint64_t available);

/* Makes the other blocks of a convoy resident, in order after the first, each with its own share of the live warps. If
 * there is no memory for one, the launch stops, and the list ends before it. */
void cpu_block_split_convoy(CpuWorker *worker, CpuBlock *first);

/* Gives the block a turn. False once there is nothing more for it to do. */
bool cpu_block_run(CpuWorker *worker, CpuBlock *block);
void cpu_block_end(CpuWorker *worker, CpuBlock *block);

/* Makes plain warps of all of its gangs, for a finding that says where each thread is. */
void cpu_block_break_up_gangs(const CpuWorker *worker, CpuBlock *block);
void cpu_block_free_spares(CpuWorker *worker);

/* ---- barrier.c ---- */

/* For a warp none of whose groups can run: if they all wait at one barrier, the warp arrives there. */
void cpu_barrier_arrive(CpuWarp *warp);

/* Whether a gang may wait at the __syncthreads() that ends `code`: all that wait already must be there too. */
static inline bool cpu_barrier_admits_gang(const CpuBlock *block, const CpuBasicBlock *code) {
    return !(block->barriers_in_use & 1) || block->barriers[0].plain_block == code;
}

/* The gang's live `warps` arrive there. `thread` is the first of their threads. A review must follow. */
void cpu_barrier_arrive_gang(CpuBlock *block, const CpuBasicBlock *code, uint32_t warps, uint32_t thread);

/* After a warp has ended: releases the barriers that waited only for it. */
void cpu_barrier_review(CpuWorker *worker, CpuBlock *block);

/* ---- warp.c ---- */

typedef enum { CPU_WARP_DONE, CPU_WARP_YIELDED, CPU_WARP_WAITING, CPU_WARP_FAULTED } CpuWarpOutcome;

CpuWarpOutcome cpu_warp_run(CpuWarp *warp);

/* Adds the lanes to the warp's groups. */
void cpu_warp_park(CpuWarp *warp, const CpuBasicBlock *block, CpuFrame *frame, CpuLanes lanes, CpuGroupState state);

/* ---- warp_state.c ---- */

/* Starts warp `index` of `block`. NULL, with a finding, if there is no memory for it. */
CpuWarp *cpu_warp_begin(CpuWorker *worker, CpuBlock *block, uint32_t index);
void cpu_warp_end(CpuWarp *warp);

uint64_t cpu_preset_value(const CpuLaunch *launch, const CpuPreset *preset, unsigned lane);
void cpu_fill_preset(const CpuLaunch *launch, const CpuPreset *preset, unsigned char *row);
void cpu_warp_free_spares(CpuWorker *worker);

/* ---- collective.c ---- */

/* The group has reached a shfl or its kin. True if it needed no other lanes, and so has executed it. */
bool cpu_collective_try(CpuWarp *warp, const CpuGroup *group);

/* Executes each collective that all of its live members wait at, and lets them go on. */
void cpu_collective_review(CpuWarp *warp);

/* ---- call.c. The first two park the lanes where they go on. ---- */

void cpu_call(CpuWarp *warp, const CpuGroup *group);
void cpu_return(CpuWarp *warp, const CpuGroup *group);

/* The group's lanes leave all of their frames. */
void cpu_unwind(CpuWarp *warp, const CpuGroup *group);

/* For a warp that ends with calls unfinished. */
void cpu_free_frames(CpuWarp *warp);

/* A lane's value of up to 8 bytes in a frame. */
uint64_t cpu_frame_read(const CpuFrame *frame, CpuSlice slice, unsigned lane);
void cpu_frame_write(const CpuFrame *frame, CpuSlice slice, unsigned lane, uint64_t value);

/* ---- observe.c: before and after a worker runs ---- */

void cpu_observe_begin(CpuWorker *worker);
void cpu_observe_end(CpuWorker *worker);

/* Before an access that is told in another way: the site's next one repeats nothing. */
void cpu_observe_interrupt(CpuWorker *worker, uint32_t site);

/* ---- heap/calls.c. Each parks the lanes where they go on, unless they fault. ---- */

void cpu_call_malloc(CpuWarp *warp, const CpuGroup *group);
void cpu_call_free(CpuWarp *warp, const CpuGroup *group);

/* ---- printf.c ---- */

void cpu_printf(CpuWarp *warp, const CpuGroup *group);

/* Hands the workers' output to core, in the order of the blocks. Returns its size. */
uint64_t cpu_flush_output(CpuLaunch *launch);

#endif
