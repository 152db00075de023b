/* What a node does. Its work is checked when it is given, and the node keeps its own copy of all that it points to. */
#include "toolkit/cudart/graph/graph.h"

#include <stdalign.h>
#include <stdlib.h>

/* ---- Kernels ---- */

static KernelLaunch launch_of(const struct cudaKernelNodeParams *kernel) {
    return (KernelLaunch){.stub = kernel->func,
                          .grid = kernel->gridDim,
                          .block = kernel->blockDim,
                          .shared_bytes = kernel->sharedMemBytes,
                          .arguments = kernel->kernelParams};
}

KernelLaunch node_launch(const Node *node, cudaStream_t stream) {
    KernelLaunch launch = launch_of(&node->work.kernel);
    launch.stream = stream;
    launch.is_cooperative = node->is_cooperative;
    return launch;
}

/* One block holds a pointer to each value, and behind them the values. */
static void **copy_arguments(const MinicuKernelInfo *kernel, void *const *arguments) {
    size_t pointers_size = align_up((kernel->parameter_count + 1) * sizeof(void *), alignof(max_align_t));
    void **copy = malloc(pointers_size + kernel->parameters_size);
    for (size_t i = 0; copy && i < kernel->parameter_count; i++) {
        const MinicuParameter *parameter = kernel->parameters[i];
        copy[i] = memcpy((char *)copy + pointers_size + parameter->offset, arguments[i], parameter->size);
    }
    return copy;
}

static bool own_kernel(Call *call, struct cudaKernelNodeParams *kernel) {
    if (kernel->extra)
        return call_unsupported(call, "a kernel node with 'extra' in place of 'kernelParams'");
    KernelLaunch launch = launch_of(kernel);
    const MinicuKernelInfo *info = launch_check(call, &launch);
    if (!info)
        return false;
    kernel->kernelParams = copy_arguments(info, kernel->kernelParams);
    return kernel->kernelParams || call_fail(call, cudaErrorMemoryAllocation);
}

/* ---- Each type ---- */

static bool check_fill(Call *call, struct cudaMemsetParams fill) {
    return call_require(call, fill.dst && fill.width > 0 && fill.height > 0) && fill_check_shape(call, &fill);
}

static bool own_child(Call *call, Node *node, cudaGraph_t handle) {
    const Graph *child = graph_find(call, handle);
    if (!child)
        return false;
    if (graph_is_unique(child))
        return call_refuse(call, cudaErrorNotSupported, "a child graph cannot have memory nodes or conditional ones");
    Graph *body = graph_clone(call, child, node->graph->depth + 1);
    if (!body)
        return false;
    if (node->bodies.count > 0)
        graph_destroy(call, node->bodies.items[--node->bodies.count]);
    VEC_PUSH(&node->graph->arena, &node->bodies, body);
    return true;
}

static bool own_bodies(Call *call, Node *node, struct cudaConditionalNodeParams *conditional) {
    if (!condition_check(call, conditional))
        return false;
    Arena *arena = &node->graph->arena;
    conditional->phGraph_out = arena_alloc_array(arena, conditional->size, sizeof(cudaGraph_t));
    for (unsigned i = 0; i < conditional->size; i++) {
        Graph *body = graph_create(node->graph->depth + 1);
        VEC_PUSH(arena, &node->bodies, body);
        conditional->phGraph_out[i] = graph_handle(call, body);
    }
    return true;
}

/* Checks `work`, and points it to copies that are the node's. */
static bool own_work(Call *call, Node *node, Work *work) {
    switch (work->type) {
    case cudaGraphNodeTypeKernel: return own_kernel(call, &work->kernel);
    case cudaGraphNodeTypeMemcpy: return copy_check_volume(call, &work->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return check_fill(call, work->memset);
    case cudaGraphNodeTypeHost: return call_require(call, work->host.fn);
    case cudaGraphNodeTypeGraph: return own_child(call, node, work->graph.graph);
    case cudaGraphNodeTypeEmpty: return true;
    case cudaGraphNodeTypeWaitEvent: return handle_check(call, work->eventWait.event, HANDLE_EVENT);
    case cudaGraphNodeTypeEventRecord: return handle_check(call, work->eventRecord.event, HANDLE_EVENT);
    case cudaGraphNodeTypeMemAlloc: return graph_memory_reserve(call, &work->alloc);
    case cudaGraphNodeTypeMemFree: return graph_memory_hold(call, work->free.dptr);
    case cudaGraphNodeTypeConditional: return own_bodies(call, node, &work->conditional);
    }
    return call_fail(call, cudaErrorInvalidValue);
}

void node_drop_work(Call *call, Node *node) {
    const Work *work = &node->work;
    if (work->type == cudaGraphNodeTypeKernel)
        free(work->kernel.kernelParams);
    else if (work->type == cudaGraphNodeTypeMemAlloc)
        graph_memory_let_go(call, work->alloc.dptr);
    else if (work->type == cudaGraphNodeTypeMemFree)
        graph_memory_let_go(call, work->free.dptr);
    node->work.type = cudaGraphNodeTypeEmpty;
}

static bool take_work(Call *call, Node *node, Work work) {
    if (!own_work(call, node, &work))
        return false;
    node_drop_work(call, node); // only now, since the new arguments may have been the node's own
    node->work = work;
    node->device = call->device;
    node->function = call->function;
    node->place = call->place;
    return true;
}

bool node_copy_work(Call *call, Node *node, const Node *original) {
    Work work = original->work;
    Device *current = call->device;
    call->device = original->device;
    bool is_owned = true;
    if (work.type == cudaGraphNodeTypeKernel)
        is_owned = own_kernel(call, &work.kernel);
    else if (work.type == cudaGraphNodeTypeMemAlloc)
        is_owned = graph_memory_hold(call, work.alloc.dptr);
    else if (work.type == cudaGraphNodeTypeMemFree)
        is_owned = graph_memory_hold(call, work.free.dptr);
    call->device = current;
    if (!is_owned)
        return false;

    node_drop_work(call, node);
    node->work = work;
    node->is_cooperative = original->is_cooperative;
    node->device = original->device;
    node->function = original->function;
    node->place = original->place;
    return true;
}

/* ---- The API ---- */

static bool take_request(Call *call, Node *node, Request request) {
    if (request.variable.direction != cudaMemcpyHostToHost) {
        struct cudaMemcpy3DParms *volume = &request.work.memcpy.copyParams;
        Copy copy = copy_plain(volume->dstPtr.ptr, volume->srcPtr.ptr, volume->extent.width, volume->kind);
        if (!copy_find_variable(call, request.variable, &copy))
            return false;
        *volume = copy_as_volume(copy);
    }
    return take_work(call, node, request.work);
}

bool node_change(Call *call, Node *node, Request request) {
    enum cudaGraphNodeType type = node->work.type;
    if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree || type == cudaGraphNodeTypeConditional)
        return call_fail(call, cudaErrorNotSupported);
    return call_require(call, request.work.type == type) && take_request(call, node, request);
}

Node *node_create(Call *call, Graph *graph, NodeVec dependencies, Request request) {
    Node made = {.graph = graph, .work.type = cudaGraphNodeTypeEmpty};
    if (!take_request(call, &made, request)) // before it is in the graph, which may be its own child
        return NULL;
    return graph_add_node(call, made, dependencies);
}

cudaError_t node_add(const char *function, cudaGraphNode_t *handle, NodeSite site, Request request, Work *results) {
    Call call;
    if (!call_begin(&call, function) || !call_require(&call, handle))
        return call_end(&call);
    Arena scratch = {0};
    NodeVec dependencies = {0};
    Graph *graph = graph_find_site(&call, site, &scratch, &dependencies);
    Node *node = graph ? node_create(&call, graph, dependencies, request) : NULL;
    arena_release(&scratch);
    if (!node)
        return call_end(&call);

    *handle = graph_node_handle(&call, node);
    if (results && results->type == cudaGraphNodeTypeMemAlloc)
        results->alloc.dptr = node->work.alloc.dptr;
    if (results && results->type == cudaGraphNodeTypeConditional)
        results->conditional.phGraph_out = node->work.conditional.phGraph_out;
    return call_end(&call);
}

cudaError_t node_set(const char *function, cudaGraphNode_t handle, Request request) {
    Call call;
    if (call_begin(&call, function) && graph_find_node(&call, handle))
        node_change(&call, handle->node, request);
    return call_end(&call);
}

cudaError_t node_get(const char *function, cudaGraphNode_t handle, enum cudaGraphNodeType type, void *result,
                     WorkMember member) {
    Call call;
    Node *node = call_begin(&call, function) ? graph_find_node(&call, handle) : NULL;
    if (!node || !call_require(&call, result && node->work.type == type))
        return call_end(&call);
    if (type == cudaGraphNodeTypeGraph) // the node's own copy, and not the graph that it was given
        node->work.graph.graph = graph_handle(&call, node->bodies.items[0]);
    memcpy(result, (const char *)&node->work + member.offset, member.size);
    return call_end(&call);
}
