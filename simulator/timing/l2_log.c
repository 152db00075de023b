/* A launch's accesses to the lines that L2 watches, gathered in any order and then sorted by when they would happen. */
#include "simulator/timing/l2.h"

#include <stdlib.h>

/* Accesses to a line within one epoch are noted once. It lasts about as long as one trip to DRAM if the GPU is full,
 * and longer in proportion if it is not. */
enum { EPOCH_WARP_CYCLES = 1 << 22 };

struct L2Log {
    Arena *arena;
    bool never_evicts; // all buffers fit together, so that only the first touch of a line matters
    unsigned epoch_shift;
    Touch *touches; // a hash table, in which a free slot has no buffer
    size_t count, capacity;
};

L2Log *l2_log_create(const L2Cache *cache, Arena *arena, uint64_t resident_warps) {
    L2Log *log = arena_alloc(arena, sizeof *log);
    log->arena = arena;
    log->never_evicts = l2_holds_everything(cache);
    while (resident_warps << (log->epoch_shift + 1) <= EPOCH_WARP_CYCLES)
        log->epoch_shift++;
    return log;
}

bool l2_may_miss(const L2Log *log, const Buffer *buffer) {
    return !log->never_evicts || buffer->whole_count < buffer->watched_count ||
           buffer->allocation->kind == MINICU_MEMORY_MAPPED;
}

static uint64_t number_of(const Touch *touch) {
    return touch->buffer->first_line + touch->line;
}

static Touch *slot_for(const L2Log *log, const Touch *touch) {
    size_t at = scatter_bits(2 * number_of(touch) + touch->is_write + touch->epoch * UINT64_C(0x10000000001b3));
    for (;; at++) {
        Touch *slot = &log->touches[at & (log->capacity - 1)];
        if (!slot->buffer || (slot->line == touch->line && slot->buffer == touch->buffer &&
                              slot->epoch == touch->epoch && slot->is_write == touch->is_write))
            return slot;
    }
}

static void grow(L2Log *log) {
    enum { FIRST_CAPACITY = 64 };
    L2Log old = *log;
    log->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    log->touches = arena_alloc_array(log->arena, log->capacity, sizeof *log->touches);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.touches[i].buffer)
            *slot_for(log, &old.touches[i]) = old.touches[i];
    }
}

/* The result is the same in whatever order touches are added. */
static void add_touch(L2Log *log, const Touch *touch) {
    if (2 * log->count >= log->capacity)
        grow(log);
    Touch *slot = slot_for(log, touch);
    if (!slot->buffer) {
        *slot = *touch;
        log->count++;
        return;
    }
    slot->words |= touch->words;
    if (touch->time < slot->time || (touch->time == slot->time && touch->site < slot->site)) {
        slot->time = touch->time;
        slot->site = touch->site;
    }
}

/* In each run of 2^shift lines, one at random is watched: a fixed one would always miss some stride, or always hit it.
 */
static bool is_watched(const Buffer *buffer, uint64_t line) {
    uint64_t mask = (UINT64_C(1) << buffer->shift) - 1;
    return ((line ^ scatter_bits(buffer->first_line + (line >> buffer->shift))) & mask) == 0;
}

static void note_line(L2Log *log, Touch *touch, CpuAccessKind kind, uint64_t line, Words words) {
    touch->line = line >> touch->buffer->shift;
    touch->words = words;
    touch->is_write = kind == CPU_STORE;
    add_touch(log, touch);
    if (kind == CPU_ATOMIC) {
        touch->is_write = true;
        add_touch(log, touch);
    }
}

static void note_stretch(L2Log *log, Touch *touch, CpuAccessKind kind, uint64_t start, uint64_t end) {
    while (start < end) {
        uint64_t stop = align_up(start + 1, LINE_BYTES);
        if (stop > end)
            stop = end;
        if (is_watched(touch->buffer, start / LINE_BYTES))
            note_line(log, touch, kind, start / LINE_BYTES, words_at(start, stop - start));
        start = stop;
    }
}

/* Neighbouring lanes are often in one line, which is then looked at once. */
static void note_lanes(L2Log *log, Touch *touch, CpuLanes lanes, const CpuAccess *access) {
    while (lanes) {
        uint64_t line = cpu_access_offset(access, lanes_first(lanes)) / LINE_BYTES;
        CpuLanes before = lanes;
        do
            lanes_take(&lanes);
        while (lanes && cpu_access_offset(access, lanes_first(lanes)) / LINE_BYTES == line);
        if (!is_watched(touch->buffer, line))
            continue;

        Words words = 0;
        for (CpuLanes rest = before ^ lanes; rest;)
            words |= words_at(cpu_access_offset(access, lanes_take(&rest)), access->size);
        note_line(log, touch, access->kind, line, words);
    }
}

void l2_note(L2Log *log, Buffer *buffer, const CpuActor *actor, const CpuAccess *access, Extent extent, Moment moment) {
    enum { CYCLE_BITS = 40 };
    Touch touch = {.buffer = buffer, .time = (moment.wave << CYCLE_BITS) + moment.cycle, .site = actor->site};
    touch.epoch = log->never_evicts ? 0 : touch.time >> log->epoch_shift;
    // In a huge region, a distance of 32 bits may have wrapped around.
    if (extent.count == 0 || access->region->size > INT32_MAX) {
        note_lanes(log, &touch, actor->lanes, access);
        return;
    }
    for (const Stretch *stretch = extent.stretches; stretch < extent.stretches + extent.count; stretch++)
        note_stretch(log, &touch, access->kind, extent.origin + stretch->start, extent.origin + stretch->end);
}

void l2_log_merge(L2Log *log, const L2Log *other) {
    for (size_t i = 0; i < other->capacity; i++) {
        if (other->touches[i].buffer)
            add_touch(log, &other->touches[i]);
    }
}

static int compare_touches(const void *left, const void *right) {
    const Touch *a = left;
    const Touch *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (number_of(a) != number_of(b))
        return number_of(a) < number_of(b) ? -1 : 1;
    return a->is_write - b->is_write;
}

void l2_log_replay(L2Log *log, L2Cache *cache, L2Misses *misses) {
    size_t count = 0;
    for (size_t i = 0; i < log->capacity; i++) {
        if (log->touches[i].buffer)
            log->touches[count++] = log->touches[i];
    }
    if (count > 1)
        qsort(log->touches, count, sizeof *log->touches, compare_touches);
    l2_play(cache, log->touches, count, misses);
}
