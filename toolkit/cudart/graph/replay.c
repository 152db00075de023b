/* Launching a graph. Each chain of nodes has a stream of its own, a *branch*, and an edge between branches is an event:
 *
 *        A           the caller's stream   ─●───────────────────○─      ● records an event
 *       / \          branch 0                ○── A ●── B ──○ D ●        ○ waits for it
 *      B   C         branch 1                       ○── C ●
 *       \ /
 *        D           All branches start from the first and end in it, so one launch follows another. */
#include "runtime/include/minicu_estimate.h"
#include "toolkit/cudart/graph/graph.h"

enum { MAX_BRANCHES = 32 }; // for each device; further chains share them, and so take turns

typedef struct Branch {
    cudaStream_t stream;
    MinicuEvent *edge; // for its start, if it is the first; and for its end
    const Node *last;
} Branch;

typedef struct Step {
    Node *node;
    Branch *branch;
    MinicuEvent *done; // NULL unless another branch waits for the node
} Step;

struct Plan {
    VEC(Step *) order;
    Step **steps; // by the node's index
    VEC(Branch *) branches;
    MinicuEvent *start[MAX_DEVICES]; // in the caller's stream, which may be any device's
    uint64_t resets[MAX_DEVICES];    // each device's when the plan was made
};

static Device *device_of(const Branch *branch) {
    return branch->stream->handle.device;
}

/* ---- Planning ---- */

static Branch *add_branch(Call *call, Graph *graph, Device *device) {
    call->device = device;
    Branch *branch = arena_alloc(&graph->arena, sizeof *branch);
    branch->stream = streams_make(call, cudaStreamNonBlocking, 0);
    if (!branch->stream)
        return NULL;
    VEC_PUSH(&graph->arena, &graph->plan->branches, branch);
    return call_check(call, minicu_event_create(device->core, &branch->edge)) ? branch : NULL;
}

static Branch *choose_branch(Call *call, Graph *graph, const Node *node) {
    const Plan *plan = graph->plan;
    for (size_t i = 0; i < node->dependencies.count; i++) {
        const Node *dependency = node->dependencies.items[i];
        Branch *branch = plan->steps[dependency->index]->branch;
        if (branch->last == dependency && device_of(branch) == node->device)
            return branch;
    }
    Branch *own[MAX_BRANCHES];
    size_t count = 0;
    for (size_t i = 0; i < plan->branches.count; i++)
        if (device_of(plan->branches.items[i]) == node->device)
            own[count++] = plan->branches.items[i];
    return count < MAX_BRANCHES ? add_branch(call, graph, node->device) : own[node->index % MAX_BRANCHES];
}

static bool add_step(Call *call, Graph *graph, Node *node) {
    Plan *plan = graph->plan;
    Step *step = arena_alloc(&graph->arena, sizeof *step);
    *step = (Step){.node = node, .branch = choose_branch(call, graph, node)};
    if (!step->branch)
        return false;
    step->branch->last = node;
    plan->steps[node->index] = step;
    VEC_PUSH(&graph->arena, &plan->order, step);

    for (size_t i = 0; i < node->dependencies.count; i++) {
        Step *earlier = plan->steps[node->dependencies.items[i]->index];
        bool needs_event = earlier->branch != step->branch && !earlier->done;
        if (needs_event && !call_check(call, minicu_event_create(earlier->node->device->core, &earlier->done)))
            return false;
    }
    for (size_t i = 0; i < node->bodies.count; i++)
        if (!replay_plan(call, node->bodies.items[i]))
            return false;
    return true;
}

static Node *unplanned_dependency(const Plan *plan, const Node *node) {
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (!plan->steps[node->dependencies.items[i]->index])
            return node->dependencies.items[i];
    return NULL;
}

/* A topological sort, by a depth-first search. `path` has room for every node, so a longer one goes round a cycle. */
static bool plan_up_to(Call *call, Graph *graph, Node *goal, Node **path) {
    size_t length = 0;
    path[length++] = goal;
    while (length > 0) {
        Node *dependency = unplanned_dependency(graph->plan, path[length - 1]);
        if (dependency && length == graph->nodes.count)
            return call_refuse(call, cudaErrorInvalidValue, "the graph's edges form a cycle");
        if (dependency)
            path[length++] = dependency;
        else if (!add_step(call, graph, path[--length]))
            return false;
    }
    return true;
}

bool replay_plan(Call *call, Graph *graph) {
    size_t count = graph->nodes.count;
    Plan *plan = arena_alloc(&graph->arena, sizeof *plan);
    plan->steps = arena_alloc_array(&graph->arena, count, sizeof *plan->steps);
    for (int i = 0; i < call->runtime->device_count; i++)
        plan->resets[i] = call->runtime->devices[i].resets;
    graph->plan = plan;

    Node **path = arena_alloc_array(&graph->arena, count, sizeof *path);
    for (size_t i = 0; i < count; i++)
        if (!plan->steps[i] && !plan_up_to(call, graph, graph->nodes.items[i], path))
            return false;
    return true;
}

/* A reset of its device has ended a stream or an event already. */
static bool has_survived(const Plan *plan, const Device *device) {
    return plan->resets[device->ordinal] == device->resets;
}

static void drop_event(const Plan *plan, const Device *device, MinicuEvent *event) {
    if (event && has_survived(plan, device))
        minicu_event_destroy(event);
}

void replay_drop_plan(Call *call, Graph *graph) {
    const Plan *plan = graph->plan;
    if (!plan)
        return;
    for (size_t i = 0; i < plan->order.count; i++)
        drop_event(plan, device_of(plan->order.items[i]->branch), plan->order.items[i]->done);
    for (int i = 0; i < call->runtime->device_count; i++)
        drop_event(plan, &call->runtime->devices[i], plan->start[i]);
    for (size_t i = 0; i < plan->branches.count; i++) {
        const Branch *branch = plan->branches.items[i];
        drop_event(plan, device_of(branch), branch->edge);
        if (has_survived(plan, device_of(branch)))
            streams_end(call, branch->stream);
    }
}

/* ---- One node ---- */

static void run_graph(Call *call, Graph *graph, cudaStream_t stream);

static void run_conditional(Call *call, const Node *node, cudaStream_t stream) {
    const struct cudaConditionalNodeParams *conditional = &node->work.conditional;
    while (call->error == cudaSuccess) {
        unsigned value = condition_read(call, conditional->handle, stream);
        size_t chosen = value;
        if (conditional->type != cudaGraphCondTypeSwitch)
            chosen = value != 0 ? 0 : 1; // `then`, or `else`
        if (chosen >= node->bodies.count)
            return;
        run_graph(call, node->bodies.items[chosen], stream);
        if (conditional->type != cudaGraphCondTypeWhile)
            return;
    }
}

static void run_node(Call *call, const Node *node, cudaStream_t stream) {
    const Work *work = &node->work;
    switch (work->type) {
    case cudaGraphNodeTypeKernel: launch_run(call, node_launch(node, stream)); break;
    case cudaGraphNodeTypeMemcpy: copy_run_volume(call, &work->memcpy.copyParams, stream); break;
    case cudaGraphNodeTypeMemset: fill_run(call, work->memset, stream, true); break;
    case cudaGraphNodeTypeHost: streams_run_host_function(call, stream, work->host); break;
    case cudaGraphNodeTypeGraph: run_graph(call, node->bodies.items[0], stream); break;
    case cudaGraphNodeTypeEmpty: break;
    case cudaGraphNodeTypeWaitEvent: events_follow(call, work->eventWait.event, stream); break;
    case cudaGraphNodeTypeEventRecord: events_record(call, work->eventRecord.event, stream); break;
    case cudaGraphNodeTypeMemAlloc: graph_memory_begin(call, work->alloc.dptr); break;
    case cudaGraphNodeTypeMemFree: graph_memory_end(call, work->free.dptr); break;
    case cudaGraphNodeTypeConditional: run_conditional(call, node, stream); break;
    }
}

/* ---- The whole ---- */

static void record(Call *call, MinicuEvent *event, const Branch *branch) {
    call_check(call, minicu_event_record(event, branch->stream->core));
}

static void follow(Call *call, const Branch *branch, MinicuEvent *event) {
    call_check(call, minicu_stream_follow(device_of(branch)->core, branch->stream->core, event));
}

/* Findings cite the call that described the node, and not the graph's launch. */
static void run_step(Call *call, const Plan *plan, const Step *step) {
    const Node *node = step->node;
    call->device = node->device;
    call_stand_at(call, node->function, node->place);
    for (size_t i = 0; i < node->dependencies.count; i++) {
        const Step *earlier = plan->steps[node->dependencies.items[i]->index];
        if (earlier->branch != step->branch)
            follow(call, step->branch, earlier->done);
    }
    if (!node->is_disabled)
        run_node(call, node, step->branch->stream);
    if (step->done)
        record(call, step->done, step->branch);
}

static void reset_conditions(Call *call, const Graph *graph, cudaStream_t stream) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->work.type != cudaGraphNodeTypeConditional)
            continue;
        condition_reset(call, node->work.conditional.handle, stream);
        for (size_t k = 0; k < node->bodies.count; k++)
            reset_conditions(call, node->bodies.items[k], stream);
    }
}

static void run_branches(Call *call, const Graph *graph) {
    const Plan *plan = graph->plan;
    const Branch *first = plan->branches.items[0];
    if (graph->depth == 0)
        reset_conditions(call, graph, first->stream);
    if (plan->branches.count > 1)
        record(call, first->edge, first);
    for (size_t i = 1; i < plan->branches.count; i++)
        follow(call, plan->branches.items[i], first->edge);

    for (size_t i = 0; i < plan->order.count && call->error == cudaSuccess; i++)
        run_step(call, plan, plan->order.items[i]);

    for (size_t i = 1; i < plan->branches.count; i++) {
        const Branch *branch = plan->branches.items[i];
        record(call, branch->edge, branch);
        follow(call, first, branch->edge);
    }
    record(call, first->edge, first);
}

static bool is_intact(Call *call, const Plan *plan) {
    for (size_t i = 0; i < plan->branches.count; i++)
        if (!handle_check(call, plan->branches.items[i]->stream, HANDLE_STREAM))
            return false;
    return true;
}

static void run_graph(Call *call, Graph *graph, cudaStream_t stream) {
    Plan *plan = graph->plan;
    MinicuStream *core;
    if (!streams_find(call, stream, &core) || plan->order.count == 0 || !is_intact(call, plan))
        return;
    Device *device = call->device;
    MinicuEvent **start = &plan->start[device->ordinal];
    if (!call_require(call, has_survived(plan, device)))
        return;
    if (!*start && !call_check(call, minicu_event_create(device->core, start)))
        return;

    const Branch *first = plan->branches.items[0];
    call_check(call, minicu_event_record(*start, core));
    follow(call, first, *start);
    MinicuIssuer issuer = minicu_set_issuer((MinicuIssuer){.kind = MINICU_ISSUER_GRAPH});
    run_branches(call, graph);
    minicu_set_issuer(issuer);
    call->device = device;
    call_check(call, minicu_stream_follow(device->core, core, first->edge));
}

/* What an earlier launch allocated must have been freed since. */
static bool may_allocate_again(Call *call, cudaGraphExec_t exec) {
    for (size_t i = 0; i < exec->graph->nodes.count; i++) {
        const Work *work = &exec->graph->nodes.items[i]->work;
        if (work->type != cudaGraphNodeTypeMemAlloc || !graph_memory_is_live(call->runtime, work->alloc.dptr))
            continue;
        if (!(exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch))
            return call_refuse(call, cudaErrorInvalidValue,
                               "what the graph's last launch allocated has not been freed");
        graph_memory_end(call, work->alloc.dptr);
    }
    return true;
}

void replay_launch(Call *call, cudaGraphExec_t exec, cudaStream_t stream) {
    if (may_allocate_again(call, exec))
        run_graph(call, exec->graph, stream);
}
