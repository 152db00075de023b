/* Holding a buffer against what was expected (--expect), or against the other device's (--compare). */
#include "driver/minicurun/launch/results.h"

#include "driver/minicurun/launch/blame.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { DIFFERENCES_SHOWN = 8 };

/* `session` or `recording` holds the values at hand. They are held against `other`'s, or if that is NULL against
 * `wanted`. */
typedef struct Comparison {
    Run *run;
    Session *session, *other;
    const Recording *recording;
    const Buffer *buffer;
    const Contents *wanted;

    ReportComparison result;
    uint64_t inexact, worst_ulps; // differences within the tolerance
    Text mismatches_shown, inexact_shown;
} Comparison;

static void show(Comparison *c, Text *out, uint64_t index, const Leaf *leaf, Scalar got, Scalar want) {
    text_printf(out, "\n  %s[%" PRIu64 "]%s", c->buffer->name, index, leaf->path);
    if (!c->other) {
        text_printf(out, " is %s, expected %s", scalar_spell(got).text, scalar_spell(want).text);
        return;
    }
    text_printf(out, ": cpu %s, gpu %s", scalar_spell(got).text, scalar_spell(want).text);
    if (scalar_is_float(got.kind) && !isnan(scalar_to_real(got)) && !isnan(scalar_to_real(want)))
        text_printf(out, " (%" PRIu64 " ulp%s)", scalar_ulps(got, want), scalar_ulps(got, want) == 1 ? "" : "s");
}

static void compare_element(Comparison *c, uint64_t index, const unsigned char *held, const unsigned char *wanted) {
    const Layout *layout = c->buffer->contents.layout;
    bool is_mismatch = false;
    for (const Leaf *leaf = layout->leaves; leaf < layout->leaves + layout->leaf_count && !is_mismatch; leaf++) {
        Scalar got = scalar_load(leaf->kind, held + leaf->offset),
               want = scalar_load(leaf->kind, wanted + leaf->offset);
        bool is_handle = leaf->kind == MINICU_TYPE_POINTER || leaf->kind == MINICU_TYPE_TEXTURE;
        if (is_handle && c->other) // each device has its own
            continue;
        is_mismatch = !scalar_is_close(got, want, c->run->command.tolerance);
        if (is_mismatch && c->result.mismatches < DIFFERENCES_SHOWN)
            show(c, &c->mismatches_shown, index, leaf, got, want);
        if (is_mismatch || !c->other || scalar_is_close(got, want, (Tolerance){0, 0}))
            continue;
        if (c->inexact++ < DIFFERENCES_SHOWN)
            show(c, &c->inexact_shown, index, leaf, got, want);
        if (scalar_ulps(got, want) > c->worst_ulps)
            c->worst_ulps = scalar_ulps(got, want);
    }
    if (is_mismatch && c->result.mismatches++ == 0)
        c->result.first = index;
}

static bool compare_first(Comparison *c, uint64_t count) {
    Arena scratch = {0};
    const Layout *layout = c->buffer->contents.layout;
    uint64_t step = count < session_piece_length(layout) ? count : session_piece_length(layout);
    unsigned char *held = arena_alloc(&scratch, step * layout->size),
                  *wanted = arena_alloc(&scratch, step * layout->size);
    bool ok = true;
    for (uint64_t first = 0; ok && first < count; first += step) {
        uint64_t length = count - first < step ? count - first : step;
        ok = run_may_continue(c->run);
        if (c->recording)
            memcpy(held, c->recording->bytes + first * layout->size, length * layout->size);
        else
            ok = ok && run_check(c->run, session_read(c->session, c->buffer, first, length, held));
        if (c->other)
            ok = ok && run_check(c->run, session_read(c->other, c->buffer, first, length, wanted));
        else
            contents_produce(c->wanted, first, length, wanted);
        if (ok && memcmp(held, wanted, length * layout->size) != 0)
            for (uint64_t i = 0; i < length; i++)
                compare_element(c, first + i, held + i * layout->size, wanted + i * layout->size);
    }
    arena_release(&scratch);
    return ok;
}

static Comparison start(Run *run, Session *session, const Buffer *buffer, const char *name) {
    uint64_t length = contents_count(&buffer->contents);
    return (Comparison){.run = run,
                        .session = session,
                        .buffer = buffer,
                        .result = {.name = name, .length = length, .wanted_length = length},
                        .mismatches_shown = {.arena = &run->arena},
                        .inexact_shown = {.arena = &run->arena}};
}

static const char *blame(const Comparison *c) {
    if (c->recording)
        return blame_recorded_element(c->run, c->recording, c->buffer, c->result.first);
    return blame_wrong_element(c->run, c->session, c->buffer, c->result.first);
}

static bool expect(Comparison c, const Contents *wanted) {
    Run *run = c.run;
    const Buffer *buffer = c.buffer;
    c.wanted = wanted;
    uint64_t length = c.result.length, wanted_length = c.result.wanted_length = contents_count(wanted);
    uint64_t common = length < wanted_length ? length : wanted_length;
    if (!compare_first(&c, common))
        return false;
    if (length != wanted_length) {
        c.result.first = c.result.mismatches ? c.result.first : common;
        c.result.mismatches += (length - common) + (wanted_length - common);
        run_fail(run, REPORT_WRONG_RESULT, "%s has a length of %" PRIu64 ", but %" PRIu64 " elements were expected%s",
                 buffer->name, length, wanted_length, text_string(&c.mismatches_shown));
    } else if (c.result.mismatches > 0) {
        run_fail(run, REPORT_WRONG_RESULT, "%s is not as expected in %" PRIu64 " of its %" PRIu64 " elements%s%s",
                 buffer->name, c.result.mismatches, length, text_string(&c.mismatches_shown), blame(&c));
    } else if (!run->command.is_quiet) {
        printf("%s is as expected\n", buffer->name);
    }
    VEC_PUSH(&run->arena, &run->expected, c.result);
    return true;
}

bool results_expect(Run *run, Session *session, const Buffer *buffer, const char *name, const Contents *wanted) {
    return expect(start(run, session, buffer, name), wanted);
}

bool results_expect_recorded(Run *run, const Recording *recording, const Buffer *buffer, const Contents *wanted) {
    Comparison c = start(run, NULL, buffer, buffer->name);
    c.recording = recording;
    return expect(c, wanted);
}

bool results_compare(Run *run, Session *cpu, Session *gpu, const Buffer *buffer) {
    Comparison c = start(run, cpu, buffer, buffer->name);
    c.other = gpu;
    if (!compare_first(&c, c.result.length))
        return false;
    if (c.result.mismatches > 0) {
        printf("%s differs in %" PRIu64 " of its %" PRIu64 " elements%s\n", buffer->name, c.result.mismatches,
               c.result.length, text_string(&c.mismatches_shown));
        run_fail(run, REPORT_WRONG_RESULT, "the CPU and the GPU disagree on %s", buffer->name);
    } else if (c.inexact > 0) {
        printf("%s differs within the tolerance in %" PRIu64 " values, by at most %" PRIu64 " ulp%s%s\n", buffer->name,
               c.inexact, c.worst_ulps, c.worst_ulps == 1 ? "" : "s", text_string(&c.inexact_shown));
    } else {
        printf("%s is identical on both devices\n", buffer->name);
    }
    VEC_PUSH(&run->arena, &run->compared, c.result);
    return true;
}
