/* Streams and events from within, for the files that make them, capture them and replay them. */
#ifndef MINICU_TOOLKIT_CUDART_LAUNCH_STREAMS_H
#define MINICU_TOOLKIT_CUDART_LAUNCH_STREAMS_H

#include "toolkit/cudart/cudart.h"

typedef struct Node Node;
typedef VEC(Node *) NodeVec;

struct CUstream_st {
    Handle handle;
    MinicuStream *core;
    unsigned flags;
    int priority;
    StreamHints hints;
    Capture *capture; // or NULL; graph/capture.c explains `ends`
    NodeVec ends;
};

struct CUevent_st {
    Handle handle;
    MinicuEvent *core;
    bool is_timed, is_recorded;
    Capture *capture; // in which it was last recorded, which may be over; or NULL
    NodeVec ends;
};

/* ---- launch/streams.c ---- */

/* Replaces `*stream` with a live stream, whose device becomes the call's, or with NULL for the default one. */
bool streams_resolve(Call *call, cudaStream_t *stream);

void streams_end(Call *call, cudaStream_t stream);

/* Takes the outcome of asking whether work is done. */
void streams_answer_query(Call *call, MinicuStatus status, const bool *is_done);

/* Runs it after the stream's work, with the runtime unlocked meanwhile. */
void streams_run_host_function(Call *call, cudaStream_t stream, struct cudaHostNodeParams host);

/* ---- launch/events.c. Neither stream is being captured. ---- */

void events_record(Call *call, cudaEvent_t event, cudaStream_t stream);
void events_follow(Call *call, cudaEvent_t event, cudaStream_t stream);

/* ---- graph/capture.c. The streams have been resolved. ---- */

/* Whether work that no graph can hold may go into the stream now. */
bool capture_allows_work(Call *call, cudaStream_t stream);

/* Whether the host may wait for the event, or else ask for its time. */
bool capture_allows_event(Call *call, cudaEvent_t event, bool is_wait);

/* For a stream that is being captured; the second also for an event that was. */
void capture_record(Call *call, cudaEvent_t event, cudaStream_t stream);
void capture_follow(Call *call, cudaEvent_t event, cudaStream_t stream);

#endif
