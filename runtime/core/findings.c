/* The list of findings, in which each mistake stands once. */
#include "runtime/core/context.h"
#include "support/text.h"

#include <string.h>

const char *minicu_finding_kind_name(MinicuFindingKind kind) {
    switch (kind) {
    case MINICU_FINDING_OUT_OF_BOUNDS: return "out-of-bounds";
    case MINICU_FINDING_MISALIGNED: return "misaligned";
    case MINICU_FINDING_BARRIER: return "barrier";
    case MINICU_FINDING_RACE: return "race";
    case MINICU_FINDING_UNINITIALIZED: return "uninitialized";
    case MINICU_FINDING_ASSERT: return "assert";
    case MINICU_FINDING_TRAP: return "trap";
    case MINICU_FINDING_STACK_OVERFLOW: return "stack-overflow";
    case MINICU_FINDING_TIMEOUT: return "timeout";
    case MINICU_FINDING_LIMIT: return "limit";
    case MINICU_FINDING_API: return "api";
    case MINICU_FINDING_COMPILE: return "compile";
    case MINICU_FINDING_UNSUPPORTED: return "unsupported";
    case MINICU_FINDING_DIVISION_BY_ZERO: return "division-by-zero";
    }
    return "unknown";
}

static void add_place_to_key(Text *key, MinicuPlace place) {
    text_printf(key, "\n%s\n%u:%u", place.file ? place.file : "", place.line, place.column);
}

/* Two findings with the same key are one mistake. A run-time message names a thread or a value, which differs from
 * one occurrence to the next, so it counts only where nothing else tells findings apart. */
static const char *key_of(Arena *arena, const MinicuFinding *finding) {
    Text key = {.arena = arena};
    text_printf(&key, "%d %d %s", finding->kind, finding->severity, finding->kernel ? finding->kernel : "");
    add_place_to_key(&key, finding->place);
    for (size_t i = 0; i < finding->related_count; i++)
        add_place_to_key(&key, finding->related[i].place);
    if (finding->place.line == 0 || finding->kind == MINICU_FINDING_COMPILE)
        text_printf(&key, "\n%s", finding->message ? finding->message : "");
    return text_string(&key);
}

static const char *copy_string(Arena *arena, const char *string) {
    return string ? arena_strdup(arena, string) : NULL;
}

static MinicuFinding *copy_finding(Arena *arena, const MinicuFinding *finding) {
    MinicuFinding *copy = arena_copy(arena, finding, sizeof *finding);
    copy->kernel = copy_string(arena, finding->kernel);
    copy->place.file = copy_string(arena, finding->place.file);
    copy->message = arena_strdup(arena, finding->message ? finding->message : "");
    copy->help = copy_string(arena, finding->help);
    copy->count = 0;
    MinicuNote *related = arena_copy(arena, finding->related, finding->related_count * sizeof *related);
    for (size_t i = 0; i < finding->related_count; i++) {
        related[i].place.file = copy_string(arena, related[i].place.file);
        related[i].message = copy_string(arena, related[i].message);
    }
    copy->related = related;
    return copy;
}

static void list_finding(MinicuContext *context, const MinicuFinding *finding) {
    Arena scratch = {0};
    const char *key = key_of(&scratch, finding);

    Journal *journal = &context->journal;
    pthread_mutex_lock(&journal->lock);
    MinicuFinding *listed = map_get(&journal->findings_by_key, key);
    if (!listed) {
        listed = copy_finding(&journal->arena, finding);
        map_put(&journal->arena, &journal->findings_by_key, arena_strdup(&journal->arena, key), listed);
        VEC_PUSH(&journal->arena, &journal->findings, listed);
    }
    listed->count += finding->count ? finding->count : 1;
    pthread_mutex_unlock(&journal->lock);
    arena_release(&scratch);
}

/* ---- Findings that the author allows ---- */

void minicu_on_allow(MinicuContext *context, MinicuAllowHandler *handler, void *user) {
    context->on_allow = handler;
    context->allow_user = user;
}

bool context_allows(MinicuContext *context, MinicuFindingKind kind, MinicuPlace place) {
    bool ends_the_run = kind == MINICU_FINDING_COMPILE || kind == MINICU_FINDING_UNSUPPORTED ||
                        kind == MINICU_FINDING_TIMEOUT || kind == MINICU_FINDING_LIMIT;
    if (!context->on_allow || context->options.no_allow || ends_the_run || !place.file || place.line == 0)
        return false;
    return context->on_allow(context->allow_user, kind, place);
}

static void count_allowed(Journal *journal, const MinicuFinding *finding) {
    Arena scratch = {0};
    const char *key = key_of(&scratch, finding);
    pthread_mutex_lock(&journal->lock);
    map_intern(&journal->arena, &journal->allowed, key, strlen(key));
    pthread_mutex_unlock(&journal->lock);
    arena_release(&scratch);
}

size_t minicu_allowed_count(MinicuContext *context) {
    pthread_mutex_lock(&context->journal.lock);
    size_t count = context->journal.allowed.count;
    pthread_mutex_unlock(&context->journal.lock);
    return count;
}

/* ---- Adding and reading ---- */

void context_report(MinicuContext *context, const MinicuFinding *finding) {
    bool has_two_sides = finding->kind == MINICU_FINDING_RACE && finding->related_count > 0;
    if (context_allows(context, finding->kind, finding->place) ||
        (has_two_sides && context_allows(context, finding->kind, finding->related[0].place)))
        count_allowed(&context->journal, finding);
    else
        list_finding(context, finding);
}

MinicuStatus context_stop(MinicuContext *context, MinicuStatus status, const MinicuFinding *finding) {
    list_finding(context, finding);
    const MinicuPlace *place = &finding->place;
    if (place->file && place->line)
        return context_fail(context, status, "%s:%u: %s", place->file, place->line, finding->message);
    return context_fail(context, status, "%s", finding->message);
}

void minicu_add_finding(MinicuContext *context, const MinicuFinding *finding) {
    context_report(context, finding);
}

void minicu_add_note(MinicuContext *context, size_t index, const MinicuNote *note) {
    Journal *journal = &context->journal;
    pthread_mutex_lock(&journal->lock);
    if (index < journal->findings.count) {
        MinicuFinding *finding = journal->findings.items[index];
        MinicuNote *related = arena_alloc_array(&journal->arena, finding->related_count + 1, sizeof *related);
        for (size_t i = 0; i < finding->related_count; i++)
            related[i] = finding->related[i];
        MinicuNote *added = &related[finding->related_count];
        *added = (MinicuNote){note->place, copy_string(&journal->arena, note->message)};
        added->place.file = copy_string(&journal->arena, note->place.file);
        finding->related = related;
        finding->related_count++;
    }
    pthread_mutex_unlock(&journal->lock);
}

const MinicuFinding *minicu_finding(MinicuContext *context, size_t index) {
    Journal *journal = &context->journal;
    pthread_mutex_lock(&journal->lock);
    const MinicuFinding *finding = index < journal->findings.count ? journal->findings.items[index] : NULL;
    pthread_mutex_unlock(&journal->lock);
    return finding;
}

bool minicu_has_errors(MinicuContext *context) {
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++)
        if (finding->severity == MINICU_SEVERITY_ERROR)
            return true;
    return false;
}
