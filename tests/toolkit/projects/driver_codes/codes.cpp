// What the Driver API answers to each mistake, and how its contexts meet the runtime API's.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>

#define SHOW(call) show(#call, call)

static void show(const char *call, CUresult result) {
    const char *name, *text;
    cuGetErrorName(result, &name);
    cuGetErrorString(result, &text);
    std::printf("%s: %s, %s\n", call, name, text);
}

static const char PTX[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                          ".visible .entry _Z5storePii(.param .u64 p, .param .u32 v) {\n"
                          ".reg .b64 %a; .reg .b32 %v;\n"
                          "ld.param.u64 %a, [p]; ld.param.u32 %v, [v]; st.u32 [%a], %v; ret; }\n";
static const char BAD_PTX[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                              ".visible .entry k() {\nfrobnicate.u32 %nothing;\n}\n";

static CUresult launch_packed(CUfunction function, CUdeviceptr address, size_t size) {
    unsigned long long buffer[4] = {address, 7};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
}

static void contexts() {
    CUdevice device;
    CUdeviceptr address;
    CUcontext first, second, found;
    SHOW(cuDeviceGet(&device, 0));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuMemAlloc(&address, 4));
    SHOW(cuCtxGetDevice(&device));
    SHOW(cuCtxPopCurrent(&found));
    SHOW(cuCtxCreate(&first, nullptr, 0, 99));
    SHOW(cuDevicePrimaryCtxRelease(0));
    cuCtxCreate(&first, nullptr, 0, 0);
    cuCtxCreate(&second, nullptr, 0, 0);
    cuCtxPopCurrent(&found);
    std::printf("popped the second: %d\n", found == second);
    cuCtxDestroy(second);
    cuCtxGetCurrent(&found);
    std::printf("the first is current: %d\n", found == first);
    cuCtxDestroy(first);
    SHOW(cuCtxSynchronize());

    cudaFree(nullptr);
    cuCtxGetCurrent(&found);
    cuDevicePrimaryCtxRetain(&first, 0);
    std::printf("the runtime's is the primary one: %d\n", found == first);
}

static void memory() {
    CUdeviceptr address, start;
    size_t size;
    int word = 0;
    unsigned type;
    SHOW(cuMemAlloc(&address, 0));
    SHOW(cuMemAlloc(&address, 1ull << 50));
    SHOW(cuMemAllocPitch(&address, &size, 100, 2, 3));
    SHOW(cuMemFree(0));
    cuMemAlloc(&address, 64);
    SHOW(cuMemsetD32(address + 2, 1, 1));
    SHOW(cuMemcpyHtoD(0, &word, 4));
    SHOW(cuMemGetAddressRange(&start, &size, (CUdeviceptr)&word));
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&word));
    SHOW(cuMemFree(address + 4));
    SHOW(cuMemFree(address));
    SHOW(cuMemFree(address));
    std::printf("the runtime API saw: %s\n", cudaGetErrorName(cudaGetLastError()));
}

static void modules() {
    CUmodule module;
    CUfunction function;
    CUdeviceptr address;
    char log[1000] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoad(&module, "absent.ptx"));
    SHOW(cuModuleLoadData(&module, "this is no module"));
    SHOW(cuModuleLoadDataEx(&module, BAD_PTX, 2, options, values));
    std::printf("the log names the line: %d\n", std::strchr(log, '5') != nullptr);
    SHOW(cuModuleLoadData(&module, PTX));
    SHOW(cuModuleGetFunction(&function, module, "store"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "absent"));
    SHOW(cuModuleGetFunction(&function, module, "_Z5storePii"));

    int value = 5, *memory;
    cudaMalloc(&memory, sizeof *memory);
    address = (CUdeviceptr)memory;
    void *arguments[] = {&address, &value};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 2000, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 1 << 20, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(launch_packed(function, address, 8));
    SHOW(launch_packed(function, address, 16));
    SHOW(launch_packed(function, address, 24));
    SHOW(launch_packed(function, address, 12));
    cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("stored %d\n", value);

    SHOW(launch_packed(function, 0, 12));
    SHOW(cuCtxSynchronize());
    SHOW(cuMemAlloc(&address, 4));
}

int main() {
    contexts();
    memory();
    modules();
}
