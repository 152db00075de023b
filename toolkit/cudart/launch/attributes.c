/* Attributes of streams and of launches. All but `cooperative` are hints, which are checked and change no result. */
#include "toolkit/cudart/launch/streams.h"

static bool is_window(struct cudaAccessPolicyWindow window) {
    return window.hitRatio >= 0 && window.hitRatio <= 1 && (unsigned)window.hitProp <= cudaAccessPropertyPersisting &&
           (unsigned)window.missProp <= cudaAccessPropertyStreaming;
}

static bool is_policy(enum cudaSynchronizationPolicy policy) {
    return policy >= cudaSyncPolicyAuto && policy <= cudaSyncPolicyBlockingSync;
}

/* ---- Streams ---- */

static StreamHints *hints_of(Call *call, cudaStream_t stream) {
    return stream ? &stream->hints : &call->device->default_stream_hints;
}

static void set_attribute(Call *call, cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue value) {
    if (attribute == cudaStreamAttributeAccessPolicyWindow && is_window(value.accessPolicyWindow))
        hints_of(call, stream)->window = value.accessPolicyWindow;
    else if (attribute == cudaStreamAttributeSynchronizationPolicy && is_policy(value.syncPolicy))
        hints_of(call, stream)->policy = value.syncPolicy;
    else if (call_require(call, attribute == cudaStreamAttributePriority && stream))
        stream->priority = value.priority;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue *value) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, value) && streams_resolve(&call, &stream))
        set_attribute(&call, stream, attribute, *value);
    return call_end(&call);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue *value) {
    Call call;
    if (!call_begin(&call, __func__) || !call_require(&call, value) || !streams_resolve(&call, &stream))
        return call_end(&call);
    const StreamHints *hints = hints_of(&call, stream);
    if (attribute == cudaStreamAttributeAccessPolicyWindow)
        value->accessPolicyWindow = hints->window;
    else if (attribute == cudaStreamAttributeSynchronizationPolicy)
        value->syncPolicy = is_policy(hints->policy) ? hints->policy : cudaSyncPolicyAuto;
    else if (call_require(&call, attribute == cudaStreamAttributePriority))
        value->priority = stream ? stream->priority : 0;
    return call_end(&call);
}

/* No window has made anything persist. */
cudaError_t cudaCtxResetPersistingL2Cache(void) {
    Call call;
    call_begin(&call, __func__);
    return call_end(&call);
}

/* ---- Launches ---- */

static bool read_attribute(Call *call, const cudaLaunchAttribute *attribute, KernelLaunch *launch) {
    switch (attribute->id) {
    case cudaLaunchAttributeCooperative: launch->is_cooperative = attribute->val.cooperative != 0; return true;
    case cudaLaunchAttributeAccessPolicyWindow: return call_require(call, is_window(attribute->val.accessPolicyWindow));
    case cudaLaunchAttributeSynchronizationPolicy:
        return call_fail(call, cudaErrorInvalidValue); // only a stream has one
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributePreferredSharedMemoryCarveout: return true;
    }
    return call_unsupported(call, "this attribute of a launch");
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments) {
    Call call;
    if (!call_begin(&call, __func__) ||
        !call_require(&call, configuration && (configuration->attrs || configuration->numAttrs == 0)))
        return call_end(&call);
    KernelLaunch launch = {.stub = kernel,
                           .grid = configuration->gridDim,
                           .block = configuration->blockDim,
                           .shared_bytes = configuration->dynamicSmemBytes,
                           .stream = configuration->stream,
                           .arguments = arguments};
    for (unsigned i = 0; i < configuration->numAttrs; i++)
        if (!read_attribute(&call, &configuration->attrs[i], &launch))
            return call_end(&call);
    launch_run(&call, launch);
    return call_end(&call);
}
