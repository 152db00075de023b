/* Counting the turns at each word. The figures were fitted to tests/timing/ladders/contention.mcu. */
#include "simulator/timing/retries.h"

#include "simulator/timing/atomics.h"

#include <math.h>
#include <string.h>

enum {
    WORDS = ATOMICS_SECTORS * WORDS_PER_SECTOR, // words that are this far apart share a record, and the first keeps it
    SWAP_CYCLES = 400,                          // a trip to L2 and back
    LOCK_CYCLES = 1600,                         // those that take a lock, read, write, and give it back
};

/* What each waiting thread adds to a turn, as its own try is served first. On average half of them are still there. */
static const double CYCLES_PER_WAITER = 0.45;

typedef struct {
    uint64_t address; // 0 while the record is free
    uint64_t value;   // that the last request found
    uint64_t request; // that was last counted, since a warp's lanes have one turn between them
    uint32_t turns;
    bool is_lock;
} Word;

struct Retries {
    uint64_t requests;
    Word words[WORDS];
};

Retries *retries_create(Arena *arena) {
    return arena_alloc(arena, sizeof(Retries));
}

/* A lock waits for a constant, and has a turn whenever it finds that. An update has one for each new value. */
static void note_word(Word *word, const Step *step, uint64_t value) {
    word->is_lock = step->literal != NULL;
    if (word->is_lock)
        word->turns += value == step->literal->bits;
    else
        word->turns += value != word->value;
    word->value = value;
}

void retries_note(Retries *retries, const Step *step, CpuLanes lanes, const CpuAccess *access, uint64_t first_line) {
    retries->requests++;
    while (lanes) {
        uint64_t offset = cpu_access_offset(access, lanes_take(&lanes));
        uint64_t address = first_line * LINE_BYTES + offset;
        Word *word = &retries->words[address / WORD_BYTES % WORDS];
        if (word->address == 0)
            word->address = address;
        if (word->address != address || word->request == retries->requests)
            continue;

        uint64_t value = 0;
        memcpy(&value, access->old + offset, access->size < sizeof value ? access->size : sizeof value);
        word->request = retries->requests;
        note_word(word, step, value);
    }
}

static const Word *busiest_of_sector(const Retries *retries, size_t sector) {
    const Word *words = &retries->words[sector * WORDS_PER_SECTOR];
    const Word *busiest = words;
    for (const Word *word = words; word < words + WORDS_PER_SECTOR; word++) {
        if (word->turns > busiest->turns)
            busiest = word;
    }
    return busiest;
}

double retries_cycles(const Retries *retries, Placement placement) {
    // A word's turn waits for all threads that want any sector of its slice, but only for those that have started.
    double turns_of_slice[ATOMICS_SLICES] = {0};
    for (uint32_t sector = 0; sector < ATOMICS_SECTORS; sector++)
        turns_of_slice[atomics_slice_of(sector)] += busiest_of_sector(retries, sector)->turns;
    double waves = (double)placement_waves(placement);
    double threads = (double)placement.count * placement.warps * CPU_WARP_SIZE;

    double longest = 0;
    for (uint32_t sector = 0; sector < ATOMICS_SECTORS; sector++) {
        const Word *word = busiest_of_sector(retries, sector);
        double waiters = fmin(turns_of_slice[atomics_slice_of(sector)], threads) / waves;
        double turn = (word->is_lock ? LOCK_CYCLES : SWAP_CYCLES) + CYCLES_PER_WAITER * waiters;
        if (word->turns > 1)
            longest = fmax(longest, word->turns * turn);
    }
    return longest;
}
