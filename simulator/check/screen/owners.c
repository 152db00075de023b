/* The screen's closer look at a warp's access: each cell keeps its *owner*, the thread that has touched it since the
 * last barrier. */
#include "simulator/check/screen/sieve.h"

/* The lanes of an access that touch one line. */
typedef struct Piece {
    uint64_t cell; // any one of the line's, among the table's
    Cells cells;
    bool has_company; // some cell has several of the lanes
    Owner owners[LINE_CELLS];
} Piece;

/* ---- Owners ---- */

static inline uint32_t warp_of(Owner owner) {
    return owner % OWNER_SEVERAL / MINICU_WARP_SIZE;
}

static inline uint32_t first_of(Cells cells) {
    return (uint32_t)__builtin_ctzll(cells);
}

/* The bytes of the owners of cells that lie in a row; 0 if they have gaps. */
static inline size_t size_of_row(Cells cells) {
    const Cells row = cells >> first_of(cells);
    return row & (row + 1) ? 0 : (size_t)(LINE_CELLS - __builtin_clzll(row)) * sizeof(Owner);
}

static inline void set_owners(OpenLine *open, const Piece *piece) {
    const uint32_t first = first_of(piece->cells);
    const size_t size = size_of_row(piece->cells);
    if (size > sizeof(Owner)) {
        memcpy(&open->owners[first], &piece->owners[first], size);
        return;
    }
    for (Cells rest = piece->cells; rest; rest &= rest - 1)
        open->owners[first_of(rest)] = piece->owners[first_of(rest)];
}

static inline bool has_same_owners(const OpenLine *open, const Piece *piece) {
    const uint32_t first = first_of(piece->cells);
    const size_t size = size_of_row(piece->cells);
    if (size > sizeof(Owner))
        return memcmp(&open->owners[first], &piece->owners[first], size) == 0;
    Owner differences = 0;
    for (Cells rest = piece->cells; rest; rest &= rest - 1)
        differences |= open->owners[first_of(rest)] ^ piece->owners[first_of(rest)];
    return differences == 0;
}

/* For a piece whose `known` cells others of the block may have touched in this epoch. Returns those that other lanes of
 * its warp have, with no __syncwarp since. */
static Cells share_cells(OpenLine *open, const Piece *piece, Cells known) {
    Cells in_new_phase = 0;
    Cells with_other_lanes = 0;
    for (Cells rest = piece->cells & ~open->common; rest; rest &= rest - 1) {
        const uint32_t number = first_of(rest);
        const Cells cell = rest & -rest;
        const Owner owner = open->owners[number];
        const Owner mine = piece->owners[number];
        if (known & cell && warp_of(owner) != warp_of(mine)) {
            open->common |= cell;
        } else if (!(known & cell) || (owner ^ mine) >> OWNER_PHASE_SHIFT) {
            in_new_phase |= cell;
            open->owners[number] = mine;
        } else if (owner != mine || mine & OWNER_SEVERAL) {
            with_other_lanes |= cell;
            open->owners[number] |= OWNER_SEVERAL;
        }
    }
    for (CpuAccessKind kind = CPU_LOAD; kind <= CPU_ATOMIC; kind++)
        open->in_phase[kind] &= ~in_new_phase;
    return with_other_lanes;
}

/* The cells at which the piece may race. */
static inline Cells check_in_block(CpuAccessKind kind, OpenLine *open, const Piece *piece) {
    const Cells cells = piece->cells;
    const Cells known = cells & cells_barred(open->in_epoch, CPU_STORE);
    Cells with_other_lanes = 0;
    if (!known)
        set_owners(open, piece);
    else if (known != cells || piece->has_company || !has_same_owners(open, piece))
        with_other_lanes = share_cells(open, piece, known);

    Cells barred = open->barred[kind];
    barred |= open->common & cells_barred(open->in_epoch, kind);
    barred |= with_other_lanes & cells_barred(open->in_phase, kind);
    open->in_epoch[kind] |= cells;
    open->in_phase[kind] |= cells;
    return cells & barred;
}

/* ---- Pieces ---- */

static void touch_piece(Sieve *sieve, const Visit *visit, const Piece *piece) {
    const CpuAccessKind kind = visit->kind;
    Line *line = sieve_line(sieve, visit->table, piece->cell);
    OpenLine *open = sieve_open_line(sieve, visit->table, line);
    if (kind != CPU_LOAD && piece->cells & open->deferred) {
        glance_settle(sieve);
        open->deferred = 0;
    }
    const bool is_unset = visit->needs_value && piece->cells & ~line->set;
    if (check_in_block(kind, open, piece) || is_unset || (kind == CPU_STORE && piece->has_company))
        sieve_doubt(sieve);
    if (kind != CPU_LOAD)
        sieve_change(sieve, visit->table, line, piece->cell, piece->cells);
    line->touched[kind] |= piece->cells;
}

static void touch_lanes(Sieve *sieve, const Visit *visit, const CpuGangPart *part, Owner lane_zero) {
    const uint64_t origin = visit->start + part->origin;
    const uint32_t cell_shift = visit->table->cell_shift;
    const uint32_t width = 1U << visit->lane_shift;
    const Cells element = cells_from(0, width);
    Piece piece;
    for (CpuLanes rest = part->lanes; rest;) {
        piece.cell = (origin + part->delta[lanes_first(rest)]) >> cell_shift;
        piece.cells = 0;
        piece.has_company = false;
        for (; rest; rest &= rest - 1) {
            const uint64_t cell = (origin + part->delta[lanes_first(rest)]) >> cell_shift;
            if ((cell ^ piece.cell) >= LINE_CELLS)
                break;
            const uint32_t place = cell % LINE_CELLS;
            Owner owner = lane_zero + lanes_first(rest);
            if (piece.cells >> place & 1) {
                piece.has_company = true;
                owner |= OWNER_SEVERAL;
            }
            piece.cells |= element << place;
            for (uint32_t i = 0; i < width; i++)
                piece.owners[place + i] = owner;
        }
        touch_piece(sieve, visit, &piece);
    }
}

/* For half a warp or a whole one, whose lanes have one cell after another. */
static void touch_run(Sieve *sieve, const Visit *visit, uint64_t cell, Owner owner) {
    Piece piece;
    piece.has_company = false;
    for (uint32_t left = visit->run_length; left > 0;) {
        const uint32_t place = cell % LINE_CELLS;
        const uint32_t count = left < LINE_CELLS - place ? left : LINE_CELLS - place;
        piece.cell = cell;
        piece.cells = cells_from(place, count);
        for (uint32_t group = place - place % CPU_HALF_WARP; group < place + count; group += CPU_HALF_WARP)
            for (uint32_t i = 0; i < CPU_HALF_WARP; i++) // a fixed count, which the compiler makes vectors of
                piece.owners[(size_t)group + i] = owner - place + group + i;
        touch_piece(sieve, visit, &piece);
        cell += count;
        owner += count;
        left -= count;
    }
}

void owners_check(Sieve *sieve, const Visit *visit, const CpuGangPart *part) {
    const Owner lane_zero = sieve->phases[part->warp] + part->warp * MINICU_WARP_SIZE;
    if (visit->run_length == 0 || part->lanes != CPU_ALL_LANES) {
        touch_lanes(sieve, visit, part, lane_zero);
        return;
    }
    for (uint32_t lane = 0; lane < MINICU_WARP_SIZE; lane += visit->run_length) {
        const uint64_t offset = visit->start + part->origin + part->delta[lane];
        touch_run(sieve, visit, offset >> visit->table->cell_shift, lane_zero + lane);
    }
}
