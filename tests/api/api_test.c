/* Tests of minicu.h, as a user's program sees it: api_test KERNELS.ptx cpu|gpu */
#include <minicu.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77, MAX_PTX_SIZE = 1 << 16 };

typedef struct Test {
    const char *device_name;
    char ptx[MAX_PTX_SIZE];
    size_t ptx_size;
    MinicuContext *context;
    MinicuDevice *device;
    MinicuModule *module;
} Test;

#define CHECK(condition) ((condition) ? (void)0 : fail(t, #condition, __LINE__))
#define CHECK_OK(call) CHECK((call) == MINICU_OK)
#define CHECK_FAILS(call, status, text) CHECK((call) == (status) && strstr(minicu_error_message(t->context), text))

static _Noreturn void fail(const Test *t, const char *condition, int line) {
    fprintf(stderr, "api_test.c:%d: failed: %s\nlatest error: %s\n", line, condition, minicu_error_message(t->context));
    exit(EXIT_FAILURE);
}

/* Starts afresh, with one more option unless `option` is NULL. */
static void restart(Test *t, const char *option, const char *value) {
    minicu_destroy(t->context);
    t->context = minicu_create();
    CHECK_OK(minicu_set_option(t->context, "device", t->device_name));
    if (option)
        CHECK_OK(minicu_set_option(t->context, option, value));
    if (minicu_device_open(t->context, MINICU_DEVICE_AUTO, 0, &t->device) == MINICU_ERROR_NO_DEVICE) {
        puts(minicu_error_message(t->context));
        minicu_destroy(t->context);
        exit(EXIT_SKIPPED);
    }
    CHECK_OK(minicu_module_load(t->device, "kernels.ptx", t->ptx, t->ptx_size, &t->module));
}

static MinicuAddress allocate(Test *t, MinicuMemoryKind kind, uint64_t size) {
    MinicuAddress address;
    CHECK_OK(minicu_allocate(t->device, kind, size, &address));
    CHECK(address % 256 == 0);
    return address;
}

static MinicuKernel *kernel_named(Test *t, const char *name) {
    MinicuKernel *kernel;
    CHECK_OK(minicu_find_kernel(t->module, name, &kernel));
    return kernel;
}

static MinicuAddress address_of_variable(Test *t, const char *name) {
    const MinicuVariable *variable;
    MinicuAddress address;
    CHECK_OK(minicu_find_variable(t->module, name, &variable));
    CHECK_OK(minicu_variable_address(t->module, variable, &address));
    return address;
}

static MinicuLaunch launch_of(uint32_t threads, void *const *arguments, size_t count) {
    return (MinicuLaunch){.grid = {1, 1, 1}, .block = {threads, 1, 1}, .arguments = arguments, .argument_count = count};
}

static void test_options(Test *t) {
    MinicuContext *context = t->context;
    CHECK(minicu_options(context)->max_memory == 4ull << 30 && minicu_options(context)->max_output == 8 << 20);
    CHECK_FAILS(minicu_set_option(context, "threads", "many"), MINICU_ERROR_ARGUMENT, "'many'");
    CHECK_FAILS(minicu_set_option(context, "colour", "1"), MINICU_ERROR_ARGUMENT, "no option 'colour'");
    CHECK_OK(minicu_set_option(context, "max-memory", "1.5GiB"));
    setenv("MINICU_MAX_MEMORY", "1", 1);
    setenv("MINICU_MAX_OUTPUT", "2K", 1);
    CHECK(minicu_options(context)->max_output == 8 << 20);
    CHECK_OK(minicu_read_environment(context));
    CHECK(minicu_options(context)->max_memory == 3 << 29 && minicu_options(context)->max_output == 2048);
}

static void test_signatures(Test *t) {
    const MinicuModuleInfo *module = minicu_module_info(t->module);
    CHECK(module->target == 60 && module->ptx_version == 64 && module->optimization == 3);
    CHECK(module->kernel_count == 4 && !minicu_module_kernel(t->module, 4) && !minicu_finding(t->context, 0));

    const MinicuKernelInfo *which = minicu_kernel_info(minicu_module_kernel(t->module, 0));
    CHECK(which->has_signature && which->parameter_count == 2 && which->place.line == 3);
    const MinicuParameter *in = which->parameters[1];
    CHECK(strcmp(in->name, "in") == 0 && in->access == MINICU_ACCESS_READ && in->offset == 8);
    const MinicuType *node = in->type->element;
    CHECK(node->size == 16 && node->field_count == 2 && node->fields[1]->type->element->field_count == 2);

    MinicuKernel *scale = kernel_named(t, "_ZN2ns5scaleILi16EEEvPf"), *missing;
    CHECK(strcmp(minicu_kernel_info(scale)->source_name, "ns::scale<16>") == 0);
    CHECK(kernel_named(t, "scale") == scale && kernel_named(t, "scale< 16 >") == scale);
    CHECK_FAILS(minicu_find_kernel(t->module, "which__noalias", &missing), MINICU_ERROR_NOT_FOUND,
                "only which, ns::scale<16>");
    CHECK(minicu_kernel_info(kernel_named(t, "sample"))->uses_2d_textures);
}

static void test_malformed_ptx(Test *t) {
    static const char ptx[] = ".version 6.4\n.target sm_60\n.address_size 64\n.entry k() {\nmov.u32 %nowhere, 1;\n}\n";
    MinicuModule *module;
    CHECK(minicu_module_load(t->device, "bad.ptx", ptx, sizeof ptx, &module) == MINICU_ERROR_BAD_PTX && !module);
    const MinicuFinding *finding = minicu_finding(t->context, 0);
    CHECK(finding->kind == MINICU_FINDING_COMPILE && finding->place.line == 5 && strstr(finding->message, "%nowhere"));
}

static void test_copies(Test *t) {
    MinicuAddress a = allocate(t, MINICU_MEMORY_DEVICE, 16), b = allocate(t, MINICU_MEMORY_DEVICE, 16);
    char text[17] = "";
    CHECK_OK(minicu_write(t->device, a, "0123456789abcdef", 16));
    CHECK_OK(minicu_fill(t->device, &(MinicuFill){.to = b, .value = '.', .size = 16}));
    CHECK_OK(minicu_fill(t->device, &(MinicuFill){.to = b + 7, .value = '|', .size = 1, .rows = 2, .pitch = 8}));
    CHECK_OK(minicu_copy(t->device,
                         &(MinicuCopy){.to = b, .from = a + 1, .size = 2, .rows = 2, .to_pitch = 8, .from_pitch = 4}));
    CHECK_OK(minicu_copy(t->device, &(MinicuCopy){.to = b + 3, .from = a + 14, .size = 2}));
    CHECK_OK(minicu_read(t->device, text, b, 16));
    CHECK(strcmp(text, "12.ef..|56.....|") == 0);

    CHECK_FAILS(minicu_read(t->device, text, a + 1, 16), MINICU_ERROR_ARGUMENT, "pass the end");
    CHECK_FAILS(minicu_write(t->device, (uintptr_t)text, text, 1), MINICU_ERROR_ARGUMENT, "in no allocation");
    CHECK_FAILS(minicu_write(t->device, a, (void *)(uintptr_t)b, 1), MINICU_ERROR_ARGUMENT, "host pointer is needed");
    CHECK_FAILS(minicu_free(t->context, a + 4), MINICU_ERROR_ARGUMENT, "not the start");

    MinicuAllocationInfo info;
    CHECK_OK(minicu_label_allocation(t->context, a, &(MinicuLabel){.name = "digits"}));
    CHECK(minicu_find_allocation(t->context, a + 15, &info) && info.address == a &&
          strcmp(info.label.name, "digits") == 0);
    CHECK(!minicu_find_allocation(t->context, a + 16, &info));
    CHECK_OK(minicu_free(t->context, a));
    CHECK(minicu_free(t->context, a) == MINICU_ERROR_ARGUMENT &&
          minicu_read(t->device, text, a, 1) == MINICU_ERROR_ARGUMENT);
    CHECK_FAILS(minicu_allocate(t->device, MINICU_MEMORY_DEVICE, 1ull << 45, &a), MINICU_ERROR_OUT_OF_MEMORY,
                "out of memory");
}

static void scale_in_place(Test *t, float *data, MinicuStream *stream) {
    MinicuAddress address = (uintptr_t)data;
    data[0] = 2;
    data[1] = 3;
    MinicuLaunch launch = launch_of(2, (void *[]){&address}, 1);
    launch.stream = stream;
    CHECK_OK(minicu_launch(kernel_named(t, "scale"), &launch));
    CHECK_OK(minicu_stream_wait(t->device, stream));
}

static void test_memory_that_the_host_reaches(Test *t) {
    float *managed = (float *)(uintptr_t)allocate(t, MINICU_MEMORY_MANAGED, 8);
    scale_in_place(t, managed, NULL);
    const MinicuFinding *unset = minicu_finding(t->context, 0);
    CHECK(managed[1] == 0 && unset->severity == MINICU_SEVERITY_WARNING && strstr(unset->message, "'ns::factor'"));

    CHECK_OK(minicu_write(t->device, address_of_variable(t, "factor"), &(float){1.5f}, 4));
    CHECK_OK(minicu_prefetch(t->device, (uintptr_t)managed, 8, true, NULL));
    CHECK_OK(minicu_device_wait(t->device));
    float *own = aligned_alloc(4096, 4096),
          *all[] = {managed, (float *)(uintptr_t)allocate(t, MINICU_MEMORY_MAPPED, 8), own};
    CHECK_OK(minicu_map_host_memory(t->device, own, 4096));
    CHECK_FAILS(minicu_map_host_memory(t->device, own + 1, 4), MINICU_ERROR_ARGUMENT, "already");
    for (size_t i = 0; i < 3; i++) {
        scale_in_place(t, all[i], NULL);
        CHECK(all[i][0] == 3 && all[i][1] == 4.5f);
        CHECK_OK(minicu_free(t->context, (uintptr_t)all[i]));
    }
    free(own);
    CHECK(unset->count == 1 && !minicu_has_errors(t->context));
}

static void test_streams_and_events(Test *t) {
    MinicuStream *stream;
    MinicuEvent *start, *end;
    double milliseconds = -1;
    bool is_done = false;
    CHECK_OK(minicu_stream_create(t->device, false, &stream));
    CHECK_OK(minicu_event_create(t->device, &start));
    CHECK_OK(minicu_event_create(t->device, &end));
    CHECK_FAILS(minicu_event_elapsed(start, end, &milliseconds), MINICU_ERROR_ARGUMENT, "must be recorded");
    CHECK_OK(minicu_event_record(start, NULL));
    CHECK_OK(minicu_stream_follow(t->device, stream, start));
    int *pinned = (int *)(uintptr_t)allocate(t, MINICU_MEMORY_MAPPED, 4);
    MinicuCopy copy = {.to = (uintptr_t)pinned,
                       .from = address_of_variable(t, "counter"),
                       .size = 4,
                       .is_async = true,
                       .stream = stream};
    CHECK_OK(minicu_copy(t->device, &copy));
    CHECK_OK(minicu_event_record(end, stream));
    CHECK_OK(minicu_event_wait(end));
    CHECK(*pinned == 5 && minicu_event_is_done(end, &is_done) == MINICU_OK && is_done);
    CHECK(minicu_event_elapsed(start, end, &milliseconds) == MINICU_OK && milliseconds >= 0);
    CHECK_OK(minicu_event_destroy(start));
    CHECK_OK(minicu_stream_destroy(t->device, stream));
}

static void test_textures(Test *t) {
    uint64_t pitch = minicu_device_info(t->device)->texture_pitch_alignment;
    MinicuAddress texels = allocate(t, MINICU_MEMORY_DEVICE, 2 * pitch), out = allocate(t, MINICU_MEMORY_DEVICE, 4);
    const float rows[2][2] = {{0, 8}, {16, 24}};
    CHECK_OK(minicu_copy(
        t->device,
        &(MinicuCopy){
            .to = texels, .from = (uintptr_t)rows, .size = 8, .rows = 2, .to_pitch = pitch, .from_pitch = 8}));
    MinicuTextureSpec spec = {.address = texels,
                              .type = MINICU_TYPE_F32,
                              .channels = 1,
                              .width = 2,
                              .height = 2,
                              .pitch = pitch,
                              .linear_filter = true};
    MinicuTexture texture;
    CHECK_OK(minicu_texture_create(t->device, &spec, &texture));
    float x = 0.75f, y = 1, value = 0; // a quarter of the way along a row, and halfway down
    MinicuLaunch launch = launch_of(1, (void *[]){&out, &texture, &x, &y}, 4);
    CHECK_OK(minicu_run(kernel_named(t, "sample"), &launch, NULL));
    CHECK(minicu_read(t->device, &value, out, 4) == MINICU_OK && value == 10);
    CHECK_OK(minicu_texture_destroy(t->device, texture));
    CHECK_FAILS(minicu_texture_destroy(t->device, texture), MINICU_ERROR_ARGUMENT, "no such texture");
    spec.height = 3;
    CHECK_FAILS(minicu_texture_create(t->device, &spec, &texture), MINICU_ERROR_ARGUMENT, "one allocation");
    spec.height = 65001;
    CHECK_FAILS(minicu_texture_create(t->device, &spec, &texture), MINICU_ERROR_ARGUMENT, "65000 rows");
    spec.channels = 3;
    CHECK_FAILS(minicu_texture_create(t->device, &spec, &texture), MINICU_ERROR_ARGUMENT, "1, 2 or 4 channels");
}

static bool takes_twin(Test *t, MinicuAddress out, MinicuAddress in) {
    MinicuLaunch launch = launch_of(1, (void *[]){&out, &in}, 2);
    int which = 0;
    CHECK_OK(minicu_run(kernel_named(t, "which"), &launch, NULL));
    CHECK_OK(minicu_read(t->device, &which, out, 4));
    return which == 2;
}

static void test_choice_of_twin(Test *t) {
    MinicuAddress a = allocate(t, MINICU_MEMORY_DEVICE, 1024), b = allocate(t, MINICU_MEMORY_DEVICE, 1024);
    CHECK(takes_twin(t, a, b) && takes_twin(t, b + 16, a + 16) && takes_twin(t, a, 0));
    CHECK(!takes_twin(t, a, a) && !takes_twin(t, a, a + 512) && !takes_twin(t, a, a + 1024) &&
          !takes_twin(t, b, b - 16));
    CHECK(!takes_twin(t, address_of_variable(t, "counter"), b) && takes_twin(t, a, address_of_variable(t, "counter")));

    MinicuTexture texture;
    CHECK_OK(minicu_texture_create(
        t->device, &(MinicuTextureSpec){.address = a, .type = MINICU_TYPE_I32, .channels = 1, .width = 4}, &texture));
    CHECK(!takes_twin(t, a, b) && takes_twin(t, b, a));
    CHECK_OK(minicu_texture_destroy(t->device, texture));
    CHECK(takes_twin(t, a, b) && strcmp(minicu_launch_record(t->context, 0)->kernel, "which") == 0);
}

static void test_launch_limits(Test *t) {
    MinicuKernel *spin = kernel_named(t, "spin"), *scale = kernel_named(t, "scale");
    MinicuLaunch launch = launch_of(2048, NULL, 0);
    CHECK_FAILS(minicu_launch(spin, &launch), MINICU_ERROR_LAUNCH_SIZE, "limit of 1024");
    launch.block = (MinicuDim3){1, 1, 65};
    CHECK_FAILS(minicu_launch(spin, &launch), MINICU_ERROR_LAUNCH_SIZE, "limit of 64");
    CHECK_FAILS(minicu_check_launch(scale, &(MinicuLaunch){.grid = {1, 1, 1}, .block = {65, 1, 1}}),
                MINICU_ERROR_LAUNCH_SIZE, "__launch_bounds__");
    launch = launch_of(1, NULL, 0);
    CHECK_FAILS(minicu_launch(scale, &launch), MINICU_ERROR_ARGUMENT, "takes 1 arguments, not 0");
    launch.grid.y = 65536;
    CHECK_FAILS(minicu_launch(spin, &launch), MINICU_ERROR_LAUNCH_SIZE, "limit of 65535");
    launch.grid.y = 1;
    launch.dynamic_shared = 1 << 20;
    CHECK_FAILS(minicu_launch(spin, &launch), MINICU_ERROR_LAUNCH_SIZE, "shared memory");
    CHECK(!minicu_launch_record(t->context, 0));

    int blocks = 0;
    CHECK(minicu_kernel_occupancy(spin, 1024, 0, &blocks) == MINICU_OK && (blocks == 1 || blocks == 2));
    CHECK_OK(minicu_fill(t->device, &(MinicuFill){.to = address_of_variable(t, "counter"), .size = 4}));
    launch.dynamic_shared = minicu_device_info(t->device)->max_shared_per_block;
    CHECK_OK(minicu_run(spin, &launch, NULL));
}

static void *work_beside_others(void *test) {
    Test *t = test;
    for (int i = 0; i < 50; i++) {
        MinicuAddress out = allocate(t, MINICU_MEMORY_DEVICE, 4);
        CHECK(takes_twin(t, out, 0) && !takes_twin(t, out, out));
        CHECK_OK(minicu_free(t->context, out));
    }
    return NULL;
}

static void test_threads(Test *t) {
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, work_beside_others, t) == 0);
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    CHECK(minicu_launch_record(t->context, 399) && !minicu_launch_record(t->context, 400));
}

static void test_own_findings(Test *t) {
    MinicuFinding finding = {.kind = MINICU_FINDING_API, .place = {"main.c", 7, 0}, .message = "first"};
    minicu_add_finding(t->context, &finding);
    finding.message = "second";
    minicu_add_finding(t->context, &finding);
    finding.place.line = 8;
    minicu_add_finding(t->context, &finding);
    const MinicuFinding *first = minicu_finding(t->context, 0);
    CHECK(first->count == 2 && strcmp(first->message, "first") == 0 && minicu_finding(t->context, 1)->count == 1);
}

static void test_reset(Test *t) {
    MinicuAllocationInfo info;
    MinicuAddress address = allocate(t, MINICU_MEMORY_DEVICE, 64);
    MinicuLaunch launch = launch_of(1, (void *[]){&address, &address}, 2);
    CHECK_OK(minicu_device_reset(t->device));
    CHECK(!minicu_find_allocation(t->context, address, &info) || info.is_freed);
    CHECK_FAILS(minicu_launch(kernel_named(t, "which"), &launch), MINICU_ERROR_ARGUMENT, "reset");
    CHECK_OK(minicu_module_load(t->device, "kernels.ptx", t->ptx, t->ptx_size, &t->module));
    CHECK(takes_twin(t, allocate(t, MINICU_MEMORY_DEVICE, 64), 0));
}

/* ---- What only the CPU device does ---- */

static void test_fault(Test *t) {
    MinicuAddress data = allocate(t, MINICU_MEMORY_DEVICE, 12);
    MinicuLaunch launch = launch_of(4, (void *[]){&data}, 1);
    CHECK_OK(minicu_write(t->device, address_of_variable(t, "factor"), &(float){1}, 4));
    CHECK(minicu_run(kernel_named(t, "scale"), &launch, NULL) == MINICU_ERROR_FAULT);
    const MinicuFinding *finding = minicu_finding(t->context, 0);
    CHECK(finding->kind == MINICU_FINDING_OUT_OF_BOUNDS && finding->missed_allocation == data &&
          finding->missed_offset == 12);
}

static void interrupt(void *context, uint64_t blocks_done, uint64_t blocks) {
    if (blocks_done == 0 && blocks == 1)
        minicu_interrupt(context);
}

static void test_stopping(Test *t) {
    MinicuLaunch launch = launch_of(1, NULL, 0);
    minicu_on_progress(t->context, interrupt, t->context);
    CHECK(minicu_run(kernel_named(t, "spin"), &launch, NULL) == MINICU_ERROR_INTERRUPTED);
    restart(t, "max-steps", "1000");
    CHECK(minicu_run(kernel_named(t, "spin"), &launch, NULL) == MINICU_ERROR_TIMEOUT);
    CHECK(minicu_finding(t->context, 0)->kind == MINICU_FINDING_TIMEOUT);
}

static void test_memory_is_reused(Test *t) {
    uint64_t available;
    for (int i = 0; i < 5000; i++) // more than are remembered, and in all more than there are addresses
        CHECK_OK(minicu_free(t->context, allocate(t, MINICU_MEMORY_DEVICE, i < 500 ? 1 << 30 : 1)));
    CHECK(minicu_device_free_memory(t->device, &available) == MINICU_OK && available > (4ull << 30) - 4096);
}

static void test_records_are_capped(Test *t) {
    MinicuAddress out = allocate(t, MINICU_MEMORY_DEVICE, 4);
    for (int i = 0; i <= MINICU_MAX_LAUNCH_RECORDS; i++)
        takes_twin(t, out, 0);
    CHECK(minicu_launch_record(t->context, MINICU_MAX_LAUNCH_RECORDS - 1));
    CHECK(!minicu_launch_record(t->context, MINICU_MAX_LAUNCH_RECORDS));
}

static void test_several_devices(Test *t) {
    restart(t, "cpu-devices", "2");
    int count;
    MinicuDevice *second;
    MinicuAddress here = allocate(t, MINICU_MEMORY_DEVICE, 4), there;
    CHECK(minicu_device_count(t->context, MINICU_DEVICE_AUTO, &count) == MINICU_OK && count == 2);
    CHECK_FAILS(minicu_device_open(t->context, MINICU_DEVICE_AUTO, 2, &second), MINICU_ERROR_NO_DEVICE, "poses as 2");
    CHECK_OK(minicu_device_open(t->context, MINICU_DEVICE_AUTO, 1, &second));
    CHECK_OK(minicu_allocate(second, MINICU_MEMORY_DEVICE, 4, &there));
    CHECK_OK(minicu_write(t->device, here, &(int){42}, 4));
    CHECK_OK(minicu_copy(second, &(MinicuCopy){.to = there, .from = here, .size = 4}));
    CHECK(minicu_read(second, &count, there, 4) == MINICU_OK && count == 42);
}

typedef void TestFunction(Test *t);

int main(int argc, char **argv) {
    static TestFunction *const on_both[] = {test_options,
                                            test_signatures,
                                            test_malformed_ptx,
                                            test_copies,
                                            test_memory_that_the_host_reaches,
                                            test_streams_and_events,
                                            test_textures,
                                            test_choice_of_twin,
                                            test_launch_limits,
                                            test_threads,
                                            test_own_findings,
                                            test_reset,
                                            NULL};
    static TestFunction *const on_cpu[] = {
        test_fault, test_stopping, test_memory_is_reused, test_records_are_capped, test_several_devices, NULL};
    static Test test;
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    test.device_name = argv[2];
    test.ptx_size = fread(test.ptx, 1, sizeof test.ptx, file);
    fclose(file);

    // Holding a context throughout spares a GPU from starting again for each test.
    restart(&test, NULL, NULL);
    MinicuContext *held = test.context;
    test.context = NULL;
    for (size_t i = 0; on_both[i]; i++) {
        restart(&test, NULL, NULL);
        on_both[i](&test);
    }
    for (size_t i = 0; on_cpu[i] && strcmp(test.device_name, "cpu") == 0; i++) {
        restart(&test, NULL, NULL);
        on_cpu[i](&test);
    }
    minicu_destroy(test.context);
    minicu_destroy(held);
    return EXIT_SUCCESS;
}
