#include "parts.h"

#include <cstdio>

static __device__ int own = 100;

static __device__ int helper(int x) {
    return -x;
}

static __global__ void same_name() {
    own += 20;
    answer += 2;
    printf("area %g, cubes %d %g\n", (Box(3) * 2).area(), cube(2), cube(1.5));
    printf("picked %d %d %d, own helper %d\n", tables::pick(1), tables::pick(0.5f), chosen(3), helper(3));
    int first = next_ticket();
    printf("tickets %d %d, first prime %d\n", first, ticket_from_shapes(), tables::primes[0]);
}

__global__ void mirror(int *out) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = 100;
    out[threadIdx.x] = reversed(threadIdx.x);
}

int main() {
    int calls, value, host[4], *out;
    same_name<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(&calls, tables::calls, sizeof calls);
    cudaMemcpyFromSymbol(&value, own, sizeof value);
    int other = own_of_tables();
    printf("calls %d, answer %d, own %d and %d, on the host %g\n", calls, answer, value, other, Box(4).area());

    cudaMalloc(&out, sizeof host);
    mirror<<<1, 4, sizeof host>>>(out);
    store<5><<<1, 1>>>(out);
    store_from_shapes(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
}
