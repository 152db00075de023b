/* Comparing tokens and trees, in the forms of docs/stages.md.
 *
 * Whatever minicuc's JSON has, the student's must have too, and it may have more keys. Columns are not compared, and
 * lines only of tokens, since compilers fairly differ on where a node of the tree stands. */
#include "course/grader/trial.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Where the comparison stands. */
typedef struct Place {
    const char *path; // as jq would write it: ".declarations[0].body"
    json_int_t line;  // of the nearest node that has one
} Place;

static const char *spell(Trial *trial, const json_t *value) {
    enum { LONGEST = 100 };
    if (!value)
        return "nothing";
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    const char *whole = text ? text : "";
    const char *kept = arena_printf(trial->arena, "%.*s%s", LONGEST, whole, strlen(whole) > LONGEST ? "..." : "");
    free(text);
    return kept;
}

static bool differ(Trial *trial, Place place, const json_t *wanted, const json_t *got) {
    const char *line = place.line ? arena_printf(trial->arena, ", from line %lld,", (long long)place.line) : "";
    return trial_fail(trial, VERDICT_WRONG_RESULT, "at %s%s wanted %s, but got %s", *place.path ? place.path : ".",
                      line, spell(trial, wanted), spell(trial, got));
}

static bool compare(Trial *trial, Place place, json_t *wanted, json_t *got);

static bool is_compared(const Trial *trial, const char *key) {
    if (strcmp(key, "line") == 0)
        return trial->options->stage == STAGE_TOKENS;
    return strcmp(key, "column") != 0;
}

static bool compare_objects(Trial *trial, Place place, json_t *wanted, json_t *got) {
    if (json_object_get(wanted, "line"))
        place.line = json_integer_value(json_object_get(wanted, "line"));
    for (void *member = json_object_iter(wanted); member; member = json_object_iter_next(wanted, member)) {
        const char *key = json_object_iter_key(member);
        Place inner = {arena_printf(trial->arena, "%s.%s", place.path, key), place.line};
        if (is_compared(trial, key) &&
            !compare(trial, inner, json_object_iter_value(member), json_object_get(got, key)))
            return false;
    }
    return true;
}

static bool compare_arrays(Trial *trial, Place place, json_t *wanted, json_t *got) {
    for (size_t i = 0; i < json_array_size(wanted) || i < json_array_size(got); i++) {
        Place inner = {arena_printf(trial->arena, "%s[%zu]", place.path, i), place.line};
        if (!compare(trial, inner, json_array_get(wanted, i), json_array_get(got, i)))
            return false;
    }
    return true;
}

/* 0.1f may be written as 0.1, or with all the digits that a float gives it. */
static bool are_equal_numbers(double wanted, double got) {
    return wanted == got || wanted == (double)(float)got;
}

static bool compare(Trial *trial, Place place, json_t *wanted, json_t *got) {
    if (json_is_object(wanted) && json_is_object(got))
        return compare_objects(trial, place, wanted, got);
    if (json_is_array(wanted) && json_is_array(got))
        return compare_arrays(trial, place, wanted, got);
    if (json_is_number(wanted) && json_is_number(got) &&
        are_equal_numbers(json_number_value(wanted), json_number_value(got)))
        return true;
    return json_equal(wanted, got) || differ(trial, place, wanted, got);
}

void compare_grade(Trial *trial, const char *theirs, const char *ours) {
    const char *stage = options_stage_name(trial->options->stage);
    json_error_t error;
    json_t *wanted = json_load_file(ours, 0, NULL);
    json_t *got = json_load_file(theirs, 0, &error);
    if (!wanted)
        trial_fail(trial, VERDICT_NOT_GRADED, "the JSON of this test nests too deeply to be compared");
    else if (!got)
        trial_fail(trial, VERDICT_BAD_OUTPUT,
                   "wanted JSON like that of --emit=%s-json, but at line %d of the output: %s", stage, error.line,
                   trial_quote(trial, error.text));
    else
        compare(trial, (Place){.path = ""}, wanted, got);
    json_decref(wanted);
    json_decref(got);

    const char *emit = arena_printf(trial->arena, "--emit=%s-json", stage);
    trial_show(trial, (const char *[]){trial->minicuc, emit, trial->test->path, "-o", "wanted.json", NULL}, (Words){0});
}
