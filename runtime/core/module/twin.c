/* The choice of a kernel's twin, which was compiled on the promise that no written buffer overlaps anything else. */
#include "runtime/core/memory/allocations.h"
#include "runtime/core/module/module.h"

#include <string.h>

static bool is_pointer(const MinicuParameter *parameter) {
    return parameter->type->kind == MINICU_TYPE_POINTER;
}

static bool is_written(const MinicuParameter *parameter) {
    return parameter->access != MINICU_ACCESS_NONE && parameter->access != MINICU_ACCESS_READ;
}

static MinicuAddress address_in(const void *argument) {
    MinicuAddress address;
    memcpy(&address, argument, sizeof address);
    return address;
}

static bool another_argument_points_into(const MinicuKernel *kernel, void *const *arguments, size_t position,
                                         const Allocation *allocation) {
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        // One past the end counts, since a kernel can walk back from there.
        if (i != position && is_pointer(kernel->parameters[i]) &&
            address_in(arguments[i]) - allocation->address <= allocation->size)
            return true;
    }
    return false;
}

bool twin_is_safe(const MinicuKernel *kernel, void *const *arguments) {
    const MinicuContext *context = kernel->module->device->context;
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const MinicuParameter *parameter = kernel->parameters[i];
        if (!is_pointer(parameter))
            continue;
        MinicuAddress address = address_in(arguments[i]);
        const Allocation *allocation = allocation_live_at(context, address);
        if (!is_written(parameter)) {
            // A pointer into no allocation, such as `a - 1`, may reach any of them.
            if (address && !allocation && parameter->access != MINICU_ACCESS_NONE)
                return false;
        } else if (!allocation || allocation->variable || allocation->texture_count > 0 ||
                   another_argument_points_into(kernel, arguments, i, allocation)) {
            return false;
        }
    }
    return true;
}
