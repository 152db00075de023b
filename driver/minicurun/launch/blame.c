/* The last write of one element: from a second launch in a context of its own, or from a program's recording. */
#include "driver/minicurun/launch/blame.h"

#include "driver/minicurun/launch/retry.h"
#include "report/history.h"

#include <inttypes.h>
#include <string.h>

/* A few seconds. Past that, the user is only told how to ask. */
static const char MOST_STEPS[] = "50000000";

/* The element as --watch names it. A variable's buffer is flat, and its type may have several subscripts. */
static const char *path_of(Arena *arena, const Buffer *buffer, uint64_t index) {
    if (!buffer->variable || !buffer->variable->type)
        return arena_printf(arena, "%s[%" PRIu64 "]", buffer->name, index);
    Text path = {.arena = arena};
    text_add(&path, buffer->name);
    uint64_t offset = index * buffer->contents.layout->size;
    for (const MinicuType *type = buffer->variable->type; type->kind == MINICU_TYPE_ARRAY; type = type->element) {
        text_printf(&path, "[%" PRIu64 "]", offset / type->element->size);
        offset %= type->element->size;
    }
    return text_string(&path);
}

static bool limit_like(MinicuContext *context, Run *run) {
    const MinicuOptions *options = minicu_options(run->context);
    const char *memory = arena_printf(&run->arena, "%" PRIu64, options->max_memory);
    const char *seconds = arena_printf(&run->arena, "%.3f", minicu_seconds_left(run->context) / 2 + 0.001);
    return minicu_set_option(context, "max-steps", MOST_STEPS) == MINICU_OK &&
           minicu_set_option(context, "max-memory", memory) == MINICU_OK &&
           (options->timeout == 0 || minicu_set_option(context, "timeout", seconds) == MINICU_OK);
}

/* NULL if the launch did not get to its end. */
static const MinicuHistory *watch_again(Run *run, const Session *session, MinicuContext *context, const char *path) {
    Session trial = {.arena = &run->arena, .context = context};
    if (!limit_like(context, run) || minicu_set_option(context, "watch", path) != MINICU_OK ||
        !retry_prepare(run, &trial, session->arguments, session->launch.dynamic_shared) ||
        minicu_run(trial.kernel, &trial.launch, NULL) != MINICU_OK)
        return NULL;
    const MinicuHistory *history = minicu_watch(context);
    return history && !history->problem ? history : NULL;
}

static void add_index(Text *out, MinicuDim3 index) {
    text_printf(out, "%u", index.x);
    if (index.y > 0 || index.z > 0)
        text_printf(out, ",%u", index.y);
    if (index.z > 0)
        text_printf(out, ",%u", index.z);
}

static void add_command(Text *out, const Run *run, const char *flag, const char *value) {
    text_add(out, "\n  minicurun");
    retry_add_command(out, run);
    if (run->command.has_shared)
        text_printf(out, " --shared %" PRIu64, run->command.shared);
    if (minicu_options(run->context)->device == MINICU_DEVICE_GPU)
        text_add(out, " --device cpu");
    retry_add_word(out, flag);
    retry_add_word(out, value);
    if (run->command.program_arguments.count > 0)
        text_add(out, " --");
    for (size_t i = 0; i < run->command.program_arguments.count; i++)
        retry_add_word(out, run->command.program_arguments.items[i]);
}

static void add_trace_command(Text *out, const Run *run, MinicuDim3 thread, MinicuDim3 block) {
    Text value = {.arena = out->arena};
    add_index(&value, thread);
    text_add(&value, "@");
    add_index(&value, block);
    add_command(out, run, "--trace", text_string(&value));
}

/* With one thread for each element, row by row, it is this one that should have written it. */
static void suggest_owner(Text *out, const Run *run, uint64_t index) {
    MinicuDim3 block = run->command.block;
    MinicuDim3 grid = run->command.grid;
    uint64_t width = (uint64_t)grid.x * block.x;
    uint64_t height = (uint64_t)grid.y * block.y;
    uint64_t x = index % width;
    uint64_t y = index / width % height;
    uint64_t z = index / width / height;
    if (z >= (uint64_t)grid.z * block.z) {
        text_printf(out, "; the grid has only %" PRIu64 " threads", width * height * grid.z * block.z);
        return;
    }
    text_add(out, "; to follow the thread with that index:");
    add_trace_command(out, run, (MinicuDim3){(uint32_t)(x % block.x), (uint32_t)(y % block.y), (uint32_t)(z % block.z)},
                      (MinicuDim3){(uint32_t)(x / block.x), (uint32_t)(y / block.y), (uint32_t)(z / block.z)});
}

static void name_writer(Text *out, const Run *run, const char *path, const MinicuStep *write) {
    text_printf(out, "\n%s was last written by ", path);
    if (write->kernel)
        history_add_thread(out, write);
    else
        text_add(out, write->note ? write->note : "the host");
    if (write->kernel && run->command.goal == GOAL_PROGRAM)
        text_printf(out, " in kernel '%s', launch %" PRIu64, write->kernel, write->launch);
    if (write->place.line > 0)
        text_printf(out, ", at %s:%u", write->place.file, write->place.line);
    if (write->kernel && !minicu_options(run->context)->trace) {
        text_add(out, "; to follow that thread:");
        add_trace_command(out, run, write->thread, write->block);
    }
}

const char *blame_wrong_element(Run *run, const Session *session, const Buffer *buffer, uint64_t index) {
    Text out = {.arena = &run->arena};
    const char *path = path_of(&run->arena, buffer, index);
    MinicuContext *context = minicu_create();
    const MinicuHistory *history = context ? watch_again(run, session, context, path) : NULL;
    const MinicuStep *write = history ? history->last_write : NULL;
    if (!history) {
        text_printf(&out, "\nto see which thread wrote %s:", path);
        add_command(&out, run, "--watch", path);
    } else if (!write) {
        text_printf(&out, "\nno thread wrote %s", path);
        if (!minicu_options(run->context)->trace)
            suggest_owner(&out, run, index);
    } else {
        name_writer(&out, run, path, write);
    }
    minicu_destroy(context);
    return text_string(&out);
}

const char *blame_recorded_element(Run *run, const Recording *recording, const Buffer *buffer, uint64_t index) {
    Text out = {.arena = &run->arena};
    const char *path = path_of(&run->arena, buffer, index);
    const RecordingHead *head = recording->head;
    const RecordedWrite *write = &recording->writes[index * buffer->contents.layout->size / head->element_size];
    if (write->source == 0 || write->source > recording->source_count) {
        text_printf(&out, "\nno thread wrote %s", path);
        if (head->first_launch > 1)
            text_printf(&out, " from launch %" PRIu64 " on, which gave the buffer that name", head->first_launch);
        return text_string(&out);
    }
    const RecordedSource *source = &recording->sources[write->source - 1];
    const char *function = arena_printf(&run->arena, "%.*s", RECORDED_NAME_SIZE, source->function);
    const MinicuStep step = {
        .launch = write->launch,
        .kernel = write->launch ? function : NULL,
        .note = function,
        .thread = {write->thread_x, write->thread_y, write->thread_z},
        .block = {write->block_x, write->block_y, write->block_z},
        .place = {.file = arena_printf(&run->arena, "%.*s", RECORDED_PATH_SIZE, source->file),
                  .line = (uint32_t)source->line},
    };
    name_writer(&out, run, path, &step);
    return text_string(&out);
}
