// command: minicuc "$DIR/grid_sync_orders_blocks.mcu" -o reverse.ptx && minicuc "$FILE" -lcuda -o launch && ./launch
// expect-stdout: first 50, and too many 720
#include <cuda.h>
#include <stdio.h>

int main() {
    CUcontext context;
    CUmodule module;
    CUfunction reverse;
    CUdeviceptr out;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleLoad(&module, "reverse.ptx");
    cuModuleGetFunction(&reverse, module, "reverse");
    cuMemAlloc(&out, 6 * sizeof(int));

    int first = 0;
    void *arguments[] = {&out};
    cuLaunchCooperativeKernel(reverse, 3, 1, 1, 2, 1, 1, 0, 0, arguments);
    cuMemcpyDtoH(&first, out, sizeof first);
    CUresult too_many = cuLaunchCooperativeKernel(reverse, 100000, 1, 1, 2, 1, 1, 0, 0, arguments);
    printf("first %d, and too many %d\n", first, too_many);
}
