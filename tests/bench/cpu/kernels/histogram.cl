#define BINS 256

__kernel void histogram(__global const int *in, __global int *out, int n) {
    __local int counts[BINS];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_add(&counts[in[i] % BINS], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[get_local_id(0)], counts[get_local_id(0)]);
}
