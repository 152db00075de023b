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

#endif
