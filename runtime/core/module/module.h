/* The inside of a module: what its PTX declares, what its comments add, and the device's own handles. */
#ifndef MINICU_RUNTIME_CORE_MODULE_MODULE_H
#define MINICU_RUNTIME_CORE_MODULE_MODULE_H

#include "ptx/ptx.h"
#include "runtime/core/device.h"
#include "support/map.h"
#include "support/vec.h"

typedef struct Variable {
    MinicuVariable info;
    bool is_module_scope;
    Allocation *allocation; // NULL until the host asks for its address
    MinicuAddress address;
} Variable;

/* A kernel's code, or that of a function that it may call, names a constant variable. */
typedef struct ConstantUse {
    const Variable *variable;
    MinicuPlace place;
} ConstantUse;

struct MinicuKernel {
    MinicuKernelInfo info;
    MinicuModule *module;
    MinicuParameter **parameters; // those of `info`, while they may still be changed
    uint32_t max_threads;         // from .maxntid, or 0
    MinicuDim3 required_block;    // from .reqntid, or zeros
    VEC(ConstantUse) constant_uses;
    MinicuKernel *twin; // faster, if no written buffer overlaps another; or NULL
    bool is_twin;

    DeviceKernel *loaded; // NULL until it is first used
    MinicuKernelResources resources;
};

struct MinicuModule {
    MinicuModuleInfo info;
    MinicuDevice *device;
    Arena *arena; // the context's: findings and profiles outlive a device's reset
    const char *ptx;
    size_t length;
    VEC(MinicuKernel *) kernels; // without the twins
    VEC(Variable *) variables;
    Map kernels_by_name, variables_by_name; // by PTX name
    DeviceModule *loaded;                   // NULL after the device's reset
};

/* Adds a variable of that PTX name. */
Variable *module_add_variable(MinicuModule *module, const char *name);

/* Whether the host can ask for its address. */
bool module_variable_has_address(const Variable *variable);

/* Has the device prepare `kernel`, unless it has. The caller holds the context's lock. */
MinicuStatus module_load_kernel(MinicuKernel *kernel);

/* Reads the `// minicu` comments. One that does not fit the PTX is passed over, with a warning. */
void metadata_read(MinicuModule *module);

/* Finds what each kernel uses: constant variables, dynamic shared memory and textures. */
void uses_find(MinicuModule *module, const PtxModule *ptx);

/* Whether a launch of `kernel` with these arguments may take its twin. The caller holds the context's lock. */
bool twin_is_safe(const MinicuKernel *kernel, void *const *arguments);

#endif
