/* What the files of the screen share. */
#ifndef MINICU_SIMULATOR_CHECK_SCREEN_SIEVE_H
#define MINICU_SIMULATOR_CHECK_SCREEN_SIEVE_H

#include "simulator/check/screen/screen.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* Memory is cut into cells, as wide as the kernel's narrowest access there. A set of a line's cells is one word. */
typedef uint64_t Cells;

enum { LINE_CELLS = 64, PAGE_LINES = 32, PAGE_CELLS = PAGE_LINES * LINE_CELLS };
enum { KIND_COUNT = CPU_ATOMIC + 1 }; // of accesses: a texture's fetch is a load

/* `count` cells in a row, from `first` on. */
static inline Cells cells_from(uint32_t first, uint32_t count) {
    return UINT64_MAX >> (LINE_CELLS - count) << first;
}

/* Who has touched a cell: from the top, a phase of their warp, whether they are several of its lanes, and a thread. */
typedef uint32_t Owner;

enum { OWNER_SEVERAL = 1 << 10, OWNER_PHASE_SHIFT = 11 };

/* A line is *open* while a block uses it. */
typedef struct OpenLine {
    Cells barred[KIND_COUNT]; // by earlier blocks
    uint64_t epoch;           // of the rest
    Cells in_epoch[KIND_COUNT];
    Cells deferred;             // that loads have read which are not yet in `in_epoch`
    Cells in_phase[KIND_COUNT]; // of each cell's owner
    Cells common;               // that have no owner, as when several warps have touched them
    Owner owners[LINE_CELLS];
} OpenLine;

/* What one worker has done to a line. */
typedef struct Line {
    Cells touched[KIND_COUNT];
    Cells set;          // that may be read: they were written before the launch, or by this worker
    uint64_t opened_at; // the start of the latest block that needed `open`
    OpenLine *open;     // what more is known while that block runs
} Line;

/* The cells that an access of this kind may touch only if it comes after those that touched them. */
static inline Cells cells_barred(const Cells touched[KIND_COUNT], CpuAccessKind kind) {
    Cells barred = touched[CPU_STORE];
    if (kind != CPU_LOAD)
        barred |= touched[CPU_LOAD];
    if (kind != CPU_ATOMIC)
        barred |= touched[CPU_ATOMIC];
    return barred;
}

/* One worker's lines, of one buffer or of shared memory. */
typedef struct Table {
    struct Buffer *buffer; // NULL for shared memory
    Line **pages;          // each is NULL until it is touched
    uint64_t page_count;
    uint32_t cell_shift; // a cell is 1 << cell_shift bytes
    /* The signature says that the kernel only reads it. Reads cannot race, so who made them is not kept. */
    bool is_read_only;
    bool is_changed;                  // by a store, if the allocation `is_contested`
    uint64_t first_block, first_rank; // when the worker first touched it
} Table;

/* An allocation that the launch has touched. */
typedef struct Buffer {
    Allocation *allocation;
    uint64_t start; // of its bytes, among those that its cells cover
    bool is_read_only;
    const unsigned char *_Atomic *saved; // by chunk; see undo.c
    Table **tables;                      // by worker; NULL if it has none
    uint64_t first_block, first_rank;    // the earliest of theirs, once the launch has ended
} Buffer;

/* The sizes of cells, as shifts. */
typedef struct CellShifts {
    uint32_t global, shared, constant;
} CellShifts;

struct Screen {
    const CpuLaunchEvent *event;
    CellShifts shifts;
    uint64_t memory_limit; // for each sieve
    Sieve **sieves;        // by worker; NULL until it starts

    pthread_mutex_t lock; // for the rest
    Arena arena;
    Map by_allocation;
    VEC(Buffer *) buffers;
};

/* An access, as each warp's part in it needs it. */
typedef struct Visit {
    Table *table;
    uint64_t start; // of the region, among the table's bytes
    CpuAccessKind kind;
    uint8_t lane_shift; // a lane takes 1 << lane_shift cells
    uint8_t run_length; // 16 or 32, if so many lanes of a whole warp have one cell after another; else 0
    bool needs_value;
} Visit;

typedef struct Deltas {
    uint32_t of[MINICU_WARP_SIZE];
} Deltas;

/* A warp's load that has had only a glance. */
typedef struct DeferredLoad {
    Visit visit;
    uint64_t origin;
    uint32_t warp;
    CpuLanes lanes;
    uint32_t deltas; // an index into the sieve's
} DeferredLoad;

struct Sieve {
    Screen *screen;
    uint32_t worker;
    Arena arena;
    bool is_in_doubt;
    Table shared;
    Map tables; // by allocation

    /* An epoch is the time from one barrier to the next, and a phase from one __syncwarp to the next. */
    uint64_t epoch, block_start;
    uint32_t phases[MINICU_WARP_SIZE]; // by warp
    uint64_t block;
    VEC(OpenLine *) open_lines; // the block has the first `open_count`, and the rest are spare
    size_t open_count;
    VEC(DeferredLoad) deferred; // of this epoch
    VEC(Deltas) deltas;
};

/* ---- sieve.c ---- */

/* The launch soon stops, but what it stores until then must still be saved. */
void sieve_doubt(Sieve *sieve);

Line *sieve_add_page(Sieve *sieve, Table *table, uint64_t number);
void sieve_open(Sieve *sieve, const Table *table, Line *line);

static inline Line *sieve_line(Sieve *sieve, Table *table, uint64_t cell) {
    Line *page = table->pages[cell / PAGE_CELLS];
    if (!page)
        page = sieve_add_page(sieve, table, cell / PAGE_CELLS);
    return &page[cell / LINE_CELLS % PAGE_LINES];
}

/* What the block has done to the line, and what in this epoch. */
static inline OpenLine *sieve_open_line(Sieve *sieve, const Table *table, Line *line) {
    if (line->opened_at != sieve->block_start)
        sieve_open(sieve, table, line);
    OpenLine *open = line->open;
    if (open->epoch != sieve->epoch) {
        open->epoch = sieve->epoch;
        memset(open->in_epoch, 0, sizeof open->in_epoch);
        memset(open->in_phase, 0, sizeof open->in_phase);
        open->common = open->deferred = 0;
    }
    return open;
}

/* ---- glance.c ---- */

/* These return false if the access needs owners_check() as well. The first always suffices for a read-only table. */
bool glance_at_load(Sieve *sieve, const Visit *visit, const CpuGangAccess *access);
bool glance_at_atomic(Sieve *sieve, const Visit *visit, const CpuGangAccess *access);

/* Hands the deferred loads to owners_check(). */
void glance_settle(Sieve *sieve);

/* ---- owners.c ---- */

void owners_check(Sieve *sieve, const Visit *visit, const CpuGangPart *part);

/* ---- kernel.c ---- */

CellShifts kernel_cell_shifts(const CpuLaunchEvent *event);
bool kernel_only_reads(const CpuLaunchEvent *event, const Allocation *allocation);

/* ---- screen.c. Any worker may call this. ---- */

Buffer *screen_buffer_of(Screen *screen, Allocation *allocation);

/* ---- undo.c ---- */

/* Gives a buffer its `saved`. */
void undo_start(Arena *arena, Buffer *buffer);

/* Before a worker first changes a line, at whose `offset` in the buffer's cells any other may be at work. */
void undo_save(Arena *arena, Buffer *buffer, uint64_t offset);

/* For bytes within one line that has been saved. */
void undo_restore(const Buffer *buffer, uint64_t start, uint64_t end);

/* Notes that a store or an atomic is about to change these cells of the line that has cell number `cell`. */
static inline void sieve_change(Sieve *sieve, Table *table, Line *line, uint64_t cell, Cells cells) {
    if (table->buffer && !cells_barred(line->touched, CPU_LOAD))
        undo_save(&sieve->arena, table->buffer, cell << table->cell_shift);
    line->set |= cells;
}

#endif
