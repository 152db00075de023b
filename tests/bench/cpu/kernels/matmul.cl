__kernel void matmul(__global const float *a, __global const float *b, __global float *out, int n) {
    int row = get_global_id(1);
    int column = get_global_id(0);
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        out[row * n + column] = sum;
    }
}
