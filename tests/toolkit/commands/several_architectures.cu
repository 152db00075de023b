// A device gets the code of the newest architecture that is named and that it has. The CPU device is an sm_90.
// command: build() { minicuc "$FILE" "${@:2}" $(for n in $1; do echo -gencode arch=compute_$n,code=sm_$n; done); }
//+ && build "75 80 86 120" -o a && MINICU_DEVICE=cpu ./a && build "75 80" -rdc=true -o b && MINICU_CHECK=1 ./b
//+ && build "75 80 90" -DCLUSTERS -o c && MINICU_DEVICE=cpu ./c
// expect-stdout: 86
// expect-stdout: 80
// expect-stdout: 80
// expect-stderr: several_architectures.cu:13:18: warning: sm_90 gets the code for an older GPU, as its own fails here
#include <stdio.h>

__global__ void tell() {
#if __CUDA_ARCH__ >= 900 && defined(CLUSTERS)
    printf("%d", __clusterIdx().x);
#elif __CUDA_ARCH__ >= 800
    printf("%d\n", __CUDA_ARCH__ / 10 + __reduce_add_sync(1, 0));
#endif
}

int main() {
    tell<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
