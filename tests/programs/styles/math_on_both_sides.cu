// What CUDA adds to the C library's math exists on both sides, and the two agree within the sum of their bounds.
#include <cfloat>
#include <cstdio>

#define FUNCTIONS(X) \
    X(rsqrt) X(rcbrt) X(sinpi) X(cospi) X(erfcx) X(erfinv) X(erfcinv) X(normcdf) X(normcdfinv) X(exp10)
#define NAME(name) #name,
#define CALL(name) static_assert(sizeof name(x) == sizeof x, "the overload keeps the type"); *results++ = name(x);

const char *const names[] = {FUNCTIONS(NAME) "sincospi", "sincos", "remquo", "its quotient"};
constexpr int RESULTS = sizeof names / sizeof *names, INPUTS = 256;

template <class T> __host__ __device__ void evaluate(T x, T *results) {
    FUNCTIONS(CALL)
    T sine, cosine;
    sincospi(x, &sine, &cosine);
    *results++ = sine;
    sincos(x, &sine, &cosine);
    *results++ = cosine;
    int quotient = 0;
    *results++ = remquo(x, (T)0.375, &quotient);
    *results++ = fabs(x) < 1000 ? quotient % 8 : 0;
}

template <class T> __global__ void on_device(const T *inputs, T *results) {
    evaluate(inputs[threadIdx.x], results + threadIdx.x * RESULTS);
}

template <class T> void compare(T epsilon) {
    T *inputs, *results;
    cudaMallocManaged(&inputs, INPUTS * sizeof(T));
    cudaMallocManaged(&results, INPUTS * RESULTS * sizeof(T));
    const T edges[] = {0, 1, -1, 2, (T)1e-30, 1 - epsilon, 9, -9, 26, 1000.5, -1000};
    for (int i = 0; i < INPUTS; i++)
        inputs[i] = i < 11 ? edges[i] : (T)((i - 100) * 0.0137);
    on_device<<<1, INPUTS>>>(inputs, results);
    cudaDeviceSynchronize();
    int different = 0;
    for (int i = 0; i < INPUTS; i++) {
        T host[RESULTS];
        evaluate(inputs[i], host);
        for (int j = 0; j < RESULTS; j++) {
            T device = results[i * RESULTS + j];
            if (device == host[j] || (device != device && host[j] != host[j]) ||
                fabs(device - host[j]) <= 16 * epsilon * fabs(device))
                continue;
            printf("%s(%.17g): %.17g on the host, %.17g on the device\n", names[j], inputs[i], host[j], device);
            different++;
        }
    }
    printf("%d differ\n", different);
}

int main() {
    printf("%.4f %.4f %.4f %.4f\n", erfinvf(0.5f), erfcinv(0.3), normcdfinvf(0.8f), erfcxf(1));
    printf("%zu %zu\n", sizeof j0(1.0f), sizeof yn(2, 1.0f));
    compare<float>(FLT_EPSILON);
    compare<double>(DBL_EPSILON);
}
