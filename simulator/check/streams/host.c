/* The host's own reads and writes of managed and pinned memory, held against the work that is in flight there. */
#include "simulator/check/streams/flight.h"
#include "simulator/check/streams/guard.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_GUARDED_RANGES = 1024, // of one allocation: each is a mapping, and a process may have only so many
    /* A step costs microseconds. Once a run has had its many, each gap between two operations gets only a few. */
    MANY_STEPS = 100000,
    FEW_STEPS = 64,
};

/* What the host may do with a page. */
typedef enum Right { RIGHT_ALL, RIGHT_READ, RIGHT_NONE } Right;

/* The pages of an allocation that the host can reach. Memory that the program has registered shares its first and last
 * page with whatever lies beside it, the stack or our own data, so those are left out. */
typedef struct Pages {
    uintptr_t start;
    size_t size, count;
    bool are_guarded;
    bool has_host_atomics; // since its work took off
    uint8_t rights[];
} Pages;

static Pages *pages_of(Allocation *allocation) {
    if (allocation->kind == MINICU_MEMORY_DEVICE || allocation->shadow->pages)
        return allocation->shadow->pages;
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    uintptr_t start = align_up(allocation->address, size);
    uintptr_t end = allocation->address + allocation->size;
    if (!allocation->is_borrowed)
        end = align_up(end, size);
    size_t count = end > start ? (end - start) / size : 0;
    Pages *pages = calloc(1, sizeof *pages + count);
    if (pages)
        *pages = (Pages){.start = start, .size = size, .count = count};
    return allocation->shadow->pages = pages;
}

static void protect(const Pages *pages, size_t first, size_t count, Right right) {
    int protection = PROT_NONE;
    if (right != RIGHT_NONE)
        protection = right == RIGHT_READ ? PROT_READ : PROT_READ | PROT_WRITE;
    mprotect((void *)(pages->start + first * pages->size), count * pages->size, protection);
}

/* ---- Which pages are guarded ---- */

static void guard_stretches(Allocation *allocation, const Footprint *bytes, Touch touch, uint64_t done) {
    Pages *pages = bytes->count > 0 ? pages_of(allocation) : NULL;
    Right right = touch_writes(touch) ? RIGHT_NONE : RIGHT_READ;
    for (size_t i = 0; pages && i < bytes->count; i++) {
        const Stretch *stretch = &bytes->items[i];
        uintptr_t start = allocation->address + stretch->start;
        uintptr_t end = allocation->address + stretch->end;
        if ((stretch->work && stretch->time <= done) || end <= pages->start)
            continue;
        size_t page = start > pages->start ? (start - pages->start) / pages->size : 0;
        for (; page < pages->count && pages->start + page * pages->size < end; page++)
            if (pages->rights[page] < right)
                pages->rights[page] = (uint8_t)right;
    }
}

void host_guard(Allocation *allocation, const Footprint *bytes, Touch touch) {
    guard_stretches(allocation, bytes, touch, 0);
}

static void lift(Pages *pages) {
    if (pages && pages->are_guarded)
        protect(pages, 0, pages->count, RIGHT_ALL);
    if (pages)
        pages->are_guarded = false;
}

/* While a host function runs, all that it comes after is open, or each of its accesses would take a step. */
void host_review_guards(Streams *streams, Allocation *allocation) {
    Pages *pages = allocation->shadow->pages;
    if (!pages)
        return;
    lift(pages);
    memset(pages->rights, RIGHT_ALL, pages->count);
    if (!allocation->shadow->trails)
        pages->has_host_atomics = false;
    const Clock *clock = streams->host_functions ? streams->host_functions->clock : NULL;
    for (const Trail *trail = allocation->shadow->trails; trail; trail = trail->next) {
        uint64_t done = schedule_done(&streams->schedule, clock, trail->stream);
        for (Touch touch = 0; touch < TOUCH_COUNT; touch++)
            guard_stretches(allocation, &trail->touches[touch], touch, done);
    }
}

void host_drop_guards(Allocation *allocation) {
    lift(allocation->shadow->pages);
    free(allocation->shadow->pages);
    allocation->shadow->pages = NULL;
}

void host_lift_guards(Streams *streams) {
    streams->are_guards_lifted = true;
    for (size_t i = 0; i < streams->in_flight.count; i++)
        lift(streams->in_flight.items[i]->shadow->pages);
}

static void set_guards_of(Pages *pages) {
    size_t ranges = 0;
    for (size_t first = 0, end; first < pages->count && ranges < MAX_GUARDED_RANGES; first = end) {
        for (end = first + 1; end < pages->count && pages->rights[end] == pages->rights[first];)
            end++;
        if (pages->rights[first] == RIGHT_ALL)
            continue;
        protect(pages, first, end - first, pages->rights[first]);
        pages->are_guarded = true;
        ranges++;
    }
}

static GuardVerdict on_fault(void *user, const HostAccess *access);
static void after_step(void *user, uintptr_t address);

void host_set_guards(Streams *streams) {
    streams->are_guards_lifted = false;
    if (streams->host_steps > MANY_STEPS)
        streams->host_steps = MANY_STEPS;
    for (size_t i = 0; i < streams->in_flight.count; i++) {
        Pages *pages = streams->in_flight.items[i]->shadow->pages;
        if (pages && !streams->is_guarding)
            streams->is_guarding = guard_start((GuardHandlers){on_fault, after_step, streams});
        if (pages && streams->is_guarding)
            set_guards_of(pages);
    }
}

/* ---- Judging an access ---- */

typedef enum Judgement {
    JUDGED_ALLOWED,
    JUDGED_SIGNAL, // the kernel tells the host in this way that its results are there
    JUDGED_DOUBTFUL,
    JUDGED_RACE,
} Judgement;

static Judgement judge_read(const Pages *pages, Touch earlier, const Work *work) {
    if (!touch_writes(earlier))
        return JUDGED_ALLOWED;
    if (touch_is_strong(earlier) && work->fence == PTX_SCOPE_SYS)
        return JUDGED_SIGNAL;
    if (earlier == TOUCH_SYSTEM_ATOMIC && pages->has_host_atomics) // it seeds a compare-and-swap
        return JUDGED_ALLOWED;
    return earlier == TOUCH_FLAG ? JUDGED_DOUBTFUL : JUDGED_RACE;
}

/* The CPU device reports concurrentManagedAccess, but not hostNativeAtomicSupported, which pinned memory would need. */
static Judgement judge(const Allocation *allocation, HostAccessKind kind, Touch earlier, const Work *work) {
    if (kind == HOST_READ || kind == HOST_UNKNOWN)
        return judge_read(allocation->shadow->pages, earlier, work);
    if (earlier == TOUCH_POLL)
        return JUDGED_ALLOWED;
    bool meets_its_like = earlier == TOUCH_SYSTEM_ATOMIC || earlier == TOUCH_FLAG;
    if (kind == HOST_ATOMIC && meets_its_like && allocation->kind == MINICU_MEMORY_MANAGED)
        return JUDGED_ALLOWED;
    return JUDGED_RACE;
}

static HostFunction *running_function(const Streams *streams) {
    HostFunction *function = streams->host_functions;
    while (function && !pthread_equal(function->work->thread, pthread_self()))
        function = function->next;
    return function;
}

/* A host function may have woken another thread, which we cannot see. */
static bool may_have_been_told(const Streams *streams, Stretch bytes) {
    return !pthread_equal(bytes.work->thread, pthread_self()) &&
           bytes.time <= clock_time(streams->before_host_functions, bytes.work->stream->key);
}

static Judgement find_conflict(Streams *streams, const HostAccess *access, const Clock *clock, Conflict *conflict) {
    Allocation *allocation = conflict->allocation;
    uint64_t offset = access->address - allocation->address;
    Footprint touched = {.items = &(Stretch){.start = offset, .end = offset + access->size}, .count = 1};
    Judgement worst = JUDGED_ALLOWED;
    for (const Trail *trail = allocation->shadow->trails; trail; trail = trail->next) {
        uint64_t done = schedule_done(&streams->schedule, clock, trail->stream);
        for (Touch touch = 0; touch < TOUCH_COUNT; touch++) {
            Stretch common = footprint_overlap(&trail->touches[touch], done, &touched);
            Judgement judgement = common.work ? judge(allocation, access->kind, touch, common.work) : JUDGED_ALLOWED;
            if (judgement != JUDGED_ALLOWED && may_have_been_told(streams, common))
                judgement = JUDGED_SIGNAL;
            if (judgement > worst) {
                worst = judgement;
                conflict->bytes = common;
                conflict->earlier = touch;
            }
        }
    }
    return worst;
}

static void report(Streams *streams, const HostFunction *function, const HostAccess *access, Conflict *conflict) {
    conflict->later = access->kind == HOST_WRITE ? TOUCH_WRITE : TOUCH_READ;
    if (access->kind == HOST_ATOMIC)
        conflict->later = TOUCH_ATOMIC;
    Arena scratch = {0};
    wording_host_race(streams, function ? function->work : NULL, guard_find_line(&scratch, access), conflict);
    arena_release(&scratch);
}

/* Whether the access conflicts. If so, the program goes on as if it had waited, and some guards have gone. */
static bool settle(Streams *streams, Allocation *allocation, const HostAccess *access) {
    Schedule *schedule = &streams->schedule;
    HostFunction *function = running_function(streams);
    Conflict conflict = {.allocation = allocation};
    Judgement judgement = find_conflict(streams, access, function ? function->clock : NULL, &conflict);
    if (judgement == JUDGED_ALLOWED)
        return false;
    conflict.is_harmless = judgement == JUDGED_DOUBTFUL;
    if (judgement != JUDGED_SIGNAL)
        report(streams, function, access, &conflict);

    Stream *stream = conflict.bytes.work->stream;
    if (function)
        clock_join(&schedule->clocks, &function->clock, stream->clock);
    else if (judgement == JUDGED_RACE)
        schedule_wait_device(schedule, stream);
    else
        clock_advance(&schedule->clocks, &schedule->host, stream->key, conflict.bytes.time);
    flight_land(streams);
    host_set_guards(streams);
    return true;
}

static Allocation *guarded_at(const Streams *streams, uintptr_t address) {
    for (size_t i = 0; i < streams->open_to_host.count; i++) {
        Allocation *allocation = streams->open_to_host.items[i];
        const Pages *pages = allocation->shadow->pages;
        if (pages && address - pages->start < pages->count * pages->size)
            return allocation;
    }
    return NULL;
}

static GuardVerdict take_fault(Streams *streams, Allocation *allocation, HostAccess access) {
    Pages *pages = allocation->shadow->pages;
    size_t page = (access.address - pages->start) / pages->size;
    if (access.kind == HOST_UNKNOWN && pages->rights[page] == RIGHT_READ)
        access.kind = HOST_WRITE;
    pages->has_host_atomics |= access.kind == HOST_ATOMIC;
    if (!streams->are_guards_lifted && settle(streams, allocation, &access))
        return GUARD_RETRY;

    protect(pages, page, 1, RIGHT_ALL);
    bool may_step = access.can_step && ++streams->host_steps <= MANY_STEPS + FEW_STEPS;
    return may_step ? GUARD_STEP : GUARD_RETRY;
}

static GuardVerdict on_fault(void *user, const HostAccess *access) {
    Streams *streams = user;
    pthread_mutex_lock(&streams->lock);
    Allocation *allocation = guarded_at(streams, access->address);
    GuardVerdict verdict = allocation ? take_fault(streams, allocation, *access) : GUARD_NOT_OURS;
    pthread_mutex_unlock(&streams->lock);
    return verdict;
}

static void after_step(void *user, uintptr_t address) {
    Streams *streams = user;
    pthread_mutex_lock(&streams->lock);
    const Allocation *allocation = guarded_at(streams, address);
    const Pages *pages = allocation ? allocation->shadow->pages : NULL;
    if (pages && pages->are_guarded) {
        size_t page = (address - pages->start) / pages->size;
        protect(pages, page, 1, pages->rights[page]);
    }
    pthread_mutex_unlock(&streams->lock);
}
