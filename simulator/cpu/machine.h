/* What lasts from one launch to the next: the devices, their modules, and what a context's devices share. */
#ifndef MINICU_SIMULATOR_CPU_MACHINE_H
#define MINICU_SIMULATOR_CPU_MACHINE_H

#include "simulator/cpu/events.h"
#include "simulator/cpu/space.h"
#include "support/vec.h"

enum {
    CPU_MAX_OBSERVERS = 8,
    CPU_MAX_WARPS = 32,
    CPU_MAX_THREADS = CPU_MAX_WARPS * CPU_WARP_SIZE,
    CPU_MAX_SHARED = 227 * 1024,
};

typedef struct {
    CpuObserver *items[CPU_MAX_OBSERVERS];
    uint32_t count;
} CpuObservers;

/* Calls `callback` of each observer that has one. */
#define CPU_NOTIFY(observers, callback, ...)                                                                           \
    for (uint32_t observer = 0; observer < (observers)->count; observer++)                                             \
        if ((observers)->items[observer]->callback)                                                                    \
    (observers)->items[observer]->callback((observers)->items[observer], __VA_ARGS__)

typedef struct {
    Arena arena;
    MinicuContext *context;
    uint32_t device_count;
    uint32_t thread_count;
    const struct CpuVectorOps *ops; /* for this processor's instruction set */
    CpuSpace space;
    CpuObservers observers;
    CpuObserver *profiler, *tracer, *watcher; /* among them, or NULL */
    VEC(MinicuTextureSpec) textures;          /* by handle, from 1; a destroyed one has no channels */
    uint64_t launch_count;
    uint64_t output_size;
} CpuMachine;

typedef struct CpuHeap CpuHeap;

typedef struct {
    MinicuDevice base;
    CpuMachine *machine;
    uint64_t peers;           /* a bit for each device whose memory its kernels may use */
    bool is_placing_constant; /* the allocation that core is making is for a .const variable */
    uint64_t limits[MINICU_LIMIT_COUNT];
    CpuHeap *heap;              /* NULL until a kernel that may allocate is launched */
    Allocation *grid_workspace; /* during a cooperative launch; see grid.h */
} CpuDevice;

static inline uint64_t cpu_device_bit(const MinicuDevice *device) {
    return UINT64_C(1) << device->info.index % 64;
}

struct DeviceModule {
    Arena arena;
    CpuDevice *device;
    const MinicuModule *module;
    PtxModule *ptx;
    Allocation **allocations; /* by variable, for those in global and constant memory */
    VEC(DeviceKernel *) kernels;
};

struct DeviceKernel {
    DeviceModule *module;
    const PtxFunction *function;
    struct CpuProgram *plain, *observed; /* each is decoded when it is first needed */
};

/* ---- module.c: the operations of DeviceOps that have these names ---- */

MinicuStatus cpu_load_module(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                             DeviceModule **loaded);
void cpu_unload_module(MinicuDevice *device, DeviceModule *loaded);
MinicuStatus cpu_load_kernel(MinicuDevice *device, DeviceModule *loaded, const char *name, DeviceKernel **kernel,
                             MinicuKernelResources *resources);
MinicuStatus cpu_variable_address(MinicuDevice *device, DeviceModule *loaded, const char *name, MinicuAddress *address);

/* The address of a global or constant variable within its own space. */
uint64_t cpu_module_address(const DeviceModule *module, const PtxVariable *variable);

/* The kernel's decoded form. Fails, with a finding, if it needs what the CPU device lacks. */
MinicuStatus cpu_kernel_program(DeviceKernel *kernel, bool is_observed, const struct CpuProgram **program);

/* ---- launch.c ---- */

MinicuStatus cpu_launch(MinicuDevice *device, const DeviceLaunch *request);

/* The runtime's CpuDeviceConstructor. */
MinicuStatus cpu_device_create(MinicuContext *context, int index, MinicuDevice *sibling, MinicuDevice **device);

#endif
