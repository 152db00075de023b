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

static uint64_t fingerprint_of(const MinicuAllocationInfo *allocation) {
    const unsigned char *bytes = pointer_to(allocation->address);
    uint64_t hash = 0;
    for (uint64_t i = 0, word; i < allocation->size; i += sizeof word) {
        word = 0;
        memcpy(&word, bytes + i, allocation->size - i < sizeof word ? allocation->size - i : sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

/* A signature says how a kernel uses its pointer parameters. Any other memory is watched for a change. */
static void guard_managed(const Inspection *inspection, MinicuAllocationInfo allocation, const char *name,
                          bool has_signature) {
    Runtime *runtime = inspection->call->runtime;
    if (allocation.kind != MINICU_MEMORY_MANAGED || !minicu_options(runtime->context)->check)
        return;
    Guard guard = {allocation, inspection->kernel->source_name, name, inspection->call->place, true, 0};
    if (has_signature && inspection->parameter->access != MINICU_ACCESS_READ_WRITE) {
        guard.is_written = inspection->parameter->access != MINICU_ACCESS_READ;
        faults_add_guard(runtime, guard);
    } else { // READ_WRITE is also what a signature says where it does not know
        guard.fingerprint = fingerprint_of(&allocation);
        VEC_PUSH(&runtime->arena, &runtime->watched, guard);
    }
}

void arguments_guard_written(Runtime *runtime) {
    for (size_t i = 0; i < runtime->watched.count; i++)
        if (runtime->watched.items[i].fingerprint != fingerprint_of(&runtime->watched.items[i].allocation))
            faults_add_guard(runtime, runtime->watched.items[i]);
    runtime->watched.count = 0;
}

static void inspect_pointer(Inspection *inspection, MinicuAddress address, bool is_member) {
    MinicuAllocationInfo allocation;
    if (address == 0 || (!is_member && inspection->parameter->access == MINICU_ACCESS_NONE))
        return;
    if (minicu_find_allocation(inspection->call->runtime->context, address, &allocation) && !allocation.is_freed)
        guard_managed(inspection, allocation, inspection->parameter->name, !is_member);
    else
        note_stray(inspection, address);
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
    const Runtime *runtime = call->runtime;
    for (size_t i = 0; i < runtime->symbols.count; i++) {
        const Symbol *symbol = &runtime->symbols.items[i];
        MinicuAllocationInfo allocation;
        if (symbol->is_managed && minicu_find_allocation(runtime->context, address_of(symbol->shadow), &allocation))
            guard_managed(&inspection, allocation, symbol->name, false);
    }
}

void arguments_explain_fault(Runtime *runtime, Device *device) {
    size_t count = runtime->findings_shown;
    while (minicu_finding(runtime->context, count))
        count++;
    if (count == runtime->findings_shown || minicu_finding(runtime->context, count - 1)->missed_allocation)
        return; // the fault, which is the newest finding, has another cause
    for (size_t i = 0; i < device->strays.count; i++) {
        const StrayArgument *stray = &device->strays.items[i];
        if (!faults_is_readable(stray->address))
            continue;
        const Symbol *symbol = images_shadow_at(runtime, pointer_to(stray->address));
        char message[MAX_MESSAGE];
        if (symbol)
            snprintf(message, sizeof message,
                     "'%s' is passed a host pointer in '%s': host code gets the address of the device variable '%s' "
                     "only from cudaGetSymbolAddress",
                     stray->kernel, stray->parameter, symbol->name);
        else
            snprintf(message, sizeof message, "'%s' is passed a host pointer in '%s'", stray->kernel, stray->parameter);
        minicu_add_note(runtime->context, count - 1, &(MinicuNote){stray->launch, message});
    }
}
