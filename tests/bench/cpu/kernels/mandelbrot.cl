// The fused operations are spelled out, so that both languages round alike and the counts agree.
__kernel void mandelbrot(__global int *out, int n) {
    int column = get_global_id(0);
    int row = get_global_id(1);
    float step = 3.0f / n, cx = fma(step, (float)column, -2.0f), cy = fma(step, (float)row, -1.5f);
    float x = 0, y = 0;
    int turns = 0;
    while (turns < 128 && fma(x, x, y * y) < 4.0f) {
        float next_x = fma(x, x, fma(-y, y, cx));
        y = fma(2.0f * x, y, cy);
        x = next_x;
        turns++;
    }
    out[row * n + column] = turns;
}
