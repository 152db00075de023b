/* Executable graphs: copies of graphs, whose shape is fixed while their nodes' parameters may change. */
#include "toolkit/cudart/graph/graph.h"

/* ---- Making, launching and ending ---- */

static void instantiate(Call *call, cudaGraphExec_t *result, Graph *graph, unsigned long long flags) {
    if (graph->exec && !graph->exec->handle.is_destroyed && graph_is_unique(graph)) {
        call_refuse(call, cudaErrorNotSupported,
                    "a graph with memory nodes or conditional ones can have only one executable graph at a time");
        return;
    }
    Graph *copy = graph_clone(call, graph, 0);
    if (!copy)
        return;
    if (!replay_plan(call, copy)) {
        graph_destroy(call, copy);
        return;
    }
    graph->exec = handle_create(call, HANDLE_EXEC, sizeof *graph->exec);
    graph->exec->graph = copy;
    graph->exec->flags = flags;
    *result = graph->exec;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags) {
    unsigned long long known = cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, exec && (flags & ~known) == 0) && graph_find(&call, graph))
        instantiate(&call, exec, graph->graph, flags);
    return call_end(&call);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(exec, graph, flags);
}

static bool begin_with_exec(Call *call, const char *function, cudaGraphExec_t exec) {
    return call_begin(call, function) && handle_check(call, exec, HANDLE_EXEC);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
    Call call;
    if (begin_with_exec(&call, __func__, exec) && call_require(&call, flags))
        *flags = exec->flags;
    return call_end(&call);
}

/* There is nothing to send ahead. */
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    if (begin_with_exec(&call, __func__, exec))
        streams_find(&call, stream, &core);
    return call_end(&call);
}

static void release_if_unused(Call *call, cudaGraphExec_t exec) {
    if (exec->handle.is_destroyed && exec->launches_in_progress == 0)
        graph_destroy(call, exec->graph);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    Call call;
    if (begin_with_exec(&call, __func__, exec)) {
        exec->launches_in_progress++;
        replay_launch(&call, exec, stream);
        exec->launches_in_progress--;
        release_if_unused(&call, exec);
    }
    return call_end(&call);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    Call call;
    if (begin_with_exec(&call, __func__, exec)) {
        exec->handle.is_destroyed = true;
        release_if_unused(&call, exec);
    }
    return call_end(&call);
}

/* ---- Updating the whole ---- */

static enum cudaGraphExecUpdateResult compare_graphs(const Graph *old, const Graph *new, Node **culprit);

static bool have_same_edges(const Node *old, const Node *new) {
    if (old->dependencies.count != new->dependencies.count)
        return false;
    for (size_t i = 0; i < old->dependencies.count; i++)
        if (old->dependencies.items[i]->index != new->dependencies.items[i]->index)
            return false;
    return true;
}

static enum cudaGraphExecUpdateResult compare_nodes(const Node *old, const Node *new) {
    if (old->work.type != new->work.type)
        return cudaGraphExecUpdateErrorNodeTypeChanged;
    if (!have_same_edges(old, new) || old->bodies.count != new->bodies.count)
        return cudaGraphExecUpdateErrorTopologyChanged;
    if (old->device != new->device)
        return cudaGraphExecUpdateErrorParametersChanged;
    enum cudaGraphExecUpdateResult result = cudaGraphExecUpdateSuccess;
    Node *inner;
    for (size_t i = 0; i < old->bodies.count && result == cudaGraphExecUpdateSuccess; i++)
        result = compare_graphs(old->bodies.items[i], new->bodies.items[i], &inner);
    return result;
}

/* Nodes are paired in the order of their making. `*culprit` is set if one of `new` is to blame. */
static enum cudaGraphExecUpdateResult compare_graphs(const Graph *old, const Graph *new, Node **culprit) {
    if (old->nodes.count != new->nodes.count)
        return cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; i < old->nodes.count; i++) {
        enum cudaGraphExecUpdateResult result = compare_nodes(old->nodes.items[i], new->nodes.items[i]);
        if (result != cudaGraphExecUpdateSuccess) {
            *culprit = new->nodes.items[i];
            return result;
        }
    }
    return cudaGraphExecUpdateSuccess;
}

static void take_parameters(Call *call, Graph *old, const Graph *new) {
    for (size_t i = 0; i < old->nodes.count && call->error == cudaSuccess; i++) {
        Node *node = old->nodes.items[i];
        const Node *model = new->nodes.items[i];
        node_copy_work(call, node, model);
        for (size_t k = 0; k < node->bodies.count; k++)
            take_parameters(call, node->bodies.items[k], model->bodies.items[k]);
    }
}

static cudaGraphExecUpdateResultInfo update(Call *call, Graph *old, const Graph *new) {
    Node *culprit = NULL;
    cudaGraphExecUpdateResultInfo outcome = {.result = compare_graphs(old, new, &culprit)};
    if (culprit)
        outcome.errorNode = graph_node_handle(call, culprit);
    if (outcome.result == cudaGraphExecUpdateSuccess)
        take_parameters(call, old, new);
    else
        call_fail(call, cudaErrorGraphExecUpdateFailure); // no mistake: programs try this, and else instantiate anew
    return outcome;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *outcome) {
    Call call;
    if (outcome)
        *outcome = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    if (call_begin(&call, __func__) && call_require(&call, exec && outcome) && handle_check(&call, exec, HANDLE_EXEC) &&
        graph_find(&call, graph))
        *outcome = update(&call, exec->graph, graph->graph);
    return call_end(&call);
}

/* ---- Updating one node, which the program names by the original's ---- */

static Node *begin_with_node(Call *call, const char *function, cudaGraphExec_t exec, cudaGraphNode_t handle) {
    if (!begin_with_exec(call, function, exec) || !graph_find_node(call, handle))
        return NULL;
    return graph_find_copy(call, exec->graph, handle->node);
}

cudaError_t exec_set_node(const char *function, cudaGraphExec_t exec, cudaGraphNode_t handle, Request request) {
    Call call;
    Node *node = begin_with_node(&call, function, exec, handle);
    if (!node)
        return call_end(&call);
    call.device = node->device;
    bool is_child = node->work.type == cudaGraphNodeTypeGraph && request.work.type == cudaGraphNodeTypeGraph;
    if (!is_child)
        node_change(&call, node, request);
    else if (graph_find(&call, request.work.graph.graph))
        update(&call, node->bodies.items[0], request.work.graph.graph->graph);
    return call_end(&call);
}

static bool can_be_disabled(const Node *node) {
    enum cudaGraphNodeType type = node->work.type;
    return type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy || type == cudaGraphNodeTypeMemset;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
    Call call;
    Node *copy = begin_with_node(&call, __func__, exec, node);
    if (copy && call_require(&call, can_be_disabled(copy)))
        copy->is_disabled = !is_enabled;
    return call_end(&call);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *is_enabled) {
    Call call;
    const Node *copy = begin_with_node(&call, __func__, exec, node);
    if (copy && call_require(&call, is_enabled && can_be_disabled(copy)))
        *is_enabled = !copy->is_disabled;
    return call_end(&call);
}
