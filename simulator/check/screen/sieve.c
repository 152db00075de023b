/* One worker's part of the screen. An access is cut into sets of one line's cells, and each is held against:
 *
 *     earlier blocks      all that they touched; nothing orders blocks
 *     this block          what it has touched since its last barrier, unless the same thread did */
#include "simulator/check/screen/sieve.h"
#include "simulator/check/uninit.h"

void sieve_doubt(Sieve *sieve) {
    if (!sieve->is_in_doubt)
        cpu_launch_abandon(sieve->screen->event);
    sieve->is_in_doubt = true;
}

/* ---- Time ---- */

void sieve_barrier(Sieve *sieve) {
    sieve->epoch++;
    sieve->deferred.count = sieve->deltas.count = 0;
}

void sieve_block_begin(Sieve *sieve, const CpuActor *actor) {
    if (actor->slot > 0) // an earlier block waits for this one
        sieve_doubt(sieve);
    sieve_barrier(sieve);
    sieve->block = actor->block;
    sieve->block_start = sieve->epoch;
    sieve->open_count = 0;
}

/* A phase that has wrapped around is taken for the same one, which can only raise a doubt. */
void sieve_sync_warp(Sieve *sieve, uint32_t warp) {
    glance_settle(sieve);
    sieve->phases[warp] += 1U << OWNER_PHASE_SHIFT;
}

/* ---- Tables and lines ---- */

static void *allocate(Sieve *sieve, size_t size) {
    if (sieve->arena.total + size > sieve->screen->memory_limit)
        sieve_doubt(sieve);
    return arena_alloc(&sieve->arena, size);
}

static void start_table(Sieve *sieve, Table *table, uint64_t size, uint32_t cell_shift) {
    table->cell_shift = cell_shift;
    table->page_count = (size >> cell_shift) / PAGE_CELLS + 1;
    table->pages = allocate(sieve, table->page_count * sizeof(Line *));
}

static NEVER_INLINE Table *table_of(Sieve *sieve, const CpuRegion *region) {
    const CellShifts *shifts = &sieve->screen->shifts;
    if (region->space == PTX_SPACE_SHARED) {
        if (!sieve->shared.pages)
            start_table(sieve, &sieve->shared, sieve->screen->event->shared_size, shifts->shared);
        return &sieve->shared;
    }
    Table *table = map_get_bytes(&sieve->tables, (const char *)&region->allocation, sizeof(Allocation *));
    if (table)
        return table;
    Buffer *buffer = screen_buffer_of(sieve->screen, region->allocation);
    table = allocate(sieve, sizeof *table);
    *table = (Table){.buffer = buffer,
                     .is_read_only = buffer->is_read_only,
                     .first_block = sieve->block,
                     .first_rank = sieve->tables.count};
    start_table(sieve, table, buffer->start + buffer->allocation->size,
                region->space == PTX_SPACE_CONST ? shifts->constant : shifts->global);
    map_put_bytes(&sieve->arena, &sieve->tables, (const char *)&buffer->allocation, sizeof(Allocation *), table);
    return buffer->tables[sieve->worker] = table;
}

Line *sieve_add_page(Sieve *sieve, Table *table, uint64_t number) {
    Line *page = allocate(sieve, PAGE_LINES * sizeof *page);
    for (uint64_t i = 0; table->buffer && i < PAGE_LINES; i++) {
        uint64_t offset = ((number * PAGE_CELLS + i * LINE_CELLS) << table->cell_shift) - table->buffer->start;
        page[i].set = uninit_written_cells(table->buffer->allocation, (int64_t)offset, table->cell_shift);
    }
    return table->pages[number] = page;
}

void sieve_open(Sieve *sieve, const Table *table, Line *line) {
    if (sieve->open_count == sieve->open_lines.count)
        VEC_PUSH(&sieve->arena, &sieve->open_lines, allocate(sieve, sizeof(OpenLine)));
    if (!table->buffer) // each block has shared memory of its own
        *line = (Line){0};
    line->opened_at = sieve->block_start;
    line->open = sieve->open_lines.items[sieve->open_count++];
    for (CpuAccessKind kind = CPU_LOAD; kind <= CPU_ATOMIC; kind++)
        line->open->barred[kind] = cells_barred(line->touched, kind);
}

/* ---- Accesses ---- */

/* Visit.run_length. The strides of aligned lanes are never less than their size, so a lane then has just one cell. */
static uint8_t run_length(const int32_t *stride, uint32_t cell_shift) {
    const int32_t cell = 1 << cell_shift;
    if (!stride || stride[0] != cell || stride[1] != 2 * cell || stride[2] != 4 * cell || stride[3] != 8 * cell)
        return 0;
    return stride[4] == CPU_HALF_WARP * cell ? MINICU_WARP_SIZE : CPU_HALF_WARP;
}

void sieve_access(Sieve *sieve, AccessSite *site, const CpuGangAccess *access) {
    if (site->screened_region != access->region) {
        site->screened_region = access->region;
        site->table = table_of(sieve, access->region);
    }
    Table *table = site->table;
    const Visit visit = {
        .table = table,
        .kind = site->kind,
        .lane_shift = (uint8_t)__builtin_ctz(access->size >> table->cell_shift),
        .run_length = run_length(access->stride, table->cell_shift),
        .needs_value = site->usage.needed_bytes != 0,
        .start = table->buffer ? table->buffer->start : access->region->start,
    };
    if (site->kind == CPU_LOAD && glance_at_load(sieve, &visit, access))
        return;
    if (table->is_read_only)
        sieve_doubt(sieve);
    if (site->kind == CPU_ATOMIC && glance_at_atomic(sieve, &visit, access))
        return;
    for (uint32_t i = 0; i < access->part_count; i++)
        owners_check(sieve, &visit, &access->parts[i]);
}

void sieve_note_change(const AccessSite *site) {
    site->table->is_changed = true;
}
