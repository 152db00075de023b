/* Running what the compiler made, on the CPU device and under the checker; and at level 7, scoring it. */
#include "course/grader/trial.h"

#include "course/levels/count.h"
#include "support/exit.h"
#include "support/file.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static bool is_scored(const Trial *trial) {
    return trial->test->level == LAST_LEVEL;
}

/* IR is graded as it stands. Under -G no pass of ours can hide a race or a bad access in it, and at level 7 none may
 * do the student's work. NULL if it is not IR that minicuc takes. */
static const char *compile_ir(Trial *trial, const char *ir) {
    const char *ptx = trial_file(trial, "out.ptx");
    const char *words[] = {trial->minicuc, ir, is_scored(trial) ? "--passes=" : "-G", "-o", ptx, NULL};
    trial_show(trial, words, (Words){0});
    Ending ending = trial_run_tool(trial, words, (Words){0});
    if (ending.problem)
        trial_fail(trial, VERDICT_BAD_OUTPUT, "on this IR, minicuc %s", ending.problem);
    else if (ending.exit_code != EXIT_OK)
        trial_fail(trial, VERDICT_BAD_OUTPUT, "the IR gives no PTX: %s", trial_quote(trial, ending.messages));
    return trial->result.verdict == VERDICT_PASSED ? ptx : NULL;
}

static uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

/* Adds what the launch did to `work`, and returns the report's status. */
static const char *read_report(Trial *trial, const char *path, Work *work) {
    json_t *report = json_load_file(path, 0, NULL);
    const json_t *kernel = json_array_get(json_object_get(report, "kernels"), 0);
    work->instructions += count_at(kernel, "instructions");
    work->sectors += count_at(kernel, "global_sectors") + count_at(kernel, "local_sectors");

    const char *status = json_string_value(json_object_get(report, "status"));
    const char *kept = arena_strdup(trial->arena, status ? status : "");
    json_decref(report);
    return kept;
}

/* minicurun's own first words would only say that there is an error. */
static const char *complaint_of(Trial *trial, Ending ending) {
    static const char heading[] = "minicurun: error: ";
    const char *own = strstr(ending.messages, heading);
    return trial_quote(trial, own ? own + strlen(heading) : ending.messages);
}

static bool judge_launch(Trial *trial, Ending ending, const char *status) {
    if (ending.problem)
        return trial_fail(trial, ending.did_not_start ? VERDICT_NOT_GRADED : VERDICT_FINDING, "minicurun %s",
                          ending.problem);
    if (ending.exit_code == EXIT_OK)
        return true;
    const char *complaint = complaint_of(trial, ending);
    if (strcmp(status, "wrong-result") == 0)
        return trial_fail(trial, VERDICT_WRONG_RESULT, "argument %s", complaint);
    if (strcmp(status, "finding") == 0 || strcmp(status, "timeout") == 0)
        return trial_fail(trial, VERDICT_FINDING, "%s", complaint);
    return trial_fail(trial, VERDICT_BAD_OUTPUT, "%s", complaint);
}

/* One launch of `file`. `mode` is --check, or for minicuc's own build a level of optimisation. */
static bool launch(Trial *trial, const char *file, const char *mode, Words flags, Work *work) {
    const char *report = trial_file(trial, "report.json");
    const char *steps = arena_printf(trial->arena, "--max-steps=%llu", (unsigned long long)trial->options->max_steps);
    const char *words[] = {trial->minicurun,
                           file,
                           mode,
                           steps,
                           "--device=cpu",
                           "--quiet",
                           "--threads=1",
                           "--max-memory=256M",
                           "--max-output=64K",
                           "--json",
                           report,
                           is_scored(trial) ? "--profile" : NULL,
                           NULL};
    remove(report);
    Ending ending = trial_run_tool(trial, words, flags);
    if (judge_launch(trial, ending, read_report(trial, report, work)))
        return true;
    trial_show(trial, (const char *[]){trial->minicurun, file, mode, steps, NULL}, flags);
    return false;
}

static bool launch_all(Trial *trial, const char *file, const char *mode, Work *work) {
    for (size_t i = 0; i < trial->test->launches.count; i++)
        if (!launch(trial, file, mode, trial->test->launches.items[i], work))
            return false;
    return true;
}

static double cost_of(Work work) {
    return (double)work.instructions + (double)work.sectors;
}

/* How much of the way from -O0 to -O2 the kernel has come, in hundredths. It may go further. */
static unsigned score_of(const Result *result) {
    double saved = cost_of(result->unoptimized) - cost_of(result->work);
    double to_save = cost_of(result->unoptimized) - cost_of(result->optimized);
    if (to_save <= 0)
        return saved >= 0 ? 100 : 0;
    return saved > 0 ? (unsigned)(100 * saved / to_save + 0.5) : 0;
}

static void score(Trial *trial, const char *ptx) {
    Result *result = &trial->result;
    const char *source = trial->test->path;
    if (!launch_all(trial, source, "-O0", &result->unoptimized) ||
        !launch_all(trial, source, "-O2", &result->optimized)) {
        trial_fail(trial, VERDICT_NOT_GRADED, "minicuc's own build fails this test: %s", result->message);
        return;
    }
    result->is_scored = true;
    result->score = score_of(result);
    if (result->score >= trial->options->min_score)
        return;
    trial_show(trial, (const char *[]){trial->minicurun, ptx, "--profile", NULL}, trial->test->launches.items[0]);
    trial_fail(trial, VERDICT_SLOW, "wanted a score of %llu, but got %u", (unsigned long long)trial->options->min_score,
               result->score);
}

void launch_grade(Trial *trial, const char *code) {
    const char *ptx = file_has_extension(code, ".ptx") ? code : compile_ir(trial, code);
    if (ptx && launch_all(trial, ptx, "--check", &trial->result.work) && is_scored(trial))
        score(trial, ptx);
}
