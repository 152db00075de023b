/* Vector clocks, as reference-counted binary tries that branch only on the bits where keys differ. */
#include "simulator/check/clock.h"

struct Clock {
    uint64_t key; // of a leaf; in a branch, the bits above `bit` that all of its keys share
    uint64_t bit; // the highest in which a branch's keys differ; 0 in a leaf
    union {
        uint64_t time;
        Clock *sides[2];
    };
    size_t references;
};

static Clock *retain(Clock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void release(ClockPool *pool, Clock *clock) {
    if (!clock || --clock->references > 0)
        return;
    if (clock->bit) {
        release(pool, clock->sides[0]);
        release(pool, clock->sides[1]);
    }
    clock->sides[0] = pool->unused;
    pool->unused = clock;
}

static Clock *make(ClockPool *pool, Clock value) {
    Clock *clock = pool->unused;
    if (clock)
        pool->unused = clock->sides[0];
    else
        clock = arena_alloc(pool->arena, sizeof *clock);
    *clock = value;
    clock->references = 1;
    return clock;
}

static uint64_t bits_above(uint64_t key, uint64_t bit) {
    return key & ~(bit | (bit - 1));
}

static bool has_sides(const Clock *branch, Clock *const sides[2]) {
    return branch->sides[0] == sides[0] && branch->sides[1] == sides[1];
}

/* Takes over the references in `sides`. Where the result equals `like` or `also`, it is that very node, so that the
 * next join can tell at a glance. */
static Clock *rebuild(ClockPool *pool, Clock *like, Clock *also, Clock *const sides[2]) {
    Clock *same = has_sides(like, sides) ? like : also;
    if (!has_sides(same, sides))
        return make(pool, (Clock){.key = like->key, .bit = like->bit, .sides = {sides[0], sides[1]}});
    release(pool, sides[0]);
    release(pool, sides[1]);
    return retain(same);
}

/* A new reference to the later time for each key. */
static Clock *join(ClockPool *pool, Clock *a, Clock *b) {
    if (a == b)
        return retain(a);
    if (a->bit == b->bit && a->key == b->key) {
        if (!a->bit)
            return retain(a->time > b->time ? a : b);
        Clock *sides[2] = {join(pool, a->sides[0], b->sides[0]), join(pool, a->sides[1], b->sides[1])};
        return rebuild(pool, b, a, sides);
    }

    Clock *wide = a->bit > b->bit ? a : b, *narrow = a->bit > b->bit ? b : a;
    Clock *sides[2];
    if (wide->bit > narrow->bit && bits_above(narrow->key, wide->bit) == wide->key) {
        bool side = (narrow->key & wide->bit) != 0;
        sides[side] = wide == a ? join(pool, a->sides[side], b) : join(pool, a, b->sides[side]);
        sides[!side] = retain(wide->sides[!side]);
        return rebuild(pool, wide, wide, sides);
    }

    uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->key ^ b->key));
    bool side = (a->key & bit) != 0;
    sides[side] = retain(a);
    sides[!side] = retain(b);
    return make(pool, (Clock){.key = bits_above(a->key, bit), .bit = bit, .sides = {sides[0], sides[1]}});
}

uint64_t clock_time(const Clock *clock, uint64_t key) {
    while (clock && clock->bit)
        clock = clock->sides[(key & clock->bit) != 0];
    return clock && clock->key == key ? clock->time : 0;
}

void clock_set(ClockPool *pool, Clock **holder, Clock *value) {
    Clock *old = *holder;
    *holder = retain(value);
    release(pool, old);
}

/* The pool keeps the reference. */
static Clock *remembered_join(ClockPool *pool, Clock *a, Clock *b) {
    for (const ClockJoin *known = pool->joins; known < pool->joins + REMEMBERED_JOINS; known++)
        if (known->a == a && known->b == b)
            return known->result;
    ClockJoin *oldest = &pool->joins[pool->join_count++ % REMEMBERED_JOINS];
    Clock *joined = join(pool, a, b);
    clock_set(pool, &oldest->a, a);
    clock_set(pool, &oldest->b, b);
    release(pool, oldest->result);
    oldest->result = joined;
    return joined;
}

void clock_join(ClockPool *pool, Clock **holder, Clock *other) {
    if (!other || *holder == other)
        return;
    if (!*holder) {
        *holder = retain(other);
        return;
    }
    clock_set(pool, holder, remembered_join(pool, *holder, other));
}

void clock_advance(ClockPool *pool, Clock **holder, uint64_t key, uint64_t time) {
    if (clock_time(*holder, key) >= time)
        return;
    Clock *leaf = make(pool, (Clock){.key = key, .time = time});
    Clock *joined = *holder ? join(pool, *holder, leaf) : retain(leaf);
    release(pool, leaf);
    release(pool, *holder);
    *holder = joined;
}
