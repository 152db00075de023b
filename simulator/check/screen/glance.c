/* The screen's quick look at loads and atomics, which notes their cells but not which thread touched each.
 *
 * Most loads read what nothing writes between the two barriers around them, and then it does not matter whose they
 * are. So such a load is *deferred*: it goes on a list, which the next barrier drops. Only if a store comes to one of
 * its cells before then is the list settled, and its owners found. */
#include "simulator/check/screen/sieve.h"

enum { MAX_DEFERRED = 1 << 15 };

typedef enum Look { LOOK_AT_READ_ONLY, LOOK_AT_LOAD, LOOK_AT_ATOMIC } Look;

/* What has been seen, as cells of any line. */
typedef struct Sight {
    Cells unset;
    Cells barred; // by earlier blocks
    Cells shared; // with an access of this epoch, which may be another thread's
} Sight;

static ALWAYS_INLINE void look_at_line(Look look, Sieve *sieve, Table *table, uint64_t cell, Cells cells,
                                       Sight *sight) {
    const CpuAccessKind kind = look == LOOK_AT_ATOMIC ? CPU_ATOMIC : CPU_LOAD;
    Line *line = sieve_line(sieve, table, cell);
    OpenLine *open = look == LOOK_AT_READ_ONLY ? NULL : sieve_open_line(sieve, table, line);
    sight->unset |= cells & ~line->set;
    if (look == LOOK_AT_LOAD) {
        sight->barred |= cells & open->barred[kind];
        sight->shared |= cells & cells_barred(open->in_epoch, kind);
        open->deferred |= cells;
    } else if (look == LOOK_AT_ATOMIC) {
        const Cells shared = cells & (cells_barred(open->in_epoch, kind) | open->deferred);
        sight->barred |= cells & open->barred[kind];
        sight->shared |= shared;
        open->in_epoch[kind] |= cells & ~shared;
        open->common |= cells & ~shared;
        sieve_change(sieve, table, line, cell, cells);
    }
    line->touched[kind] |= cells;
}

/* The cells that a regular access of a whole warp touches: one pattern, in several places. For `tile[y][k]` in a block
 * of 16 by 16, that is cells 0 and 16, once; for a column of a large matrix, one cell, 32 times. */
typedef struct Stencil {
    Cells pattern;
    uint32_t span; // of the pattern: at most a line
    uint32_t count;
    int64_t starts[MINICU_WARP_SIZE]; // from the first cell of lane 0
} Stencil;

static inline void make_stencil(const Visit *visit, const int32_t *stride, Stencil *stencil) {
    uint32_t span = 1U << visit->lane_shift;
    Cells pattern = cells_from(0, span);
    uint32_t count = 1;
    stencil->starts[0] = 0;
    for (unsigned bit = 0; bit < CPU_LANE_BITS; bit++) {
        const int64_t step = stride[bit] >> visit->table->cell_shift;
        if (step >= 0 && span + step <= LINE_CELLS) {
            pattern |= pattern << step;
            span += (uint32_t)step;
            continue;
        }
        for (uint32_t i = 0; i < count; i++)
            stencil->starts[count + i] = stencil->starts[i] + step;
        count *= 2;
    }
    stencil->pattern = pattern;
    stencil->span = span;
    stencil->count = count;
}

static ALWAYS_INLINE void look_by_stencil(Look look, Sieve *sieve, Table *table, const Stencil *stencil, uint64_t first,
                                          Sight *sight) {
    const Cells pattern = stencil->pattern;
    const uint32_t span = stencil->span;
    for (uint32_t i = 0, count = stencil->count; i < count; i++) {
        const uint64_t cell = first + (uint64_t)stencil->starts[i];
        const uint32_t place = cell % LINE_CELLS;
        look_at_line(look, sieve, table, cell, pattern << place, sight);
        if (place + span > LINE_CELLS)
            look_at_line(look, sieve, table, cell + LINE_CELLS, pattern >> (LINE_CELLS - place), sight);
    }
}

/* Neighbouring lanes often touch one line, which then needs only one look. */
static ALWAYS_INLINE void look_by_lane(Look look, Sieve *sieve, const Visit *visit, const CpuGangPart *part,
                                       Sight *sight) {
    Table *table = visit->table;
    const uint64_t origin = visit->start + part->origin;
    const uint32_t cell_shift = table->cell_shift;
    const Cells element = cells_from(0, 1U << visit->lane_shift);
    const uint32_t *delta = part->delta;
    uint64_t last = (origin + delta[lanes_first(part->lanes)]) >> cell_shift;
    Cells cells = 0;
    CPU_EACH_OF(lane, part->lanes) {
        const uint64_t cell = (origin + delta[lane]) >> cell_shift;
        if ((cell ^ last) >= LINE_CELLS) {
            look_at_line(look, sieve, table, last, cells, sight);
            last = cell;
            cells = 0;
        }
        cells |= element << cell % LINE_CELLS;
    }
    look_at_line(look, sieve, table, last, cells, sight);
}

/* False if some cell is shared. */
static ALWAYS_INLINE bool look_at(Look look, Sieve *sieve, const Visit *visit, const CpuGangAccess *access) {
    Sight sight = {0};
    Stencil stencil;
    stencil.count = 0;
    if (access->stride)
        make_stencil(visit, access->stride, &stencil);
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i < access->part_count; i++) {
        const CpuGangPart *part = &access->parts[i];
        if (stencil.count == 0 || part->lanes != CPU_ALL_LANES) {
            look_by_lane(look, sieve, visit, part, &sight);
            continue;
        }
        const uint64_t first = (visit->start + part->origin + part->delta[0]) >> visit->table->cell_shift;
        if (first != last)
            look_by_stencil(look, sieve, visit->table, &stencil, first, &sight);
        last = first;
    }
    if (sight.barred || (sight.unset && visit->needs_value))
        sieve_doubt(sieve);
    return !sight.shared;
}

static void defer(Sieve *sieve, const Visit *visit, const CpuGangAccess *access) {
    for (uint32_t i = 0; i < access->part_count; i++) {
        const CpuGangPart *part = &access->parts[i];
        if (i == 0 || !access->stride)
            VEC_PUSH(&sieve->arena, &sieve->deltas, *(const Deltas *)part->delta);
        const uint32_t deltas = (uint32_t)sieve->deltas.count - 1;
        VEC_PUSH(&sieve->arena, &sieve->deferred,
                 (DeferredLoad){*visit, part->origin, part->warp, part->lanes, deltas});
    }
    if (sieve->deferred.count >= MAX_DEFERRED)
        glance_settle(sieve);
}

bool glance_at_load(Sieve *sieve, const Visit *visit, const CpuGangAccess *access) {
    if (visit->table->is_read_only)
        return look_at(LOOK_AT_READ_ONLY, sieve, visit, access);
    if (!look_at(LOOK_AT_LOAD, sieve, visit, access))
        return false;
    defer(sieve, visit, access);
    return true;
}

/* The cells get no owner. So a plain access to one later in the epoch is a doubt, even by the same thread. */
bool glance_at_atomic(Sieve *sieve, const Visit *visit, const CpuGangAccess *access) {
    return look_at(LOOK_AT_ATOMIC, sieve, visit, access);
}

void glance_settle(Sieve *sieve) {
    for (size_t i = 0; i < sieve->deferred.count; i++) {
        const DeferredLoad *load = &sieve->deferred.items[i];
        const CpuGangPart part = {load->origin, sieve->deltas.items[load->deltas].of, load->warp, load->lanes};
        owners_check(sieve, &load->visit, &part);
    }
    sieve->deferred.count = sieve->deltas.count = 0;
}
