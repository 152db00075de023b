/* What core asks of a device, and what a device may ask of core.
 *
 * The runtime has two halves. *Core* is minicu.h, and all that is the same wherever a kernel runs: which allocations
 * there are, what a module's PTX declares, and whether a request makes sense. A *device* does the work. It is a table
 * of functions, DeviceOps, which is how C spells an interface with several implementations. To run one kernel:
 *
 *     the caller            core                                  the device      on a GPU, the driver's
 *     minicu_module_load    reads the PTX's declarations          load_module     cuModuleLoadDataEx
 *     minicu_allocate       lists the allocation                  allocate        cuMemAlloc
 *     minicu_write          checks the copy's bounds              copy            cuMemcpyHtoD
 *     minicu_launch         checks the grid and the arguments     load_kernel     cuModuleGetFunction
 *                                                                 launch          cuLaunchKernel
 *     minicu_read           checks the copy's bounds              copy            cuMemcpyDtoH
 *
 * Since core checks every request first, a device may trust what it is given, and a mistake gets the same message on
 * all of them.
 *
 * Core holds the context's lock during each operation, but for the three that wait. So the table of allocations does
 * not change during a `launch`, and a device's own threads may read it freely. */
#ifndef MINICU_RUNTIME_CORE_DEVICE_H
#define MINICU_RUNTIME_CORE_DEVICE_H

#include "runtime/core/operation.h"
#include "runtime/include/minicu.h"
#include "runtime/include/minicu_trace.h"

/* ---- Allocations ----
 * A kernel's pointer is only a number. The table of allocations gives it a meaning: which buffer it points into, how
 * large that is, and whether it has been freed. */

typedef struct Allocation {
    MinicuAddress address; /* as a kernel sees it */
    uint64_t size;
    unsigned char *host; /* where the host finds the bytes, if it can; `address` for managed and mapped memory */
    MinicuMemoryKind kind;
    MinicuDevice *device;

    /* What messages call it. */
    MinicuLabel label;              /* its strings live as long as the context */
    const MinicuVariable *variable; /* if it holds a module's variable */

    bool is_borrowed;        /* the caller's own memory, from minicu_map_host_memory() */
    bool is_read_only;       /* borrowed, and kernels will not write it */
    bool is_adopted;         /* a variable that the device placed without `allocate` */
    bool is_freed;           /* kept so that a later use can be named; it has no bytes */
    bool is_touched_by_host; /* it has been the target of a copy or a fill */
    uint32_t texture_count;  /* live textures over it */

    struct Allocation *lower, *higher; /* its children in the table, which is a tree */

    /* Core never looks into these two. They are the device's to define, make and free. */
    struct CpuRegion *region;
    struct AllocationShadow *shadow;
} Allocation;

/* The allocation, live or freed, that holds `address`; NULL if none does. A binary search. */
Allocation *allocation_at(const MinicuContext *context, MinicuAddress address);

/* The allocation, live or freed, that lies closest to `address`, however far; NULL if there is none at all. */
Allocation *allocation_nearest(const MinicuContext *context, MinicuAddress address);

/* Allocates through the device's own `allocate`, and lists the result. A device that keeps its modules' variables
 * itself calls this while it loads them, and then sets `variable` and `label`. */
MinicuStatus allocation_create(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size, Allocation **allocation);

/* Gives a live allocation's memory back. */
MinicuStatus allocation_free(Allocation *allocation);

/* ---- Modules and kernels ----
 * A module is one PTX text, and a kernel is one `.entry` in it. */

/* Opaque types: each device defines its own, and core only keeps the pointers and hands them back. */
typedef struct DeviceModule DeviceModule;
typedef struct DeviceKernel DeviceKernel;
typedef struct DeviceStream DeviceStream; /* NULL is the default stream */
typedef struct DeviceEvent DeviceEvent;

/* What the PTX says of its variable `name`, at module or function scope; NULL if it declares none of that name. */
const MinicuVariable *module_variable_named(const MinicuModule *module, const char *name);

/* All that `kernel<<<grid, block, dynamic_shared, stream>>>(arguments)` says. */
typedef struct DeviceLaunch {
    const MinicuModule *module;
    const MinicuKernelInfo *info; /* the user's kernel, even if `kernel` is its no-alias twin (module/twin.c) */
    DeviceKernel *kernel;
    MinicuDim3 grid;         /* in blocks */
    MinicuDim3 block;        /* in threads */
    uint32_t dynamic_shared; /* the bytes behind `extern __shared__`, for each block */
    void *const *arguments;  /* a pointer to the value of each of info->parameters */
    DeviceStream *stream;
    bool is_cooperative;
    MinicuPlace caller; /* from minicu_set_caller() */
    bool is_observed;   /* the checkers and the profiler should see it */
} DeviceLaunch;

/* ---- Copies and fills ---- */

/* One side of a copy or a fill, which lies wholly within `allocation`. If that is NULL, `address` is a host pointer. */
typedef struct DeviceSpan {
    Allocation *allocation;
    MinicuAddress address;
    uint64_t pitch; /* bytes from the start of one row to that of the next */
} DeviceSpan;

static inline bool span_is_on_host(const DeviceSpan *span) {
    return !span->allocation || span->allocation->kind == MINICU_MEMORY_MAPPED;
}

/* From the start of its allocation, which it must have. */
static inline uint64_t span_row_offset(const DeviceSpan *span, uint64_t row) {
    return span->address - span->allocation->address + row * span->pitch;
}

/* A rectangle of bytes. A plain copy is a rectangle of one row. */
typedef struct DeviceTransfer {
    DeviceSpan to, from; /* a fill has no `from` */
    uint64_t size, rows; /* `size` is that of a row; both are at least 1 */
    bool is_async;       /* the call may return before the bytes have arrived */
    DeviceStream *stream;
} DeviceTransfer;

/* ---- The device ---- */

/* A GPU works on after its calls return. A *stream* is a queue of such work, which runs in order, and an *event* is a
 * mark in a stream, for which the host or another stream can wait. */
typedef struct DeviceQueueOps {
    MinicuStatus (*greatest_priority)(MinicuDevice *device, int *priority);
    MinicuStatus (*create_stream)(MinicuDevice *device, bool waits_for_default, int priority, DeviceStream **stream);
    MinicuStatus (*destroy_stream)(MinicuDevice *device, DeviceStream *stream);
    MinicuStatus (*stream_is_done)(MinicuDevice *device, DeviceStream *stream, bool *is_done);

    MinicuStatus (*create_event)(MinicuDevice *device, DeviceEvent **event);
    MinicuStatus (*destroy_event)(MinicuDevice *device, DeviceEvent *event);
    MinicuStatus (*event_is_done)(MinicuDevice *device, DeviceEvent *event, bool *is_done);
    MinicuStatus (*elapsed)(MinicuDevice *device, DeviceEvent *start, DeviceEvent *end, double *milliseconds);

    /* `record` puts the event at the end of the stream. `follow` makes the stream's later work wait for the event. */
    MinicuStatus (*record)(MinicuDevice *device, DeviceEvent *event, DeviceStream *stream);
    MinicuStatus (*follow)(MinicuDevice *device, DeviceStream *stream, DeviceEvent *event);

    /* These three make the host wait, and so run without the context's lock. */
    MinicuStatus (*wait_stream)(MinicuDevice *device, DeviceStream *stream);
    MinicuStatus (*wait_event)(MinicuDevice *device, DeviceEvent *event);
    MinicuStatus (*wait_all)(MinicuDevice *device);
} DeviceQueueOps;

typedef enum DeviceHistory { DEVICE_TRACE, DEVICE_WATCH } DeviceHistory;

/* An operation that fails returns what context_fail() or context_stop() returned. */
typedef struct DeviceOps {
    /* Core has already released the device's textures, modules and allocations. */
    void (*close)(MinicuDevice *device);

    /* `ptx` ends in a NUL, and lives as long as `module`, whose kernels and variables can already be read. Fails only
     * for malformed PTX: a kernel that the device cannot run is refused by load_kernel or launch. */
    MinicuStatus (*load_module)(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                                DeviceModule **loaded);
    /* Core releases the allocations of its variables. */
    void (*unload_module)(MinicuDevice *device, DeviceModule *loaded);
    /* Called once for each kernel that is used, by its PTX name. `resources` starts zeroed. */
    MinicuStatus (*load_kernel)(MinicuDevice *device, DeviceModule *loaded, const char *name, DeviceKernel **kernel,
                                MinicuKernelResources *resources);
    /* The generic address of a global or constant variable. Core lists it, unless allocation_create() has. */
    MinicuStatus (*variable_address)(MinicuDevice *device, DeviceModule *loaded, const char *name,
                                     MinicuAddress *address);

    /* Sets `address` and `host` from `size` and `kind`. If `is_borrowed`, both are set already. */
    MinicuStatus (*allocate)(MinicuDevice *device, Allocation *allocation);
    MinicuStatus (*release)(MinicuDevice *device, Allocation *allocation);
    MinicuStatus (*copy)(MinicuDevice *device, const DeviceTransfer *transfer);
    MinicuStatus (*fill)(MinicuDevice *device, const DeviceTransfer *transfer, uint8_t value);

    /* The texels lie within `allocation`, which may be freed before the texture is. */
    MinicuStatus (*create_texture)(MinicuDevice *device, const MinicuTextureSpec *spec, Allocation *allocation,
                                   MinicuTexture *texture);
    MinicuStatus (*destroy_texture)(MinicuDevice *device, MinicuTexture texture);

    /* With no `queue`, this returns when the kernel has ended, and core times the call. */
    MinicuStatus (*launch)(MinicuDevice *device, const DeviceLaunch *launch);

    MinicuStatus (*get_limit)(MinicuDevice *device, MinicuLimit limit, uint64_t *bytes);
    MinicuStatus (*set_limit)(MinicuDevice *device, MinicuLimit limit, uint64_t bytes);

    /* All from here on may be NULL, and core then answers by itself. */
    void (*reset)(MinicuDevice *device); /* drops what core does not know of, after core has released the rest */
    const DeviceQueueOps *queue;
    void (*operation_begin)(MinicuDevice *device, const Operation *operation); /* see operation.h */
    void (*operation_end)(MinicuDevice *device, const Operation *operation);
    MinicuStatus (*free_memory)(MinicuDevice *device, uint64_t *size);
    MinicuStatus (*attribute)(MinicuDevice *device, int attribute, int *value);
    MinicuStatus (*occupancy)(MinicuDevice *device, DeviceKernel *kernel, uint32_t threads, uint64_t dynamic_shared,
                              int *blocks);
    uint32_t (*estimate_registers)(DeviceKernel *kernel); /* for a device with no `occupancy` */
    MinicuStatus (*enable_peer)(MinicuDevice *device, MinicuDevice *peer);
    MinicuStatus (*prefetch)(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                             DeviceStream *stream);
    const MinicuProfile *(*profile)(MinicuDevice *device); /* the sum over this device and its siblings */
    const MinicuHistory *(*history)(MinicuDevice *device, DeviceHistory which); /* likewise */
} DeviceOps;

/* The first member of each device's own struct, so that an operation can cast its `device` to that struct: C's form of
 * inheritance. A device's constructor sets `ops`, `context` and `info`, but for info.id. */
struct MinicuDevice {
    const DeviceOps *ops;
    MinicuContext *context;
    MinicuDeviceInfo info;
};

/* ---- What a device may ask of core ----
 * Unlike most of minicu.h, these do not take the context's lock, so any of a device's threads may call them during an
 * operation. The same holds for minicu_options(), minicu_module_info() and minicu_module_variable(). */

/* Records why the current call fails, and returns `status`. */
MinicuStatus context_fail(MinicuContext *context, MinicuStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Gives the failure just recorded the driver's own code. */
void context_set_driver_error(MinicuContext *context, int code);

/* Adds a finding, as minicu_add_finding() does. Findings keep the order in which they are reported. */
void context_report(MinicuContext *context, const MinicuFinding *finding);

/* Whether the author allows such a finding at that line, so that context_report() would only count it. */
bool context_allows(MinicuContext *context, MinicuFindingKind kind, MinicuPlace place);

/* Both at once: reports the finding that stops the current call, which fails with its message and `status`. */
MinicuStatus context_stop(MinicuContext *context, MinicuStatus status, const MinicuFinding *finding);

/* Passes on a kernel's printf. False once max-output is used up: stop with a `limit` finding and MINICU_ERROR_LIMIT. */
bool context_output(MinicuContext *context, const char *text, size_t length);

/* Call it as often as is convenient: core limits the rate. When the launch is over, say that all blocks are done. */
void context_progress(MinicuContext *context, uint64_t blocks_done, uint64_t blocks);

/* MINICU_OK, or MINICU_ERROR_INTERRUPTED or MINICU_ERROR_TIMEOUT if the launch must stop, with a `timeout` finding.
 * It costs a load, and a look at the clock if there is a timeout. */
MinicuStatus context_should_stop(const MinicuContext *context);

/* The warp instructions that max-steps still allows, or UINT64_MAX. A launch spends what it ran. */
uint64_t context_steps_left(const MinicuContext *context);
void context_spend_steps(MinicuContext *context, uint64_t steps);

/* The registers to reckon with for each of a block's `threads`: the option's, or else `estimate`. That is never taken
 * to be so high that the block would not fit, since it may be wrong. */
uint32_t occupancy_registers(const MinicuOptions *options, uint32_t estimate, uint32_t threads);

/* The bytes that max-memory still allows, for what a device needs beside its allocations. */
uint64_t context_memory_left(const MinicuContext *context);

#endif
