/* The host's names for its buffers are gone when it runs, so a buffer goes by the parameter that a kernel had for it.
 */
#include "simulator/check/buffer.h"

#include <inttypes.h>

void buffer_remember_launch(Allocation *allocation, const CpuLaunchEvent *launch) {
    struct AllocationShadow *shadow = allocation->shadow;
    CpuNaming naming = cpu_name_allocation(launch, allocation, 0);
    if (naming.start != 0) // a pointer into the middle tells only the type
        naming.name = shadow->naming.name;
    if (naming.type || !shadow->naming.type)
        shadow->naming = naming;

    MinicuDim3 grid = launch->request->grid;
    MinicuDim3 block = launch->request->block;
    shadow->kernel = launch->request->info->source_name;
    shadow->thread_count = (uint64_t)grid.x * grid.y * grid.z * block.x * block.y * block.z;
}

static CpuNaming naming_of(const Allocation *allocation) {
    if (allocation->shadow->kernel)
        return allocation->shadow->naming;
    return cpu_name_allocation(NULL, allocation, 0);
}

uint64_t buffer_element_size(const Allocation *allocation) {
    return naming_of(allocation).element_size;
}

void buffer_describe(Text *out, const Allocation *allocation) {
    const char *name = naming_of(allocation).name;
    if (name) {
        text_add(out, name);
        return;
    }
    MinicuPlace place = allocation->label.allocated_at;
    text_printf(out, "the %" PRIu64 "-byte buffer", allocation->size);
    if (place.file)
        text_printf(out, " allocated at %s:%u", place.file, place.line);
}

void buffer_describe_element(Text *out, const Allocation *allocation, uint64_t offset) {
    CpuNaming naming = naming_of(allocation);
    if (naming.name && naming.is_scalar) {
        text_add(out, naming.name);
    } else if (naming.name && naming.element_size) {
        text_printf(out, "%s[%" PRIu64 "]", naming.name, offset / naming.element_size);
    } else {
        if (naming.element_size)
            text_printf(out, "element %" PRIu64 " of ", offset / naming.element_size);
        else
            text_printf(out, "byte %" PRIu64 " of ", offset);
        buffer_describe(out, allocation);
    }
}
