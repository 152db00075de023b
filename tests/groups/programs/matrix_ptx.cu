// mma.sync, ldmatrix, movmatrix and cp.async as inline PTX. Products are compared bit for bit, in several ranges.
// nvcc: -arch=sm_80
#include "matrices.h"

enum { WARPS = 4, WORDS = WARPS * 32 * 4 };

#define OPERANDS                                                                                                       \
    "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w) : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y)
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}, {%8}"
#define A2 "{%4, %5}, {%8}"
#define A4 "{%4, %5, %6, %7}, {%8, %9}"

#define PRODUCT(name, form, sums, factors)                                                                             \
    __global__ void name(const uint4 *as, const uint4 *bs, uint4 *ds) {                                                \
        uint4 a = as[threadIdx.x], b = bs[threadIdx.x], d = ds[threadIdx.x];                                           \
        asm("mma.sync.aligned." form " " sums ", " factors ", " sums ";" : OPERANDS);                                  \
        ds[threadIdx.x] = d;                                                                                           \
    }

PRODUCT(half_k8, "m16n8k8.row.col.f32.f16.f16.f32", D4, A2)
PRODUCT(half_k16, "m16n8k16.row.col.f32.f16.f16.f32", D4, A4)
PRODUCT(all_half_k8, "m16n8k8.row.col.f16.f16.f16.f16", D2, A2)
PRODUCT(all_half_k16, "m16n8k16.row.col.f16.f16.f16.f16", D2, A4)
PRODUCT(bfloat_k8, "m16n8k8.row.col.f32.bf16.bf16.f32", D4, A2)
PRODUCT(bfloat_k16, "m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4)
PRODUCT(tf32_k4, "m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2)
PRODUCT(tf32_k8, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4)
PRODUCT(bytes_m8, "m8n8k16.row.col.s32.s8.u8.s32", D2, A1)
PRODUCT(bytes_k16, "m16n8k16.row.col.s32.u8.s8.s32", D4, A2)
PRODUCT(bytes_k32, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4, A4)

template <class T, class Sum>
void test(const char *name, void (*kernel)(const uint4 *, const uint4 *, uint4 *), Range range, bool has_specials) {
    T *a = random_array<T>(WORDS * 4 / sizeof(T), range), *b = random_array<T>(WORDS * 4 / sizeof(T), range);
    Sum *d = random_array<Sum>(WORDS * 4 / sizeof(Sum), {2 * range.scale, range.spread});
    if (has_specials) {
        float infinity = INFINITY;
        a[1] = b[0] = (T)infinity;
        a[WORDS / 2] = (T)(infinity - infinity);
        d[WORDS / 2] = (Sum)-infinity;
    }
    kernel<<<1, WARPS * 32>>>((const uint4 *)a, (const uint4 *)b, (uint4 *)d);
    require_success();
    char title[80];
    snprintf(title, sizeof title, "%s at 2^%d%s", name, range.scale, has_specials ? ", not all finite" : "");
    show_words(title, d, WORDS * 4);
}

#define TEST(T, Sum, kernel, ...) test<T, Sum>(#kernel, kernel, {__VA_ARGS__}, false)
#define TEST_FLOATS(T, Sum, kernel, least, most)                                                                       \
    TEST(T, Sum, kernel, 0, 1), TEST(T, Sum, kernel, 1, 7), TEST(T, Sum, kernel, least, 5),                            \
        TEST(T, Sum, kernel, most, 2), test<T, Sum>(#kernel, kernel, {0, 1}, true)

__global__ void doubles(Row *rows) {
    double a = 1.0 / (threadIdx.x + 3), b = 7.1 - threadIdx.x, d0 = a * a, d1 = -b;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(d0), "+d"(d1)
        : "d"(a), "d"(b));
    NOTE(__double_as_longlong(d0));
    NOTE(__double_as_longlong(d1));
}

__device__ __align__(16) unsigned char source[512];

__global__ void moves(Row *rows) {
    __shared__ __align__(16) unsigned short tile[32][24];
    __shared__ uint4 copies[32];
    unsigned lane = threadIdx.x;
    for (int i = 0; i < 24; i++)
        tile[lane][i] = lane * 100 + i;
    for (int i = 0; i < 16; i++)
        source[lane * 16 + i] = lane * 5 + i + 1;
    __syncthreads();

    unsigned row = __cvta_generic_to_shared(&tile[lane * 5 % 32][8]);
    unsigned r0, r1, r2, r3;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(r0) : "r"(row));
    NOTE(r0);
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];" : "=r"(r0), "=r"(r1) : "l"(tile[lane]));
    NOTE((long long)r0 << 32 | r1);
    asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4+16];"
                 : "=r"(r0), "=r"(r1), "=r"(r2), "=r"(r3)
                 : "r"(row));
    NOTE((long long)r0 << 32 | r1);
    NOTE((long long)r2 << 32 | r3);
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(r2));
    NOTE(r2);

    unsigned to = __cvta_generic_to_shared(&copies[lane]);
    const unsigned char *from = source + (31 - lane) * 16;
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(lane % 17));
    asm volatile("cp.async.wait_all;" ::: "memory");
    NOTE((long long)copies[lane].x << 32 | copies[lane].y);
    NOTE((long long)copies[lane].z << 32 | copies[lane].w);
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 8, p;"
                 "@p cp.async.ca.shared.global [%0+8], [%1+4], 4; }" ::"r"(to),
                 "l"(from), "r"(lane % 3)
                 : "memory");
    asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
    NOTE((long long)copies[lane].x << 32 | copies[lane].y);
    NOTE(copies[lane].z);
}

int main(int argc, char **) {
    shows_all = argc > 1;
    TEST_FLOATS(half, float, half_k8, -14, 12);
    TEST_FLOATS(half, float, half_k16, -14, 12);
    TEST_FLOATS(half, half, all_half_k8, -9, 7);
    TEST_FLOATS(half, half, all_half_k16, -9, 7);
    TEST_FLOATS(__nv_bfloat16, float, bfloat_k8, -66, 63);
    TEST_FLOATS(__nv_bfloat16, float, bfloat_k16, -66, 63);
    TEST_FLOATS(float, float, tf32_k4, -66, 63);
    TEST_FLOATS(float, float, tf32_k8, -66, 63);
    TEST(int, int, bytes_m8, 0, 0);
    TEST(int, int, bytes_k16, 0, 0);
    TEST(int, int, bytes_k32, 0, 0);
    tabulate("doubles", doubles, 32);
    tabulate("moves", moves, 32);
}
