/* course/grading.md gives both forms. */
#include "course/grader/report.h"

#include "course/levels/count.h"
#include "support/json.h"

#include <inttypes.h>
#include <string.h>

typedef struct Tally {
    size_t passed, total;
    size_t score_sum, scored; // a test of level 7 that is wrong counts as 0
} Tally;

enum { ALL_LEVELS = 0 };

static Tally tally(TestVec tests, const Result *results, unsigned level) {
    Tally sum = {0};
    for (size_t i = 0; i < tests.count; i++) {
        const Test *test = &tests.items[i];
        if ((level != ALL_LEVELS && test->level != level) || results[i].verdict == VERDICT_SKIPPED)
            continue;
        sum.total++;
        sum.passed += results[i].verdict == VERDICT_PASSED;
        sum.scored += results[i].is_scored;
        sum.score_sum += results[i].score;
    }
    return sum;
}

static size_t mean_score(Tally sum) {
    return (sum.score_sum + sum.total / 2) / sum.total;
}

/* ---- Text ---- */

static void print_work(FILE *out, const char *what, uint64_t own, uint64_t unoptimized, uint64_t optimized) {
    fprintf(out, "%" PRIu64 " %s (-O0 %" PRIu64 ", -O2 %" PRIu64 ")", own, what, unoptimized, optimized);
}

void report_test(FILE *out, const Test *test, const Result *r) {
    if (r->is_scored) {
        fprintf(out, "score %3u %s: ", r->score, test->name);
        print_work(out, "warp instructions", r->work.instructions, r->unoptimized.instructions,
                   r->optimized.instructions);
        fputs(", ", out);
        print_work(out, "sectors", r->work.sectors, r->unoptimized.sectors, r->optimized.sectors);
        fputc('\n', out);
    }
    if (report_is_failure(r->verdict)) {
        fprintf(out, "FAIL %s: ", test->name);
        for (const char *at = r->message; *at; at++) {
            fputc(*at, out);
            if (*at == '\n')
                fputs("    ", out);
        }
        fprintf(out, "\n    repeat: %s\n", r->repeat);
    }
    fflush(out);
}

void report_levels(FILE *out, TestVec tests, const Result *results) {
    for (unsigned level = 1; level <= LAST_LEVEL; level++) {
        Tally sum = tally(tests, results, level);
        if (sum.total == 0)
            continue;
        fprintf(out, "level %u: %zu of %zu passed", level, sum.passed, sum.total);
        if (sum.scored > 0)
            fprintf(out, ", score %zu (-O0 is 0, -O2 is 100)", mean_score(sum));
        fputc('\n', out);
    }
    Tally all = tally(tests, results, ALL_LEVELS);
    fprintf(out, "total: %zu of %zu passed\n", all.passed, all.total);
}

/* ---- JSON ---- */

static const char *status_of(Verdict verdict) {
    switch (verdict) {
    case VERDICT_PASSED: return "ok";
    case VERDICT_SKIPPED: return "skipped";
    case VERDICT_BROKE: return "broke";
    case VERDICT_REFUSED: return "refused";
    case VERDICT_ACCEPTED: return "accepted";
    case VERDICT_WRONG_LINE: return "wrong-line";
    case VERDICT_BAD_OUTPUT: return "bad-output";
    case VERDICT_WRONG_RESULT: return "wrong-result";
    case VERDICT_FINDING: return "finding";
    case VERDICT_SLOW: return "slow";
    case VERDICT_NOT_GRADED: return "environment";
    }
    UNREACHABLE();
}

static void add_string(Text *out, const char *key, const char *value) {
    text_printf(out, ",\"%s\":", key);
    json_add_string(out, value);
}

static void add_work(Text *out, const char *key, Work work) {
    text_printf(out, ",\"%s\":{\"instructions\":%" PRIu64 ",\"sectors\":%" PRIu64 "}", key, work.instructions,
                work.sectors);
}

static void add_test(Text *out, const Test *test, const Result *result) {
    text_printf(out, "{\"level\":%u", test->level);
    add_string(out, "name", test->name);
    add_string(out, "file", test->path);
    text_printf(out, ",\"valid\":%s", test->error_line ? "false" : "true");
    add_string(out, "status", status_of(result->verdict));
    if (report_is_failure(result->verdict)) {
        add_string(out, "message", result->message);
        add_string(out, "repeat", result->repeat);
    }
    if (result->is_scored) {
        text_printf(out, ",\"score\":%u", result->score);
        add_work(out, "work", result->work);
        add_work(out, "work_O0", result->unoptimized);
        add_work(out, "work_O2", result->optimized);
    }
    text_add(out, "}");
}

static void add_levels(Text *out, TestVec tests, const Result *results) {
    const char *comma = "";
    for (unsigned level = 1; level <= LAST_LEVEL; level++) {
        Tally sum = tally(tests, results, level);
        if (sum.total == 0)
            continue;
        text_printf(out, "%s\n{\"level\":%u,\"passed\":%zu,\"total\":%zu", comma, level, sum.passed, sum.total);
        if (sum.scored > 0)
            text_printf(out, ",\"score\":%zu", mean_score(sum));
        text_add(out, "}");
        comma = ",";
    }
}

void report_json(Text *out, const Options *options, TestVec tests, const Result *results) {
    enum { REPORT_VERSION = 1 };
    Tally all = tally(tests, results, ALL_LEVELS);
    text_printf(out, "{\"version\":%d", REPORT_VERSION);
    add_string(out, "stage", options_stage_name(options->stage));
    text_printf(out, ",\"passed\":%zu,\"total\":%zu,\"levels\":[", all.passed, all.total);
    add_levels(out, tests, results);
    text_add(out, "],\"tests\":[");
    for (size_t i = 0; i < tests.count; i++) {
        text_add(out, i > 0 ? ",\n" : "\n");
        add_test(out, &tests.items[i], &results[i]);
    }
    text_add(out, "]}\n");
}
