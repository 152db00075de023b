/* A context's life, its errors, and the limits on a whole run: time, steps and output. */
#include "runtime/core/context.h"

#include "support/stopwatch.h"

#include <stdio.h>
#include <stdlib.h>

static const double SECONDS_BETWEEN_PROGRESS = 0.25;

const char *minicu_version(void) {
    return MINICU_VERSION;
}

const char *minicu_status_name(MinicuStatus status) {
    switch (status) {
    case MINICU_OK: return "ok";
    case MINICU_ERROR_ARGUMENT: return "invalid argument";
    case MINICU_ERROR_NO_DEVICE: return "no such device";
    case MINICU_ERROR_NOT_FOUND: return "not found";
    case MINICU_ERROR_OUT_OF_MEMORY: return "out of memory";
    case MINICU_ERROR_LAUNCH_SIZE: return "launch too large";
    case MINICU_ERROR_DRIVER: return "driver error";
    case MINICU_ERROR_BAD_PTX: return "malformed PTX";
    case MINICU_ERROR_UNSUPPORTED: return "not supported";
    case MINICU_ERROR_FAULT: return "kernel fault";
    case MINICU_ERROR_LIMIT: return "past a limit";
    case MINICU_ERROR_TIMEOUT: return "timeout";
    case MINICU_ERROR_INTERRUPTED: return "interrupted";
    case MINICU_ERROR_INTERNAL: return "internal error";
    }
    return "unknown status";
}

MinicuContext *minicu_create(void) {
    MinicuContext *context = calloc(1, sizeof *context);
    if (!context)
        return NULL;
    pthread_mutex_init(&context->lock, NULL);
    pthread_mutex_init(&context->journal.lock, NULL);
    options_set_defaults(&context->options);
    context->start_time = stopwatch_seconds_now();
    return context;
}

void minicu_destroy(MinicuContext *context) {
    if (!context)
        return;
    devices_close(context);
    arena_release(&context->arena);
    arena_release(&context->journal.arena);
    pthread_mutex_destroy(&context->lock);
    pthread_mutex_destroy(&context->journal.lock);
    free(context);
}

void context_lock(MinicuContext *context) {
    pthread_mutex_lock(&context->lock);
}

MinicuStatus context_unlock(MinicuContext *context, MinicuStatus status) {
    pthread_mutex_unlock(&context->lock);
    return status;
}

/* ---- Errors ---- */

MinicuStatus context_fail(MinicuContext *context, MinicuStatus status, const char *format, ...) {
    char message[MAX_MESSAGE_SIZE]; // apart from the journal's, which an argument may quote
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    Journal *journal = &context->journal;
    pthread_mutex_lock(&journal->lock);
    snprintf(journal->message, sizeof journal->message, "%s", message);
    journal->driver_error = 0;
    pthread_mutex_unlock(&journal->lock);
    return status;
}

void context_set_driver_error(MinicuContext *context, int code) {
    pthread_mutex_lock(&context->journal.lock);
    context->journal.driver_error = code;
    pthread_mutex_unlock(&context->journal.lock);
}

const char *minicu_error_message(const MinicuContext *context) {
    return context->journal.message;
}

int minicu_driver_error(const MinicuContext *context) {
    return context->journal.driver_error;
}

/* ---- Output and progress ---- */

void minicu_on_output(MinicuContext *context, MinicuOutputHandler *handler, void *user) {
    context_lock(context);
    context->on_output = handler;
    context->output_user = user;
    context_unlock(context, MINICU_OK);
}

void minicu_on_progress(MinicuContext *context, MinicuProgressHandler *handler, void *user) {
    context_lock(context);
    context->on_progress = handler;
    context->progress_user = user;
    context_unlock(context, MINICU_OK);
}

bool context_output(MinicuContext *context, const char *text, size_t length) {
    Journal *journal = &context->journal;
    pthread_mutex_lock(&journal->lock);
    uint64_t room = context->options.max_output - journal->output_size;
    size_t taken = length < room ? length : (size_t)room;
    journal->output_size += taken;
    if (context->on_output && taken > 0)
        context->on_output(context->output_user, text, taken);
    pthread_mutex_unlock(&journal->lock);
    return taken == length;
}

void context_progress(MinicuContext *context, uint64_t blocks_done, uint64_t blocks) {
    Journal *journal = &context->journal;
    bool is_over = blocks_done == blocks;
    if (!context->on_progress || (!is_over && pthread_mutex_trylock(&journal->lock) != 0))
        return;
    if (is_over)
        pthread_mutex_lock(&journal->lock);
    double now = stopwatch_seconds_now();
    if (is_over ? journal->has_told_progress : now - journal->progress_time >= SECONDS_BETWEEN_PROGRESS) {
        journal->progress_time = now;
        journal->has_told_progress = !is_over;
        context->on_progress(context->progress_user, blocks_done, blocks);
    }
    pthread_mutex_unlock(&journal->lock);
}

/* ---- Stopping ---- */

void minicu_interrupt(MinicuContext *context) {
    atomic_store(&context->is_interrupted, true);
}

double minicu_seconds_left(const MinicuContext *context) {
    double left = context->options.timeout - (stopwatch_seconds_now() - context->start_time);
    return left > 0 ? left : 0;
}

MinicuStatus context_should_stop(const MinicuContext *context) {
    if (atomic_load_explicit(&context->is_interrupted, memory_order_relaxed))
        return MINICU_ERROR_INTERRUPTED;
    if (context->options.timeout > 0 && minicu_seconds_left(context) == 0)
        return MINICU_ERROR_TIMEOUT;
    return MINICU_OK;
}

MinicuStatus minicu_should_stop(const MinicuContext *context) {
    return context_should_stop(context);
}

uint64_t context_steps_left(const MinicuContext *context) {
    uint64_t limit = context->options.max_steps, spent = atomic_load(&context->steps);
    if (limit == 0)
        return UINT64_MAX;
    return spent < limit ? limit - spent : 0;
}

void context_spend_steps(MinicuContext *context, uint64_t steps) {
    atomic_fetch_add(&context->steps, steps);
}
