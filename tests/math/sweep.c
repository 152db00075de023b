/* Holds each math function to its bound, over special values and seeded random ones.
 *
 *     math_sweep source                   prints the kernels, one for each function and precision
 *     math_sweep PTX DEVICE COUNT [NAME]  runs them on COUNT inputs each, and prints each one's worst error
 */
#include "tests/math/functions.h"

#include <float.h>
#include <math.h>
#include <minicu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 256, EXIT_SKIPPED = 77, LONGEST_NAME = 32, LARGEST_PTX = 16 << 20 };

static const char *const type_names[PRECISION_COUNT] = {"float", "double"};
static const char *const suffixes[PRECISION_COUNT] = {"f", ""};

/* Every pair of these is tried. */
static const double special_values[] = {0,       -0.0,     1,       -1,      2,         -2,        3,     -3,
                                        0.5,     -0.5,     2.5,     10,      INFINITY,  -INFINITY, NAN,   FLT_MAX,
                                        FLT_MIN, 0x1p-149, DBL_MAX, DBL_MIN, 0x1p-1074, -0x1p-149, -1e30, 0x1p24 - 1};
enum { SPECIAL_COUNT = sizeof special_values / sizeof special_values[0] };

/* A kernel reads x from the first third of `values` and y from the second, and writes the last. */
typedef struct Sweep {
    MinicuContext *context;
    MinicuDevice *device;
    MinicuModule *module;
    MinicuAddress buffer;
    double *values;
    size_t count;
    uint64_t random_state;
} Sweep;

static void print_source(void) {
    for (size_t i = 0; i < math_function_count; i++) {
        const MathFunction *f = &math_functions[i];
        const char *plain_call = f->unary ? "(x)" : "(x, y)";
        for (Precision p = SINGLE; p < PRECISION_COUNT; p++) {
            printf("extern \"C\" __global__ void sweep_%s_%s(double *values) {\n"
                   "    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x, exponent;\n"
                   "    %s x = values[i], y = values[count + i];\n"
                   "    values[2 * count + i] = %s%s%s;\n}\n",
                   f->name, type_names[p], type_names[p], f->name, suffixes[p], f->call ? f->call : plain_call);
        }
    }
}

static void require(const Sweep *s, MinicuStatus status) {
    if (status != MINICU_OK) {
        fprintf(stderr, "%s\n", minicu_error_message(s->context));
        exit(status == MINICU_ERROR_NO_DEVICE ? EXIT_SKIPPED : EXIT_FAILURE);
    }
}

static double round_to(Precision precision, long double value) {
    return precision == SINGLE ? (float)value : (double)value;
}

/* From -1 to 1. */
static double random_fraction(Sweep *s) {
    s->random_state = s->random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)((int64_t)s->random_state >> 10) * 0x1p-53;
}

/* Of any magnitude, or spread over the function's range, or over a part of that nearer zero, or close to 1. */
static double random_input(Sweep *s, const MathFunction *f, Precision precision) {
    double choice = fabs(random_fraction(s));
    double fraction = random_fraction(s);
    double scale = random_fraction(s);
    if (choice < 0.25)
        return ldexp(fraction, (int)(scale * (precision == SINGLE ? 150 : 1075)));
    if (choice < 0.5)
        return fraction * f->range;
    if (choice < 0.9)
        return ldexp(fraction * f->range, -(int)fabs(scale * 14));
    return 1 + ldexp(fraction, -(int)fabs(scale * 30));
}

static void choose_inputs(Sweep *s, const MathFunction *f, Precision precision) {
    s->random_state = 1;
    for (size_t i = 0; i < s->count; i++) {
        bool is_special = i < (size_t)SPECIAL_COUNT * (f->binary ? SPECIAL_COUNT : 1);
        double x = is_special ? special_values[i % SPECIAL_COUNT] : random_input(s, f, precision);
        double y = is_special ? special_values[i / SPECIAL_COUNT] : random_input(s, f, precision);
        s->values[i] = round_to(precision, x);
        s->values[s->count + i] = round_to(precision, y);
    }
}

/* Numbers of one sign are in the order of their bits. */
static uint64_t rank(Precision precision, double value) {
    float single = (float)value;
    uint32_t narrow = 0;
    uint64_t wide = 0;
    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &value, sizeof wide);
    return precision == SINGLE ? narrow : wide;
}

/* A NaN on one side only, or a wrong sign (even of zero), is as far off as can be. */
static uint64_t ulps_between(Precision precision, double a, double b) {
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b) ? 0 : UINT64_MAX;
    if (!signbit(a) != !signbit(b))
        return UINT64_MAX;
    uint64_t first = rank(precision, a);
    uint64_t second = rank(precision, b);
    return first > second ? first - second : second - first;
}

/* A long double that lies halfway between two results may have been rounded to there, from either side. */
static uint64_t error_of(Precision precision, double got, long double exact) {
    uint64_t below = ulps_between(precision, got, round_to(precision, exact * (1 - LDBL_EPSILON)));
    uint64_t above = ulps_between(precision, got, round_to(precision, exact * (1 + LDBL_EPSILON)));
    return below < above ? below : above;
}

static void run_kernel(Sweep *s, const MathFunction *f, Precision precision) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "sweep_%s_%s", f->name, type_names[precision]);
    MinicuKernel *kernel = NULL;
    void *arguments[] = {&s->buffer};
    MinicuLaunch launch = {.grid = {(uint32_t)(s->count / BLOCK), 1, 1},
                           .block = {BLOCK, 1, 1},
                           .arguments = arguments,
                           .argument_count = 1};
    size_t size = 3 * s->count * sizeof(double);
    require(s, minicu_find_kernel(s->module, name, &kernel));
    require(s, minicu_write(s->device, s->buffer, s->values, size));
    require(s, minicu_run(kernel, &launch, NULL));
    require(s, minicu_read(s->device, s->values, s->buffer, size));
}

static bool holds_bound(Sweep *s, const MathFunction *f, Precision precision) {
    choose_inputs(s, f, precision);
    run_kernel(s, f, precision);
    const double *x = s->values;
    const double *y = x + s->count;
    const double *got = y + s->count;
    uint64_t worst = 0;
    size_t at = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (x[i] > f->exempt_from && x[i] < f->exempt_to)
            continue;
        uint64_t error = error_of(precision, got[i], f->unary ? f->unary(x[i]) : f->binary(x[i], y[i]));
        if (error > worst) {
            worst = error;
            at = i;
        }
    }
    bool holds = worst <= f->bound[precision];
    printf("%s%s: %llu ulp, bound %u", f->name, suffixes[precision], (unsigned long long)worst, f->bound[precision]);
    if (!holds)
        printf(" FAILED: x = %.17g and y = %.17g give %.17g", x[at], y[at], got[at]);
    printf("\n");
    return holds;
}

static void load_module(Sweep *s, const char *path) {
    char *ptx = malloc(LARGEST_PTX);
    FILE *file = fopen(path, "rb");
    if (!ptx || !file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t length = fread(ptx, 1, LARGEST_PTX, file);
    fclose(file);
    require(s, minicu_module_load(s->device, path, ptx, length, &s->module));
    free(ptx);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "source") == 0) {
        print_source();
        return EXIT_SUCCESS;
    }
    if (argc < 4) {
        fprintf(stderr, "usage: math_sweep source | math_sweep PTX DEVICE COUNT [NAME]\n");
        return EXIT_FAILURE;
    }
    if (LDBL_MANT_DIG <= DBL_MANT_DIG)
        return EXIT_SKIPPED; // this host has no higher precision to judge by

    Sweep s = {.context = minicu_create(), .count = (strtoul(argv[3], NULL, 10) + BLOCK - 1) / BLOCK * BLOCK};
    require(&s, minicu_set_option(s.context, "device", argv[2]));
    require(&s, minicu_device_open(s.context, MINICU_DEVICE_AUTO, 0, &s.device));
    require(&s, minicu_allocate(s.device, MINICU_MEMORY_DEVICE, 3 * s.count * sizeof(double), &s.buffer));
    load_module(&s, argv[1]);
    s.values = calloc(3 * s.count, sizeof(double));

    bool passed = true;
    for (size_t i = 0; i < math_function_count; i++) {
        if (argc > 4 && strcmp(argv[4], math_functions[i].name) != 0)
            continue;
        for (Precision p = SINGLE; p < PRECISION_COUNT; p++)
            passed &= holds_bound(&s, &math_functions[i], p);
    }
    free(s.values);
    minicu_destroy(s.context);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
