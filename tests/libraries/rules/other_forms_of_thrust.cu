// The less usual overloads and members of what minicu has of Thrust. The results are derived by hand.
// program: --check
// expect-stdout: transform_if: 10 0 0 0 2
// expect-stdout: inclusive_scan: 105 109 117 119 120
// expect-stdout: transform_inclusive_scan: 95 91 83 81 80
// expect-stdout: shifts: 5 5 9 3 1
// expect-stdout: updates: 2 3 3 1 6
// expect-stdout: through an output: -5 -4 -8 -2 -1
// expect-stdout: backwards: 1 2 8 4 5
// expect-stdout: partition: 4 2 5 8 1
// expect-stdout: sort: 1 2 4 5 8
// expect-stdout: 2 3 6 1 -5 5 2
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_scan.h>

using namespace thrust::placeholders;
using Vector = thrust::device_vector<int>;

void show(const char *name, const Vector &items) {
    printf("%s:", name);
    for (int item : items)
        printf(" %d", item);
    printf("\n");
}

int main() {
    std::vector<int> h = {5, 4, 8, 2, 1};
    Vector d = h, out(5);
    thrust::transform_if(d.begin(), d.end(), d.begin(), d.begin(), out.begin(), thrust::plus<int>(), _1 % 2 == 1);
    show("transform_if", out);
    thrust::inclusive_scan(d.begin(), d.end(), out.begin(), 100, thrust::plus<int>());
    show("inclusive_scan", out);
    thrust::transform_inclusive_scan(d.begin(), d.end(), out.begin(), thrust::negate<int>(), 100, thrust::plus<int>());
    show("transform_inclusive_scan", out);

    thrust::transform(d.begin(), d.end(), out.begin(), (_1 >> 1 << 1) | 1);
    show("shifts", out);
    thrust::transform(d.begin(), d.end(), out.begin(), ~_1 & 7);
    thrust::for_each(out.begin(), out.begin() + 4, _1 %= 4);
    show("updates", out);

    thrust::copy(h.begin(), h.end(), thrust::make_transform_output_iterator(out.begin(), thrust::negate<int>()));
    show("through an output", out);
    Vector::const_reverse_iterator last = d.rbegin();
    show("backwards", Vector(last, d.crend()));

    Vector stencil = {0, 1, 0, 1, 0};
    int passed = thrust::stable_partition(d.begin(), d.end(), stencil.begin(), _1 == 1) - d.begin();
    show("partition", d);

    thrust::sort(h.begin(), h.end(), [](int &a, int &b) { return a < b; });
    show("sort", h);

    thrust::tuple<int, int> both = thrust::make_pair(5, 6);
    thrust::uniform_int_distribution<int> dice(-5, 5);
    printf("%d %d %d %d %d %d %g\n", passed, thrust::max(3, 4, thrust::greater<int>()), thrust::get<1>(both),
           nullptr != d.data(), dice.a(), dice.max(), thrust::normal_distribution<float>(1, 2).stddev());
}
