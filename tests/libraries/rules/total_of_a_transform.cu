// On the device, a total has the type that the operator makes of the initial value and a transformed item. On the host,
// each item is first given the initial value's type. The results are derived by hand.
// program: --check
// expect-stdout: device: -3 2
// expect-stdout: lambda: 6
// expect-stdout: host: 0 -1
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/transform_reduce.h>

int main() {
    thrust::device_vector<float> d(4, 0.75f);
    int negated = thrust::transform_reduce(d.begin(), d.end(), thrust::negate<float>(), 0, thrust::plus<>());
    int squares = thrust::inner_product(d.begin(), d.end(), d.begin(), 0, thrust::plus<>(), thrust::multiplies<>());
    printf("device: %d %d\n", negated, squares);

    auto twice = [] __device__(float x) -> float { return 2 * x; };
    printf("lambda: %g\n", thrust::transform_reduce(d.begin(), d.end(), twice, 0.0f, thrust::plus<float>()));

    thrust::host_vector<float> h = d;
    int cut = thrust::transform_reduce(h.begin(), h.end(), thrust::negate<float>(), 0, thrust::plus<>());
    int kept = thrust::transform_reduce(h.begin(), h.end(), thrust::square<float>(), -1, thrust::plus<>());
    printf("host: %d %d\n", cut, kept);
}
