// A plain C program that launches vecadd through minicu.h. It reads the PTX from its standard input.
//
//     cc samples/19_c_api.c -Ibuild/include -Lbuild/lib -lminicu -pthread -ldl -lm -o launch &&
//         minicuc samples/vecadd.mcu -o - | ./launch
//
// For an installed minicu, `pkg-config --cflags --libs minicu` gives those flags.
#include <minicu.h>
#include <stdio.h>
#include <stdlib.h>

// Each call that can fail returns a status, and leaves its reason in the context.
static void check(MinicuContext *context, MinicuStatus status) {
    if (status != MINICU_OK) {
        fprintf(stderr, "%s\n", minicu_error_message(context));
        exit(1);
    }
}

// Loading compiles the PTX for the device. A module is to a device what a shared library is to a process.
static MinicuKernel *load_vecadd(MinicuContext *context, MinicuDevice *device) {
    static char ptx[65536];
    size_t length = fread(ptx, 1, sizeof ptx, stdin);

    MinicuModule *module;
    check(context, minicu_module_load(device, "vecadd.ptx", ptx, length, &module));
    MinicuKernel *kernel;
    check(context, minicu_find_kernel(module, "vecadd", &kernel));
    return kernel;
}

int main(void) {
    // 1. Open a device: a GPU if there is one, and otherwise the CPU.
    MinicuContext *context = minicu_create();
    if (!context)
        return 1;
    check(context, minicu_read_environment(context)); // MINICU_DEVICE and the rest
    MinicuDevice *device;
    check(context, minicu_device_open(context, MINICU_DEVICE_AUTO, 0, &device));

    // 2. Load the code.
    MinicuKernel *kernel = load_vecadd(context, device);

    // 3. Copy the input. The device has its own memory, so its addresses are numbers that the host cannot follow.
    float values[] = {1, 2, 3};
    int n = 3;
    MinicuAddress a;
    MinicuAddress c;
    check(context, minicu_allocate(device, MINICU_MEMORY_DEVICE, sizeof values, &a));
    check(context, minicu_allocate(device, MINICU_MEMORY_DEVICE, sizeof values, &c));
    check(context, minicu_write(device, a, values, sizeof values));

    // 4. Launch vecadd<<<1, 32>>>(a, a, c, n), and wait for it. Each argument is given as a pointer to its value.
    void *arguments[] = {&a, &a, &c, &n};
    MinicuLaunch launch = {
        .grid = {1, 1, 1},
        .block = {32, 1, 1},
        .arguments = arguments,
        .argument_count = 4,
    };
    check(context, minicu_run(kernel, &launch, NULL));

    // 5. Copy the result back.
    check(context, minicu_read(device, values, c, sizeof values));
    printf("%g %g %g\n", values[0], values[1], values[2]);

    int has_failed = minicu_has_errors(context); // a race does not stop a kernel, so it is a finding and no status
    minicu_destroy(context);                     // with all that was made from it
    return has_failed;
}
