/* The state of --check, which checker.c and inspector.c share.
 *
 * A launch is first screened (screen/screen.h), on all cores if it can be. One that has something to report runs on one
 * worker, so that the checks need no locks and find the same things on every run. */
#ifndef MINICU_SIMULATOR_CHECK_CHECKER_H
#define MINICU_SIMULATOR_CHECK_CHECKER_H

#include "simulator/check/absent.h"
#include "simulator/check/copies.h"
#include "simulator/check/race.h"
#include "simulator/check/screen/screen.h"
#include "simulator/check/streams/streams.h"
#include "simulator/check/uninit.h"
#include "simulator/check/values/lifetime.h"
#include "simulator/check/values/unset.h"

/* What the checks keep for a running block. The next block in its slot takes it over. */
typedef struct Block {
    BlockOrder order;
    BlockRaces races;
    BlockWrites writes;
    BlockAbsence absence;
    BlockCopies copies;
    BlockTaints taints;
    BlockLifetimes lifetimes;
} Block;

/* What the checks keep for one worker. */
typedef struct Inspector {
    CheckedLaunch launch;
    VEC(Block *) blocks; // by slot
    UninitReads uninit_reads;
    UnsetUses unset_uses;

    Sieve *sieve; // if the launch is screened; else the two after it
    Order order;
    Races races;
} Inspector;

typedef struct Checker {
    CpuObserver observer;
    MinicuContext *context;
    Streams *streams;
    struct KnownModule *modules;
    uint64_t launch_count;

    /* The run at hand. */
    Method method;
    bool has_method; // until the launch ends
    Arena arena;
    const CpuLaunchEvent *event;
    const Suspects *suspects;
    Screen *screen;        // NULL under the exact checks
    Inspector *inspectors; // by worker; each is zeroed until its first block
} Checker;

static inline Checker *checker_of(CpuObserver *observer) {
    return (Checker *)observer;
}

/* Findings are worded and counted as they are met, so a run that has any must keep to the one fixed order. */
static inline bool checker_is_out_of_order(const Checker *checker) {
    return checker->event->worker_count > 1 || checker->method.has_gangs;
}

/* ---- inspector.c ---- */

/* Gives the observer its callbacks for the events of a running kernel. */
void inspector_subscribe(CpuObserver *observer);

void inspector_start(const Checker *checker, uint32_t worker);
bool inspector_has_findings(const Inspector *inspector);

#endif
