// Both halves must take the same branches, but for those on __CUDA_ARCH__.
#include <errno.h>
#include <math_constants.h>
#include <stdio.h>

#ifndef M_PI
#define M_PI 3.0
#endif
#ifndef FLT_MAX // <float.h> was not included
#define FLT_MAX 1000.0f
#endif
#if defined(ENOENT) && BUFSIZ > 100 && __GNUC__ >= 5
typedef double real;
#else
typedef float real;
#endif
#if __has_include(<unistd.h>) && !__has_include(<no_such_header.h>)
#define FOUND 1
#else
#define FOUND 0
#endif
#ifdef __CUDACC__
#define BOTH __host__ __device__
#endif

#pragma pack(push, 1)
struct FileHeader { // of the host alone
    char magic;
    int size;
};
#pragma pack(pop)

BOTH void describe() {
#ifdef __CUDA_ARCH__
    const char *side = threadIdx.x == 0 ? "device" : "";
#else
    const char *side = "host";
#endif
    printf("%s: %.4f %g %d %d %d %.4f\n", side, M_PI, FLT_MAX, (int)sizeof(real), FOUND, ENOENT, CUDART_PI_F);
}

__global__ void kernel(void) { describe(); }

int main() {
    describe();
    kernel<<<1, 1>>>();
    cudaDeviceReset();
    printf("%zu\n", sizeof(FileHeader));
}
