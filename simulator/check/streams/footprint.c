/* Footprints as sorted arrays. Most work touches a buffer from end to end, which is one stretch. */
#include "simulator/check/streams/footprint.h"

#include <stdlib.h>
#include <string.h>

static bool reserve(Footprint *footprint, size_t count) {
    if (count <= footprint->capacity)
        return true;
    Stretch *items = realloc(footprint->items, 2 * count * sizeof *items);
    if (!items)
        return false;
    footprint->items = items;
    footprint->capacity = 2 * count;
    return true;
}

static void push(Footprint *footprint, Stretch stretch) {
    if (stretch.start < stretch.end && reserve(footprint, footprint->count + 1))
        footprint->items[footprint->count++] = stretch;
}

void footprint_append(Footprint *footprint, uint64_t start, uint64_t end) {
    if (footprint->count > 0 && footprint->items[footprint->count - 1].end == start)
        footprint->items[footprint->count - 1].end = end;
    else
        push(footprint, (Stretch){.start = start, .end = end});
}

/* The position of the first stretch that holds `offset` or lies after it. */
static size_t position_of(const Footprint *footprint, uint64_t offset) {
    size_t low = 0;
    size_t high = footprint->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (footprint->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static Stretch part_between(Stretch stretch, uint64_t start, uint64_t end) {
    stretch.start = larger(stretch.start, start);
    stretch.end = smaller(stretch.end, end);
    return stretch;
}

/* Puts `middle` in the place of the stretches from `first` to before `end`. */
static void splice(Footprint *footprint, size_t first, size_t end, const Footprint *middle) {
    size_t after = footprint->count - end;
    size_t count = first + middle->count + after;
    if (middle->count == 0 || !reserve(footprint, count))
        return;
    memmove(footprint->items + first + middle->count, footprint->items + end, after * sizeof(Stretch));
    memcpy(footprint->items + first, middle->items, middle->count * sizeof(Stretch));
    footprint->count = count;
}

void footprint_overlay(Footprint *footprint, const Footprint *newer, uint64_t time, const struct Work *work) {
    if (newer->count == 0)
        return;
    const size_t first = position_of(footprint, newer->items[0].start);
    size_t old = first;
    uint64_t merged_up_to = 0;
    Footprint merged = {0};
    for (size_t i = 0; i < newer->count; i++) {
        Stretch stretch = {newer->items[i].start, newer->items[i].end, time, work};
        for (; old < footprint->count && footprint->items[old].start < stretch.end; old++) {
            push(&merged, part_between(footprint->items[old], merged_up_to, stretch.start));
            if (footprint->items[old].end > stretch.end)
                break; // more of it follows
        }
        push(&merged, stretch);
        merged_up_to = stretch.end;
    }
    if (old < footprint->count)
        push(&merged, part_between(footprint->items[old++], merged_up_to, UINT64_MAX));
    splice(footprint, first, old, &merged);
    footprint_free(&merged);
}

Stretch footprint_overlap(const Footprint *older, uint64_t time, const Footprint *newer) {
    if (newer->count == 0)
        return (Stretch){0};
    size_t old = position_of(older, newer->items[0].start);
    size_t next = 0;
    while (old < older->count && next < newer->count) {
        const Stretch *wanted = &newer->items[next];
        Stretch common = part_between(older->items[old], wanted->start, wanted->end);
        if (common.start < common.end && common.time > time)
            return common;
        if (older->items[old].end <= wanted->end)
            old++;
        else
            next++;
    }
    return (Stretch){0};
}

void footprint_free(Footprint *footprint) {
    free(footprint->items);
    *footprint = (Footprint){0};
}
