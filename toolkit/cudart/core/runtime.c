/* The runtime's state, and what every call of the API does first and last. */
#include "toolkit/cudart/cudart.h"

#include "report/progress.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_MESSAGE = 1024 };

static Runtime the_runtime;
static pthread_once_t started = PTHREAD_ONCE_INIT;

static _Thread_local struct {
    int device;
    cudaError_t last_error;
    MinicuPlace next_place;
    MinicuPlace library_place; // of the user's call of the library that the thread is in
    unsigned library_depth;
    const Call *call;
    const char *posing_as;
    bool has_used_device;
} this_thread;

/* ---- Starting ---- */

static void hold_output(void *user, const char *text, size_t length) {
    text_add_bytes(&((Runtime *)user)->output, text, length);
}

static void start(void) {
    Runtime *runtime = &the_runtime;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&runtime->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);

    runtime->output.arena = &runtime->arena;
    runtime->context = minicu_create();
    runtime->sources = report_sources_create();
    if (!runtime->context || !runtime->sources) {
        fputs("minicu: error: out of memory\n", stderr);
        _exit(EXIT_ENVIRONMENT);
    }
    minicu_on_output(runtime->context, hold_output, runtime);
    progress_attach(&runtime->arena, runtime->context);
    report_heed_comments(runtime->sources, runtime->context);
    MinicuStatus status = minicu_read_environment(runtime->context);
    ending_prepare(runtime);
    faults_prepare();
    if (status != MINICU_OK)
        ending_stop(runtime, EXIT_ENVIRONMENT, minicu_error_message(runtime->context));
}

Runtime *runtime_lock(void) {
    pthread_once(&started, start);
    pthread_mutex_lock(&the_runtime.lock);
    return &the_runtime;
}

void runtime_unlock(Runtime *runtime) {
    pthread_mutex_unlock(&runtime->lock);
}

const char *runtime_keep(Runtime *runtime, const char *name) {
    if (!name)
        return NULL;
    // Each call names its file, which is mostly the last call's. Hashing a long path would show in a launch's cost.
    if (!runtime->last_name || strcmp(name, runtime->last_name) != 0)
        runtime->last_name = map_intern(&runtime->arena, &runtime->names, name, strlen(name));
    return runtime->last_name;
}

/* Under `auto`, a GPU that cannot run the program counts as none. */
static MinicuStatus open_first_device(Runtime *runtime, MinicuDevice **core) {
    MinicuContext *context = runtime->context;
    MinicuStatus status = minicu_device_open(context, MINICU_DEVICE_AUTO, 0, core);
    if (status != MINICU_OK || minicu_options(context)->device != MINICU_DEVICE_AUTO ||
        minicu_device_info(*core)->kind != MINICU_DEVICE_GPU)
        return status;
    const char *reason = images_refused_by(runtime, *core);
    if (!reason)
        return MINICU_OK;
    fprintf(stderr, "minicu: note: running on the CPU device, since %s\n", reason);
    minicu_device_reset(*core);
    return minicu_device_open(context, MINICU_DEVICE_CPU, 0, core);
}

/* The program sees all devices of the chosen kind, or only the GPU that MINICU_DEVICE=gpu:N names. */
static void open_devices(Runtime *runtime) {
    MinicuContext *context = runtime->context;
    const MinicuOptions *options = minicu_options(context);
    MinicuDevice *core = NULL;
    MinicuStatus status = open_first_device(runtime, &core);
    int count = 1;
    if (status == MINICU_OK && options->gpu_index < 0)
        status = minicu_device_count(context, minicu_device_info(core)->kind, &count);
    for (int i = 0; status == MINICU_OK && i < count && i < MAX_DEVICES; i++) {
        if (i > 0)
            status = minicu_device_open(context, runtime->devices[0].info->kind, i, &core);
        if (status == MINICU_OK)
            runtime->devices[runtime->device_count++] =
                (Device){.ordinal = i, .core = core, .info = minicu_device_info(core)};
    }
    if (status != MINICU_OK)
        ending_stop(runtime, EXIT_ENVIRONMENT, minicu_error_message(context));
    if (options->device == MINICU_DEVICE_AUTO && isatty(STDERR_FILENO))
        fprintf(stderr, "minicu: running on %s (%s)\n", runtime->devices[0].info->id, runtime->devices[0].info->name);
}

/* ---- Calls ---- */

void __minicu_at(const char *file, int line) {
    this_thread.next_place = (MinicuPlace){.file = file, .line = (uint32_t)line};
}

void __minicu_enter_library(const char *file, int line) {
    if (this_thread.library_depth++ == 0)
        this_thread.library_place = (MinicuPlace){.file = file, .line = (uint32_t)line};
}

void __minicu_leave_library(void) {
    if (--this_thread.library_depth == 0)
        this_thread.library_place = (MinicuPlace){0};
}

bool call_begin_query(Call *call, const char *function) {
    Runtime *runtime = runtime_lock();
    if (runtime->device_count == 0)
        open_devices(runtime);
    MinicuPlace place = this_thread.next_place.file ? this_thread.next_place : this_thread.library_place;
    *call = (Call){runtime, function, place, &runtime->devices[this_thread.device], cudaSuccess};
    call->place.file = runtime_keep(runtime, call->place.file);
    if (this_thread.posing_as) {
        call->function = this_thread.posing_as;
    } else {
        this_thread.next_place = (MinicuPlace){0};
        this_thread.has_used_device = true;
    }
    this_thread.call = call;
    minicu_set_caller(call->function, call->place);
    return true;
}

bool call_begin(Call *call, const char *function) {
    call_begin_query(call, function);
    return !call->device->fault_is_known || call_fail(call, call->device->fault);
}

cudaError_t call_end(Call *call) {
    ending_show_findings(call->runtime);
    if (call->error != cudaSuccess && call->error != cudaErrorNotReady && !this_thread.posing_as)
        this_thread.last_error = call->error;
    this_thread.call = NULL;
    runtime_unlock(call->runtime);
    return call->error;
}

void call_stand_at(Call *call, const char *function, MinicuPlace place) {
    call->function = function;
    call->place = place;
    minicu_set_caller(function, place);
}

void call_pause(Call *call) {
    ending_show_findings(call->runtime);
    this_thread.call = NULL;
    runtime_unlock(call->runtime);
}

void call_resume(Call *call) {
    runtime_lock();
    this_thread.call = call;
    minicu_set_caller(call->function, call->place);
}

void call_pose_as(const char *function) {
    this_thread.posing_as = function;
    if (!function)
        this_thread.next_place = (MinicuPlace){0};
}

int call_take_device_used(void) {
    bool has_used_device = this_thread.has_used_device;
    this_thread.has_used_device = false;
    return has_used_device ? this_thread.device : cudaInvalidDeviceId;
}

const Call *call_in_progress(void) {
    return this_thread.call;
}

void call_select_device(Call *call, Device *device) {
    call->device = device;
    this_thread.device = device->ordinal;
}

Device *call_device(Call *call, int ordinal) {
    if (ordinal >= 0 && ordinal < call->runtime->device_count)
        return &call->runtime->devices[ordinal];
    call_fail(call, cudaErrorInvalidDevice);
    return NULL;
}

cudaError_t cudaPeekAtLastError(void) {
    Runtime *runtime = runtime_lock();
    launch_mark_read(runtime);
    this_thread.next_place = (MinicuPlace){0};
    runtime_unlock(runtime);
    return this_thread.last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    this_thread.last_error = cudaSuccess;
    return error;
}

/* ---- Failures ---- */

bool call_fail(Call *call, cudaError_t error) {
    call->error = error;
    return false;
}

bool call_require(Call *call, bool condition) {
    return condition || call_fail(call, cudaErrorInvalidValue);
}

bool call_mistake(Call *call, cudaError_t error, const void *subject, const char *format, ...) {
    char message[MAX_MESSAGE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    MinicuNote notes[2];
    MinicuAllocationInfo allocation;
    bool is_allocated = subject && minicu_find_allocation(call->runtime->context, address_of(subject), &allocation);
    MinicuFinding finding = {
        .kind = MINICU_FINDING_API,
        .severity = error == cudaSuccess ? MINICU_SEVERITY_WARNING : MINICU_SEVERITY_ERROR,
        .place = call->place,
        .message = message,
        .related = notes,
        .related_count = is_allocated ? memory_notes(&allocation, notes) : 0,
    };
    minicu_add_finding(call->runtime->context, &finding);
    return error == cudaSuccess || call_fail(call, error);
}

bool call_refuse(Call *call, cudaError_t error, const char *cause) {
    call_mistake(call, cudaSuccess, NULL, "%s gives %s: %s", call->function, cudaGetErrorName(error), cause);
    return call_fail(call, error);
}

bool call_unsupported(Call *call, const char *what) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s is not supported", what);
    MinicuFinding finding = {.kind = MINICU_FINDING_UNSUPPORTED, .place = call->place, .message = message};
    minicu_add_finding(call->runtime->context, &finding);
    return call_fail(call, cudaErrorNotSupported);
}

/* The driver's codes for faults are the runtime's too. On the CPU, the finding says what a GPU would have. */
static cudaError_t error_of_fault(MinicuContext *context) {
    if (minicu_driver_error(context) != 0)
        return (cudaError_t)minicu_driver_error(context);
    cudaError_t error = cudaErrorLaunchFailure;
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++) {
        if (finding->kind == MINICU_FINDING_OUT_OF_BOUNDS || finding->kind == MINICU_FINDING_STACK_OVERFLOW)
            error = cudaErrorIllegalAddress;
        else if (finding->kind == MINICU_FINDING_MISALIGNED)
            error = cudaErrorMisalignedAddress;
        else if (finding->kind == MINICU_FINDING_ASSERT)
            error = cudaErrorAssert;
        else if (finding->kind == MINICU_FINDING_TRAP)
            error = cudaErrorLaunchFailure;
    }
    return error;
}

void call_note_fault(Call *call) {
    Runtime *runtime = call->runtime;
    Device *device = call->device;
    if (device->fault != cudaSuccess)
        return;
    device->fault = error_of_fault(runtime->context);
    if (device->fault == cudaErrorIllegalAddress)
        arguments_explain_fault(runtime, device);
}

/* The program gets the driver's code, as under CUDA. */
static bool fail_as_driver(Call *call, int driver_error) {
    cudaError_t error = driver_error ? errors_of_driver(driver_error) : cudaErrorCallRequiresNewerDriver;
    return call_refuse(call, error, minicu_error_message(call->runtime->context));
}

bool call_check(Call *call, MinicuStatus status) {
    Runtime *runtime = call->runtime;
    int driver_error = status == MINICU_OK ? 0 : minicu_driver_error(runtime->context);
    switch (status) {
    case MINICU_OK: return true;
    case MINICU_ERROR_ARGUMENT:
    case MINICU_ERROR_LAUNCH_SIZE:
        return call_fail(call, driver_error ? errors_of_driver(driver_error) : cudaErrorInvalidValue);
    case MINICU_ERROR_DRIVER: return fail_as_driver(call, driver_error);
    case MINICU_ERROR_OUT_OF_MEMORY: return call_fail(call, cudaErrorMemoryAllocation);
    case MINICU_ERROR_FAULT:
        call_note_fault(call);
        call->device->fault_is_known = true;
        return call_fail(call, call->device->fault);
    case MINICU_ERROR_BAD_PTX: // which is a finding already
        if (driver_error)
            return call_fail(call, cudaErrorInvalidPtx);
        ending_stop(runtime, EXIT_PROGRAM, NULL);
    case MINICU_ERROR_UNSUPPORTED:
    case MINICU_ERROR_LIMIT:
    case MINICU_ERROR_TIMEOUT:
    case MINICU_ERROR_INTERRUPTED: ending_stop(runtime, EXIT_PROGRAM, NULL);
    case MINICU_ERROR_NO_DEVICE: ending_stop(runtime, EXIT_ENVIRONMENT, minicu_error_message(runtime->context));
    case MINICU_ERROR_NOT_FOUND:
    case MINICU_ERROR_INTERNAL: ending_stop(runtime, EXIT_INTERNAL, minicu_error_message(runtime->context));
    }
    UNREACHABLE();
}

bool call_waited(Call *call, MinicuStatus status) {
    Device *device = call->device;
    bool is_well = call_check(call, device->fault != cudaSuccess ? MINICU_ERROR_FAULT : status);
    ending_flush_output(call->runtime);
    pools_release_spare(device);
    device->strays.count = 0;
    device->is_busy = false;
    return is_well;
}
