/* minicu.h: load PTX and run it, on an NVIDIA GPU or on the CPU device. docs/c-api.md has a worked example.
 *
 * A context holds one run: its options, devices, memory and findings. Everything that is made from a context, and
 * every pointer that it hands out, lives until minicu_destroy(). The library never prints and never exits: a call that
 * fails returns a status, and minicu_error_message() says why. Any thread may call any function.
 *
 * The API grows without breaking its callers. Enums gain values at the end, and so do the structs that the library
 * hands out. The structs that a caller fills in end in `reserved`: start them zeroed, as zero is always the default. */
#ifndef MINICU_H
#define MINICU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MinicuContext MinicuContext;
typedef struct MinicuDevice MinicuDevice;
typedef struct MinicuModule MinicuModule;
typedef struct MinicuKernel MinicuKernel;
typedef struct MinicuStream MinicuStream;
typedef struct MinicuEvent MinicuEvent;
typedef struct MinicuProfile MinicuProfile; /* see minicu_profile.h */

/* A pointer as a kernel sees it. One address space covers the host and all devices of a context. */
typedef uint64_t MinicuAddress;

/* A place in a source file, or in PTX that has no line information. Both numbers count from 1; 0 is unknown. */
typedef struct MinicuPlace {
    const char *file; /* NULL if unknown */
    uint32_t line, column;
} MinicuPlace;

/* ---- Errors ---- */

typedef enum MinicuStatus {
    MINICU_OK,
    MINICU_ERROR_ARGUMENT,      /* a value that the function does not take */
    MINICU_ERROR_NO_DEVICE,     /* no such device, or no usable driver */
    MINICU_ERROR_NOT_FOUND,     /* no such kernel or variable, or several of that name */
    MINICU_ERROR_OUT_OF_MEMORY, /* on the device, or past the option max-memory */
    MINICU_ERROR_LAUNCH_SIZE,   /* a grid, block or shared size past the device's limits */
    MINICU_ERROR_DRIVER,        /* any other refusal by the GPU's driver */
    MINICU_ERROR_BAD_PTX,       /* malformed PTX. This and the next five also leave a finding. */
    MINICU_ERROR_UNSUPPORTED,   /* PTX that the device cannot run */
    MINICU_ERROR_FAULT,         /* the kernel was stopped by its own mistake */
    MINICU_ERROR_LIMIT,         /* the kernel passed max-output or another limit */
    MINICU_ERROR_TIMEOUT,       /* the run passed timeout or max-steps */
    MINICU_ERROR_INTERRUPTED,   /* minicu_interrupt() was called */
    MINICU_ERROR_INTERNAL,      /* a bug in minicu */
} MinicuStatus;

const char *minicu_version(void);
const char *minicu_status_name(MinicuStatus status);

/* Why the context's latest failing call failed, in one or more lines with no last newline. */
const char *minicu_error_message(const MinicuContext *context);

/* The driver's own code (a CUresult) for that failure, or 0 if the driver had no part in it. Where minicu refuses
 * first, to give a better message, it may be the code that the driver would have given. */
int minicu_driver_error(const MinicuContext *context);

/* Whether that failure was of a module whose PTX is too new for the GPU or its driver. The CPU device may run it. */
bool minicu_gpu_is_too_old(const MinicuContext *context);

/* ---- Contexts and options ---- */

typedef enum MinicuDeviceKind {
    MINICU_DEVICE_AUTO, /* the option `device` decides; failing that, a GPU if one works, else the CPU */
    MINICU_DEVICE_CPU,
    MINICU_DEVICE_GPU,
} MinicuDeviceKind;

/* What the options are set to. Each is named in its comment. */
typedef struct MinicuOptions {
    MinicuDeviceKind device; /* device: auto, cpu, gpu or gpu:N */
    int gpu_index;           /*   the N of gpu:N, or -1 */
    bool check, profile;     /* check, profile: 0 or 1. Either makes auto mean the CPU, as does max-steps. */
    uint32_t threads;        /* threads: the CPU device's workers; 0 is one for each core */
    uint32_t cpu_devices;    /* cpu-devices: how many devices the CPU poses as */
    double timeout;          /* timeout: seconds from minicu_create(); 0 is none */
    uint64_t max_steps;      /* max-steps: warp instructions over all launches; 0 is no limit */
    uint64_t max_memory;     /* max-memory: bytes, over all CPU devices */
    uint64_t max_output;     /* max-output: bytes of printf, over all launches */
    const char *gpu_model;   /* gpu-model: for occupancy and estimates; NULL if unset, like the strings below */
    uint32_t registers;      /* registers: a thread's, for the same; 0 has them estimated */
    const char *libcuda;     /* libcuda: the driver library */
    const char *json, *html; /* json, html: where the caller should write its reports */
    bool estimate;           /* estimate: 0 or 1; see minicu_estimate.h. It too makes auto mean the CPU. */
    const char *baseline;    /* baseline: an earlier JSON report, for the caller to compare with */
    bool no_allow;           /* no-allow: 0 or 1. The handler of minicu_on_allow() is not asked. */
    const char *trace;       /* trace: THREAD[@BLOCK]; see minicu_trace.h. This and the next make auto mean the CPU. */
    const char *watch;       /* watch: elements, parted by semicolons; setting it again adds to them */
    const char *record;      /* record: a folder through which minicurun sees a program's buffers, for --expect */
} MinicuOptions;

/* NULL if the host is out of memory. Touches no device and reads no environment variable. */
MinicuContext *minicu_create(void);
void minicu_destroy(MinicuContext *context);

/* Sets an option from its text, as minicurun's flag of the same name does. Call it before opening a device. */
MinicuStatus minicu_set_option(MinicuContext *context, const char *name, const char *value);

/* Gives each option that is not yet set the value of its variable, such as MINICU_MAX_STEPS for max-steps. */
MinicuStatus minicu_read_environment(MinicuContext *context);

const MinicuOptions *minicu_options(const MinicuContext *context);

/* Receives what kernels print on the CPU device, one call at a time; with no handler it is dropped. A GPU's driver
 * writes to the standard output by itself. No handler may call back into the context. */
typedef void MinicuOutputHandler(void *user, const char *text, size_t length);
void minicu_on_output(MinicuContext *context, MinicuOutputHandler *handler, void *user);

/* Called a few times a second during a long launch on the CPU device; and with all blocks done, however it ends. */
typedef void MinicuProgressHandler(void *user, uint64_t blocks_done, uint64_t blocks);
void minicu_on_progress(MinicuContext *context, MinicuProgressHandler *handler, void *user);

/* Stops the launch in progress, and all later ones. Safe in a signal handler. */
void minicu_interrupt(MinicuContext *context);

/* For a caller with long work of its own: MINICU_ERROR_INTERRUPTED, MINICU_ERROR_TIMEOUT once the option timeout has
 * passed, or else MINICU_OK; and what is left of that timeout. */
MinicuStatus minicu_should_stop(const MinicuContext *context);
double minicu_seconds_left(const MinicuContext *context);

/* ---- Devices ---- */

typedef struct MinicuDim3 {
    uint32_t x, y, z;
} MinicuDim3;

typedef struct MinicuDeviceInfo {
    MinicuDeviceKind kind;
    int index;        /* among the devices of its kind */
    const char *id;   /* "cpu" or "gpu:0", as the option `device` spells it */
    const char *name; /* the product's name */
    int compute_major, compute_minor;
    int driver_version; /* 1000 * major + 10 * minor of the CUDA that the driver supports; 0 on the CPU */
    uint64_t memory_size;
    uint32_t multiprocessors;
    MinicuDim3 max_grid, max_block;
    uint32_t max_threads_per_block;
    uint32_t max_shared_per_block; /* static and dynamic together, for a kernel that asks for all there is */
    uint32_t texture_alignment, texture_pitch_alignment;
} MinicuDeviceInfo;

/* Counts the devices of a kind. Where there is none, the message says why. */
MinicuStatus minicu_device_count(MinicuContext *context, MinicuDeviceKind kind, int *count);

/* Finds a device; the same one each time. A GPU is not started until it is first used. */
MinicuStatus minicu_device_open(MinicuContext *context, MinicuDeviceKind kind, int index, MinicuDevice **device);

const MinicuDeviceInfo *minicu_device_info(const MinicuDevice *device);
MinicuStatus minicu_device_free_memory(MinicuDevice *device, uint64_t *size);

/* Asks a GPU for the attribute with this number in CUDA's list. The CPU device has only its MinicuDeviceInfo. */
MinicuStatus minicu_device_attribute(MinicuDevice *device, int attribute, int *value);

/* What a device sets aside for kernels, in bytes. The numbers are those of CUDA's cudaLimit. */
typedef enum MinicuLimit {
    MINICU_LIMIT_STACK, /* of each thread */
    MINICU_LIMIT_PRINTF_BUFFER,
    MINICU_LIMIT_HEAP, /* for a kernel's malloc and new; it cannot change once such a kernel has been launched */
    MINICU_LIMIT_COUNT
} MinicuLimit;

MinicuStatus minicu_device_limit(MinicuDevice *device, MinicuLimit limit, uint64_t *bytes);
MinicuStatus minicu_device_set_limit(MinicuDevice *device, MinicuLimit limit, uint64_t bytes);

/* Lets the kernels of `device` use the memory of `peer`. */
MinicuStatus minicu_device_enable_peer(MinicuDevice *device, MinicuDevice *peer);

/* Frees the device's memory, and ends its modules, textures, streams and events. */
MinicuStatus minicu_device_reset(MinicuDevice *device);

/* ---- Modules, and what their PTX says about itself ---- */

typedef enum MinicuTypeKind {
    MINICU_TYPE_VOID,
    MINICU_TYPE_BOOL,
    MINICU_TYPE_I8,
    MINICU_TYPE_U8,
    MINICU_TYPE_I16,
    MINICU_TYPE_U16,
    MINICU_TYPE_I32,
    MINICU_TYPE_U32,
    MINICU_TYPE_I64,
    MINICU_TYPE_U64,
    MINICU_TYPE_F16,
    MINICU_TYPE_F32,
    MINICU_TYPE_F64,
    MINICU_TYPE_POINTER,
    MINICU_TYPE_ARRAY,
    MINICU_TYPE_STRUCT, /* also unions, and vectors such as float4 */
    MINICU_TYPE_TEXTURE,
    MINICU_TYPE_FUNCTION,
    MINICU_TYPE_BF16,
} MinicuTypeKind;

typedef struct MinicuType MinicuType;

typedef struct MinicuField {
    const char *name;
    uint64_t offset;
    const MinicuType *type;
    uint32_t bit_offset, bit_width; /* of a bit-field: where it starts in the byte at `offset`, and its length */
} MinicuField;

struct MinicuType {
    MinicuTypeKind kind;
    const char *spelling; /* as in the source: "const float" */
    uint64_t size;
    const MinicuType *element; /* of an array, or what a pointer points to */
    uint64_t length;           /* of an array; 0 if it has none */
    const MinicuField *const *fields;
    size_t field_count;
    bool is_union;
    const MinicuField *const *bit_fields; /* which `fields` leaves out */
    size_t bit_field_count;
};

/* A type that has no parts, spelled by its short name, such as "f32". NULL for any other kind or name. */
const MinicuType *minicu_scalar_type(MinicuTypeKind kind);
const MinicuType *minicu_scalar_type_named(const char *name);

/* What a kernel does with the buffer behind a pointer parameter. */
typedef enum MinicuAccess {
    MINICU_ACCESS_READ_WRITE, /* also where it is not known */
    MINICU_ACCESS_NONE,
    MINICU_ACCESS_READ,
    MINICU_ACCESS_WRITE,
    MINICU_ACCESS_ACCUMULATE, /* only updated in place: +=, ++ and atomics */
} MinicuAccess;

typedef struct MinicuParameter {
    const char *name;       /* the PTX name where there is no signature */
    const MinicuType *type; /* NULL where there is no signature */
    MinicuAccess access;
    const char *ptx_type; /* "u64", or "b8[16]" */
    uint32_t size;
    uint32_t offset; /* among the kernel's parameters, each aligned as the PTX says */
} MinicuParameter;

typedef struct MinicuKernelInfo {
    const char *name;        /* in the PTX */
    const char *source_name; /* "ns::matmul<16>"; where there is no signature, what can be read from `name` */
    MinicuPlace place;
    bool has_signature;
    const MinicuParameter *const *parameters;
    size_t parameter_count;
    uint32_t parameters_size;
    bool uses_dynamic_shared;
    bool uses_1d_textures, uses_2d_textures;
    bool launches_kernels; /* or may; that needs the CUDA runtime API, which sets the variable MINICU_LAUNCH_QUEUE */
    bool syncs_grid;       /* so its launch must be cooperative */
} MinicuKernelInfo;
#define MINICU_LAUNCH_QUEUE "__minicu_launch_queue"

typedef enum MinicuSpace { MINICU_SPACE_GLOBAL, MINICU_SPACE_CONSTANT, MINICU_SPACE_SHARED } MinicuSpace;

typedef struct MinicuVariable {
    const char *name, *source_name;
    const char *function; /* that declares it, or NULL */
    MinicuPlace place;
    MinicuSpace space;
    const MinicuType *type; /* NULL where the PTX does not say */
    uint64_t size;
    bool is_initialized, is_managed, is_dynamic;
} MinicuVariable;

typedef struct MinicuModuleInfo {
    const char *name;
    int target;       /* 75 for sm_75 */
    int ptx_version;  /* 64 for 6.4 */
    int optimization; /* minicuc's -O level, or -1 if the PTX does not say */
    bool has_checks;  /* built with -G, so that each access is as the source has it */
    size_t kernel_count, variable_count;
} MinicuModuleInfo;

/* Loads `length` bytes of PTX, which are copied. Findings cite the PTX as `name`. */
MinicuStatus minicu_module_load(MinicuDevice *device, const char *name, const char *ptx, size_t length,
                                MinicuModule **module);
const MinicuModuleInfo *minicu_module_info(const MinicuModule *module);

/* By position in the PTX; NULL past the end. */
MinicuKernel *minicu_module_kernel(MinicuModule *module, size_t index);
const MinicuVariable *minicu_module_variable(const MinicuModule *module, size_t index);

/* By PTX name, or by source name if only one has it: "matmul", "matmul<16>" or "ns::matmul<16>". */
MinicuStatus minicu_find_kernel(MinicuModule *module, const char *name, MinicuKernel **kernel);
MinicuStatus minicu_find_variable(MinicuModule *module, const char *name, const MinicuVariable **variable);

/* Where a global or constant variable lies, for copies and for kernels' arguments. */
MinicuStatus minicu_variable_address(MinicuModule *module, const MinicuVariable *variable, MinicuAddress *address);

const MinicuKernelInfo *minicu_kernel_info(const MinicuKernel *kernel);

/* What a kernel needs of its device. */
typedef struct MinicuKernelResources {
    uint32_t registers; /* a thread's; 0 on the CPU device */
    uint32_t max_threads_per_block;
    uint64_t static_shared_size, local_size, constant_size;
} MinicuKernelResources;

MinicuStatus minicu_kernel_resources(MinicuKernel *kernel, const MinicuKernelResources **resources);

/* How many blocks of this size one multiprocessor holds at once. */
MinicuStatus minicu_kernel_occupancy(MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared, int *blocks);

/* ---- Memory ---- */

typedef enum MinicuMemoryKind {
    MINICU_MEMORY_DEVICE,  /* the host reaches it only by copies */
    MINICU_MEMORY_MANAGED, /* its address is also a host pointer */
    MINICU_MEMORY_MAPPED,  /* likewise, but it stays in the host's pinned memory */
} MinicuMemoryKind;

/* What findings say of an allocation. */
typedef struct MinicuLabel {
    const char *name;
    uint64_t element_size;
    MinicuPlace allocated_at, freed_at;
    uint64_t reserved[4];
} MinicuLabel;

typedef struct MinicuAllocationInfo {
    MinicuAddress address;
    uint64_t size;
    MinicuMemoryKind kind;
    MinicuDevice *device;
    bool is_freed, is_variable;
    bool is_callers; /* from minicu_map_host_memory() */
    MinicuLabel label;
    uint64_t reserved[4];
} MinicuAllocationInfo;

/* Gives `size` bytes (at least 1), aligned to 256, with no set contents. */
MinicuStatus minicu_allocate(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size, MinicuAddress *address);

/* Makes the caller's own memory an allocation of kind MAPPED, until minicu_free() is given its address. */
MinicuStatus minicu_map_host_memory(MinicuDevice *device, void *memory, uint64_t size);

/* The same for memory that kernels will only read, and that may be read-only. */
MinicuStatus minicu_map_constant_host_memory(MinicuDevice *device, const void *memory, uint64_t size);

MinicuStatus minicu_free(MinicuContext *context, MinicuAddress address);

/* Copies the members of `label` that are not zero to the allocation, live or freed, that holds `address`. */
MinicuStatus minicu_label_allocation(MinicuContext *context, MinicuAddress address, const MinicuLabel *label);

/* Describes the allocation that holds `address`; false if none does. The CPU device remembers those
 * freed most recently. */
bool minicu_find_allocation(MinicuContext *context, MinicuAddress address, MinicuAllocationInfo *info);

/* A copy of `rows` rows of `size` bytes. An address in no allocation is a host pointer. One in an allocation is
 * checked: a copy that would pass its end, or that uses freed device memory, fails and does nothing. */
typedef struct MinicuCopy {
    MinicuAddress to, from;
    uint64_t size;
    uint64_t rows; /* 0 means 1 */
    uint64_t to_pitch, from_pitch;
    bool is_async; /* may return before the copy is done, which is then ordered in `stream` */
    MinicuStream *stream;
    uint64_t reserved[4];
} MinicuCopy;

/* The same for setting each byte to `value`, which is always ordered in `stream`. */
typedef struct MinicuFill {
    MinicuAddress to;
    uint8_t value;
    uint64_t size, rows, pitch;
    MinicuStream *stream;
    uint64_t reserved[4];
} MinicuFill;

MinicuStatus minicu_copy(MinicuDevice *device, const MinicuCopy *copy);
MinicuStatus minicu_fill(MinicuDevice *device, const MinicuFill *fill);

/* The plain copies to and from an allocation, which wait for the default stream. */
MinicuStatus minicu_write(MinicuDevice *device, MinicuAddress to, const void *from, uint64_t size);
MinicuStatus minicu_read(MinicuDevice *device, void *to, MinicuAddress from, uint64_t size);

/* A hint to move managed memory to `device`, or from it to the host. */
MinicuStatus minicu_prefetch(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                             MinicuStream *stream);

/* ---- Textures ---- */

typedef enum MinicuEdge { MINICU_EDGE_CLAMP, MINICU_EDGE_WRAP, MINICU_EDGE_MIRROR, MINICU_EDGE_BORDER } MinicuEdge;

typedef struct MinicuTextureSpec {
    MinicuAddress address;
    MinicuTypeKind type;    /* of a channel: an integer of up to 32 bits, F16 or F32 */
    uint32_t channels;      /* 1, 2 or 4 */
    uint64_t width, height; /* in texels. Height 0 is for tex1Dfetch, which has no filter and no edges. */
    uint64_t pitch;         /* bytes from one row to the next, a multiple of the device's texture_pitch_alignment */
    MinicuEdge edge[2];     /* along x and y. WRAP and MIRROR act as CLAMP unless the coordinates are normalized. */
    float border[4];
    bool linear_filter;
    bool normalized_coordinates;
    bool normalized_values; /* 8- and 16-bit integers are read as floats in [0, 1] or [-1, 1] */
    uint64_t reserved[4];
} MinicuTextureSpec;

/* The value of a cudaTextureObject_t. Never 0. */
typedef uint64_t MinicuTexture;

MinicuStatus minicu_texture_create(MinicuDevice *device, const MinicuTextureSpec *spec, MinicuTexture *texture);
MinicuStatus minicu_texture_destroy(MinicuDevice *device, MinicuTexture texture);

/* ---- Streams and events ----
 * They order work as CUDA's do; NULL is the default stream. The CPU device finishes all work before it returns. */

MinicuStatus minicu_stream_create(MinicuDevice *device, bool waits_for_default, MinicuStream **stream);

/* Priorities run from 0, the default, down to a negative number, the greatest. They mean nothing to the CPU device. */
MinicuStatus minicu_stream_greatest_priority(MinicuDevice *device, int *priority);
MinicuStatus minicu_stream_create_with_priority(MinicuDevice *device, bool waits_for_default, int priority,
                                                MinicuStream **stream);

MinicuStatus minicu_stream_destroy(MinicuDevice *device, MinicuStream *stream);
MinicuStatus minicu_stream_is_done(MinicuDevice *device, MinicuStream *stream, bool *is_done);
MinicuStatus minicu_stream_wait(MinicuDevice *device, MinicuStream *stream);

/* Makes later work in `stream` start after `event`. */
MinicuStatus minicu_stream_follow(MinicuDevice *device, MinicuStream *stream, MinicuEvent *event);

/* The calling thread's work between these two is a host function in `stream`: it comes after the stream's earlier work
 * and before its later work. The second must follow, whatever the first returns. */
MinicuStatus minicu_stream_enter_host(MinicuDevice *device, MinicuStream *stream);
void minicu_stream_leave_host(MinicuDevice *device);

/* Device memory that other streams may use only after this point of `stream`, and only before that one. */
MinicuStatus minicu_stream_allocate(MinicuDevice *device, MinicuStream *stream, uint64_t size, MinicuAddress *address);
MinicuStatus minicu_stream_free(MinicuDevice *device, MinicuStream *stream, MinicuAddress address);

MinicuStatus minicu_event_create(MinicuDevice *device, MinicuEvent **event);
MinicuStatus minicu_event_destroy(MinicuEvent *event);
MinicuStatus minicu_event_record(MinicuEvent *event, MinicuStream *stream);
MinicuStatus minicu_event_is_done(MinicuEvent *event, bool *is_done);
MinicuStatus minicu_event_wait(MinicuEvent *event);
MinicuStatus minicu_event_elapsed(MinicuEvent *start, MinicuEvent *end, double *milliseconds);

/* Waits for all of the device's work. */
MinicuStatus minicu_device_wait(MinicuDevice *device);

/* Says where the calling thread's next calls stand in its program, and under what name, such as "cudaMemcpy". Findings
 * about their order cite that. The strings are not copied, and must last until this is called again. */
void minicu_set_caller(const char *function, MinicuPlace place);

/* ---- Launches ---- */

typedef struct MinicuLaunch {
    MinicuDim3 grid, block; /* 0 is refused, not taken for 1 */
    uint64_t dynamic_shared;
    void *const *arguments; /* a pointer to each parameter's value; a buffer's value is its MinicuAddress */
    size_t argument_count;
    MinicuStream *stream;
    bool is_repetition;  /* run again only to be timed: not checked, profiled or recorded */
    bool is_cooperative; /* all blocks run at once, and may wait for each other; if they cannot, it is refused */
    uint64_t reserved[4];
} MinicuLaunch;

/* Says whether the launch is within the limits of the device and the kernel, whatever its arguments. */
MinicuStatus minicu_check_launch(MinicuKernel *kernel, const MinicuLaunch *launch);

/* Starts a kernel. On a GPU, a fault shows in a later call. */
MinicuStatus minicu_launch(MinicuKernel *kernel, const MinicuLaunch *launch);

/* Starts a kernel, waits for it, and gives its time unless `milliseconds` is NULL.
 * Both return MINICU_OK after a mistake that does not stop the kernel, such as a race: see the findings. */
MinicuStatus minicu_run(MinicuKernel *kernel, const MinicuLaunch *launch, double *milliseconds);

typedef struct MinicuEstimate MinicuEstimate;

typedef struct MinicuLaunchRecord {
    const char *kernel; /* its source name */
    MinicuDim3 grid, block;
    uint64_t dynamic_shared;
    double milliseconds;            /* on a GPU, minicu_launch() is timed only if the option json or html is set */
    const MinicuEstimate *estimate; /* NULL without the option estimate */
} MinicuLaunchRecord;

/* The first MINICU_MAX_LAUNCH_RECORDS launches, in order; NULL past the end. The total covers them all. */
enum { MINICU_MAX_LAUNCH_RECORDS = 10000 };
const MinicuLaunchRecord *minicu_launch_record(MinicuContext *context, size_t index);
double minicu_total_milliseconds(MinicuContext *context);

/* ---- Findings and the profile ---- */

typedef enum MinicuFindingKind {
    MINICU_FINDING_OUT_OF_BOUNDS,
    MINICU_FINDING_MISALIGNED,
    MINICU_FINDING_BARRIER,
    MINICU_FINDING_RACE,
    MINICU_FINDING_UNINITIALIZED,
    MINICU_FINDING_ASSERT,
    MINICU_FINDING_TRAP,
    MINICU_FINDING_STACK_OVERFLOW,
    MINICU_FINDING_TIMEOUT,
    MINICU_FINDING_LIMIT,
    MINICU_FINDING_API,
    MINICU_FINDING_COMPILE,
    MINICU_FINDING_UNSUPPORTED,
    MINICU_FINDING_DIVISION_BY_ZERO,
} MinicuFindingKind;

typedef enum MinicuSeverity { MINICU_SEVERITY_ERROR, MINICU_SEVERITY_WARNING } MinicuSeverity;

/* Another place that a finding involves, and what happened there. */
typedef struct MinicuNote {
    MinicuPlace place;
    const char *message;
} MinicuNote;

/* One mistake, however often it happened. */
typedef struct MinicuFinding {
    MinicuFindingKind kind;
    MinicuSeverity severity;
    const char *kernel; /* its source name, or NULL */
    MinicuPlace place;
    const char *message; /* of the first occurrence */
    const char *help;    /* what would fix it, or NULL */
    uint64_t count;      /* 0 means 1 to minicu_add_finding() */
    const MinicuNote *related;
    size_t related_count;
    /* What an out-of-bounds access missed, if that is known: an allocation, or the dynamic shared memory. */
    MinicuAddress missed_allocation;
    bool missed_dynamic_shared;
    int64_t missed_offset; /* the access's distance in bytes from the start of either */
    uint64_t reserved[4];
} MinicuFinding;

/* "out-of-bounds", as reports spell it. */
const char *minicu_finding_kind_name(MinicuFindingKind kind);

/* In the order of their first occurrence; NULL past the end. */
const MinicuFinding *minicu_finding(MinicuContext *context, size_t index);
bool minicu_has_errors(MinicuContext *context);

/* Copies a caller's own finding into the list. One with the kind, severity, kernel and places of an earlier one only
 * adds to its count; where the line is unknown, the messages must match too. */
void minicu_add_finding(MinicuContext *context, const MinicuFinding *finding);

/* Says whether the author means a finding of that kind at that line, which is then only counted. Either line of a race
 * will do. It is not asked of one that stops a kernel, and must not call back into the context. */
typedef bool MinicuAllowHandler(void *user, MinicuFindingKind kind, MinicuPlace place);
void minicu_on_allow(MinicuContext *context, MinicuAllowHandler *handler, void *user);
size_t minicu_allowed_count(MinicuContext *context);

/* Copies a note to the end of a finding's related places, for a caller who knows more of its cause. */
void minicu_add_note(MinicuContext *context, size_t index, const MinicuNote *note);

/* The counts of all launches so far, or NULL without the option profile. */
const MinicuProfile *minicu_profile(MinicuContext *context);

#ifdef __cplusplus
}
#endif

#endif
