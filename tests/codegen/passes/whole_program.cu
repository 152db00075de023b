// The copy of the kernel for MINICU_CHECK is built too, and says nothing.
// command: minicuc -c $FILE --remarks --print-after=promote 2>&1 | grep -c 'IR after\|is inlined'
// expect-stdout: 2
__device__ int twice(int x) { return 2 * x; }
__global__ void kernel(int *out) { *out = twice(*out); }
