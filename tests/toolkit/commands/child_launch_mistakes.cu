// command: not minicuc -rdc=true -DWRONG "$FILE"
// expect-stderr: 'helper' is no kernel
// expect-stderr: a launch is written
// expect-stderr: 'child' takes 1 argument, but 0 were given
// expect-stderr: CUDA lets no kernel wait for its children
// command: not minicuc -ptx "$FILE"
// expect-stderr: launching a kernel from device code is not supported except in a whole program that is built with -rdc=true
// command: minicuc -rdc=true "$FILE" -o program && MINICU_DEVICE=cpu ./program
// expect-stderr: a launch or a call in 'parent' fails, unknown to the program: invalid configuration
// expect-stderr: a kernel's launch of 'child' fails
// expect-stdout: through a pointer
// command: MINICU_DEVICE=cpu not ./program flood
// expect-stderr: one launch of 'flood' is past the limit of 16 MiB
// command: MINICU_DEVICE=cpu not ./program two arguments
// expect-stderr: a kernel launches 'elsewhere', which no file of the program defines
#include <stdio.h>

__global__ void __launch_bounds__(32) child(const char *text) { printf("%s\n", text); }
__global__ void elsewhere();
__device__ void helper() { child<<<1, 1>>>("through a pointer"); }
__device__ void (*pointer)() = helper;

__global__ void parent() {
    child<<<0, 1>>>("no blocks");
    child<<<1, 64>>>("past its bounds");
#ifdef WRONG
    helper<<<1, 1>>>();
    child<<<1>>>("");
    child<<<1, 1>>>();
    cudaDeviceSynchronize();
#endif
}

__global__ void indirect() { pointer(); }
__global__ void flood() { child<<<1, 1>>>(""); }
__global__ void orphan() { elsewhere<<<1, 1>>>(); }

int main(int argc, char **) {
    if (argc == 2)
        flood<<<256, 1024>>>();
    if (argc == 3)
        orphan<<<1, 1>>>();
    parent<<<1, 1>>>();
    indirect<<<1, 1>>>();
    cudaDeviceSynchronize();
}
