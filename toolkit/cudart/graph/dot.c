/* A graph in Graphviz's language. Each node shows its call and its line, whatever the flags ask for. */
#include "support/file.h"
#include "toolkit/cudart/graph/graph.h"

static void add_kernel_name(Call *call, Text *out, const Node *node) {
    Kernel *kernel = images_kernel(call, node->work.kernel.func);
    const MinicuKernel *core = kernel ? images_load_kernel(call, kernel) : NULL;
    for (const char *c = core ? minicu_kernel_info(core)->source_name : ""; *c; c++) {
        if (*c == '"' || *c == '\\')
            text_add_char(out, '\\');
        text_add_char(out, *c);
    }
}

static void add_graph(Call *call, Text *out, const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        text_printf(out, "n%" PRIu64 " [label=\"", node->id);
        if (node->work.type == cudaGraphNodeTypeKernel)
            add_kernel_name(call, out, node);
        else
            text_add(out, node->function);
        if (node->place.line != 0)
            text_printf(out, "\\nline %" PRIu32, node->place.line);
        text_add(out, "\"];\n");

        for (size_t k = 0; k < node->dependencies.count; k++)
            text_printf(out, "n%" PRIu64 " -> n%" PRIu64 ";\n", node->dependencies.items[k]->id, node->id);
        for (size_t k = 0; k < node->bodies.count; k++) {
            text_printf(out, "subgraph cluster_%" PRIu64 "_%zu {\n", node->id, k);
            text_printf(out, "label=\"body %zu of %s\";\n", k, node->function);
            add_graph(call, out, node->bodies.items[k]);
            text_add(out, "}\n");
        }
    }
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    (void)flags;
    Call call;
    if (!call_begin(&call, __func__) || !graph_find(&call, graph) || !call_require(&call, path))
        return call_end(&call);
    Arena scratch = {0};
    Text out = {.arena = &scratch};
    text_add(&out, "digraph work {\nnode [shape=box];\n");
    add_graph(&call, &out, graph->graph);
    text_add(&out, "}\n");
    if (call.error == cudaSuccess && !file_write(path, out.bytes, out.length))
        call_fail(&call, cudaErrorOperatingSystem);
    arena_release(&scratch);
    return call_end(&call);
}
