/* --list-devices and --list-kernels. */
#include "driver/minicurun/input.h"
#include "support/quantity.h"

#include <inttypes.h>
#include <string.h>

static void print_device(const MinicuDeviceInfo *info) {
    printf("%-6s %s, ", info->id, info->name);
    if (info->kind == MINICU_DEVICE_GPU)
        printf("sm_%d%d, %u SMs, ", info->compute_major, info->compute_minor, info->multiprocessors);
    printf("%s\n", quantity_spell_size(info->memory_size).text);
}

bool list_devices(Run *run) {
    MinicuDevice *device;
    if (!run_check(run, minicu_device_open(run->context, MINICU_DEVICE_CPU, 0, &device)))
        return false;
    print_device(minicu_device_info(device));
    int count;
    if (minicu_device_count(run->context, MINICU_DEVICE_GPU, &count) != MINICU_OK)
        run_say(run, "%s", minicu_error_message(run->context));
    for (int i = 0; i < count; i++) {
        if (minicu_device_open(run->context, MINICU_DEVICE_GPU, i, &device) == MINICU_OK)
            print_device(minicu_device_info(device));
        else
            run_say(run, "%s", minicu_error_message(run->context));
    }
    return true;
}

static void print_kernel(Run *run, MinicuKernel *kernel) {
    const MinicuKernelInfo *info = minicu_kernel_info(kernel);
    Text line = {.arena = &run->arena};
    arguments_spell_signature(&line, info);
    if (strcmp(info->name, info->source_name) != 0)
        text_printf(&line, " as %s", info->name);
    printf("%s\n", text_string(&line));
}

static void print_variable(const MinicuVariable *variable) {
    const char *space = variable->space == MINICU_SPACE_CONSTANT ? "__constant__"
                        : variable->is_managed                   ? "__managed__"
                                                                 : "__device__";
    if (variable->type)
        printf("%s %s: %s\n", space, variable->source_name, variable->type->spelling);
    else if (variable->name[0] != '$' && variable->name[0] != '_') // as compilers name their own
        printf("%s %s: %" PRIu64 " bytes\n", space, variable->source_name, variable->size);
}

bool list_kernels(Run *run) {
    // The CPU device validates as strictly as a GPU's driver, and starts far sooner.
    bool wants_gpu = minicu_options(run->context)->device == MINICU_DEVICE_GPU;
    MinicuDevice *device;
    MinicuModule *module;
    if (!run_check(run,
                   minicu_device_open(run->context, wants_gpu ? MINICU_DEVICE_AUTO : MINICU_DEVICE_CPU, 0, &device)))
        return false;
    run->report.device = minicu_device_info(device);
    if (!input_read_ptx(run, run->report.device) ||
        !run_check(run, minicu_module_load(device, run->ptx_name, run->ptx, run->ptx_size, &module)))
        return false;
    const MinicuModuleInfo *info = minicu_module_info(module);
    if (info->kernel_count == 0)
        run_say(run, "'%s' has no kernel", run->command.file);
    for (size_t i = 0; i < info->kernel_count; i++)
        print_kernel(run, minicu_module_kernel(module, i));
    for (size_t i = 0; i < info->variable_count; i++)
        if (minicu_module_variable(module, i)->space != MINICU_SPACE_SHARED)
            print_variable(minicu_module_variable(module, i));
    return true;
}
