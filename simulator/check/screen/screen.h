/* The screen: a quick first look at a launch, on all cores, that can only say "nothing is wrong" or "in doubt".
 *
 * The exact checks keep a stamp for each element and run on one worker, so that they can name both sides of a race,
 * and name the same two on every run. But most launches have no race. To show that, it is enough to keep sets of
 * touched bytes, which take a regular access of a whole warp in a few operations; and workers need share nothing until
 * the end. At any doubt, memory is put back as it was and the launch runs again under the exact checks. So the findings
 * are always theirs.
 *
 *     kernel.c   which launches can be screened        screen.c   the buffers, and all workers together
 *     sieve.c    one worker's lines of cells           glance.c   the usual access, which meets no other thread's
 *     owners.c   any other access, thread by thread    undo.c     the bytes to put back */
#ifndef MINICU_SIMULATOR_CHECK_SCREEN_SCREEN_H
#define MINICU_SIMULATOR_CHECK_SCREEN_SCREEN_H

#include "simulator/check/launch.h"
#include "simulator/check/streams/streams.h"

/* How a launch is run and checked. With none of these, it has the exact checks, warp after warp in one fixed order. */
typedef struct Method {
    bool is_screened;
    bool is_parallel;
    bool has_gangs;
} Method;

typedef struct Screen Screen;
typedef struct Sieve Sieve;

/* The quickest that suits the kernel's code. */
Method screen_choose_method(const CpuLaunchEvent *event);

/* For one run of a launch that `may_repeat`. */
Screen *screen_create(const CpuLaunchEvent *event);
void screen_destroy(Screen *screen);

/* ---- While it runs. Each worker has a sieve, and tells it of one block after another. ---- */

Sieve *screen_sieve(Screen *screen, uint32_t worker);

void sieve_block_begin(Sieve *sieve, const CpuActor *actor);
void sieve_barrier(Sieve *sieve);
void sieve_sync_warp(Sieve *sieve, uint32_t warp);

/* To shared memory, or to an allocation that has a shadow. */
void sieve_access(Sieve *sieve, AccessSite *site, const CpuGangAccess *access);

/* For the store of that site that the sieve has just seen, if `streams_store_changes`. */
void sieve_note_change(const AccessSite *site);

/* ---- Once its workers have ended ---- */

/* Whether no sieve has a doubt, and no two have met at a byte. */
bool screen_is_clean(const Screen *screen);

/* Puts back all that the run has stored. */
void screen_undo(const Screen *screen);

/* Or keeps it: marks those bytes as written, and gives `streams` the launch's footprints. */
void screen_keep(Screen *screen, Streams *streams);

#endif
