/* Races: each access is held against the earlier ones that its shadow cells remember. */
#include "simulator/check/race.h"

#include <string.h>

/* Mapped host memory may start anywhere. Its shadow is shifted, so that an aligned access is aligned there too. */
enum { WIDEST_ACCESS = 32 };

/* One warp's access, and the lane of it that is being checked. */
typedef struct {
    Races *races;
    BlockRaces *block;
    BlockOrder *order;
    WarpRaces *warp;
    const CpuActor *actor;
    const CpuAccess *access;
    AccessSite *site;
    Stamp oldest; // older stamps are empty, or belong to a block that had this shared memory before
    WarpView view;
    bool has_equal_store;

    unsigned lane;
    uint32_t thread;
    Stamp stamp;
    ShadowPage *page;
    uint32_t cell;
    uint32_t byte; // where the cell starts within the lane's access
    bool is_counted;
} Visit;

void race_block_begin(Races *races, BlockRaces *block) {
    CheckedLaunch *launch = races->launch;
    if (!block->warps)
        block->warps = arena_alloc_array(&launch->arena, launch->warp_count, sizeof *block->warps);
    for (uint32_t warp = 0; warp < launch->warp_count; warp++)
        block->warps[warp].equal_store_count = block->warps[warp].handover_lanes = block->warps[warp].waited_lanes = 0;
    block->handover = NULL;
}

static inline bool is_concurrent(const Visit *v, Stamp other) {
    return other >= v->oldest && !view_precedes(&v->view, v->thread, other) &&
           (v->view.is_enough || !order_precedes(v->races->order, v->order, v->thread, other));
}

static inline Stamp stamp_in(const Visit *v, Plane plane) {
    return v->page->planes[plane] ? v->page->planes[plane][v->cell] : 0;
}

static inline void set_stamp(const Visit *v, Plane plane, Stamp stamp) {
    Stamp *stamps = v->page->planes[plane];
    if (!stamps)
        stamps = shadow_add_plane(v->races->launch, v->page, plane);
    if (stamps)
        stamps[v->cell] = stamp;
}

static inline Distance distance_between(const Order *order, Stamp a, Stamp b) {
    if (order_block_of(order, a) != order_block_of(order, b))
        return DISTANCE_BLOCKS;
    return stamp_thread(a) / MINICU_WARP_SIZE != stamp_thread(b) / MINICU_WARP_SIZE ? DISTANCE_WARPS : DISTANCE_LANES;
}

/* ---- When two accesses conflict ---- */

static Race *add_race(const Visit *v, struct RaceKey key, Stamp other) {
    Races *races = v->races;
    Arena *arena = &races->launch->arena;
    bool may_count_on_handover = key.distance == DISTANCE_BLOCKS || lanes_have(v->warp->handover_lanes, v->lane);
    Race *race = arena_alloc(arena, sizeof *race);
    *race = (Race){
        .key = key,
        .earlier = {stamp_site(races->launch, other), order_block_of(races->order, other), stamp_thread(other)},
        .later = {v->site, v->order->id, v->thread},
        .region = v->access->region,
        .offset = cpu_access_offset(v->access, v->lane),
        .size = v->access->size,
        .handover = may_count_on_handover ? v->block->handover : NULL,
    };
    if (key.flavor == FLAVOR_UNFENCED)
        race->handover = v->warp->wait;
    if (key.flavor == FLAVOR_BLOCK_ATOMIC)
        race->handover = NULL;
    map_put_bytes(arena, &races->by_key, (const char *)&race->key, sizeof key, race);
    VEC_PUSH(arena, &races->found, race);
    return race;
}

static void count_race(Visit *v, Stamp other, Flavor flavor) {
    Races *races = v->races;
    struct RaceKey key = {stamp_site(races->launch, other)->index, v->site->index, flavor,
                          distance_between(races->order, other, v->stamp)};
    if (!races->latest || memcmp(&races->latest->key, &key, sizeof key) != 0)
        races->latest = map_get_bytes(&races->by_key, (const char *)&key, sizeof key);
    if (!races->latest)
        races->latest = add_race(v, key, other);
    races->latest->count += !v->is_counted;
    v->is_counted = true;
}

static bool is_for_block(const AccessSite *site) {
    return site->instruction->scope == PTX_SCOPE_CTA;
}

static void conflict(Visit *v, Stamp other, bool is_same_value) {
    const AccessSite *other_site = stamp_site(v->races->launch, other);
    bool are_strong = v->site->strength != STRENGTH_PLAIN && other_site->strength != STRENGTH_PLAIN &&
                      (v->site->strength == STRENGTH_ATOMIC || other_site->strength == STRENGTH_ATOMIC);
    if (!are_strong)
        count_race(v, other, is_same_value ? FLAVOR_SAME_VALUE : FLAVOR_PLAIN);
    else if ((is_for_block(v->site) || is_for_block(other_site)) &&
             distance_between(v->races->order, other, v->stamp) == DISTANCE_BLOCKS)
        count_race(v, other, FLAVOR_BLOCK_ATOMIC);
}

static inline void check_atomics(Visit *v) {
    for (Plane plane = PLANE_ATOMIC; plane <= PLANE_OTHER_ATOMIC && v->page->planes[plane]; plane++)
        if (is_concurrent(v, stamp_in(v, plane)))
            conflict(v, stamp_in(v, plane), false);
}

static inline void check_reads(Visit *v, bool is_same_value) {
    for (Plane plane = PLANE_READ; plane <= PLANE_OTHER_READ && v->page->planes[plane]; plane++) {
        Stamp read = stamp_in(v, plane);
        if (is_concurrent(v, read) && !order_has_met(v->races->order, v->order, v->thread, read))
            conflict(v, read, is_same_value);
    }
}

/* Of three concurrent accesses, the two that lie furthest apart stay: no barrier can order a later write after both of
 * them, and not after the third. */
static inline bool displaces(const Order *order, Stamp stamp, Stamp first, Stamp second) {
    return distance_between(order, first, stamp) >= distance_between(order, first, second);
}

/* Keeps the access in `plane` or the one after, by choice in the place of one that it comes after. */
static inline void remember(const Visit *v, Plane plane) {
    Stamp first = stamp_in(v, plane), second = stamp_in(v, plane + 1);
    if (!is_concurrent(v, first))
        set_stamp(v, plane, v->stamp);
    else if (!is_concurrent(v, second) || displaces(v->races->order, v->stamp, first, second))
        set_stamp(v, plane + 1, v->stamp);
}

/* ---- Stores of equal values ---- */

static uint64_t address_of_lane(const Visit *v, unsigned lane) {
    return v->access->region->start + cpu_access_offset(v->access, lane);
}

/* Whether the lane stores into the cell what the last writer did, which may be a lower lane of this same store. */
static bool stores_same_value(const Visit *v) {
    const CpuAccess *access = v->access;
    const unsigned char *before = access->old + cpu_access_offset(access, v->lane);
    for (unsigned lane = v->lane; lane-- > 0;)
        if (lanes_have(v->actor->lanes, lane) && access->delta[lane] == access->delta[v->lane]) {
            before = access->data + (size_t)lane * access->size;
            break;
        }
    const unsigned char *after = access->data + (size_t)v->lane * access->size;
    return memcmp(before + v->byte, after + v->byte, (size_t)1 << v->page->cell_shift) == 0;
}

static void remember_equal_store(const Visit *v) {
    struct EqualStore *store = &v->warp->equal_stores[v->warp->equal_store_count++ % REMEMBERED_STORES];
    store->time = v->order->now;
    store->lanes = v->actor->lanes;
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        store->addresses[lane] = address_of_lane(v, lane);
}

static bool has_stored_equal_value(const Visit *v) {
    for (uint32_t i = 0; i < REMEMBERED_STORES && i < v->warp->equal_store_count; i++) {
        const struct EqualStore *store = &v->warp->equal_stores[i];
        if (store->time >= v->order->synced_at && lanes_have(store->lanes, v->lane) &&
            store->addresses[v->lane] == address_of_lane(v, v->lane))
            return true;
    }
    return false;
}

/* ---- The three kinds of access ---- */

/* Whether only the thread's wait for a flag puts this plain load after the write. */
static bool counts_on_wait(const Visit *v, Stamp write) {
    return lanes_have(v->warp->waited_lanes, v->lane) && v->site->strength == STRENGTH_PLAIN && write >= v->oldest &&
           !view_precedes(&v->view, v->thread, write);
}

static inline void visit_load(Visit *v) {
    Stamp write = stamp_in(v, PLANE_WRITE);
    if (is_concurrent(v, write))
        conflict(v, write, has_stored_equal_value(v));
    else if (counts_on_wait(v, write))
        count_race(v, write, FLAVOR_UNFENCED);
    check_atomics(v);
    remember(v, PLANE_READ);
}

/* Threads take turns at storing to a volatile word that they poll, as at the `serving` of a ticket lock. */
static bool takes_turns(const Visit *v, Stamp write) {
    const CheckedLaunch *launch = v->races->launch;
    Stamp read = stamp_in(v, PLANE_READ);
    return v->site->strength == STRENGTH_VOLATILE && stamp_site(launch, write)->strength == STRENGTH_VOLATILE &&
           ((read >= v->oldest && stamp_site(launch, read)->usage.is_polled && v->block->handover) ||
            stamp_in(v, PLANE_ATOMIC) >= v->oldest);
}

static inline void visit_store(Visit *v) {
    Stamp write = stamp_in(v, PLANE_WRITE);
    bool is_same_value = false;
    if (is_concurrent(v, write) && !takes_turns(v, write)) {
        is_same_value = stores_same_value(v);
        v->has_equal_store |= is_same_value;
        conflict(v, write, is_same_value);
    }
    check_reads(v, is_same_value);
    check_atomics(v);
    set_stamp(v, PLANE_WRITE, v->stamp);
}

/* A plain load with which a thread prepares its own atomic is judged more kindly: see race_report.c. */
static void note_follow_up(const Visit *v, Stamp read) {
    if (stamp_time(read) < v->order->synced_at || stamp_thread(read) != v->thread ||
        order_block_of(v->races->order, read) != v->order->id)
        return;
    AccessSite *load = stamp_site(v->races->launch, read);
    if (load->follow_up != FOLLOWED_BY_SWAP)
        load->follow_up = v->site->instruction->combine == PTX_COMBINE_CAS ? FOLLOWED_BY_SWAP : FOLLOWED_BY_ATOMIC;
}

static void visit_atomic(Visit *v) {
    Stamp write = stamp_in(v, PLANE_WRITE);
    if (is_concurrent(v, write))
        conflict(v, write, false);
    check_reads(v, false);
    if (v->races->has_block_atomics)
        check_atomics(v);
    note_follow_up(v, stamp_in(v, PLANE_READ));
    note_follow_up(v, stamp_in(v, PLANE_OTHER_READ));

    if (!v->site->usage.is_tested) {
        remember(v, PLANE_ATOMIC);
        return;
    }
    // A thread that tests the result knows which atomics came before: the last block may reset its ticket counter.
    set_stamp(v, PLANE_ATOMIC, v->stamp);
    if (v->page->planes[PLANE_OTHER_ATOMIC])
        set_stamp(v, PLANE_OTHER_ATOMIC, 0);
}

/* ---- A warp's access ---- */

uint64_t race_shadow_start(const CpuRegion *region) {
    return region->space == PTX_SPACE_SHARED ? region->start : region->start % WIDEST_ACCESS;
}

void race_forget(Races *races, const Allocation *allocation) {
    if (races->touched.count == 0 || allocation->shadow->races_launch != races->launch_number)
        return;
    Allocation *last = races->touched.items[--races->touched.count];
    last->shadow->touched_at = allocation->shadow->touched_at;
    races->touched.items[last->shadow->touched_at] = last;
}

static Shadow *shadow_of(Races *races, BlockRaces *block, const CpuRegion *region) {
    if (region->space == PTX_SPACE_SHARED) {
        if (!block->shared)
            block->shared = shadow_create(races->launch, races->launch->event->shared_size);
        return block->shared;
    }
    struct AllocationShadow *kept = region->allocation->shadow;
    if (kept->races_launch != races->launch_number) {
        kept->races = shadow_create(races->launch, region->allocation->size + WIDEST_ACCESS);
        kept->races_launch = races->launch_number;
        kept->touched_at = races->touched.count;
        VEC_PUSH(&races->launch->arena, &races->touched, region->allocation);
    }
    return kept->races;
}

static inline void visit_cells(Visit *v, uint32_t offset_in_page) {
    uint32_t shift = v->page->cell_shift;
    for (v->byte = 0; v->byte < v->access->size; v->byte += 1U << shift) {
        v->cell = (offset_in_page + v->byte) >> shift;
        if (v->site->kind == CPU_LOAD)
            visit_load(v);
        else if (v->site->kind == CPU_STORE)
            visit_store(v);
        else
            visit_atomic(v);
    }
}

/* Order that arrives with a value counts for what the thread does afterwards, and so is taken after the check. */
static void synchronize(const Visit *v) {
    uint64_t offset = cpu_access_offset(v->access, v->lane);
    if (v->site->usage.is_used)
        order_acquire(v->races->order, v->order, v->thread, v->access->region, offset);
    if (v->site->kind != CPU_LOAD)
        order_release(v->races->order, v->order, v->thread, v->access->region, offset);
}

/* Most accesses are plain loads that race with nothing, of one cell each. This does what visit_load() would for such
 * lanes in the current page, with all that it needs in registers. It returns the lanes from the first that needs more.
 */
static CpuLanes visit_quiet_loads(const Visit *v, CpuLanes lanes, uint64_t origin_in_page) {
    const ShadowPage page = *v->page;
    Stamp *writes = page.planes[PLANE_WRITE], *reads = page.planes[PLANE_READ], *others = page.planes[PLANE_OTHER_READ];
    if (!reads || page.planes[PLANE_ATOMIC] || 1U << page.cell_shift != v->access->size)
        return lanes;
    const WarpView view = v->view;
    const Order order = {.chunk_owners = v->races->order->chunk_owners};
    const uint32_t *delta = v->access->delta, first_thread = v->actor->warp * MINICU_WARP_SIZE;
    const Stamp oldest = v->oldest, base = stamp_make(v->order->now, 0, v->site);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = lanes_first(lanes), thread = first_thread + lane;
        uint64_t offset = origin_in_page + delta[lane], cell = offset >> page.cell_shift;
        if (offset >= SHADOW_PAGE_SIZE ||
            (writes && writes[cell] >= oldest && !view_precedes(&view, thread, writes[cell])))
            break;
        Stamp stamp = base | (Stamp)thread << ACCESS_SITE_BITS, first = reads[cell];
        if (first < oldest || view_precedes(&view, thread, first))
            reads[cell] = stamp;
        else if (!others)
            break;
        else if (others[cell] < oldest || displaces(&order, stamp, first, others[cell]) ||
                 view_precedes(&view, thread, others[cell]))
            others[cell] = stamp;
    }
    return lanes;
}

static bool has_own_fence(const PtxInstruction *instruction) {
    return instruction->order == PTX_ORDER_RELEASE || instruction->order == PTX_ORDER_ACQ_REL;
}

void race_access(Races *races, BlockRaces *block, BlockOrder *order, const CpuActor *actor, AccessSite *site,
                 const CpuAccess *access) {
    Shadow *shadow = shadow_of(races, block, access->region);
    if (!shadow)
        return;
    if (has_own_fence(site->instruction))
        order_fence(races->order, order, actor, site->instruction->scope);

    bool is_shared = access->region->space == PTX_SPACE_SHARED;
    races->has_block_atomics |= !is_shared && is_for_block(site);
    uint64_t start = race_shadow_start(access->region);
    uint64_t page_number = UINT64_MAX;
    Visit v = {.races = races,
               .block = block,
               .order = order,
               .warp = &block->warps[actor->warp],
               .actor = actor,
               .access = access,
               .site = site,
               .view = order_view(races->order, order, actor->warp),
               .oldest = is_shared ? order->started_at << STAMP_TIME_SHIFT : 1};
    for (CpuLanes rest = actor->lanes; rest;) {
        v.lane = lanes_take(&rest);
        uint64_t offset = start + cpu_access_offset(access, v.lane);
        if (offset / SHADOW_PAGE_SIZE != page_number) {
            page_number = offset / SHADOW_PAGE_SIZE;
            v.page = shadow_page(races->launch, shadow, offset, access->size);
            if (!v.page)
                return;
        }
        v.thread = actor->warp * MINICU_WARP_SIZE + v.lane;
        v.stamp = stamp_make(order->now, v.thread, site);
        v.is_counted = false;
        visit_cells(&v, offset % SHADOW_PAGE_SIZE);
        if (site->strength != STRENGTH_PLAIN)
            synchronize(&v);
        else if (site->kind == CPU_LOAD && v.view.is_enough)
            rest = visit_quiet_loads(&v, rest, start + access->origin - page_number * SHADOW_PAGE_SIZE);
    }

    if (v.has_equal_store)
        remember_equal_store(&v);
    if (site->strength == STRENGTH_ATOMIC && site->usage.is_tested) {
        block->handover = site;
        v.warp->handover_lanes |= actor->lanes;
    }
    bool acquires = site->instruction->order == PTX_ORDER_ACQUIRE || site->instruction->order >= PTX_ORDER_ACQ_REL;
    if (site->strength == STRENGTH_ATOMIC && site->usage.is_awaited && !acquires) {
        v.warp->waited_lanes |= actor->lanes;
        v.warp->wait = site;
    }
}

void race_end_wait(BlockRaces *block, const CpuActor *actor) {
    block->warps[actor->warp].waited_lanes &= ~actor->lanes;
}
