/* Loading PTX onto the CPU device: its variables get memory, and its kernels are decoded when they are first used. */
#include "simulator/cpu/address.h"
#include "simulator/cpu/program.h"

#include <string.h>

static MinicuStatus refuse(const DeviceModule *loaded, const PtxError *error) {
    bool is_invalid = error->kind == PTX_ERROR_INVALID, is_limit = error->kind == PTX_ERROR_LIMIT;
    MinicuFinding finding = {
        .kind = is_invalid ? MINICU_FINDING_COMPILE
                : is_limit ? MINICU_FINDING_LIMIT
                           : MINICU_FINDING_UNSUPPORTED,
        .place = {minicu_module_info(loaded->module)->name, error->span.line, error->span.column},
        .message = error->message,
    };
    MinicuStatus status = is_invalid ? MINICU_ERROR_BAD_PTX : is_limit ? MINICU_ERROR_LIMIT : MINICU_ERROR_UNSUPPORTED;
    return context_stop(loaded->device->base.context, status, &finding);
}

/* ---- Variables ---- */

uint64_t cpu_module_address(const DeviceModule *module, const PtxVariable *variable) {
    const Allocation *allocation = module->allocations[variable->index];
    if (!allocation)
        return 0;
    bool is_constant = variable->space == PTX_SPACE_CONST;
    return allocation->address - (is_constant ? module->device->machine->space.constant.start : 0);
}

static MinicuStatus allocate_variable(DeviceModule *loaded, const PtxVariable *variable) {
    CpuDevice *device = loaded->device;
    Allocation *allocation;
    device->is_placing_constant = variable->space == PTX_SPACE_CONST;
    MinicuMemoryKind kind = variable->is_managed ? MINICU_MEMORY_MANAGED : MINICU_MEMORY_DEVICE;
    MinicuStatus status = allocation_create(&device->base, kind, variable->size ? variable->size : 1, &allocation);
    device->is_placing_constant = false;
    if (status != MINICU_OK)
        return status;

    loaded->allocations[variable->index] = allocation;
    allocation->variable = module_variable_named(loaded->module, variable->name);
    allocation->label.name = allocation->variable ? allocation->variable->source_name : NULL;
    if (variable->initializer_size)
        memcpy(allocation->host, variable->initializer, variable->initializer_size);
    DeviceTransfer whole = {.to = {allocation, allocation->address, 0}, .size = allocation->size, .rows = 1};
    CPU_NOTIFY(&device->machine->observers, fill, &whole);
    return MINICU_OK;
}

static uint64_t relocated_address(const DeviceModule *loaded, const PtxRelocation *relocation) {
    if (relocation->function)
        return CPU_FUNCTION_WINDOW + relocation->function->index;
    const Allocation *allocation = loaded->allocations[relocation->variable->index];
    return relocation->generic && allocation ? allocation->address : cpu_module_address(loaded, relocation->variable);
}

static void relocate(const DeviceModule *loaded, const PtxVariable *variable) {
    for (uint32_t i = 0; i < variable->relocation_count; i++) {
        const PtxRelocation *relocation = &variable->relocations[i];
        uint64_t value = (relocated_address(loaded, relocation) + (uint64_t)relocation->addend) >> relocation->shift;
        memcpy(loaded->allocations[variable->index]->host + relocation->offset, &value, relocation->size);
    }
}

static MinicuStatus load_variables(DeviceModule *loaded) {
    const PtxModule *ptx = loaded->ptx;
    loaded->allocations = arena_alloc_array(&loaded->arena, ptx->variable_count + 1, sizeof *loaded->allocations);
    for (uint32_t i = 0; i < ptx->variable_count; i++) {
        const PtxVariable *variable = ptx->variables[i];
        if ((variable->space == PTX_SPACE_GLOBAL || variable->space == PTX_SPACE_CONST) && !variable->is_extern) {
            MinicuStatus status = allocate_variable(loaded, variable);
            if (status != MINICU_OK)
                return status;
        }
    }
    for (uint32_t i = 0; i < ptx->variable_count; i++)
        if (loaded->allocations[i])
            relocate(loaded, ptx->variables[i]);
    return MINICU_OK;
}

MinicuStatus cpu_variable_address(MinicuDevice *device, DeviceModule *loaded, const char *name,
                                  MinicuAddress *address) {
    const PtxVariable *variable = ptx_find_variable(loaded->ptx, name);
    if (!variable || !loaded->allocations[variable->index])
        return context_fail(device->context, MINICU_ERROR_NOT_FOUND, "'%s' is not in global or constant memory", name);
    *address = loaded->allocations[variable->index]->address;
    return MINICU_OK;
}

/* ---- Modules ---- */

static PtxReadMode read_mode(const MinicuOptions *options) {
    if (options->trace)
        return PTX_READ_ALL_MARKS;
    return options->check ? PTX_READ_CHECK_MARKS : PTX_READ_ALL;
}

MinicuStatus cpu_load_module(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                             DeviceModule **loaded) {
    CpuDevice *cpu = (CpuDevice *)device;
    if (!cpu_space_reserve(&cpu->machine->space))
        return context_fail(device->context, MINICU_ERROR_OUT_OF_MEMORY, "the host has no addresses left to reserve");
    Arena arena = {0};
    DeviceModule *made = arena_alloc(&arena, sizeof *made);
    *made = (DeviceModule){.arena = arena, .device = cpu, .module = module};
    PtxError error;
    made->ptx = ptx_read(ptx, length, read_mode(minicu_options(device->context)), &error);
    MinicuStatus status = made->ptx ? load_variables(made) : refuse(made, &error);
    if (status == MINICU_OK)
        *loaded = made;
    else
        cpu_unload_module(device, made);
    return status;
}

void cpu_unload_module(MinicuDevice *device, DeviceModule *loaded) {
    CPU_NOTIFY(&((CpuDevice *)device)->machine->observers, unload, loaded->ptx);
    for (size_t i = 0; i < loaded->kernels.count; i++) {
        cpu_program_free(loaded->kernels.items[i]->plain);
        cpu_program_free(loaded->kernels.items[i]->observed);
    }
    if (loaded->ptx)
        ptx_free(loaded->ptx);
    Arena arena = loaded->arena; // which holds the module itself
    arena_release(&arena);
}

/* ---- Kernels ---- */

MinicuStatus cpu_kernel_program(DeviceKernel *kernel, bool is_observed, const CpuProgram **program) {
    CpuProgram **decoded = is_observed ? &kernel->observed : &kernel->plain;
    PtxError error;
    if (!*decoded)
        *decoded = cpu_decode(kernel->module, kernel->function, is_observed, &error);
    *program = *decoded;
    return *decoded ? MINICU_OK : refuse(kernel->module, &error);
}

static uint32_t most_threads(const PtxFunction *function) {
    const uint32_t *sides = function->required_threads[0] ? function->required_threads : function->max_threads;
    uint64_t threads = sides[0] ? 1 : CPU_MAX_THREADS;
    for (unsigned axis = 0; axis < 3 && threads < CPU_MAX_THREADS; axis++)
        threads *= sides[axis] ? sides[axis] : 1;
    return threads < CPU_MAX_THREADS ? (uint32_t)threads : CPU_MAX_THREADS;
}

static void measure(const DeviceKernel *kernel, const CpuProgram *program, MinicuKernelResources *resources) {
    resources->max_threads_per_block = most_threads(kernel->function);
    resources->local_size = program->kernel->locals_size;
    for (size_t slot = CPU_DYNAMIC_SLOT + 1; slot < program->shared.count; slot++) {
        const PtxVariable *variable = program->shared.items[slot].variable;
        resources->static_shared_size = align_up(resources->static_shared_size, variable->align) + variable->size;
    }
    const PtxModule *ptx = kernel->module->ptx;
    for (uint32_t i = 0; i < ptx->variable_count; i++)
        if (ptx->variables[i]->space == PTX_SPACE_CONST)
            resources->constant_size += ptx->variables[i]->size;
}

MinicuStatus cpu_load_kernel(MinicuDevice *device, DeviceModule *loaded, const char *name, DeviceKernel **kernel,
                             MinicuKernelResources *resources) {
    const PtxFunction *function = ptx_find_function(loaded->ptx, name);
    if (!function || !function->is_kernel || !function->is_defined)
        return context_fail(device->context, MINICU_ERROR_NOT_FOUND, "the PTX defines no kernel '%s'", name);
    DeviceKernel *made = arena_alloc(&loaded->arena, sizeof *made);
    *made = (DeviceKernel){.module = loaded, .function = function};
    VEC_PUSH(&loaded->arena, &loaded->kernels, made);

    const CpuProgram *program;
    MinicuStatus status = cpu_kernel_program(made, loaded->device->machine->observers.count > 0, &program);
    if (status == MINICU_OK) {
        measure(made, program, resources);
        *kernel = made;
    }
    return status;
}
