/* Finding a command that works where a default did not, by short trials on the CPU device. */
#include "driver/minicurun/launch/retry.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TRIALS = 32, SMALL_MULTIPLE = 4 };
static const char TRIAL_SECONDS[] = "0.5", TRIAL_MEMORY[] = "1G";

static const MinicuFinding *first_overrun(MinicuContext *context) {
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++)
        if (finding->kind == MINICU_FINDING_OUT_OF_BOUNDS && finding->severity == MINICU_SEVERITY_ERROR)
            return finding;
    return NULL;
}

/* The default buffer that the access ran off the end of, or NULL. No size mends an access before the start. */
static Buffer *default_missed(const Session *session, const MinicuFinding *overrun) {
    Buffer *buffer = overrun ? session_buffer_at(session, overrun->missed_allocation) : NULL;
    return buffer && buffer->is_default && overrun->missed_offset >= 0 ? buffer : NULL;
}

/* The next size to try, past `missed`. Small multiples of `unit` are tried in turn, since three channels a pixel must
 * not become four. After them the size at least doubles, so that few trials are needed. */
static uint64_t grown(uint64_t size, uint64_t unit, uint64_t missed) {
    uint64_t least = size < SMALL_MULTIPLE * unit ? size + unit : 2 * size;
    return missed < least ? least : (missed / unit + 1) * unit;
}

static void grow(const Arguments *arguments, Buffer *buffer, int64_t missed_offset) {
    Contents *contents = &buffer->contents;
    Shape threads = arguments_launch_shape(arguments);
    uint64_t unit = shape_count(&threads), missed = (uint64_t)missed_offset / contents->layout->size;
    uint64_t count = grown(contents_count(contents), unit, missed);
    bool is_image = threads.rank == 2 && count <= SMALL_MULTIPLE * unit && contents->layout->leaf_count == 1;
    contents->shape = is_image ? (Shape){.rank = 3, .sides = {threads.sides[0], threads.sides[1], count / unit}}
                               : shape_of_line(count);
}

static uint64_t guess_shared(const Arguments *arguments) {
    return sizeof(float) * arguments->block.x * arguments->block.y * arguments->block.z;
}

bool retry_prepare(const Run *run, Session *trial, const Arguments *arguments, uint64_t shared) {
    return minicu_device_open(trial->context, MINICU_DEVICE_CPU, 0, &trial->device) == MINICU_OK &&
           minicu_module_load(trial->device, run->ptx_name, run->ptx, run->ptx_size, &trial->module) == MINICU_OK &&
           minicu_find_kernel(trial->module, arguments->kernel->name, &trial->kernel) == MINICU_OK &&
           session_place(trial, arguments, shared) == MINICU_OK;
}

/* Launches in a context of its own, and grows what proves too small. True if something did. */
static bool grow_by_trial(Run *run, MinicuContext *context, const Arguments *arguments, uint64_t *shared) {
    Session trial = {.arena = &run->arena, .context = context};
    if (minicu_set_option(context, "timeout", TRIAL_SECONDS) != MINICU_OK ||
        minicu_set_option(context, "max-memory", TRIAL_MEMORY) != MINICU_OK ||
        !retry_prepare(run, &trial, arguments, *shared) ||
        minicu_run(trial.kernel, &trial.launch, NULL) != MINICU_ERROR_FAULT)
        return false;
    const MinicuFinding *overrun = first_overrun(context);
    Buffer *buffer = default_missed(&trial, overrun);
    if (buffer)
        grow(arguments, buffer, overrun->missed_offset);
    if (buffer || !overrun || !overrun->missed_dynamic_shared || overrun->missed_offset < 0 || run->command.has_shared)
        return buffer != NULL;
    *shared = grown(*shared, guess_shared(arguments), (uint64_t)overrun->missed_offset);
    return true;
}

/* False if no trial found anything too small. */
static bool grow_until_it_works(Run *run, const Arguments *arguments, uint64_t *shared) {
    int trials = 0;
    for (bool has_grown = true; has_grown && trials < MAX_TRIALS; trials += has_grown) {
        MinicuContext *context = minicu_create();
        has_grown =
            context && minicu_should_stop(run->context) == MINICU_OK && grow_by_trial(run, context, arguments, shared);
        minicu_destroy(context);
    }
    return trials > 0;
}

void retry_add_word(Text *out, const char *word) {
    text_printf(out, " %s", text_quote_for_shell(out->arena, word));
}

void retry_add_command(Text *out, const Run *run) {
    for (size_t i = 0; i < run->command.words.count; i++)
        retry_add_word(out, run->command.words.items[i]);
}

static bool suggest(Run *run, const Arguments *arguments, uint64_t shared, const char *reason) {
    Text command = {.arena = &run->arena};
    retry_add_command(&command, run);
    if (shared || run->command.has_shared)
        text_printf(&command, " --shared %" PRIu64, shared);
    for (size_t i = 0; i < arguments->kernel->parameter_count; i++) {
        const Slot *slot = arguments->slots.items[i];
        if (slot->text)
            continue;
        retry_add_word(&command, "--arg");
        retry_add_word(&command,
                       arena_printf(&run->arena, "%s=%s", slot->name, arguments_spell_default(arguments, slot)));
    }
    return run_fail(run, REPORT_ENVIRONMENT, "%s; try:\n  minicurun%s", reason, text_string(&command));
}

bool retry_blames_default(Run *run, const Session *session) {
    const MinicuFinding *overrun = first_overrun(run->context);
    Buffer *buffer = default_missed(session, overrun);
    uint64_t shared = run->command.shared;
    const char *reason = "a default buffer is too small for this kernel";
    if (buffer) {
        reason = arena_printf(
            &run->arena, "the default for '%s', of one element a thread, is too small for this kernel", buffer->name);
        grow(session->arguments, buffer, overrun->missed_offset);
        grow_until_it_works(run, session->arguments, &shared);
    } else {
        // A GPU does not say what an illegal address missed, but a trial may.
        bool is_on_gpu = minicu_device_info(session->device)->kind == MINICU_DEVICE_GPU;
        if (!overrun || !is_on_gpu || overrun->missed_allocation ||
            !grow_until_it_works(run, session->arguments, &shared))
            return false;
    }
    suggest(run, session->arguments, shared, reason);
    return true;
}

void retry_mention_guesses(Run *run, const Session *session) {
    const MinicuFinding *overrun = first_overrun(run->context);
    if (!overrun || overrun->missed_offset < 0 || !session_buffer_at(session, overrun->missed_allocation))
        return;
    const Arguments *arguments = session->arguments;
    for (size_t i = 0; i < arguments->kernel->parameter_count; i++) {
        const Slot *slot = arguments->slots.items[i];
        if (!slot->text && slot->type->kind >= MINICU_TYPE_I16 && slot->type->kind <= MINICU_TYPE_U64)
            run_say(run, "note: %s=%s is only a default; if it is a size, give it with --arg", slot->name,
                    arguments_spell_default(arguments, slot));
    }
}

bool retry_asks_for_shared(Run *run, const Arguments *arguments) {
    uint64_t shared = guess_shared(arguments);
    grow_until_it_works(run, arguments, &shared);
    return suggest(run, arguments, shared,
                   arena_printf(&run->arena,
                                "'%s' uses dynamic shared memory (extern __shared__), whose size --shared must give",
                                arguments->kernel->source_name));
}
