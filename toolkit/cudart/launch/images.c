/* The device halves that a program embeds: their kernels and variables, loaded on a device at first use. */
#include "toolkit/cudart/cudart.h"

#include <stdlib.h>

static Image *add_image(Runtime *runtime, const char *name) {
    Image *image = arena_alloc(&runtime->arena, sizeof *image);
    image->name = runtime_keep(runtime, name);
    VEC_PUSH(&runtime->arena, &runtime->images, image);
    return image;
}

static Image *find_image(Runtime *runtime, const struct __minicu_image *embedded) {
    for (size_t i = runtime->images.count; i-- > 0;)
        if (runtime->images.items[i]->embedded == embedded)
            return runtime->images.items[i];
    Image *image = add_image(runtime, embedded->source_count > 0 ? embedded->sources[0].name : "program");
    image->embedded = embedded;
    return image;
}

Image *images_adopt(Call *call, const char *name, MinicuModule *module) {
    Image *image = add_image(call->runtime, name);
    image->modules[call->device->ordinal] = module;
    return image;
}

void images_add_kernel(Runtime *runtime, Image *image, const void *stub, const char *name) {
    Kernel *kernel = arena_alloc(&runtime->arena, sizeof *kernel);
    kernel->stub = stub;
    kernel->image = image;
    kernel->name = name;
    map_put_bytes(&runtime->arena, &runtime->kernels, (const char *)&kernel->stub, sizeof stub, kernel);
}

void images_forget(Runtime *runtime, Image *image) {
    image->embedded = NULL;
    for (size_t i = 0; i < runtime->kernels.capacity; i++) {
        const Kernel *kernel = runtime->kernels.entries[i].value;
        if (kernel && kernel->image == image)
            runtime->kernels.entries[i].value = NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < runtime->symbols.count; i++)
        if (runtime->symbols.items[i].image != image)
            runtime->symbols.items[kept++] = runtime->symbols.items[i];
    runtime->symbols.count = kept;
}

static void add_kernels(Runtime *runtime, Image *image) {
    const struct __minicu_image *embedded = image->embedded;
    for (size_t i = 0; i < embedded->kernel_count; i++) {
        const void *stub = embedded->kernels[i].stub;
        if (!map_get_bytes(&runtime->kernels, (const char *)&stub, sizeof stub))
            images_add_kernel(runtime, image, stub, embedded->kernels[i].name);
    }
}

void __minicu_remove_image(const struct __minicu_image *embedded) {
    Runtime *runtime = runtime_lock();
    images_forget(runtime, find_image(runtime, embedded));
    // The instances of a template in several files share one stub, which another image may now have to serve.
    for (size_t i = 0; i < runtime->images.count; i++)
        if (runtime->images.items[i]->embedded)
            add_kernels(runtime, runtime->images.items[i]);
    runtime_unlock(runtime);
}

void __minicu_add_image(const struct __minicu_image *embedded) {
    Runtime *runtime = runtime_lock();
    add_kernels(runtime, find_image(runtime, embedded));
    for (size_t i = 0; i < embedded->source_count; i++) {
        const struct __minicu_source *source = &embedded->sources[i];
        report_sources_add(runtime->sources, source->name, source->text, strlen(source->text));
    }
    runtime_unlock(runtime);
}

/* ---- Loading ---- */

static const struct __minicu_linked *link_of(const Image *image) {
    return image->embedded && !image->embedded->ptx ? image->embedded->linked : NULL;
}

/* The files of one device link share its module. NULL if none of them has loaded it yet. */
static MinicuModule *module_of_link(const Runtime *runtime, const struct __minicu_linked *linked, int ordinal) {
    for (size_t i = 0; linked && i < runtime->images.count; i++) {
        const Image *other = runtime->images.items[i];
        if (link_of(other) == linked && other->modules[ordinal])
            return other->modules[ordinal];
    }
    return NULL;
}

static const char *ptx_of(const Image *image, bool is_checked) {
    const struct __minicu_linked *linked = link_of(image);
    if (linked)
        return is_checked ? linked->checked_ptx : linked->ptx;
    return is_checked ? image->embedded->checked_ptx : image->embedded->ptx;
}

static const char *next_string(const char *string) {
    return string + strlen(string) + 1;
}

/* cuda_stubs.h has the form. */
static const char *version_for(const MinicuDeviceInfo *device, const char *ptx) {
    long newer_from = strtol(ptx, NULL, 10);
    if (newer_from == 0)
        return ptx;
    const char *newer = next_string(ptx);
    return 10 * device->compute_major + device->compute_minor >= newer_from ? newer : next_string(newer);
}

static MinicuStatus load_on(const Runtime *runtime, Image *image, MinicuDevice *device, int ordinal) {
    image->modules[ordinal] = module_of_link(runtime, link_of(image), ordinal);
    if (image->modules[ordinal])
        return MINICU_OK;

    const char *ptx = ptx_of(image, minicu_wants_debug_code(minicu_options(runtime->context)));
    ptx = version_for(minicu_device_info(device), ptx);
    return minicu_module_load(device, image->name, ptx, strlen(ptx), &image->modules[ordinal]);
}

const char *images_refused_by(Runtime *runtime, MinicuDevice *gpu) {
    for (size_t i = 0; i < runtime->images.count; i++) {
        Image *image = runtime->images.items[i];
        if (!image->embedded || load_on(runtime, image, gpu, 0) == MINICU_OK)
            continue;
        if (!minicu_gpu_is_too_old(runtime->context))
            continue; // this failure comes again, in the call that needs the image
        for (size_t loaded = 0; loaded < i; loaded++)
            runtime->images.items[loaded]->modules[0] = NULL;
        return minicu_error_message(runtime->context);
    }
    return NULL;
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
    if (!embedded) {
        call_mistake(call, cudaErrorInvalidResourceHandle, NULL, "%s is given a kernel of another context",
                     call->function);
        return NULL;
    }
    MinicuStatus status = load_on(call->runtime, image, call->device->core, call->device->ordinal);
    return call_check(call, status) ? *module : NULL;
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
    kernel->on[device->ordinal].dynamic_shared = -1;
    kernel->on[device->ordinal].carveout = cudaSharedmemCarveoutDefault;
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
        bool is_wanted = kernel && kernel->image->embedded && !kernel->image->managed_variable;
        MinicuKernel *core = is_wanted ? images_load_kernel(call, kernel) : NULL;
        if (core)
            call_check(call, minicu_kernel_resources(core, &resources));
    }
    call->error = cudaSuccess; // a kernel that does not load fails its launch, and not this call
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

/* In a linked module, a file's own variable hides the one of that name that all files share. */
static const MinicuVariable *find_variable(const MinicuModule *module, const Symbol *symbol) {
    const char *id = link_of(symbol->image) ? symbol->image->embedded->id : NULL;
    const MinicuVariable *variable, *shared = NULL;
    for (size_t i = 0; (variable = minicu_module_variable(module, i)); i++) {
        if (variable->function || strcmp(variable->source_name, symbol->name) != 0)
            continue;
        if (!id || strstr(variable->name, id))
            return variable;
        if (!strchr(variable->name, '$'))
            shared = variable;
    }
    return shared;
}

void *images_symbol_address(Call *call, const Symbol *symbol) {
    MinicuModule *module = load_image(call, symbol->image);
    if (!module)
        return NULL;
    const MinicuVariable *variable = find_variable(module, symbol);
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
