// Cooperative groups: a set of threads as a value, which a function can be given, and can wait for or cut into parts.
//
// A group is only a description. Where its kind is known, the optimiser leaves nothing of it but the barriers and the
// shuffles that a program would have written by hand.
#pragma once

#include <cuda_runtime.h>
#include <type_traits>
#include <utility>

// NVIDIA's header brings these along, and programs count on that.
#include <cassert>
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <new>

namespace cooperative_groups {

namespace details {

__device__ inline unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned lane() { return rank_in_block() % 32; }
__device__ inline unsigned long long blocks_in_grid() {
    return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
}
__device__ inline unsigned long long block_in_grid() {
    return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// ---- Sets of lanes ----

__device__ inline unsigned first_lanes(unsigned count) { return count >= 32 ? ~0u : (1u << count) - 1; }
__device__ inline unsigned rank_among(unsigned lanes) { return __popc(lanes & first_lanes(lane())); }

// The lane that has this rank among `lanes`, or 32 if there is none.
__device__ inline unsigned lane_of_rank(unsigned lanes, unsigned rank) {
    if (rank >= __popc(lanes))
        return 32;
    if (lanes == ~0u)
        return rank;
    unsigned found;
    asm("fns.b32 %0, %1, 0, %2;" : "=r"(found) : "r"(lanes), "r"(rank + 1));
    return found;
}

// A shuffle moves 32 bits, so a value of any other size goes through `move` a word at a time.
template <unsigned Offset = 0, class T, class Move> __device__ T by_words(T value, Move move) {
    if constexpr (Offset < sizeof(T)) {
        constexpr unsigned size = sizeof(T) - Offset < 4 ? sizeof(T) - Offset : 4;
        unsigned word = 0;
        __builtin_memcpy(&word, (char *)&value + Offset, size);
        word = move(word);
        __builtin_memcpy((char *)&value + Offset, &word, size);
        return by_words<Offset + 4>(value, move);
    } else {
        return value;
    }
}

// ---- A barrier that is a word of memory ----
// Of `count` members, the first adds so much, and each other 1, that the top bit flips when the last has arrived. The
// other bits are then 0 again. One thread stands for each member, and its fences cover those that it has waited for.

__device__ inline unsigned arrive_at(unsigned *barrier, bool is_first, unsigned count) {
    return atomicAdd(barrier, is_first ? 0x80000000 - (count - 1) : 1);
}

__device__ inline void wait_at(const volatile unsigned *barrier, unsigned seen_on_arrival) {
    while ((int)(*barrier ^ seen_on_arrival) >= 0) {
    }
}

// The driver gives a cooperative launch such a word, after one of its own. Any other launch has none.
__device__ inline unsigned *grid_workspace() {
    unsigned *workspace;
    asm("{ .reg .b32 low, high; mov.u32 high, %%envreg1; mov.u32 low, %%envreg2; mov.b64 %0, {low, high}; }"
        : "=l"(workspace));
    return workspace;
}

__device__ inline unsigned arrive_in_grid(unsigned *workspace) {
    if (!workspace)
        __trap();
    __barrier_sync(0);
    if (rank_in_block() != 0)
        return 0;
    __threadfence();
    return arrive_at(workspace + 1, block_in_grid() == 0, blocks_in_grid());
}

__device__ inline void wait_in_grid(unsigned *workspace, unsigned seen_on_arrival) {
    if (rank_in_block() == 0) {
        wait_at(workspace + 1, seen_on_arrival);
        __threadfence();
    }
    __barrier_sync(0);
}

enum group_kind { some_lanes, whole_block, whole_grid };

// Where a group stands among those that its parent was cut into.
struct siblings {
    unsigned rank, count;
};

template <class Parent> __device__ siblings siblings_in(const Parent &parent, unsigned size) {
    return {(unsigned)parent.thread_rank() / size, ((unsigned)parent.size() + size - 1) / size};
}

} // namespace details

// ---- Any group. Each kind of group hides these methods with its own, which need not ask what it is. ----

class thread_group {
  public:
    __device__ thread_group(details::group_kind kind, unsigned lanes, unsigned *workspace = nullptr)
        : kind_(kind), lanes_(lanes), workspace_(workspace) {}

    __device__ void sync() const {
        if (kind_ == details::some_lanes)
            __syncwarp(lanes_);
        else if (kind_ == details::whole_block)
            __barrier_sync(0);
        else
            details::wait_in_grid(workspace_, details::arrive_in_grid(workspace_));
    }

    __device__ unsigned long long thread_rank() const {
        if (kind_ == details::some_lanes)
            return details::rank_among(lanes_);
        unsigned long long blocks_before = kind_ == details::whole_grid ? details::block_in_grid() : 0;
        return blocks_before * details::threads_in_block() + details::rank_in_block();
    }

    __device__ unsigned long long num_threads() const {
        if (kind_ == details::some_lanes)
            return __popc(lanes_);
        return (kind_ == details::whole_grid ? details::blocks_in_grid() : 1) * details::threads_in_block();
    }

    __device__ unsigned long long size() const { return num_threads(); }

    // Those of the group's threads that are in the caller's warp.
    __device__ unsigned __lanes() const {
        if (kind_ == details::some_lanes)
            return lanes_;
        return details::first_lanes(details::threads_in_block() - details::rank_in_block() / 32 * 32);
    }

  protected:
    details::group_kind kind_;
    unsigned lanes_;
    unsigned *workspace_;
};

// ---- A grid ----

class grid_group {
  public:
    typedef unsigned arrival_token;

    __device__ operator thread_group() const { return {details::whole_grid, 0, details::grid_workspace()}; }

    __device__ bool is_valid() const { return details::grid_workspace() != nullptr; }
    __device__ void sync() const { barrier_wait(barrier_arrive()); }
    __device__ arrival_token barrier_arrive() const { return details::arrive_in_grid(details::grid_workspace()); }
    __device__ void barrier_wait(arrival_token &&token) const {
        details::wait_in_grid(details::grid_workspace(), token);
    }

    static __device__ unsigned long long num_blocks() { return details::blocks_in_grid(); }
    static __device__ unsigned long long block_rank() { return details::block_in_grid(); }
    static __device__ unsigned long long num_threads() { return num_blocks() * details::threads_in_block(); }
    static __device__ unsigned long long size() { return num_threads(); }
    static __device__ unsigned long long thread_rank() {
        return block_rank() * details::threads_in_block() + details::rank_in_block();
    }

    static __device__ dim3 dim_blocks() { return gridDim; }
    static __device__ dim3 group_dim() { return gridDim; }
    static __device__ dim3 block_index() { return blockIdx; }
    static __device__ dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __device__ dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
};

__device__ inline grid_group this_grid() { return {}; }

// ---- A block ----

class thread_block : public thread_group {
  public:
    struct arrival_token {};

    __device__ thread_block() : thread_group(details::whole_block, 0) {}

    static __device__ void sync() { __barrier_sync(0); }
    __device__ arrival_token barrier_arrive() const { return {}; }
    __device__ void barrier_wait(arrival_token &&) const { sync(); }

    static __device__ unsigned thread_rank() { return details::rank_in_block(); }
    static __device__ unsigned num_threads() { return details::threads_in_block(); }
    static __device__ unsigned size() { return num_threads(); }

    static __device__ dim3 group_index() { return blockIdx; }
    static __device__ dim3 thread_index() { return threadIdx; }
    static __device__ dim3 dim_threads() { return blockDim; }
    static __device__ dim3 group_dim() { return blockDim; }
};

__device__ inline thread_block this_thread_block() { return {}; }

// Room for tiles of several warps. Ours have room of their own.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};
template <unsigned MaxBlockSize> __device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
    return {};
}

// ---- Lanes of one warp ----

namespace details {

// What a tile and a coalesced group have in common.
class lane_group : public thread_group {
  public:
    __device__ lane_group(unsigned lanes, siblings among) : thread_group(some_lanes, lanes), among_(among) {}

    __device__ void sync() const { __syncwarp(lanes_); }
    __device__ unsigned meta_group_rank() const { return among_.rank; }
    __device__ unsigned meta_group_size() const { return among_.count; }
    __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
    __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }

  protected:
    siblings among_;
};

} // namespace details

// Any set of lanes. Ranks count only those, so rank and lane differ where there are gaps.
class coalesced_group : public details::lane_group {
  public:
    __device__ coalesced_group(unsigned lanes, details::siblings among) : lane_group(lanes, among) {}

    __device__ unsigned thread_rank() const { return details::rank_among(lanes_); }
    __device__ unsigned num_threads() const { return __popc(lanes_); }
    __device__ unsigned size() const { return num_threads(); }

    // A thread that asks for a rank which the group lacks gets its own value.
    template <class T> __device__ T shfl(T value, int rank) const {
        unsigned source = details::lane_of_rank(lanes_, lanes_ == ~0u ? rank & 31 : rank);
        if (source == 32)
            source = details::lane();
        return details::by_words(value, [&](unsigned word) { return __shfl_sync(lanes_, word, source); });
    }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        return from(value, thread_rank() + delta);
    }
    template <class T> __device__ T shfl_up(T value, int delta) const { return from(value, thread_rank() - delta); }

    __device__ unsigned ballot(int predicate) const { return by_rank(__ballot_sync(lanes_, predicate)); }
    template <class T> __device__ unsigned match_any(T value) const { return by_rank(__match_any_sync(lanes_, value)); }
    template <class T> __device__ unsigned match_all(T value, int &all_same) const {
        return by_rank(__match_all_sync(lanes_, value, &all_same));
    }

  private:
    template <class T> __device__ T from(T value, unsigned rank) const {
        return shfl(value, rank < size() ? rank : thread_rank());
    }

    // From a bit for each lane to a bit for each rank.
    __device__ unsigned by_rank(unsigned lanes) const {
        if (lanes_ == ~0u)
            return lanes;
        unsigned ranks = 0;
        for (; lanes != 0; lanes &= lanes - 1)
            ranks |= 1u << __popc(lanes_ & details::first_lanes(__ffs(lanes) - 1));
        return ranks;
    }
};

__device__ inline coalesced_group coalesced_threads() { return {__activemask(), {0, 1}}; }

// ---- Tiles: `Size` neighbouring threads ----

namespace details {

template <unsigned Size> class narrow_tile : public lane_group {
  public:
    __device__ explicit narrow_tile(siblings among) : lane_group(first_lanes(Size) << first_lane(), among) {}

    static __device__ void sync() { __syncwarp(first_lanes(Size) << first_lane()); }

    template <class T> __device__ T shfl(T value, int rank) const {
        return by_words(value, [&](unsigned word) { return __shfl_sync(lanes(), word, rank, Size); });
    }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        return by_words(value, [&](unsigned word) { return __shfl_down_sync(lanes(), word, delta, Size); });
    }
    template <class T> __device__ T shfl_up(T value, unsigned delta) const {
        return by_words(value, [&](unsigned word) { return __shfl_up_sync(lanes(), word, delta, Size); });
    }
    template <class T> __device__ T shfl_xor(T value, unsigned bits) const {
        return by_words(value, [&](unsigned word) { return __shfl_xor_sync(lanes(), word, bits, Size); });
    }

    __device__ unsigned ballot(int predicate) const { return by_rank(__ballot_sync(lanes(), predicate)); }
    template <class T> __device__ unsigned match_any(T value) const {
        return by_rank(__match_any_sync(lanes(), value));
    }
    template <class T> __device__ unsigned match_all(T value, int &all_same) const {
        return by_rank(__match_all_sync(lanes(), value, &all_same));
    }

  private:
    static __device__ unsigned first_lane() { return Size == 32 ? 0 : lane() / Size * Size; }
    static __device__ unsigned lanes() { return first_lanes(Size) << first_lane(); }
    static __device__ unsigned by_rank(unsigned some) { return (some & lanes()) >> first_lane(); }
};

// Tiles of several warps meet in shared memory. They form a binary tree, whose nodes are numbered as in a heap.
struct tile_memory {
    unsigned barriers[32];
    unsigned words[32]; // one for each warp
};

__device__ inline tile_memory &memory_of_tiles() {
    __shared__ tile_memory memory;
    return memory;
}

// The first barrier lets any earlier tiles finish.
__device__ inline void clear_memory_of_tiles() {
    __barrier_sync(0);
    if (rank_in_block() < 32)
        memory_of_tiles().barriers[rank_in_block()] = 0;
    __barrier_sync(0);
}

template <unsigned Size> class wide_tile {
  public:
    __device__ explicit wide_tile(siblings among) : among_(among) {}

    __device__ unsigned meta_group_rank() const { return among_.rank; }
    __device__ unsigned meta_group_size() const { return among_.count; }

    __device__ void sync() const {
        __syncwarp();
        if (lane() == 0) {
            unsigned *barrier = &memory_of_tiles().barriers[1024 / Size + rank_in_block() / Size];
            __threadfence_block();
            wait_at(barrier, arrive_at(barrier, rank_in_block() % Size == 0, Size / 32));
            __threadfence_block();
        }
        __syncwarp();
    }

    // Each warp offers the value of its lane `speaker`. Gives that of the tile's warp number `warp`.
    template <class T> __device__ T __across_warps(T value, unsigned speaker, unsigned warp) const {
        unsigned *words = memory_of_tiles().words;
        return by_words(value, [&](unsigned word) {
            if (lane() == speaker)
                words[rank_in_block() / 32] = word;
            sync();
            word = words[rank_in_block() / Size * (Size / 32) + warp];
            sync();
            return word;
        });
    }

    // All threads must name the same rank.
    template <class T> __device__ T shfl(T value, unsigned rank) const {
        return __across_warps(value, rank % 32, rank % Size / 32);
    }
    __device__ int any(int predicate) const {
        return __any_sync(~0u, __across_warps(__any_sync(~0u, predicate), 0, lane() % (Size / 32)));
    }
    __device__ int all(int predicate) const { return !any(!predicate); }

  private:
    siblings among_;
};

template <unsigned Size>
using tile_base = typename ::std::conditional<(Size > 32), wide_tile<Size>, narrow_tile<Size>>::type;

} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile_base<Size> {
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

  public:
    __device__ explicit thread_block_tile(details::siblings among) : details::tile_base<Size>(among) {}

    static __device__ unsigned thread_rank() { return details::rank_in_block() % Size; }
    static __device__ constexpr unsigned num_threads() { return Size; }
    static __device__ constexpr unsigned size() { return Size; }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
  public:
    __device__ explicit thread_block_tile(details::siblings among) : thread_block_tile<Size, void>(among) {}

    static __device__ unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
    static __device__ unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};

__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>({0, 1}); }

// ---- Cutting a group into parts. All of its threads make the call. ----

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    if constexpr (!::std::is_same<Parent, thread_block>::value)
        static_assert(Size < Parent::size(), "a tile must be smaller than the tile that it is cut from");
    else if constexpr (Size > 32)
        details::clear_memory_of_tiles();
    return thread_block_tile<Size, Parent>(details::siblings_in(parent, Size));
}

namespace details {

// The caller's part of `lanes`, when they are cut into parts of `size`.
__device__ inline unsigned part_of(unsigned lanes, unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1)) != 0)
        __trap();
    unsigned first = rank_among(lanes) / size * size;
    return lanes & ~first_lanes(lane_of_rank(lanes, first)) & first_lanes(lane_of_rank(lanes, first + size));
}

} // namespace details

__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
    return {details::some_lanes, details::part_of(parent.__lanes(), size)};
}

__device__ inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    return {details::part_of(parent.__lanes(), size), details::siblings_in(parent, size)};
}

// The parts are in the order of their first lanes.
template <class Parent, class Label> __device__ coalesced_group labeled_partition(const Parent &parent, Label label) {
    unsigned lanes;
    if constexpr (::std::is_pointer<Label>::value)
        lanes = __match_any_sync(parent.__lanes(), (unsigned long long)label);
    else
        lanes = __match_any_sync(parent.__lanes(), +label);
    unsigned leader = __ffs(lanes) - 1;
    unsigned leaders = __ballot_sync(parent.__lanes(), details::lane() == leader);
    return {lanes, {(unsigned)__popc(leaders & details::first_lanes(leader)), (unsigned)__popc(leaders)}};
}

template <class Parent> __device__ coalesced_group binary_partition(const Parent &parent, bool predicate) {
    unsigned yes = __ballot_sync(parent.__lanes(), predicate);
    unsigned no = parent.__lanes() & ~yes;
    if (yes == 0 || no == 0)
        return {parent.__lanes(), {0, 1}};
    return {predicate ? yes : no, {predicate, 2}};
}

// ---- On any group ----

template <class Group> __device__ void sync(const Group &group) { group.sync(); }

template <class Group> __device__ auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}

template <class Group> __device__ auto group_size(const Group &group) -> decltype(group.num_threads()) {
    return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0)
        function(::std::forward<Arguments>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) ->
    typename ::std::decay<decltype(function(::std::forward<Arguments>(arguments)...))>::type {
    typename ::std::decay<decltype(function(::std::forward<Arguments>(arguments)...))>::type result = {};
    if (group.thread_rank() == 0)
        result = function(::std::forward<Arguments>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups
