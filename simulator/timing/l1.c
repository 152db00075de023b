/* The sample of SMs, the traces of their warps, and a sectored, set-associative cache to play them through. */
#include "simulator/timing/l1.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLED_SMS = 4,
    SMALL_LAUNCH_WARPS = 256, // up to this, every SM is simulated
    SAMPLED_WAVES = 6,        // in a row; if the launch has more, the first half only warms the cache
    MOST_ENTRIES = 1 << 20,   // in all traces; a warp that has had its share records no more
    WAYS = 8,
    TAGS_PER_CYCLE = 4,
};

/* Each warp has its own lines of local memory, which lie apart from those of global memory. */
#define LOCAL_LINES (UINT32_C(1) << 31)

/* One line of one request. */
typedef struct {
    uint32_t line, site;
    Sectors sectors;
    Sectors filled;     // what the cache holds afterwards: all that is read, but only whole sectors of what is written
    uint8_t wavefronts; // of the request, in its first entry; 0 in the others
    bool bypasses : 1;
    bool is_store : 1;
    bool starts_turn : 1;
} Entry;

typedef struct {
    Entry *entries;
    uint32_t count, capacity, next;
    bool starts_turn;
} WarpTrace;

struct BlockTrace {
    uint32_t most_entries; // for each warp
    uint32_t place;        // among the SM's resident blocks
    WarpTrace *warps;
};

struct L1Sampler {
    Placement placement;
    uint64_t launch_waves;
    uint32_t used_sms, sms, waves; // the last two are those of the sample
    BlockTrace *traces;            // by sampled SM, wave and place
};

/* ---- Which blocks are in the sample ---- */

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

L1Sampler *l1_begin(Arena *arena, Placement placement) {
    L1Sampler *sampler = arena_alloc(arena, sizeof *sampler);
    sampler->launch_waves = placement_waves(placement);
    sampler->waves = (uint32_t)smaller(sampler->launch_waves, SAMPLED_WAVES);
    sampler->used_sms = (uint32_t)smaller(placement.count, placement.sms);
    sampler->sms = sampler->used_sms;
    if (placement.count > SMALL_LAUNCH_WARPS / placement.warps)
        sampler->sms = (uint32_t)smaller(sampler->used_sms, SAMPLED_SMS);
    if (sampler->launch_waves == 1)
        placement.resident = (uint32_t)((placement.count + placement.sms - 1) / placement.sms);
    sampler->placement = placement;

    uint32_t blocks = sampler->sms * sampler->waves * placement.resident;
    sampler->traces = arena_alloc_array(arena, blocks, sizeof *sampler->traces);
    for (uint32_t i = 0; i < blocks; i++) {
        sampler->traces[i].most_entries = MOST_ENTRIES / (blocks * placement.warps);
        sampler->traces[i].place = i % placement.resident;
        sampler->traces[i].warps = arena_alloc_array(arena, placement.warps, sizeof(WarpTrace));
    }
    return sampler;
}

BlockTrace *l1_trace_of(const L1Sampler *sampler, uint64_t block) {
    Placement placement = sampler->placement;
    uint32_t spacing = sampler->used_sms / sampler->sms;
    uint32_t sm = (uint32_t)(block % placement.sms);
    uint32_t sample = sm / spacing;
    if (sm % spacing != spacing / 2 || sample >= sampler->sms)
        return NULL;

    // Each sampled SM is watched during another part of the launch.
    uint64_t first_wave = (sampler->launch_waves - sampler->waves) * sample / sampler->sms;
    uint64_t wave = block / placement.sms / placement.resident;
    if (wave < first_wave || wave >= first_wave + sampler->waves)
        return NULL;
    uint64_t place = block / placement.sms % placement.resident;
    return &sampler->traces[((uint64_t)sample * sampler->waves + wave - first_wave) * placement.resident + place];
}

/* ---- Recording ---- */

typedef struct {
    uint32_t count;
    uint32_t lines[CPU_WARP_SIZE * WORDS_PER_SECTOR];
    Words words[CPU_WARP_SIZE * WORDS_PER_SECTOR];
} Footprint;

static void add_words(Footprint *footprint, uint32_t line, Words words) {
    for (uint32_t i = footprint->count; i-- > 0;) {
        if (footprint->lines[i] == line) {
            footprint->words[i] |= words;
            return;
        }
    }
    footprint->lines[footprint->count] = line;
    footprint->words[footprint->count++] = words;
}

static void find_footprint(Footprint *footprint, const CpuActor *actor, const CpuAccess *access, uint64_t first_line) {
    footprint->count = 0;
    for (CpuLanes rest = actor->lanes; rest;) {
        uint64_t offset = cpu_access_offset(access, lanes_take(&rest));
        uint32_t line = (uint32_t)(first_line + offset / LINE_BYTES) & ~LOCAL_LINES;
        add_words(footprint, line, words_at(offset, access->size));
    }
}

/* A line of local memory holds one word of each lane's stack. */
static void find_local_footprint(Footprint *footprint, const CpuActor *actor, const CpuAccess *access, uint32_t warp) {
    enum { LINES_PER_WARP = 1 << 17 }; // the largest stack
    footprint->count = 0;
    for (CpuLanes rest = actor->lanes; rest;) {
        unsigned lane = lanes_take(&rest);
        uint64_t offset = access->region->start + cpu_access_offset(access, lane);
        for (uint64_t word = offset / WORD_BYTES; word * WORD_BYTES < offset + access->size; word++)
            add_words(footprint, LOCAL_LINES + warp * LINES_PER_WARP + (uint32_t)word, lanes_only(lane));
    }
}

/* L1 is shared memory's hardware, with the same banks: word i of each line is in bank i. It also has to look up each
 * line's tag, and to deliver the bytes to the lanes. */
static uint32_t count_wavefronts(const Footprint *footprint, uint32_t bytes) {
    Words busy[COUNT_OF(footprint->words)]; // the banks that are in use in each wavefront
    uint32_t wavefronts = 0;
    for (uint32_t i = 0; i < footprint->count; i++) {
        Words waiting = footprint->words[i];
        for (uint32_t pass = 0; pass < wavefronts && waiting; pass++) {
            Words clashing = busy[pass] & waiting;
            busy[pass] |= waiting;
            waiting = clashing;
        }
        if (waiting)
            busy[wavefronts++] = waiting;
    }
    uint32_t for_tags = (footprint->count + TAGS_PER_CYCLE - 1) / TAGS_PER_CYCLE;
    uint32_t for_delivery = bytes / LINE_BYTES;
    if (for_tags > wavefronts)
        wavefronts = for_tags;
    return for_delivery > wavefronts ? for_delivery : wavefronts;
}

static bool make_room(WarpTrace *warp, uint32_t more) {
    if (warp->count + more <= warp->capacity)
        return true;
    uint32_t capacity = 2 * (warp->count + more);
    Entry *entries = realloc(warp->entries, capacity * sizeof *entries);
    if (!entries)
        return false;
    warp->entries = entries;
    warp->capacity = capacity;
    return true;
}

void l1_record(BlockTrace *trace, const CpuActor *actor, const CpuAccess *access, uint64_t first_line,
               bool bypasses_l1) {
    WarpTrace *warp = &trace->warps[actor->warp];
    if (warp->count >= trace->most_entries)
        return;
    Footprint footprint;
    if (access->region->space == PTX_SPACE_LOCAL)
        find_local_footprint(&footprint, actor, access, trace->place * CPU_WARP_SIZE + actor->warp);
    else
        find_footprint(&footprint, actor, access, first_line);
    if (!make_room(warp, footprint.count))
        return;

    uint32_t wavefronts = count_wavefronts(&footprint, access->size * lanes_count(actor->lanes));
    for (uint32_t i = 0; i < footprint.count; i++) {
        Entry entry = {.line = footprint.lines[i], .site = actor->site, .bypasses = bypasses_l1};
        entry.is_store = access->kind == CPU_STORE;
        entry.sectors = sectors_touched(footprint.words[i]);
        entry.filled = access->kind == CPU_STORE ? sectors_covered(footprint.words[i]) : entry.sectors;
        if (i == 0 && !access->is_continuation) {
            entry.wavefronts = (uint8_t)smaller(wavefronts, UINT8_MAX);
            entry.starts_turn = warp->starts_turn;
            warp->starts_turn = false;
        }
        warp->entries[warp->count++] = entry;
    }
}

void l1_end_turn(BlockTrace *trace, uint32_t warp) {
    trace->warps[warp].starts_turn = true;
}

/* ---- The cache ---- */

typedef struct {
    uint32_t line;
    Sectors present;
    Sectors arriving; // those of `present` that were asked for in `round`, by `asker`
    uint32_t round;
    const WarpTrace *asker;
    Sectors stored; // by the run of stores `store_run`, in which `merges` have been merged
    uint8_t merges;
    uint64_t store_run;
} Way;

typedef struct {
    Way *ways; // set after set, each from its most recently used line to its least
    uint32_t set_count;
    uint32_t round;     // in each, every warp has one turn
    uint64_t store_run; // counts up at each load and each turn
    L1Sample *samples;  // NULL while the cache is only being warmed
} Cache;

/* Finds the line, or gives it the place of the set's least recently used one. */
static Way *use_line(Cache *cache, uint32_t line) {
    Way *set = &cache->ways[((uint64_t)scatter_bits(line) * cache->set_count >> 32) * WAYS];
    unsigned way = 0;
    while (way < WAYS - 1 && set[way].line != line)
        way++;
    Way used = set[way];
    if (used.line != line)
        used = (Way){.line = line};
    memmove(set + 1, set, way * sizeof *set);
    set[0] = used;
    return set;
}

/* L1 writes through, and returns the sectors that go on to L2. But it merges a warp's stores to one sector, if they
 * come one right after another: about two in three of them. */
static Sectors write_through(const Cache *cache, Way *way, const Entry *entry) {
    enum { MOST_MERGES = 2 };
    way->present |= entry->filled;
    bool is_repeated = way->store_run == cache->store_run && way->stored == entry->sectors;
    if (is_repeated && way->merges < MOST_MERGES) {
        way->merges++;
        return 0;
    }
    way->store_run = cache->store_run;
    way->stored = entry->sectors;
    way->merges = 0;
    return entry->sectors;
}

/* Returns the sectors that go on to L2, and says whether the entry has to wait for L2. A warp that asks again for what
 * it has just missed does not wait twice. */
static Sectors look_up(Cache *cache, const WarpTrace *warp, const Entry *entry, bool *is_late) {
    if (entry->bypasses || cache->set_count == 0) {
        *is_late = true;
        return entry->sectors;
    }
    Way *way = use_line(cache, entry->line);
    if (entry->is_store) {
        *is_late = false;
        return write_through(cache, way, entry);
    }
    cache->store_run++;
    if (way->round != cache->round)
        way->arriving = 0;
    Sectors missed = entry->sectors & (Sectors)~way->present;
    *is_late = missed || (entry->sectors & way->arriving && way->asker != warp);
    if (missed) {
        way->round = cache->round;
        way->arriving |= missed;
        way->asker = warp;
    }
    way->present |= entry->filled;
    return missed;
}

static void play_turn(Cache *cache, WarpTrace *warp) {
    bool is_request_late = false;
    cache->store_run++;
    do {
        const Entry *entry = &warp->entries[warp->next++];
        bool is_late;
        Sectors missed = look_up(cache, warp, entry, &is_late);
        if (!cache->samples)
            continue;

        L1Sample *sample = &cache->samples[entry->site];
        if (entry->wavefronts) {
            sample->requests++;
            sample->wavefronts += entry->wavefronts;
            is_request_late = false;
        }
        sample->sectors += sectors_count(entry->sectors);
        sample->missed_lines += missed != 0;
        sample->missed_sectors += sectors_count(missed);
        sample->late_requests += is_late && !is_request_late;
        is_request_late |= is_late;
    } while (warp->next < warp->count && !warp->entries[warp->next].starts_turn);
}

/* The warps that are resident together take turns, each with the requests of one stretch of its code. */
static void play_wave(Cache *cache, BlockTrace *blocks, Placement placement) {
    for (bool has_more = true; has_more; cache->round++) {
        has_more = false;
        for (BlockTrace *block = blocks; block < blocks + placement.resident; block++) {
            for (WarpTrace *warp = block->warps; warp < block->warps + placement.warps; warp++) {
                if (warp->next < warp->count)
                    play_turn(cache, warp);
                has_more |= warp->next < warp->count;
            }
        }
    }
    for (BlockTrace *block = blocks; block < blocks + placement.resident; block++) {
        for (uint32_t warp = 0; warp < placement.warps; warp++)
            free(block->warps[warp].entries);
    }
}

void l1_replay(L1Sampler *sampler, uint64_t cache_bytes, L1Sample *samples) {
    Arena arena = {0};
    Cache cache = {.set_count = (uint32_t)(cache_bytes / LINE_BYTES / WAYS)};
    size_t way_count = (size_t)cache.set_count * WAYS + 1;
    cache.ways = arena_alloc_array(&arena, way_count, sizeof *cache.ways);
    uint32_t warming_waves = sampler->launch_waves > sampler->waves ? sampler->waves / 2 : 0;

    BlockTrace *blocks = sampler->traces;
    for (uint32_t sm = 0; sm < sampler->sms; sm++) {
        memset(cache.ways, 0, way_count * sizeof *cache.ways); // a launch finds L1 empty
        for (uint32_t wave = 0; wave < sampler->waves; wave++) {
            cache.samples = wave < warming_waves ? NULL : samples;
            play_wave(&cache, blocks, sampler->placement);
            blocks += sampler->placement.resident;
        }
    }
    arena_release(&arena);
}
