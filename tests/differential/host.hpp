// Lets the host's C++ compiler build a kernel whose threads do not communicate, and runs them one after another.
#include "launch.h"

#include <math.h>
#include <string.h>

#define __global__
#define __device__
#define __constant__
#define __forceinline__
#define __noinline__
#define __shared__ static

static struct { unsigned x; } threadIdx, blockIdx, blockDim = {THREADS};

static void run(const char *name, void (*kernel)(const unsigned *, unsigned long long *)) {
    static unsigned long long out[OUTPUT_COUNT];
    uint64_t results[OUTPUT_COUNT];
    uint32_t input[INPUT_COUNT];
    fill_input(input);
    memset(out, 0, sizeof out);
    for (blockIdx.x = 0; blockIdx.x < BLOCKS; blockIdx.x++)
        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
            kernel(input, out);
    memcpy(results, out, sizeof out);
    print_digest(name, results);
}
