// A built program is traced in its debug code, and a watch follows the buffer from kernel to kernel and to the host.
// command: minicuc "$FILE" -o program && MINICU_TRACE=1@1 MINICU_JSON=r.json ./program
// expect-stdout: 34
// expect-stderr: in kernel 'number', launch 1
// expect-stderr: => i = 17
// expect-stderr: in kernel 'twice', launch 2
// expect-stderr: data[17] = 34
// command: python3 -c 'import json; step = json.load(open("r.json"))["trace"][1];
//+ print(step["line"], step["thread"], step["block"], step["values"])'
// expect-stdout: 22 [1, 0, 0] [1, 0, 0] [{'name': 'i', 'value': '17'}]
// command: minicurun ./program --watch 'c[17]'
// expect-stderr: :23: thread (1,0,0) of block (1,0,0) writes c[17] = 17
// expect-stderr: thread (1,0,0) of block (1,0,0) reads data[17] = 17
// expect-stderr: thread (1,0,0) of block (1,0,0) writes data[17] = 34
// expect-stderr: :33: cudaMemcpy reads c[17] = 34
// command: minicurun ./program --watch 'd[17]'
// expect-exit: 2
// expect-stderr: cannot watch 'd[17]'
#include <stdio.h>

__global__ void number(int *c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = i;
}

__global__ void twice(int *data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

int main() {
    int host[32], *device;
    cudaMalloc(&device, sizeof host);
    number<<<2, 16>>>(device);
    twice<<<2, 16>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\n", host[17]);
}
