/* Launching a kernel, in four steps that are the same for every device: check the request, choose the code, hand it to
 * the device, and note what ran.
 *
 * Devices differ in one way. A GPU has a queue: its launch returns at once, and the kernel runs later. The CPU device
 * has none, and returns when the kernel has ended. */
#include "runtime/core/context.h"
#include "runtime/core/launch_limits.h"
#include "runtime/core/module/module.h"
#include "runtime/core/queues.h"
#include "runtime/include/minicu_estimate.h"
#include "support/stopwatch.h"

#include <stdio.h>

/* ---- Checking the request ---- */

/* An argument is passed as a pointer to its value. The PTX declares each parameter's size, so the device knows how
 * many bytes to copy from there. */
static MinicuStatus check_arguments(const MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuContext *context = kernel->module->device->context;
    if (launch->argument_count != kernel->info.parameter_count)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "'%s' takes %zu arguments, not %zu",
                            kernel->info.source_name, kernel->info.parameter_count, launch->argument_count);

    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!launch->arguments || !launch->arguments[i])
            return context_fail(context, MINICU_ERROR_ARGUMENT, "argument %zu must point to its value", i);
    }
    return MINICU_OK;
}

static void warn_of_unset_constant(const MinicuKernel *kernel, const ConstantUse *use) {
    const char *name = use->variable->info.source_name;
    char message[512];
    snprintf(message, sizeof message, "the kernel reads __constant__ '%s', which nothing has set, so it holds zeros",
             name);
    char help[512];
    snprintf(help, sizeof help, "set it with --arg %s=..., or in a program with cudaMemcpyToSymbol", name);

    MinicuNote declaration = {use->variable->info.place, "declared here"};
    MinicuFinding finding = {
        .kind = MINICU_FINDING_UNINITIALIZED,
        .severity = MINICU_SEVERITY_WARNING,
        .kernel = kernel->info.source_name,
        .place = use->place,
        .message = message,
        .help = help,
        .related = &declaration,
        .related_count = 1,
    };
    context_report(kernel->module->device->context, &finding);
}

/* A kernel cannot write constant memory, so a variable there with no initialiser waits for the host to set it. */
static void warn_of_unset_constants(const MinicuKernel *kernel) {
    for (size_t i = 0; i < kernel->constant_uses.count; i++) {
        const ConstantUse *use = &kernel->constant_uses.items[i];
        const Allocation *memory = use->variable->allocation;
        bool is_set = memory && memory->is_touched_by_host;
        if (!is_set)
            warn_of_unset_constant(kernel, use);
    }
}

/* ---- Choosing the code ---- */

/* A kernel may have a twin, which was optimised as if its pointers never aliased. The compiler could not know that they
 * do not, but here we have the pointers themselves. */
static const MinicuKernel *choose_code(const MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuKernel *twin = kernel->twin;
    if (!twin)
        return kernel;

    const MinicuOptions *options = &kernel->module->device->context->options;
    if (minicu_wants_debug_code(options) || (options->profile && !options->estimate))
        return kernel; // they speak of the code as it was written, but an estimate is of what a GPU would run
    if (!twin_is_safe(kernel, launch->arguments))
        return kernel;
    if (module_load_kernel(twin) != MINICU_OK)
        return kernel;
    if (launch_limits_check_kernel(twin, launch) != MINICU_OK)
        return kernel; // the twin needs more registers, and this block is too large for it
    return twin;
}

/* Turns the caller's launch into the device's. The caller holds the context's lock. */
static MinicuStatus prepare(MinicuKernel *kernel, const MinicuLaunch *launch, DeviceLaunch *prepared) {
    MinicuStatus status = launch_limits_check(kernel, launch);
    if (status == MINICU_OK)
        status = check_arguments(kernel, launch);
    if (status != MINICU_OK)
        return status;
    if (!launch->is_repetition)
        warn_of_unset_constants(kernel);

    const MinicuKernel *code = choose_code(kernel, launch);
    *prepared = (DeviceLaunch){
        .module = kernel->module,
        .info = &kernel->info,
        .kernel = code->loaded,
        .caller = announce_caller(),
        .grid = launch->grid,
        .block = launch->block,
        .dynamic_shared = (uint32_t)launch->dynamic_shared,
        .arguments = launch->arguments,
        .stream = queue_device_stream(launch->stream),
        .is_cooperative = launch->is_cooperative,
        .is_observed = !launch->is_repetition,
    };
    return MINICU_OK;
}

/* ---- Handing it to the device ---- */

typedef struct {
    double milliseconds;
    MinicuEstimate estimate; // of a GPU's time, if the device makes one; else all zeros
} Timing;

/* With no queue, the time of the call is the kernel's. With one, it says nothing. */
static MinicuStatus start(MinicuDevice *device, const DeviceLaunch *prepared, MinicuStream *stream, Timing *timing) {
    MinicuContext *context = device->context;
    Operation operation = queue_operation(OPERATION_LAUNCH, device, stream);
    operation.launch = prepared;
    operation.estimate = &timing->estimate;
    context_lock(context);
    announce_begin(&operation);
    double before = device->ops->queue ? 0 : stopwatch_seconds_now();
    context->journal.progress_time = before;

    MinicuStatus status = device->ops->launch(device, prepared);

    if (!device->ops->queue)
        timing->milliseconds = 1000 * (stopwatch_seconds_now() - before);
    announce_end(&operation);
    return context_unlock(context, status);
}

/* An event is a mark in a queue, which the GPU stamps with the time when it gets there. */
typedef struct {
    MinicuEvent *before, *after;
} EventPair;

static MinicuStatus run_between_events(MinicuDevice *device, const DeviceLaunch *prepared, MinicuStream *stream,
                                       EventPair events, Timing *timing) {
    MinicuStatus status = minicu_event_record(events.before, stream);
    if (status == MINICU_OK)
        status = start(device, prepared, stream, timing);
    if (status == MINICU_OK)
        status = minicu_event_record(events.after, stream);

    // Polling can be given up at a timeout, as a wait cannot. But only a wait has the driver print the kernel's printf.
    if (status == MINICU_OK)
        status = queue_poll(device, stream, prepared->info);
    if (status == MINICU_OK)
        status = minicu_stream_wait(device, stream);

    if (status == MINICU_OK)
        status = minicu_event_elapsed(events.before, events.after, &timing->milliseconds);
    return status;
}

static MinicuStatus run_and_time(MinicuDevice *device, const DeviceLaunch *prepared, MinicuStream *stream,
                                 Timing *timing) {
    EventPair events = {NULL, NULL};
    MinicuStatus status = minicu_event_create(device, &events.before);
    if (status == MINICU_OK)
        status = minicu_event_create(device, &events.after);
    if (status == MINICU_OK)
        status = run_between_events(device, prepared, stream, events, timing);

    // After a failure the events go with the device: a call now could replace the failure's message.
    if (status == MINICU_OK)
        status = minicu_event_destroy(events.before);
    if (status == MINICU_OK)
        status = minicu_event_destroy(events.after);
    return status;
}

/* ---- Noting what ran, for the reports ---- */

static void record(const MinicuKernel *kernel, const MinicuLaunch *launch, const Timing *timing) {
    MinicuContext *context = kernel->module->device->context;
    context_lock(context);
    context->total_milliseconds += timing->milliseconds;
    if (context->launches.count < MINICU_MAX_LAUNCH_RECORDS) {
        MinicuLaunchRecord *entry = arena_alloc(&context->arena, sizeof *entry);
        *entry = (MinicuLaunchRecord){kernel->info.source_name, launch->grid,         launch->block,
                                      launch->dynamic_shared,   timing->milliseconds, NULL};
        if (timing->estimate.explanation)
            entry->estimate = arena_copy(&context->arena, &timing->estimate, sizeof timing->estimate);
        VEC_PUSH(&context->arena, &context->launches, entry);
    }
    context_unlock(context, MINICU_OK);
}

const MinicuLaunchRecord *minicu_launch_record(MinicuContext *context, size_t index) {
    const MinicuLaunchRecord *entry = NULL;
    context_lock(context);
    if (index < context->launches.count)
        entry = context->launches.items[index];
    context_unlock(context, MINICU_OK);
    return entry;
}

double minicu_total_milliseconds(MinicuContext *context) {
    context_lock(context);
    double total = context->total_milliseconds;
    context_unlock(context, MINICU_OK);
    return total;
}

/* ---- The steps together ---- */

static MinicuStatus launch_kernel(MinicuKernel *kernel, const MinicuLaunch *launch, bool waits, double *milliseconds) {
    MinicuDevice *device = kernel->module->device;
    *milliseconds = 0;

    DeviceLaunch prepared;
    context_lock(device->context);
    MinicuStatus status = prepare(kernel, launch, &prepared);
    context_unlock(device->context, status);
    if (status != MINICU_OK)
        return status;

    Timing timing = {0};
    if (waits && device->ops->queue)
        status = run_and_time(device, &prepared, launch->stream, &timing);
    else
        status = start(device, &prepared, launch->stream, &timing);

    if (!launch->is_repetition)
        record(kernel, launch, &timing);
    *milliseconds = timing.milliseconds;
    return status;
}

MinicuStatus minicu_launch(MinicuKernel *kernel, const MinicuLaunch *launch) {
    const MinicuOptions *options = &kernel->module->device->context->options;
    bool report_wants_time = options->json || options->html;
    double milliseconds;
    return launch_kernel(kernel, launch, report_wants_time, &milliseconds);
}

MinicuStatus minicu_run(MinicuKernel *kernel, const MinicuLaunch *launch, double *milliseconds) {
    double taken;
    MinicuStatus status = launch_kernel(kernel, launch, true, &taken);
    MinicuDevice *device = kernel->module->device;
    if (!device->ops->queue) // there is nothing to wait for, but the device hears of it
        minicu_stream_wait(device, launch->stream);
    if (milliseconds)
        *milliseconds = taken;
    return status;
}
