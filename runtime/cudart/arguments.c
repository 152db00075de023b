/* Looks at the pointers that a launch passes, to explain a later fault and to guard managed memory. */
#include "runtime/cudart/cudart.h"

enum { MAX_MESSAGE = 512 };

typedef struct Inspection {
    Call *call;
    const MinicuKernelInfo *kernel;
    const MinicuParameter *parameter;
    bool has_strays;
} Inspection;

static void note_stray(Inspection *inspection, MinicuAddress address) {
    Call *call = inspection->call;
    if (!inspection->has_strays)
        call->device->strays.count = 0;
    inspection->has_strays = true;
    StrayArgument stray = {inspection->kernel->source_name, inspection->parameter->name, address, call->place};
    VEC_PUSH(&call->runtime->arena, &call->device->strays, stray);
}

/* `is_member`: it lies within a struct, of which the signature does not say how each pointer is used. */
static void inspect_pointer(Inspection *inspection, MinicuAddress address, bool is_member) {
    Runtime *runtime = inspection->call->runtime;
    MinicuAccess access = inspection->parameter->access;
    MinicuAllocationInfo allocation;
    if (address == 0 || (!is_member && access == MINICU_ACCESS_NONE))
        return;
    if (!minicu_find_allocation(runtime->context, address, &allocation) || allocation.is_freed) {
        note_stray(inspection, address);
    } else if (!is_member && allocation.kind == MINICU_MEMORY_MANAGED && minicu_options(runtime->context)->check) {
        faults_add_guard(runtime, (Guard){allocation, inspection->kernel->source_name, inspection->parameter->name,
                                          inspection->call->place, access != MINICU_ACCESS_READ});
    }
}

static void inspect_value(Inspection *inspection, const MinicuType *type, const char *bytes, bool is_member) {
    if (type->kind == MINICU_TYPE_POINTER) {
        MinicuAddress address;
        memcpy(&address, bytes, sizeof address);
        inspect_pointer(inspection, address, is_member);
    } else if (type->kind == MINICU_TYPE_STRUCT && !type->is_union) {
        for (size_t i = 0; i < type->field_count; i++)
            inspect_value(inspection, type->fields[i]->type, bytes + type->fields[i]->offset, true);
    }
}

void arguments_inspect(Call *call, const MinicuKernelInfo *kernel, void *const *arguments) {
    Inspection inspection = {.call = call, .kernel = kernel};
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        inspection.parameter = kernel->parameters[i];
        if (inspection.parameter->type)
            inspect_value(&inspection, inspection.parameter->type, arguments[i], false);
    }
}

void arguments_explain_fault(Runtime *runtime, Device *device) {
    for (size_t i = 0; i < device->strays.count; i++) {
        const StrayArgument *stray = &device->strays.items[i];
        if (!faults_is_readable(stray->address))
            continue;
        const Symbol *symbol = images_shadow_at(runtime, pointer_to(stray->address));
        char message[MAX_MESSAGE];
        if (symbol)
            snprintf(message, sizeof message,
                     "'%s' is passed the host's stand-in for the device variable '%s', in '%s'", stray->kernel,
                     symbol->name, stray->parameter);
        else
            snprintf(message, sizeof message, "a host pointer is passed to the kernel '%s', in '%s'", stray->kernel,
                     stray->parameter);
        MinicuFinding finding = {
            .kind = MINICU_FINDING_API,
            .kernel = stray->kernel,
            .place = stray->launch,
            .message = message,
            .help = symbol ? "use the variable by name within the kernel, or pass what cudaGetSymbolAddress gives"
                           : "a kernel needs memory from cudaMalloc or cudaMallocManaged",
        };
        minicu_add_finding(runtime->context, &finding);
        return;
    }
}
