/* Threads and memory in the source's terms, as far as the PTX's metadata and the launch's arguments give them. */
#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void cpu_describe_thread(Text *out, const CpuLaunchEvent *launch, uint64_t block, uint32_t thread) {
    MinicuDim3 sides = launch->request->block, grid = launch->request->grid;
    text_printf(out, "thread (%u,%u,%u)", thread % sides.x, thread / sides.x % sides.y, thread / sides.x / sides.y);
    if (grid.x > 1 || grid.y > 1 || grid.z > 1)
        text_printf(out, " of block (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", block % grid.x, block / grid.x % grid.y,
                    block / grid.x / grid.y);
}

/* False if parameter `index` cannot be a pointer. */
static bool pointer_argument(const DeviceLaunch *request, size_t index, uint64_t *value) {
    const MinicuParameter *parameter = request->info->parameters[index];
    if (parameter->size != sizeof *value || (parameter->type && parameter->type->kind != MINICU_TYPE_POINTER))
        return false;
    memcpy(value, request->arguments[index], sizeof *value);
    return true;
}

const MinicuParameter *cpu_nearest_parameter(const CpuLaunchEvent *launch, uint64_t address, uint64_t *value) {
    const MinicuParameter *nearest = NULL;
    for (size_t i = 0; i < launch->request->info->parameter_count; i++) {
        uint64_t pointer;
        if (pointer_argument(launch->request, i, &pointer) &&
            (!nearest || cpu_distance(pointer, address) < cpu_distance(*value, address))) {
            nearest = launch->request->info->parameters[i];
            *value = pointer;
        }
    }
    return nearest;
}

static CpuNaming name_typed(const char *name, const MinicuType *type) {
    if (!type)
        return (CpuNaming){.name = name};
    const MinicuType *element = type->kind == MINICU_TYPE_ARRAY ? type->element : type;
    return (CpuNaming){.name = name, .type = element, .element_size = element->size, .is_scalar = element == type};
}

/* A buffer goes by the parameter that points at it, since that is the name on the kernel's line. Of several, the last
 * at or before `offset` is taken, or failing that the first. */
CpuNaming cpu_name_allocation(const CpuLaunchEvent *launch, const Allocation *allocation, int64_t offset) {
    if (allocation->variable)
        return name_typed(allocation->variable->source_name, allocation->variable->type);
    CpuNaming naming = {.name = allocation->label.name, .element_size = allocation->label.element_size};
    if (!launch)
        return naming;
    const MinicuKernelInfo *kernel = launch->request->info;
    for (size_t i = 0; i < kernel->parameter_count && kernel->has_signature; i++) {
        uint64_t value;
        if (!pointer_argument(launch->request, i, &value) || value - allocation->address >= allocation->size)
            continue;
        const MinicuParameter *parameter = kernel->parameters[i];
        int64_t start = (int64_t)(value - allocation->address);
        bool is_better = start <= offset ? naming.start > offset || start > naming.start : start < naming.start;
        if (parameter->type && (!naming.type || is_better))
            naming =
                (CpuNaming){parameter->name, parameter->type->element, parameter->type->element->size, false, start};
    }
    return naming;
}

/* nvcc's name for a function's __shared__ array is "_ZZ", the function, "E", and then the length and the name. */
static const char *unmangled(Arena *arena, const char *name) {
    for (const char *end = strchr(name, 'E'); end && strncmp(name, "_ZZ", 3) == 0; end = strchr(end + 1, 'E')) {
        char *start;
        size_t length = strtoul(end + 1, &start, 10), left = strlen(start);
        if (length > 0 && length <= left && strspn(start + length, "_0123456789") == left - length)
            return arena_strndup(arena, start, length);
    }
    return name;
}

CpuNaming cpu_name_region(Arena *arena, const CpuLaunchEvent *launch, const CpuRegion *region, int64_t offset) {
    if (region->allocation)
        return cpu_name_allocation(launch, region->allocation, offset);
    if (region->space == PTX_SPACE_PARAM) {
        for (uint32_t i = 0; i < launch->kernel->param_count && i < launch->request->info->parameter_count; i++)
            if (launch->kernel->params[i] == region->variable)
                return name_typed(launch->request->info->parameters[i]->name,
                                  launch->request->info->parameters[i]->type);
    }
    if (!region->variable || strncmp(region->variable->name, "__local_depot", strlen("__local_depot")) == 0)
        return (CpuNaming){0}; // LLVM and nvcc put all of a function's arrays in one such variable
    const MinicuVariable *variable = module_variable_named(launch->request->module, region->variable->name);
    if (variable)
        return name_typed(variable->source_name, variable->type);
    return (CpuNaming){.name = unmangled(arena, region->variable->name)};
}

void cpu_describe_region(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region) {
    CpuNaming naming = cpu_name_region(out->arena, launch, region, 0);
    if (naming.name && naming.start == 0) {
        text_add(out, naming.name);
    } else if (region->allocation) {
        MinicuPlace place = region->allocation->label.allocated_at;
        text_printf(out, "the %" PRIu64 "-byte buffer", region->size);
        if (place.file)
            text_printf(out, " allocated at %s:%u", place.file, place.line);
    } else {
        text_add(out, region->space == PTX_SPACE_SHARED ? "dynamic shared memory" : "the function's local arrays");
    }
}

/* Adds the subscripts and members that lead to the `size` bytes at `offset` within a `type`. */
static void describe_path(Text *out, const MinicuType *type, uint64_t offset, uint32_t size) {
    while (type && type->size > size) {
        const MinicuType *inner = NULL;
        if (type->kind == MINICU_TYPE_ARRAY && type->element->size > 0) {
            inner = type->element;
            text_printf(out, "[%" PRIu64 "]", offset / inner->size);
            offset %= inner->size;
        }
        for (size_t i = 0; type->kind == MINICU_TYPE_STRUCT && !type->is_union && !inner && i < type->field_count;
             i++) {
            const MinicuField *field = type->fields[i];
            if (offset - field->offset < field->type->size && field->type->size >= size) {
                inner = field->type;
                text_printf(out, "%s%s", field->name[0] ? "." : "", field->name);
                offset -= field->offset;
            }
        }
        type = inner;
    }
}

/* With no type to go by, a region is taken for an array of whatever was accessed. */
static int64_t element_size(const CpuNaming *naming, uint32_t access_size) {
    return (int64_t)(naming->element_size ? naming->element_size : access_size);
}

void cpu_describe_element(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region, int64_t offset,
                          uint32_t size) {
    CpuNaming naming = cpu_name_region(out->arena, launch, region, offset);
    if (!naming.name || (naming.is_scalar && (uint64_t)offset >= region->size)) {
        text_printf(out, "byte %" PRId64 " of ", offset);
        cpu_describe_region(out, launch, region);
        return;
    }
    offset -= naming.start;
    int64_t stride = element_size(&naming, size), within = (offset % stride + stride) % stride;
    text_add(out, naming.name);
    if (!naming.is_scalar)
        text_printf(out, "[%" PRId64 "]", (offset - within) / stride);
    describe_path(out, naming.type, (uint64_t)within, size);
}

void cpu_describe_extent(Text *out, const CpuLaunchEvent *launch, const CpuRegion *region, uint32_t size) {
    CpuNaming naming = cpu_name_region(out->arena, launch, region, (int64_t)region->size);
    uint64_t bytes = region->size - (uint64_t)naming.start;
    uint64_t stride = (uint64_t)element_size(&naming, size), count = bytes / stride;
    if (!naming.name || naming.is_scalar) {
        text_printf(out, "%s %" PRIu64 " bytes", region->space == PTX_SPACE_LOCAL ? "they have" : "it has",
                    region->size);
        return;
    }
    bool has_rows = naming.type && naming.type->kind == MINICU_TYPE_ARRAY;
    text_printf(out, "%s has %" PRIu64 " %s%s", naming.name, count, has_rows ? "row" : "element",
                count == 1 ? "" : "s");
    if (bytes % stride != 0)
        text_printf(out, " (%" PRIu64 " bytes)", bytes);
    if (naming.start > 0)
        text_add(out, " before the end of the buffer that it points into");
}
