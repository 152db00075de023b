/* L2 as lists of lines, from the most recently used to the least. */
#include "simulator/timing/l2.h"

#include "support/map.h"

#include <stdlib.h>

enum {
    LINES_PER_KIB = 1024 / LINE_BYTES,
    WATCHED_LINES = 512, // a buffer is sampled more thinly while it has at least twice as many,
    LARGEST_SHIFT = 6,   // down to one line in 64
    /* A real cache does not go from all hits to all misses at one size, since lines fall unevenly into its sets. So
     * these parts differ in size, by up to this much each way. */
    PARTS = 8,
    SPREAD_PERCENT = 18,
};

struct L2Line {
    L2Line *newer, *older;
    Buffer *buffer; // NULL while it is not in the cache
    Sectors present;
    Words written;    // in the launch that brought it in
    uint32_t site;    // that wrote them
    uint32_t launch;  // that brought it in
    uint32_t counted; // the last launch whose footprint it was counted in
    bool is_copied;   // it is here because of a copy or a fill
};

typedef struct {
    L2Line ends; // the list is a ring, in which this is older than the oldest and newer than the newest
    uint64_t lines, capacity;
} Part;

struct L2Cache {
    Arena *arena;
    Part parts[PARTS];
    Map buffers; // by the address of their Allocation
    uint64_t next_line;
    uint64_t live_lines;
    uint32_t launch;
    L2Misses *misses; // by site, during a launch
    bool overflows;   // the launch touches more than the cache holds
};

/* ---- Buffers ---- */

L2Cache *l2_create(Arena *arena, uint64_t capacity) {
    L2Cache *cache = arena_alloc(arena, sizeof *cache);
    cache->arena = arena;
    cache->next_line = LINES_PER_KIB; // to L1, line 0 is an empty way
    for (uint64_t i = 0; i < PARTS; i++) {
        Part *part = &cache->parts[i];
        uint64_t percent = 100 - SPREAD_PERCENT + i * 2 * SPREAD_PERCENT / (PARTS - 1);
        part->capacity = capacity / LINE_BYTES / PARTS * percent / 100;
        part->ends.newer = &part->ends;
        part->ends.older = &part->ends;
    }
    return cache;
}

void l2_destroy(L2Cache *cache) {
    for (size_t i = 0; i < cache->buffers.capacity; i++) {
        const Buffer *buffer = cache->buffers.entries[i].value;
        if (buffer)
            free(buffer->lines);
    }
}

Buffer *l2_buffer(const L2Cache *cache, const Allocation *allocation) {
    return map_get_bytes(&cache->buffers, (const char *)&allocation, sizeof(const Allocation *));
}

void l2_allocate(L2Cache *cache, const Allocation *allocation) {
    Buffer *buffer = l2_buffer(cache, allocation); // the runtime uses the record of a freed allocation again
    if (!buffer) {
        buffer = arena_alloc(cache->arena, sizeof *buffer);
        buffer->allocation = allocation;
        map_put_bytes(cache->arena, &cache->buffers, (const char *)&buffer->allocation, sizeof(const Allocation *),
                      buffer);
    }
    uint64_t lines = (allocation->size + LINE_BYTES - 1) / LINE_BYTES;
    buffer->shift = 0;
    while (buffer->shift < LARGEST_SHIFT && lines >> buffer->shift >= 2 * (uint64_t)WATCHED_LINES)
        buffer->shift++;
    buffer->watched_count = (lines + (UINT64_C(1) << buffer->shift) - 1) >> buffer->shift;
    buffer->lines = calloc(buffer->watched_count + 1, sizeof *buffer->lines);
    if (!buffer->lines)
        abort(); // as an arena does

    buffer->is_launch_queue = false;
    buffer->is_on_host = allocation->kind == MINICU_MEMORY_MANAGED;
    buffer->first_line = cache->next_line;
    cache->next_line += align_up(lines + 1, LINES_PER_KIB);
    cache->live_lines += buffer->watched_count << buffer->shift;
}

bool l2_holds_everything(const L2Cache *cache) {
    return cache->live_lines < cache->parts[0].capacity * PARTS;
}

/* ---- The cache ---- */

static uint64_t weight_of(const Buffer *buffer) {
    return UINT64_C(1) << buffer->shift;
}

static uint64_t number_of(const Buffer *buffer, const L2Line *line) {
    return buffer->first_line + (uint64_t)(line - buffer->lines);
}

static Part *part_of(L2Cache *cache, const Buffer *buffer, const L2Line *line) {
    return &cache->parts[number_of(buffer, line) % PARTS];
}

static void unlink_line(L2Line *line) {
    line->newer->older = line->older;
    line->older->newer = line->newer;
}

static void set_present(L2Line *line, Sectors present) {
    line->buffer->whole_count -= line->present == ALL_SECTORS;
    line->buffer->whole_count += present == ALL_SECTORS;
    line->present = present;
}

static void charge(L2Cache *cache, const Buffer *buffer, uint32_t site, Sectors sectors, bool is_write) {
    L2Misses *misses = &cache->misses[site];
    uint64_t bytes = weight_of(buffer) * sectors_count(sectors) * MINICU_SECTOR_BYTES;
    bool is_mapped = buffer->allocation->kind == MINICU_MEMORY_MAPPED;
    if (is_mapped && is_write)
        misses->host_bytes_written += bytes;
    else if (is_mapped)
        misses->host_bytes_read += bytes;
    else if (is_write)
        misses->dram_bytes_written += bytes;
    else
        misses->dram_bytes_read += bytes;
}

/* DRAM is written in whole sectors, so one that was written only in part must first be read. */
static void evict(L2Cache *cache, L2Line *line) {
    const Buffer *buffer = line->buffer;
    Sectors incomplete = sectors_touched(line->written) & (Sectors)~line->present;
    if (incomplete && cache->misses && line->launch == cache->launch) {
        charge(cache, buffer, line->site, incomplete, false);
        cache->misses[line->site].dram_lines += weight_of(buffer);
    }
    unlink_line(line);
    part_of(cache, buffer, line)->lines -= weight_of(buffer);
    set_present(line, 0);
    *line = (L2Line){0};
}

/* The host's memory is cached only within a launch. And what a copy left has yet to be written to DRAM, so a launch
 * that pushes it all out pays for that as much as it gains by the hits. */
static bool is_of_no_use(const L2Cache *cache, const L2Line *line) {
    if (line->buffer->allocation->kind == MINICU_MEMORY_MAPPED)
        return line->launch != cache->launch;
    return line->is_copied && cache->overflows;
}

/* Makes the line the most recently used, and finds room for it if it is new. */
static void use_line(L2Cache *cache, Buffer *buffer, L2Line *line) {
    Part *part = part_of(cache, buffer, line);
    if (line->buffer && (is_of_no_use(cache, line) || part->capacity == 0))
        evict(cache, line);

    if (line->buffer) {
        unlink_line(line);
    } else {
        while (part->lines > 0 && part->lines + weight_of(buffer) > part->capacity)
            evict(cache, part->ends.newer);
        part->lines += weight_of(buffer);
        *line = (L2Line){.buffer = buffer, .launch = cache->launch};
    }
    line->newer = &part->ends;
    line->older = part->ends.older;
    line->older->newer = line;
    part->ends.older = line;
}

void l2_release(L2Cache *cache, const Allocation *allocation) {
    Buffer *buffer = l2_buffer(cache, allocation);
    for (L2Line *line = buffer->lines; line < buffer->lines + buffer->watched_count; line++) {
        if (line->buffer)
            evict(cache, line);
    }
    cache->live_lines -= buffer->watched_count << buffer->shift;
    free(buffer->lines);
    buffer->lines = NULL;
}

void l2_transfer(L2Cache *cache, const DeviceSpan *span, const DeviceTransfer *transfer) {
    if (!span->allocation || span->allocation->kind == MINICU_MEMORY_MAPPED)
        return;
    Buffer *buffer = l2_buffer(cache, span->allocation);
    uint64_t start = span->address - span->allocation->address;
    uint64_t last = start + (transfer->rows - 1) * span->pitch + transfer->size - 1;
    for (uint64_t i = start / LINE_BYTES >> buffer->shift; i <= last / LINE_BYTES >> buffer->shift; i++) {
        use_line(cache, buffer, &buffer->lines[i]);
        set_present(&buffer->lines[i], ALL_SECTORS);
        buffer->lines[i].is_copied = true;
    }
}

/* DRAM is read 64 bytes at a time, so a miss also brings the sector beside it. */
static void read_line(L2Cache *cache, L2Line *line, uint32_t site, Words words) {
    enum { EVEN_SECTORS = 0x5, ODD_SECTORS = 0xa };
    Sectors missed = sectors_touched(words) & (Sectors)~line->present;
    if (!missed)
        return;
    Sectors pairs = (Sectors)(missed | (missed & EVEN_SECTORS) << 1 | (missed & ODD_SECTORS) >> 1);
    charge(cache, line->buffer, site, pairs & (Sectors)~line->present, false);
    cache->misses[site].missed_sectors += weight_of(line->buffer) * sectors_count(missed);
    cache->misses[site].dram_lines += weight_of(line->buffer);
    set_present(line, line->present | pairs);
}

/* A write reaches DRAM only when its line is pushed out, perhaps by a later launch. It is put down to the one that made
 * it, if that launch had to bring the line in: when that happens again and again, the line also goes out each time. */
static void write_line(L2Cache *cache, L2Line *line, uint32_t site, Words words) {
    Sectors dirtied = sectors_touched(words) & (Sectors)~sectors_touched(line->written);
    bool will_leave = !l2_holds_everything(cache) || line->buffer->allocation->kind == MINICU_MEMORY_MAPPED;
    if (dirtied && line->launch == cache->launch && will_leave) {
        charge(cache, line->buffer, site, dirtied, true);
        cache->misses[site].missed_sectors +=
            weight_of(line->buffer) * sectors_count(dirtied & (Sectors)~line->present);
        cache->misses[site].dram_lines += line->written ? 0 : weight_of(line->buffer);
    }
    line->written |= words;
    line->site = site;
    set_present(line, line->present | sectors_covered(line->written));
}

static bool overflows(const L2Cache *cache, const Touch *touches, size_t count) {
    uint64_t lines = 0;
    for (size_t i = 0; i < count; i++) {
        L2Line *line = &touches[i].buffer->lines[touches[i].line];
        if (line->counted != cache->launch)
            lines += weight_of(touches[i].buffer);
        line->counted = cache->launch;
    }
    return lines > cache->parts[PARTS - 1].capacity * PARTS;
}

void l2_play(L2Cache *cache, const Touch *touches, size_t count, L2Misses *misses) {
    cache->launch++;
    cache->misses = misses;
    cache->overflows = overflows(cache, touches, count);
    for (size_t i = 0; i < count; i++) {
        const Touch *touch = &touches[i];
        L2Line *line = &touch->buffer->lines[touch->line];
        use_line(cache, touch->buffer, line);
        if (touch->is_write)
            write_line(cache, line, touch->site, touch->words);
        else
            read_line(cache, line, touch->site, touch->words);
    }
    cache->misses = NULL;
    cache->overflows = false;
    cache->launch++; // what copies bring in belongs to no launch
}
