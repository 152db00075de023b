/* What the CPU device tells its observers, such as the checker and the profiler, and what they may ask of it.
 *
 * An event is about one warp. What it points to lives only during the call, but for the launch, its sites and its
 * regions outside LOCAL, which live until launch_end returns. Observers add findings with context_report().
 *
 * The device itself reports bad addresses, deadlocks, threads at different barriers and lanes outside their own mask.
 * A bad access raises no event, and its block then passes no more barriers. */
#ifndef MINICU_SIMULATOR_CPU_EVENTS_H
#define MINICU_SIMULATOR_CPU_EVENTS_H

#include "ptx/ptx.h"
#include "runtime/core/device.h"
#include "simulator/cpu/handler.h"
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
    bool may_repeat;       /* it has one observer and no heap, so all that a run leaves behind is what it stores */
} CpuLaunchEvent;

/* Any worker may call this, if its observer will then want the launch repeated. The workers soon stop. */
void cpu_launch_abandon(const CpuLaunchEvent *launch);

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

enum { CPU_LANE_BITS = 5 }; /* of a lane's number */

/* Lanes that touch one region. An instruction whose lanes touch several raises an event for each. The event comes
 * after the bounds are checked, and before memory changes. A call's parameters and results raise none. */
typedef struct CpuAccess {
    CpuAccessKind kind;
    uint32_t size; /* bytes for each lane: a power of two up to 32, to which each address is aligned */
    const CpuRegion *region;
    uint64_t origin;       /* lane i touches the region at byte origin + delta[i], wrapping around */
    const uint32_t *delta; /* meaningless for lanes that take no part */
    /* NULL, or a rule that holds if all lanes take part: lane i is past lane 0 by stride[b], for each bit b of i. */
    const int32_t *stride;
    /* Counts up for each worker. Accesses of the same pattern have the same lanes, region, size and delta, so what was
     * worked out for one may serve for the next. An unrolled loop has few patterns, and goes from one to another. */
    uint64_t pattern;
    bool is_continuation;             /* more lanes of the instruction that raised the last event */
    const unsigned char *old;         /* the region's bytes; NULL in LOCAL */
    const unsigned char *data;        /* CPU_STORE outside LOCAL: lane i stores the `size` bytes at data + i * size */
    const unsigned char *operands[2]; /* CPU_ATOMIC: for cpu_atomic_result() */
} CpuAccess;

/* What a lane's part in an atomic makes of a word that holds `old`. */
uint64_t cpu_atomic_result(const CpuAccess *access, const PtxInstruction *instruction, unsigned lane, uint64_t old);

static inline uint64_t cpu_access_offset(const CpuAccess *access, unsigned lane) {
    return access->origin + access->delta[lane];
}

/* One warp's part in the access of a gang. */
typedef struct CpuGangPart {
    uint64_t origin;
    const uint32_t *delta; /* the parts of an access that has a `stride` share one */
    uint32_t warp;
    CpuLanes lanes;
} CpuGangPart;

/* Those of a gang that are running. */
typedef struct CpuGangLanes {
    uint32_t warps; /* a bit for each, by its number in the block */
    uint32_t warp_count, lane_count;
} CpuGangLanes;

/* The same access by several warps at once. The members mean what they do in a CpuAccess. */
typedef struct CpuGangAccess {
    CpuAccessKind kind;
    uint32_t size;
    const CpuRegion *region;
    const int32_t *stride;
    const CpuGangPart *parts;
    uint32_t part_count;
    /* For a local variable, or else NULL. If the observer sets it, these warps may raise no more events for that
     * variable until they next raise one for operands. */
    bool *has_heard_enough;
} CpuGangAccess;

/* A bar.warp.sync, shfl, vote, match or redux that all of its lanes have reached. Each set of lanes with one member
 * mask raises an event of its own, as the actor's lanes. */
typedef struct CpuWarpSync {
    CpuLanes members;      /* the mask as written, which may also name lanes that have exited or never were */
    const uint8_t *source; /* shfl: the lane that each lane reads; else NULL */
} CpuWarpSync;

/* An SM's clock moves on by this much for each warp instruction, and for each time that it is read. */
enum { CPU_CLOCKS_PER_STEP = 4 };

enum { CPU_MAX_PROBED = 5 };

/* The values that an instruction is about to use. */
typedef struct CpuOperands {
    CpuLanes passing;   /* the actor's lanes that pass its guard */
    uint32_t depth;     /* of calls; 0 in the kernel itself */
    uint32_t call_site; /* that led here, at any other depth */
    const void *rows[CPU_MAX_PROBED];
    uint32_t wide;
    const CpuWarp *warp;
} CpuOperands;

/* A lane's value of a source that is a register or an immediate, or of the base of an address. */
static inline uint64_t cpu_operand(const CpuOperands *operands, unsigned index, unsigned lane) {
    const void *row = operands->rows[index];
    return operands->wide >> index & 1 ? ((const LaneU64 *)row)[lane] : ((const LaneU32 *)row)[lane];
}

/* Those of an instruction's operands that are known to be the same for all threads of a gang. */
typedef struct CpuGangOperands {
    uint32_t uniform; /* a bit for each */
    uint64_t values[CPU_MAX_PROBED];
} CpuGangOperands;

/* What a generic address means to that warp, and a lane's bytes there. Both raise no event, and fail if it is bad. */
bool cpu_operands_locate(const CpuOperands *operands, uint64_t address, CpuRegion *region, int64_t *offset);
bool cpu_operands_read(const CpuOperands *operands, unsigned lane, uint64_t address, void *to, uint32_t size);

/* The space that a generic address is in; any other `space` is its own answer. */
PtxSpace cpu_space_of(PtxSpace space, uint64_t address);

/* NULL if the address is not a function's. */
const PtxFunction *cpu_function_at(const PtxModule *module, uint64_t address);

/* A mistake of these lanes after which their warp must not go on. */
typedef struct CpuStop {
    MinicuFindingKind kind;
    CpuLanes lanes;
    const char *predicate; /* what follows the first one's name in the message */
    const char *help;      /* which lasts */
} CpuStop;

/* Where the host finds one row of a copy or a fill. */
unsigned char *cpu_span_row(const DeviceSpan *span, uint64_t row);

typedef struct CpuObserver CpuObserver;

/* The first member of an observer's own struct. Any callback may be NULL, and then costs nothing. */
struct CpuObserver {
    bool is_ordered;             /* asks for one worker, and so for blocks in one fixed, fair order */
    bool needs_global_addresses; /* `repeat` must not stand in for accesses to global memory */
    bool (*wants_order)(CpuObserver *self, const CpuLaunchEvent *launch); /* as `is_ordered`, for this launch alone */
    void (*destroy)(CpuObserver *self);

    /* Each call that concerns a stream or an event (runtime/core/operation.h). The events of its copy, fill or launch
     * come between the two. A launch that is not `is_observed` has only these. */
    void (*operation_begin)(CpuObserver *self, const Operation *operation);
    void (*operation_end)(CpuObserver *self, const Operation *operation);

    /* Memory, between launches. A new allocation counts as written only if `fill` says so, as it does for variables. */
    void (*allocate)(CpuObserver *self, Allocation *allocation);
    void (*release)(CpuObserver *self, Allocation *allocation);
    void (*copy)(CpuObserver *self, const DeviceTransfer *transfer);
    void (*fill)(CpuObserver *self, const DeviceTransfer *transfer);

    /* These two come from the launching thread, while no worker runs. */
    void (*launch_begin)(CpuObserver *self, const CpuLaunchEvent *launch);
    void (*launch_end)(CpuObserver *self, const CpuLaunchEvent *launch);
    /* Asked between the two, once the workers have ended, if the launch `may_repeat`. To say yes, the observer puts
     * back what the run has stored. Its faults, output and steps are then dropped, and it starts over with no
     * launch_end. */
    bool (*wants_repeat)(CpuObserver *self, bool has_faults);

    /* Only `block`, `worker` and `slot` mean anything. Each block that begins also ends, perhaps unfinished. */
    void (*block_begin)(CpuObserver *self, const CpuActor *actor);
    void (*block_end)(CpuObserver *self, const CpuActor *actor, bool is_finished);

    /* The lanes are about to execute `count` sites in a row, from actor->site on; guards may still turn some off. */
    void (*instructions)(CpuObserver *self, const CpuActor *actor, uint32_t count);
    /* The first is asked of each instruction when its kernel is decoded. If any observer says yes, all hear of that
     * instruction's operands each time before it runs, and may return NULL or a reason to stop. `unload` ends `ptx`. */
    bool (*wants_operands)(CpuObserver *self, const PtxModule *ptx, const PtxFunction *function,
                           const PtxInstruction *instruction);
    const CpuStop *(*operands)(CpuObserver *self, const CpuActor *actor, const CpuOperands *operands);
    void (*unload)(CpuObserver *self, const PtxModule *ptx);
    /* The same, after each instruction of the module that writes one register, which is then operand 0. */
    bool (*wants_results)(CpuObserver *self, const PtxModule *ptx);
    void (*result)(CpuObserver *self, const CpuActor *actor, const CpuOperands *result);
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

    /* Asked of a launch that `may_repeat`: whether its warps may run in gangs (gang/gang.h), which is much faster.
     * Their events then come in another order, and a gang's `barrier_arrive` is that of its first warp. The others
     * here take the place of most events of their names, with that warp as the actor. The last returns true if it
     * needs those of each warp as well. */
    bool (*takes_gangs)(CpuObserver *self, const CpuLaunchEvent *launch);
    void (*gang_instructions)(CpuObserver *self, const CpuActor *actor, const CpuGangLanes *lanes, uint32_t count);
    void (*gang_branch)(CpuObserver *self, const CpuActor *actor, uint32_t warps, uint32_t divergent_warps);
    void (*gang_access)(CpuObserver *self, const CpuActor *actor, const CpuGangAccess *access);
    bool (*gang_operands)(CpuObserver *self, const CpuActor *actor, const CpuGangOperands *operands);
};

/* ---- What the observers supply. The device makes each once, if its option is set. ---- */

CpuObserver *checker_create(MinicuContext *context);
CpuObserver *profiler_create(MinicuContext *context);
const MinicuProfile *profiler_result(CpuObserver *observer);
CpuObserver *tracer_create(MinicuContext *context);
const MinicuHistory *tracer_result(CpuObserver *tracer);
CpuObserver *watcher_create(MinicuContext *context);
const MinicuHistory *watcher_result(CpuObserver *self);
CpuObserver *recorder_create(MinicuContext *context);

/* For a thread of the kernel that has these sites. It needs no profiler. */
uint32_t profiler_estimate_registers(const CpuSite *sites, uint32_t site_count);

/* ---- The source's terms ---- */

/* What the source calls a region. */
typedef struct CpuNaming {
    const char *name;       /* or NULL */
    const MinicuType *type; /* of one element, or NULL */
    uint64_t element_size;  /* 0 if that is not known */
    bool is_scalar;         /* the region is one element, and takes no subscript */
    int64_t start;          /* of what has the name, within the region */
} CpuNaming;

/* The name of what lies at `offset`. An allocation's lasts as long as the context, and needs no launch. */
CpuNaming cpu_name_region(Arena *arena, const CpuLaunchEvent *launch, const CpuRegion *region, int64_t offset);
CpuNaming cpu_name_allocation(const CpuLaunchEvent *launch, const Allocation *allocation, int64_t offset);

/* Adds "thread (7,0,0)", and " of block (31,0,0)" if the grid has several. `thread` is its index in the block. */
void cpu_describe_thread(Text *out, const CpuLaunchEvent *launch, uint64_t block, uint32_t thread);

/* Adds the region's name: "tile", or "the 4000-byte buffer allocated at add.cu:12" where it has none. */
void cpu_describe_region(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region);

/* Adds the name of the `size` bytes at `offset`: "tile[3][4]", "bodies[2].x", or "byte 12 of ...". */
void cpu_describe_element(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region, int64_t offset,
                          uint32_t size);

#endif
