/* minicu.h's modules: loading PTX, and preparing its kernels and variables for use. */
#include "runtime/core/module/module.h"

#include "runtime/core/context.h"
#include "runtime/core/memory/allocations.h"
#include "runtime/core/module/demangle.h"

#include <inttypes.h>
#include <string.h>

/* ---- What the PTX declares ---- */

static MinicuPlace place_in_ptx(const MinicuModule *module, PtxSpan span) {
    return (MinicuPlace){module->info.name, span.line, span.column};
}

static MinicuParameter *describe_parameter(Arena *arena, const PtxVariable *declared) {
    MinicuParameter *parameter = arena_alloc(arena, sizeof *parameter);
    const char *type = ptx_type_name(declared->type);
    parameter->name = arena_strdup(arena, declared->name);
    parameter->ptx_type = declared->is_array ? arena_printf(arena, "%s[%" PRIu64 "]", type,
                                                            declared->size / ptx_type_size(declared->type))
                                             : type;
    parameter->size = (uint32_t)declared->size;
    parameter->offset = declared->offset;
    return parameter;
}

static void add_kernel(MinicuModule *module, const char *name, const PtxFunction *function) {
    Arena *arena = module->arena;
    MinicuKernel *kernel = arena_alloc(arena, sizeof *kernel);
    kernel->module = module;
    kernel->parameters = arena_alloc_array(arena, function->param_count, sizeof *kernel->parameters);
    for (uint32_t i = 0; i < function->param_count; i++)
        kernel->parameters[i] = describe_parameter(arena, function->params[i]);
    kernel->info = (MinicuKernelInfo){.name = name,
                                      .source_name = demangle(arena, name),
                                      .place = place_in_ptx(module, function->span),
                                      .parameters = (const MinicuParameter *const *)kernel->parameters,
                                      .parameter_count = function->param_count,
                                      .parameters_size = function->param_size};
    const uint32_t *most = function->max_threads, *required = function->required_threads;
    kernel->max_threads = most[0] * (most[1] ? most[1] : 1) * (most[2] ? most[2] : 1);
    if (required[0])
        kernel->required_block =
            (MinicuDim3){required[0], required[1] ? required[1] : 1, required[2] ? required[2] : 1};
    VEC_PUSH(arena, &module->kernels, kernel);
    map_put(arena, &module->kernels_by_name, name, kernel);
}

Variable *module_add_variable(MinicuModule *module, const char *name) {
    Variable *variable = arena_alloc(module->arena, sizeof *variable);
    variable->info.name = arena_strdup(module->arena, name);
    variable->info.source_name = demangle(module->arena, variable->info.name);
    VEC_PUSH(module->arena, &module->variables, variable);
    map_put(module->arena, &module->variables_by_name, variable->info.name, variable);
    return variable;
}

static void add_variable(MinicuModule *module, const PtxVariable *declared) {
    bool is_shared = declared->space == PTX_SPACE_SHARED, is_constant = declared->space == PTX_SPACE_CONST;
    if (declared->function || !(is_shared || is_constant || declared->space == PTX_SPACE_GLOBAL))
        return;
    Variable *variable = module_add_variable(module, declared->name);
    variable->is_module_scope = true;
    MinicuVariable *info = &variable->info;
    info->place = place_in_ptx(module, declared->span);
    info->space = is_shared ? MINICU_SPACE_SHARED : is_constant ? MINICU_SPACE_CONSTANT : MINICU_SPACE_GLOBAL;
    info->size = declared->size;
    info->is_initialized = declared->has_initializer;
    info->is_managed = declared->is_managed;
    info->is_dynamic = is_shared && declared->is_extern && declared->size == 0;
}

static MinicuStatus refuse_ptx(MinicuModule *module, const PtxError *error) {
    MinicuFinding finding = {.place = place_in_ptx(module, error->span), .message = error->message};
    MinicuContext *context = module->device->context;
    switch (error->kind) {
    case PTX_ERROR_INVALID:
        finding.kind = MINICU_FINDING_COMPILE;
        return context_stop(context, MINICU_ERROR_BAD_PTX, &finding);
    case PTX_ERROR_UNSUPPORTED:
        finding.kind = MINICU_FINDING_UNSUPPORTED;
        return context_stop(context, MINICU_ERROR_UNSUPPORTED, &finding);
    case PTX_ERROR_LIMIT:
        finding.kind = MINICU_FINDING_LIMIT;
        return context_stop(context, MINICU_ERROR_LIMIT, &finding);
    }
    UNREACHABLE();
}

/* nvcc -G writes `.target sm_75, debug`. */
static bool targets_debug(const MinicuModule *module, PtxSpan target) {
    const char *line = module->ptx + target.offset;
    size_t length = strcspn(line, "\r\n/");
    return strstr(arena_strndup(module->arena, line, length), "debug") != NULL;
}

static void add_declarations(MinicuModule *module, const PtxModule *ptx) {
    module->info.target = (int)ptx->target;
    module->info.ptx_version = (int)ptx->version;
    module->info.has_checks = targets_debug(module, ptx->target_span);
    for (uint32_t i = 0; i < ptx->function_count; i++) {
        const PtxFunction *function = ptx->functions[i];
        if (function->is_kernel && function->is_defined)
            add_kernel(module, arena_strdup(module->arena, function->name), function);
    }
    for (uint32_t i = 0; i < ptx->variable_count; i++)
        add_variable(module, ptx->variables[i]);
}

static void hide_twins(MinicuModule *module) {
    size_t kept = 0;
    for (size_t i = 0; i < module->kernels.count; i++)
        if (!module->kernels.items[i]->is_twin)
            module->kernels.items[kept++] = module->kernels.items[i];
    module->kernels.count = kept;
}

/* Reads the declarations alone, so that an instruction that the CPU device lacks never stops a run on a GPU. */
static MinicuStatus load(MinicuModule *module) {
    PtxError error;
    PtxModule *ptx = ptx_read(module->ptx, module->length, PTX_READ_SIGNATURES, &error);
    if (!ptx) {
        ptx_free(ptx_read(module->ptx, module->length, PTX_READ_ALL, &error)); // the first fault may lie in a body
        return refuse_ptx(module, &error);
    }
    add_declarations(module, ptx);
    metadata_read(module);
    hide_twins(module);
    uses_find(module, ptx);
    ptx_free(ptx);

    module->info.kernel_count = module->kernels.count;
    module->info.variable_count = module->variables.count;
    return module->device->ops->load_module(module->device, module, module->ptx, module->length, &module->loaded);
}

static MinicuModule *make_module(MinicuDevice *device, const char *name, const char *ptx, size_t length) {
    Arena *arena = &device->context->arena;
    while (length > 0 && ptx[length - 1] == '\0') // NVRTC and sizeof both count the NUL
        length--;
    MinicuModule module = {.info = {.name = arena_strdup(arena, name), .optimization = -1},
                           .device = device,
                           .arena = arena,
                           .ptx = arena_strndup(arena, ptx, length),
                           .length = length};
    return arena_copy(arena, &module, sizeof module);
}

MinicuStatus minicu_module_load(MinicuDevice *device, const char *name, const char *ptx, size_t length,
                                MinicuModule **module) {
    MinicuContext *context = device->context;
    context_lock(context);
    MinicuModule *made = make_module(device, name, ptx, length);
    MinicuStatus status = load(made);
    if (status == MINICU_OK)
        VEC_PUSH(&context->arena, &context->modules, made);
    *module = status == MINICU_OK ? made : NULL;
    return context_unlock(context, status);
}

void modules_release(MinicuDevice *device) {
    MinicuContext *context = device->context;
    for (size_t i = 0; i < context->modules.count; i++) {
        MinicuModule *module = context->modules.items[i];
        if (module->device == device && module->loaded) {
            device->ops->unload_module(device, module->loaded);
            module->loaded = NULL;
        }
    }
}

/* ---- Reading a module ---- */

const MinicuModuleInfo *minicu_module_info(const MinicuModule *module) {
    return &module->info;
}

MinicuKernel *minicu_module_kernel(MinicuModule *module, size_t index) {
    return index < module->kernels.count ? module->kernels.items[index] : NULL;
}

const MinicuVariable *minicu_module_variable(const MinicuModule *module, size_t index) {
    return index < module->variables.count ? &module->variables.items[index]->info : NULL;
}

const MinicuVariable *module_variable_named(const MinicuModule *module, const char *name) {
    const Variable *variable = map_get(&module->variables_by_name, name);
    return variable ? &variable->info : NULL;
}

const MinicuKernelInfo *minicu_kernel_info(const MinicuKernel *kernel) {
    return &kernel->info;
}

bool module_variable_has_address(const Variable *variable) {
    return variable->is_module_scope && variable->info.space != MINICU_SPACE_SHARED && variable->info.size > 0;
}

/* ---- What the device makes of them ---- */

static MinicuStatus check_loaded(const MinicuModule *module) {
    if (module->loaded)
        return MINICU_OK;
    return context_fail(module->device->context, MINICU_ERROR_ARGUMENT, "%s ended when its device was reset",
                        module->info.name);
}

static MinicuStatus place_variable(MinicuModule *module, Variable *variable) {
    MinicuDevice *device = module->device;
    const MinicuVariable *info = &variable->info;
    MinicuStatus status = check_loaded(module);
    if (status != MINICU_OK || variable->allocation)
        return status;
    MinicuAddress address;
    status = device->ops->variable_address(device, module->loaded, info->name, &address);
    if (status != MINICU_OK)
        return status;
    Allocation *allocation = allocation_live_at(device->context, address);
    if (!allocation) {
        MinicuMemoryKind kind = info->is_managed ? MINICU_MEMORY_MANAGED : MINICU_MEMORY_DEVICE;
        allocation = allocation_adopt(device, kind, address, info->size);
        allocation->label.name = info->source_name;
    }
    allocation->variable = info;
    variable->allocation = allocation;
    variable->address = address;
    return MINICU_OK;
}

MinicuStatus minicu_variable_address(MinicuModule *module, const MinicuVariable *variable, MinicuAddress *address) {
    MinicuContext *context = module->device->context;
    Variable *own = map_get(&module->variables_by_name, variable->name);
    *address = 0;
    if (!own || !module_variable_has_address(own))
        return context_fail(context, MINICU_ERROR_ARGUMENT, "the host cannot reach '%s'", variable->source_name);
    context_lock(context);
    MinicuStatus status = place_variable(module, own);
    if (status == MINICU_OK)
        *address = own->address;
    return context_unlock(context, status);
}

MinicuStatus module_load_kernel(MinicuKernel *kernel) {
    MinicuDevice *device = kernel->module->device;
    MinicuStatus status = check_loaded(kernel->module);
    if (status != MINICU_OK || kernel->loaded)
        return status;
    DeviceKernel *loaded = NULL;
    MinicuKernelResources *resources = &kernel->resources;
    status = device->ops->load_kernel(device, kernel->module->loaded, kernel->info.name, &loaded, resources);
    if (status != MINICU_OK)
        return status;
    kernel->loaded = loaded;
    if (resources->max_threads_per_block == 0)
        resources->max_threads_per_block = device->info.max_threads_per_block;
    if (kernel->max_threads && kernel->max_threads < resources->max_threads_per_block)
        resources->max_threads_per_block = kernel->max_threads;
    return MINICU_OK;
}

MinicuStatus minicu_kernel_resources(MinicuKernel *kernel, const MinicuKernelResources **resources) {
    MinicuContext *context = kernel->module->device->context;
    *resources = &kernel->resources;
    context_lock(context);
    return context_unlock(context, module_load_kernel(kernel));
}
