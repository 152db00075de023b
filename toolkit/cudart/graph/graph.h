/* Graphs: work that is described once, and launched as a whole.
 *
 * A node holds the arguments of one call of the API. To launch a graph is to make those calls, in streams of the
 * graph's own that events join where it has edges. So neither device knows of graphs, and the checker sees just the
 * order that the edges promise.
 *
 *     graph.c    nodes and edges                   capture.c   calls in a stream become nodes
 *     node.c     what a node does                  exec.c      executable graphs, and their updates
 *     forms.c    the API for each type of node     replay.c    a launch
 *     lists.c    questions about the shape         condition.c the values that conditional nodes test
 *     dot.c      a picture */
#ifndef MINICU_TOOLKIT_CUDART_GRAPH_GRAPH_H
#define MINICU_TOOLKIT_CUDART_GRAPH_GRAPH_H

#include "toolkit/cudart/launch/streams.h"
#include "toolkit/cudart/memory/pools.h"

enum { MAX_GRAPH_DEPTH = 64 }; // of graphs within nodes

typedef struct cudaGraphNodeParams Work;
typedef struct Graph Graph;
typedef struct Plan Plan;

struct Node {
    Graph *graph;
    size_t index;           // in the graph's nodes
    uint64_t id, origin;    // `origin` is the id of the node that this is a copy of
    cudaGraphNode_t handle; // NULL until the program asks for it
    NodeVec dependencies;

    Work work; // a kernel's arguments are the node's own copies, from malloc
    bool is_cooperative;
    bool is_disabled;
    VEC(Graph *) bodies; // of a child or conditional node, which owns them

    // The call that described the work.
    Device *device;
    const char *function;
    MinicuPlace place;
};

struct Graph {
    Arena arena; // which holds the graph itself
    NodeVec nodes;
    cudaGraph_t handle;   // NULL until the program asks for it
    unsigned depth;       // 0 unless it is the body of a node
    unsigned captures;    // that are adding to it
    cudaGraphExec_t exec; // the latest that was made of it
    Plan *plan;           // only in an executable graph
};

/* Handles are never freed, and so are kept small. */
struct CUgraph_st {
    Handle handle;
    Graph *graph;
};

struct CUgraphNode_st {
    Handle handle;
    Node *node;
};

struct CUgraphExec_st {
    Handle handle;
    Graph *graph; // a copy, which the original's later changes do not reach
    unsigned long long flags;
    unsigned launches_in_progress; // a host node lets other threads in
};

/* A function that is given a Call returns NULL or false once it has failed that call. */

/* ---- graph.c ---- */

Graph *graph_create(unsigned depth);
Graph *graph_clone(Call *call, const Graph *original, unsigned depth);
void graph_destroy(Call *call, Graph *graph);

/* Enters `node` in the graph that it names. */
Node *graph_add_node(Call *call, Node node, NodeVec dependencies);

/* From a handle to what it stands for, and back. */
Graph *graph_find(Call *call, cudaGraph_t handle);
Node *graph_find_node(Call *call, cudaGraphNode_t handle);
cudaGraph_t graph_handle(Call *call, Graph *graph);
cudaGraphNode_t graph_node_handle(Call *call, Node *node);

/* The copy of `original` in `clone`. */
Node *graph_find_copy(Call *call, const Graph *clone, const Node *original);

/* A graph, and some of its nodes that are to be dependencies. */
typedef struct NodeSite {
    cudaGraph_t graph;
    const cudaGraphNode_t *dependencies;
    const cudaGraphEdgeData *edges;
    size_t count;
} NodeSite;

/* Appends those nodes to `found`, and returns their graph. */
Graph *graph_find_site(Call *call, NodeSite site, Arena *arena, NodeVec *found);

bool graph_lists(NodeVec nodes, const Node *node);

/* CUDA allows no second copy of a graph with memory nodes or conditional ones. */
bool graph_is_unique(const Graph *graph);

/* ---- node.c ---- */

typedef struct Request {
    Work work;
    VariableEnd variable; // of a copy to or from one; else all zeros
} Request;

/* These check the work, and make it what a new node does, or one that has work of this type already. */
Node *node_create(Call *call, Graph *graph, NodeVec dependencies, Request request);
bool node_change(Call *call, Node *node, Request request);

/* Gives `node` all that `original` does, but for its bodies. */
bool node_copy_work(Call *call, Node *node, const Node *original);

void node_drop_work(Call *call, Node *node);

/* The launch that a kernel node makes. */
KernelLaunch node_launch(const Node *node, cudaStream_t stream);

typedef struct WorkMember {
    size_t offset, size;
} WorkMember;

/* These are whole calls of the API. `results` may be NULL, and gets the work with its outputs filled in. */
cudaError_t node_add(const char *function, cudaGraphNode_t *handle, NodeSite site, Request request, Work *results);
cudaError_t node_set(const char *function, cudaGraphNode_t handle, Request request);
cudaError_t node_get(const char *function, cudaGraphNode_t handle, enum cudaGraphNodeType type, void *result,
                     WorkMember member);

/* ---- exec.c ---- */

cudaError_t exec_set_node(const char *function, cudaGraphExec_t exec, cudaGraphNode_t handle, Request request);

/* ---- replay.c ---- */

/* Decides in which order and in which streams the nodes will run, those of bodies too. It fails for a cycle. */
bool replay_plan(Call *call, Graph *graph);
void replay_drop_plan(Call *call, Graph *graph);

void replay_launch(Call *call, cudaGraphExec_t exec, cudaStream_t stream);

/* ---- condition.c ---- */

bool condition_check(Call *call, const struct cudaConditionalNodeParams *conditional);

/* Gives the condition its default value, if each launch should. */
void condition_reset(Call *call, cudaGraphConditionalHandle handle, cudaStream_t stream);

/* Waits for the stream's work, which may set it. */
unsigned condition_read(Call *call, cudaGraphConditionalHandle handle, cudaStream_t stream);

#endif
