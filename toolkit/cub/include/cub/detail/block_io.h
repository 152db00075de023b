// A block's tile of items, between memory and the threads that scan or reduce them.
#pragma once

#include <cub/detail/base.h>

namespace cub {

// Only the striped ones differ in their result. The others are NVIDIA's ways to coalesce, and here all are direct.
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED,
};

namespace detail {

// Where in the tile the calling thread's item `i` of `count` lies.
__device__ inline int place_in_tile(int i, int count, int threads, bool is_striped) {
    return is_striped ? i * threads + thread_rank() : thread_rank() * count + i;
}

} // namespace detail

template <class T, int X, int N, BlockLoadAlgorithm ALGORITHM = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1>
struct BlockLoad {
    struct TempStorage {};
    __device__ BlockLoad() {}
    __device__ BlockLoad(TempStorage &) {}

    template <class In> __device__ void Load(In tile, T (&items)[N], int valid_items = X * Y * Z * N) {
#pragma unroll
        for (int i = 0; i < N; i++) {
            int place = detail::place_in_tile(i, N, X * Y * Z, ALGORITHM == BLOCK_LOAD_STRIPED);
            if (place < valid_items)
                items[i] = tile[place];
        }
    }
    template <class In, class Default> __device__ void Load(In tile, T (&items)[N], int valid_items, Default other) {
#pragma unroll
        for (int i = 0; i < N; i++)
            items[i] = other;
        Load(tile, items, valid_items);
    }
};

template <class T, int X, int N, BlockStoreAlgorithm ALGORITHM = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1>
struct BlockStore {
    struct TempStorage {};
    __device__ BlockStore() {}
    __device__ BlockStore(TempStorage &) {}

    template <class Out> __device__ void Store(Out tile, T (&items)[N], int valid_items = X * Y * Z * N) {
#pragma unroll
        for (int i = 0; i < N; i++) {
            int place = detail::place_in_tile(i, N, X * Y * Z, ALGORITHM == BLOCK_STORE_STRIPED);
            if (place < valid_items)
                tile[place] = items[i];
        }
    }
};

} // namespace cub
