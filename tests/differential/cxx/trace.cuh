// What every generated C++ kernel starts with. A thread's result is a hash of all that it has noted, in order.
#define DEV __device__
typedef unsigned U;

__device__ unsigned long long traces[128];

__device__ __noinline__ U note(U event, U value) {
    U thread = blockIdx.x * blockDim.x + threadIdx.x;
    traces[thread] = (traces[thread] * 1000003 + event) * 998244353 + value;
#ifdef SHOW_TRACE
    printf("thread %u: event %u, value %u\n", thread, event, value);
#endif
    return value;
}

#define KERNEL(name)                                                                                                   \
    extern "C" __global__ void name(const U *in, unsigned long long *out) {                                            \
        U thread = blockIdx.x * blockDim.x + threadIdx.x;                                                              \
        traces[thread] = 1;                                                                                            \
        body(in[thread], in[thread + 128]);                                                                            \
        out[thread] = traces[thread];                                                                                  \
    }
