// The runtime API in device code, with launches from a kernel.
//
// CUDA promises a kernel nothing about when its children start, and gives it no way to wait for them. So they may all
// start after it has ended, one at a time, in the order in which they were asked for. That order suits any streams and
// events, which therefore need do nothing.

#include "shared/launch_queue.cuh"

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;

enum cudaError {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorInvalidMemcpyDirection = 21,
    cudaErrorLaunchMaxDepthExceeded = 65,
    cudaErrorLaunchPendingCountExceeded = 69,
    cudaErrorLaunchOutOfResources = 701,
    cudaErrorLaunchFailure = 719,
    cudaErrorUnknown = 999,
};
typedef cudaError cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault,
};

constexpr unsigned cudaStreamDefault = 0;
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDefault = 0;
constexpr unsigned cudaEventDisableTiming = 2;

__device__ const cudaStream_t cudaStreamTailLaunch = (cudaStream_t)3;
__device__ const cudaStream_t cudaStreamFireAndForget = (cudaStream_t)4;

// The host sets this, and knows by it which kernels may make requests.
__constant__ __minicu_queue *__minicu_launch_queue;

// ---- Errors ----

// The thread's entry in the table, or null. If it has none, `is_needed` makes one.
__device__ unsigned long long *__minicu_error_entry(bool is_needed) {
    __minicu_queue *queue = __minicu_launch_queue;
    unsigned long long failed_threads = atomicAdd(&queue->failed_threads, 0ull);
    if (failed_threads == 0 && !is_needed)
        return nullptr;
    unsigned long long block = ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned long long key = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x + 1;
    bool is_full = failed_threads >= __minicu_error_slots / 2;

    unsigned long long slot = key * 0x9e3779b97f4a7c15 >> 48; // Fibonacci hashing
    for (unsigned tries = 0; tries < __minicu_error_slots; tries++, slot++) {
        unsigned long long *entry = &queue->errors[slot % __minicu_error_slots];
        unsigned long long fresh = is_needed && !is_full ? key << __minicu_error_bits : 0;
        unsigned long long found = atomicCAS(entry, 0ull, fresh);
        if (found >> __minicu_error_bits == key)
            return entry;
        if (found == 0 && fresh != 0) {
            atomicAdd(&queue->failed_threads, 1ull);
            return entry;
        }
        if (found == 0)
            break;
    }
    if (is_full && !is_needed) // the answer may have been lost, so the host must stop the program
        atomicAdd(&queue->used, (unsigned long long)__minicu_queue_bytes + 1);
    return nullptr;
}

__device__ cudaError_t __minicu_error_in(unsigned long long *entry) {
    return entry ? cudaError_t(atomicAdd(entry, 0ull) % (1 << __minicu_error_bits)) : cudaSuccess;
}

__device__ cudaError_t __minicu_exchange_error(unsigned long long *entry, cudaError_t error) {
    cudaError_t earlier = __minicu_error_in(entry);
    if (entry)
        atomicXor(entry, (unsigned long long)(earlier ^ error));
    return earlier;
}

__device__ cudaError_t __minicu_fail(cudaError_t error) {
    __minicu_exchange_error(__minicu_error_entry(true), error);
    return error;
}

__device__ cudaError_t cudaPeekAtLastError() {
    return __minicu_error_in(__minicu_error_entry(false));
}

__device__ cudaError_t cudaGetLastError() {
    return __minicu_exchange_error(__minicu_error_entry(false), cudaSuccess);
}

__device__ const char *cudaGetErrorName(cudaError_t error) {
    switch (error) {
    case cudaSuccess: return "cudaSuccess";
    case cudaErrorInvalidValue: return "cudaErrorInvalidValue";
    case cudaErrorMemoryAllocation: return "cudaErrorMemoryAllocation";
    case cudaErrorInvalidConfiguration: return "cudaErrorInvalidConfiguration";
    case cudaErrorInvalidMemcpyDirection: return "cudaErrorInvalidMemcpyDirection";
    case cudaErrorLaunchMaxDepthExceeded: return "cudaErrorLaunchMaxDepthExceeded";
    case cudaErrorLaunchPendingCountExceeded: return "cudaErrorLaunchPendingCountExceeded";
    case cudaErrorLaunchOutOfResources: return "cudaErrorLaunchOutOfResources";
    case cudaErrorLaunchFailure: return "cudaErrorLaunchFailure";
    case cudaErrorUnknown: return "cudaErrorUnknown";
    }
    return "unrecognized error code";
}

__device__ const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaSuccess: return "no error";
    case cudaErrorInvalidValue: return "invalid argument";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    case cudaErrorLaunchMaxDepthExceeded: return "launch would exceed maximum depth of nested launches";
    case cudaErrorLaunchPendingCountExceeded:
        return "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount";
    case cudaErrorLaunchOutOfResources: return "too many resources requested for launch";
    case cudaErrorLaunchFailure: return "unspecified launch failure";
    case cudaErrorUnknown: return "unknown error";
    }
    return "unrecognized error code";
}

// ---- Launches ----

__device__ constexpr size_t __minicu_padded(size_t size) {
    return (size + __minicu_request_alignment - 1) / __minicu_request_alignment * __minicu_request_alignment;
}

// `k<<<g, b>>>(x)` becomes `__minicu_chevrons(g, b).launch("k", x)`.
struct __minicu_chevrons {
    __minicu_request request;

    __device__ __minicu_chevrons(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr)
        : request{0, stream == cudaStreamTailLaunch, stream ? 0 : stream_of_block(), {grid.x, grid.y, grid.z},
                  {block.x, block.y, block.z}, shared_bytes} {}

    static __device__ unsigned stream_of_block() {
        return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x + 1;
    }

    // The limits of every device. The host checks those of the kernel itself.
    __device__ bool is_possible() const {
        const unsigned *grid = request.grid;
        const unsigned *block = request.block;
        bool is_grid = grid[0] - 1 < 0x7fffffff && grid[1] - 1 < 65535 && grid[2] - 1 < 65535;
        bool has_sides = block[0] - 1 < 1024 && block[1] - 1 < 1024 && block[2] - 1 < 64;
        return is_grid && has_sides && block[0] * block[1] * block[2] <= 1024 && request.shared_bytes <= 227 * 1024;
    }

    template <class T> static __device__ void append(unsigned char *&at, const T &value) {
        constexpr size_t alignment = alignof(T) < __minicu_request_alignment ? alignof(T) : __minicu_request_alignment;
        struct Bytes { // to copy a T with none of its constructors
            alignas(alignment) unsigned char all[sizeof(T)];
        };
        *(Bytes *)at = reinterpret_cast<const Bytes &>(value);
        at += __minicu_padded(sizeof(T));
    }

    template <class... Parts> __device__ void launch(const Parts &...parts) {
        if (!is_possible()) {
            __minicu_fail(cudaErrorInvalidConfiguration);
            return;
        }
        __minicu_queue *queue = __minicu_launch_queue;
        request.size = (__minicu_padded(sizeof request) + ... + __minicu_padded(sizeof(Parts)));
        unsigned long long offset = atomicAdd(&queue->used, (unsigned long long)request.size);
        if (offset + request.size > __minicu_queue_bytes)
            return; // the host will see that from `used`
        *(__minicu_request *)&queue->requests[offset] = request;
        unsigned char *at = &queue->requests[offset + __minicu_padded(sizeof request)];
        (append(at, parts), ...);
    }
};

// Copies and fills are launches too, since the host cannot reach the heap.
template <class Byte> __global__ void __minicu_copy(Byte *to, const Byte *from, size_t bytes) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes; i += gridDim.x * blockDim.x)
        to[i] = from[i];
}

template <class Byte> __global__ void __minicu_fill(Byte *to, Byte value, size_t bytes) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes; i += gridDim.x * blockDim.x)
        to[i] = value;
}

__device__ unsigned __minicu_blocks_for(size_t bytes) {
    return bytes < (1 << 20) ? unsigned(bytes / 1024 + 1) : 1024;
}

__device__ cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                       cudaStream_t stream = nullptr) {
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return __minicu_fail(cudaErrorInvalidMemcpyDirection);
    __minicu_copy<<<__minicu_blocks_for(bytes), 256, 0, stream>>>((char *)to, (const char *)from, bytes);
    return cudaSuccess;
}

__device__ cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream = nullptr) {
    __minicu_fill<<<__minicu_blocks_for(bytes), 256, 0, stream>>>((char *)to, (char)value, bytes);
    return cudaSuccess;
}

// ---- Streams and events ----

__device__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    if (flags != cudaStreamNonBlocking)
        return __minicu_fail(cudaErrorInvalidValue);
    *stream = (cudaStream_t)size_t(256);
    return cudaSuccess;
}

__device__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    if (flags != cudaEventDisableTiming)
        return __minicu_fail(cudaErrorInvalidValue);
    *event = (cudaEvent_t)size_t(256);
    return cudaSuccess;
}

__device__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr) {
    return cudaSuccess;
}

__device__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
    return cudaSuccess;
}

__device__ cudaError_t cudaStreamDestroy(cudaStream_t) {
    return cudaSuccess;
}

__device__ cudaError_t cudaEventDestroy(cudaEvent_t) {
    return cudaSuccess;
}

// ---- Memory, which is the heap's ----

template <class T> __device__ cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    *pointer = (T *)malloc(bytes);
    return *pointer || bytes == 0 ? cudaSuccess : __minicu_fail(cudaErrorMemoryAllocation);
}

__device__ cudaError_t cudaFree(void *pointer) {
    free(pointer);
    return cudaSuccess;
}

// ---- Graphs: see toolkit/cudart/graph/condition.c ----

typedef unsigned long long cudaGraphConditionalHandle;

__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
    atomicExch((unsigned *)handle, value);
}
