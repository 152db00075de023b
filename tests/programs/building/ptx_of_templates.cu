// The PTX of a whole program holds the kernels that only its host code instantiates.
// command: minicuc "$FILE" -o k.ptx && minicurun k.ptx --kernel 'fill<16>' --grid 1 --block 2 --expect out=16,16
// command: minicuc "$FILE" -DBROKEN -ptx
// expect-exit: 1
// expect-stderr: ptx_of_templates.cu:11:
template <int N> __global__ void fill(int *out) { out[threadIdx.x] = N; }

int main() {
    fill<16><<<1, 2>>>(nullptr);
#ifdef BROKEN
    return oops;
#endif
}
