/* Looks at the pointers that a launch passes, to explain a later fault. */
#include "toolkit/cudart/cudart.h"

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

static void inspect_pointer(Inspection *inspection, MinicuAddress address, bool is_member) {
    MinicuAllocationInfo allocation;
    if (address == 0 || (!is_member && inspection->parameter->access == MINICU_ACCESS_NONE))
        return;
    if (!minicu_find_allocation(inspection->call->runtime->context, address, &allocation) || allocation.is_freed)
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
