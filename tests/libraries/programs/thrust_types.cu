// Thrust's vectors, pointers, iterators, tuples and policies, with users' own types, functors and lambdas.
// nvcc: --extended-lambda
#include "show.h"
#include <iostream>
#include <iterator>
#include <list>
#include <thrust/binary_search.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/universal_vector.h>
#include <thrust/zip_function.h>

#define ALL(v) v.begin(), v.end()

template <class T> void print(const char *name, const thrust::device_vector<T> &v) {
    show(name, thrust::host_vector<T>(v));
}

void test_vectors() {
    std::list<int> list = {5, 6, 7};
    thrust::device_vector<int> v(ALL(list)), w = {1, 2};
    v.push_back(8);
    v.insert(v.begin() + 1, ALL(w));
    v.insert(v.end(), 2, 9);
    v.erase(v.begin() + 3);
    v.resize(9);
    v.pop_back();
    v.front()++;
    v.back() = v[1];
    thrust::copy(ALL(v), std::ostream_iterator<int>(std::cout, " "));
    w = v;
    std::cout << (v == w) << (v != thrust::host_vector<int>(ALL(list))) << v.empty() << std::endl;

    int *before = thrust::raw_pointer_cast(&w[0]);
    w = std::vector<int>(4, 3);
    printf("it stays: %d\n", before == w.data().get());
    thrust::device_vector<double> wide = v, moved = std::move(wide);
    thrust::copy_n(w.begin(), 2, moved.begin() + 1);
    print("converted", moved);
    std::vector<float> narrow(moved.size());
    thrust::copy(moved.rbegin(), moved.rend(), narrow.begin());
    show("backwards", narrow);
    thrust::device_vector<bool> flags(thrust::host_vector<bool>(3, true));
    print("flags", flags);

    thrust::device_ptr<int> p = thrust::device_malloc<int>(6);
    thrust::sequence(p, p + 6, 1);
    thrust::device_ptr<const int> same = thrust::device_pointer_cast(p.get());
    printf("%d %d %td\n", int(*thrust::max_element(same, same + 6)), same == p, thrust::distance(p, p + 4));
    thrust::device_free(p);

    thrust::universal_vector<int> managed(5, 2);
    managed[3] = 1;
    thrust::sort(ALL(managed));
    show("managed", managed);
    try {
        thrust::device_vector<char> huge(size_t(1) << 50);
    } catch (const std::bad_alloc &) {
        printf("bad_alloc, and then %d\n", cudaGetLastError());
    }
}

struct Particle {
    float mass;
    char kind;
    __host__ __device__ Particle(float mass = 2, char kind = 'p') : mass(mass), kind(kind) {
    }
    __host__ __device__ bool operator<(const Particle &other) const {
        return mass < other.mass;
    }
};

struct Range {
    int low, high;
    __host__ __device__ Range(int low = 0, int high = 0) : low(low), high(high) {
    }
};

struct Mass {
    __host__ __device__ float operator()(const Particle &p) const {
        return p.mass;
    }
};

struct MultiplyAdd {
    template <class Tuple> __device__ void operator()(Tuple t) const {
        thrust::get<2>(t) += thrust::get<0>(t) * thrust::get<1>(t);
    }
};

struct Sum {
    __host__ __device__ int operator()(const thrust::tuple<int, int> &t) const {
        auto [a, b] = t;
        return a + b;
    }
};

void test_own_types() {
    thrust::device_vector<Particle> particles(2000);
    thrust::device_vector<float> masses = numbers<float>(1500, -50, 100);
    thrust::transform(ALL(masses), particles.begin(), [] __device__(float mass) { return Particle(mass, 'q'); });
    thrust::sort(ALL(particles));
    auto first_mass = thrust::make_transform_iterator(particles.begin(), Mass());
    print("masses", thrust::device_vector<float>(first_mass, first_mass + 2000));
    Particle last = particles.back();
    printf("%g %c %g\n", last.mass, last.kind, float(first_mass[1000]));

    auto to_range = [] __host__ __device__(float mass) { return Range(mass, mass); };
    auto join = [] __host__ __device__(Range a, Range b) { return Range(thrust::min(a.low, b.low), thrust::max(a.high, b.high)); };
    Range range = thrust::transform_reduce(ALL(masses), to_range, Range(0, 0), join);
    printf("from %d to %d\n", range.low, range.high);

    thrust::sort(ALL(masses), [] __device__(float a, float b) { return a * a < b * b || (a * a == b * b && a < b); });
    print("by a lambda", masses);
    masses = std::vector<float>{2.5, 0, -1e9, -0.25, 1e-3, -7.5, 3e8};
    thrust::sort(ALL(masses));
    print("floats", masses);

    // The type of the initial value, or of the operator, decides how a sum is rounded.
    thrust::device_vector<float> halves(8, 1.5f);
    printf("%d %d %g\n", thrust::reduce(ALL(halves), 0), thrust::reduce(ALL(halves), 0, thrust::plus<float>()),
           thrust::reduce(ALL(halves), 0.0));
}

void test_iterators() {
    using namespace thrust::placeholders;
    thrust::device_vector<int> a = numbers<int>(100, 0, 5), b = numbers<int>(100, 0, 50, 2), c(100, 1);
    thrust::counting_iterator<int> zero(0);
    printf("%d %d\n", thrust::reduce(zero, zero + 1000), zero[7]);
    thrust::for_each(thrust::make_zip_iterator(thrust::make_tuple(a.begin(), zero, c.begin())),
                     thrust::make_zip_iterator(thrust::make_tuple(a.end(), zero + 100, c.end())), MultiplyAdd());
    print("zipped", c);

    auto pairs = thrust::make_zip_iterator(a.begin(), b.begin());
    thrust::sort(pairs, pairs + 100, thrust::greater<thrust::tuple<int, int>>());
    print("sorted as pairs", b);
    int first, second;
    thrust::tie(first, second) = thrust::tuple<int, int>(pairs[3]);
    pairs[0] = thrust::make_tuple(second, first);
    thrust::transform(pairs, pairs + 100, c.begin(), Sum());
    print("sums", c);
    thrust::transform(pairs, pairs + 100, c.begin(), thrust::make_zip_function(thrust::multiplies<int>()));
    thrust::transform(ALL(c), thrust::make_constant_iterator(10), c.begin(), -_1 * 2 + _2 % 3);
    print("placeholders", c);

    auto every_third = thrust::make_permutation_iterator(b.begin(), thrust::make_transform_iterator(zero, _1 * 3));
    thrust::fill(every_third, every_third + 34, -1);
    print("every third", b);
    auto ends = thrust::reduce_by_key(ALL(a), thrust::constant_iterator<int>(1), thrust::make_discard_iterator(), c.begin());
    c.erase(ends.second, c.end());
    print("lengths of runs", c);
    thrust::sort_by_key(ALL(c), pairs);
    print("pairs as values", b);
}

__global__ void in_a_thread(int *rows, int length, int *results) {
    int *row = rows + threadIdx.x * length;
    thrust::sort(thrust::seq, row, row + length);
    results[threadIdx.x] = thrust::reduce(thrust::seq, row, row + 5) + (thrust::lower_bound(thrust::seq, row, row + length, 50) - row);
}

void test_policies() {
    Buffer<int> rows(numbers<int>(400, 0, 100)), results(4);
    for (int length : {10, 100}) {
        in_a_thread<<<1, 4>>>(rows, length, results);
        show("in a thread", results.read());
    }
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int *raw = rows;
    thrust::exclusive_scan(thrust::cuda::par_nosync.on(stream), raw, raw + 400, raw);
    printf("%d\n", thrust::reduce(thrust::cuda::par.on(stream), raw, raw + 400));
    thrust::for_each_n(thrust::device, thrust::make_counting_iterator(0), 400, [raw] __device__(int i) { raw[i] %= 7; });
    std::vector<int> on_host = rows.read();
    thrust::sort(thrust::host, on_host.data(), on_host.data() + 200);
    show("raw pointers", on_host);
    cudaStreamDestroy(stream);
}

struct Random {
    __host__ __device__ float operator()(int i) const {
        thrust::default_random_engine engine(42);
        engine.discard(i);
        return thrust::uniform_real_distribution<float>(0, 1024)(engine);
    }
};

void test_random() {
    thrust::device_vector<float> values(50);
    thrust::transform(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(50), values.begin(), Random());
    print("uniform", values);
    thrust::minstd_rand engine;
    thrust::uniform_int_distribution<int> die(1, 6);
    thrust::host_vector<int> throws(50);
    thrust::generate(ALL(throws), [&] { return die(engine); });
    show("die", throws);
    thrust::random::normal_distribution<double> normal(1, 2);
    for (int i = 0; i < 4; i++)
        printf("%.6f\n", normal(engine));
}

int main() {
    test_vectors();
    test_own_types();
    test_iterators();
    test_policies();
    test_random();
}
