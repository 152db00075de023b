/* A correct program of the Driver API. */
#include <cuda.h>
#include <stdio.h>

#define CHECK(call) check(call, __LINE__)

static void check(CUresult result, int line) {
    const char *name;
    if (result != CUDA_SUCCESS && cuGetErrorName(result, &name) == CUDA_SUCCESS)
        printf("line %d: %s\n", line, name);
}

typedef struct {
    char tag;
    double weight;
} Pair;

static void launch_both_ways(CUmodule module) {
    CUfunction scale;
    CUdeviceptr data, variable;
    float host[100];
    int n = 100, launches;
    size_t size;
    for (int i = 0; i < n; i++)
        host[i] = (float)i;
    CHECK(cuModuleGetFunction(&scale, module, "scale"));
    CHECK(cuMemAlloc(&data, sizeof host));
    CHECK(cuMemcpyHtoD(data, host, sizeof host));

    Pair pair = {1, 0.5};
    void *arguments[] = {&data, &n, &pair};
    CHECK(cuLaunchKernel(scale, 4, 1, 1, 32, 1, 1, 0, NULL, arguments, NULL));

    CHECK(cuModuleGetGlobal(&variable, &size, module, "factor"));
    CHECK(cuMemcpyHtoD(variable, &(float){10}, size));
    struct {
        CUdeviceptr data;
        int n;
        Pair pair;
    } packed = {data, 50, {0, 0.25}};
    size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CHECK(cuLaunchKernel(scale, 1, 1, 1, 64, 1, 1, 0, NULL, NULL, extra));

    CHECK(cuMemcpyDtoH(host, data, sizeof host));
    CHECK(cuModuleGetGlobal(&variable, NULL, module, "launches"));
    CHECK(cuMemcpyDtoH(&launches, variable, sizeof launches));
    printf("scaled %g %g %g in %d launches\n", host[0], host[49], host[99], launches);

    CUdeviceptr start;
    CHECK(cuMemGetAddressRange(&start, &size, data + 40));
    printf("range %d %zu\n", start == data, size);
    CHECK(cuMemFree(data));
}

static void note_done(void *flag) {
    *(int *)flag = 1;
}

static void use_stream(CUmodule module) {
    CUfunction reverse;
    CUstream stream;
    CUevent begun, ended;
    CUdeviceptr data;
    unsigned *pinned;
    int most_threads, blocks, grid, block, is_done = 0;
    float milliseconds = -1;
    CHECK(cuModuleGetFunction(&reverse, module, "_Z7reversePjS_"));
    CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuEventCreate(&begun, CU_EVENT_DEFAULT));
    CHECK(cuEventCreate(&ended, CU_EVENT_DEFAULT));
    CHECK(cuMemAlloc(&data, 7 * sizeof *pinned));
    CHECK(cuMemAllocHost((void **)&pinned, 7 * sizeof *pinned));

    CHECK(cuEventRecord(begun, stream));
    CHECK(cuMemsetD32Async(data, 0x01020304, 7, stream));
    CHECK(cuMemsetD16Async(data, 0xabcd, 3, stream));
    CHECK(cuMemsetD2D16Async(data + 8, 8, 0x1122, 1, 3, stream));
    CHECK(cuLaunchKernel(reverse, 1, 1, 1, 7, 1, 1, 7 * sizeof *pinned, stream, (void *[]){&data, &data}, NULL));
    CHECK(cuMemcpyDtoHAsync(pinned, data, 7 * sizeof *pinned, stream));
    CHECK(cuLaunchHostFunc(stream, note_done, &is_done));
    CHECK(cuEventRecord(ended, stream));
    CHECK(cuEventSynchronize(ended));
    CHECK(cuEventElapsedTime(&milliseconds, begun, ended));
    for (int i = 0; i < 7; i++)
        printf("%08x ", pinned[i]);
    printf("done %d, timed %d\n", is_done, milliseconds >= 0);

    CHECK(cuFuncGetAttribute(&most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, reverse));
    CHECK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 128, 0));
    CHECK(cuOccupancyMaxPotentialBlockSize(&grid, &block, reverse, NULL, 0, 0));
    printf("at most %d threads, best %d, fits %d\n", most_threads, block, blocks > 0 && grid >= blocks);
    CHECK(cuMemFreeHost(pinned));
    CHECK(cuEventDestroy(begun));
    CHECK(cuEventDestroy(ended));
    CHECK(cuStreamDestroy(stream));
}

static void use_texture(CUmodule module) {
    const unsigned char texels[2][4] = {{0, 1, 2, 3}, {0, 51, 102, 255}};
    CUarray array;
    CHECK(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1}));
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = texels,
                          .srcPitch = 4,
                          .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .dstArray = array,
                          .WidthInBytes = 4,
                          .Height = 2};
    CHECK(cuMemcpy2D(&copy));
    CUtexObject texture;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY, .res.array.hArray = array};
    CHECK(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){.flags = 0}, NULL));

    CUfunction sample;
    CUdeviceptr out;
    CHECK(cuModuleGetFunction(&sample, module, "sample"));
    CHECK(cuMemAllocManaged(&out, 4 * sizeof(float), CU_MEM_ATTACH_GLOBAL));
    CHECK(cuLaunchKernel(sample, 1, 1, 1, 4, 1, 1, 0, NULL, (void *[]){&texture, &out}, NULL));
    CHECK(cuCtxSynchronize());
    printf("texels %.2f %.2f\n", ((float *)out)[1], ((float *)out)[3]);
    printf("layouts %zu %zu %zu %zu\n", sizeof copy, sizeof(CUDA_MEMCPY3D), sizeof resource, sizeof(CUDA_TEXTURE_DESC));
    CHECK(cuTexObjectDestroy(texture));
    CHECK(cuArrayDestroy(array));
}

/* As dlsym and ctypes find it, with no header to add `_v2`. */
#undef cuCtxDestroy
CUresult cuCtxDestroy(CUcontext context);

int main(int argc, char **argv) {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    int warp_size;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDeviceGetAttribute(&warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    CHECK(cuCtxCreate(&context, NULL, 0, device));
    CHECK(cuModuleLoad(&module, argv[argc - 1]));
    printf("warps of %d\n", warp_size);
    launch_both_ways(module);
    use_stream(module);
    use_texture(module);
    CHECK(cuModuleUnload(module));
    CHECK(cuCtxDestroy(context));
}
