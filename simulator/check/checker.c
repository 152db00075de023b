/* --check: the observer's part outside a kernel. It follows the host, chooses how each launch is checked, and gathers
 * the findings. */
#include "simulator/check/checker.h"

#include "simulator/check/unwritten.h"
#include "simulator/check/values/division.h"

#include <stdlib.h>

/* What has been worked out of a module that is loaded. */
typedef struct KnownModule {
    Arena arena;
    const Suspects *suspects;
    struct KnownModule *next;
} KnownModule;

/* ---- Modules ---- */

static const Suspects *suspects_of(Checker *checker, const PtxModule *ptx) {
    for (const KnownModule *known = checker->modules; known; known = known->next)
        if (known->suspects->module == ptx)
            return known->suspects;
    Arena arena = {0};
    KnownModule *known = arena_alloc(&arena, sizeof *known);
    known->suspects = suspects_find(&arena, ptx);
    known->arena = arena;
    known->next = checker->modules;
    checker->modules = known;
    return known->suspects;
}

static void on_unload(CpuObserver *self, const PtxModule *ptx) {
    KnownModule **link = &checker_of(self)->modules;
    while (*link && (*link)->suspects->module != ptx)
        link = &(*link)->next;
    if (!*link)
        return;
    Arena arena = (*link)->arena; // which holds the entry itself
    *link = (*link)->next;
    arena_release(&arena);
}

static bool wants_operands(CpuObserver *self, const PtxModule *ptx, const PtxFunction *function,
                           const PtxInstruction *instruction) {
    return division_may_fail(instruction) || lifetime_is_mark(instruction) || copies_is_control(instruction) ||
           suspects_concern(suspects_of(checker_of(self), ptx), function, instruction);
}

/* ---- The host ---- */

static void on_operation_begin(CpuObserver *self, const Operation *operation) {
    Checker *checker = checker_of(self);
    streams_operation_begin(checker->streams, operation);
}

static void on_operation_end(CpuObserver *self, const Operation *operation) {
    Checker *checker = checker_of(self);
    streams_operation_end(checker->streams, operation);
    if (operation->kind == OPERATION_COPY)
        unwritten_check_copy(checker->context, operation);
}

static void on_allocate(CpuObserver *self, Allocation *allocation) {
    allocation->shadow = calloc(1, sizeof *allocation->shadow);
    if (!allocation->shadow)
        return;
    uninit_allocate(allocation);
    streams_allocate(checker_of(self)->streams, allocation);
}

static void on_release(CpuObserver *self, Allocation *allocation) {
    Checker *checker = checker_of(self);
    if (!allocation->shadow)
        return;
    uninit_release(allocation);
    if (checker->inspectors) // a kernel frees it, under the exact checks
        race_forget(&checker->inspectors->races, allocation);
    streams_release(checker->streams, allocation);
    free(allocation->shadow);
    allocation->shadow = NULL;
}

static void on_copy(CpuObserver *self, const DeviceTransfer *transfer) {
    (void)self;
    uninit_copy(transfer);
}

static void on_fill(CpuObserver *self, const DeviceTransfer *transfer) {
    (void)self;
    uninit_fill(transfer);
}

/* ---- Launches ---- */

/* A gang's stores do not tell their values, which streams_store_changes() would need. */
static Method method_for(Checker *checker, const CpuLaunchEvent *event) {
    if (!checker->has_method) {
        checker->method = screen_choose_method(event);
        checker->method.has_gangs &= !streams_is_contested(checker->streams);
        checker->has_method = true;
    }
    return checker->method;
}

static bool wants_order(CpuObserver *self, const CpuLaunchEvent *event) {
    return !method_for(checker_of(self), event).is_parallel;
}

static bool takes_gangs(CpuObserver *self, const CpuLaunchEvent *event) {
    return method_for(checker_of(self), event).has_gangs;
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *event) {
    Checker *checker = checker_of(self);
    checker->launch_count++;
    checker->event = event;
    checker->suspects = suspects_of(checker, event->ptx);
    checker->inspectors = arena_alloc_array(&checker->arena, event->worker_count, sizeof *checker->inspectors);
    if (method_for(checker, event).is_screened)
        checker->screen = screen_create(event);
    inspector_start(checker, 0);
}

static void end_run(Checker *checker) {
    for (uint32_t i = 0; i < checker->event->worker_count; i++)
        arena_release(&checker->inspectors[i].launch.arena);
    if (checker->screen)
        screen_destroy(checker->screen);
    arena_release(&checker->arena);
    checker->screen = NULL;
    checker->inspectors = NULL;
}

static bool wants_repeat(CpuObserver *self, bool has_faults) {
    Checker *checker = checker_of(self);
    if (!checker->screen)
        return false;
    bool is_in_doubt = !screen_is_clean(checker->screen);
    // A run that has used up its time cannot be made again.
    bool has_something_to_report = has_faults && context_should_stop(checker->context) == MINICU_OK;
    for (uint32_t i = 0; i < checker->event->worker_count; i++) {
        is_in_doubt |= checker->inspectors[i].launch.limit_reached != NULL;
        has_something_to_report |= inspector_has_findings(&checker->inspectors[i]);
    }
    if (!is_in_doubt && !(has_something_to_report && checker_is_out_of_order(checker)))
        return false;
    checker->method = (Method){.is_screened = !is_in_doubt};
    screen_undo(checker->screen);
    end_run(checker);
    return true;
}

/* Only the first worker can have findings. */
static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *event) {
    Checker *checker = checker_of(self);
    Inspector *first = checker->inspectors;
    race_report(&first->races);
    uninit_report(&first->uninit_reads, &first->races);
    unset_report(&first->unset_uses);
    if (checker->screen) {
        screen_keep(checker->screen, checker->streams);
    } else {
        for (size_t i = 0; i < first->races.touched.count; i++)
            buffer_remember_launch(first->races.touched.items[i], event);
        streams_launch_end(checker->streams, &first->races);
    }
    launch_finish(&first->launch);
    end_run(checker);
    checker->has_method = false;
}

/* ---- The observer ---- */

static void destroy(CpuObserver *self) {
    streams_destroy(checker_of(self)->streams);
    free(checker_of(self));
}

CpuObserver *checker_create(MinicuContext *context) {
    Checker *checker = calloc(1, sizeof *checker);
    Streams *streams = checker ? streams_create(context) : NULL;
    if (!streams) {
        free(checker);
        return NULL;
    }
    checker->context = context;
    checker->streams = streams;
    checker->observer = (CpuObserver){
        .wants_order = wants_order,
        .destroy = destroy,
        .operation_begin = on_operation_begin,
        .operation_end = on_operation_end,
        .allocate = on_allocate,
        .release = on_release,
        .copy = on_copy,
        .fill = on_fill,
        .launch_begin = on_launch_begin,
        .wants_repeat = wants_repeat,
        .launch_end = on_launch_end,
        .wants_operands = wants_operands,
        .unload = on_unload,
        .takes_gangs = takes_gangs,
    };
    inspector_subscribe(&checker->observer);
    return &checker->observer;
}
