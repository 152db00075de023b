#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvrtc.h>

#define SHOW(call) std::printf("%s: %s\n", #call, nvrtcGetErrorString(call))

static const char SOURCE[] = R"(
#include "parts/offset.h"
#ifndef __CUDACC_RTC__
#error not NVRTC
#endif
namespace lab { __device__ int last; }
int twice(int x) { return 2 * x; }
template <class T, int N> __global__ void fill(T *out) {
    T pair[] = {PAIR};
    out[threadIdx.x] = lab::last = N * pair[1] + twice(OFFSET);
}
__global__ void plain() {}
)";

static char text[1 << 16];

static void compile_and_run() {
    nvrtcProgram program;
    const char *header = "#define OFFSET 50\n", *header_name = "parts/offset.h";
    const char *options[] = {"--gpu-architecture=compute_75", "-DPAIR=ONE,TWO", "-D ONE=1", "-DTWO=2", "--std=c++17", "-default-device"};
    const char *kernel_name, *variable_name, *other_name;
    size_t size;
    nvrtcCreateProgram(&program, SOURCE, "fill.cu", 1, &header, &header_name);
    nvrtcAddNameExpression(program, "fill<int, 3>");
    nvrtcAddNameExpression(program, "&lab::last");
    nvrtcAddNameExpression(program, "&plain");
    SHOW(nvrtcGetLoweredName(program, "fill<int, 3>", &kernel_name));
    SHOW(nvrtcCompileProgram(program, 6, options));
    SHOW(nvrtcAddNameExpression(program, "fill<int, 4>"));
    SHOW(nvrtcGetLoweredName(program, "fill<int, 4>", &other_name));
    SHOW(nvrtcGetLoweredName(program, "fill<int, 3>", &kernel_name));
    SHOW(nvrtcGetLoweredName(program, "&lab::last", &variable_name));
    SHOW(nvrtcGetLoweredName(program, "&plain", &other_name));
    nvrtcGetCUBINSize(program, &size);
    std::printf("a cubin of %zu bytes\n", size);
    nvrtcGetPTXSize(program, &size);
    nvrtcGetPTX(program, text);
    std::printf("the size counts the NUL: %d\n", size == std::strlen(text) + 1);

    CUcontext context;
    CUmodule module;
    CUfunction fill, plain;
    CUdeviceptr out, last;
    int values[2] = {};
    void *arguments[] = {&out};
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleLoadData(&module, text);
    cuModuleGetFunction(&fill, module, kernel_name);
    cuModuleGetGlobal(&last, nullptr, module, variable_name);
    cuMemAlloc(&out, sizeof(int));
    cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    cuMemcpyDtoH(&values[0], out, sizeof(int));
    cuMemcpyDtoH(&values[1], last, sizeof(int));
    std::printf("%d %d, and plain gives %d\n", values[0], values[1], cuModuleGetFunction(&plain, module, other_name));
    SHOW(nvrtcDestroyProgram(&program));
}

static void fail_to_compile(const char *source, const char *option, const char *wanted_in_log) {
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source, "wrong.cu", 0, nullptr, nullptr);
    SHOW(nvrtcCompileProgram(program, 1, &option));
    nvrtcGetProgramLog(program, text);
    std::printf("the log has '%s': %d\n", wanted_in_log, std::strstr(text, wanted_in_log) != nullptr);
    nvrtcDestroyProgram(&program);
}

int main() {
    compile_and_run();
    fail_to_compile("__global__ void k() { undeclared = 1; }", "-lineinfo", "wrong.cu");
    fail_to_compile("__global__ void k() {}", "--no-such-option", "no-such-option");
    SHOW(nvrtcCompileProgram(nullptr, 0, nullptr));
}
