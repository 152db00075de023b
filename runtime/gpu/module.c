/* Loading PTX onto a GPU. No GPU runs PTX itself: the driver holds a just-in-time (JIT) compiler, which turns it into
 * the machine code of whichever GPU is there, and assigns the real registers. */
#include "runtime/gpu/operations.h"
#include "support/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JIT_LOG_SIZE = 4096 };

/* The driver's numbers for the options of its compiler. */
enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6 };

/* ---- What the driver would refuse ---- */

/* A driver's version is 12040 for CUDA 12.4. */
static int cuda_major(int driver_version) {
    return driver_version / 1000;
}

static int cuda_minor(int driver_version) {
    return driver_version % 1000 / 10;
}

/* The newest PTX that a driver can read, as 85 for 8.5. */
static int newest_ptx_version(int driver_version) {
    int major = cuda_major(driver_version);
    int minor = cuda_minor(driver_version);
    if (major >= 11)
        return (major - 4) * 10 + minor; // CUDA 11.n brought PTX 7.n, 12.n at most 8.n, and so on
    if (major == 10)
        return 63 + minor;
    if (major == 9)
        return 60 + minor;
    return 50 + minor;
}

static MinicuStatus refuse_version(Gpu *gpu, const MinicuModuleInfo *module) {
    int driver = gpu->driver->version;
    context_fail(gpu->device.context, MINICU_ERROR_DRIVER,
                 "%s is PTX %d.%d, which is too new for this driver, of CUDA %d.%d; update the driver, or compile with "
                 "minicuc and an older -arch",
                 module->name, module->ptx_version / 10, module->ptx_version % 10, cuda_major(driver),
                 cuda_minor(driver));
    context_set_driver_error(gpu->device.context, CU_UNSUPPORTED_PTX_VERSION);
    return MINICU_ERROR_DRIVER;
}

/* PTX is forward compatible: it runs on the GPU that its .target names, and on every later one. */
static MinicuStatus check_versions(Gpu *gpu, const MinicuModuleInfo *module) {
    const MinicuDeviceInfo *info = &gpu->device.info;
    int capability = info->compute_major * 10 + info->compute_minor;
    if (module->target > capability) {
        context_fail(gpu->device.context, MINICU_ERROR_DRIVER,
                     "%s is for sm_%d, but %s (%s) is only sm_%d; compile with -arch=sm_%d to run it there",
                     module->name, module->target, info->id, info->name, capability, capability);
        context_set_driver_error(gpu->device.context, CU_NO_BINARY_FOR_GPU);
        return MINICU_ERROR_DRIVER;
    }

    bool is_driver_known = info->driver_version != 0;
    if (is_driver_known && module->ptx_version > newest_ptx_version(info->driver_version))
        return refuse_version(gpu, module);
    return MINICU_OK;
}

bool minicu_gpu_is_too_old(const MinicuContext *context) {
    int result = minicu_driver_error(context);
    return result == CU_NO_BINARY_FOR_GPU || result == CU_UNSUPPORTED_PTX_VERSION;
}

/* The driver refuses a byte outside ASCII, even in a comment, and a line that ends in CR alone. NULL if the host is out
 * of memory. */
static char *as_plain_ascii(const char *ptx, size_t length) {
    char *plain = malloc(length + 1);
    if (!plain)
        return NULL;

    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)ptx[i] > 0x7f)
            plain[i] = ' ';
        else if (ptx[i] == '\r' && ptx[i + 1] != '\n')
            plain[i] = '\n';
        else
            plain[i] = ptx[i];
    }
    plain[length] = '\0';
    return plain;
}

/* ---- What the driver did refuse ---- */

/* The log reads "ptxas application ptx input, line 23; error : ...". Gives 0 if it names no line. */
static uint32_t line_in_log(const char *log) {
    static const char prefix[] = ", line ";
    const char *found = strstr(log, prefix);
    if (!found)
        return 0;
    return (uint32_t)strtoul(found + strlen(prefix), NULL, 10);
}

static MinicuStatus refuse_ptx(Gpu *gpu, const MinicuModuleInfo *module, const char *log) {
    const char *separator = *log ? ":\n" : "";
    char message[JIT_LOG_SIZE + 128];
    snprintf(message, sizeof message, "the GPU's driver refused the PTX (%s)%s%s",
             gpu_error_name(gpu->driver, CU_INVALID_PTX), separator, log);

    MinicuFinding finding = {
        .kind = MINICU_FINDING_COMPILE,
        .place = {.file = module->name, .line = line_in_log(log)},
        .message = message,
    };
    context_stop(gpu->device.context, MINICU_ERROR_BAD_PTX, &finding);
    context_set_driver_error(gpu->device.context, CU_INVALID_PTX);
    return MINICU_ERROR_BAD_PTX;
}

static MinicuStatus explain_failure(Gpu *gpu, const MinicuModuleInfo *module, CuResult result, const char *log) {
    if (result == CU_UNSUPPORTED_PTX_VERSION)
        return refuse_version(gpu, module);
    if (result == CU_INVALID_PTX)
        return refuse_ptx(gpu, module, log);

    MinicuContext *context = gpu->device.context;
    MinicuStatus status = gpu_check(gpu, "cuModuleLoadDataEx", result);
    if (*log) {
        context_fail(context, status, "%s\n%s", minicu_error_message(context), log);
        context_set_driver_error(context, result);
    }
    return status;
}

/* ---- Modules ---- */

MinicuStatus gpu_load_module(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                             DeviceModule **loaded) {
    Gpu *gpu = gpu_of(device);
    const MinicuModuleInfo *info = minicu_module_info(module);
    MinicuStatus status = check_versions(gpu, info);
    if (status != MINICU_OK)
        return status;

    char *plain = as_plain_ascii(ptx, length);
    if (!plain)
        return context_fail(device->context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");

    // Each option's value travels as a `void *`, even if it is a number.
    char log[JIT_LOG_SIZE] = "";
    int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)};
    CuResult result = GPU_TRY(gpu, cuModuleLoadDataEx, (loaded, plain, COUNT_OF(options), options, values));
    free(plain);

    if (result != CU_SUCCESS)
        return explain_failure(gpu, info, result, log);
    return MINICU_OK;
}

void gpu_unload_module(MinicuDevice *device, DeviceModule *loaded) {
    GPU_TRY(gpu_of(device), cuModuleUnload, (loaded));
}

MinicuStatus gpu_variable_address(MinicuDevice *device, DeviceModule *loaded, const char *name,
                                  MinicuAddress *address) {
    size_t size;
    return GPU_CALL(gpu_of(device), cuModuleGetGlobal_v2, (address, &size, loaded, name));
}
