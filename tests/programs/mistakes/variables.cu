// The MINICU_ variables work on a built program, with its source gone, and sum up over its launches.
// command: cp "$FILE" p.cu && minicuc p.cu && rm p.cu && ./a.out
// expect-no-stderr:
// command: MINICU_CHECK=1 MINICU_JSON=report.json ./a.out
// expect-exit: 1
// expect-stderr: p.cu:34:
// expect-stderr: [race]
// expect-stderr: cells[0] = threadIdx.x;
// expect-stderr: checked 3 launches: 1 error
// command: python3 -c "import json; r = json.load(open('report.json')); print(r['status'], len(r['launches']))"
// expect-stdout: finding 3
// command: MINICU_PROFILE=1 MINICU_HTML=page.html ./a.out && grep -c '<html' page.html
// expect-stderr: 3 launches
// command: MINICU_MAX_STEPS=2 ./a.out
// expect-exit: 1
// expect-stderr: [timeout]
// command: MINICU_TIMEOUT=0.05 ./a.out hangs
// expect-exit: 1
// expect-stderr: still in host code
// command: MINICU_MAX_MEMORY=1000000 MINICU_CPU_DEVICES=4 ./a.out
// expect-stdout: out of memory; 4 devices
// command: MINICU_THREADS=many ./a.out
// expect-exit: 2
// expect-stderr: MINICU_THREADS
// command: MINICU_DEVICE=gpu MINICU_LIBCUDA=./absent.so ./a.out
// expect-exit: 2
// command: MINICU_JSON=absent/report.json ./a.out
// expect-exit: 2
// expect-stderr: cannot write 'absent/report.json'
#include <stdio.h>
#include <unistd.h>

__global__ void racy(int *cells) {
    cells[0] = threadIdx.x;
}

int main(int argc, char **) {
    int *cells, *large, devices;
    cudaMalloc(&cells, sizeof(int));
    if (argc > 1)
        pause();
    for (int i = 0; i < 3; i++)
        racy<<<1, 64>>>(cells);
    cudaGetDeviceCount(&devices);
    printf("%s; %d devices\n", cudaGetErrorString(cudaMalloc(&large, 2000000)), devices);
}
