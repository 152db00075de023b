/* What a cooperative launch has beyond any other. worker.c already keeps blocks that wait for each other resident. */
#include "simulator/cpu/grid.h"

typedef struct {
    uint32_t size;
    uint32_t barrier; // its top bit flips, and the rest are 0, each time that all blocks have arrived
} Workspace;

MinicuStatus cpu_grid_begin(CpuDevice *device, const DeviceLaunch *request) {
    if (!request->is_cooperative)
        return MINICU_OK;
    Allocation *allocation;
    MinicuStatus status = allocation_create(&device->base, MINICU_MEMORY_DEVICE, sizeof(Workspace), &allocation);
    if (status != MINICU_OK)
        return status;
    allocation->label.name = "the grid's barrier";
    *(Workspace *)allocation->host = (Workspace){.size = sizeof(Workspace)};
    DeviceTransfer whole = {.to = {allocation, allocation->address, 0}, .size = allocation->size, .rows = 1};
    CPU_NOTIFY(&device->machine->observers, fill, &whole);
    device->grid_workspace = allocation;
    return MINICU_OK;
}

void cpu_grid_end(CpuDevice *device) {
    if (device->grid_workspace)
        allocation_free(device->grid_workspace);
    device->grid_workspace = NULL;
}

uint64_t cpu_grid_workspace(const CpuLaunch *launch) {
    const Allocation *allocation = launch->device->grid_workspace;
    return allocation ? allocation->address : 0;
}

bool cpu_grid_is_deadlocked(const CpuLaunch *launch) {
    const Allocation *allocation = launch->device->grid_workspace;
    if (!allocation || atomic_load(&launch->blocks_done) == 0)
        return false;
    const Workspace *workspace = (const Workspace *)allocation->host;
    return (__atomic_load_n(&workspace->barrier, __ATOMIC_SEQ_CST) & INT32_MAX) != 0;
}
