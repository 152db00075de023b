/* What every call of the Driver API does first and last, and the functions that need no context. */
#include "toolkit/driver/driver.h"

#include "toolkit/entries/entries.h"

static bool is_initialized; // under the runtime's lock

static _Thread_local struct {
    Runtime *runtime;
    cudaError_t refusal;
} this_thread;

/* The program wrote cuMemAlloc, and not cuMemAlloc_v2. */
static const char *written_name(Runtime *runtime, const char *function) {
    return map_intern(&runtime->arena, &runtime->names, function, strcspn(function, "_"));
}

static cudaError_t check_need(DriverNeed need) {
    if (need == NEEDS_NOTHING)
        return cudaSuccess;
    if (!is_initialized)
        return cudaErrorInitializationError;
    if (need == NEEDS_INITIALIZATION)
        return cudaSuccess;
    CUcontext context = context_current();
    cudaError_t error = context_check(context);
    return error == cudaSuccess ? cudaSetDevice(context_device(context)) : error;
}

bool driver_begin(const char *function, DriverNeed need) {
    this_thread.runtime = runtime_lock();
    int device = call_take_device_used();
    call_pose_as(written_name(this_thread.runtime, function));
    if (device != cudaInvalidDeviceId) {
        is_initialized = true;
        context_follow_runtime(device);
    }
    this_thread.refusal = check_need(need);
    return this_thread.refusal == cudaSuccess;
}

Runtime *driver_runtime(void) {
    return this_thread.runtime;
}

cudaError_t driver_refusal(void) {
    return this_thread.refusal;
}

/* The runtime API has finer codes for a bad argument. */
static CUresult result_of(cudaError_t error) {
    if (error == cudaErrorInvalidDeviceFunction)
        return CUDA_ERROR_INVALID_HANDLE;
    const char *name;
    return cuGetErrorName((CUresult)error, &name) == CUDA_SUCCESS ? (CUresult)error : CUDA_ERROR_INVALID_VALUE;
}

CUresult driver_end(cudaError_t error) {
    call_pose_as(NULL);
    runtime_unlock(this_thread.runtime);
    return result_of(error);
}

cudaError_t driver_unsupported(const char *what) {
    Call call;
    call_begin_query(&call, __func__);
    call_unsupported(&call, what);
    return call_end(&call);
}

int __minicu_refuse(const char *function) {
    driver_begin(function, NEEDS_NOTHING);
    return (int)driver_end(driver_unsupported(written_name(this_thread.runtime, function)));
}

/* ---- Starting ---- */

static cudaError_t initialize(unsigned flags) {
    if (flags != 0)
        return cudaErrorInvalidValue;
    int count;
    is_initialized = true;
    return cudaGetDeviceCount(&count);
}

CUresult cuInit(unsigned flags) {
    return DRIVER_CALL(NEEDS_NOTHING, initialize(flags));
}

CUresult cuDriverGetVersion(int *version) {
    return DRIVER_CALL(NEEDS_NOTHING, cudaDriverGetVersion(version));
}

/* `suffix` is a version, or empty. */
static EntryFunction find_function(const char *name, const char *suffix) {
    size_t length = strlen(name);
    for (const EntryRow *row = entry_table; row->name; row++)
        if (strncmp(row->name, name, length) == 0 && strcmp(row->name + length, suffix) == 0)
            return row->function;
    return NULL;
}

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
    if (!name || !function)
        return CUDA_ERROR_INVALID_VALUE;
    if (flags > CU_GET_PROC_ADDRESS_LEGACY_STREAM)
        return IN_DRIVER(driver_unsupported("cuGetProcAddress for a default stream per thread"));
    EntryFunction found = version >= CUDA_VERSION ? find_function(name, "_v4") : NULL;
    if (!found)
        found = find_function(name, "_v2");
    if (!found)
        found = find_function(name, "");
    memcpy(function, &found, sizeof found);
    if (status)
        *status = found ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
