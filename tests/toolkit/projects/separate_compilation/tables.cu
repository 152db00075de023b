#include "parts.h"

__managed__ int answer = 40;
static __device__ int own = 7;

static __device__ int helper(int index) {
    return tables::primes[index];
}

namespace tables {
__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int calls;

__device__ int pick(int index) {
    calls++;
    return helper(index);
}

__device__ int pick(float fraction) {
    return pick((int)(fraction * 4));
}
} // namespace tables

__device__ int (*chosen)(int) = helper;

static __global__ void same_name() {
    own += 1;
}

int own_of_tables() {
    int value;
    same_name<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, own, sizeof value);
    return value;
}
