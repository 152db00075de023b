/* The screen's buffers, and what all of its workers have done to them. */
#include "simulator/check/screen/sieve.h"
#include "simulator/check/uninit.h"

#include <stdlib.h>

Screen *screen_create(const CpuLaunchEvent *event) {
    Arena arena = {0};
    Screen *screen = arena_alloc(&arena, sizeof *screen);
    screen->event = event;
    screen->shifts = kernel_cell_shifts(event);
    screen->memory_limit = context_memory_left(event->context) / event->worker_count;
    screen->sieves = arena_alloc_array(&arena, event->worker_count, sizeof(Sieve *));
    screen->arena = arena;
    pthread_mutex_init(&screen->lock, NULL);
    return screen;
}

/* Each of these arenas holds the struct that it is a member of. */
void screen_destroy(Screen *screen) {
    for (uint32_t i = 0; i < screen->event->worker_count; i++) {
        Arena arena = screen->sieves[i] ? screen->sieves[i]->arena : (Arena){0};
        arena_release(&arena);
    }
    pthread_mutex_destroy(&screen->lock);
    Arena arena = screen->arena;
    arena_release(&arena);
}

Sieve *screen_sieve(Screen *screen, uint32_t worker) {
    Arena arena = {0};
    Sieve *sieve = arena_alloc(&arena, sizeof *sieve);
    *sieve = (Sieve){.screen = screen, .worker = worker, .arena = arena};
    return screen->sieves[worker] = sieve;
}

Buffer *screen_buffer_of(Screen *screen, Allocation *allocation) {
    Arena *arena = &screen->arena;
    pthread_mutex_lock(&screen->lock);
    Buffer *buffer = map_get_bytes(&screen->by_allocation, (const char *)&allocation, sizeof(Allocation *));
    if (!buffer) {
        buffer = arena_alloc(arena, sizeof *buffer);
        buffer->allocation = allocation;
        buffer->start = race_shadow_start(allocation->region);
        buffer->is_read_only = kernel_only_reads(screen->event, allocation);
        buffer->tables = arena_alloc_array(arena, screen->event->worker_count, sizeof(Table *));
        undo_start(arena, buffer);
        map_put_bytes(arena, &screen->by_allocation, (const char *)&buffer->allocation, sizeof(Allocation *), buffer);
        VEC_PUSH(arena, &screen->buffers, buffer);
    }
    pthread_mutex_unlock(&screen->lock);
    return buffer;
}

/* ---- All workers' lines together ---- */

typedef struct Sum {
    Cells touched[PAGE_LINES][KIND_COUNT];
    uint64_t start; // the page's first byte
    uint32_t cell_shift;
    bool is_touched;
    bool has_conflict; // between two workers
} Sum;

static const Table *any_table(const Buffer *buffer) {
    Table *const *table = buffer->tables;
    while (!*table)
        table++;
    return *table;
}

static void add_page(Sum *sum, const Line *page) {
    for (size_t i = 0; i < PAGE_LINES; i++) {
        const Line *line = &page[i];
        for (CpuAccessKind kind = CPU_LOAD; kind <= CPU_ATOMIC && sum->is_touched; kind++)
            sum->has_conflict |= (line->touched[kind] & cells_barred(sum->touched[i], kind)) != 0;
        for (CpuAccessKind kind = CPU_LOAD; kind <= CPU_ATOMIC; kind++)
            sum->touched[i][kind] = line->touched[kind] | (sum->is_touched ? sum->touched[i][kind] : 0);
    }
    sum->is_touched = true;
}

/* False if no worker has touched the page. */
static bool sum_page(const Screen *screen, const Buffer *buffer, uint64_t number, Sum *sum) {
    sum->is_touched = sum->has_conflict = false;
    for (uint32_t worker = 0; worker < screen->event->worker_count; worker++) {
        const Table *table = buffer->tables[worker];
        if (!table || !table->pages[number])
            continue;
        sum->cell_shift = table->cell_shift;
        sum->start = number * PAGE_CELLS << table->cell_shift;
        add_page(sum, table->pages[number]);
    }
    return sum->is_touched;
}

/* Takes the first cells in a row out of `*cells`, of line `index`, and gives their bytes. */
static Stretch take_stretch(const Sum *sum, size_t index, Cells *cells) {
    uint64_t first = (uint64_t)__builtin_ctzll(*cells);
    Cells carried = *cells + (UINT64_C(1) << first); // the row is gone, and the cell after it set
    uint64_t end = carried ? (uint64_t)__builtin_ctzll(carried) : LINE_CELLS;
    *cells &= carried;
    return (Stretch){.start = sum->start + ((index * LINE_CELLS + first) << sum->cell_shift),
                     .end = sum->start + ((index * LINE_CELLS + end) << sum->cell_shift)};
}

static bool have_met(const Screen *screen, const Buffer *buffer) {
    Sum sum;
    for (uint64_t number = 0; number < any_table(buffer)->page_count; number++)
        if (sum_page(screen, buffer, number, &sum) && sum.has_conflict)
            return true;
    return false;
}

bool screen_is_clean(const Screen *screen) {
    uint32_t sieve_count = 0;
    for (uint32_t i = 0; i < screen->event->worker_count; i++) {
        if (screen->sieves[i] && screen->sieves[i]->is_in_doubt)
            return false;
        sieve_count += screen->sieves[i] != NULL;
    }
    for (size_t i = 0; i < screen->buffers.count && sieve_count > 1; i++)
        if (!screen->buffers.items[i]->is_read_only && have_met(screen, screen->buffers.items[i]))
            return false;
    return true;
}

/* ---- Undoing a run ---- */

/* Only the bytes that were stored to: another thread of the host may be using their neighbours. */
static void undo_page(const Buffer *buffer, const Sum *sum) {
    for (size_t i = 0; i < PAGE_LINES; i++) {
        for (Cells changed = cells_barred(sum->touched[i], CPU_LOAD); changed;) {
            Stretch bytes = take_stretch(sum, i, &changed);
            undo_restore(buffer, bytes.start, bytes.end);
        }
    }
}

void screen_undo(const Screen *screen) {
    Sum sum;
    for (size_t i = 0; i < screen->buffers.count; i++) {
        const Buffer *buffer = screen->buffers.items[i];
        for (uint64_t number = 0; number < any_table(buffer)->page_count; number++)
            if (sum_page(screen, buffer, number, &sum))
                undo_page(buffer, &sum);
    }
}

/* ---- Keeping a run ---- */

static void add_footprints(const Buffer *buffer, const Sum *sum, Footprint footprints[KIND_COUNT]) {
    for (CpuAccessKind kind = CPU_LOAD; kind <= CPU_ATOMIC; kind++) {
        for (size_t i = 0; i < PAGE_LINES; i++) {
            for (Cells cells = sum->touched[i][kind]; cells;) {
                Stretch bytes = take_stretch(sum, i, &cells);
                footprint_append(&footprints[kind], bytes.start - buffer->start, bytes.end - buffer->start);
            }
        }
    }
}

static void keep_buffer(const Screen *screen, const Buffer *buffer, Streams *streams) {
    Allocation *allocation = buffer->allocation;
    Footprint footprints[KIND_COUNT] = {0};
    Sum sum;
    for (uint64_t number = 0; number < any_table(buffer)->page_count; number++)
        if (sum_page(screen, buffer, number, &sum))
            add_footprints(buffer, &sum, footprints);

    for (CpuAccessKind kind = CPU_STORE; kind <= CPU_ATOMIC; kind++)
        for (size_t i = 0; i < footprints[kind].count; i++)
            uninit_write(allocation, footprints[kind].items[i].start, footprints[kind].items[i].end);
    for (uint32_t worker = 0; worker < screen->event->worker_count; worker++)
        allocation->shadow->is_changed |= buffer->tables[worker] && buffer->tables[worker]->is_changed;
    buffer_remember_launch(allocation, screen->event);
    streams_launch_touches(streams, allocation, footprints);
}

static void find_first_touch(const Screen *screen, Buffer *buffer) {
    buffer->first_block = UINT64_MAX;
    for (uint32_t worker = 0; worker < screen->event->worker_count; worker++) {
        const Table *table = buffer->tables[worker];
        if (table && table->first_block < buffer->first_block) {
            buffer->first_block = table->first_block;
            buffer->first_rank = table->first_rank;
        }
    }
}

static int compare_first_touches(const void *left, const void *right) {
    const Buffer *a = *(Buffer *const *)left;
    const Buffer *b = *(Buffer *const *)right;
    if (a->first_block != b->first_block)
        return a->first_block < b->first_block ? -1 : 1;
    return (a->first_rank > b->first_rank) - (a->first_rank < b->first_rank);
}

/* Of several conflicts with another stream, the first is reported. So buffers go in the order that one worker gives. */
void screen_keep(Screen *screen, Streams *streams) {
    for (size_t i = 0; i < screen->buffers.count; i++)
        find_first_touch(screen, screen->buffers.items[i]);
    if (screen->buffers.count > 1)
        qsort(screen->buffers.items, screen->buffers.count, sizeof(Buffer *), compare_first_touches);
    for (size_t i = 0; i < screen->buffers.count; i++)
        keep_buffer(screen, screen->buffers.items[i], streams);
}
