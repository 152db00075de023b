/* runtime/core/device.h: what core asks of a device, and what a device may ask of core.
 *
 * Core checks every request first (launch limits, the bounds of copies, texture formats, max-memory), and holds the
 * context's lock during each operation, but for the three that wait. So the allocation table does not change while a
 * kernel runs on the CPU device, and its workers may read it freely. */
#ifndef MINICU_RUNTIME_CORE_DEVICE_H
#define MINICU_RUNTIME_CORE_DEVICE_H

#include "runtime/include/minicu.h"

/* ---- Allocations ---- */

typedef struct Allocation {
    MinicuAddress address;
    uint64_t size;
    unsigned char *host; /* the CPU device's backing; equal to `address` for managed and mapped memory */
    MinicuMemoryKind kind;
    MinicuDevice *device;
    MinicuLabel label;               /* its strings live as long as the context */
    const MinicuVariable *variable;  /* if it holds a module's variable */
    bool is_borrowed;                /* the caller's own memory, from minicu_map_host_memory() */
    bool is_adopted;                 /* a variable that the device placed without `allocate` */
    bool is_freed;                   /* kept so that a later use can be named; it has no backing */
    bool is_touched_by_host;         /* it has been the target of a copy or a fill */
    uint32_t texture_count;          /* live textures over it */
    struct CpuRegion *region;        /* the CPU device's; NULL once it is freed */
    struct AllocationShadow *shadow; /* the checkers' to define, make and free */
} Allocation;

/* The allocation, live or freed, that holds `address`; NULL if none does. A binary search. */
Allocation *allocation_at(const MinicuContext *context, MinicuAddress address);

/* The allocation, live or freed, that lies closest to `address`, however far; NULL if there is none at all. */
Allocation *allocation_nearest(const MinicuContext *context, MinicuAddress address);

/* Allocates through the device's own `allocate`, and lists the result. A device that keeps its modules' variables
 * itself calls this while it loads them, and then sets `variable` and `label`. */
MinicuStatus allocation_create(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size, Allocation **allocation);

/* ---- Modules and kernels ---- */

typedef struct DeviceModule DeviceModule; /* each device's to define */
typedef struct DeviceKernel DeviceKernel;
typedef struct DeviceStream DeviceStream;
typedef struct DeviceEvent DeviceEvent;

/* What the PTX says of its variable `name`, at module or function scope; NULL if it declares none of that name. */
const MinicuVariable *module_variable_named(const MinicuModule *module, const char *name);

typedef struct DeviceLaunch {
    const MinicuModule *module;
    const MinicuKernelInfo *info; /* the user's kernel, even if `kernel` is its twin */
    DeviceKernel *kernel;
    MinicuDim3 grid, block;
    uint32_t dynamic_shared;
    void *const *arguments; /* one for each of info->parameters, with its size and offset */
    DeviceStream *stream;
    bool is_observed; /* the checkers and the profiler should see it */
} DeviceLaunch;

/* ---- The device ---- */

/* One side of a copy or a fill, which lies wholly within `allocation`. If that is NULL, `address` is a host pointer. */
typedef struct DeviceSpan {
    Allocation *allocation;
    MinicuAddress address;
    uint64_t pitch;
} DeviceSpan;

typedef struct DeviceTransfer {
    DeviceSpan to, from; /* a fill has no `from` */
    uint64_t size, rows; /* both at least 1 */
    bool is_async;
    DeviceStream *stream;
} DeviceTransfer;

/* Streams and events, for a device that works on after its calls return. */
typedef struct DeviceQueueOps {
    MinicuStatus (*create_stream)(MinicuDevice *device, bool waits_for_default, DeviceStream **stream);
    MinicuStatus (*destroy_stream)(MinicuDevice *device, DeviceStream *stream);
    MinicuStatus (*stream_is_done)(MinicuDevice *device, DeviceStream *stream, bool *is_done);
    MinicuStatus (*follow)(MinicuDevice *device, DeviceStream *stream, DeviceEvent *event);
    MinicuStatus (*create_event)(MinicuDevice *device, DeviceEvent **event);
    MinicuStatus (*destroy_event)(MinicuDevice *device, DeviceEvent *event);
    MinicuStatus (*record)(MinicuDevice *device, DeviceEvent *event, DeviceStream *stream);
    MinicuStatus (*event_is_done)(MinicuDevice *device, DeviceEvent *event, bool *is_done);
    MinicuStatus (*elapsed)(MinicuDevice *device, DeviceEvent *start, DeviceEvent *end, double *milliseconds);
    MinicuStatus (*wait_stream)(MinicuDevice *device, DeviceStream *stream);
    MinicuStatus (*wait_event)(MinicuDevice *device, DeviceEvent *event);
    MinicuStatus (*wait_all)(MinicuDevice *device);
} DeviceQueueOps;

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

    /* All from here on may be NULL, and core then answers by itself. */
    const DeviceQueueOps *queue;
    MinicuStatus (*free_memory)(MinicuDevice *device, uint64_t *size);
    MinicuStatus (*attribute)(MinicuDevice *device, int attribute, int *value);
    MinicuStatus (*occupancy)(MinicuDevice *device, DeviceKernel *kernel, uint32_t threads, uint64_t dynamic_shared,
                              int *blocks);
    MinicuStatus (*enable_peer)(MinicuDevice *device, MinicuDevice *peer);
    MinicuStatus (*prefetch)(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                             DeviceStream *stream);
    const MinicuProfile *(*profile)(MinicuDevice *device); /* the sum over this device and its siblings */
} DeviceOps;

/* The first member of each device's own struct. Its constructor sets `ops`, `context` and `info`, but for info.id. */
struct MinicuDevice {
    const DeviceOps *ops;
    MinicuContext *context;
    MinicuDeviceInfo info;
};

/* ---- Services. Unlike most of minicu.h, these take no lock, and any of a device's threads may call them; so do
 * minicu_options(), minicu_module_info() and minicu_module_variable(). ---- */

/* Records why the current call fails, and returns `status`. */
MinicuStatus context_fail(MinicuContext *context, MinicuStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Gives the failure just recorded the driver's own code. */
void context_set_driver_error(MinicuContext *context, int code);

/* Adds a finding, as minicu_add_finding() does. Findings keep the order in which they are reported. */
void context_report(MinicuContext *context, const MinicuFinding *finding);

/* Both at once: reports the finding that stops the current call, which fails with its message and `status`. */
MinicuStatus context_stop(MinicuContext *context, MinicuStatus status, const MinicuFinding *finding);

/* Passes on a kernel's printf. False once max-output is used up: stop with a `limit` finding and MINICU_ERROR_LIMIT. */
bool context_output(MinicuContext *context, const char *text, size_t length);

/* Call it as often as is convenient: core limits the rate. */
void context_progress(MinicuContext *context, uint64_t blocks_done, uint64_t blocks);

/* MINICU_OK, or MINICU_ERROR_INTERRUPTED or MINICU_ERROR_TIMEOUT if the launch must stop, with a `timeout` finding.
 * It costs a load, and a look at the clock if there is a timeout. */
MinicuStatus context_should_stop(const MinicuContext *context);

/* The warp instructions that max-steps still allows, or UINT64_MAX. A launch spends what it ran. */
uint64_t context_steps_left(const MinicuContext *context);
void context_spend_steps(MinicuContext *context, uint64_t steps);

/* The bytes that max-memory still allows, for what a device needs beside its allocations. */
uint64_t context_memory_left(const MinicuContext *context);

#endif
