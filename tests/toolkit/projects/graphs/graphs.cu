// Correct uses of graphs and of memory pools.
#include <cstdint>
#include <cstdio>
#include <initializer_list>

#define OK(call)                                                                                                       \
    if (cudaError_t error = call)                                                                                      \
    printf("line %d: %s\n", __LINE__, cudaGetErrorName(error))

const int N = 8;
const size_t BYTES = N * sizeof(int);
__constant__ int bias;
__device__ int total;
int *a, *b, *c, *pinned;
cudaStream_t stream, side;

__global__ void add(int *x, int by) { x[threadIdx.x] += by; }
__global__ void multiply(int *x, int by) { x[threadIdx.x] *= by; }
__global__ void sum(int *out, const int *x, const int *y) { out[threadIdx.x] = x[threadIdx.x] + y[threadIdx.x]; }
__global__ void add_up(const int *x) { atomicAdd(&total, x[threadIdx.x] + bias); }
__global__ void choose(cudaGraphConditionalHandle handle, const int *x) { cudaGraphSetConditional(handle, *x); }
__global__ void count_down(cudaGraphConditionalHandle handle, int *x) { cudaGraphSetConditional(handle, --*x > 0); }

void show(const char *what, const int *x) {
    int values[N];
    OK(cudaMemcpyAsync(values, x, BYTES, cudaMemcpyDefault, stream));
    OK(cudaStreamSynchronize(stream));
    printf("%s:", what);
    for (int value : values)
        printf(" %d", value);
    printf("\n");
}

void show_shape(cudaGraph_t graph) {
    cudaGraphNode_t nodes[16];
    size_t count = 16, roots, edges;
    OK(cudaGraphGetNodes(graph, nodes, &count));
    OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
    OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
    printf("%zu roots, %zu edges; type<before>after:", roots, edges);
    for (size_t i = 0; i < count; i++) {
        cudaGraphNodeType type;
        size_t before, after;
        OK(cudaGraphNodeGetType(nodes[i], &type));
        OK(cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &before));
        OK(cudaGraphNodeGetDependentNodes(nodes[i], nullptr, nullptr, &after));
        printf(" %d<%zu>%zu", type, before, after);
    }
    printf("\n");
}

void run_once(cudaGraph_t graph) {
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphExecDestroy(exec));
}

void note_first(void *data) { printf("the host function sees %d\n", *(int *)data); }

cudaGraph_t capture_diamond(int step) {
    cudaGraph_t graph;
    cudaEvent_t fork, join;
    OK(cudaEventCreate(&fork));
    OK(cudaEventCreate(&join));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemcpyAsync(a, pinned, BYTES, cudaMemcpyHostToDevice, stream));
    OK(cudaEventRecord(fork, stream));
    OK(cudaStreamWaitEvent(side, fork));
    OK(cudaMemsetAsync(b, 0, BYTES, side));
    add<<<1, N, 0, side>>>(b, step);
    OK(cudaEventRecord(join, side));
    multiply<<<1, N, 0, stream>>>(a, 2);
    OK(cudaStreamWaitEvent(stream, join));
    sum<<<1, N, 0, stream>>>(c, a, b);
    OK(cudaMemcpyAsync(pinned, c, BYTES, cudaMemcpyDeviceToHost, stream));
    OK(cudaLaunchHostFunc(stream, note_first, pinned));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaEventDestroy(fork));
    OK(cudaEventDestroy(join));
    return graph;
}

void by_capture() {
    cudaGraph_t graph = capture_diamond(1);
    show_shape(graph);
    for (int i = 0; i < N; i++) // after the capture, which ran nothing
        pinned[i] = i;
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphUpload(exec, stream));
    OK(cudaGraphLaunch(exec, side));
    OK(cudaGraphLaunch(exec, stream)); // which waits for the launch before it
    show("twice", c);

    cudaGraphExecUpdateResultInfo outcome;
    graph = capture_diamond(100);
    OK(cudaGraphExecUpdate(exec, graph, &outcome));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(exec, 0));
    OK(cudaDeviceSynchronize());
    show("updated", c);
    OK(cudaGraphExecDestroy(exec));
}

void by_nodes() {
    cudaGraph_t graph, clone, outer;
    cudaGraphNode_t fill, kernel, copy, empty, twin, child;
    OK(cudaGraphCreate(&graph, 0));
    int by = 5;
    void *arguments[] = {&a, &by};
    cudaKernelNodeParams launch = {(void *)add, dim3(1), dim3(N), 0, arguments, nullptr};
    OK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    by = 1000; // the node has its own copy
    cudaMemsetParams words = {a, 0, 70000, 4, N, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &words));
    OK(cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
    OK(cudaGraphAddEmptyNode(&empty, graph, &kernel, 1));
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, b, a, BYTES, cudaMemcpyDeviceToDevice));
    show_shape(graph);

    cudaGraphExec_t exec;
    OK(cudaGraphInstantiateWithFlags(&exec, graph, 0));
    OK(cudaGraphLaunch(exec, stream));
    show("by nodes", b);
    launch.func = (void *)multiply;
    launch.blockDim = dim3(N / 2);
    OK(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
    cudaMemsetParams halves = {a, 0, 2, 2, 2 * N, 1};
    OK(cudaGraphExecMemsetNodeSetParams(exec, fill, &halves));
    OK(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, c, a, BYTES, cudaMemcpyDeviceToDevice));
    OK(cudaGraphLaunch(exec, stream));
    show("new parameters", c);
    OK(cudaGraphNodeSetEnabled(exec, kernel, 0));
    OK(cudaGraphLaunch(exec, stream));
    show("kernel disabled", c);
    OK(cudaGraphExecDestroy(exec));

    cudaKernelNodeParams kept;
    OK(cudaGraphKernelNodeGetParams(kernel, &kept));
    printf("the graph keeps %s, %u threads, by %d\n", kept.func == (void *)add ? "add" : "?", kept.blockDim.x,
           *(int *)kept.kernelParams[1]);
    OK(cudaGraphClone(&clone, graph));
    OK(cudaGraphNodeFindInClone(&twin, kernel, clone));
    by = -1;
    OK(cudaGraphKernelNodeSetParams(twin, &launch));
    OK(cudaGraphCreate(&outer, 0));
    OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, clone));
    OK(cudaGraphDestroy(clone));
    int seven = 7, result = 0;
    cudaGraphNode_t set, added, got;
    OK(cudaGraphAddMemcpyNodeToSymbol(&set, outer, &child, 1, bias, &seven, sizeof seven, 0, cudaMemcpyHostToDevice));
    cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
    any.kernel.func = (void *)add_up;
    any.kernel.gridDim = dim3(1);
    any.kernel.blockDim = dim3(5);
    any.kernel.kernelParams = arguments;
    OK(cudaGraphAddNode(&added, outer, &set, nullptr, 1, &any));
    OK(cudaGraphAddMemcpyNodeFromSymbol(&got, outer, &added, 1, &result, total, sizeof result, 0, cudaMemcpyDefault));
    run_once(outer);
    show("a clone as a child", b);
    printf("total %d\n", result);

    OK(cudaGraphRemoveDependencies(graph, &empty, &copy, nullptr, 1));
    OK(cudaGraphDestroyNode(empty));
    OK(cudaGraphAddDependencies(graph, &kernel, &copy, nullptr, 1));
    cudaEvent_t done;
    cudaGraphNode_t record;
    OK(cudaEventCreate(&done));
    OK(cudaGraphAddEventRecordNode(&record, graph, &copy, 1, done));
    run_once(graph);
    OK(cudaStreamWaitEvent(side, done));
    add<<<1, N, 0, side>>>(b, 1);
    OK(cudaStreamSynchronize(side));
    show("after an event node", b);
}

void with_memory() {
    cudaGraph_t graph;
    int *scratch, *kept;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    OK(cudaMallocAsync(&scratch, BYTES, stream));
    OK(cudaMallocAsync(&kept, BYTES, stream));
    OK(cudaMemsetAsync(scratch, 0, BYTES, stream));
    add<<<1, N, 0, stream>>>(scratch, 21);
    sum<<<1, N, 0, stream>>>(kept, scratch, scratch);
    OK(cudaFreeAsync(scratch, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    show_shape(graph);
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 2; i++) {
        OK(cudaGraphLaunch(exec, stream));
        show("the graph's memory", kept);
        OK(i ? cudaFree(kept) : cudaFreeAsync(kept, stream));
    }
    OK(cudaGraphExecDestroy(exec));
}

void with_conditions() {
    for (int value = 0; value < 3; value++) {
        cudaGraph_t graph;
        cudaGraphNode_t first, branch, loop;
        cudaGraphConditionalHandle taken, again;
        OK(cudaGraphCreate(&graph, 0));
        OK(cudaGraphConditionalHandleCreate(&taken, graph));
        OK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
        void *arguments[] = {&taken, &a};
        cudaKernelNodeParams launch = {(void *)choose, dim3(1), dim3(1), 0, arguments, nullptr};
        OK(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &launch));

        cudaGraphNodeParams either = {cudaGraphNodeTypeConditional};
        either.conditional = {taken, cudaGraphCondTypeIf, 2};
        OK(cudaGraphAddNode(&branch, graph, &first, nullptr, 1, &either));
        for (int i = 0; i < 2; i++) {
            cudaGraph_t body = either.conditional.phGraph_out[i];
            OK(cudaStreamBeginCaptureToGraph(side, body, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
            add<<<1, N, 0, side>>>(b, i == 0 ? 100 : 200);
            OK(cudaStreamEndCapture(side, nullptr));
        }
        cudaGraphNodeParams repeat = {cudaGraphNodeTypeConditional};
        repeat.conditional = {again, cudaGraphCondTypeWhile, 1};
        OK(cudaGraphAddNode(&loop, graph, &branch, nullptr, 1, &repeat));
        cudaGraph_t body = repeat.conditional.phGraph_out[0];
        OK(cudaStreamBeginCaptureToGraph(side, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
        add<<<1, N, 0, side>>>(b, 1);
        count_down<<<1, 1, 0, side>>>(again, a);
        OK(cudaStreamEndCapture(side, nullptr));

        OK(cudaMemsetAsync(b, 0, BYTES, stream));
        OK(cudaMemcpyAsync(a, &value, sizeof value, cudaMemcpyHostToDevice, stream));
        run_once(graph);
        show("if, then while", b);
    }
}

void show_pool(const char *when, cudaMemPool_t pool) {
    printf("%s:", when);
    for (cudaMemPoolAttr attribute : {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                      cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh}) {
        uint64_t bytes;
        OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
        printf(" %llu", (unsigned long long)bytes);
    }
    printf("\n");
}

void with_pools() {
    cudaMemPool_t standard, pool, current;
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    OK(cudaDeviceGetDefaultMemPool(&standard, 0));
    OK(cudaMemPoolCreate(&pool, &properties));
    int *first, *second;
    OK(cudaMallocFromPoolAsync(&first, 1000, pool, stream));
    show_pool("1000 bytes", pool);
    OK(cudaDeviceSetMemPool(0, pool));
    OK(cudaDeviceGetMemPool(&current, 0));
    OK(cudaMallocAsync(&second, 40 << 20, stream));
    show_pool("and 40 MiB", current);
    OK(cudaFreeAsync(second, stream));
    OK(cudaStreamSynchronize(stream));
    show_pool("freed", pool);

    uint64_t threshold = UINT64_MAX, zero = 0;
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaFreeAsync(first, stream));
    OK(cudaStreamSynchronize(stream));
    show_pool("kept", pool);
    OK(cudaMemPoolTrimTo(pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
    show_pool("trimmed", pool);
    int reuses;
    cudaMemAccessFlags access;
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses));
    OK(cudaMemPoolGetAccess(&access, pool, &properties.location));
    OK(cudaMemPoolDestroy(pool));
    OK(cudaDeviceGetMemPool(&current, 0));
    printf("reuses %d, access %d, back to the default %d\n", reuses, access, current == standard);
}

int main() {
    OK(cudaMalloc(&a, BYTES));
    OK(cudaMalloc(&b, BYTES));
    OK(cudaMalloc(&c, BYTES));
    OK(cudaMallocHost(&pinned, BYTES));
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    by_capture();
    by_nodes();
    with_memory();
    with_conditions();
    with_pools();
    OK(cudaGetLastError());
}
