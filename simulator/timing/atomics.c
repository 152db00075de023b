/* Counting the passes of atomics, by sector. The rules and the figures are those of tests/bench/calibrate.cu. */
#include "simulator/timing/atomics.h"

#include <math.h>
#include <string.h>

/* A launch of more waves is counted in this many stretches. */
enum { MOST_PHASES = 128 };

/* A slice of L2 makes a pass in this many cycles. A floating-point sum must also wait for the last one at its address.
 */
static const double PASS_CYCLES = 1.38;
static const double FLOAT_PASS_CYCLES = 3.49;

typedef struct {
    uint64_t passes[ATOMICS_SECTORS], float_passes[ATOMICS_SECTORS];
} Phase;

struct AtomicLoad {
    Arena *arena;
    uint64_t waves_per_phase;
    Phase *phases[MOST_PHASES]; // each is made when it is first needed
    Phase *current;

    // Zero between requests.
    uint8_t lanes_at_word[ATOMICS_SECTORS][WORDS_PER_SECTOR];
    uint8_t request_passes[ATOMICS_SECTORS];
};

AtomicLoad *atomics_create(Arena *arena, uint64_t waves) {
    AtomicLoad *load = arena_alloc(arena, sizeof *load);
    load->arena = arena;
    load->waves_per_phase = (waves + MOST_PHASES - 1) / MOST_PHASES;
    return load;
}

static Phase *phase_at(AtomicLoad *load, uint64_t index) {
    if (!load->phases[index])
        load->phases[index] = arena_alloc(load->arena, sizeof(Phase));
    return load->phases[index];
}

void atomics_enter_wave(AtomicLoad *load, uint64_t wave) {
    load->current = phase_at(load, wave / load->waves_per_phase);
}

bool atomics_are_aggregated(const Step *step) {
    PtxCombine combine = step->ptx->combine;
    bool is_reduction = combine >= PTX_COMBINE_AND && combine <= PTX_COMBINE_MAX;
    return step->is_uniform && is_reduction && !ptx_type_is_float(step->ptx->type);
}

/* A pass serves one lane for each word of its sector. */
uint32_t atomics_note(AtomicLoad *load, const Step *step, CpuLanes lanes, const CpuAccess *access,
                      uint64_t first_line) {
    if (atomics_are_aggregated(step))
        lanes = lanes_only(lanes_first(lanes));
    uint32_t sectors[CPU_WARP_SIZE];
    uint32_t sector_count = 0;
    while (lanes) {
        uint64_t offset = first_line * LINE_BYTES + cpu_access_offset(access, lanes_take(&lanes));
        uint32_t sector = offset / MINICU_SECTOR_BYTES % ATOMICS_SECTORS;
        uint8_t depth = ++load->lanes_at_word[sector][offset / WORD_BYTES % WORDS_PER_SECTOR];
        sectors[sector_count] = sector;
        sector_count += load->request_passes[sector] == 0;
        if (depth > load->request_passes[sector])
            load->request_passes[sector] = depth;
    }

    bool is_float = ptx_type_is_float(step->ptx->type);
    uint32_t total = 0;
    for (uint32_t i = 0; i < sector_count; i++) {
        uint32_t sector = sectors[i];
        uint32_t passes = load->request_passes[sector];
        total += passes;
        load->current->passes[sector] += passes;
        if (is_float)
            load->current->float_passes[sector] += passes;
        load->request_passes[sector] = 0;
        memset(load->lanes_at_word[sector], 0, WORDS_PER_SECTOR);
    }
    return total;
}

void atomics_merge(AtomicLoad *load, const AtomicLoad *other) {
    for (uint64_t index = 0; index < MOST_PHASES; index++) {
        const Phase *more = other->phases[index];
        Phase *sum = more ? phase_at(load, index) : NULL;
        for (uint32_t sector = 0; more && sector < ATOMICS_SECTORS; sector++) {
            sum->passes[sector] += more->passes[sector];
            sum->float_passes[sector] += more->float_passes[sector];
        }
    }
}

/* Of each KiB, the first and third quarters are in one slice, and the second and fourth in another. */
uint32_t atomics_slice_of(uint32_t sector) {
    enum { QUARTER = 256 / MINICU_SECTOR_BYTES };
    return sector / (4 * QUARTER) * 2 + sector / QUARTER % 2;
}

static double hottest_cycles(const Phase *phase) {
    uint64_t slices[ATOMICS_SLICES] = {0};
    uint64_t most = 0;
    uint64_t most_float = 0;
    for (uint32_t sector = 0; sector < ATOMICS_SECTORS; sector++) {
        uint64_t *slice = &slices[atomics_slice_of(sector)];
        *slice += phase->passes[sector];
        if (*slice > most)
            most = *slice;
        if (phase->float_passes[sector] > most_float)
            most_float = phase->float_passes[sector];
    }
    return fmax((double)most * PASS_CYCLES, (double)most_float * FLOAT_PASS_CYCLES);
}

double atomics_hottest_cycles(const AtomicLoad *load) {
    double cycles = 0;
    for (uint64_t index = 0; index < MOST_PHASES; index++) {
        if (load->phases[index])
            cycles += hottest_cycles(load->phases[index]);
    }
    return cycles;
}
