// Scans over a tile or a coalesced group: each thread gets the combination of the values of the lower ranks, with its
// own if the scan is inclusive.
#pragma once

#include <cooperative_groups/operators.h>

namespace cooperative_groups {
namespace details {

template <class T> struct scanned {
    T inclusive;
    T exclusive; // means nothing at rank 0
};

template <class Group, class T, class Op> __device__ scanned<T> scan_within_warp(const Group &group, T value, Op op) {
    T inclusive = scan_lanes(group, value, op);
    return {inclusive, group.shfl_up(inclusive, 1)};
}

template <class T, class Op> __device__ scanned<T> scan(const coalesced_group &group, T value, Op op) {
    return scan_within_warp(group, value, op);
}

// With several warps, each scans its own lanes, and then the totals of them all.
template <unsigned Size, class Parent, class T, class Op>
__device__ scanned<T> scan(const thread_block_tile<Size, Parent> &tile, T value, Op op) {
    if constexpr (Size <= 32) {
        return scan_within_warp(tile, value, op);
    } else {
        scanned<T> own = scan_within_warp(own_tile<32>(), value, op);
        auto warps = own_tile<Size / 32>();
        T totals = scan_lanes(warps, tile.__across_warps(own.inclusive, 31, warps.thread_rank()), op);
        unsigned warp = tile.thread_rank() / 32;
        if (warp == 0)
            return own;
        T before = warps.shfl(totals, warp - 1);
        return {op(before, own.inclusive), lane() == 0 ? before : op(before, own.exclusive)};
    }
}

// The last thread adds the group's total to `atomic`, and all learn what was there.
template <class Group, class Atomic, class T, class Op>
__device__ T claim(const Group &group, Atomic &atomic, T inclusive, Op op) {
    T old = inclusive;
    if (group.thread_rank() == group.size() - 1)
        old = update(atomic, inclusive, op);
    return group.shfl(old, group.size() - 1);
}

} // namespace details

template <class Group, class T, class Op = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Op op = Op()) {
    return details::scan(group, value, op).inclusive;
}

// Rank 0 gets T{}, whatever the operator.
template <class Group, class T, class Op = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Op op = Op()) {
    T before = details::scan(group, value, op).exclusive;
    return group.thread_rank() == 0 ? T{} : before;
}

// These start from the value of a cuda::atomic, and add the group's total to it.

template <class Group, class Atomic, class T, class Op = plus<T>>
__device__ T inclusive_scan_update(const Group &group, Atomic &&atomic, T value, Op op = Op()) {
    T own = details::scan(group, value, op).inclusive;
    return op(details::claim(group, atomic, own, op), own);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__device__ T exclusive_scan_update(const Group &group, Atomic &&atomic, T value, Op op = Op()) {
    details::scanned<T> own = details::scan(group, value, op);
    T old = details::claim(group, atomic, own.inclusive, op);
    return group.thread_rank() == 0 ? old : op(old, own.exclusive);
}

} // namespace cooperative_groups
