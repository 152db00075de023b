/* The work that is in flight, which the files of this folder share. */
#ifndef MINICU_SIMULATOR_CHECK_STREAMS_FLIGHT_H
#define MINICU_SIMULATOR_CHECK_STREAMS_FLIGHT_H

#include "simulator/check/streams/footprint.h"
#include "simulator/check/streams/schedule.h"
#include "simulator/check/streams/streams.h"

#include <pthread.h>

/* What work does to a byte. All but the first two are *strong*, and may meet another kernel's strong accesses. */
typedef enum Touch {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_POLL,          // a volatile read
    TOUCH_FLAG,          // a volatile write
    TOUCH_ATOMIC,        // for the device
    TOUCH_SYSTEM_ATOMIC, // for the host too
    TOUCH_COUNT
} Touch;

static inline bool touch_writes(Touch touch) {
    return touch != TOUCH_READ && touch != TOUCH_POLL;
}

static inline bool touch_is_strong(Touch touch) {
    return touch != TOUCH_READ && touch != TOUCH_WRITE;
}

/* What findings say of an operation. The turns of a loop share one. */
typedef struct Work {
    Stream *stream;
    const char *name;   // "kernel 'add'", or "cudaMemcpyAsync"
    const char *kernel; // or NULL
    MinicuPlace place;
    pthread_t thread;
    OperationKind kind;
    PtxScope fence; // the widest that the kernel ran
    bool is_staged; // a plain copy from ordinary memory, which returns when its bytes are on their way
} Work;

/* What one stream has in flight in one allocation. A byte needs only its latest work of each kind: whatever does not
 * come after the earlier work of a stream does not come after its later work either. */
typedef struct Trail {
    Stream *stream;
    uint64_t time; // of the latest
    Footprint touches[TOUCH_COUNT];
    struct Trail *next;
} Trail;

/* What the operation at hand does to one allocation. */
typedef struct Use {
    Allocation *allocation;
    Footprint touches[TOUCH_COUNT];
    bool changes_nothing; // it writes what was there, as far as that is known
} Use;

/* A host function that is running. */
typedef struct HostFunction {
    const Work *work;
    uint64_t time;
    Clock *clock;
    struct Snapshot *snapshots;
    struct HostFunction *next;
} HostFunction;

typedef VEC(Allocation *) AllocationVec;

struct Streams {
    pthread_mutex_t lock; // the host's faults come from any thread, with no lock of the context's
    MinicuContext *context;
    Arena arena;
    Schedule schedule;
    Map strings, works;
    Map reported; // by a pair of places

    Work work; // at hand
    VEC(Use) uses;
    AllocationVec in_flight;

    AllocationVec open_to_host; // managed and pinned memory
    HostFunction *host_functions;
    Clock *before_host_functions; // what some host function has come after
    bool has_several_threads;
    bool is_guarding, are_guards_lifted;
    uint64_t host_steps;
};

/* Later work, or the host, meets bytes that are in flight. */
typedef struct Conflict {
    Allocation *allocation;
    Stretch bytes; // with the earlier work
    Touch earlier, later;
    bool is_harmless; // in this run, at least
} Conflict;

/* ---- flight.c ---- */

/* A copy that lasts; NULL for NULL. */
const char *flight_keep(Streams *streams, const char *string);

/* The one lasting Work that equals the one at hand. */
const Work *flight_keep_work(Streams *streams);

/* The use that the operation at hand makes of the allocation, until the next call. */
Use *flight_use(Streams *streams, Allocation *allocation);

/* Holds the uses against what is in flight and not before `clock`, and then puts them in flight as well. */
void flight_take_off(Streams *streams, const Work *work, uint64_t time, Clock **clock);

/* Whether the allocation has work in flight that `clock` does not come after. */
bool flight_is_contested(const Streams *streams, const Allocation *allocation, const Clock *clock);

/* Drops what the host has waited for; or all that one allocation has. */
void flight_land(Streams *streams);
void flight_forget(Streams *streams, Allocation *allocation);

void flight_remove(AllocationVec *list, const Allocation *allocation);

/* ---- host.c ---- */

/* The guards are lifted while the device itself works. */
void host_lift_guards(Streams *streams);
void host_set_guards(Streams *streams);

/* Keeps the host off these bytes; or works out anew, from what is in flight, which it must keep off. */
void host_guard(Allocation *allocation, const Footprint *bytes, Touch touch);
void host_review_guards(Streams *streams, Allocation *allocation);
void host_drop_guards(Allocation *allocation);

/* ---- host_function.c ---- */

/* The work at hand is a host function, which starts; and the one of this thread ends. */
void host_enter_function(Streams *streams);
void host_leave_function(Streams *streams);

/* ---- wording.c ---- */

void wording_race(Streams *streams, const Work *later, const Conflict *conflict);

/* `function` is the host function that made the access, or NULL. `place` may be unknown. */
void wording_host_race(Streams *streams, const Work *function, MinicuPlace place, const Conflict *conflict);

void wording_early_time(Streams *streams, const Operation *operation, const EventRecord *event);
void wording_refused_call(Streams *streams, const Operation *operation);

#endif
