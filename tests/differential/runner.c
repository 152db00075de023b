/* Runs every kernel of some PTX files on one input, and prints a digest of what each wrote: a line "NAME DIGEST".
 * One process does them all, since starting a GPU takes far longer than these kernels do.
 *
 * Usage: runner cpu|gpu FILE... */
#include "minicu.h"
#include "support/exit.h"
#include "support/file.h"
#include "tests/differential/launch.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_PTX = 64 << 20, SKIPPED = 77 };

static bool run_kernel(MinicuDevice *device, MinicuKernel *kernel, MinicuAddress in, MinicuAddress out) {
    uint64_t results[OUTPUT_COUNT] = {0};
    void *arguments[] = {&in, &out};
    MinicuLaunch launch = {
        .grid = {BLOCKS, 1, 1}, .block = {THREADS, 1, 1}, .arguments = arguments, .argument_count = 2};
    if (minicu_write(device, out, results, sizeof results) || minicu_run(kernel, &launch, NULL) ||
        minicu_read(device, results, out, sizeof results))
        return false;
    print_digest(minicu_kernel_info(kernel)->name, results);
    return true;
}

static bool run_file(MinicuDevice *device, const char *path, MinicuAddress in, MinicuAddress out) {
    Arena arena = {0};
    size_t size;
    const char *ptx = file_read(&arena, path, LARGEST_PTX, &size);
    MinicuModule *module;
    bool ok = ptx && minicu_module_load(device, path, ptx, size, &module) == MINICU_OK;
    for (size_t i = 0; ok && minicu_module_kernel(module, i); i++)
        ok = run_kernel(device, minicu_module_kernel(module, i), in, out);
    arena_release(&arena);
    return ok;
}

static void print_output(void *user, const char *text, size_t length) {
    (void)user;
    fwrite(text, 1, length, stdout);
}

static int run_files(MinicuContext *context, int argc, char **argv) {
    MinicuDevice *device;
    if (argc < 2 || minicu_set_option(context, "device", argv[1]) || minicu_set_option(context, "threads", "1"))
        return EXIT_ENVIRONMENT;
    // A loop that was compiled wrongly may never end.
    if (strcmp(argv[1], "cpu") == 0 && minicu_set_option(context, "max-steps", "1000000000"))
        return EXIT_ENVIRONMENT;
    if (minicu_device_open(context, MINICU_DEVICE_AUTO, 0, &device))
        return SKIPPED;
    uint32_t input[INPUT_COUNT];
    fill_input(input);
    MinicuAddress in, out;
    if (minicu_allocate(device, MINICU_MEMORY_DEVICE, sizeof input, &in) ||
        minicu_allocate(device, MINICU_MEMORY_DEVICE, OUTPUT_COUNT * sizeof(uint64_t), &out) ||
        minicu_write(device, in, input, sizeof input))
        return EXIT_ENVIRONMENT;
    for (int i = 2; i < argc; i++)
        if (!run_file(device, argv[i], in, out))
            return EXIT_PROGRAM;
    return EXIT_OK;
}

int main(int argc, char **argv) {
    MinicuContext *context = minicu_create();
    minicu_on_output(context, print_output, NULL);
    int code = run_files(context, argc, argv);
    if (code != EXIT_OK)
        fprintf(stderr, "runner: %s\n", minicu_error_message(context));
    minicu_destroy(context);
    return code;
}
