// cuRAND's integers and uniform values are exact. Normal ones are printed to fewer digits than their functions get right.
// nvcc: -lcurand
#include "show.h"
#include <cstring>
#include <curand_kernel.h>

struct Drawn {
    unsigned bits[8];
    double uniform[10], normal[16];
};

__device__ void draw_fours(curandState *, Drawn *) {
}

__device__ void draw_fours(curandStatePhilox4_32_10_t *state, Drawn *out) {
    uint4 bits = curand4(state);
    float4 floats = curand_uniform4(state);
    double2 doubles = curand_uniform2_double(state);
    float4 normals = curand_normal4(state);
    memcpy(out->bits + 4, &bits, sizeof bits);
    double uniform[] = {floats.x, floats.y, floats.z, floats.w, doubles.x, doubles.y};
    memcpy(out->uniform + 4, uniform, sizeof uniform);
    double normal[] = {normals.x, normals.y, normals.z, normals.w};
    memcpy(out->normal + 12, normal, sizeof normal);
}

template <class State> __global__ void start(State *states) {
    const unsigned long long seeds[] = {0, 1984, 0xfedcba9876543210, ~0ull};
    const unsigned long long subsequences[] = {0, 959999, 0x0123456789abcdef, ~0ull};
    const unsigned long long offsets[] = {0, 1, 0xf0e1d2c3b4a59686, ~0ull};
    int i = threadIdx.x;
    curand_init(seeds[i], subsequences[i], offsets[i], &states[i]);
}

template <class State> __global__ void draw(State *states, Drawn *all) {
    State state = states[threadIdx.x];
    Drawn out = {};
    out.bits[0] = curand(&state);
    skipahead(1000003ull, &state);
    out.bits[1] = curand(&state);
    skipahead_sequence(77ull, &state);
    out.bits[2] = curand(&state);
    for (int i = 0; i < 2; i++) {
        out.uniform[i] = curand_uniform(&state);
        out.uniform[2 + i] = curand_uniform_double(&state);
    }
    for (int i = 0; i < 3; i++) {
        out.normal[i] = curand_normal(&state);
        out.normal[3 + i] = curand_normal_double(&state);
    }
    float2 floats = curand_normal2(&state);
    double2 doubles = curand_normal2_double(&state);
    out.normal[6] = floats.x;
    out.normal[7] = floats.y;
    out.normal[8] = doubles.x;
    out.normal[9] = doubles.y;
    out.normal[10] = curand_log_normal(&state, 0.5f, 0.25f);
    out.normal[11] = curand_log_normal_double(&state, 0.5, 0.25);
    draw_fours(&state, &out);
    out.bits[3] = curand(&state);
    all[threadIdx.x] = out;
}

template <class State> void test_device_side(const char *name) {
    printf("%s: %zu bytes\n", name, sizeof(State));
    Buffer<State> states(4);
    Buffer<Drawn> drawn(4);
    start<<<1, 4>>>(states.items);
    draw<<<1, 4>>>(states.items, drawn.items);
    for (const Drawn &each : drawn.read()) {
        for (unsigned bits : each.bits)
            printf(" %08x", bits);
        printf("\n");
        for (double value : each.uniform)
            printf(" %a", value);
        printf("\n");
        for (double value : each.normal)
            printf(" %.3f", value);
        printf("\n");
    }
}

struct Generator {
    curandGenerator_t handle;
    bool is_on_host;

    // Prints the status, the two ends and a sum of what `function` makes.
    template <class T, class... Parameters>
    void fill(const char *format, curandStatus_t (*function)(curandGenerator_t, T *, size_t, Parameters...), size_t count,
              Parameters... parameters) {
        std::vector<T> values(count);
        Buffer<T> on_device(values);
        printf(" %d:", function(handle, is_on_host ? values.data() : on_device.items, count, parameters...));
        if (!is_on_host)
            values = on_device.read();
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += values[i] * double(i % 7 + 1) / count;
        for (double value : {double(values[0]), double(values[count - 1]), sum})
            printf(format, value);
        printf("\n");
    }
};

void test_host_side(const char *name, curandRngType_t type, bool is_on_host, cudaStream_t stream) {
    printf("%s on the %s\n", name, is_on_host ? "host" : "device");
    Generator g = {nullptr, is_on_host};
    (is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&g.handle, type);
    if (!is_on_host)
        curandSetStream(g.handle, stream);
    curandSetGeneratorOrdering(g.handle, CURAND_ORDERING_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(g.handle, 1234);
    curandGenerateSeeds(g.handle);

    // Each call goes on where the last one stopped, which is in the middle of a round.
    g.fill(" %a", curandGenerate, 5003);
    g.fill(" %a", curandGenerateUniform, 4098);
    g.fill(" %a", curandGenerateUniformDouble, 4101);
    g.fill(" %.3f", curandGenerateNormal, 8194, 1.f, 2.f);
    g.fill(" %.9f", curandGenerateNormalDouble, 10, 1., 2.);
    g.fill(" %.3f", curandGenerateLogNormal, 6, 0.f, .5f);
    g.fill(" %.9f", curandGenerateLogNormalDouble, 6, 0., .5);
    g.fill(" %.3f", curandGenerateNormal, 3, 0.f, 1.f);
    g.fill(" %a", curandGenerate, 7);

    curandSetPseudoRandomGeneratorSeed(g.handle, 0x123456789);
    curandSetGeneratorOffset(g.handle, 5000000 * 262144ull - 5);
    g.fill(" %a", curandGenerate, 11);
    curandSetPseudoRandomGeneratorSeed(g.handle, 5);
    g.fill(" %a", curandGenerate, 3);
    printf(" %d\n", curandDestroyGenerator(g.handle));
}

int main() {
    test_device_side<curandState>("XORWOW");
    test_device_side<curandStatePhilox4_32_10_t>("Philox");
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    for (bool is_on_host : {false, true}) {
        test_host_side("XORWOW", CURAND_RNG_PSEUDO_DEFAULT, is_on_host, stream);
        test_host_side("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, is_on_host, stream);
    }
    cudaStreamDestroy(stream);
}
