/* Loading the driver library, and making sense of its errors.
 *
 * A program that is linked with libcuda does not even start on a machine without it. So we open the library while we
 * run, and look up each function by its name: the same binary then works with a GPU and without one. */
#include "runtime/gpu/driver.h"

#include "runtime/gpu/library.h"
#include "support/base.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SYSTEM_DRIVER[] = "libcuda.so.1";

typedef struct Symbol {
    const char *name;
    size_t offset; // in GpuDriver
    bool is_essential;
} Symbol;

#define DESCRIBE_FUNCTION(name, is_essential, parameters) {#name, offsetof(GpuDriver, name), is_essential},
static const Symbol symbols[] = {DRIVER_FUNCTIONS(DESCRIBE_FUNCTION)};

/* Fills in the driver's function pointers. Gives the first essential function that the library lacks, or NULL. */
static const char *resolve_symbols(GpuDriver *driver, void *library) {
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        const Symbol *symbol = &symbols[i];
        void *address = dlsym(library, symbol->name);
        if (!address && symbol->is_essential && !missing)
            missing = symbol->name;

        // ISO C has no cast from `void *` to a function pointer, but POSIX promises that their bytes agree.
        char *member = (char *)driver + symbol->offset;
        memcpy(member, &address, sizeof address);
    }
    return missing;
}

const char *gpu_error_name(const GpuDriver *driver, CuResult result) {
    const char *name = NULL;
    if (driver->cuGetErrorName)
        driver->cuGetErrorName(result, &name);
    if (!name)
        return "an unknown error";
    return name;
}

/* cuInit comes before any other call. A library may lack even that, which the caller reports. */
static CuResult initialize(GpuDriver *driver) {
    if (!driver->cuInit)
        return CU_SUCCESS;
    CuResult result = driver->cuInit(0);
    if (result != CU_SUCCESS || !driver->cuDeviceGetCount)
        return result;
    return driver->cuDeviceGetCount(&driver->device_count);
}

static MinicuStatus refuse_driver(MinicuContext *context, const GpuDriver *driver, const char *path, CuResult result) {
    const char *cause = "did not start";
    if (result == CU_NO_DEVICE)
        cause = "finds no device";
    else if (result == CU_STUB_LIBRARY)
        cause = "is only the toolkit's stub of the driver";

    context_fail(context, MINICU_ERROR_NO_DEVICE, "no GPU: %s %s (%s, code %d)", path, cause,
                 gpu_error_name(driver, result), result);
    context_set_driver_error(context, result);
    return MINICU_ERROR_NO_DEVICE;
}

static MinicuStatus start_driver(MinicuContext *context, GpuDriver *driver, const char *path) {
    const char *cause = NULL;
    void *library = gpu_library_open(path, &cause);
    if (!library)
        return context_fail(context, MINICU_ERROR_NO_DEVICE, "no GPU: cannot load NVIDIA's driver (%s)", cause);

    // The driver's own reason for not starting says more than the name of a function that it lacks, so it comes first.
    const char *missing = resolve_symbols(driver, library);
    CuResult result = initialize(driver);
    if (result != CU_SUCCESS)
        return refuse_driver(context, driver, path, result);
    if (missing)
        return context_fail(context, MINICU_ERROR_NO_DEVICE,
                            "no GPU: %s lacks the function %s, so it is too old or is not NVIDIA's driver", path,
                            missing);
    if (driver->device_count < 1)
        return refuse_driver(context, driver, path, CU_NO_DEVICE);

    if (driver->cuDriverGetVersion)
        driver->cuDriverGetVersion(&driver->version);
    return MINICU_OK;
}

MinicuStatus gpu_driver_load(MinicuContext *context, const char *path, GpuDriver **driver) {
    if (!path)
        path = SYSTEM_DRIVER;
    GpuDriver started = {0};
    MinicuStatus status = start_driver(context, &started, path);
    if (status != MINICU_OK)
        return status;

    *driver = malloc(sizeof started);
    if (!*driver)
        return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    **driver = started;
    return MINICU_OK;
}

void gpu_driver_unload(GpuDriver *driver) {
    free(driver);
}

int gpu_driver_device_count(const GpuDriver *driver) {
    return driver->device_count;
}

/* A CUDA context is to a GPU what a process is to a CPU: an address space, with the modules loaded in it. Each GPU has
 * a primary one, which all libraries of a program share. The driver's calls take no context, but act on the one that is
 * current in the calling thread, so each of our calls begins here. */
CuResult gpu_enter(Gpu *gpu) {
    CuContext *context = atomic_load(&gpu->context);
    if (!context) {
        CuResult result = gpu->driver->cuDevicePrimaryCtxRetain(&context, gpu->handle);
        if (result != CU_SUCCESS)
            return result;
        atomic_store(&gpu->context, context);
    }

    // Asking takes far less time than setting, which counts in a run of tiny launches.
    CuContext *current = NULL;
    if (gpu->driver->cuCtxGetCurrent && gpu->driver->cuCtxGetCurrent(&current) == CU_SUCCESS && current == context)
        return CU_SUCCESS;
    return gpu->driver->cuCtxSetCurrent(context);
}

/* ---- Errors ---- */

typedef struct Fault {
    CuResult result;
    MinicuFindingKind kind;
    const char *deed;
} Fault;

/* A kernel runs after its launch has returned, so its fault comes back from some later call. These errors are sticky:
 * every call after that fails alike, until the process ends. */
static const Fault faults[] = {
    {CU_ILLEGAL_ADDRESS, MINICU_FINDING_OUT_OF_BOUNDS, "used an address outside all its memory"},
    {CU_INVALID_ADDRESS_SPACE, MINICU_FINDING_OUT_OF_BOUNDS, "used an address of the wrong kind of memory"},
    {CU_MISALIGNED_ADDRESS, MINICU_FINDING_MISALIGNED, "used a misaligned address"},
    {CU_ASSERT, MINICU_FINDING_ASSERT, "failed an assertion"},
    {CU_HARDWARE_STACK_ERROR, MINICU_FINDING_STACK_OVERFLOW, "overran its stack"},
    {CU_LAUNCH_TIMEOUT, MINICU_FINDING_TIMEOUT, "ran longer than a GPU that drives a display allows"},
    {CU_ILLEGAL_INSTRUCTION, MINICU_FINDING_TRAP, "ran an illegal instruction"},
    {CU_INVALID_PC, MINICU_FINDING_TRAP, "jumped outside its code"},
    {CU_LAUNCH_FAILED, MINICU_FINDING_TRAP, "trapped or failed"},
};

static const Fault *find_fault(CuResult result) {
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i].result == result)
            return &faults[i];
    }
    return NULL;
}

static MinicuStatus report_fault(Gpu *gpu, const Fault *fault) {
    char message[256];
    snprintf(message, sizeof message, "the kernel %s on %s (%s)", fault->deed, gpu->device.info.id,
             gpu_error_name(gpu->driver, fault->result));

    // One fault is one finding, however many calls it makes fail.
    bool is_known = atomic_exchange(&gpu->has_faulted, true);
    if (is_known)
        return context_fail(gpu->device.context, MINICU_ERROR_FAULT, "%s", message);

    MinicuFinding finding = {
        .kind = fault->kind,
        .message = message,
        .help = "the CPU device (--device cpu) names the line and the thread",
    };
    // The driver does not say which kernel it was. The last one launched is the best guess.
    const MinicuKernelInfo *kernel = atomic_load(&gpu->last_kernel);
    if (kernel) {
        finding.kernel = kernel->source_name;
        finding.place = kernel->place;
    }
    return context_stop(gpu->device.context, MINICU_ERROR_FAULT, &finding);
}

static MinicuStatus status_of(CuResult result) {
    if (result == CU_OUT_OF_MEMORY)
        return MINICU_ERROR_OUT_OF_MEMORY;
    if (result == CU_LAUNCH_OUT_OF_RESOURCES)
        return MINICU_ERROR_LAUNCH_SIZE;
    return MINICU_ERROR_DRIVER;
}

static MinicuStatus report_error(Gpu *gpu, const char *function, CuResult result) {
    const Fault *fault = find_fault(result);
    if (fault)
        return report_fault(gpu, fault);

    const char *description = NULL;
    if (gpu->driver->cuGetErrorString)
        gpu->driver->cuGetErrorString(result, &description);
    const char *separator = ": ";
    if (!description) {
        separator = "";
        description = "";
    }
    return context_fail(gpu->device.context, status_of(result), "%s failed on gpu:%d with %s (code %d)%s%s", function,
                        gpu->device.info.index, gpu_error_name(gpu->driver, result), result, separator, description);
}

MinicuStatus gpu_check(Gpu *gpu, const char *function, CuResult result) {
    if (result == CU_SUCCESS)
        return MINICU_OK;
    if (result == CU_MISSING_FUNCTION)
        return context_fail(gpu->device.context, MINICU_ERROR_DRIVER,
                            "the GPU's driver lacks the function %s; update the driver, or use --device cpu", function);

    MinicuStatus status = report_error(gpu, function, result);
    context_set_driver_error(gpu->device.context, result);
    return status;
}
