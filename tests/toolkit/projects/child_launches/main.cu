// Kernels that launch kernels.
#include <cstdio>

__global__ void negate(int *x);
__device__ void launch_their_mark(int *x);
static __global__ void mark(int *x) { *x = 1; }

__global__ void quicksort(int *x, int left, int right) {
    int i = left, j = right, pivot = x[(left + right) / 2];
    while (i <= j) {
        while (x[i] < pivot)
            i++;
        while (x[j] > pivot)
            j--;
        if (i <= j) {
            int swapped = x[i];
            x[i++] = x[j];
            x[j--] = swapped;
        }
    }
    if (i < right)
        quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(x, i, right);
    cudaStream_t stream;
    if (left < j && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess) {
        quicksort<<<1, 1, 0, stream>>>(x, left, j);
        cudaStreamDestroy(stream);
    }
}

// A tail launch waits for all the others, and a launch for the children of the one before it.
__global__ void append(int *x, int digit) { *x = 10 * *x + digit; }
__global__ void append_two(int *x, int digit) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(x, digit + 1);
    append<<<1, 1>>>(x, digit);
}
__global__ void in_order(int *x) {
    append_two<<<1, 1, 0, cudaStreamTailLaunch>>>(x, 5);
    append_two<<<1, 1>>>(x, 1);
    append_two<<<1, 1>>>(x, 3);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(x, 7);
}
__global__ void count_to(int *x, int end) {
    if (++*x < end)
        count_to<<<1, 1, 0, cudaStreamTailLaunch>>>(x, end);
}

struct Mixed {
    char small;
    double large;
};
template <class T, int Scale> __global__ void weigh(T *out, char c, Mixed mixed, float f, short last = 3) {
    extern __shared__ int shared[];
    int thread = threadIdx.x + blockDim.x * threadIdx.y;
    shared[thread] = Scale * (c + mixed.small + mixed.large + f + last);
    __syncthreads();
    atomicAdd(out, shared[3 - thread]);
}
template <int Scale> __device__ void launch_weigh(int *out) {
    weigh<int, Scale><<<dim3(1, 2), dim3(2, 2), 4 * sizeof(int)>>>(out, 1, {2, 4.0}, threadIdx.x);
}
__global__ void from_each_thread(int *x) { launch_weigh<10>(&x[blockIdx.x * blockDim.x + threadIdx.x]); }

__global__ void release(int *block) { cudaFree(block); }
__global__ void with_memory(int *x) {
    int *block;
    cudaMalloc((void **)&block, 4 * sizeof(int));
    for (int i = 0; i < 4; i++)
        block[i] = i + 1;
    cudaStream_t first, second;
    cudaEvent_t negated;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&negated, cudaEventDisableTiming);
    negate<<<1, 4, 0, first>>>(block);
    cudaEventRecord(negated, first);
    cudaStreamWaitEvent(second, negated, 0);
    cudaMemcpyAsync(x, block, 4 * sizeof(int), cudaMemcpyDeviceToDevice, second);
    x[4] = 0x01010101;
    cudaMemsetAsync(&x[4], 0, 2, second);
    mark<<<1, 1>>>(&x[5]);
    launch_their_mark(&x[6]);
    release<<<1, 1, 0, cudaStreamTailLaunch>>>(block);
}

__global__ void nothing() {}
__global__ void with_errors(int *x) {
    int thread = threadIdx.x;
    nothing<<<thread == 1 ? 0 : 1, thread == 2 ? 2000 : 1, thread == 3 ? 1 << 20 : 0>>>();
    cudaError_t error = cudaPeekAtLastError();
    x[thread] = cudaGetLastError();
    x[4 + thread] = cudaGetLastError() + (error != x[thread]);
    if (thread == 2)
        printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
}

const int N = 8;
int *x;

void show(const char *what) {
    cudaError_t error = cudaDeviceSynchronize();
    printf("%s (%s):", what, cudaGetErrorName(error));
    for (int i = 0; i < N; i++) {
        printf(" %d", x[i]);
        x[i] = 0;
    }
    printf("\n");
}

int main() {
    cudaMallocManaged(&x, N * sizeof(int));
    for (int i = 0; i < N; i++)
        x[i] = i * 5 % N;
    quicksort<<<1, 1>>>(x, 0, N - 1);
    show("sorted");
    in_order<<<1, 1>>>(x);
    append<<<1, 1>>>(x, 8);
    count_to<<<1, 1>>>(&x[1], 100);
    show("in order");
    from_each_thread<<<2, 4>>>(x);
    show("arguments");
    with_memory<<<1, 1>>>(x);
    show("memory");
    with_errors<<<1, 4>>>(x);
    show("errors");

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    from_each_thread<<<1, 4, 0, stream>>>(x);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, stream);
    cudaGraphLaunch(exec, stream);
    show("in a graph");
}
