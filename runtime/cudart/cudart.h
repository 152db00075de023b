/* What the files of the CUDA runtime API share. The API is global by nature, so here alone is there one global state.
 *
 * Each function of the API has this shape, and holds the runtime's one lock from beginning to end:
 *
 *     Call call;
 *     if (call_begin(&call, __func__))
 *         do_the_work(&call, ...);   // on failure: call_fail, call_mistake or call_check
 *     return call_end(&call);
 */
#ifndef MINICU_RUNTIME_CUDART_CUDART_H
#define MINICU_RUNTIME_CUDART_CUDART_H

#include "runtime/include/cuda_runtime_api.h"
#include "runtime/include/cuda_stubs.h"
#include "runtime/report/report.h"
#include "support/exit.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum { MAX_DEVICES = 64 }; // a set of them fits in a uint64_t

/* A pointer argument that is in no allocation. It is reported only if the kernel faults. */
typedef struct StrayArgument {
    const char *kernel, *parameter;
    MinicuAddress address;
    MinicuPlace launch;
} StrayArgument;

typedef struct Device {
    int ordinal;
    MinicuDevice *core;
    const MinicuDeviceInfo *info;
    uint64_t resets;
    bool is_warm;              // see images_warm_up
    bool is_busy;              // it has had a launch since the last wait
    cudaError_t fault;         // of a kernel; it lasts until a reset
    bool fault_is_known;       // to the program, which learns of it only when it waits for the device
    VEC(StrayArgument) strays; // of the latest launch that had any, since the last wait
    // The host holds references to __managed__ variables, so a reset spares the modules and frees the rest by hand.
    bool has_managed_variables;
    VEC(MinicuAddress) allocations;
    uint64_t peers;
    // Settings that are only read back.
    unsigned flags;
    size_t limits[cudaLimitMallocHeapSize + 1];
    enum cudaFuncCache cache_config;
} Device;

/* The device half of one .cu file. */
typedef struct Image {
    const struct __minicu_image *embedded;
    MinicuModule *modules[MAX_DEVICES]; // loaded at first use
    const char *managed_variable;       // one of them, if it has any
} Image;

typedef struct Kernel {
    Image *image;
    const char *name;
    struct {
        MinicuKernel *core;
        uint64_t resets;    // the device's, when `core` was found
        int dynamic_shared; // the most that cudaFuncSetAttribute allowed, or 0
    } on[MAX_DEVICES];
} Kernel;

typedef struct Symbol {
    Image *image;
    const char *name;
    const char *shadow; // the host's stand-in; for a managed variable, the variable itself
    size_t size;
    bool is_managed;
} Symbol;

/* A failed launch whose error the program has not read yet. */
typedef struct UnreadLaunch {
    MinicuPlace place;
    const char *kernel, *cause;
    pthread_t thread;
    uint64_t count;
} UnreadLaunch;

/* Managed memory that the host must leave alone until it has waited for a launch. */
typedef struct Guard {
    MinicuAllocationInfo allocation;
    const char *kernel, *name;
    MinicuPlace launch;
    bool is_written;      // by the kernel, so that the host may not even read it
    uint64_t fingerprint; // of its bytes before the launch, where only a change tells that the kernel writes them
} Guard;

typedef struct Runtime {
    pthread_mutex_t lock; // recursive
    Arena arena;
    MinicuContext *context;
    ReportSources *sources;
    Device devices[MAX_DEVICES];
    int device_count; // 0 until the first call that needs a device

    VEC(Image *) images;
    Map kernels; // by the stub's address
    VEC(Symbol) symbols;
    Map handles; // each stream, event and array that was ever made, by its address

    Text output;               // of kernels on the CPU, held back until the program waits, as a GPU's is
    MinicuPlace output_launch; // the first launch that added to it
    VEC(UnreadLaunch) unread;
    VEC(Guard) guards;
    VEC(Guard) watched; // during a launch
    uint64_t launches;
    size_t findings_shown;
} Runtime;

typedef struct Call {
    Runtime *runtime;
    const char *function;
    MinicuPlace place;
    Device *device; // the calling thread's current one
    cudaError_t error;
} Call;

/* ---- runtime.c ---- */

/* The runtime, started if need be, and locked. */
Runtime *runtime_lock(void);
void runtime_unlock(Runtime *runtime);

/* False after a kernel's fault, which fails every later call on its device. Either way, call_end must follow. */
bool call_begin(Call *call, const char *function);

/* For the calls that work even then. Always true. */
bool call_begin_query(Call *call, const char *function);

/* Shows new findings, sets the thread's last error, and returns the call's. */
cudaError_t call_end(Call *call);

/* The call that this thread is in, or NULL. */
const Call *call_in_progress(void);

void call_select_device(Call *call, Device *device);

/* These return whether the call may go on. A plain failure is for the program to handle; a mistake is a finding too,
 * with notes on the allocation that holds `subject`. With cudaSuccess as its error, a mistake is a warning. */
bool call_fail(Call *call, cudaError_t error);
bool call_require(Call *call, bool condition); // or cudaErrorInvalidValue
bool call_mistake(Call *call, cudaError_t error, const void *subject, const char *format, ...) PRINTF_LIKE(4, 5);
bool call_unsupported(Call *call, const char *what);

/* Takes the outcome of a function of minicu.h. One that no CUDA code can express ends the program. */
bool call_check(Call *call, MinicuStatus status);

/* A kernel has faulted. The program is not told yet. */
void call_note_fault(Call *call);

/* Takes the outcome of a wait for the device. That is when its output appears, and its fault becomes known. */
bool call_waited(Call *call, MinicuStatus status);

/* The device with this number, or NULL and cudaErrorInvalidDevice. */
Device *call_device(Call *call, int ordinal);

static inline MinicuAddress address_of(const void *pointer) {
    return (MinicuAddress)(uintptr_t)pointer;
}

static inline void *pointer_to(MinicuAddress address) {
    return (void *)(uintptr_t)address;
}

/* ---- ending.c ---- */

/* Arranges for the reports and the exit code, however the program ends. */
void ending_prepare(Runtime *runtime);

void ending_show_findings(Runtime *runtime);
void ending_flush_output(Runtime *runtime);

/* Writes the reports, once. `message` says why the run failed, where no finding does. False if one was not written. */
bool ending_report(Runtime *runtime, ReportStatus status, const char *message);

/* Ends the program at once. */
_Noreturn void ending_stop(Runtime *runtime, ExitCode code, const char *message);

/* ---- faults.c ---- */

/* Installs the handler that explains the host's own faults. */
void faults_prepare(void);

/* Whether the host can read the byte at `address`. */
bool faults_is_readable(MinicuAddress address);

/* Under MINICU_CHECK. A guard is lifted while the runtime itself works, and dropped at the next wait. */
void faults_add_guard(Runtime *runtime, Guard guard);
void faults_set_guards(Runtime *runtime, bool is_on);

/* ---- images.c ---- */

/* What the program registered for a stub or for a variable's stand-in; NULL after a failure of the call. */
Kernel *images_kernel(Call *call, const void *stub);
MinicuKernel *images_load_kernel(Call *call, Kernel *kernel);
const Symbol *images_symbol(Call *call, const void *shadow);
void *images_symbol_address(Call *call, const Symbol *symbol);

/* Has a GPU's driver compile the kernels now, and not within the first launch, which the program may be timing. */
void images_warm_up(Call *call);

/* The device variable whose stand-in holds `pointer`, or NULL. */
const Symbol *images_shadow_at(const Runtime *runtime, const void *pointer);

/* ---- memory.c ---- */

/* False for the host's ordinary memory. Freed device memory is still described. */
bool memory_describe(Runtime *runtime, const void *pointer, MinicuAllocationInfo *info);

/* NULL for no bytes, and after a failure of the call. */
void *memory_allocate(Call *call, MinicuMemoryKind kind, size_t bytes);
void *memory_allocate_rows(Call *call, size_t width, size_t rows, size_t *pitch);
void memory_free(Call *call, void *pointer, MinicuMemoryKind kind);

/* Frees what the program allocated on the call's device. */
void memory_free_all(Call *call);

/* Adds "allocated here" and "freed here" to `notes`, where they are known, and returns how many it added. */
size_t memory_notes(const MinicuAllocationInfo *info, MinicuNote notes[2]);

/* ---- copy.c ---- */

typedef struct Copy {
    void *to;
    const void *from;
    size_t width, rows; // in bytes; one row for a plain copy
    size_t to_pitch, from_pitch;
    enum cudaMemcpyKind kind;
    bool is_async;
    cudaStream_t stream;
} Copy;

void copy_run(Call *call, Copy copy);

/* ---- handles.c ---- */

typedef enum HandleKind { HANDLE_STREAM, HANDLE_EVENT, HANDLE_ARRAY } HandleKind;

/* The first member of each stream, event and array. Its memory is never reused, so that a stale one is recognised. */
typedef struct Handle {
    const struct Handle *self; // the key in the runtime's map
    HandleKind kind;
    Device *device;
    uint64_t resets; // the device's, when this was made
    bool is_destroyed;
} Handle;

void *handle_create(Call *call, HandleKind kind, size_t size);

/* Whether `handle` is a live one of that kind. If not, the call has failed. */
bool handle_check(Call *call, const void *handle, HandleKind kind);

/* ---- streams.c ---- */

/* The core's stream for work on the call's device: NULL for the default one. */
bool streams_find(Call *call, cudaStream_t stream, MinicuStream **core);

/* ---- launch.c ---- */

/* The program has asked for its last error, so its failed launches are its own business. */
void launch_mark_read(Runtime *runtime);
void launch_report_unread(Runtime *runtime);

/* ---- arguments.c ---- */

/* Before and after a launch. They note its stray pointers, and under MINICU_CHECK guard the managed memory it uses. */
void arguments_inspect(Call *call, const MinicuKernelInfo *kernel, void *const *arguments);
void arguments_guard_written(Runtime *runtime);

/* After an illegal access, adds a note to its finding for each stray argument that is the host's memory. */
void arguments_explain_fault(Runtime *runtime, Device *device);

#endif
