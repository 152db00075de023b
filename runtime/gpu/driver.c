/* Loading the driver library, and making sense of its errors. */
#include "runtime/gpu/driver.h"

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

/* Gives the first essential function that the library lacks, or NULL. */
static const char *resolve_symbols(GpuDriver *driver, void *library) {
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)driver + symbols[i].offset, &address, sizeof address); // C has no cast to a function pointer
        if (!address && symbols[i].is_essential && !missing)
            missing = symbols[i].name;
    }
    return missing;
}

const char *gpu_error_name(const GpuDriver *driver, CuResult result) {
    const char *name = NULL;
    if (driver->cuGetErrorName)
        driver->cuGetErrorName(result, &name);
    return name ? name : "an unknown error";
}

static MinicuStatus start_driver(MinicuContext *context, GpuDriver *driver, const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL); // never closed: the driver's threads outlive any call
    if (!library)
        return context_fail(context, MINICU_ERROR_NO_DEVICE, "no GPU: cannot load NVIDIA's driver (%s)", dlerror());
    const char *missing = resolve_symbols(driver, library);
    CuResult result = driver->cuInit ? driver->cuInit(0) : CU_SUCCESS;
    if (result == CU_SUCCESS && driver->cuInit && driver->cuDeviceGetCount)
        result = driver->cuDeviceGetCount(&driver->device_count);
    if (result == CU_SUCCESS && missing)
        return context_fail(context, MINICU_ERROR_NO_DEVICE,
                            "no GPU: %s lacks the function %s, so it is too old or is not NVIDIA's driver", path,
                            missing);
    if (result == CU_SUCCESS && driver->device_count < 1)
        result = CU_NO_DEVICE;
    if (result != CU_SUCCESS) {
        const char *cause = result == CU_NO_DEVICE      ? "finds no device"
                            : result == CU_STUB_LIBRARY ? "is only the toolkit's stub of the driver"
                                                        : "did not start";
        context_fail(context, MINICU_ERROR_NO_DEVICE, "no GPU: %s %s (%s, code %d)", path, cause,
                     gpu_error_name(driver, result), result);
        context_set_driver_error(context, result);
        return MINICU_ERROR_NO_DEVICE;
    }
    if (driver->cuDriverGetVersion)
        driver->cuDriverGetVersion(&driver->version);
    return MINICU_OK;
}

MinicuStatus gpu_driver_load(MinicuContext *context, const char *path, GpuDriver **driver) {
    GpuDriver started = {0};
    MinicuStatus status = start_driver(context, &started, path ? path : SYSTEM_DRIVER);
    if (status != MINICU_OK)
        return status;
    if (!(*driver = malloc(sizeof started)))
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

CuResult gpu_enter(Gpu *gpu) {
    CuContext *context = atomic_load(&gpu->context);
    if (!context) {
        CuResult result = gpu->driver->cuDevicePrimaryCtxRetain(&context, gpu->handle);
        if (result != CU_SUCCESS)
            return result;
        atomic_store(&gpu->context, context);
    }
    return gpu->driver->cuCtxSetCurrent(context);
}

/* ---- Errors ---- */

typedef struct Fault {
    CuResult result;
    MinicuFindingKind kind;
    const char *deed;
} Fault;

/* After one of these, every later call fails alike until the process ends. */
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

static MinicuStatus report_fault(Gpu *gpu, const Fault *fault) {
    char message[256];
    snprintf(message, sizeof message, "the kernel %s on %s (%s)", fault->deed, gpu->device.info.id,
             gpu_error_name(gpu->driver, fault->result));
    if (atomic_exchange(&gpu->has_faulted, true))
        return context_fail(gpu->device.context, MINICU_ERROR_FAULT, "%s", message);
    const MinicuKernelInfo *kernel = atomic_load(&gpu->last_kernel);
    MinicuFinding finding = {
        .kind = fault->kind, .message = message, .help = "the CPU device (--device cpu) names the line and the thread"};
    if (kernel) {
        finding.kernel = kernel->source_name;
        finding.place = kernel->place;
    }
    return context_stop(gpu->device.context, MINICU_ERROR_FAULT, &finding);
}

static MinicuStatus report_error(Gpu *gpu, const char *function, CuResult result) {
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].result == result)
            return report_fault(gpu, &faults[i]);
    const char *text = NULL;
    if (gpu->driver->cuGetErrorString)
        gpu->driver->cuGetErrorString(result, &text);
    MinicuStatus status = result == CU_OUT_OF_MEMORY             ? MINICU_ERROR_OUT_OF_MEMORY
                          : result == CU_LAUNCH_OUT_OF_RESOURCES ? MINICU_ERROR_LAUNCH_SIZE
                                                                 : MINICU_ERROR_DRIVER;
    return context_fail(gpu->device.context, status, "%s failed on gpu:%d with %s (code %d)%s%s", function,
                        gpu->device.info.index, gpu_error_name(gpu->driver, result), result, text ? ": " : "",
                        text ? text : "");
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
