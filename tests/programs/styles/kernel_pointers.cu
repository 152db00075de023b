// Overloaded kernels, kernels as values, default arguments, and cudaLaunchKernel.
#include <stdio.h>

__global__ void set(int *out, int value = 7) { *out = value; }
__global__ void set(int *out, float value) { *out = -(int)value; }
extern "C" __global__ void increment(int *out) { ++*out; }
static void __global__ __launch_bounds__(64) twice(int *out) { *out *= 2; }
namespace a::b {
__global__ void twice(int *out) { *out *= 200; }
}
#define DEFINE(T) __global__ void size(int *out, T) { *out = sizeof(T); }
DEFINE(char) DEFINE(double)

typedef void (*Kernel)(int *);
struct Step {
    const char *name;
    Kernel kernel;
};

template <typename K, typename... Args> void launch(K kernel, Args... args) { kernel<<<1, 1>>>(args...); }

int main() {
    int *out;
    cudaMallocManaged(&out, sizeof(int));
    auto show = [&](const char *what) { cudaDeviceSynchronize(), printf("%s: %d\n", what, *out); };
    set<<<1, 1>>>(out, 2.5f), show("float");
    size<<<1, 1>>>(out, 'c'), show("char");
    size<<<1, 1>>>(out, 1.0), show("double");
    set<<<1, 1>>>(out), show("default");
    Step steps[] = {{"increment", increment}, {"twice", twice}, {"a::b::twice", a::b::twice}};
    for (int i = 0; i < 3; i++)
        steps[i].kernel<<<1, 1>>>(out), show(steps[i].name);
    Kernel pointer = increment;
    if (pointer) (*pointer)<<<1, 1>>>(out);
    else twice<<<1, 1>>>(out);
    launch(increment, out), show("twice more");
    void *arguments[] = {&out};
    cudaLaunchKernel((void *)twice, dim3(1), dim3(1), arguments, 0, NULL), show("cudaLaunchKernel");
}
