/* What the files of the CUDA runtime API share. The API is global by nature, so here alone is there one global state.
 *
 * Each function of the API has this shape, and holds the runtime's one lock from beginning to end:
 *
 *     Call call;
 *     if (call_begin(&call, __func__))
 *         do_the_work(&call, ...);   // on failure: call_fail, call_mistake or call_check
 *     return call_end(&call);
 */
#ifndef MINICU_TOOLKIT_CUDART_CUDART_H
#define MINICU_TOOLKIT_CUDART_CUDART_H

#include "report/history.h"
#include "report/report.h"
#include "support/exit.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"
#include "toolkit/include/cuda_runtime_api.h"
#include "toolkit/include/cuda_stubs.h"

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

typedef struct Capture Capture;
typedef struct Nursery Nursery;

/* What a program has said of a stream, which is only read back. */
typedef struct StreamHints {
    struct cudaAccessPolicyWindow window;
    enum cudaSynchronizationPolicy policy;
} StreamHints;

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
    Nursery *nursery; // see launch/children.c
    VEC(cudaMemPool_t) pools;
    cudaMemPool_t default_pool, chosen_pool, graph_pool; // NULL until they are needed
    // Settings that are only read back.
    unsigned flags;
    enum cudaFuncCache cache_config;
    StreamHints default_stream_hints;
    struct {
        bool is_set;
        size_t value;
    } hints[cudaLimitPersistingL2CacheSize + 1]; // the limits that are not MinicuLimits
} Device;

/* The device half of one .cu file. */
typedef struct Image {
    const struct __minicu_image *embedded; // NULL for a module of the Driver API, and once its library is unloaded
    const char *name;
    MinicuModule *modules[MAX_DEVICES]; // loaded at first use
    const char *managed_variable;       // one of them, if it has any
} Image;

typedef struct Kernel {
    const void *stub; // the key in the runtime's map
    Image *image;
    const char *name;
    struct {
        MinicuKernel *core;
        uint64_t resets;    // the device's, when `core` was found
        int dynamic_shared; // the most that cudaFuncSetAttribute allowed, or -1
        int carveout;       // a hint, which is only read back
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

typedef struct Runtime {
    pthread_mutex_t lock; // recursive
    Arena arena;
    MinicuContext *context;
    ReportSources *sources;
    Device devices[MAX_DEVICES];
    int device_count; // 0 until the first call that needs a device

    Map names; // copies of what a shared library might take away with it, such as the names of its files
    const char *last_name;
    VEC(Image *) images;
    Map kernels; // by the stub's address
    VEC(Symbol) symbols;
    Map handles; // each stream, event and array that was ever made, by its address
    void *loans; // what pools have allocated, as a tree of <search.h>

    VEC(Capture *) captures; // that are in progress
    uint64_t captures_made, nodes_made;
    Map conditions; // of graphs, by their handles

    Text output;               // of kernels on the CPU, held back until the program waits, as a GPU's is
    MinicuPlace output_launch; // the first launch that added to it
    VEC(UnreadLaunch) unread;
    uint64_t launches;
    size_t findings_shown;
    HistoryCursors history_shown;
} Runtime;

typedef struct Call {
    Runtime *runtime;
    const char *function;
    MinicuPlace place;
    Device *device; // the calling thread's current one
    cudaError_t error;
} Call;

/* ---- core/runtime.c ---- */

/* The runtime, started if need be, and locked. */
Runtime *runtime_lock(void);
void runtime_unlock(Runtime *runtime);

/* A copy of `name`, which may be NULL, that lasts as long as the runtime. */
const char *runtime_keep(Runtime *runtime, const char *name);

/* False after a kernel's fault, which fails every later call on its device. Either way, call_end must follow. */
bool call_begin(Call *call, const char *function);

/* For the calls that work even then. Always true. */
bool call_begin_query(Call *call, const char *function);

/* Shows new findings, sets the thread's last error, and returns the call's. */
cudaError_t call_end(Call *call);

/* The call that this thread is in, or NULL. */
const Call *call_in_progress(void);

/* Until it is given NULL, this thread's calls are the steps of that function of the Driver API. They take its name and
 * its place, and leave the thread's last error alone. */
void call_pose_as(const char *function);

/* The thread's device, if it has called the runtime API itself since this was last asked; or cudaInvalidDeviceId. */
int call_take_device_used(void);

/* Findings about the call's work will cite this function and place. */
void call_stand_at(Call *call, const char *function, MinicuPlace place);

/* Lets the program's own code run in the midst of a call, with the runtime unlocked. */
void call_pause(Call *call);
void call_resume(Call *call);

void call_select_device(Call *call, Device *device);

/* These return whether the call may go on. A plain failure is for the program to handle; a mistake is a finding too,
 * with notes on the allocation that holds `subject`. With cudaSuccess as its error, a mistake is a warning. */
bool call_fail(Call *call, cudaError_t error);
bool call_require(Call *call, bool condition); // or cudaErrorInvalidValue
bool call_mistake(Call *call, cudaError_t error, const void *subject, const char *format, ...) PRINTF_LIKE(4, 5);
bool call_unsupported(Call *call, const char *what);

/* A failure for the program to handle. Many never look at one, so its cause is a warning as well. */
bool call_refuse(Call *call, cudaError_t error, const char *cause);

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

/* ---- core/ending.c ---- */

/* Arranges for the reports and the exit code, however the program ends. */
void ending_prepare(Runtime *runtime);

void ending_show_findings(Runtime *runtime);
void ending_flush_output(Runtime *runtime);

/* Writes the reports, once. `message` says why the run failed, where no finding does. False if one was not written. */
bool ending_report(Runtime *runtime, ReportStatus status, const char *message);

/* Ends the program at once. */
_Noreturn void ending_stop(Runtime *runtime, ExitCode code, const char *message);

/* ---- core/watch.c ---- */

/* From the program's start to its normal end. */
void watch_start(Runtime *runtime);
void watch_stop(void);

/* Around a launch on the CPU device, which a signal then interrupts instead of ending the program at once. */
void watch_begin_simulating(void);
void watch_end_simulating(void);

/* If a signal has come, the program now dies of it, as its parent expects. */
void watch_pass_on_signal(void);

/* ---- core/errors.c ---- */

/* The driver and the runtime API have the same numbers for the errors that they share. */
cudaError_t errors_of_driver(int result);

/* ---- core/faults.c ---- */

/* Installs the handler that explains the host's own faults. */
void faults_prepare(void);

/* Whether the host can read the byte at `address`. */
bool faults_is_readable(MinicuAddress address);
bool faults_is_writable(MinicuAddress address);

/* ---- launch/images.c ---- */

/* An image for a module that the Driver API has loaded on the call's device. */
Image *images_adopt(Call *call, const char *name, MinicuModule *module);
void images_add_kernel(Runtime *runtime, Image *image, const void *stub, const char *name);

/* Its kernels and variables are gone, and their addresses may come to mean others. */
void images_forget(Runtime *runtime, Image *image);

/* What the program registered for a stub or for a variable's stand-in; NULL after a failure of the call. */
Kernel *images_kernel(Call *call, const void *stub);
MinicuKernel *images_load_kernel(Call *call, Kernel *kernel);
const Symbol *images_symbol(Call *call, const void *shadow);
void *images_symbol_address(Call *call, const Symbol *symbol);

/* Loads the program's device code on a GPU. NULL, unless the GPU or its driver is too old for it: then the reason. */
const char *images_refused_by(Runtime *runtime, MinicuDevice *gpu);

/* Has a GPU's driver compile the kernels now, and not within the first launch, which the program may be timing. */
void images_warm_up(Call *call);

/* The device variable whose stand-in holds `pointer`, or NULL. */
const Symbol *images_shadow_at(const Runtime *runtime, const void *pointer);

/* ---- memory/memory.c ---- */

/* False for the host's ordinary memory. Freed device memory is still described. */
bool memory_describe(Runtime *runtime, const void *pointer, MinicuAllocationInfo *info);

/* NULL for no bytes, and after a failure of the call. */
void *memory_allocate(Call *call, MinicuMemoryKind kind, size_t bytes);
void *memory_allocate_rows(Call *call, size_t width, size_t rows, size_t *pitch);
bool memory_has_result_pointer(Call *call, void **pointer);
void memory_remember(Call *call, MinicuAddress address); // that the call has allocated it
void memory_free(Call *call, void *pointer, MinicuMemoryKind kind);

/* Frees what the program allocated on the call's device. */
void memory_free_all(Call *call);

/* Adds "allocated here" and "freed here" to `notes`, where they are known, and returns how many it added. */
size_t memory_notes(const MinicuAllocationInfo *info, MinicuNote notes[2]);

/* ---- memory/copy.c ---- */

typedef struct Copy {
    void *to;
    const void *from;
    size_t width, rows; // in bytes; one row for a plain copy
    size_t to_pitch, from_pitch;
    enum cudaMemcpyKind kind;
    bool is_async;
    cudaStream_t stream;
} Copy;

Copy copy_plain(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
Copy copy_in_stream(Copy copy, cudaStream_t stream);
void copy_run(Call *call, Copy copy);

/* The end of a copy that is a device variable: its destination if `direction` is cudaMemcpyHostToDevice. */
typedef struct VariableEnd {
    const void *shadow;
    size_t offset;
    enum cudaMemcpyKind direction;
} VariableEnd;

/* Fills in that end of `copy`. */
bool copy_find_variable(Call *call, VariableEnd end, Copy *copy);

/* The most general form, in which a graph keeps a copy. */
struct cudaMemcpy3DParms copy_as_volume(Copy copy);
bool copy_check_volume(Call *call, const struct cudaMemcpy3DParms *volume);
void copy_run_volume(Call *call, const struct cudaMemcpy3DParms *volume, cudaStream_t stream);

/* Checks that these rows lie within one allocation, and describes that. */
bool copy_check_target(Call *call, void *to, size_t width, size_t rows, size_t pitch, MinicuAllocationInfo *info);

/* ---- memory/fill.c ---- */

/* Checks all but its memory. A single row is given its pitch. */
bool fill_check_shape(Call *call, struct cudaMemsetParams *fill);
void fill_run(Call *call, struct cudaMemsetParams fill, cudaStream_t stream, bool is_async);

/* ---- memory/pools.c ---- */

/* The program frees `pointer`, which may be a pool's. False if it is a graph's, and so stays allocated. */
bool pools_take_back(Call *call, const void *pointer);

/* The host has waited, which is when a pool gives back what is past its threshold. */
void pools_release_spare(Device *device);

/* ---- core/handles.c ---- */

typedef enum HandleKind {
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_ARRAY,
    HANDLE_MODULE,
    HANDLE_FUNCTION,
    HANDLE_LINK,
    HANDLE_POOL,
    HANDLE_GRAPH,
    HANDLE_NODE,
    HANDLE_EXEC,
} HandleKind;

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
bool handle_is_live(const Runtime *runtime, const void *handle, HandleKind kind);

/* ---- launch/streams.c ---- */

/* The core's stream for work on the call's device: NULL for the default one. It fails for one that is being captured.
 */
bool streams_find(Call *call, cudaStream_t stream, MinicuStream **core);

/* NULL after a failure of the call. */
cudaStream_t streams_make(Call *call, unsigned flags, int priority);

/* ---- launch/thread_stream.c ---- */

/* Whether the call that is being made comes from a file in which stream 0 is the thread's own. */
bool thread_stream_is_default(void);

/* Replaces `*stream` with the calling thread's own, if that is what it stands for. */
bool thread_stream_resolve(Call *call, cudaStream_t *stream);

/* ---- launch/launch.c ---- */

typedef struct KernelLaunch {
    const void *stub;
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    void **arguments;
    bool is_cooperative;
    bool is_silent; // with chevrons there is no result for the program to look at
} KernelLaunch;

void launch_run(Call *call, KernelLaunch launch);

/* Its last step: starts that kernel alone. */
void launch_alone(Call *call, MinicuKernel *core, const MinicuLaunch *launch);

/* Checks it for the call's device, and launches nothing. NULL after a failure of the call. */
const MinicuKernelInfo *launch_check(Call *call, const KernelLaunch *launch);

/* The program has asked for its last error, so its failed launches are its own business. */
void launch_mark_read(Runtime *runtime);
void launch_report_unread(Runtime *runtime);

/* ---- launch/children.c ---- */

/* Starts a kernel of `module`, and then all that it launches in turn. */
void children_launch_parent(Call *call, MinicuModule *module, MinicuKernel *kernel, const MinicuLaunch *launch);

/* ---- launch/arguments.c ---- */

/* Notes the stray pointers of a launch that is about to start. */
void arguments_inspect(Call *call, const MinicuKernelInfo *kernel, void *const *arguments);

/* After an illegal access, adds a note to its finding for each stray argument that is the host's memory. */
void arguments_explain_fault(Runtime *runtime, Device *device);

/* ---- graph/capture.c ---- */

/* Whether work in `*stream` must become a node. If so, that is now the stream to give to the next two. */
bool capture_is_on(Call *call, cudaStream_t *stream);
bool capture_add(Call *call, cudaStream_t stream, struct cudaGraphNodeParams *work); // and fills in its outputs
void capture_add_launch(Call *call, const KernelLaunch *launch);

/* Whether a call may allocate, free or wait now; and whether it may wait for all of its device. */
bool capture_allows_unsafe_call(Call *call);
bool capture_allows_device_wait(Call *call);

/* Ends the capture that began in `stream`, if there is one; or for NULL, those of the call's device. */
void capture_abandon(Call *call, cudaStream_t stream);

#endif
