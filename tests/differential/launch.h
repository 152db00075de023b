/* The launch that every generated kernel gets, on a device and in the host compiler's build alike. */
#ifndef MINICU_TESTS_DIFFERENTIAL_LAUNCH_H
#define MINICU_TESTS_DIFFERENTIAL_LAUNCH_H

#include <inttypes.h>
#include <stdio.h>

/* Each thread has 4 results of its own. After them all come 8 that atomics share, and then for each thread a row of 64
 * words. kernels.py knows these too. */
enum { BLOCKS = 2, THREADS = 64, INPUT_COUNT = 256, OUTPUT_COUNT = (4 + 32) * BLOCKS * THREADS + 8 };

/* Random words, with small ones and the extremes among them. */
static inline void fill_input(uint32_t *input) {
    static const uint32_t edges[] = {0, 1, 0xffffffff, 0x7fffffff, 0x80000000, 0xff, 0x8000, 0xffff};
    uint32_t state = 1;
    for (int i = 0; i < INPUT_COUNT; i++) {
        state = state * 1664525u + 1013904223u;
        input[i] = i % 5 == 0 ? edges[state >> 29] : i % 5 == 1 ? state >> 27 : state;
    }
}

static inline void print_digest(const char *name, const uint64_t *results) {
    uint64_t digest = 0;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        digest = (digest ^ results[i]) * 0x9e3779b97f4a7c15u;
        digest ^= digest >> 29;
    }
    printf("%s %016" PRIx64 "\n", name, digest);
}

#endif
