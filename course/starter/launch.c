/* Runs vecadd from a file of PTX, through the CUDA Driver API: the library that every CUDA program ends up calling.
 *
 *     ./mycc vecadd.mcu -o vecadd.ptx && ./launch vecadd.ptx
 *
 * The kernel must be `vecadd(const float *a, const float *b, float *c, int n)`. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000, BLOCK_SIZE = 256 };

/* Every call of the driver returns a code. */
#define CHECK(call) check(call, #call)

static void check(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return;
    const char *name = "an unknown error";
    cuGetErrorName(result, &name);
    fprintf(stderr, "launch: %s gave %s\n", call, name);
    exit(1);
}

/* A context is to a GPU what a process is to a CPU: it owns the memory and the code. */
static void open_first_gpu(void) {
    CUdevice device;
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
}

/* The GPU has a memory of its own. A CUdeviceptr is an address there, which this program cannot use by itself. */
static CUdeviceptr copy_to_gpu(const float *values) {
    CUdeviceptr buffer;
    CHECK(cuMemAlloc(&buffer, COUNT * sizeof(float)));
    CHECK(cuMemcpyHtoD(buffer, values, COUNT * sizeof(float)));
    return buffer;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: launch FILE.ptx\n", stderr);
        return 2;
    }
    open_first_gpu();

    // Here the driver compiles the PTX to the machine code of this very GPU.
    CUmodule module;
    CUfunction kernel;
    CHECK(cuModuleLoad(&module, argv[1]));
    CHECK(cuModuleGetFunction(&kernel, module, "vecadd"));

    static float a[COUNT], b[COUNT], c[COUNT];
    for (int i = 0; i < COUNT; i++) {
        a[i] = (float)i;
        b[i] = (float)(2 * i);
    }
    CUdeviceptr gpu_a = copy_to_gpu(a);
    CUdeviceptr gpu_b = copy_to_gpu(b);
    CUdeviceptr gpu_c = copy_to_gpu(c);

    // The driver takes the address of each argument, and learns their sizes from the PTX.
    int n = COUNT;
    void *arguments[] = {&gpu_a, &gpu_b, &gpu_c, &n};
    unsigned blocks = (COUNT + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CHECK(cuLaunchKernel(kernel, blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, NULL, arguments, NULL));
    CHECK(cuCtxSynchronize()); // a launch returns at once, so a fault in the kernel shows only here
    CHECK(cuMemcpyDtoH(c, gpu_c, sizeof c));

    for (int i = 0; i < COUNT; i++) {
        if (c[i] != a[i] + b[i]) {
            printf("c[%d] is %g, and should be %g\n", i, c[i], a[i] + b[i]);
            return 1;
        }
    }
    printf("c = %g, %g, %g, ..., %g\n", c[0], c[1], c[2], c[COUNT - 1]);
    return 0;
}
