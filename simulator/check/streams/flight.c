/* The footprints that are in flight, and the conflicts of new work with them. */
#include "simulator/check/streams/flight.h"

#include <stdlib.h>
#include <string.h>

const char *flight_keep(Streams *streams, const char *string) {
    return string ? map_intern(&streams->arena, &streams->strings, string, strlen(string)) : NULL;
}

const Work *flight_keep_work(Streams *streams) {
    const Work *work = &streams->work;
    const uint64_t key[] = {
        work->stream->key, (uintptr_t)work->name,   (uintptr_t)work->place.file,
        work->place.line,  (uintptr_t)work->thread, work->fence,
        work->is_staged,
    };
    Work *kept = map_get_bytes(&streams->works, (const char *)key, sizeof key);
    if (!kept) {
        kept = arena_copy(&streams->arena, work, sizeof *work);
        map_put_bytes(&streams->arena, &streams->works, arena_copy(&streams->arena, key, sizeof key), sizeof key, kept);
    }
    return kept;
}

Use *flight_use(Streams *streams, Allocation *allocation) {
    VEC_PUSH(&streams->arena, &streams->uses, (Use){.allocation = allocation});
    return &streams->uses.items[streams->uses.count - 1];
}

bool flight_is_contested(const Streams *streams, const Allocation *allocation, const Clock *clock) {
    for (const Trail *trail = allocation->shadow->trails; trail; trail = trail->next)
        if (trail->time > schedule_done(&streams->schedule, clock, trail->stream))
            return true;
    return false;
}

/* ---- Conflicts ---- */

typedef struct Search {
    Streams *streams;
    Clock **clock;  // of the new work
    Conflict worst; // so far; with no allocation, there is none
} Search;

typedef void Meeting(Search *search, const Use *use, Conflict conflict);

/* Calls `meet` for each way in which the uses touch bytes that are in flight, unless both sides only read. */
static void find_meetings(Search *search, const Use *use, Meeting *meet) {
    for (const Trail *trail = use->allocation->shadow->trails; trail; trail = trail->next) {
        uint64_t done = schedule_done(&search->streams->schedule, *search->clock, trail->stream);
        for (Touch earlier = 0; earlier < TOUCH_COUNT && trail->time > done; earlier++) {
            for (Touch later = 0; later < TOUCH_COUNT; later++) {
                if (!touch_writes(earlier) && !touch_writes(later))
                    continue;
                Stretch common = footprint_overlap(&trail->touches[earlier], done, &use->touches[later]);
                if (common.work)
                    meet(search, use, (Conflict){use->allocation, common, earlier, later, false});
            }
        }
    }
}

/* Two kernels that meet at a lock or a flag, the first of them with a fence, have seen to their own order. */
static void note_handshake(Search *search, const Use *use, Conflict conflict) {
    (void)use;
    const Work *earlier = conflict.bytes.work;
    if (touch_is_strong(conflict.earlier) && touch_is_strong(conflict.later) && earlier->fence >= PTX_SCOPE_GPU)
        clock_advance(&search->streams->schedule.clocks, search->clock, earlier->stream->key, conflict.bytes.time);
}

static void note_conflict(Search *search, const Use *use, Conflict conflict) {
    if (touch_is_strong(conflict.earlier) && touch_is_strong(conflict.later))
        return;
    bool writes_the_same = conflict.earlier == TOUCH_WRITE && conflict.later == TOUCH_WRITE && use->changes_nothing &&
                           conflict.bytes.work->kind != OPERATION_ALLOCATE;
    conflict.is_harmless = writes_the_same || conflict.bytes.work->is_staged;
    if (!search->worst.allocation || (search->worst.is_harmless && !conflict.is_harmless))
        search->worst = conflict;
}

static void search_all(Search *search, Meeting *meet) {
    for (size_t i = 0; i < search->streams->uses.count; i++)
        find_meetings(search, &search->streams->uses.items[i], meet);
}

/* After an error, the work goes on as if it had the wait that it lacks, so that one mistake gives one finding. */
static void check_uses(Streams *streams, const Work *work, Clock **clock) {
    Search search = {.streams = streams, .clock = clock};
    search_all(&search, note_handshake);
    search_all(&search, note_conflict);
    if (!search.worst.allocation)
        return;
    wording_race(streams, work, &search.worst);
    while (search.worst.allocation && !search.worst.is_harmless) {
        clock_join(&streams->schedule.clocks, clock, search.worst.bytes.work->stream->clock);
        search.worst = (Conflict){0};
        search_all(&search, note_conflict);
    }
}

/* ---- Taking off and landing ---- */

static Trail *trail_of(Streams *streams, Allocation *allocation, Stream *stream) {
    Trail **trails = &allocation->shadow->trails;
    for (Trail *trail = *trails; trail; trail = trail->next)
        if (trail->stream == stream)
            return trail;
    Trail *trail = malloc(sizeof *trail);
    if (!trail)
        return NULL;
    if (!*trails)
        VEC_PUSH(&streams->arena, &streams->in_flight, allocation);
    *trail = (Trail){.stream = stream, .next = *trails};
    *trails = trail;
    return trail;
}

void flight_take_off(Streams *streams, const Work *work, uint64_t time, Clock **clock) {
    check_uses(streams, work, clock);
    for (size_t i = 0; i < streams->uses.count; i++) {
        Use *use = &streams->uses.items[i];
        Trail *trail = trail_of(streams, use->allocation, work->stream);
        if (trail && time > trail->time)
            trail->time = time;
        for (Touch touch = 0; touch < TOUCH_COUNT; touch++) {
            if (trail)
                footprint_overlay(&trail->touches[touch], &use->touches[touch], time, work);
            host_guard(use->allocation, &use->touches[touch], touch);
            footprint_free(&use->touches[touch]);
        }
    }
    streams->uses.count = 0;
}

static void drop_trail(Trail **link) {
    Trail *trail = *link;
    *link = trail->next;
    for (Touch touch = 0; touch < TOUCH_COUNT; touch++)
        footprint_free(&trail->touches[touch]);
    free(trail);
}

void flight_land(Streams *streams) {
    size_t kept = 0;
    for (size_t i = 0; i < streams->in_flight.count; i++) {
        Allocation *allocation = streams->in_flight.items[i];
        for (Trail **link = &allocation->shadow->trails; *link;) {
            if ((*link)->time <= schedule_done(&streams->schedule, NULL, (*link)->stream))
                drop_trail(link);
            else
                link = &(*link)->next;
        }
        host_review_guards(streams, allocation);
        if (allocation->shadow->trails)
            streams->in_flight.items[kept++] = allocation;
    }
    streams->in_flight.count = kept;
}

void flight_remove(AllocationVec *list, const Allocation *allocation) {
    for (size_t i = list->count; i-- > 0;) {
        if (list->items[i] == allocation) {
            list->items[i] = list->items[--list->count];
            return;
        }
    }
}

void flight_forget(Streams *streams, Allocation *allocation) {
    if (allocation->shadow->trails)
        flight_remove(&streams->in_flight, allocation);
    while (allocation->shadow->trails)
        drop_trail(&allocation->shadow->trails);
}
