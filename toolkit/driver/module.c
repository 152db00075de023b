/* Modules: PTX that a program loads by hand, and the kernels and variables that it asks for by name. */
#include "toolkit/driver/driver.h"

#include "support/fatbin_marks.h"

#include <jansson.h>

struct CUmod_st {
    Handle handle;
    Image *image;
    MinicuModule *core;
    Map functions; // those that were asked for, by their names in the PTX
};

/* ---- Loading ---- */

/* NVIDIA's cubins are ELF files, and its fatbins start with a number of their own. */
static bool is_machine_code(const char *image) {
    return strncmp(image, "\177ELF", 4) == 0 || strncmp(image, "\x50\xed\x55\xba", 4) == 0;
}

static void add_sources(Runtime *runtime, const json_t *sources) {
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *file = json_string_value(json_object_get(json_array_get(sources, i), "file"));
        const char *text = json_string_value(json_object_get(json_array_get(sources, i), "text"));
        if (file && text)
            report_sources_add(runtime->sources, file, text, strlen(text));
    }
}

/* Loads the PTX of `image`, or under MINICU_CHECK the -G build that it carries. */
static MinicuStatus load_ptx(Call *call, const char *name, const char *image, MinicuModule **core) {
    Runtime *runtime = call->runtime;
    const char *mark = strstr(image, FATBIN_MARK);
    json_t *extras = mark ? json_loads(mark + strlen(FATBIN_MARK), 0, NULL) : NULL;
    add_sources(runtime, json_object_get(extras, "sources"));

    const char *ptx = image;
    size_t length = mark ? (size_t)(mark - image) : strlen(image);
    const char *checked = json_string_value(json_object_get(extras, "checked"));
    if (checked && minicu_wants_debug_code(minicu_options(runtime->context))) {
        ptx = checked;
        length = strlen(checked);
    }
    report_sources_add(runtime->sources, name, ptx, length); // PTX with no lines is cited itself
    MinicuStatus status = minicu_module_load(call->device->core, name, ptx, length, core);
    json_decref(extras);
    return status;
}

static void fail_to_load(Call *call, MinicuStatus status, JitOptions options) {
    MinicuContext *context = call->runtime->context;
    jit_answer(options, minicu_error_message(context));
    if (minicu_driver_error(context) != 0)
        call_fail(call, (cudaError_t)minicu_driver_error(context));
    else if (status == MINICU_ERROR_BAD_PTX || status == MINICU_ERROR_UNSUPPORTED || status == MINICU_ERROR_LIMIT)
        call_fail(call, cudaErrorInvalidPtx);
    else
        call_check(call, status);
}

/* `path` is NULL for a module that comes from memory. */
static void load(Call *call, CUmodule *result, const char *path, const char *image, JitOptions options) {
    Runtime *runtime = call->runtime;
    if (is_machine_code(image)) {
        call_unsupported(call, "a module of NVIDIA's machine code, in place of PTX,");
        call_fail(call, cudaErrorNoKernelImageForDevice);
        return;
    }
    if (!strstr(image, ".version")) {
        call_mistake(call, cudaErrorInvalidKernelImage, NULL, "%s is given something that is not PTX", call->function);
        return;
    }

    const char *name = path ? arena_strdup(&runtime->arena, path)
                            : arena_printf(&runtime->arena, "module-%zu.ptx", runtime->images.count + 1);
    MinicuModule *core;
    MinicuStatus status = load_ptx(call, name, image, &core);
    if (status != MINICU_OK) {
        fail_to_load(call, status, options);
        return;
    }
    jit_answer(options, "");
    CUmodule module = handle_create(call, HANDLE_MODULE, sizeof *module);
    module->core = core;
    module->image = images_adopt(call, name, core);
    *result = module;
}

static cudaError_t load_data(CUmodule *module, const char *path, const char *image, JitOptions options) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, module && image))
        load(&call, module, path, image, options);
    return call_end(&call);
}

static cudaError_t load_file(CUmodule *module, const char *path) {
    Arena arena = {0};
    const char *image = NULL;
    cudaError_t error = jit_read_file(&arena, path, &image);
    if (error == cudaSuccess)
        error = load_data(module, path, image, (JitOptions){0});
    arena_release(&arena);
    return error;
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    return IN_CONTEXT(load_file(module, path));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return IN_CONTEXT(load_data(module, NULL, image, (JitOptions){0}));
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
    return IN_CONTEXT(load_data(module, NULL, image, (JitOptions){0}));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned option_count, CUjit_option *options,
                            void **values) {
    return IN_CONTEXT(load_data(module, NULL, image, (JitOptions){option_count, options, values}));
}

static cudaError_t unload(CUmodule module) {
    Call call;
    if (call_begin(&call, __func__) && handle_check(&call, module, HANDLE_MODULE)) {
        module->handle.is_destroyed = true;
        images_forget(call.runtime, module->image);
    }
    return call_end(&call);
}

CUresult cuModuleUnload(CUmodule module) {
    return IN_CONTEXT(unload(module));
}

/* ---- Names ---- */

/* CUDA wants the name in the PTX. But minicuc leaves a name plain where it can, and programs ask for nvcc's. */
static bool answers_to(const char *asked, const char *name_in_ptx, bool is_from_minicuc) {
    return strcmp(asked, name_in_ptx) == 0 || (is_from_minicuc && strncmp(asked, "_Z", 2) == 0);
}

static CUfunction function_of(Call *call, CUmodule module, const MinicuKernelInfo *info) {
    CUfunction function = map_get(&module->functions, info->name);
    if (function)
        return function;
    function = handle_create(call, HANDLE_FUNCTION, sizeof *function);
    function->module = module;
    function->info = info;
    map_put(&call->runtime->arena, &module->functions, info->name, function);
    images_add_kernel(call->runtime, module->image, function, info->name);
    return function;
}

static void find_function(Call *call, CUfunction *function, CUmodule module, const char *name) {
    MinicuKernel *kernel;
    const MinicuKernelInfo *info = NULL;
    if (minicu_find_kernel(module->core, name, &kernel) == MINICU_OK)
        info = minicu_kernel_info(kernel);
    if (info && answers_to(name, info->name, info->has_signature))
        *function = function_of(call, module, info);
    else
        call_fail(call, cudaErrorSymbolNotFound);
}

static cudaError_t get_function(CUfunction *function, CUmodule module, const char *name) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, function && name) &&
        handle_check(&call, module, HANDLE_MODULE))
        find_function(&call, function, module, name);
    return call_end(&call);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    return IN_CONTEXT(get_function(function, module, name));
}

cudaError_t module_check_function(CUfunction function) {
    Call call;
    if (call_begin_query(&call, __func__) && handle_check(&call, function, HANDLE_FUNCTION))
        handle_check(&call, function->module, HANDLE_MODULE);
    return call_end(&call);
}

static void find_global(Call *call, CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    const MinicuVariable *variable;
    if (minicu_find_variable(module->core, name, &variable) != MINICU_OK ||
        !answers_to(name, variable->name, variable->type != NULL)) {
        call_fail(call, cudaErrorSymbolNotFound);
        return;
    }
    MinicuAddress found;
    if (!call_check(call, minicu_variable_address(module->core, variable, &found)))
        return;
    if (address)
        *address = found;
    if (bytes)
        *bytes = variable->size;
}

static cudaError_t get_global(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, name && (address || bytes)) &&
        handle_check(&call, module, HANDLE_MODULE))
        find_global(&call, address, bytes, module, name);
    return call_end(&call);
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    return IN_CONTEXT(get_global(address, bytes, module, name));
}
