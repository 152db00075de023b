/* Runs several builds of one kernel on the same inputs, compares what they compute, and times them in turns.
 *
 *     time_kernel --grid X[,Y[,Z]] --block X[,Y[,Z]] [--shared BYTES] ARGUMENT... FILE.ptx...
 *
 * An ARGUMENT is TYPE:NUMBER, TYPE:zeros:COUNT, TYPE:random:COUNT[:LIMIT] or TYPE:offsets:COUNT:MEAN_STEP, with a TYPE
 * of u8, i32, u32, f32 or f64. Random floats are below 1 and integers below 256, if no limit is given. For each
 * file it prints the median time of a launch and the time to load and launch it first, in milliseconds, and the share
 * of the elements that differ from the first file's. It is a client of minicu.h, and so takes a twin as users do. */
#include "runtime/include/minicu.h"
#include "support/file.h"
#include "support/stopwatch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 16, MAX_BUILDS = 16, ROUNDS = 15, LAUNCHES_PER_ROUND = 4, MAX_PTX_BYTES = 1 << 24 };

/* Builds may fuse and add in different orders. */
static const double tolerance = 1e-3;

typedef union Scalar {
    uint8_t u8;
    int32_t i32;
    float f32;
    double f64;
    MinicuAddress address;
} Scalar;

typedef struct Argument {
    char kind;          // 'u', 'i' or 'f'
    size_t size, count; // of an element; the count is 0 for a scalar
    Scalar value;
    char *initial, *expected, *result;
} Argument;

typedef struct Build {
    const char *path;
    MinicuKernel *kernel;
    double first_ms, times_ms[ROUNDS], differing;
} Build;

typedef struct Bench {
    Arena arena;
    MinicuContext *context;
    MinicuDevice *device;
    MinicuLaunch launch;
    Argument arguments[MAX_ARGUMENTS];
    void *values[MAX_ARGUMENTS];
    Build builds[MAX_BUILDS];
    size_t build_count;
} Bench;

static _Noreturn void fail(const char *what, const char *detail) {
    fprintf(stderr, "time_kernel: %s: %s\n", what, detail);
    exit(2);
}

static void check(const Bench *bench, MinicuStatus status) {
    if (status != MINICU_OK)
        fail(minicu_status_name(status), minicu_error_message(bench->context));
}

static Scalar to_scalar(const Argument *argument, double number) {
    if (argument->kind == 'f')
        return argument->size == sizeof(float) ? (Scalar){.f32 = (float)number} : (Scalar){.f64 = number};
    return argument->size == 1 ? (Scalar){.u8 = (uint8_t)number} : (Scalar){.i32 = (int32_t)number};
}

static double element(const Argument *argument, const char *buffer, size_t index) {
    Scalar scalar;
    memcpy(&scalar, buffer + index * argument->size, argument->size);
    if (argument->kind == 'f')
        return argument->size == sizeof(float) ? scalar.f32 : scalar.f64;
    return argument->size == 1 ? scalar.u8 : scalar.i32;
}

/* In [0, 1). */
static double next_fraction(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 40) / (1 << 24);
}

static void set_initial(Argument *argument, size_t index, double number) {
    Scalar scalar = to_scalar(argument, number);
    memcpy(argument->initial + index * argument->size, &scalar, argument->size);
}

static void fill_randomly(Argument *argument, uint64_t state, double limit) {
    for (size_t i = 0; i < argument->count; i++)
        set_initial(argument, i, next_fraction(&state) * limit);
}

/* From 0 upwards by random steps, as the rows of a sparse matrix start. */
static void fill_with_offsets(Argument *argument, uint64_t state, double mean_step) {
    double offset = 0;
    for (size_t i = 0; i < argument->count; i++) {
        set_initial(argument, i, offset);
        offset += next_fraction(&state) * 2 * mean_step;
    }
}

static void add_argument(Bench *bench, const char *spec) {
    size_t position = bench->launch.argument_count++;
    const char *value = strchr(spec, ':');
    if (!value || position == MAX_ARGUMENTS)
        fail("bad argument", spec);
    Argument *argument = &bench->arguments[position];
    *argument = (Argument){.kind = spec[0], .size = strtoul(spec + 1, NULL, 10) / 8};
    bench->values[position] = &argument->value;

    const char *count = strchr(++value, ':');
    if (!count) {
        argument->value = to_scalar(argument, strtod(value, NULL));
        return;
    }
    char *rest;
    argument->count = strtoul(count + 1, &rest, 10);
    double scale = argument->kind == 'f' ? 1 : 256;
    if (*rest == ':')
        scale = strtod(rest + 1, NULL);
    argument->initial = arena_alloc_array(&bench->arena, argument->count, argument->size);
    argument->expected = arena_alloc_array(&bench->arena, argument->count, argument->size);
    argument->result = arena_alloc_array(&bench->arena, argument->count, argument->size);
    if (strncmp(value, "random", strlen("random")) == 0)
        fill_randomly(argument, position + 1, scale);
    if (strncmp(value, "offsets", strlen("offsets")) == 0)
        fill_with_offsets(argument, position + 1, scale);
    check(bench, minicu_allocate(bench->device, MINICU_MEMORY_DEVICE, argument->count * argument->size,
                                 &argument->value.address));
}

static MinicuDim3 parse_shape(const char *text) {
    char *rest;
    uint32_t x = (uint32_t)strtoul(text, &rest, 10);
    uint32_t y = *rest == ',' ? (uint32_t)strtoul(rest + 1, &rest, 10) : 1;
    return (MinicuDim3){x, y, *rest == ',' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 1};
}

static void read_command_line(Bench *bench, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--grid") == 0 && i + 1 < argc)
            bench->launch.grid = parse_shape(argv[++i]);
        else if (strcmp(argv[i], "--block") == 0 && i + 1 < argc)
            bench->launch.block = parse_shape(argv[++i]);
        else if (strcmp(argv[i], "--shared") == 0 && i + 1 < argc)
            bench->launch.dynamic_shared = strtoul(argv[++i], NULL, 10);
        else if (!file_has_extension(argv[i], ".ptx"))
            add_argument(bench, argv[i]);
        else if (bench->build_count < MAX_BUILDS)
            bench->builds[bench->build_count++].path = argv[i];
        else
            fail("too many files", argv[i]);
    }
    bench->launch.arguments = bench->values;
}

static double share_that_differs(const Argument *argument) {
    if (memcmp(argument->result, argument->expected, argument->count * argument->size) == 0)
        return 0;
    size_t count = 0;
    for (size_t i = 0; i < argument->count; i++) {
        double got = element(argument, argument->result, i), wanted = element(argument, argument->expected, i);
        count +=
            argument->kind == 'f' ? !(fabs(got - wanted) <= tolerance * (fabs(wanted) + tolerance)) : got != wanted;
    }
    return (double)count / (double)argument->count;
}

static void load_and_launch(Bench *bench, Build *build) {
    size_t length;
    const char *ptx = file_read(&bench->arena, build->path, MAX_PTX_BYTES, &length);
    if (!ptx)
        fail("cannot read", build->path);

    Stopwatch watch;
    stopwatch_start(&watch);
    MinicuModule *module;
    check(bench, minicu_module_load(bench->device, build->path, ptx, length, &module));
    build->kernel = minicu_module_kernel(module, 0);
    check(bench, minicu_launch(build->kernel, &bench->launch));
    stopwatch_lap(&watch, "first launch");
    build->first_ms = watch.stages[0].ms;
}

static void run_and_compare(Bench *bench, Build *build) {
    Argument *first = bench->arguments, *end = first + bench->launch.argument_count;
    for (Argument *a = first; a < end; a++)
        if (a->count > 0)
            check(bench, minicu_write(bench->device, a->value.address, a->initial, a->count * a->size));
    load_and_launch(bench, build);

    bool is_reference = build == bench->builds;
    for (Argument *a = first; a < end; a++) {
        if (a->count == 0)
            continue;
        check(bench,
              minicu_read(bench->device, is_reference ? a->expected : a->result, a->value.address, a->count * a->size));
        if (!is_reference)
            build->differing = fmax(build->differing, share_that_differs(a));
    }
}

/* One untimed launch goes first, so that the timed ones are queued behind it and no host time is counted. */
static double time_round(Bench *bench, const Build *build, MinicuEvent *start, MinicuEvent *end) {
    check(bench, minicu_launch(build->kernel, &bench->launch));
    check(bench, minicu_event_record(start, NULL));
    for (int i = 0; i < LAUNCHES_PER_ROUND; i++)
        check(bench, minicu_launch(build->kernel, &bench->launch));
    check(bench, minicu_event_record(end, NULL));
    check(bench, minicu_event_wait(end));
    double ms;
    check(bench, minicu_event_elapsed(start, end, &ms));
    return ms / (double)LAUNCHES_PER_ROUND;
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

int main(int argc, char **argv) {
    Bench bench = {.context = minicu_create()};
    if (!bench.context)
        fail("cannot start", "out of memory");
    check(&bench, minicu_read_environment(bench.context));
    check(&bench, minicu_device_open(bench.context, MINICU_DEVICE_AUTO, 0, &bench.device));
    read_command_line(&bench, argc, argv);
    if (bench.build_count == 0)
        fail("usage", "time_kernel --grid X[,Y[,Z]] --block X[,Y[,Z]] [--shared BYTES] ARGUMENT... FILE.ptx...");

    Build warm_up = bench.builds[0]; // the driver's compiler starts on the first load
    load_and_launch(&bench, &warm_up);
    for (size_t i = 0; i < bench.build_count; i++)
        run_and_compare(&bench, &bench.builds[i]);

    MinicuEvent *start, *end;
    check(&bench, minicu_event_create(bench.device, &start));
    check(&bench, minicu_event_create(bench.device, &end));
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < bench.build_count; i++)
            bench.builds[i].times_ms[round] = time_round(&bench, &bench.builds[i], start, end);

    printf("%s\n", minicu_device_info(bench.device)->name);
    for (Build *build = bench.builds; build < bench.builds + bench.build_count; build++) {
        qsort(build->times_ms, ROUNDS, sizeof(double), ascending);
        printf("%.6f %.3f %g\n", build->times_ms[ROUNDS / 2], build->first_ms, build->differing);
    }
    minicu_destroy(bench.context);
    arena_release(&bench.arena);
    return 0;
}
