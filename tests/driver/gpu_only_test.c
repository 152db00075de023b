/* The runtime alone, with no simulator linked, loads and launches PTX through the driver library that it is given. */
#include <minicu.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PTX[] = ".version 6.4\n.target sm_60\n.address_size 64\n"
                          ".visible .entry answer(.param .u64 out) {\n"
                          "    .reg .b64 %address;\n"
                          "    ld.param.u64 %address, [out];\n"
                          "    st.u32 [%address + 4], 42;\n"
                          "    ret;\n"
                          "}\n";

static void require(MinicuContext *context, bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "failed: %s (%s)\n", what, minicu_error_message(context));
    exit(1);
}

#define REQUIRE(condition) require(context, condition, #condition)

static void launches_on_the_gpu(const char *driver) {
    MinicuContext *context = minicu_create();
    MinicuDevice *device;
    MinicuModule *module;
    MinicuKernel *kernel;
    MinicuAddress out;
    int values[2] = {0, 0};
    REQUIRE(minicu_set_option(context, "libcuda", driver) == MINICU_OK);
    REQUIRE(minicu_device_open(context, MINICU_DEVICE_AUTO, 0, &device) == MINICU_OK);
    REQUIRE(minicu_device_info(device)->kind == MINICU_DEVICE_GPU);
    REQUIRE(minicu_module_load(device, "answer.ptx", PTX, sizeof PTX, &module) == MINICU_OK);
    REQUIRE(minicu_find_kernel(module, "answer", &kernel) == MINICU_OK);
    REQUIRE(minicu_allocate(device, MINICU_MEMORY_DEVICE, sizeof values, &out) == MINICU_OK);

    MinicuLaunch launch = {.grid = {1, 1, 1}, .block = {1, 1, 1}, .arguments = (void *[]){&out}, .argument_count = 1};
    REQUIRE(minicu_run(kernel, &launch, NULL) == MINICU_OK);
    REQUIRE(minicu_read(device, values, out, sizeof values) == MINICU_OK);
    REQUIRE(values[1] == 42);
    minicu_destroy(context);
}

static void says_that_it_has_no_cpu_device(void) {
    MinicuContext *context = minicu_create();
    MinicuDevice *device;
    int count;
    REQUIRE(minicu_device_open(context, MINICU_DEVICE_CPU, 0, &device) == MINICU_ERROR_NO_DEVICE);
    REQUIRE(strstr(minicu_error_message(context), "without the CPU device"));
    REQUIRE(minicu_device_count(context, MINICU_DEVICE_CPU, &count) == MINICU_ERROR_NO_DEVICE);

    REQUIRE(minicu_set_option(context, "libcuda", "./no-such-driver.so") == MINICU_OK);
    REQUIRE(minicu_device_open(context, MINICU_DEVICE_AUTO, 0, &device) == MINICU_ERROR_NO_DEVICE);
    REQUIRE(strstr(minicu_error_message(context), "no-such-driver.so"));
    minicu_destroy(context);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    launches_on_the_gpu(argv[1]);
    says_that_it_has_no_cpu_device();
    return 0;
}
