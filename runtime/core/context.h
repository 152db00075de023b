/* The inside of a context, which only core's own files see. */
#ifndef MINICU_RUNTIME_CORE_CONTEXT_H
#define MINICU_RUNTIME_CORE_CONTEXT_H

#include "runtime/core/device.h"
#include "support/map.h"
#include "support/vec.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_CPU_DEVICES = 16,
    MAX_GPUS = 64,
    MAX_MESSAGE_SIZE = 8192,
    MAX_FREED_REMEMBERED = 4096, // freed allocations that a finding can still name
};

typedef struct AllocationTable {
    Allocation *tree;        // by address; no two overlap
    VEC(Allocation *) spare; // forgotten, and ready to be used again
    Allocation **freed;      // a ring of the latest, which starts at `oldest_freed`
    size_t oldest_freed, freed_count;
    uint64_t freed_bytes;
    uint64_t cpu_bytes; // what counts against max-memory
} AllocationTable;

typedef struct Texture {
    MinicuDevice *device;
    MinicuTexture handle;
    Allocation *allocation;
} Texture;

/* What a device's own threads may add to while a launch holds the context's lock. */
typedef struct Journal {
    pthread_mutex_t lock;
    Arena arena;
    VEC(MinicuFinding *) findings;
    Map findings_by_key;
    Map allowed; // the keys of those that are only counted
    char message[MAX_MESSAGE_SIZE];
    int driver_error;
    uint64_t output_size;
    double progress_time;   // when progress was last shown, or the launch began
    bool has_told_progress; // of this launch
} Journal;

struct MinicuContext {
    pthread_mutex_t lock; // guards all but `journal` and the atomics
    Arena arena;
    Map strings; // those of labels, once each

    MinicuOptions options;
    uint32_t options_set; // a bit for each row of the table of options
    MinicuOutputHandler *on_output;
    MinicuProgressHandler *on_progress;
    MinicuAllowHandler *on_allow;
    void *output_user, *progress_user, *allow_user;

    struct GpuDriver *driver;   // loaded when a GPU is first asked for
    MinicuDeviceKind auto_kind; // what `auto` turned out to mean; AUTO until then
    MinicuDevice *cpus[MAX_CPU_DEVICES], *gpus[MAX_GPUS];

    AllocationTable allocations;
    VEC(MinicuModule *) modules;
    VEC(Texture) textures;
    VEC(MinicuStream *) streams;
    VEC(MinicuEvent *) events;
    uint64_t streams_made, events_made;

    VEC(MinicuLaunchRecord *) launches;
    double total_milliseconds;

    double start_time;
    atomic_bool is_interrupted;
    atomic_bool has_runaway_kernel; // a GPU still runs a kernel that we gave up on, so that any call to it may block
    _Atomic uint64_t steps;
    Journal journal;
};

void context_lock(MinicuContext *context);

/* Returns `status`, so that a function can end in `return context_unlock(context, work(...));`. */
MinicuStatus context_unlock(MinicuContext *context, MinicuStatus status);

void options_set_defaults(MinicuOptions *values);

/* Closes every device, with all that it holds, and unloads the driver. */
void devices_close(MinicuContext *context);

/* Each ends what `device` holds of its kind. */
void allocations_release(MinicuDevice *device);
void textures_release(MinicuDevice *device);
void modules_release(MinicuDevice *device);
void queues_release(MinicuDevice *device);

#endif
