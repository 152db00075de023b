// The codes that wrong uses of capture, graphs, pools and attributes get.
#include <cstdint>
#include <cstdio>
#include <functional>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define WHILE_CAPTURING(...) while_capturing(#__VA_ARGS__, [&] { return __VA_ARGS__; })

cudaStream_t stream, blocking, nonblocking, other;
cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
cudaEvent_t event, earlier;
int *device, *pinned, plain;

__global__ void nothing(int) {}
__global__ void something(float) {}
void host_function(void *) {}
void callback(cudaStream_t, cudaError_t, void *) {}

cudaError_t launch(cudaStream_t in, int threads = 1) {
    cudaGetLastError();
    nothing<<<1, threads, 0, in>>>(0);
    return cudaGetLastError();
}

cudaError_t in_thread(std::function<cudaError_t()> work) {
    cudaError_t error;
    std::thread([&] { error = work(); }).join();
    return error;
}

void while_capturing(const char *what, std::function<cudaError_t()> work) {
    cudaGraph_t graph = nullptr;
    cudaStreamCaptureStatus status;
    cudaStreamBeginCapture(stream, mode);
    launch(stream);
    cudaError_t error = work();
    cudaStreamIsCapturing(stream, &status);
    cudaError_t next = launch(stream);
    cudaError_t end = cudaStreamEndCapture(stream, &graph);
    size_t nodes = 0;
    if (graph)
        cudaGraphGetNodes(graph, nullptr, &nodes);
    printf("%s: %d, status %d, next %d, end %d, %zu nodes\n", what, error, status, next, end, nodes);
}

void capture_codes() {
    void *memory;
    float time;
    size_t size;
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    SHOW(cudaStreamBeginCapture(0, mode));
    SHOW(cudaStreamEndCapture(blocking, &graph));
    SHOW(cudaStreamBeginCapture(blocking, cudaStreamCaptureMode(7)));
    stream = blocking;
    WHILE_CAPTURING(cudaStreamBeginCapture(stream, mode));
    WHILE_CAPTURING(cudaStreamSynchronize(stream));
    WHILE_CAPTURING(cudaStreamQuery(stream));
    WHILE_CAPTURING(cudaStreamAddCallback(stream, callback, nullptr, 0));
    WHILE_CAPTURING(launch(0));
    WHILE_CAPTURING(launch(other));
    WHILE_CAPTURING(launch(stream, 2000));
    WHILE_CAPTURING(cudaStreamIsCapturing(0, &status));
    WHILE_CAPTURING(cudaMemcpy(&plain, device, 4, cudaMemcpyDeviceToHost));
    WHILE_CAPTURING(cudaMemset(device, 0, 4));
    WHILE_CAPTURING(cudaMemcpyAsync(&plain, device, 4, cudaMemcpyDeviceToHost, stream));
    WHILE_CAPTURING(cudaMemcpyAsync(pinned, device, 0, cudaMemcpyDeviceToHost, stream));
    WHILE_CAPTURING(cudaMemsetAsync(device, 0, 1 << 30, stream));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventQuery(event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventElapsedTime(&time, earlier, event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), launch(other)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event)));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph)));
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventElapsedTime(&time, earlier, event));
    SHOW(cudaStreamWaitEvent(other, event));
    WHILE_CAPTURING(cudaStreamWaitEvent(stream, earlier));
    WHILE_CAPTURING(cudaStreamWaitEvent(stream, earlier, cudaEventWaitExternal));
    WHILE_CAPTURING(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    SHOW(cudaEventRecordWithFlags(event, other, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(other, earlier, cudaEventWaitExternal));
    WHILE_CAPTURING(cudaFreeAsync(device, stream));
    int *managed;
    cudaMallocManaged(&managed, 4);
    WHILE_CAPTURING(cudaMemPrefetchAsync(managed, 4, {cudaMemLocationTypeDevice, 0}, 0, stream));

    stream = nonblocking;
    for (int i = 0; i < 3; i++) {
        mode = cudaStreamCaptureMode(i);
        printf("mode %d\n", i);
        WHILE_CAPTURING(cudaMalloc(&memory, 4));
        WHILE_CAPTURING(in_thread([&] { return cudaMalloc(&memory, 4); }));
        WHILE_CAPTURING(cudaDeviceSynchronize());
        WHILE_CAPTURING(cudaStreamSynchronize(other));
        WHILE_CAPTURING(in_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
    }
    mode = cudaStreamCaptureModeGlobal;
    WHILE_CAPTURING(cudaMallocHost(&memory, 4));
    WHILE_CAPTURING(cudaMallocManaged(&memory, 4));
    WHILE_CAPTURING(cudaMallocPitch(&memory, &size, 4, 4));
    WHILE_CAPTURING(cudaMallocAsync(&memory, 4, other));
    WHILE_CAPTURING(cudaFree(managed));
    WHILE_CAPTURING(cudaEventQuery(earlier));
    WHILE_CAPTURING(cudaEventSynchronize(earlier));
    WHILE_CAPTURING(cudaStreamQuery(other));
    WHILE_CAPTURING(cudaMemcpy(&plain, device, 4, cudaMemcpyDeviceToHost));
    WHILE_CAPTURING(launch(0));
    cudaStreamCaptureMode relaxed = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&relaxed);
    WHILE_CAPTURING(cudaMalloc(&memory, 4));
    cudaThreadExchangeStreamCaptureMode(&relaxed);
    cudaStreamBeginCapture(other, mode);
    cudaEventRecord(event, other);
    WHILE_CAPTURING(cudaStreamWaitEvent(stream, event));
    SHOW(cudaStreamEndCapture(other, &graph));
}

void show_update(const char *what, cudaGraphExec_t exec, cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo info;
    cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
    printf("%s: %d, result %d, node %d\n", what, error, info.result, info.errorNode != nullptr);
}

void graph_codes() {
    cudaGraph_t graph, second;
    cudaGraphExec_t exec, another;
    cudaGraphNode_t kernel, empty, node, foreign;
    SHOW(cudaGraphCreate(&graph, 1));
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&second, 0);
    void *arguments[] = {&plain};
    cudaKernelNodeParams good = {(void *)nothing, dim3(1), dim3(1), 0, arguments, nullptr}, bad = good;
    bad.blockDim = dim3(2000);
    SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
    bad = good;
    bad.kernelParams = nullptr;
    SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
    bad = good;
    bad.func = (void *)host_function;
    SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &bad));
    cudaMemsetParams fill = {device, 0, 0, 3, 1, 1};
    SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 1 << 30, cudaMemcpyDefault));
    SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 0, cudaMemcpyDefault));
    SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, device));

    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &good);
    cudaGraphAddEmptyNode(&empty, graph, &kernel, 1);
    cudaGraphAddEmptyNode(&foreign, second, nullptr, 0);
    cudaGraphNode_t twice[] = {kernel, kernel};
    SHOW(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
    SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
    SHOW(cudaGraphAddDependencies(graph, &kernel, &empty, nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &kernel, &kernel, nullptr, 1));
    SHOW(cudaGraphRemoveDependencies(graph, &empty, &kernel, nullptr, 1));
    SHOW(cudaGraphKernelNodeGetParams(empty, &bad));
    SHOW(cudaGraphNodeFindInClone(&node, kernel, second));
    SHOW(cudaGraphAddDependencies(graph, &empty, &kernel, nullptr, 1));
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphRemoveDependencies(graph, &empty, &kernel, nullptr, 1));
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, foreign, &good));
    SHOW(cudaGraphNodeSetEnabled(exec, empty, 0));
    SHOW(cudaGraphLaunch(nullptr, other));
    SHOW(cudaGraphDestroy(nullptr));
    WHILE_CAPTURING(cudaGraphLaunch(exec, stream));

    show_update("fewer nodes", exec, second);
    cudaGraphAddEmptyNode(&node, second, &foreign, 1);
    show_update("another type", exec, second);
    cudaGraphCreate(&second, 0);
    good.func = (void *)something;
    cudaGraphAddKernelNode(&foreign, second, nullptr, 0, &good);
    cudaGraphAddEmptyNode(&node, second, nullptr, 0);
    show_update("another edge", exec, second);
    cudaGraphAddDependencies(second, &foreign, &node, nullptr, 1);
    show_update("another kernel", exec, second);
    SHOW(cudaGraphExecKernelNodeSetParams(exec, foreign, &good));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, kernel, &good));

    cudaMemAllocNodeParams allocation = {};
    allocation.poolProps.allocType = cudaMemAllocationTypePinned;
    allocation.poolProps.location = {cudaMemLocationTypeDevice, 0};
    allocation.bytesize = 64;
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
    SHOW(cudaGraphClone(&second, graph));
    SHOW(cudaGraphDestroyNode(node));
    SHOW(cudaFree(allocation.dptr));
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphInstantiate(&another, graph));
    SHOW(cudaGraphLaunch(exec, other));
    SHOW(cudaGraphLaunch(exec, other));
    cudaGraphExecDestroy(exec);
    SHOW(cudaFree(allocation.dptr));
    SHOW(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
    SHOW(cudaGraphLaunch(exec, other));
    SHOW(cudaGraphLaunch(exec, other));
    SHOW(cudaStreamSynchronize(other));
    for (int i = 0; i < 4; i++) {
        uint64_t bytes;
        cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(i), &bytes);
        printf("graph memory %d: %llu\n", i, (unsigned long long)bytes);
    }
}

void pool_codes() {
    cudaMemPool_t pool;
    cudaMemPoolProps properties = {};
    uint64_t one = 1;
    void *memory;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
    cudaDeviceGetDefaultMemPool(&pool, 0);
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &one));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &one));
    SHOW(cudaMemPoolCreate(&pool, &properties));
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    properties.maxSize = 32 << 20;
    SHOW(cudaMemPoolCreate(&pool, &properties));
    SHOW(cudaMallocFromPoolAsync(&memory, 64 << 20, pool, other));
    cudaMemAccessDesc none = {properties.location, cudaMemAccessFlagsProtNone};
    SHOW(cudaMemPoolSetAccess(pool, &none, 1));
}

__global__ void store(int *out, double value) { *out = value; }

void attribute_codes() {
    cudaStreamAttrValue value = {};
    value.accessPolicyWindow = {device, 4, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    SHOW(cudaStreamSetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &value));
    value = {};
    SHOW(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &value));
    printf("%zu bytes, %g\n", value.accessPolicyWindow.num_bytes, value.accessPolicyWindow.hitRatio);
    value.accessPolicyWindow.hitRatio = 2;
    SHOW(cudaStreamSetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &value));
    SHOW(cudaStreamSetAttribute(other, cudaLaunchAttributeCooperative, &value));
    SHOW(cudaCtxResetPersistingL2Cache());

    cudaLaunchAttribute priority = {cudaLaunchAttributePriority};
    cudaLaunchConfig_t configuration = {dim3(1), dim3(1), 0, other, &priority, 1};
    SHOW(cudaLaunchKernelEx(&configuration, store, pinned, 42));
    cudaStreamSynchronize(other);
    printf("stored %d\n", *pinned);
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithFlags(&nonblocking, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaMalloc(&device, 4);
    cudaMallocHost(&pinned, 4);
    cudaEventCreate(&event);
    cudaEventCreate(&earlier);
    cudaEventRecord(earlier, other);
    launch(other);
    cudaDeviceSynchronize();
    attribute_codes();
    pool_codes();
    capture_codes();
    graph_codes();
}
