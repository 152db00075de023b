/* The cache lines that one warp's request touches. */
#ifndef MINICU_SIMULATOR_TIMING_FOOTPRINT_H
#define MINICU_SIMULATOR_TIMING_FOOTPRINT_H

#include "simulator/cpu/lanes.h"
#include "simulator/timing/gpus.h"

/* A bit for each word of a line, or for each of its sectors. */
typedef uint32_t Words;
typedef uint8_t Sectors;

enum { WORDS_PER_SECTOR = MINICU_SECTOR_BYTES / WORD_BYTES, ALL_SECTORS = (1 << SECTORS_PER_LINE) - 1 };

/* Those of `size` bytes at `offset`, which lie within one line. */
static inline Words words_at(uint64_t offset, uint64_t size) {
    uint64_t first = offset % LINE_BYTES / WORD_BYTES;
    uint64_t last = (offset + size - 1) % LINE_BYTES / WORD_BYTES;
    return (Words)((UINT64_C(2) << last) - (UINT64_C(1) << first));
}

static inline Sectors sectors_touched(Words words) {
    Sectors sectors = 0;
    for (unsigned sector = 0; sector < SECTORS_PER_LINE; sector++)
        sectors |= (Sectors)(((uint8_t)(words >> sector * WORDS_PER_SECTOR) != 0) << sector);
    return sectors;
}

static inline Sectors sectors_covered(Words words) {
    return sectors_touched(~words) ^ ALL_SECTORS;
}

static inline unsigned sectors_count(Sectors sectors) {
    return (sectors & 1U) + (sectors >> 1 & 1U) + (sectors >> 2 & 1U) + (sectors >> 3 & 1U);
}

/* Bytes with no gap between them, counted from the address of a request's first lane. */
typedef struct {
    uint32_t start, end;
} Stretch;

enum { MOST_STRETCHES = 8 };

/* Most requests touch one stretch, or one for each row of their block, which is quicker to deal with than 32 addresses.
 */
typedef struct {
    uint64_t origin; // the first lane's offset in its region
    const Stretch *stretches;
    uint32_t count; // 0 for any other request
} Extent;

/* Scatters numbers that follow a pattern, as the hardware's address hashes do. */
static inline uint32_t scatter_bits(uint64_t number) {
    number *= UINT64_C(0x9e3779b97f4a7c15);
    number ^= number >> 32;
    return (uint32_t)(number * UINT64_C(0xff51afd7ed558ccd) >> 32);
}

#endif
