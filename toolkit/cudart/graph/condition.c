/* What a conditional node tests. Its handle is the address of a word of device memory, which a kernel sets with
 * cudaGraphSetConditional, and which the host reads when a launch comes to the node. */
#include "toolkit/cudart/graph/graph.h"

enum { MAX_SWITCH_BODIES = 4096 };

typedef struct Condition {
    cudaGraphConditionalHandle handle; // the key in the runtime's map
    unsigned default_value;
    bool is_reset_by_launch;
    bool has_value;
} Condition;

static Condition *find(const Runtime *runtime, cudaGraphConditionalHandle handle) {
    return map_get_bytes(&runtime->conditions, (const char *)&handle, sizeof handle);
}

static void write_default(Call *call, const Condition *condition, cudaStream_t stream) {
    Copy copy =
        copy_plain(pointer_to(condition->handle), &condition->default_value, sizeof(unsigned), cudaMemcpyDefault);
    copy_run(call, copy_in_stream(copy, stream));
}

void condition_reset(Call *call, cudaGraphConditionalHandle handle, cudaStream_t stream) {
    Condition *condition = find(call->runtime, handle);
    if (condition->is_reset_by_launch || !condition->has_value)
        write_default(call, condition, stream);
    condition->has_value = true;
}

unsigned condition_read(Call *call, cudaGraphConditionalHandle handle, cudaStream_t stream) {
    unsigned value = 0;
    copy_run(call, copy_in_stream(copy_plain(&value, pointer_to(handle), sizeof value, cudaMemcpyDefault), stream));
    return value;
}

bool condition_check(Call *call, const struct cudaConditionalNodeParams *conditional) {
    if (!call_require(call, find(call->runtime, conditional->handle) && conditional->size > 0))
        return false;
    switch (conditional->type) {
    case cudaGraphCondTypeIf: return call_require(call, conditional->size <= 2);
    case cudaGraphCondTypeWhile: return call_require(call, conditional->size == 1);
    case cudaGraphCondTypeSwitch: return call_require(call, conditional->size <= MAX_SWITCH_BODIES);
    }
    return call_fail(call, cudaErrorInvalidValue);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph, unsigned value,
                                             unsigned flags) {
    Call call;
    void *word = NULL;
    if (call_begin(&call, __func__) && graph_find(&call, graph) &&
        call_require(&call, handle && flags <= cudaGraphCondAssignDefault))
        word = memory_allocate(&call, MINICU_MEMORY_DEVICE, sizeof(unsigned));
    if (word) {
        Runtime *runtime = call.runtime;
        Condition *condition = arena_alloc(&runtime->arena, sizeof *condition);
        *condition = (Condition){address_of(word), value, flags == cudaGraphCondAssignDefault, false};
        map_put_bytes(&runtime->arena, &runtime->conditions, (const char *)&condition->handle, sizeof *handle,
                      condition);
        *handle = condition->handle;
    }
    return call_end(&call);
}
