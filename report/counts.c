/* The profile's columns, and its sentences on a whole kernel. */
#include "report/counts.h"

#include <inttypes.h>
#include <string.h>

#define AT(member) offsetof(MinicuCounts, member)

const Column counts_columns[] = {
    {"instructions", "warp", "instrs", AT(instructions)},
    {"active_lanes", "warp", "lanes", AT(active_lanes)},
    {"branches", "branches", "all", AT(branches)},
    {"divergent_branches", "branches", "divergent", AT(divergent_branches)},
    {"global_requests", "global", "requests", AT(traffic[MINICU_TRAFFIC_GLOBAL].requests)},
    {"global_sectors", "global", "sectors", AT(traffic[MINICU_TRAFFIC_GLOBAL].transactions)},
    {"global_ideal_sectors", "global", "ideal", AT(traffic[MINICU_TRAFFIC_GLOBAL].ideal_transactions)},
    {"shared_requests", "shared", "requests", AT(traffic[MINICU_TRAFFIC_SHARED].requests)},
    {"shared_wavefronts", "shared", "wavefronts", AT(traffic[MINICU_TRAFFIC_SHARED].transactions)},
    {"shared_ideal_wavefronts", "shared", "ideal", AT(traffic[MINICU_TRAFFIC_SHARED].ideal_transactions)},
    {"constant_requests", "constant", "requests", AT(traffic[MINICU_TRAFFIC_CONSTANT].requests)},
    {"constant_addresses", "constant", "addresses", AT(traffic[MINICU_TRAFFIC_CONSTANT].transactions)},
    {"texture_requests", "texture", "requests", AT(traffic[MINICU_TRAFFIC_TEXTURE].requests)},
    {"texture_fetches", "texture", "fetches", AT(traffic[MINICU_TRAFFIC_TEXTURE].transactions)},
    {"local_requests", "local", "requests", AT(traffic[MINICU_TRAFFIC_LOCAL].requests)},
    {"local_sectors", "local", "sectors", AT(traffic[MINICU_TRAFFIC_LOCAL].transactions)},
    {"atomics", "atomics", "all", AT(atomics)},
    {"contended_atomics", "atomics", "contended", AT(contended_atomics)},
    [FIRST_CACHE_COLUMN] = {"l1_hits", "L1", "hits", AT(l1_hits)},
    {"l1_misses", "L1", "misses", AT(l1_misses)},
    {"l2_hits", "L2", "hits", AT(l2_hits)},
    {"l2_misses", "L2", "misses", AT(l2_misses)},
    {"dram_bytes_read", "DRAM bytes", "read", AT(dram_bytes_read)},
    {"dram_bytes_written", "DRAM bytes", "written", AT(dram_bytes_written)},
};
_Static_assert(COUNT_OF(counts_columns) == COLUMN_COUNT, "a row for each column");

uint64_t counts_value(const MinicuCounts *counts, const Column *column) {
    uint64_t value;
    memcpy(&value, (const char *)counts + column->offset, sizeof value);
    return value;
}

bool counts_is_shown(const MinicuCounts *total, const Column *column) {
    for (const Column *other = counts_columns; other < counts_columns + COLUMN_COUNT; other++) {
        if (strcmp(other->group, column->group) == 0 && counts_value(total, other) > 0)
            return true;
    }
    return false;
}

void counts_add_clipped(Text *out, const char *string, size_t limit) {
    size_t length = 0;
    for (; string[length] && string[length] != '\n'; length++) {
        unsigned char byte = (unsigned char)string[length];
        if (length >= limit && (byte & 0xc0) != 0x80) {
            text_add(out, "...");
            return;
        }
        if (byte == '\t')
            text_add(out, "    ");
        else
            text_add_bytes(out, byte < ' ' || byte == 0x7f ? "?" : &string[length], 1);
    }
}

/* Not by %f, which obeys the locale of the program that we live in. */
static const char *quotient(Arena *arena, uint64_t dividend, uint64_t divisor, int decimals) {
    uint64_t scale = decimals == 1 ? 10 : 100;
    uint64_t scaled = divisor ? (uint64_t)((double)dividend * (double)scale / (double)divisor + 0.5) : 0;
    return arena_printf(arena, "%" PRIu64 ".%0*" PRIu64, scaled / scale, decimals, scaled % scale);
}

const char *counts_cell(Arena *arena, const MinicuCounts *counts, const Column *column) {
    if (!counts_is_shown(counts, column))
        return "";
    if (column->offset == AT(active_lanes))
        return quotient(arena, counts->active_lanes, counts->instructions, 1);
    return arena_printf(arena, "%" PRIu64, counts_value(counts, column));
}

const char *counts_memory_name(MinicuTrafficKind memory) {
    switch (memory) {
    case MINICU_TRAFFIC_GLOBAL: return "global";
    case MINICU_TRAFFIC_SHARED: return "shared";
    case MINICU_TRAFFIC_CONSTANT: return "constant";
    case MINICU_TRAFFIC_TEXTURE: return "texture";
    case MINICU_TRAFFIC_LOCAL: return "local";
    case MINICU_TRAFFIC_COUNT: break;
    }
    UNREACHABLE();
}

const char *counts_transaction_name(MinicuTrafficKind memory) {
    switch (memory) {
    case MINICU_TRAFFIC_GLOBAL: return "sectors";
    case MINICU_TRAFFIC_SHARED: return "wavefronts";
    case MINICU_TRAFFIC_CONSTANT: return "addresses";
    case MINICU_TRAFFIC_TEXTURE: return "fetches";
    case MINICU_TRAFFIC_LOCAL: return "sectors";
    case MINICU_TRAFFIC_COUNT: break;
    }
    UNREACHABLE();
}

static const char *limit_name(MinicuOccupancyLimit limit) {
    switch (limit) {
    case MINICU_LIMIT_THREADS: return "threads";
    case MINICU_LIMIT_BLOCKS: return "blocks";
    case MINICU_LIMIT_SHARED: return "shared memory";
    case MINICU_LIMIT_REGISTERS: return "registers";
    }
    UNREACHABLE();
}

static uint64_t volume(MinicuDim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

bool counts_spread(const MinicuKernelProfile *kernel, const MinicuOptions *options, Spread *spread) {
    if (!options->estimate && !(options->gpu_model && minicu_gpu_model_find(options->gpu_model)))
        return false;
    const MinicuGpuModel *model = minicu_gpu_model_chosen(options);
    *spread = (Spread){model, .threads = (uint32_t)volume(kernel->block), .registers = (uint32_t)kernel->registers,
                       .are_registers_estimated = options->registers == 0, .blocks = volume(kernel->grid)};
    spread->occupancy = minicu_occupancy(model, spread->threads, kernel->shared_bytes, spread->registers);
    spread->limit = limit_name(spread->occupancy.limit);
    spread->most_per_sm = divide_up(spread->blocks, model->sm_count);
    uint64_t room = spread->occupancy.blocks_per_sm;
    if (room > 0) {
        spread->waves = divide_up(spread->most_per_sm, room);
        spread->active_warps = (uint32_t)((spread->most_per_sm < room ? spread->most_per_sm : room) *
                                          divide_up(spread->threads, MINICU_WARP_SIZE));
    }
    return true;
}

/* Adds "1 block" or "2 blocks". */
static void add_count(Text *text, uint64_t count, const char *noun) {
    text_printf(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static unsigned percent(uint64_t part, uint64_t whole) {
    return (unsigned)((part * 100 + whole / 2) / whole);
}

static void add_misfit(Text *text, const MinicuKernelProfile *kernel, const Spread *spread) {
    const MinicuGpuModel *model = spread->model;
    text_printf(text, "the %s cannot launch it: ", model->name);
    if (spread->occupancy.limit == MINICU_LIMIT_THREADS)
        text_printf(text, "a block has %u threads, and may have %u\n", spread->threads, model->threads_per_block);
    else if (spread->occupancy.limit == MINICU_LIMIT_SHARED)
        text_printf(text, "a block has %" PRIu64 " bytes of shared memory, and may have %u\n", kernel->shared_bytes,
                    model->shared_per_block);
    else
        text_printf(text, "%u threads have %u registers each, where a thread may have %u and a block %u\n",
                    spread->threads, spread->registers, model->registers_per_thread, model->registers_per_sm);
}

static void add_spread(Text *text, const Spread *spread) {
    const MinicuGpuModel *model = spread->model;
    const MinicuOccupancy *occupancy = &spread->occupancy;
    text_printf(text, "on the %s's %u SMs, ", model->name, model->sm_count);
    add_count(text, spread->blocks, "block");
    text_add(text, " of ");
    add_count(text, spread->threads, "thread");
    if (spread->blocks < model->sm_count) {
        text_add(text, spread->blocks == 1 ? " leaves " : " leave ");
        add_count(text, model->sm_count - spread->blocks, "SM");
        text_add(text, " idle\n");
    } else if (spread->blocks % model->sm_count == 0) {
        text_printf(text, " are %" PRIu64 " for each SM\n", spread->most_per_sm);
    } else {
        text_printf(text, " are %" PRIu64 " or %" PRIu64 " for each SM\n", spread->most_per_sm - 1,
                    spread->most_per_sm);
    }

    text_printf(text, "occupancy %u%%: an SM has room for ",
                percent(occupancy->warps_per_sm, occupancy->max_warps_per_sm));
    add_count(text, occupancy->blocks_per_sm, "block");
    text_printf(text, ", or %u of its %u warps, limited by %s", occupancy->warps_per_sm, occupancy->max_warps_per_sm,
                occupancy->limit == MINICU_LIMIT_BLOCKS ? "the number of blocks" : spread->limit);
    if (spread->active_warps < occupancy->warps_per_sm)
        text_printf(text, "; this grid fills only %u (%u%%)", spread->active_warps,
                    percent(spread->active_warps, occupancy->max_warps_per_sm));
    text_add(text, "\n");

    uint64_t wave = (uint64_t)occupancy->blocks_per_sm * model->sm_count;
    add_count(text, spread->waves, "wave");
    text_printf(text, " of up to %" PRIu64 " blocks, %s %u%% full\n", wave,
                spread->waves == 1 ? "which is" : "the last",
                percent(spread->blocks - (spread->waves - 1) * wave, wave));
    if (spread->are_registers_estimated)
        text_printf(text, "a thread needs about %u registers; --registers N gives the true number, from `ptxas -v`\n",
                    spread->registers);
}

static void add_arithmetic(Text *text, const MinicuCounts *counts) {
    const MinicuTraffic *global = &counts->traffic[MINICU_TRAFFIC_GLOBAL];
    uint64_t bytes = global->bytes_read + global->bytes_written;
    add_count(text, counts->instructions, "warp instruction");
    text_printf(text, " with %s of %d lanes active; ",
                quotient(text->arena, counts->active_lanes, counts->instructions, 1), MINICU_WARP_SIZE);
    add_count(text, counts->flops, "flop");
    if (bytes > 0)
        text_printf(text, ", or %s per byte of global memory", quotient(text->arena, counts->flops, bytes, 2));
    text_add(text, "\n");
}

const char *counts_summary(Arena *arena, const MinicuKernelProfile *kernel, const MinicuOptions *options) {
    Text text = {.arena = arena};
    if (kernel->launches > 1)
        text_printf(&text, "%" PRIu64 " launches, the largest with ", kernel->launches);
    else
        text_add(&text, "1 launch with ");
    text_printf(&text, "grid (%u,%u,%u), block (%u,%u,%u) and %" PRIu64 " bytes of shared memory\n", kernel->grid.x,
                kernel->grid.y, kernel->grid.z, kernel->block.x, kernel->block.y, kernel->block.z,
                kernel->shared_bytes);
    add_arithmetic(&text, &kernel->counts);

    Spread spread;
    if (counts_spread(kernel, options, &spread)) {
        if (spread.waves == 0)
            add_misfit(&text, kernel, &spread);
        else
            add_spread(&text, &spread);
    } else {
        text_add(&text, "--estimate adds the caches' hits and misses, occupancy, and a GPU's time\n");
    }
    return text_string(&text);
}

size_t counts_rank_advice(const MinicuKernelProfile *kernel, RankedAdvice ranked[MAX_RANKED_ADVICE]) {
    size_t count = 0;
    for (const MinicuLineProfile *line = kernel->lines; line < kernel->lines + kernel->line_count; line++)
        for (const MinicuAdvice *advice = line->advice; advice < line->advice + line->advice_count; advice++) {
            size_t at = count;
            while (at > 0 && ranked[at - 1].advice->waste < advice->waste)
                at--;
            if (at == MAX_RANKED_ADVICE)
                continue;
            count += count < MAX_RANKED_ADVICE;
            memmove(&ranked[at + 1], &ranked[at], (count - 1 - at) * sizeof *ranked);
            ranked[at] = (RankedAdvice){line, advice};
        }
    return count;
}
