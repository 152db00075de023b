// Each kind of group within a block: its ranks, shuffles, votes, reductions and scans.
// nvcc: -arch=sm_80
#include "table.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

struct Odd {
    short a, b, c;
};

__device__ int own_value() { return (cg::this_thread_block().thread_rank() * 37 + 11) % 101 - 30; }

// Its sums depend on their order.
__device__ float own_float() { return 1.0f / (own_value() + 30.5f) + own_value() * 100; }

__device__ int sum_in_memory(cg::thread_group group, int *room, int value) {
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        room[rank] = value;
        group.sync();
        if (rank < half)
            value += room[rank + half];
        cg::sync(group);
    }
    return value;
}

__global__ void blocks(Row *rows) {
    __shared__ int room[64];
    cg::thread_block block = cg::this_thread_block();
    NOTE(block.thread_rank());
    NOTE(block.size() + block.num_threads() + cg::group_size(block));
    NOTE(block.thread_index().y * 10 + block.thread_index().z + block.group_index().x);
    NOTE(block.dim_threads().x * 10 + block.group_dim().z);
    NOTE(sum_in_memory(block, room, own_value()));
    cg::thread_group eight = cg::tiled_partition(block, 8);
    NOTE(eight.thread_rank() * 100 + eight.size());
    NOTE(sum_in_memory(eight, room + block.thread_rank() / 8 * 8, own_value()));
    NOTE(cg::tiled_partition(eight, 2).thread_rank());
    block.barrier_wait(block.barrier_arrive());
    NOTE(sum_in_memory(cg::tiled_partition<16>(block), room + block.thread_rank() / 16 * 16, own_value()));
    NOTE(cg::this_thread().size() + cg::this_thread().thread_rank());
    NOTE(cg::this_grid().thread_rank() + cg::this_grid().size());
}

template <class Group> __device__ void collectives(Row *&rows, const Group &group) {
    int v = own_value();
    NOTE(group.thread_rank() * 1000 + group.size());
    NOTE(group.meta_group_rank() * 1000 + group.meta_group_size());
    NOTE(group.shfl(v, 1 % group.size()));
    NOTE(group.any(v > 66) * 2 + group.all(v > -28));
    NOTE(cg::reduce(group, v, cg::plus<int>()));
    NOTE(cg::reduce(group, v, cg::less<int>()));
    NOTE(cg::reduce(group, (unsigned)v, cg::greater<unsigned>()));
    NOTE(cg::reduce(group, v, cg::bit_xor<int>()));
    NOTE(cg::reduce(group, v * 0x100000001ll, [](long long a, long long b) { return a + b; }));
    NOTE(__float_as_int(cg::reduce(group, own_float(), cg::plus<float>())));
    NOTE(cg::inclusive_scan(group, v));
    NOTE(cg::exclusive_scan(group, v));
    NOTE(cg::inclusive_scan(group, v, cg::greater<int>()));
    NOTE(cg::exclusive_scan(group, v, cg::less<int>()));
    NOTE(__float_as_int(cg::inclusive_scan(group, own_float())));
    NOTE(__float_as_int(cg::exclusive_scan(group, own_float())));
    NOTE(cg::invoke_one_broadcast(group, [](int n) { return n + 1; }, 4));
}

template <class Group> __device__ void within_a_warp(Row *&rows, const Group &group) {
    int v = own_value();
    int same;
    collectives(rows, group);
    NOTE(group.shfl(v * 0.5, (group.thread_rank() + 1) % group.size()) * 2);
    NOTE(group.shfl(Odd{1, 2, (short)v}, 0).c);
    NOTE(group.shfl_up(v, 3));
    NOTE(group.shfl_down(v, 2));
    NOTE(group.ballot(v & 1));
    NOTE(group.match_any(v % 3));
    NOTE(group.match_all(v > -25, same));
    NOTE(same);
}

template <unsigned Size> __global__ void tiles(Row *rows) {
    cg::thread_block_tile<Size> tile = cg::tiled_partition<Size>(cg::this_thread_block());
    int v = own_value();
    within_a_warp(rows, tile);
    NOTE(tile.shfl_xor(v, 5));
    NOTE(tile.shfl(v, Size + 2));
    NOTE(__half2int_rn(tile.shfl_xor(__int2half_rn(v), 1)));
    auto four = cg::tiled_partition<4>(tile);
    NOTE(four.meta_group_rank() * 1000 + four.meta_group_size() * 10 + four.thread_rank());
    NOTE(four.shfl_down(v, 1));
}

__global__ void wide_tiles(Row *rows) {
    auto tile = cg::tiled_partition<128>(cg::this_thread_block());
    collectives(rows, tile);
    auto half = cg::tiled_partition<64>(tile);
    NOTE(half.meta_group_rank() * 1000 + half.meta_group_size() * 100 + half.thread_rank());
    NOTE(cg::reduce(half, own_value(), cg::plus<int>()));
    NOTE(half.shfl(own_value(), 45));
}

__global__ void coalesced(Row *rows) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    within_a_warp(rows, cg::binary_partition(warp, own_value() % 3 == 0));
    auto labeled = cg::labeled_partition(warp, own_value() & 3);
    NOTE(labeled.thread_rank() * 1000 + labeled.size());
    NOTE(labeled.meta_group_rank() * 1000 + labeled.meta_group_size());
    auto pair = cg::tiled_partition(labeled, 2);
    NOTE(pair.thread_rank() * 1000 + pair.size());
    NOTE(pair.meta_group_rank() * 1000 + pair.meta_group_size());
    NOTE(cg::binary_partition(warp, true).meta_group_rank() * 10 + cg::binary_partition(warp, false).meta_group_size());
    int in_branch = -1;
    if (own_value() > 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        in_branch = active.shfl(own_value(), 0) * 10000 + active.thread_rank() * 100 + active.size();
    }
    NOTE(in_branch);
}

__device__ int source[200];

__global__ void memory(Row *rows) {
    __shared__ __align__(16) int copy[200];
    __shared__ int total, largest, claimed[2];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    unsigned rank = block.thread_rank();
    for (int i = rank; i < 200; i += block.size())
        source[i] = i * i;
    cg::invoke_one(block, [&] { total = claimed[0] = claimed[1] = 5; });
    block.sync();

    cg::memcpy_async(block, copy, source, 100 * sizeof(int));
    cg::memcpy_async(block, copy + 100, 100, source + 101, 99);
    cg::wait_prior<1>(block);
    NOTE(copy[99 - rank]);
    cg::wait(block);
    NOTE(copy[198 - rank]);

    typedef cuda::atomic_ref<int, cuda::thread_scope_block> Shared;
    cg::reduce_update_async(warp, Shared(total), own_value(), cg::plus<int>());
    if (warp.meta_group_rank() == 1)
        cg::reduce_store_async(warp, &largest, own_value(), cg::greater<int>());
    block.sync();
    NOTE(total * 1000 + largest);
    NOTE(cg::exclusive_scan_update(warp, Shared(claimed[rank / 32]), own_value()));
    NOTE(cg::inclusive_scan_update(warp, Shared(claimed[rank / 32]), own_value()));
}

int main(int argc, char **) {
    shows_all = argc > 1;
    tabulate("a block", blocks, dim3(8, 4, 2));
    tabulate("tiles of 32", tiles<32>, dim3(16, 4));
    tabulate("tiles of 8", tiles<8>, 64);
    tabulate("tiles of 128", wide_tiles, 256);
    tabulate("coalesced groups", coalesced, 64);
    tabulate("memory", memory, 64);
}
