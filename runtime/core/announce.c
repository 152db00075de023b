/* Telling a device of the operations in its streams, and of who asked for them (operation.h). */
#include "runtime/core/queues.h"

#include <stdatomic.h>

static _Thread_local struct {
    uint32_t number; // 0 until its first operation
    const char *function;
    MinicuPlace place;
    MinicuIssuer issuer;
} this_thread;

static _Atomic uint32_t thread_count;

void minicu_set_caller(const char *function, MinicuPlace place) {
    this_thread.function = function;
    this_thread.place = place;
}

MinicuPlace announce_caller(void) {
    return this_thread.place;
}

MinicuIssuer minicu_set_issuer(MinicuIssuer issuer) {
    MinicuIssuer earlier = this_thread.issuer;
    this_thread.issuer = issuer;
    return earlier;
}

void announce_begin(Operation *operation) {
    const DeviceOps *ops = operation->device->ops;
    if (!ops->operation_begin)
        return;
    if (this_thread.number == 0)
        this_thread.number = ++thread_count;
    operation->thread = this_thread.number;
    operation->function = this_thread.function;
    operation->place = this_thread.place;
    operation->issuer = this_thread.issuer;
    ops->operation_begin(operation->device, operation);
}

void announce_end(const Operation *operation) {
    const DeviceOps *ops = operation->device->ops;
    if (ops->operation_end)
        ops->operation_end(operation->device, operation);
}

void announce(Operation operation) {
    announce_begin(&operation);
    announce_end(&operation);
}
