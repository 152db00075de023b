/* The one way in which a device hears of each call that puts work in a stream or waits for it.
 *
 * A device with no queue does all work at once, in the order of the calls. To tell what a GPU might have overlapped, or
 * how long it would have taken, it needs to know what was asked for. So core announces each call, before and after
 * it, with the context's lock held. A call that core refuses is not announced.
 *
 * A graph needs no kind of its own: its nodes are such operations, in streams of their own that events join. */
#ifndef MINICU_RUNTIME_CORE_OPERATION_H
#define MINICU_RUNTIME_CORE_OPERATION_H

#include "runtime/include/minicu_estimate.h"

typedef enum OperationKind {
    /* Work that joins the end of `stream`. */
    OPERATION_LAUNCH,     /* `launch`; a listener may fill in `*estimate` */
    OPERATION_COPY,       /* `transfer` */
    OPERATION_FILL,       /* `transfer`, which like the next three has only a `to` */
    OPERATION_PREFETCH,   /* `transfer`, and `is_to_host` */
    OPERATION_ALLOCATE,   /* `transfer`: the memory may be used from here on in the stream */
    OPERATION_FREE,       /* `transfer`: and only until here */
    OPERATION_RECORD,     /* `event` */
    OPERATION_FOLLOW,     /* the stream waits for `event` */
    OPERATION_ENTER_HOST, /* `thread` now runs a host function of the stream, */
    OPERATION_LEAVE_HOST, /* until here; this one does not name the stream again */

    /* The host waits, or has asked and been told that the work is done. */
    OPERATION_WAIT_STREAM,
    OPERATION_WAIT_EVENT,
    OPERATION_WAIT_DEVICE,

    OPERATION_ELAPSED, /* from `start_event` to `event`; a listener may change `*milliseconds` */
    OPERATION_CREATE_STREAM,
    OPERATION_DESTROY_STREAM,
    OPERATION_DESTROY_EVENT,
} OperationKind;

typedef struct Operation {
    OperationKind kind;
    MinicuDevice *device;

    /* Who calls. The strings are those given to minicu_set_caller(), or NULL. */
    uint32_t thread; /* host threads count from 1, in the order of their first operation */
    const char *function;
    MinicuPlace place;
    MinicuIssuer issuer;

    /* A context counts its streams from 1, and its events too, and never reuses a number. */
    uint64_t stream;  /* 0 is the default stream of `device` */
    bool is_blocking; /* it takes turns with the default stream; false for that stream itself */
    uint64_t event, start_event;

    const struct DeviceLaunch *launch;
    const struct DeviceTransfer *transfer;
    bool is_to_host;
    double *milliseconds;
    MinicuEstimate *estimate;
} Operation;

#endif
