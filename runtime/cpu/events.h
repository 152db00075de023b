/* What the CPU device tells its observers, the checker and the profiler, and what they may ask of it.
 *
 * An event is about one warp. What it points to lives only during the call, but for the launch, its sites and its
 * regions outside LOCAL, which live until launch_end returns. Observers add findings with context_report().
 *
 * The device itself reports bad addresses, deadlocks, threads at different barriers and lanes outside their own mask.
 * A bad access raises no event, and its block then passes no more barriers. */
#ifndef MINICU_RUNTIME_CPU_EVENTS_H
#define MINICU_RUNTIME_CPU_EVENTS_H

#include "runtime/core/device.h"
#include "runtime/cpu/handler.h"
#include "runtime/ptx/ptx.h"
#include "support/text.h"

/* A PTX instruction of the kernel, or of a function that it may call. Events name a site by its index. */
typedef struct CpuSite {
    const PtxInstruction *instruction;
    const PtxFunction *function;
    MinicuPlace place;  /* in the source, outside the toolkit's headers if it was inlined; failing that, in the PTX */
    bool is_in_toolkit; /* `place` is in such a header all the same, so the call that led here would say more */
} CpuSite;

/* A stretch of memory that has bounds of its own: an allocation, a variable, or all of dynamic shared memory. */
typedef struct CpuRegion {
    PtxSpace space; /* GLOBAL, CONST, SHARED, LOCAL, or PARAM for the kernel's parameters */
    uint64_t size;
    /* GLOBAL and CONST: the generic address. SHARED: where it starts in the block's `shared_size` bytes, which also
     * gives its banks. LOCAL: where it starts in the thread's stack. */
    uint64_t start;
    Allocation *allocation;      /* GLOBAL and CONST */
    const PtxVariable *variable; /* SHARED, LOCAL and PARAM */
} CpuRegion;

typedef struct CpuLaunchEvent {
    MinicuContext *context;
    const DeviceLaunch *request; /* the module, the kernel's signature, the grid and the block */
    const PtxModule *ptx;
    const PtxFunction *kernel;
    const CpuSite *sites;
    uint32_t site_count;
    uint32_t shared_size;  /* a block's, static and dynamic together */
    uint32_t worker_count; /* events come from workers 0 to worker_count - 1, each of which is one host thread */
} CpuLaunchEvent;

/* Who does something, and where. A thread's index in its block is 32 * warp + lane. */
typedef struct CpuActor {
    uint64_t block; /* x + grid.x * (y + grid.y * z) */
    uint32_t worker;
    uint32_t slot; /* tells apart a worker's running blocks: counts from 0, and is reused after block_end */
    uint32_t warp;
    CpuLanes lanes;
    uint32_t site;
    uint32_t users_site; /* the same, or the user's call if the site is in the toolkit; not for `instructions` */
} CpuActor;

typedef enum { CPU_LOAD, CPU_STORE, CPU_ATOMIC, CPU_TEXTURE } CpuAccessKind;

/* Lanes that touch one region. An instruction whose lanes touch several raises an event for each. The event comes
 * after the bounds are checked, and before memory changes. A call's parameters and results raise none. */
typedef struct CpuAccess {
    CpuAccessKind kind;
    uint32_t size; /* bytes for each lane: a power of two up to 32, to which each address is aligned */
    const CpuRegion *region;
    uint64_t origin;       /* lane i touches the region at byte origin + delta[i], wrapping around */
    const uint32_t *delta; /* meaningless for lanes that take no part */
    /* Counts up for each worker. Accesses of the same pattern have the same lanes, region, size and delta, so what was
     * worked out for one may serve for the next. An unrolled loop has few patterns, and goes from one to another. */
    uint64_t pattern;
    bool is_continuation;      /* more lanes of the instruction that raised the last event */
    const unsigned char *old;  /* the region's bytes; NULL in LOCAL */
    const unsigned char *data; /* CPU_STORE outside LOCAL: lane i stores the `size` bytes at data + i * size */
} CpuAccess;

static inline uint64_t cpu_access_offset(const CpuAccess *access, unsigned lane) {
    return access->origin + access->delta[lane];
}

/* A bar.warp.sync, shfl, vote, match or redux that all of its lanes have reached. Each set of lanes with one member
 * mask raises an event of its own, as the actor's lanes. */
typedef struct CpuWarpSync {
    CpuLanes members;      /* the mask as written, which may also name lanes that have exited or never were */
    const uint8_t *source; /* shfl: the lane that each lane reads; else NULL */
} CpuWarpSync;

typedef struct CpuObserver CpuObserver;

/* The first member of an observer's own struct. Any callback may be NULL, and then costs nothing. */
struct CpuObserver {
    bool is_ordered; /* asks for one worker, and so for blocks in one fixed, fair order */
    void (*destroy)(CpuObserver *self);

    /* Memory, between launches. A new allocation counts as written only if `fill` says so, as it does for variables. */
    void (*allocate)(CpuObserver *self, Allocation *allocation);
    void (*release)(CpuObserver *self, Allocation *allocation);
    void (*copy)(CpuObserver *self, const DeviceTransfer *transfer);
    void (*fill)(CpuObserver *self, const DeviceTransfer *transfer);

    /* These two come from the launching thread, while no worker runs. */
    void (*launch_begin)(CpuObserver *self, const CpuLaunchEvent *launch);
    void (*launch_end)(CpuObserver *self, const CpuLaunchEvent *launch);

    /* Only `block`, `worker` and `slot` mean anything. Each block that begins also ends, perhaps unfinished. */
    void (*block_begin)(CpuObserver *self, const CpuActor *actor);
    void (*block_end)(CpuObserver *self, const CpuActor *actor, bool is_finished);

    /* The lanes are about to execute `count` sites in a row, from actor->site on; guards may still turn some off. */
    void (*instructions)(CpuObserver *self, const CpuActor *actor, uint32_t count);
    /* A guarded `bra`, or a brx.idx, for which `taken` are those that go where the first lane goes. */
    void (*branch)(CpuObserver *self, const CpuActor *actor, CpuLanes taken);
    void (*access)(CpuObserver *self, const CpuActor *actor, const CpuAccess *access);
    /* For an observer that only counts. If all have this, an access like its site's last may raise no event: one with
     * the same lanes and space, and all addresses moved by one multiple of 32 bytes (of 4, in shared memory). They are
     * told here instead, before the site's next event. Only `worker` and `site` mean anything. */
    void (*repeat)(CpuObserver *self, const CpuActor *actor, uint64_t count);
    void (*fence)(CpuObserver *self, const CpuActor *actor);
    void (*warp_sync)(CpuObserver *self, const CpuActor *actor, const CpuWarpSync *sync);
    /* The site's mode says whether the lanes wait. A release lets go all that arrived since the last one. */
    void (*barrier_arrive)(CpuObserver *self, const CpuActor *actor, uint32_t barrier);
    void (*barrier_release)(CpuObserver *self, const CpuActor *actor, uint32_t barrier);
    /* The lanes start the kernel, or call a function from the site, whose local variables take these bytes of their
     * stacks. */
    void (*frame)(CpuObserver *self, const CpuActor *actor, uint64_t start, uint64_t size);
    void (*exit)(CpuObserver *self, const CpuActor *actor);
};

/* ---- What runtime/check supplies. The device makes each once, if its option is set. ---- */

CpuObserver *checker_create(MinicuContext *context);
CpuObserver *profiler_create(MinicuContext *context);
const MinicuProfile *profiler_result(CpuObserver *profiler);

/* ---- The source's terms ---- */

/* Adds "thread (7,0,0)", and " of block (31,0,0)" if the grid has several. `thread` is its index in the block. */
void cpu_describe_thread(Text *out, const CpuLaunchEvent *launch, uint64_t block, uint32_t thread);

/* Adds the region's name: "tile", or "the 4000-byte buffer allocated at add.cu:12" where it has none. */
void cpu_describe_region(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region);

/* Adds the name of the `size` bytes at `offset`: "tile[3][4]", "bodies[2].x", or "byte 12 of ...". */
void cpu_describe_element(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region, int64_t offset,
                          uint32_t size);

#endif
