/* The API has functions to add, read and change each type of node. Each puts its arguments in the one general form. */
#include "toolkit/cudart/graph/graph.h"

#define MEMBER(name) ((WorkMember){offsetof(Work, name), sizeof(__typeof__(((Work *)0)->name))})

/* ---- The general form. Parameters that are missing stay zero, which every type of node refuses. ---- */

static Request any_work(const Work *parameters) {
    return (Request){.work = parameters ? *parameters : (Work){0}};
}

static Request kernel_work(const struct cudaKernelNodeParams *parameters) {
    Request request = {.work.type = cudaGraphNodeTypeKernel};
    if (parameters)
        request.work.kernel = *parameters;
    return request;
}

static Request volume_work(const struct cudaMemcpy3DParms *parameters) {
    Request request = {.work.type = cudaGraphNodeTypeMemcpy};
    if (parameters)
        request.work.memcpy.copyParams = *parameters;
    return request;
}

static Request copy_work(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    struct cudaMemcpy3DParms volume = copy_as_volume(copy_plain(to, from, bytes, kind));
    return volume_work(&volume);
}

static Request to_symbol_work(const void *symbol, const void *from, size_t bytes, size_t offset,
                              enum cudaMemcpyKind kind) {
    Request request = copy_work(NULL, from, bytes, kind);
    request.variable = (VariableEnd){symbol, offset, cudaMemcpyHostToDevice};
    return request;
}

static Request from_symbol_work(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    Request request = copy_work(to, NULL, bytes, kind);
    request.variable = (VariableEnd){symbol, offset, cudaMemcpyDeviceToHost};
    return request;
}

static Request fill_work(const struct cudaMemsetParams *parameters) {
    Request request = {.work.type = cudaGraphNodeTypeMemset};
    if (parameters)
        request.work.memset = *parameters;
    return request;
}

static Request host_work(const struct cudaHostNodeParams *parameters) {
    Request request = {.work.type = cudaGraphNodeTypeHost};
    if (parameters)
        request.work.host = *parameters;
    return request;
}

static Request record_work(cudaEvent_t event) {
    return (Request){.work = {cudaGraphNodeTypeEventRecord, .eventRecord = {event}}};
}

static Request wait_work(cudaEvent_t event) {
    return (Request){.work = {cudaGraphNodeTypeWaitEvent, .eventWait = {event}}};
}

static Request child_work(cudaGraph_t child) {
    return (Request){.work = {cudaGraphNodeTypeGraph, .graph = {child}}};
}

/* ---- The API ---- */

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                             const cudaGraphEdgeData *edges, size_t count, struct cudaGraphNodeParams *parameters) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, edges, count}, any_work(parameters), parameters);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters) {
    return node_set(__func__, node, any_work(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters) {
    return exec_set_node(__func__, exec, node, any_work(parameters));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t count, const struct cudaKernelNodeParams *parameters) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, kernel_work(parameters), NULL);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *parameters) {
    return node_get(__func__, node, cudaGraphNodeTypeKernel, parameters, MEMBER(kernel));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const struct cudaKernelNodeParams *parameters) {
    return node_set(__func__, node, kernel_work(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *parameters) {
    return exec_set_node(__func__, exec, node, kernel_work(parameters));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t count, const struct cudaMemcpy3DParms *parameters) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, volume_work(parameters), NULL);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *parameters) {
    return node_get(__func__, node, cudaGraphNodeTypeMemcpy, parameters, MEMBER(memcpy.copyParams));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const struct cudaMemcpy3DParms *parameters) {
    return node_set(__func__, node, volume_work(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *parameters) {
    return exec_set_node(__func__, exec, node, volume_work(parameters));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t count, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, copy_work(to, from, bytes, kind),
                    NULL);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from, size_t bytes,
                                           enum cudaMemcpyKind kind) {
    return node_set(__func__, node, copy_work(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to, const void *from,
                                               size_t bytes, enum cudaMemcpyKind kind) {
    return exec_set_node(__func__, exec, node, copy_work(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count, const void *symbol,
                                           const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count},
                    to_symbol_work(symbol, from, bytes, offset, kind), NULL);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol, const void *from,
                                                 size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    return node_set(__func__, node, to_symbol_work(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, const void *symbol,
                                                     const void *from, size_t bytes, size_t offset,
                                                     enum cudaMemcpyKind kind) {
    return exec_set_node(__func__, exec, node, to_symbol_work(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count, void *to,
                                             const void *symbol, size_t bytes, size_t offset,
                                             enum cudaMemcpyKind kind) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count},
                    from_symbol_work(to, symbol, bytes, offset, kind), NULL);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const void *symbol, size_t bytes,
                                                   size_t offset, enum cudaMemcpyKind kind) {
    return node_set(__func__, node, from_symbol_work(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                                       const void *symbol, size_t bytes, size_t offset,
                                                       enum cudaMemcpyKind kind) {
    return exec_set_node(__func__, exec, node, from_symbol_work(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t count, const struct cudaMemsetParams *parameters) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, fill_work(parameters), NULL);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *parameters) {
    return node_get(__func__, node, cudaGraphNodeTypeMemset, parameters, MEMBER(memset));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams *parameters) {
    return node_set(__func__, node, fill_work(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *parameters) {
    return exec_set_node(__func__, exec, node, fill_work(parameters));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                 size_t count, const struct cudaHostNodeParams *parameters) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, host_work(parameters), NULL);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *parameters) {
    return node_get(__func__, node, cudaGraphNodeTypeHost, parameters, MEMBER(host));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams *parameters) {
    return node_set(__func__, node, host_work(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *parameters) {
    return exec_set_node(__func__, exec, node, host_work(parameters));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                        size_t count, cudaEvent_t event) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, record_work(event), NULL);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return node_get(__func__, node, cudaGraphNodeTypeEventRecord, event, MEMBER(eventRecord.event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return node_set(__func__, node, record_work(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event) {
    return exec_set_node(__func__, exec, node, record_work(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                      size_t count, cudaEvent_t event) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, wait_work(event), NULL);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return node_get(__func__, node, cudaGraphNodeTypeWaitEvent, event, MEMBER(eventWait.event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return node_set(__func__, node, wait_work(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event) {
    return exec_set_node(__func__, exec, node, wait_work(event));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                       size_t count, cudaGraph_t child) {
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, child_work(child), NULL);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
    return node_get(__func__, node, cudaGraphNodeTypeGraph, child, MEMBER(graph.graph));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child) {
    return exec_set_node(__func__, exec, node, child_work(child));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                  size_t count) {
    Request request = {.work.type = cudaGraphNodeTypeEmpty};
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, request, NULL);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t count, struct cudaMemAllocNodeParams *parameters) {
    Work work = {.type = cudaGraphNodeTypeMemAlloc};
    if (parameters)
        work.alloc = *parameters;
    cudaError_t error = node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, any_work(&work), &work);
    if (parameters)
        parameters->dptr = work.alloc.dptr;
    return error;
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, struct cudaMemAllocNodeParams *parameters) {
    return node_get(__func__, node, cudaGraphNodeTypeMemAlloc, parameters, MEMBER(alloc));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    size_t count, void *pointer) {
    Request request = {.work = {cudaGraphNodeTypeMemFree, .free = {pointer}}};
    return node_add(__func__, node, (NodeSite){graph, dependencies, NULL, count}, request, NULL);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
    return node_get(__func__, node, cudaGraphNodeTypeMemFree, pointer, MEMBER(free.dptr));
}
