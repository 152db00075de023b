/* A list of steps that stops growing at max-output. */
#include "simulator/trace/history.h"

#include <string.h>

enum { STEP_COST = 32 }; // about the least that a step takes to print

void history_start(History *history, MinicuContext *context) {
    *history = (History){.room = minicu_options(context)->max_output};
}

static bool spend(History *history, size_t size) {
    history->public.is_cut |= size > history->room;
    if (!history->public.is_cut)
        history->room -= size;
    return !history->public.is_cut;
}

static MinicuDim3 coordinates(uint64_t number, MinicuDim3 sides) {
    return (MinicuDim3){(uint32_t)(number % sides.x), (uint32_t)(number / sides.x % sides.y),
                        (uint32_t)(number / sides.x / sides.y)};
}

MinicuStep history_step_of(const History *history, const CpuLaunchEvent *launch, const CpuActor *actor, unsigned lane) {
    return (MinicuStep){
        .launch = history->launch,
        .kernel = launch->request->info->source_name,
        .thread = coordinates(actor->warp * CPU_WARP_SIZE + lane, launch->request->block),
        .block = coordinates(actor->block, launch->request->grid),
        .place = launch->sites[actor->users_site].place,
    };
}

/* A module's names end with it, so each is copied, but only when it changes. */
static const char *keep_file(History *history, const char *file) {
    const char *last = history->steps.count > 0 ? history->steps.items[history->steps.count - 1]->place.file : NULL;
    if (!file)
        return NULL;
    return last && strcmp(last, file) == 0 ? last : arena_strdup(&history->arena, file);
}

MinicuStep *history_add(History *history, MinicuStep step) {
    if (!spend(history, STEP_COST))
        return NULL;
    MinicuStep *kept = arena_copy(&history->arena, &step, sizeof step);
    kept->place.file = keep_file(history, step.place.file);
    kept->values = NULL;
    kept->value_count = 0;
    kept->note = NULL;
    VEC_PUSH(&history->arena, &history->steps, kept);
    history->public.steps = (const MinicuStep *const *)history->steps.items;
    history->public.step_count = history->steps.count;

    for (size_t i = 0; i < step.value_count; i++)
        history_add_value(history, step.values[i].name, step.values[i].value);
    if (step.note)
        history_add_note(history, step.note);
    return kept;
}

void history_add_value(History *history, const char *name, const char *value) {
    if (!spend(history, strlen(name) + strlen(value)))
        return;
    MinicuStep *step = history->steps.items[history->steps.count - 1];
    MinicuValue *values = (MinicuValue *)step->values;
    size_t count = step->value_count;
    if ((count & (count - 1)) == 0) { // it is full at each power of two
        values = arena_alloc_array(&history->arena, count ? 2 * count : 1, sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = step->values[i];
    }
    values[count] = (MinicuValue){arena_strdup(&history->arena, name), arena_strdup(&history->arena, value)};
    step->values = values;
    step->value_count++;
}

void history_add_note(History *history, const char *note) {
    if (!spend(history, strlen(note)))
        return;
    MinicuStep *step = history->steps.items[history->steps.count - 1];
    step->note = arena_printf(&history->arena, "%s%s%s", step->note ? step->note : "", step->note ? "; " : "", note);
}
