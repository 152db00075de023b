/* The device halves that a program embeds: their kernels and variables, loaded on a device at first use. */
#include "runtime/cudart/cudart.h"

static Image *find_image(Runtime *runtime, const struct __minicu_image *embedded) {
    for (size_t i = runtime->images.count; i-- > 0;)
        if (runtime->images.items[i]->embedded == embedded)
            return runtime->images.items[i];
    Image *image = arena_alloc(&runtime->arena, sizeof *image);
    image->embedded = embedded;
    VEC_PUSH(&runtime->arena, &runtime->images, image);
    return image;
}

void __minicu_add_image(const struct __minicu_image *embedded) {
    Runtime *runtime = runtime_lock();
    Image *image = find_image(runtime, embedded);
    for (size_t i = 0; i < embedded->kernel_count; i++) {
        Kernel *kernel = arena_alloc(&runtime->arena, sizeof *kernel);
        kernel->image = image;
        kernel->name = embedded->kernels[i].name;
        map_put_bytes(&runtime->arena, &runtime->kernels, (const char *)&embedded->kernels[i].stub, sizeof(void *),
                      kernel);
    }
    for (size_t i = 0; i < embedded->source_count; i++) {
        const struct __minicu_source *source = &embedded->sources[i];
        report_sources_add(runtime->sources, source->name, source->text, strlen(source->text));
    }
    runtime_unlock(runtime);
}

static MinicuModule *load_image(Call *call, Image *image) {
    MinicuModule **module = &image->modules[call->device->ordinal];
    if (*module)
        return *module;
    if (image->managed_variable) { // the host is bound to the first device's copy
        call_unsupported(call, "a __managed__ variable on a second device");
        return NULL;
    }
    const struct __minicu_image *embedded = image->embedded;
    const char *ptx = minicu_options(call->runtime->context)->check ? embedded->checked_ptx : embedded->ptx;
    const char *name = embedded->source_count > 0 ? embedded->sources[0].name : "program";
    return call_check(call, minicu_module_load(call->device->core, name, ptx, strlen(ptx), module)) ? *module : NULL;
}

/* ---- Kernels ---- */

Kernel *images_kernel(Call *call, const void *stub) {
    Kernel *kernel = map_get_bytes(&call->runtime->kernels, (const char *)&stub, sizeof stub);
    if (!kernel)
        call_mistake(call, cudaErrorInvalidResourceHandle, NULL, "%s is given a function that is no kernel",
                     call->function);
    return kernel;
}

MinicuKernel *images_load_kernel(Call *call, Kernel *kernel) {
    const Device *device = call->device;
    MinicuKernel **core = &kernel->on[device->ordinal].core;
    if (*core && kernel->on[device->ordinal].resets == device->resets)
        return *core;
    MinicuModule *module = load_image(call, kernel->image);
    if (!module || !call_check(call, minicu_find_kernel(module, kernel->name, core)))
        return NULL;
    kernel->on[device->ordinal].resets = device->resets;
    kernel->on[device->ordinal].dynamic_shared = 0;
    return *core;
}

void images_warm_up(Call *call) {
    Device *device = call->device;
    if (device->info->kind != MINICU_DEVICE_GPU || device->is_warm)
        return;
    device->is_warm = true;
    const Map *kernels = &call->runtime->kernels;
    for (size_t i = 0; i < kernels->capacity && call->error == cudaSuccess; i++) {
        Kernel *kernel = kernels->entries[i].value;
        const MinicuKernelResources *resources;
        MinicuKernel *core = kernel && !kernel->image->managed_variable ? images_load_kernel(call, kernel) : NULL;
        if (core)
            call_check(call, minicu_kernel_resources(core, &resources));
    }
}

/* ---- Variables ---- */

void __minicu_add_variable(const struct __minicu_image *image, const void *shadow, size_t bytes, const char *name) {
    Runtime *runtime = runtime_lock();
    Symbol symbol = {.image = find_image(runtime, image), .name = name, .shadow = shadow, .size = bytes};
    VEC_PUSH(&runtime->arena, &runtime->symbols, symbol);
    runtime_unlock(runtime);
}

void *__minicu_managed_address(const struct __minicu_image *image, size_t bytes, const char *name) {
    Call call;
    call_begin_query(&call, "a __managed__ variable");
    Runtime *runtime = call.runtime;
    Symbol symbol = {.image = find_image(runtime, image), .name = name, .size = bytes, .is_managed = true};
    void *address = images_symbol_address(&call, &symbol);
    if (!address) // the program has no way to hear of it
        ending_stop(runtime, EXIT_PROGRAM, arena_printf(&runtime->arena, "cannot allocate the __managed__ '%s'", name));
    symbol.shadow = address;
    symbol.image->managed_variable = name;
    call.device->has_managed_variables = true;
    VEC_PUSH(&runtime->arena, &runtime->symbols, symbol);
    call_end(&call);
    return address;
}

const Symbol *images_shadow_at(const Runtime *runtime, const void *pointer) {
    for (size_t i = 0; i < runtime->symbols.count; i++) {
        const Symbol *symbol = &runtime->symbols.items[i];
        if (address_of(pointer) - address_of(symbol->shadow) < symbol->size)
            return symbol;
    }
    return NULL;
}

const Symbol *images_symbol(Call *call, const void *shadow) {
    const Symbol *symbol = images_shadow_at(call->runtime, shadow);
    if (symbol && symbol->shadow == shadow)
        return symbol;
    call_mistake(call, cudaErrorInvalidSymbol, NULL,
                 "%s needs a __device__ or __constant__ variable itself: not its address, its name in quotes, or a "
                 "host variable",
                 call->function);
    return NULL;
}

static const MinicuVariable *find_variable(const MinicuModule *module, const char *name) {
    const MinicuVariable *variable;
    for (size_t i = 0; (variable = minicu_module_variable(module, i)); i++)
        if (!variable->function && strcmp(variable->source_name, name) == 0)
            break;
    return variable;
}

void *images_symbol_address(Call *call, const Symbol *symbol) {
    MinicuModule *module = load_image(call, symbol->image);
    if (!module)
        return NULL;
    const MinicuVariable *variable = find_variable(module, symbol->name);
    MinicuAddress address = 0;
    if (!variable || variable->size != symbol->size)
        call_mistake(call, cudaErrorInvalidSymbol, NULL,
                     "host and device code disagree on '%s': it has %zu bytes on the host, but %" PRIu64
                     " on the device",
                     symbol->name, symbol->size, variable ? variable->size : 0);
    else
        call_check(call, minicu_variable_address(module, variable, &address));
    return pointer_to(address);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    Call call;
    const Symbol *found;
    if (call_begin(&call, __func__) && call_require(&call, pointer) && (found = images_symbol(&call, symbol)))
        *pointer = images_symbol_address(&call, found);
    return call_end(&call);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    Call call;
    const Symbol *found;
    if (call_begin(&call, __func__) && call_require(&call, bytes) && (found = images_symbol(&call, symbol)))
        *bytes = found->size;
    return call_end(&call);
}
