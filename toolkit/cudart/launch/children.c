/* The launches that kernels ask for, as sema/prelude/device_runtime.cuh describes. When a kernel has ended, its
 * requests go to the front of a list, the tail launches after the others. So each is done, with all of its own
 * children, before the next begins. They all run in the stream of the host's launch, whose later work thus follows the
 * whole family. */
#include "runtime/include/minicu_estimate.h"
#include "toolkit/cudart/cudart.h"

#include <stdlib.h>

#include "sema/prelude/shared/launch_queue.cuh"

enum { MAX_MESSAGE = 1024 };

typedef struct __minicu_queue Queue;
typedef struct __minicu_request Request;

/* What a device has once it has run a kernel that may launch others. */
struct Nursery {
    Queue *queue;
    MinicuEvent *vacated;              // one family has the queue at a time
    VEC(const MinicuModule *) modules; // that know the queue's address
};

typedef struct Child {
    struct Child *next;
    MinicuIssuer issuer;
    _Alignas(__minicu_request_alignment) Request request; // and what follows it in the queue
} Child;

typedef struct Family {
    Call *call;
    MinicuModule *module;
    MinicuStream *stream;
    Child *waiting;
    uint32_t depth; // of the kernel that ran last
} Family;

/* ---- The queue ---- */

static Nursery *open_nursery(Call *call, MinicuStream *stream) {
    Device *device = call->device;
    if (device->nursery)
        return device->nursery;
    Nursery nursery = {.queue = memory_allocate(call, MINICU_MEMORY_MAPPED, sizeof(Queue))};
    MinicuFill zeros = {.to = address_of(nursery.queue), .size = offsetof(Queue, requests), .stream = stream};
    if (!nursery.queue || !call_check(call, minicu_fill(device->core, &zeros)) ||
        !call_check(call, minicu_event_create(device->core, &nursery.vacated)) ||
        !call_check(call, minicu_event_record(nursery.vacated, stream)))
        return NULL;
    device->nursery = arena_copy(&call->runtime->arena, &nursery, sizeof nursery);
    return device->nursery;
}

/* Each file of the module has a variable of its own for the address. */
static bool tell_module(const Family *family, Nursery *nursery) {
    Call *call = family->call;
    for (size_t i = 0; i < nursery->modules.count; i++)
        if (nursery->modules.items[i] == family->module)
            return true;
    const MinicuVariable *variable;
    for (size_t i = 0; (variable = minicu_module_variable(family->module, i)); i++) {
        if (strcmp(variable->source_name, MINICU_LAUNCH_QUEUE) != 0)
            continue;
        MinicuCopy copy = {.from = address_of(&nursery->queue),
                           .size = sizeof(MinicuAddress),
                           .is_async = true,
                           .stream = family->stream};
        if (!call_check(call, minicu_variable_address(family->module, variable, &copy.to)) ||
            !call_check(call, minicu_copy(call->device->core, &copy)))
            return false;
    }
    VEC_PUSH(&call->runtime->arena, &nursery->modules, family->module);
    return true;
}

static _Noreturn void stop(Call *call, MinicuFindingKind kind, const char *message) {
    minicu_add_finding(call->runtime->context,
                       &(MinicuFinding){.kind = kind, .place = call->place, .message = message});
    ending_stop(call->runtime, EXIT_PROGRAM, NULL);
}

static void warn_of_failure(Call *call, const MinicuKernelInfo *kernel, const char *what, const char *cause) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s '%s' fails, unknown to the program: %s", what, kernel->source_name, cause);
    MinicuFinding finding = {.kind = MINICU_FINDING_API,
                             .severity = MINICU_SEVERITY_WARNING,
                             .kernel = kernel->source_name,
                             .place = call->place,
                             .message = message};
    minicu_add_finding(call->runtime->context, &finding);
}

/* Copies the requests that are tail launches, or those that are not, to `*end`. Returns the list's new end. */
static Child **copy_requests(const Family *family, const Queue *queue, bool are_tails, Child **end) {
    Call *call = family->call;
    uint32_t last_stream = 0;
    for (uint64_t offset = 0; offset < queue->used;) {
        const Request *request = (const Request *)&queue->requests[offset];
        if (request->size < sizeof *request || request->size > queue->used - offset)
            stop(call, MINICU_FINDING_OUT_OF_BOUNDS, "a kernel has written over the launches that it asked for");
        offset += request->size;
        if (request->is_tail != are_tails)
            continue;
        Child *child = malloc(offsetof(Child, request) + request->size);
        if (!child)
            ending_stop(call->runtime, EXIT_ENVIRONMENT, "the host is out of memory");
        memcpy((char *)child + offsetof(Child, request), request, request->size);
        bool follows_sibling = are_tails || (request->stream != 0 && request->stream == last_stream);
        child->issuer = (MinicuIssuer){MINICU_ISSUER_KERNEL, family->depth + 1, follows_sibling};
        last_stream = request->stream;
        *end = child;
        end = &child->next;
    }
    return end;
}

/* Empties the table of errors, and gives one that no thread has read, if there is any. */
static cudaError_t take_errors(Queue *queue) {
    cudaError_t unread = cudaSuccess;
    for (size_t i = 0; queue->failed_threads > 0 && i < COUNT_OF(queue->errors); i++) {
        cudaError_t error = (cudaError_t)(queue->errors[i] % (1 << __minicu_error_bits));
        if (error != cudaSuccess)
            unread = error;
        queue->errors[i] = 0;
    }
    queue->failed_threads = 0;
    return unread;
}

/* Reads the queue as a host function of the stream would, which to the checker is no wait of the program's. */
static void collect(Family *family, const MinicuKernelInfo *parent) {
    Call *call = family->call;
    Device *device = call->device;
    Queue *queue = device->nursery->queue;
    MinicuStatus status = minicu_stream_enter_host(device->core, family->stream);
    bool is_full = status == MINICU_OK && queue->used > sizeof queue->requests;
    cudaError_t unread = cudaSuccess;
    if (status == MINICU_OK && !is_full) {
        Child *later = family->waiting;
        Child **end = copy_requests(family, queue, false, &family->waiting);
        *copy_requests(family, queue, true, end) = later;
        queue->used = 0;
        unread = take_errors(queue);
    }
    minicu_stream_leave_host(device->core);

    if (is_full)
        stop(call, MINICU_FINDING_LIMIT,
             arena_printf(&call->runtime->arena,
                          "one launch of '%s' is past the limit of %d MiB for the launches that it asks for, or of %d "
                          "threads whose calls fail",
                          parent->source_name, __minicu_queue_bytes >> 20, __minicu_error_slots / 2));
    if (unread != cudaSuccess)
        warn_of_failure(call, parent, "a launch or a call in", cudaGetErrorString(unread));
    if (status == MINICU_ERROR_FAULT)
        call_note_fault(call); // the program learns of it when it waits
    else
        call_check(call, status);
}

/* ---- The children ---- */

static bool is_well(const Call *call) {
    return call->error == cudaSuccess && call->device->fault == cudaSuccess;
}

static void run_kernel(Family *family, MinicuKernel *kernel, const MinicuLaunch *launch) {
    launch_alone(family->call, kernel, launch);
    if (is_well(family->call) && minicu_kernel_info(kernel)->launches_kernels)
        collect(family, minicu_kernel_info(kernel));
}

/* A name ends in `$` and the mark of a file. A kernel that is defined in another file has that one's mark. */
static MinicuKernel *find_kernel(const Family *family, const char *name) {
    MinicuKernel *kernel = NULL;
    if (minicu_find_kernel(family->module, name, &kernel) == MINICU_OK)
        return kernel;
    size_t length = strcspn(name, "$");
    MinicuKernel *found = NULL;
    size_t count = 0;
    for (size_t i = 0; (kernel = minicu_module_kernel(family->module, i)); i++) {
        if (strncmp(minicu_kernel_info(kernel)->name, name, length + 1) == 0) {
            found = kernel;
            count++;
        }
    }
    if (count != 1)
        stop(family->call, MINICU_FINDING_COMPILE,
             arena_printf(&family->call->runtime->arena, "a kernel launches '%.*s', which %s", (int)length, name,
                          count == 0 ? "no file of the program defines" : "several other files define"));
    return found;
}

static void launch_child(Family *family, const Request *request) {
    Call *call = family->call;
    size_t offset = align_up(sizeof *request, __minicu_request_alignment);
    const char *name = (const char *)request + offset;
    MinicuKernel *kernel = find_kernel(family, name);
    const MinicuKernelInfo *info = minicu_kernel_info(kernel);

    Arena scratch = {0};
    void **arguments = arena_alloc_array(&scratch, info->parameter_count, sizeof *arguments);
    offset += align_up(strlen(name) + 1, __minicu_request_alignment);
    for (size_t i = 0; i < info->parameter_count; i++) {
        arguments[i] = pointer_to(address_of(request) + offset);
        offset += align_up(info->parameters[i]->size, __minicu_request_alignment);
    }
    if (offset != request->size)
        stop(call, MINICU_FINDING_COMPILE,
             arena_printf(&call->runtime->arena, "'%s' is launched with other parameters than it is defined with",
                          info->source_name));

    MinicuLaunch launch = {.grid = {request->grid[0], request->grid[1], request->grid[2]},
                           .block = {request->block[0], request->block[1], request->block[2]},
                           .dynamic_shared = request->shared_bytes,
                           .arguments = arguments,
                           .argument_count = info->parameter_count,
                           .stream = family->stream};
    if (minicu_check_launch(kernel, &launch) == MINICU_OK)
        run_kernel(family, kernel, &launch);
    else
        warn_of_failure(call, info, "a kernel's launch of", minicu_error_message(call->runtime->context));
    arena_release(&scratch);
}

void children_launch_parent(Call *call, MinicuModule *module, MinicuKernel *kernel, const MinicuLaunch *launch) {
    Family family = {.call = call, .module = module, .stream = launch->stream};
    MinicuDevice *device = call->device->core;
    MinicuIssuer issuer = minicu_set_issuer((MinicuIssuer){.kind = MINICU_ISSUER_KERNEL});
    Nursery *nursery = open_nursery(call, launch->stream);
    bool is_ready = nursery && call_check(call, minicu_stream_follow(device, launch->stream, nursery->vacated)) &&
                    tell_module(&family, nursery);
    minicu_set_issuer(issuer);
    if (!is_ready)
        return;

    run_kernel(&family, kernel, launch);
    while (family.waiting) {
        Child *child = family.waiting;
        family.waiting = child->next;
        family.depth = child->issuer.depth;
        minicu_set_issuer(child->issuer);
        if (is_well(call))
            launch_child(&family, &child->request);
        free(child);
    }
    if (is_well(call))
        call_check(call, minicu_event_record(nursery->vacated, launch->stream));
    minicu_set_issuer(issuer);
}
