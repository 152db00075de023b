/* Counts the elements of a copy that have no written byte. One that has some may only be a struct with padding. */
#include "simulator/check/unwritten.h"

#include "simulator/check/buffer.h"

#include <inttypes.h>

enum { WORD_BITS = 32 };

typedef struct Census {
    uint64_t element_size;
    uint64_t elements, unwritten;
    uint64_t first; // the offset of the first unwritten one
} Census;

static bool has_written_byte(const uint32_t *written, uint64_t start, uint64_t end) {
    for (uint64_t at = start; at < end; at++)
        if (written[at / WORD_BITS] >> at % WORD_BITS & 1)
            return true;
    return false;
}

static void count_row(Census *census, const uint32_t *written, uint64_t start, uint64_t end) {
    for (uint64_t at = start; at + census->element_size <= end; at += census->element_size) {
        census->elements++;
        if (!has_written_byte(written, at, at + census->element_size) && census->unwritten++ == 0)
            census->first = at;
    }
}

/* Adds 1000 as "1,000". */
static void add_count(Text *out, uint64_t count) {
    if (count < 1000) {
        text_printf(out, "%" PRIu64, count);
        return;
    }
    add_count(out, count / 1000);
    text_printf(out, ",%03" PRIu64, count % 1000);
}

static const char *word(Text *message, const Allocation *source, const Census *census) {
    const struct AllocationShadow *shadow = source->shadow;
    add_count(message, census->unwritten);
    text_add(message, " of ");
    add_count(message, census->elements);
    text_printf(message, " %s of ", buffer_element_size(source) ? "elements" : "bytes");
    buffer_describe(message, source);
    text_printf(message, " %s never written", census->unwritten == 1 ? "was" : "were");

    if (!shadow->kernel)
        return "no kernel has touched this buffer: is it the one that the kernel was given, and did the launch "
               "succeed?";
    uint64_t written = census->elements - census->unwritten;
    if (written > 0 && shadow->thread_count >= written && shadow->thread_count < census->elements) {
        text_add(message, "; the grid has ");
        add_count(message, shadow->thread_count);
        text_add(message, " threads");
        return "round the number of blocks up, as in (n + threads - 1) / threads, or let each thread loop over the "
               "grid";
    }
    text_add(message, "; the first is ");
    buffer_describe_element(message, source, census->first);
    return "the host gets garbage there: check the kernel's indices and conditions, copy only what it wrote, or clear "
           "the buffer with cudaMemset first";
}

/* A kernel that was stopped, or a race, leaves gaps that are no mistake of their own. */
static bool has_earlier_cause(MinicuContext *context) {
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++)
        if (finding->severity == MINICU_SEVERITY_ERROR)
            return true;
    return false;
}

void unwritten_check_copy(MinicuContext *context, const Operation *copy) {
    const DeviceTransfer *transfer = copy->transfer;
    const Allocation *source = transfer->from.allocation;
    const Allocation *target = transfer->to.allocation;
    bool is_to_host = !target || target->kind != MINICU_MEMORY_DEVICE;
    // A caller that gives no name, as minicurun does not, reads a buffer piece by piece to show it.
    if (!copy->function || !is_to_host || !source || !source->shadow || !source->shadow->written)
        return;

    Census census = {.element_size = buffer_element_size(source)};
    if (census.element_size == 0 && source->shadow->kernel)
        return; // with no type, padding cannot be told from a gap
    if (census.element_size == 0)
        census.element_size = 1;
    for (uint64_t row = 0; row < transfer->rows; row++) {
        uint64_t start = transfer->from.address - source->address + row * transfer->from.pitch;
        count_row(&census, source->shadow->written, start, start + transfer->size);
    }
    if (census.unwritten == 0 || has_earlier_cause(context))
        return;

    Arena scratch = {0};
    Text message = {.arena = &scratch};
    MinicuFinding finding = {.kind = MINICU_FINDING_UNINITIALIZED,
                             .severity = MINICU_SEVERITY_WARNING,
                             .kernel = source->shadow->kernel,
                             .place = copy->place};
    finding.help = word(&message, source, &census);
    finding.message = text_string(&message);
    context_report(context, &finding);
    arena_release(&scratch);
}
