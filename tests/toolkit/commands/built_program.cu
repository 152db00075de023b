// minicurun runs a program that is built already, with its flags as the program's variables.
// command: minicuc "$FILE" -o racy && minicurun racy --device cpu -- one two
// expect-stdout: 2 arguments
// command: minicurun racy --check --json report.json
// expect-exit: 1
// expect-stderr: [race]
// command: grep -q '"race"' report.json
// command: minicurun sh --check -- -c ./racy
// expect-exit: 1
// expect-stderr: [race]
// command: minicurun ./racy -O3
// expect-exit: 2
// expect-stderr: is built already
// command: minicurun ./racy one
// expect-exit: 2
// expect-stderr: go after --
#include <cstdio>

__global__ void clash(int *out) {
    *out = threadIdx.x;
}

int main(int argc, char **) {
    int *out;
    cudaMalloc(&out, sizeof *out);
    clash<<<2, 64>>>(out);
    printf("%d arguments\n", argc - 1);
    return cudaDeviceSynchronize();
}
