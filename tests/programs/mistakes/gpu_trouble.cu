// On a GPU, here a stand-in, a fault that the program never waits for is found, and a driver's refusal is a code.
// command: minicuc "$FILE" && cp "$(dirname "$(command -v minicuc)")"/../tests/driver/libstand_in.so .
// command: MINICU_DEVICE=gpu MINICU_LIBCUDA=./libstand_in.so STAND_IN_GPUS=3 ./a.out
// expect-stdout: 3 devices
// expect-no-stderr:
// command: MINICU_DEVICE=gpu:1 MINICU_LIBCUDA=./libstand_in.so STAND_IN_GPUS=3 STAND_IN_KERNEL=fault:700 ./a.out
// expect-exit: 1
// expect-stdout: 1 devices
// expect-stderr: [out-of-bounds]
// expect-stderr: note: 'store' is passed a host pointer in 'out'
// command: MINICU_DEVICE=gpu MINICU_LIBCUDA=./libstand_in.so STAND_IN_FAIL=cuModuleLoadDataEx:221 ./a.out
// expect-exit: 1
// expect-stderr: cudaMalloc gives cudaErrorJitCompilerNotFound
// expect-stderr: the launch of 'store' failed, and the program never reads the error
#include <stdio.h>

__global__ void store(int *out) { *out = 1; }

int main() {
    int count, *unused;
    cudaGetDeviceCount(&count);
    printf("%d devices\n", count);
    cudaMalloc(&unused, sizeof(int));
    store<<<1, 1>>>(&count);
}
