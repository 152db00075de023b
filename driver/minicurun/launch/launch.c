/* The launch of one kernel, from choosing the device to saving the results. */
#include "driver/minicurun/input.h"
#include "driver/minicurun/launch/results.h"
#include "driver/minicurun/launch/retry.h"
#include "report/profile.h"

#include <stdlib.h>
#include <string.h>

/* The buffers that the flags name, found before the launch so that a mistake in a flag costs no wait. */
typedef struct Plan {
    Arguments arguments;
    const Buffer **printed, **saved, **expected; // one for each flag
    Contents *wanted;                            // of each --expect
} Plan;

/* ---- Before ---- */

static bool open_device(Run *run, Session *session, MinicuDeviceKind kind) {
    *session = (Session){.arena = &run->arena, .context = run->context};
    const MinicuOptions *options = minicu_options(run->context);
    int index = kind == MINICU_DEVICE_GPU && options->gpu_index > 0 ? options->gpu_index : 0;
    return run_check(run, minicu_device_open(run->context, kind, index, &session->device));
}

static bool choose_only_kernel(Run *run, Session *session) {
    size_t count = minicu_module_info(session->module)->kernel_count;
    session->kernel = minicu_module_kernel(session->module, 0);
    if (count == 0)
        return run_fail(run, REPORT_MISMATCH, "'%s' has no kernel", run->command.file);
    Text list = {.arena = &run->arena};
    for (size_t i = 0; count > 1 && i < count; i++) {
        text_add(&list, "\n  ");
        arguments_spell_signature(&list, minicu_kernel_info(minicu_module_kernel(session->module, i)));
    }
    return count == 1 || run_fail(run, REPORT_MISMATCH, "'%s' has %zu kernels; choose one with --kernel NAME:%s",
                                  run->command.file, count, text_string(&list));
}

static MinicuStatus load_module(const Run *run, Session *session) {
    return minicu_module_load(session->device, run->ptx_name, run->ptx, run->ptx_size, &session->module);
}

/* Under `auto`, a GPU that cannot run the PTX counts as none. */
static bool should_fall_back(const Run *run) {
    bool is_auto = minicu_options(run->context)->device == MINICU_DEVICE_AUTO && !run->command.compares;
    return is_auto && minicu_gpu_is_too_old(run->context);
}

static bool load_kernel(Run *run, Session *session) {
    MinicuStatus status = load_module(run, session);
    if (status != MINICU_OK && should_fall_back(run)) {
        run_note(run, true,
                 arena_printf(&run->arena, "running on the CPU device, since %s", minicu_error_message(run->context)));
        if (!open_device(run, session, MINICU_DEVICE_CPU))
            return false;
        run->report.device = minicu_device_info(session->device);
        status = load_module(run, session);
    }
    // It is the program's own variables that do not fit.
    if (status == MINICU_ERROR_OUT_OF_MEMORY && minicu_device_info(session->device)->kind == MINICU_DEVICE_CPU)
        return run_stop(run, MINICU_FINDING_LIMIT, minicu_error_message(run->context));
    if (!run_check(run, status))
        return false;
    if (!run->command.kernel)
        return choose_only_kernel(run, session);
    return run_check(run, minicu_find_kernel(session->module, run->command.kernel, &session->kernel));
}

static bool find_named_buffers(const Command *command, Plan *plan) {
    Arguments *a = &plan->arguments;
    plan->expected = arena_alloc_array(a->arena, command->expectations.count, sizeof *plan->expected);
    plan->wanted = arena_alloc_array(a->arena, command->expectations.count, sizeof *plan->wanted);
    plan->printed = arena_alloc_array(a->arena, command->prints.count, sizeof *plan->printed);
    plan->saved = arena_alloc_array(a->arena, command->saves.count, sizeof *plan->saved);
    for (size_t i = 0; i < command->expectations.count; i++)
        if (!arguments_read_expected(a, command->expectations.items[i], &plan->expected[i], &plan->wanted[i]))
            return false;
    for (size_t i = 0; i < command->prints.count; i++)
        if (!(plan->printed[i] = arguments_find_buffer(a, command->prints.items[i], NULL)))
            return false;
    for (size_t i = 0; i < command->saves.count; i++)
        if (!(plan->saved[i] = arguments_find_buffer(a, command->saves.items[i].name, NULL)))
            return false;
    return true;
}

static bool make_plan(Run *run, const Session *session, Plan *plan) {
    const Command *command = &run->command;
    Arguments *a = &plan->arguments;
    *a = (Arguments){.arena = &run->arena,
                     .module = session->module,
                     .kernel = minicu_kernel_info(session->kernel),
                     .grid = command->grid,
                     .block = command->block};
    MinicuLaunch launch = {.grid = command->grid, .block = command->block, .dynamic_shared = command->shared};
    if (!run_check(run, minicu_check_launch(session->kernel, &launch))) // before defaults are sized for it
        return false;
    if (!arguments_bind(a, &command->arguments) || !find_named_buffers(command, plan))
        return run_fail(run, a->is_mismatch ? REPORT_MISMATCH : REPORT_ENVIRONMENT, "%s", a->error);
    for (size_t i = 0; i < command->saves.count; i++)
        if (!results_can_save(run, a, plan->saved[i], command->saves.items[i].text))
            return false;
    return !a->kernel->uses_dynamic_shared || command->has_shared || retry_asks_for_shared(run, a);
}

static void say_choices(Run *run, const Session *session, const Arguments *arguments) {
    const MinicuDeviceInfo *device = minicu_device_info(session->device);
    const MinicuOptions *options = minicu_options(run->context);
    run_say(run, "device: %s (%s)", device->id, device->name);
    if (device->kind == MINICU_DEVICE_GPU && options->max_steps)
        run_say(run, "note: --max-steps counts only on the CPU device; --timeout works on both");
    Text defaults = {.arena = &run->arena};
    for (size_t i = 0; i < arguments->kernel->parameter_count; i++) {
        const Slot *slot = arguments->slots.items[i];
        if (!slot->text)
            text_printf(&defaults, " %s=%s", slot->name, arguments_spell_default(arguments, slot));
    }
    if (defaults.length > 0)
        run_say(run, "defaults:%s", text_string(&defaults));
    for (size_t i = 0; i < arguments->notes.count; i++)
        run_note(run, arguments->notes.items[i].is_doubt, arguments->notes.items[i].text);
    if (options->check && !minicu_module_info(session->module)->has_checks)
        run_say(run,
                "note: this PTX was not built with -G, so the optimizer may have hidden a mistake or invented one; "
                "check the source file instead");
}

/* ---- During ---- */

static bool place(Run *run, Session *session, const Arguments *arguments) {
    MinicuStatus status = session_place(session, arguments, run->command.shared);
    const Buffer *culprit = session->culprit;
    if (!culprit || (status != MINICU_ERROR_OUT_OF_MEMORY && status != MINICU_ERROR_ARGUMENT))
        return run_check(run, status) && run_may_continue(run);
    return run_fail(run, REPORT_ENVIRONMENT, "%s '%s': %s", culprit->is_default ? "the default for" : "buffer",
                    culprit->name, minicu_error_message(run->context));
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* `times[0]` is that of the launch that has been made. */
static bool repeat(Run *run, Session *session, double *times, uint32_t count) {
    session->launch.is_repetition = true;
    for (uint32_t i = 1; i < count; i++)
        if (!run_check(run, session_restore(session)) || !run_may_continue(run) ||
            !run_check(run, minicu_run(session->kernel, &session->launch, &times[i])))
            return false;
    qsort(times, count, sizeof *times, compare_times);
    run->report.repeats = count;
    run->report.median_milliseconds = (times[(count - 1) / 2] + times[count / 2]) / 2;
    printf("time_ms: %.6g (the median of %u launches)\n", run->report.median_milliseconds, count);
    return true;
}

/* Launches once, and then again for the time if `repeats` is not 0. False if the kernel did not run to its end. */
static bool execute(Run *run, Session *session, const Arguments *arguments, uint32_t repeats) {
    if (!place(run, session, arguments) || (repeats > 1 && !run_check(run, session_remember(session))))
        return false;
    double *times = arena_alloc_array(&run->arena, repeats ? repeats : 1, sizeof *times);
    MinicuStatus status = minicu_run(session->kernel, &session->launch, &times[0]);
    if (status == MINICU_OK)
        status = session_inspect_guards(session);
    if (retry_blames_default(run, session))
        return false;
    if (!run_check(run, status)) {
        retry_mention_guesses(run, session);
        return false;
    }
    run_print_findings(run);
    if (history_problem(run->context))
        return run_fail(run, REPORT_ENVIRONMENT, "%s", history_problem(run->context));
    if (minicu_has_errors(run->context))
        run->report.status = report_status_of_findings(run->context);
    else if (repeats)
        return repeat(run, session, times, repeats);
    run_say(run, "%s ran in %.3g ms on %s", arguments->kernel->source_name, times[0],
            minicu_device_info(session->device)->id);
    return true;
}

/* ---- After ---- */

/* Silence alone would not tell a clean check from none. */
static void sum_up_check(Run *run) {
    run_say(run, "checked: %s", report_tally_findings(run->context).text);
}

static bool is_printed(const Run *run, const Plan *plan, const Buffer *buffer) {
    for (size_t i = 0; i < run->command.prints.count; i++)
        if (plan->printed[i] == buffer)
            return true;
    return false;
}

static bool show_results(Run *run, Session *session, const Plan *plan) {
    const Command *command = &run->command;
    for (size_t i = 0; i < plan->arguments.buffers.count && !command->is_quiet; i++) {
        const Buffer *buffer = plan->arguments.buffers.items[i];
        if (buffer->is_written && !is_printed(run, plan, buffer) && !results_summarize(run, session, buffer))
            return false;
    }
    for (size_t i = 0; i < command->prints.count; i++)
        if (!results_print(run, session, plan->printed[i], plan->printed[i]->name))
            return false;
    for (size_t i = 0; i < command->expectations.count; i++)
        if (!results_expect(run, session, plan->expected[i], command->expectations.items[i].name, &plan->wanted[i]))
            return false;
    return true;
}

static bool compare_with_gpu(Run *run, Session *cpu, Session *gpu, const Arguments *arguments) {
    if (!execute(run, gpu, arguments, 0))
        return false;
    for (size_t i = 0; i < arguments->buffers.count; i++) {
        const Buffer *buffer = arguments->buffers.items[i];
        if (buffer->is_written && !results_compare(run, cpu, gpu, buffer))
            return false;
    }
    return true;
}

static bool save_results(Run *run, Session *session, const Plan *plan) {
    const AssignmentVec *saves = &run->command.saves;
    for (size_t i = 0; i < saves->count; i++) {
        if (minicu_has_errors(run->context))
            run_say(run, "note: %s is not saved, because of the error", saves->items[i].text);
        else if (!results_save(run, session, plan->saved[i], saves->items[i].text))
            return false;
    }
    return true;
}

/* A report on the standard output must stand there alone. */
static void print_performance(Run *run) {
    const MinicuOptions *options = minicu_options(run->context);
    report_print_profile(stdout, run->report.sources, run->context);
    if ((options->json && strcmp(options->json, "-") == 0) || (options->html && strcmp(options->html, "-") == 0))
        return;
    report_print_estimate(stdout, run->context, false);
    report_print_baseline(stdout, &run->report);
}

bool launch_kernel(Run *run) {
    bool compares = run->command.compares;
    Session session, gpu;
    Plan plan;
    if (compares && !open_device(run, &gpu, MINICU_DEVICE_GPU))
        return false;
    if (!open_device(run, &session, compares ? MINICU_DEVICE_CPU : MINICU_DEVICE_AUTO))
        return false;
    run->report.device = minicu_device_info(session.device);
    if (!input_read_ptx(run, minicu_device_info(compares ? gpu.device : session.device)) ||
        !load_kernel(run, &session) || (compares && !load_kernel(run, &gpu)) || !make_plan(run, &session, &plan))
        return false;
    say_choices(run, &session, &plan.arguments);
    if (!execute(run, &session, &plan.arguments, run->command.repeats) || !show_results(run, &session, &plan))
        return false;
    if (minicu_options(run->context)->check)
        sum_up_check(run);
    print_performance(run);
    if (compares && !compare_with_gpu(run, &session, &gpu, &plan.arguments))
        return false;
    return save_results(run, &session, &plan) && run->report.status == REPORT_OK;
}
