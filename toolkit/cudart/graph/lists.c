/* What a program may ask of a graph's shape. It asks first how long a list is, and then again with room for it. */
#include "toolkit/cudart/graph/graph.h"

typedef struct List {
    Call *call;
    cudaGraphNode_t *nodes; // NULL if they are only counted
    cudaGraphEdgeData *edges;
    size_t room, count;
} List;

static void list_add(List *list, Node *node) {
    if (list->nodes && list->count < list->room)
        list->nodes[list->count] = graph_node_handle(list->call, node);
    list->count++;
}

/* Clears the room that is left over, and gives the length. */
static size_t list_end(const List *list) {
    if (!list->nodes)
        return list->count;
    for (size_t i = list->count; i < list->room; i++)
        list->nodes[i] = NULL;
    for (size_t i = 0; list->edges && i < list->room; i++)
        list->edges[i] = (cudaGraphEdgeData){0};
    return list->count < list->room ? list->count : list->room;
}

static List list_start(Call *call, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, const size_t *count) {
    return (List){.call = call, .nodes = nodes, .edges = edges, .room = nodes ? *count : 0};
}

static cudaError_t list_nodes(const char *function, cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count,
                              bool only_roots) {
    Call call;
    if (!call_begin(&call, function) || !graph_find(&call, graph) || !call_require(&call, count))
        return call_end(&call);
    List list = list_start(&call, nodes, NULL, count);
    NodeVec all = graph->graph->nodes;
    for (size_t i = 0; i < all.count; i++)
        if (!only_roots || all.items[i]->dependencies.count == 0)
            list_add(&list, all.items[i]);
    *count = list_end(&list);
    return call_end(&call);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(__func__, graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(__func__, graph, nodes, count, true);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *edges,
                              size_t *count) {
    Call call;
    if (!call_begin(&call, __func__) || !graph_find(&call, graph) || !call_require(&call, count && !from == !to))
        return call_end(&call);
    List starts = list_start(&call, from, edges, count);
    List ends = list_start(&call, to, NULL, count);
    for (size_t i = 0; i < graph->graph->nodes.count; i++) {
        Node *node = graph->graph->nodes.items[i];
        for (size_t k = 0; k < node->dependencies.count; k++) {
            list_add(&starts, node->dependencies.items[k]);
            list_add(&ends, node);
        }
    }
    list_end(&starts);
    *count = list_end(&ends);
    return call_end(&call);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                         size_t *count) {
    Call call;
    if (!call_begin(&call, __func__) || !graph_find_node(&call, node) || !call_require(&call, count))
        return call_end(&call);
    List list = list_start(&call, nodes, edges, count);
    for (size_t i = 0; i < node->node->dependencies.count; i++)
        list_add(&list, node->node->dependencies.items[i]);
    *count = list_end(&list);
    return call_end(&call);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                           size_t *count) {
    Call call;
    if (!call_begin(&call, __func__) || !graph_find_node(&call, node) || !call_require(&call, count))
        return call_end(&call);
    List list = list_start(&call, nodes, edges, count);
    NodeVec all = node->node->graph->nodes;
    for (size_t i = 0; i < all.count; i++)
        if (graph_lists(all.items[i]->dependencies, node->node))
            list_add(&list, all.items[i]);
    *count = list_end(&list);
    return call_end(&call);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    Call call;
    if (call_begin(&call, __func__) && graph_find_node(&call, node) && call_require(&call, type))
        *type = node->node->work.type;
    return call_end(&call);
}
