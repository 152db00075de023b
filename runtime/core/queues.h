/* Streams and events, as core's own files use them. */
#ifndef MINICU_RUNTIME_CORE_QUEUES_H
#define MINICU_RUNTIME_CORE_QUEUES_H

#include "runtime/core/device.h"

/* The device's own stream; NULL for the default one. */
DeviceStream *queue_device_stream(const MinicuStream *stream);

/* Waits for `stream` by polling, so that the timeout and minicu_interrupt() can end the wait. A finding then blames
 * `kernel`, unless it is NULL. The caller does not hold the context's lock. */
MinicuStatus queue_poll(MinicuDevice *device, MinicuStream *stream, const MinicuKernelInfo *kernel);

/* The same if there is a timeout, and else nothing: for use before a call that would block. */
MinicuStatus queue_keep_timeout(MinicuDevice *device, MinicuStream *stream);

/* An operation of that kind in `stream`, for the caller to complete. */
Operation queue_operation(OperationKind kind, MinicuDevice *device, const MinicuStream *stream);

/* ---- announce.c. The caller holds the context's lock. ---- */

/* These stand around the operation's work. The first adds who asked for it. */
void announce_begin(Operation *operation);
void announce_end(const Operation *operation);

/* Both, for an operation that has no work. */
void announce(Operation operation);

MinicuPlace announce_caller(void);

#endif
