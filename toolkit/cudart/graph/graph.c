/* A graph's shape: its nodes and their edges. */
#include "toolkit/cudart/graph/graph.h"

/* ---- Handles ---- */

Graph *graph_find(Call *call, cudaGraph_t handle) {
    return handle_check(call, handle, HANDLE_GRAPH) ? handle->graph : NULL;
}

Node *graph_find_node(Call *call, cudaGraphNode_t handle) {
    return handle_check(call, handle, HANDLE_NODE) ? handle->node : NULL;
}

cudaGraph_t graph_handle(Call *call, Graph *graph) {
    if (!graph->handle) {
        graph->handle = handle_create(call, HANDLE_GRAPH, sizeof *graph->handle);
        graph->handle->graph = graph;
    }
    return graph->handle;
}

cudaGraphNode_t graph_node_handle(Call *call, Node *node) {
    if (!node->handle) {
        node->handle = handle_create(call, HANDLE_NODE, sizeof *node->handle);
        node->handle->node = node;
    }
    return node->handle;
}

static Node *find_node_in(Call *call, const Graph *graph, cudaGraphNode_t handle) {
    Node *node = graph_find_node(call, handle);
    if (!node || node->graph == graph)
        return node;
    call_mistake(call, cudaErrorInvalidValue, NULL, "%s is given a node of another graph", call->function);
    return NULL;
}

static bool are_ordinary(Call *call, const cudaGraphEdgeData *edges, size_t count) {
    for (size_t i = 0; edges && i < count; i++)
        if (edges[i].from_port != 0 || edges[i].to_port != 0 || edges[i].type != 0)
            return call_unsupported(call, "an edge with a port or a type");
    return true;
}

bool graph_lists(NodeVec nodes, const Node *node) {
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i] == node)
            return true;
    return false;
}

Graph *graph_find_site(Call *call, NodeSite site, Arena *arena, NodeVec *found) {
    Graph *graph = graph_find(call, site.graph);
    if (!graph || !call_require(call, site.dependencies || site.count == 0) ||
        !are_ordinary(call, site.edges, site.count))
        return NULL;
    for (size_t i = 0; i < site.count; i++) {
        Node *node = find_node_in(call, graph, site.dependencies[i]);
        if (!node || !call_require(call, !graph_lists(*found, node)))
            return NULL;
        VEC_PUSH(arena, found, node);
    }
    return graph;
}

/* ---- Making and ending ---- */

Graph *graph_create(unsigned depth) {
    Arena arena = {0};
    Graph *graph = arena_alloc(&arena, sizeof *graph);
    graph->arena = arena;
    graph->depth = depth;
    return graph;
}

Node *graph_add_node(Call *call, Node node, NodeVec dependencies) {
    Graph *graph = node.graph;
    node.index = graph->nodes.count;
    node.id = ++call->runtime->nodes_made;
    VEC_APPEND(&graph->arena, &node.dependencies, &dependencies);
    Node *added = arena_copy(&graph->arena, &node, sizeof node);
    VEC_PUSH(&graph->arena, &graph->nodes, added);
    return added;
}

static void end_node(Call *call, Node *node) {
    node_drop_work(call, node);
    for (size_t i = 0; i < node->bodies.count; i++)
        graph_destroy(call, node->bodies.items[i]);
    if (node->handle)
        node->handle->handle.is_destroyed = true;
}

void graph_destroy(Call *call, Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        end_node(call, graph->nodes.items[i]);
    replay_drop_plan(call, graph);
    if (graph->handle)
        graph->handle->handle.is_destroyed = true;
    Arena arena = graph->arena;
    arena_release(&arena);
}

static bool copy_node(Call *call, Node *node, const Node *original) {
    Graph *graph = node->graph;
    node->origin = original->id;
    for (size_t i = 0; i < original->dependencies.count; i++)
        VEC_PUSH(&graph->arena, &node->dependencies, graph->nodes.items[original->dependencies.items[i]->index]);
    for (size_t i = 0; i < original->bodies.count; i++) {
        Graph *body = graph_clone(call, original->bodies.items[i], graph->depth + 1);
        if (!body)
            return false;
        VEC_PUSH(&graph->arena, &node->bodies, body);
    }
    return node_copy_work(call, node, original);
}

Graph *graph_clone(Call *call, const Graph *original, unsigned depth) {
    if (depth > MAX_GRAPH_DEPTH) {
        call_mistake(call, cudaErrorNotSupported, NULL, "graphs are nested past the limit of %d", MAX_GRAPH_DEPTH);
        return NULL;
    }
    Graph *clone = graph_create(depth);
    for (size_t i = 0; i < original->nodes.count; i++) // all first, since an edge may come from a later one
        graph_add_node(call, (Node){.graph = clone, .work.type = cudaGraphNodeTypeEmpty}, (NodeVec){0});
    for (size_t i = 0; i < original->nodes.count; i++) {
        if (!copy_node(call, clone->nodes.items[i], original->nodes.items[i])) {
            graph_destroy(call, clone);
            return NULL;
        }
    }
    return clone;
}

Node *graph_find_copy(Call *call, const Graph *clone, const Node *original) {
    bool has_kept_its_place =
        original->index < clone->nodes.count && clone->nodes.items[original->index]->origin == original->id;
    if (has_kept_its_place)
        return clone->nodes.items[original->index];
    for (size_t i = 0; i < clone->nodes.count; i++) {
        Node *node = clone->nodes.items[i];
        if (node->origin == original->id)
            return node;
    }
    call_refuse(call, cudaErrorInvalidValue, "the node is not one of the graph that this was made from");
    return NULL;
}

static bool has_memory_nodes(const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        enum cudaGraphNodeType type = graph->nodes.items[i]->work.type;
        if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
            return true;
    }
    return false;
}

static bool is_being_captured(const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        for (size_t k = 0; k < node->bodies.count; k++)
            if (is_being_captured(node->bodies.items[k]))
                return true;
    }
    return graph->captures > 0;
}

bool graph_is_unique(const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->work.type == cudaGraphNodeTypeConditional)
            return true;
    return has_memory_nodes(graph);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, graph && flags == 0))
        *graph = graph_handle(&call, graph_create(0));
    return call_end(&call);
}

static void make_clone(Call *call, cudaGraph_t *result, const Graph *original) {
    if (graph_is_unique(original)) {
        call_refuse(call, cudaErrorNotSupported, "a graph with memory nodes or conditional ones cannot be cloned");
        return;
    }
    Graph *clone = graph_clone(call, original, 0);
    if (clone)
        *result = graph_handle(call, clone);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, clone) && graph_find(&call, original))
        make_clone(&call, clone, original->graph);
    return call_end(&call);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original, cudaGraph_t clone) {
    Call call;
    Node *copy;
    if (call_begin(&call, __func__) && call_require(&call, node) && graph_find_node(&call, original) &&
        graph_find(&call, clone) && (copy = graph_find_copy(&call, clone->graph, original->node)))
        *node = graph_node_handle(&call, copy);
    return call_end(&call);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    Call call;
    if (call_begin(&call, __func__) && graph_find(&call, graph)) {
        if (graph->graph->depth > 0 || is_being_captured(graph->graph))
            call_refuse(&call, cudaErrorInvalidValue, "the graph belongs to a node or to a capture");
        else
            graph_destroy(&call, graph->graph);
    }
    return call_end(&call);
}

/* ---- Edges ---- */

static void remove_from(NodeVec *nodes, const Node *node) {
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] != node)
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

static bool may_lose_parts(Call *call, const Graph *graph) {
    if (!has_memory_nodes(graph) && !is_being_captured(graph))
        return true;
    return call_refuse(call, cudaErrorNotSupported,
                       "nothing can be removed from a graph that has memory nodes, or is being captured");
}

static void remove_node(Call *call, Node *node) {
    NodeVec *nodes = &node->graph->nodes;
    remove_from(nodes, node);
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[i]->index = i;
        remove_from(&nodes->items[i]->dependencies, node);
    }
    end_node(call, node);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    Call call;
    if (call_begin(&call, __func__) && graph_find_node(&call, node) && may_lose_parts(&call, node->node->graph))
        remove_node(&call, node->node);
    return call_end(&call);
}

typedef void EdgeChange(Call *call, Node *from, Node *to);

static void add_edge(Call *call, Node *from, Node *to) {
    if (call_require(call, from != to && !graph_lists(to->dependencies, from)))
        VEC_PUSH(&to->graph->arena, &to->dependencies, from);
}

static void remove_edge(Call *call, Node *from, Node *to) {
    if (may_lose_parts(call, to->graph) && call_require(call, graph_lists(to->dependencies, from)))
        remove_from(&to->dependencies, from);
}

/* Each edge runs from one of the site's nodes to one of `to`. */
static cudaError_t change_edges(const char *function, NodeSite from, const cudaGraphNode_t *to, EdgeChange *change) {
    Call call;
    const Graph *graph = call_begin(&call, function) ? graph_find(&call, from.graph) : NULL;
    if (!graph || !call_require(&call, from.count == 0 || (from.dependencies && to)) ||
        !are_ordinary(&call, from.edges, from.count))
        return call_end(&call);
    for (size_t i = 0; i < from.count && call.error == cudaSuccess; i++)
        if (find_node_in(&call, graph, from.dependencies[i]) && find_node_in(&call, graph, to[i]))
            change(&call, from.dependencies[i]->node, to[i]->node);
    return call_end(&call);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                     const cudaGraphEdgeData *edges, size_t count) {
    return change_edges(__func__, (NodeSite){graph, from, edges, count}, to, add_edge);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *edges, size_t count) {
    return change_edges(__func__, (NodeSite){graph, from, edges, count}, to, remove_edge);
}
