// Microbenchmarks for the time model: each line that this prints is behind a parameter in simulator/timing/gpus.c, or a
// rule beside it. memories.cu measures the latencies of the memories.
//
//     nvcc -arch=native tests/bench/calibrate.cu -o calibrate && ./calibrate [arithmetic|memories|atomics|host]
#include <algorithm>
#include <chrono>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const int BLOCK = 256, STEPS = 512;
const size_t MIB = 1 << 20;

static int sms;
static double cycles_per_us;
static unsigned *buffer, *sink;

__device__ unsigned scramble(unsigned x) {
    x *= 0x9e3779b1;
    x ^= x >> 15;
    x *= 0x85ebca6b;
    return x ^ x >> 13;
}

__global__ void spin(long long cycles) {
    for (long long end = clock64() + cycles; clock64() < end;)
        continue;
}

// The time of one piece of work among several in a row. The spin keeps the GPU busy while the host queues them.
template <class Work> double microseconds(Work work, int times = 4) {
    static cudaEvent_t start, end;
    if (!start) {
        cudaEventCreate(&start);
        cudaEventCreate(&end);
    }
    float best = 1e9;
    for (int round = 0; round < 2; round++) {
        spin<<<1, 1>>>(20000 * (times + 4));
        work();
        cudaEventRecord(start);
        for (int i = 0; i < times; i++)
            work();
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        float ms;
        cudaEventElapsedTime(&ms, start, end);
        best = std::min(best, ms);
    }
    return best * 1000 / times;
}

static double launch_us;

// An SM's cycles for each step of each of its warps.
template <class Work> double cycles_per_step(Work work, int warps_per_sm = 64, int steps = STEPS) {
    return (microseconds(work) - launch_us) * cycles_per_us / warps_per_sm / steps;
}

// ---- Arithmetic ----

enum Operation { FP32, LOGIC, IMAD, FP64, HALF2, SPECIAL, CONVERT, SHUFFLE, BARRIER, FENCE };

template <Operation O> __device__ void operate(float &f, unsigned &u, double &d, unsigned k) {
    if (O == FP32)
        f = f * f + 1.5f;
    if (O == LOGIC)
        u = __funnelshift_l(u, u, k);
    if (O == IMAD)
        u = u * u + k;
    if (O == FP64)
        d = d * d + 1.5;
    if (O == HALF2)
        asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(u) : "r"(k));
    if (O == SPECIAL)
        asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(f));
    if (O == CONVERT)
        asm volatile("cvt.rzi.s32.f32 %0, %1;" : "=r"(u) : "f"(__uint_as_float(u)));
    if (O == SHUFFLE)
        u = __shfl_xor_sync(~0u, u, k);
    if (O == BARRIER)
        __syncthreads();
    if (O == FENCE)
        __threadfence();
}

template <Operation O> __global__ void chain(unsigned *out, unsigned k, int steps) {
    float f = threadIdx.x;
    unsigned u = threadIdx.x;
    double d = threadIdx.x;
#pragma unroll 64
    for (int i = 0; i < steps; i++)
        operate<O>(f, u, d, k);
    if (f + u + d == 0.25)
        *out = 1;
}

template <Operation O> void measure_operation(const char *name, int steps = 4096) {
    double rate = cycles_per_step([=] { chain<O><<<sms * 8, BLOCK>>>(sink, 1, steps); }, 64, steps);
    double latency = cycles_per_step([=] { chain<O><<<sms, 32>>>(sink, 1, steps); }, 1, steps);
    printf("%s: %.2f cycles a warp, latency %.1f\n", name, rate, latency);
}

__global__ void loop(unsigned *out, int steps) {
    unsigned u = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < steps; i++)
        u = u * u + 1;
    *out = u;
}

enum Matrices { HALVES, TF32, BYTES, DOUBLES, LOAD_FOUR };

template <Matrices M> __global__ void multiply(unsigned *out, unsigned k, int steps) {
    __shared__ uint4 rows[32];
    unsigned c[4] = {}, row = __cvta_generic_to_shared(&rows[threadIdx.x % 32]);
    double d[2] = {};
    rows[threadIdx.x % 32] = {};
#define SUMS "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
#define MMA(form) asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};" : SUMS : "r"(k))
#pragma unroll 16
    for (int i = 0; i < steps; i++) {
        if (M == HALVES)
            MMA("m16n8k16.row.col.f32.f16.f16.f32");
        if (M == TF32)
            MMA("m16n8k8.row.col.f32.tf32.tf32.f32");
        if (M == BYTES)
            MMA("m16n8k32.row.col.s32.s8.s8.s32");
        if (M == DOUBLES)
            asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
                         : "+d"(d[0]), "+d"(d[1])
                         : "d"((double)k));
        if (M == LOAD_FOUR)
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : SUMS : "r"(row + c[0]));
    }
    if (c[0] + c[1] + c[2] + c[3] + d[0] + d[1] == 12345)
        *out = 1;
}

template <Matrices M> void measure_matrices(const char *name, int steps = 1024) {
    double rate = cycles_per_step([=] { multiply<M><<<sms * 4, BLOCK>>>(sink, 1, steps); }, 32, steps);
    double latency = cycles_per_step([=] { multiply<M><<<sms, 32>>>(sink, 1, steps); }, 1, steps);
    printf("%s: %.2f cycles a warp, latency %.1f\n", name, rate, latency);
}

static void measure_arithmetic() {
    measure_operation<FP32>("fp32");
    measure_operation<LOGIC>("integer logic");
    measure_operation<IMAD>("integer multiply");
    measure_operation<FP64>("fp64");
    measure_operation<HALF2>("a pair of halves");
    measure_matrices<HALVES>("16x8x16 product of halves");
    measure_matrices<TF32>("16x8x8 product of tf32");
    measure_matrices<BYTES>("16x8x32 product of bytes");
    measure_matrices<DOUBLES>("8x8x4 product of doubles");
    measure_matrices<LOAD_FOUR>("ldmatrix of four");
    measure_operation<SPECIAL>("special function");
    measure_operation<CONVERT>("conversion");
    measure_operation<SHUFFLE>("shuffle");
    measure_operation<BARRIER>("barrier");
    measure_operation<FENCE>("fence", 64);
    for (int threads : {128, 256, 1024})
        printf("barrier of %d threads: latency %.1f\n", threads,
               cycles_per_step([=] { chain<BARRIER><<<sms, threads>>>(sink, 1, 4096); }, 1, 4096));
    printf("a turn of a loop: latency %.1f\n", cycles_per_step([] { loop<<<sms, 32>>>(sink, 4096); }, 1, 4096));
}

// ---- One SM's memories ----

__constant__ unsigned constants[1024];
enum Access { LOAD, LOAD_WIDE, STORE, CONSTANT, TEXTURE };

// Lanes are `stride` words apart. `shift` is 0, which the compiler cannot know.
template <Access A>
__global__ void strided(unsigned *data, cudaTextureObject_t texture, unsigned stride, unsigned shift, unsigned *out) {
    unsigned sum = 0, at = threadIdx.x % 32 * stride;
    if (A == STORE)
        at += (blockIdx.x * BLOCK + threadIdx.x) / 32 % 1024 * 32 * stride;
#pragma unroll 8
    for (int i = 0; i < STEPS; i++, at += shift) {
        if (A == LOAD)
            sum += data[at];
        if (A == LOAD_WIDE) {
            uint4 v = *(uint4 *)&data[at];
            sum += v.x ^ v.y ^ v.z ^ v.w;
        }
        if (A == STORE)
            data[at] = i;
        if (A == CONSTANT)
            sum += constants[at];
        if (A == TEXTURE)
            sum += tex1Dfetch<unsigned>(texture, at);
    }
    if (sum == 1)
        *out = sum;
}

template <Access A> void measure_strides(const char *name, std::initializer_list<unsigned> strides, int blocks = 0) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {buffer, cudaCreateChannelDesc<unsigned>(), MIB};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    printf("%s, cycles by stride:", name);
    for (unsigned stride : strides)
        printf(" %u: %.2f", stride, cycles_per_step([=] {
                   strided<A><<<blocks ? blocks : sms * 8, BLOCK>>>(buffer, texture, stride, 0, sink);
               }, blocks ? 8 : 64));
    puts("");
}

// ---- L2 and DRAM ----

// Each thread takes every so many elements, of which only one in `gap` is used.
template <class T, bool READS, bool WRITES> __global__ void sweep(T *data, size_t count, int gap, unsigned *out) {
    unsigned sum = 0;
    size_t step = (size_t)gridDim.x * blockDim.x;
#pragma unroll 4
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
        T v = {};
        if (READS)
            v = __ldcg(&data[i * gap]);
        for (unsigned word = 0; word < sizeof v / 4; word++)
            sum += ((unsigned *)&v)[word];
        if (WRITES)
            data[i * gap + (READS ? count * gap : 0)] = v;
    }
    if (sum == 1)
        *out = sum;
}

template <class T, bool READS, bool WRITES> double sweep_us(size_t bytes, int gap = 1, int blocks = sms * 8) {
    size_t count = bytes / sizeof(T) / gap;
    return microseconds([=] { sweep<T, READS, WRITES><<<blocks, BLOCK>>>((T *)buffer, count, gap, sink); }) - launch_us;
}

// Groups of `together` lanes read neighbouring words, at random places.
template <bool WRITES> __global__ void at_random(unsigned *data, unsigned mask, unsigned together, unsigned *out) {
    unsigned thread = blockIdx.x * BLOCK + threadIdx.x, sum = 0;
#pragma unroll 8
    for (int i = 0; i < 64; i++) {
        unsigned at = (scramble(thread / together * 64 + i) * together + thread % together) & mask;
        if (WRITES)
            data[at] = i;
        else
            sum += __ldcg(&data[at]);
    }
    if (sum == 1)
        *out = sum;
}

template <bool WRITES> void measure_random(size_t mib, int blocks) {
    printf("random %s in %zu MiB by %d blocks, groups a nanosecond by lanes together:", WRITES ? "writes" : "reads",
           mib, blocks);
    for (unsigned together : {1, 8, 16, 32}) {
        double us = microseconds([=] { at_random<WRITES><<<blocks, BLOCK>>>(buffer, mib * MIB / 4 - 1, together, sink); });
        printf(" %u: %.2f", together, blocks * BLOCK * 64.0 / together / (us - launch_us) / 1000);
    }
    puts("");
}

static void measure_memory() {
    for (size_t mib : {8, 16, 20, 24, 28, 32, 36, 40, 48, 56, 64, 80, 128, 512})
        printf("%zu MiB, GB/s: read %.0f, write %.0f, copy %.0f\n", mib,
               mib * MIB / sweep_us<uint4, true, false>(mib * MIB) / 1000,
               mib * MIB / sweep_us<uint4, false, true>(mib * MIB) / 1000,
               mib * MIB / sweep_us<uint4, true, true>(mib * MIB / 2) / 1000);
    for (int gap : {2, 8, 16, 32, 64})
        printf("one word in %d of 512 MiB, words a nanosecond: read %.1f, write %.1f\n", gap,
               128.0 * MIB / gap / sweep_us<unsigned, true, false>(512 * MIB, gap) / 1000,
               128.0 * MIB / gap / sweep_us<unsigned, false, true>(512 * MIB, gap) / 1000);
    for (size_t mib : {4, 512})
        for (int blocks : {sms * 8, 8}) {
            measure_random<false>(mib, blocks);
            measure_random<true>(mib, blocks);
        }
}

// ---- Atomics ----

enum Spread { ONE_A_WARP, IN_A_ROW, AT_RANDOM };

template <class T, bool IS_SHARED> __global__ void add(T *global, unsigned bins, Spread spread, T amount, int steps) {
    __shared__ T shared[4096];
    T *counts = IS_SHARED ? shared : global;
    unsigned thread = blockIdx.x * BLOCK + threadIdx.x;
    if (spread == ONE_A_WARP && threadIdx.x % 32)
        return;
    for (int i = 0; i < steps; i++) {
        unsigned at = spread == IN_A_ROW ? thread + 32 * i : scramble(thread * steps + i);
        atomicAdd(&counts[at & (bins - 1)], amount == 0 ? 1 : amount);
    }
    if (IS_SHARED && shared[threadIdx.x] == 12345)
        *global = 1;
}

__global__ void count_in_shared(unsigned *out, unsigned bins, Spread spread) {
    __shared__ unsigned counts[4096];
    for (int i = 0; i < 128; i++)
        atomicAdd(&counts[(spread == IN_A_ROW ? threadIdx.x + 32 * i : scramble(threadIdx.x * 128 + i)) & (bins - 1)], 1);
    if (counts[threadIdx.x] == 12345)
        *out = 1;
}

template <class T> void measure_atomics(const char *type) {
    const char *names[] = {"one lane a warp", "lanes in a row", "lanes at random"};
    for (Spread spread : {ONE_A_WARP, IN_A_ROW, AT_RANDOM}) {
        printf("global %s atomics, %s, cycles a request by bins:", type, names[spread]);
        for (unsigned bins : {1, 2, 8, 32, 64, 256, 1024, 4096, 65536, 1 << 20}) {
            double us = microseconds([=] { add<T, false><<<sms * 8, BLOCK>>>((T *)buffer, bins, spread, 2, 8); }, 2);
            printf(" %u: %.3f", bins, (us - launch_us) * cycles_per_us / (sms * 64 * 8));
        }
        printf("\nshared %s atomics, %s, an SM's cycles a request by bins:", type, names[spread]);
        for (unsigned bins : {1, 2, 8, 32, 256, 4096})
            printf(" %u: %.2f", bins, cycles_per_step([=] {
                       add<T, true><<<sms * 4, BLOCK>>>((T *)buffer, bins, spread, 2, 128);
                   }, 32, 128));
        puts("");
    }
}

static void measure_shared_counting() {
    for (Spread spread : {IN_A_ROW, AT_RANDOM}) {
        printf("shared increments, lanes %s, an SM's cycles a request by bins:", spread == IN_A_ROW ? "in a row" : "at random");
        for (unsigned bins : {1, 2, 8, 32, 256, 4096})
            printf(" %u: %.2f", bins, cycles_per_step([=] { count_in_shared<<<sms * 8, BLOCK>>>(sink, bins, spread); }, 64, 128));
        puts("");
    }
}

// ---- Launches and copies ----

__global__ void nothing() {}

template <class Work> double host_microseconds(Work work, int times) {
    work();
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < times; i++)
        work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / times;
}

template <class Work> double between_events(Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float times[9];
    for (float &ms : times) {
        cudaDeviceSynchronize();
        cudaEventRecord(start);
        work();
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&ms, start, end);
    }
    std::sort(times, times + 9);
    return times[4] * 1000;
}

static void measure_launches() {
    printf("an empty launch among others: %.2f us\n", launch_us);
    printf("between two events, us: nothing %.2f, an empty launch %.2f, ten %.2f\n", between_events([] {}),
           between_events([] { nothing<<<1, 1>>>(); }), between_events([] {
               for (int i = 0; i < 10; i++)
                   nothing<<<1, 1>>>();
           }));
    printf("the host's time, us: a launch %.2f, a launch and a wait %.2f\n",
           host_microseconds([] { nothing<<<1, 1>>>(); }, 200), host_microseconds([] {
               nothing<<<1, 1>>>();
               cudaDeviceSynchronize();
           }, 200));
    for (size_t size : {(size_t)256, 4 * MIB, 256 * MIB})
        printf("allocating and freeing %zu bytes: %.1f us\n", size, host_microseconds([=] {
                   void *memory;
                   cudaMalloc(&memory, size);
                   cudaFree(memory);
               }, 20));
    printf("starting a block, an SM's cycles by threads:");
    for (int threads : {32, 64, 128, 256, 512, 1024})
        printf(" %d: %.1f", threads, cycles_per_step([=] { nothing<<<sms * 512, threads>>>(); }, 1, 512));
    puts("");
}

static void measure_copies() {
    char *pinned, *pageable = (char *)malloc(64 * MIB);
    cudaMallocHost(&pinned, 64 * MIB);
    memset(pageable, 1, 64 * MIB);
    for (size_t size : {(size_t)4, (size_t)65536, MIB, 8 * MIB, 64 * MIB}) {
        auto copy = [=](void *to, void *from) { return between_events([=] { cudaMemcpy(to, from, size, cudaMemcpyDefault); }); };
        printf("%zu bytes, us: pinned in %.1f, out %.1f; pageable in %.1f, out %.1f; within %.1f; fill %.1f\n", size,
               copy(buffer, pinned), copy(pinned, buffer), copy(buffer, pageable), copy(pageable, buffer),
               copy(buffer, buffer + 32 * MIB), between_events([=] { cudaMemset(buffer, 0, size); }));
    }
    printf("a kernel's reads of the host's memory: %.1f GB/s\n", 16 * MIB / 1000.0 / microseconds([=] {
               sweep<uint4, true, false><<<sms * 8, BLOCK>>>((uint4 *)pinned, MIB, 1, sink);
           }));
}

// Managed memory moves page by page when a kernel first touches it, unless it has been prefetched.
static void measure_migration() {
    for (size_t size : {MIB, 8 * MIB, 64 * MIB}) {
        char *managed;
        cudaMallocManaged(&managed, size);
        double least = 1e9;
        for (int round = 0; round < 3; round++) {
            memset(managed, round, size);
            auto start = std::chrono::steady_clock::now();
            sweep<unsigned, true, false><<<size / 4 / BLOCK, BLOCK>>>((unsigned *)managed, size / 4, 1, sink);
            cudaDeviceSynchronize();
            least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
        printf("%zu bytes of managed memory, from the host on demand: %.1f us\n", size, least * 1e6);
        cudaFree(managed);
    }
}

int main(int argc, char **argv) {
    cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, 0) != cudaSuccess)
        return fputs("calibrate: there is no GPU\n", stderr), 2;
    sms = device.multiProcessorCount;
    cudaMalloc(&buffer, 1024 * MIB);
    cudaMalloc(&sink, 4);
    cudaMemset(buffer, 0, 1024 * MIB);
    cycles_per_us = 2e7 / microseconds([] { spin<<<1, 1>>>(20000000); });
    launch_us = microseconds([] { nothing<<<1, 1>>>(); }, 64);
    printf("%s: %d SMs at %.0f MHz, %d MiB of L2\n", device.name, sms, cycles_per_us, device.l2CacheSize >> 20);

    auto is_wanted = [=](const char *part) { return argc < 2 || strcmp(argv[1], part) == 0; };
    if (is_wanted("arithmetic"))
        measure_arithmetic();
    if (is_wanted("memories")) {
        measure_strides<LOAD>("loads from L1", {0, 1, 2, 3, 4, 8, 9, 16, 17, 32, 33, 65, 129, 257, 1024, 1025});
        measure_strides<LOAD_WIDE>("16-byte loads from L1", {0, 4, 8, 32, 36});
        measure_strides<STORE>("stores to L2", {1, 2, 4, 8, 16, 32, 33});
        measure_strides<STORE>("stores to L2 by 8 SMs", {1, 2, 4, 8, 16, 32, 33}, 8);
        measure_strides<CONSTANT>("constant loads", {0, 1, 8});
        measure_strides<TEXTURE>("texture fetches", {0, 1, 8, 33});
        measure_memory();
    }
    if (is_wanted("atomics")) {
        measure_atomics<unsigned>("integer");
        measure_atomics<float>("float");
        measure_shared_counting();
    }
    if (is_wanted("host")) {
        measure_launches();
        measure_copies();
        measure_migration();
    }
    return cudaDeviceSynchronize();
}
