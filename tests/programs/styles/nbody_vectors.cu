// Vector types with the program's own operators, and buffers that are swapped between steps.
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

struct __align__(16) Body {
    float4 position; // w is the mass
    float3 velocity;
};

inline __host__ __device__ float3 operator*(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
inline __host__ __device__ void operator+=(float3 &a, float3 b) { a.x += b.x, a.y += b.y, a.z += b.z; }

__global__ void step(const Body *before, Body *after, int n, float dt) {
    Body me = before[threadIdx.x];
    for (int j = 0; j < n; ++j) {
        const float4 &p = before[j].position;
        float3 d = {p.x - me.position.x, p.y - me.position.y, p.z - me.position.z};
        float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 1.0f);
        me.velocity += d * (p.w * inverse * inverse * inverse * dt);
    }
    me.position.x += me.velocity.x * dt;
    me.position.y += me.velocity.y * dt;
    after[threadIdx.x] = me;
}

int main() {
    const int n = 24;
    std::vector<Body> bodies(n);
    for (int i = 0; i < n; ++i)
        bodies[i] = {make_float4(3 * std::cos(i), 2 * std::sin(i), 0, 1 + i % 3), make_float3(0, 1, 0) * 0.5f};
    Body *a, *b;
    cudaMalloc(&a, n * sizeof(Body));
    cudaMalloc(&b, n * sizeof(Body));
    cudaMemcpy(a, bodies.data(), n * sizeof(Body), cudaMemcpyHostToDevice);
    for (int i = 0; i < 5; ++i, std::swap(a, b))
        step<<<1, n>>>(a, b, n, 0.05f);
    cudaMemcpy(bodies.data(), a, n * sizeof(Body), cudaMemcpyDeviceToHost);
    printf("%zu %zu: %.3f %.3f\n", sizeof(Body), alignof(double2), bodies[5].position.x, bodies[5].position.y);
}
