// A copy that a group's threads make together, and wait for later.
#pragma once

#include <cooperative_groups.h>
#include <cuda/__copy.h>

namespace cooperative_groups {

// `size` is in bytes: a number, or a cuda::aligned_size_t.
template <class Group, class T, class Size>
__device__ void memcpy_async(const Group &group, T *to, const T *from, const Size &size) {
    cuda::__copy::start(cuda::__copy::share_of(group), to, from, size);
    cuda::__copy::commit();
}

// Here the counts are of elements, and the lesser one is copied.
template <class Group, class T, class ToCount, class FromCount>
__device__ void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                             const FromCount &from_count) {
    size_t count = (size_t)to_count < (size_t)from_count ? (size_t)to_count : (size_t)from_count;
    memcpy_async(group, to, from, count * sizeof(T));
}

// Waits for all of the group's copies but the last `Count`.
template <unsigned Count, class Group> __device__ void wait_prior(const Group &group) {
    cuda::__copy::wait<Count>();
    group.sync();
}

template <class Group> __device__ void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
