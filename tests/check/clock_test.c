/* Holds the shared, reference-counted clocks against plain arrays, over seeded random operations. */
#include "simulator/check/clock.h"

#include <stdio.h>
#include <string.h>

enum { CLOCKS = 8, KEYS = 48, STEPS = 40000, MOST_BYTES = 1 << 20 };

static uint64_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state >> 33;
}

/* Keys that differ in their lowest bits, and keys that differ in their highest. */
static uint64_t key_at(size_t index) {
    return (uint64_t)(index % 4) << 62 | (uint64_t)(index / 4 % 3) << 11 | index / 12;
}

int main(void) {
    Arena arena = {0};
    ClockPool pool = {.arena = &arena};
    Clock *clocks[CLOCKS] = {0};
    uint64_t times[CLOCKS][KEYS] = {{0}}, state = 1;
    for (uint64_t step = 0; step < STEPS; step++) {
        size_t a = next_random(&state) % CLOCKS, b = next_random(&state) % CLOCKS, key = next_random(&state) % KEYS;
        uint64_t choice = next_random(&state) % 16, time = step + next_random(&state) % 500;
        if (choice == 0) {
            clock_set(&pool, &clocks[a], NULL);
            memset(times[a], 0, sizeof times[a]);
        } else if (choice < 5) {
            clock_join(&pool, &clocks[a], clocks[b]);
            for (size_t k = 0; k < KEYS; k++)
                times[a][k] = times[a][k] > times[b][k] ? times[a][k] : times[b][k];
        } else {
            clock_advance(&pool, &clocks[a], key_at(key), time);
            times[a][key] = times[a][key] > time ? times[a][key] : time;
        }
        for (size_t k = 0; k < KEYS; k++)
            if (clock_time(clocks[a], key_at(k)) != times[a][k] || clock_time(clocks[b], key_at(k)) != times[b][k]) {
                printf("step %llu: key %zu has the wrong time\n", (unsigned long long)step, k);
                return 1;
            }
    }
    bool leaks = arena.total > MOST_BYTES;
    if (leaks)
        printf("%zu bytes for %d short clocks: nodes are not being reused\n", arena.total, CLOCKS);
    arena_release(&arena);
    return leaks;
}
