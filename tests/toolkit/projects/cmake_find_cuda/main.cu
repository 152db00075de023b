#include "value.h"

#include <cstdio>

__global__ void say() {
    printf("value %d\n", VALUE);
}

int main() {
    say<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
