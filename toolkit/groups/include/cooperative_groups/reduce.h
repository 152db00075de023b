// Reductions over a tile or a coalesced group. Each thread gets the result.
#pragma once

#include <cooperative_groups/operators.h>

namespace cooperative_groups {

// A butterfly: at each step a thread combines its value with that of the thread whose rank differs in one bit.
template <unsigned Size, class Parent, class T, class Op>
__device__ auto reduce(const thread_block_tile<Size, Parent> &tile, T value, Op op) -> decltype(op(value, value)) {
    if constexpr (Size > 32) {
        T of_warp = reduce(details::own_tile<32>(), value, op);
        T of_another = tile.__across_warps(of_warp, 0, details::lane() % (Size / 32));
        return reduce(details::own_tile<Size / 32>(), of_another, op);
    } else {
        for (unsigned bit = Size / 2; bit > 0; bit /= 2)
            value = op(value, tile.shfl_xor(value, bit));
        return value;
    }
}

template <class T, class Op>
__device__ auto reduce(const coalesced_group &group, T value, Op op) -> decltype(op(value, value)) {
    if (group.size() == 32)
        return reduce(details::own_tile<32>(), value, op);
    return group.shfl(details::scan_lanes(group, value, op), group.size() - 1);
}

// These leave the result in memory, where it is sure to be only after the group's next sync().

template <class Group, class Atomic, class T, class Op>
__device__ void reduce_update_async(const Group &group, Atomic &&atomic, T value, Op op) {
    T result = reduce(group, value, op);
    if (group.thread_rank() == 0)
        details::update(atomic, result, op);
}

template <class Group, class Target, class T, class Op>
__device__ void reduce_store_async(const Group &group, Target &&target, T value, Op op) {
    T result = reduce(group, value, op);
    if (group.thread_rank() != 0)
        return;
    if constexpr (::std::is_pointer<typename ::std::decay<Target>::type>::value)
        *target = result;
    else
        target.store(result, cuda::memory_order_relaxed);
}

} // namespace cooperative_groups
