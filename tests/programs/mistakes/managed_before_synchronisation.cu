// command: minicuc "$FILE" && ./a.out
// expect-no-stderr:
// command: MINICU_CHECK=1 ./a.out
// expect-exit: 1
// expect-stdout: 3 6
// expect-stderr: :23: error: the host uses the managed memory 'out' before the synchronisation
// expect-stderr: :21: note: allocated here
// expect-stderr: the managed memory 'calls' before
// expect-stderr: checked 1 launch: 2 errors, 0 warnings
// To read what the kernel only reads is no mistake.
// expect-no-stderr: 'in'
#include <stdio.h>

__managed__ int calls, untouched;

__global__ void twice(const int *in, int *out) { *out = 2 * *in, calls++; }

int main() {
    int *in, *out;
    cudaMallocManaged(&in, sizeof(int));
    cudaMallocManaged(&out, sizeof(int));
    *in = 3;
    twice<<<1, 1>>>(in, out);
    printf("%d %d\n", *in, *out);
    return untouched + calls - 1;
}
