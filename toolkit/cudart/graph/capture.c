/* Stream capture: between cudaStreamBeginCapture and cudaStreamEndCapture, the work that a stream is given does not
 * run, and becomes nodes of a graph.
 *
 * A stream has *ends*: the nodes that its next one will depend on. An event that is recorded in it keeps those, and a
 * stream that waits for the event adds them to its own, and so joins the capture. */
#include "toolkit/cudart/graph/graph.h"

enum { MAX_CAUSE = 256 };

struct Capture {
    Graph *graph; // NULL once the capture is over. Its arena holds the ends of streams and events.
    bool owns_graph;
    unsigned long long id;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    cudaStream_t origin;
    VEC(cudaStream_t) streams; // the origin, and those that have joined
    bool is_invalidated;
};

static _Thread_local enum cudaStreamCaptureMode thread_mode;

/* ---- What may not be done during a capture ---- */

static bool invalidate(Call *call, Capture *capture, cudaError_t error, const char *cause) {
    if (capture->is_invalidated)
        return call_fail(call, error);
    capture->is_invalidated = true;
    char message[MAX_CAUSE];
    snprintf(message, sizeof message, "%s; the capture is now invalid", cause);
    return call_refuse(call, error, message);
}

static bool has_stream_on(const Capture *capture, const Device *device, bool must_block) {
    for (size_t i = 0; i < capture->streams.count; i++) {
        cudaStream_t stream = capture->streams.items[i];
        if (stream->handle.device == device && (!must_block || stream->flags == cudaStreamDefault))
            return true;
    }
    return false;
}

/* A capture in a stream that takes turns with the default stream, or NULL. */
static Capture *blocking_capture(const Call *call) {
    for (size_t i = 0; i < call->runtime->captures.count; i++)
        if (has_stream_on(call->runtime->captures.items[i], call->device, true))
            return call->runtime->captures.items[i];
    return NULL;
}

bool capture_allows_work(Call *call, cudaStream_t stream) {
    if (stream && stream->capture)
        return invalidate(call, stream->capture, cudaErrorStreamCaptureUnsupported,
                          "its stream is being captured, and it cannot be part of a graph");
    Capture *capture = stream ? NULL : blocking_capture(call);
    return !capture || invalidate(call, capture, cudaErrorStreamCaptureImplicit,
                                  "it uses the default stream, which would wait for a stream that is being captured");
}

static bool forbids_unsafe_calls(const Capture *capture) {
    if (thread_mode == cudaStreamCaptureModeRelaxed || capture->mode == cudaStreamCaptureModeRelaxed)
        return false;
    bool are_both_global = capture->mode == cudaStreamCaptureModeGlobal && thread_mode == cudaStreamCaptureModeGlobal;
    return are_both_global || pthread_equal(capture->thread, pthread_self());
}

bool capture_allows_unsafe_call(Call *call) {
    bool is_allowed = true;
    for (size_t i = 0; i < call->runtime->captures.count; i++) {
        Capture *capture = call->runtime->captures.items[i];
        if (forbids_unsafe_calls(capture))
            is_allowed = invalidate(call, capture, cudaErrorStreamCaptureUnsupported,
                                    "a stream is being captured, and the graph would not repeat this call");
    }
    return is_allowed;
}

bool capture_allows_device_wait(Call *call) {
    bool is_allowed = true;
    for (size_t i = 0; i < call->runtime->captures.count; i++) {
        Capture *capture = call->runtime->captures.items[i];
        if (has_stream_on(capture, call->device, false))
            is_allowed = invalidate(call, capture, cudaErrorStreamCaptureUnsupported,
                                    "it would wait for a stream that is being captured");
    }
    return is_allowed;
}

bool capture_allows_event(Call *call, cudaEvent_t event, bool is_wait) {
    static const char cause[] = "the event was recorded in a capture, where it only marks an edge of the graph";
    Capture *capture = event->capture;
    if (!capture)
        return true;
    if (!capture->graph)
        return call_refuse(call, cudaErrorInvalidValue, cause);
    if (!is_wait)
        return call_refuse(call, cudaErrorCapturedEvent, cause);
    return invalidate(call, capture, cudaErrorCapturedEvent, cause);
}

/* ---- Work in a stream that is being captured ---- */

bool capture_is_on(Call *call, cudaStream_t *stream) {
    if (call->runtime->captures.count == 0 || !thread_stream_resolve(call, stream))
        return false;
    if (!handle_is_live(call->runtime, *stream, HANDLE_STREAM) || !(*stream)->capture)
        return false;
    call->device = (*stream)->handle.device;
    return true;
}

static bool is_valid(Call *call, const Capture *capture) {
    return !capture->is_invalidated || call_fail(call, cudaErrorStreamCaptureInvalidated);
}

/* Each change makes a new array of ends, since an event may share the old one. */
static void add_end(cudaStream_t stream, Node *node) {
    if (graph_lists(stream->ends, node))
        return;
    Arena *arena = &stream->capture->graph->arena;
    NodeVec ends = {0};
    VEC_APPEND(arena, &ends, &stream->ends);
    VEC_PUSH(arena, &ends, node);
    stream->ends = ends;
}

static Node *add_node(Call *call, cudaStream_t stream, Work work) {
    Capture *capture = stream->capture;
    if (!is_valid(call, capture))
        return NULL;
    Node *node = node_create(call, capture->graph, stream->ends, (Request){.work = work});
    if (!node) {
        capture->is_invalidated |= work.type != cudaGraphNodeTypeMemFree;
        return NULL;
    }
    stream->ends = (NodeVec){0};
    add_end(stream, node);
    return node;
}

bool capture_add(Call *call, cudaStream_t stream, struct cudaGraphNodeParams *work) {
    const Node *node = add_node(call, stream, *work);
    if (node)
        *work = node->work;
    return node != NULL;
}

void capture_add_launch(Call *call, const KernelLaunch *launch) {
    unsigned shared_bytes = launch->shared_bytes < UINT_MAX ? (unsigned)launch->shared_bytes : UINT_MAX;
    Work work = {cudaGraphNodeTypeKernel,
                 .kernel = {(void *)launch->stub, launch->grid, launch->block, shared_bytes, launch->arguments, NULL}};
    Node *node = add_node(call, launch->stream, work);
    if (node)
        node->is_cooperative = launch->is_cooperative;
}

void capture_record(Call *call, cudaEvent_t event, cudaStream_t stream) {
    if (!is_valid(call, stream->capture))
        return;
    event->capture = stream->capture;
    event->ends = stream->ends;
}

static void join(Capture *capture, cudaStream_t stream) {
    stream->capture = capture;
    VEC_PUSH(&capture->graph->arena, &capture->streams, stream);
}

/* A stream that waits for a captured event and is in no capture joins the event's. */
static bool join_by_event(Call *call, cudaEvent_t event, cudaStream_t stream) {
    if (!event->capture->graph)
        return capture_allows_event(call, event, true);
    if (!stream)
        return invalidate(call, event->capture, cudaErrorStreamCaptureImplicit,
                          "the default stream cannot join a capture");
    join(event->capture, stream);
    return true;
}

void capture_follow(Call *call, cudaEvent_t event, cudaStream_t stream) {
    if ((!stream || !stream->capture) && !join_by_event(call, event, stream))
        return;
    Capture *capture = stream->capture;
    if (!is_valid(call, capture))
        return;
    if (event->capture == capture) {
        for (size_t i = 0; i < event->ends.count; i++)
            add_end(stream, event->ends.items[i]);
    } else if (event->capture && event->capture->graph) {
        event->capture->is_invalidated = true;
        invalidate(call, capture, cudaErrorStreamCaptureMerge, "the event belongs to another capture");
    } else if (event->capture || event->is_recorded) {
        invalidate(call, capture, cudaErrorStreamCaptureIsolation,
                   "the event was recorded outside the capture, which needs the flag cudaEventWaitExternal");
    }
}

/* ---- Beginning and ending ---- */

/* `site` names no graph if the capture is to make one. */
static void begin(Call *call, cudaStream_t stream, NodeSite site, enum cudaStreamCaptureMode mode) {
    Runtime *runtime = call->runtime;
    if (!stream) {
        call_refuse(call, cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured; create a stream");
        return;
    }
    if (stream->capture) {
        call_refuse(call, cudaErrorIllegalState, "the stream is being captured already");
        return;
    }
    NodeVec ends = {0};
    Graph *graph = site.graph ? graph_find(call, site.graph) : graph_create(0);
    if (!graph || (site.graph && !graph_find_site(call, site, &graph->arena, &ends)))
        return;

    Capture *capture = arena_alloc(&runtime->arena, sizeof *capture); // which stale events may point to
    *capture = (Capture){.graph = graph,
                         .owns_graph = !site.graph,
                         .id = ++runtime->captures_made,
                         .mode = mode,
                         .thread = pthread_self(),
                         .origin = stream};
    VEC_PUSH(&runtime->arena, &runtime->captures, capture);
    graph->captures++;
    join(capture, stream);
    stream->ends = ends;
}

static cudaError_t begin_as(const char *function, cudaStream_t stream, NodeSite site, enum cudaStreamCaptureMode mode,
                            bool is_complete) {
    Call call;
    if (call_begin(&call, function) &&
        call_require(&call, is_complete && (unsigned)mode <= cudaStreamCaptureModeRelaxed) &&
        streams_resolve(&call, &stream))
        begin(&call, stream, site, mode);
    return call_end(&call);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    return begin_as(__func__, stream, (NodeSite){0}, mode, true);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          enum cudaStreamCaptureMode mode) {
    return begin_as(__func__, stream, (NodeSite){graph, dependencies, edges, count}, mode, graph != NULL);
}

/* Whether the last work of every stream leads to the origin's. */
static bool is_joined(const Capture *capture) {
    Arena scratch = {0};
    bool *is_reached = arena_alloc_array(&scratch, capture->graph->nodes.count, sizeof *is_reached);
    NodeVec pending = {0};
    VEC_APPEND(&scratch, &pending, &capture->origin->ends);
    while (pending.count > 0) {
        const Node *node = pending.items[--pending.count];
        if (!is_reached[node->index])
            VEC_APPEND(&scratch, &pending, &node->dependencies);
        is_reached[node->index] = true;
    }

    bool are_all_reached = true;
    for (size_t i = 0; i < capture->streams.count; i++) {
        NodeVec ends = capture->streams.items[i]->ends;
        for (size_t k = 0; k < ends.count; k++)
            are_all_reached &= is_reached[ends.items[k]->index];
    }
    arena_release(&scratch);
    return are_all_reached;
}

static bool may_succeed(Call *call, const Capture *capture) {
    if (capture->mode != cudaStreamCaptureModeRelaxed && !pthread_equal(capture->thread, pthread_self()))
        return call_refuse(call, cudaErrorStreamCaptureWrongThread, "another thread began the capture");
    if (!is_valid(call, capture))
        return false;
    return is_joined(capture) ||
           call_refuse(call, cudaErrorStreamCaptureUnjoined,
                       "a stream that joined the capture has work that the first stream has not waited for");
}

/* Gives the graph, unless the capture has failed. */
static cudaGraph_t finish(Call *call, Capture *capture, bool has_succeeded) {
    Runtime *runtime = call->runtime;
    for (size_t i = 0; i < capture->streams.count; i++) {
        capture->streams.items[i]->capture = NULL;
        capture->streams.items[i]->ends = (NodeVec){0};
    }
    size_t kept = 0;
    for (size_t i = 0; i < runtime->captures.count; i++)
        if (runtime->captures.items[i] != capture)
            runtime->captures.items[kept++] = runtime->captures.items[i];
    runtime->captures.count = kept;

    Graph *graph = capture->graph;
    capture->graph = NULL;
    graph->captures--;
    if (has_succeeded)
        return graph_handle(call, graph);
    if (capture->owns_graph && graph->captures == 0)
        graph_destroy(call, graph);
    return NULL;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    Call call;
    if (!call_begin(&call, __func__) || !streams_resolve(&call, &stream))
        return call_end(&call);
    Capture *capture = stream ? stream->capture : NULL;
    cudaGraph_t made = NULL;
    if (!capture)
        call_refuse(&call, cudaErrorIllegalState, "the stream is not being captured");
    else if (capture->origin != stream)
        invalidate(&call, capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
    else
        made = finish(&call, capture, may_succeed(&call, capture));
    if (graph)
        *graph = made;
    return call_end(&call);
}

void capture_abandon(Call *call, cudaStream_t stream) {
    Runtime *runtime = call->runtime;
    for (size_t i = runtime->captures.count; i-- > 0;) {
        Capture *capture = runtime->captures.items[i];
        if (stream ? capture->origin == stream : has_stream_on(capture, call->device, false))
            finish(call, capture, false);
    }
}

/* ---- Questions, and ends that the program sets ---- */

static const cudaGraphNode_t *handles_of_ends(Call *call, cudaStream_t stream) {
    cudaGraphNode_t *handles = arena_alloc_array(&stream->capture->graph->arena, stream->ends.count, sizeof *handles);
    for (size_t i = 0; i < stream->ends.count; i++)
        handles[i] = graph_node_handle(call, stream->ends.items[i]);
    return handles;
}

static enum cudaStreamCaptureStatus status_of(Call *call, cudaStream_t stream) {
    if (!stream && blocking_capture(call))
        call_fail(call, cudaErrorStreamCaptureImplicit);
    if (!stream || !stream->capture)
        return cudaStreamCaptureStatusNone;
    return stream->capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edges, size_t *count) {
    Call call;
    if (!call_begin(&call, __func__) || !call_require(&call, status) || !streams_resolve(&call, &stream))
        return call_end(&call);
    *status = status_of(&call, stream);
    if (*status != cudaStreamCaptureStatusActive)
        return call_end(&call);

    Capture *capture = stream->capture;
    if (id)
        *id = capture->id;
    if (graph)
        *graph = graph_handle(&call, capture->graph);
    if (dependencies)
        *dependencies = handles_of_ends(&call, stream);
    if (edges)
        *edges = arena_alloc_array(&capture->graph->arena, stream->ends.count, sizeof **edges);
    if (count)
        *count = stream->ends.count;
    return call_end(&call);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edges, size_t count, unsigned flags) {
    Call call;
    if (!call_begin(&call, __func__) || !call_require(&call, flags <= cudaStreamSetCaptureDependencies))
        return call_end(&call);
    if (!capture_is_on(&call, &stream)) {
        call_fail(&call, cudaErrorIllegalState);
        return call_end(&call);
    }
    Graph *graph = stream->capture->graph;
    NodeSite site = {graph_handle(&call, graph), dependencies, edges, count};
    NodeVec given = {0};
    if (graph_find_site(&call, site, &graph->arena, &given)) {
        if (flags == cudaStreamSetCaptureDependencies)
            stream->ends = (NodeVec){0};
        for (size_t i = 0; i < given.count; i++)
            add_end(stream, given.items[i]);
    }
    return call_end(&call);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    Call call;
    call_begin_query(&call, __func__);
    if (call_require(&call, mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed)) {
        enum cudaStreamCaptureMode earlier = thread_mode;
        thread_mode = *mode;
        *mode = earlier;
    }
    return call_end(&call);
}
