// cuda::atomic, atomic_ref, barrier and pipeline, with their copies.
// nvcc: -arch=sm_80
#include "table.h"

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
#include <new>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

// ---- Atomics ----

struct Totals {
    cuda::atomic<int> sum, least;
    cuda::atomic<unsigned long long, cuda::thread_scope_device> bits;
    cuda::atomic<float, cuda::thread_scope_device> quarters;
    cuda::std::atomic<short> small;
    cuda::atomic<int *> place;
    cuda::atomic<bool> is_ready;
    long greatest;
    double product;
    int message, received;
};

__host__ __device__ void contribute(Totals *t, int i) {
    t->sum += i;
    t->sum--;
    t->least.fetch_min(40 - i, cuda::memory_order_relaxed);
    t->bits.fetch_xor(1ull << i % 61, cuda::std::memory_order_acq_rel);
    t->quarters.fetch_add(0.25f);
    t->small.fetch_sub(3);
    t->place.fetch_add(2);
    cuda::atomic_ref<long, cuda::thread_scope_device>(t->greatest).fetch_max(i * -0x100000000l + 7);
    cuda::atomic_ref<double> product(t->product);
    double old = product.load();
    while (!product.compare_exchange_weak(old, old * (i % 8 ? 1 : -2))) {
    }
}

__global__ void contribute_all(Totals *t) {
    contribute(t, blockIdx.x * blockDim.x + threadIdx.x);
    if (threadIdx.x == 0 && blockIdx.x == 1) {
        t->message = 42;
        t->is_ready.store(true, cuda::memory_order_release);
        t->is_ready.notify_all();
    } else if (threadIdx.x == 0) {
        t->is_ready.wait(false, cuda::memory_order_acquire);
        t->received = t->message;
    }
}

void atomics() {
    Totals *t;
    cudaMallocManaged(&t, sizeof *t);
    cudaMemset(t, 0, sizeof *t);
    require_success();
    t->product = 1;
    t->greatest = -99;
    contribute_all<<<2, 40>>>(t);
    require_success();
    contribute(t, 200);
    printf("%d %d %llx %g %d %zu %ld %g %d\n", t->sum.load(), (int)t->least, t->bits.exchange(0), t->quarters.load(),
           t->small.load(), (size_t)t->place.load(), t->greatest, t->product, t->received);
    printf("%zu %zu %zu\n", sizeof t->sum, sizeof t->small, sizeof t->is_ready);
}

// ---- Barriers ----

__device__ __align__(16) int source[1024];

__global__ void fill_source() { source[threadIdx.x] = threadIdx.x * 7 % 1000; }

// From sm_80 on, the hardware has a barrier for a block, and none for a device.
template <class Barrier> __global__ void barriers(Row *rows) {
    __shared__ Barrier barrier;
    __shared__ __align__(16) int room[128];
    auto block = cg::this_thread_block();
    int rank = block.thread_rank();
    if (rank == 0)
        init(&barrier, block.size());
    block.sync();

    room[rank] = rank * rank;
    typename Barrier::arrival_token token = barrier.arrive();
    barrier.wait(std::move(token));
    NOTE(room[63 - rank]);
    block.sync();
    if (rank < 16)
        barrier.wait(barrier.arrive(4));
    block.sync();

    cuda::memcpy_async(block, room, source + 3, 128 * sizeof(int), barrier);
    barrier.arrive_and_wait();
    NOTE(room[127 - rank]);
    barrier.arrive_and_wait();

    cuda::memcpy_async(room + rank, source + 2 * rank, cuda::aligned_size_t<4>(sizeof(int)), barrier);
    barrier.arrive_and_wait();
    NOTE(room[rank ^ 33]);
    if (rank >= 40) {
        barrier.arrive_and_drop();
        return;
    }
    for (int round = 0; round < 2; round++) {
        barrier.arrive_and_wait();
        room[rank] += round + 1;
        barrier.arrive_and_wait();
        NOTE(room[39 - rank]);
    }
}

__global__ void completion(Row *rows) {
    __shared__ int room[64], total;
    auto add_up = [&] {
        for (int value : room)
            total += value;
    };
    typedef cuda::barrier<cuda::thread_scope_block, decltype(add_up)> Barrier;
    __shared__ __align__(8) char storage[sizeof(Barrier)];
    Barrier *barrier = (Barrier *)storage;
    if (threadIdx.x == 0) {
        total = 0;
        new (barrier) Barrier{64, add_up};
    }
    __syncthreads();
    for (int round = 1; round < 3; round++) {
        room[threadIdx.x] = threadIdx.x * round;
        barrier->arrive_and_wait();
        NOTE(total);
    }
}

__device__ cuda::std::atomic_flag lock;

__global__ void primitives(Row *rows) {
    __shared__ __mbarrier_t barrier;
    __shared__ int room[64], turns;
    if (threadIdx.x == 0) {
        __mbarrier_init(&barrier, 64);
        turns = 0;
    }
    __syncthreads();
    __pipeline_memcpy_async(&room[threadIdx.x], &source[threadIdx.x], sizeof(int));
    __pipeline_arrive_on(&barrier);
    if (threadIdx.x % 8 == 0) {
        while (lock.test_and_set(cuda::memory_order_acquire)) {
        }
        turns++;
        lock.clear(cuda::memory_order_release);
    }
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    NOTE(room[63 - threadIdx.x] * 100 + turns);
}

// ---- Pipelines ----

enum { STAGES = 2, BATCHES = 5, BATCH = 64 };

__global__ void own_pipeline(Row *rows) {
    __shared__ __align__(16) int room[STAGES][BATCH];
    __shared__ int4 padded[BATCH];
    int rank = threadIdx.x;
    cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
    for (int used = 0, fetched = 0; used < BATCHES; used++) {
        for (; fetched < BATCHES && fetched < used + STAGES; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&room[fetched % STAGES][rank], &source[fetched * BATCH + rank], sizeof(int), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        __syncthreads();
        NOTE(room[used % STAGES][BATCH - 1 - rank]);
        __syncthreads();
        pipe.consumer_release();
    }

    for (int unreleased = 0; unreleased < 2; unreleased++) {
        cuda::memcpy_async(&room[0][rank], &source[rank + unreleased], sizeof(int), pipe);
        pipe.producer_commit();
        pipe.consumer_wait();
        NOTE(room[0][rank]);
    }

    cuda::memcpy_async(&room[0][rank], &source[rank + 1], sizeof(int), pipe);
    pipe.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    NOTE(room[0][rank]);

    __pipeline_memcpy_async(&padded[rank], &source[4 * rank], sizeof(int4), 8);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    NOTE(padded[rank].y * 1000 + padded[rank].z + padded[rank].w);
}

__global__ void shared_pipeline(Row *rows) {
    __shared__ __align__(16) int room[STAGES][BATCH];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < BATCHES; used++) {
        for (; fetched < BATCHES && fetched < used + STAGES; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, room[fetched % STAGES], source + fetched * BATCH, sizeof room[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        NOTE(room[used % STAGES][BATCH - 1 - threadIdx.x]);
        pipe.consumer_release();
    }
}

__global__ void producers_and_consumers(Row *rows) {
    __shared__ int room[STAGES][32];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    bool produces = threadIdx.x >= 32;
    auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, role);
    for (int batch = 0; batch < BATCHES; batch++) {
        int *own = &room[batch % STAGES][threadIdx.x % 32];
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(own, source + batch * BATCH + threadIdx.x, sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            NOTE(*own);
            pipe.consumer_release();
        }
    }
}

int main(int argc, char **) {
    shows_all = argc > 1;
    atomics();
    fill_source<<<1, 1024>>>();
    tabulate("a block's barrier", barriers<cuda::barrier<cuda::thread_scope_block>>, 64);
    tabulate("a device's barrier", barriers<cuda::barrier<cuda::thread_scope_device>>, 64);
    tabulate("a completion function", completion, 64);
    tabulate("a barrier's primitives", primitives, 64);
    tabulate("a thread's pipeline", own_pipeline, BATCH);
    tabulate("a block's pipeline", shared_pipeline, BATCH);
    tabulate("producers and consumers", producers_and_consumers, 64);
}
