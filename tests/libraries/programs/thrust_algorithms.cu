// Each of Thrust's algorithms, on the device and on the host.
// nvcc: --extended-lambda
#include "show.h"
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

struct IsOdd {
    __host__ __device__ bool operator()(int x) const {
        return x % 2 != 0;
    }
};
struct ByLastDigit {
    __host__ __device__ bool operator()(int a, int b) const {
        return a % 10 < b % 10;
    }
};
struct Seven {
    __host__ __device__ int operator()() const {
        return 7;
    }
};
struct Triple {
    __host__ __device__ void operator()(int &x) const {
        x *= 3;
    }
};

#define ALL(v) v.begin(), v.end()

template <class Vector> void print(const char *name, const Vector &v, typename Vector::iterator end) {
    show(name, thrust::host_vector<int>(v.begin(), v.begin() + (end - v.begin())));
}
template <class Vector> void print(const char *name, Vector &v) {
    print(name, v, v.end());
}

template <class Vector> void test_transforms(const Vector &a, const Vector &b) {
    size_t n = a.size();
    Vector out(n), order(n);
    thrust::fill(ALL(out), 4);
    thrust::generate_n(thrust::fill_n(out.begin(), n / 3, 5), n / 3, Seven());
    thrust::for_each_n(out.begin(), n / 2, Triple());
    print("fill, generate, for_each", out);
    thrust::sequence(ALL(out), 10, -3);
    print("sequence", out);
    thrust::tabulate(ALL(out), thrust::negate<int>());
    thrust::transform_if(ALL(a), b.begin(), out.begin(), thrust::negate<int>(), IsOdd());
    print("tabulate, transform_if", out);
    thrust::transform(ALL(a), b.begin(), out.begin(), thrust::minus<int>());
    thrust::replace(ALL(out), 2, 1000);
    thrust::replace_if(ALL(out), IsOdd(), -1);
    print("transform, replace", out);
    thrust::adjacent_difference(ALL(out), out.begin());
    print("adjacent_difference", out);

    thrust::sequence(ALL(order));
    thrust::reverse(order.begin() + n / 4, order.end());
    thrust::gather(ALL(order), a.begin(), out.begin());
    print("reverse, gather", out);
    thrust::scatter(ALL(b), order.begin(), out.begin());
    thrust::scatter_if(ALL(a), order.begin(), b.begin(), out.begin());
    thrust::swap_ranges(out.begin(), out.begin() + n / 2, order.begin());
    print("scatter, swap_ranges", out);
}

template <class Vector> void test_reductions(const Vector &a, const Vector &b) {
    printf("reduce %d %d %d %d\n", thrust::reduce(ALL(a)), thrust::reduce(ALL(a), -2000, thrust::maximum<int>()),
           thrust::transform_reduce(ALL(b), thrust::square<int>(), 5, thrust::plus<int>()),
           thrust::inner_product(ALL(a), b.begin(), 1));
    auto extrema = thrust::minmax_element(ALL(b));
    printf("extrema %td %td %td %td\n", thrust::min_element(ALL(a)) - a.begin(),
           thrust::max_element(ALL(a), ByLastDigit()) - a.begin(), extrema.first - b.begin(), extrema.second - b.begin());
    printf("count %td %td, find %td %td %td\n", thrust::count(ALL(b), 2), thrust::count_if(ALL(a), IsOdd()),
           thrust::find(ALL(a), 77) - a.begin(), thrust::find_if(ALL(a), IsOdd()) - a.begin(),
           thrust::find_if_not(ALL(a), IsOdd()) - a.begin());
    printf("truths %d %d %d %d %d %d\n", thrust::all_of(ALL(a), IsOdd()), thrust::any_of(ALL(a), IsOdd()),
           thrust::none_of(ALL(a), IsOdd()), thrust::equal(ALL(a), a.begin()), thrust::equal(ALL(a), b.begin()),
           thrust::is_sorted(ALL(a)));
}

template <class Vector> void test_scans(const Vector &a, const Vector &keys) {
    Vector out = a, out_keys(a.size());
    print("exclusive_scan", out, thrust::exclusive_scan(ALL(out), out.begin(), 4));
    print("inclusive_scan", out, thrust::inclusive_scan(ALL(a), out.begin(), thrust::minimum<int>()));
    thrust::transform_inclusive_scan(ALL(a), out.begin(), thrust::negate<int>(), thrust::plus<int>());
    print("transform_inclusive_scan", out);
    thrust::transform_exclusive_scan(ALL(a), out.begin(), thrust::negate<int>(), 9, thrust::plus<int>());
    print("transform_exclusive_scan", out);
    print("inclusive_scan_by_key", out, thrust::inclusive_scan_by_key(ALL(keys), a.begin(), out.begin()));
    print("exclusive_scan_by_key", out, thrust::exclusive_scan_by_key(ALL(keys), out.begin(), out.begin(), 2));
    auto ends = thrust::reduce_by_key(ALL(keys), a.begin(), out_keys.begin(), out.begin());
    print("reduce_by_key", out_keys, ends.first);
    print("its totals", out, ends.second);
}

template <class Vector> void test_compaction(const Vector &a, const Vector &b) {
    Vector out(a.size()), values(a.size());
    print("copy_if", out, thrust::copy_if(ALL(a), out.begin(), IsOdd()));
    print("with a stencil", out, thrust::copy_if(ALL(a), b.begin(), out.begin(), IsOdd()));
    print("remove_copy", out, thrust::remove_copy(ALL(b), out.begin(), 1));
    out = a;
    print("remove_if", out, thrust::remove_if(ALL(out), IsOdd()));
    out = b;
    print("remove", out, thrust::remove(ALL(out), 0));
    out = a;
    printf("%td first\n", thrust::stable_partition(ALL(out), IsOdd()) - out.begin());
    print("stable_partition", out);
    print("unique_copy", out, thrust::unique_copy(ALL(b), out.begin()));
    print("unique_by_key_copy", values, thrust::unique_by_key_copy(ALL(b), a.begin(), out.begin(), values.begin()).second);
    out = b;
    print("unique", out, thrust::unique(ALL(out)));
    out = b;
    values = a;
    print("unique_by_key", values, thrust::unique_by_key(ALL(out), values.begin()).second);
}

template <class Vector> void test_sorts(const Vector &a, const Vector &b) {
    Vector keys = a, values = b;
    thrust::stable_sort(ALL(keys), ByLastDigit());
    print("stable_sort", keys);
    keys = a;
    thrust::stable_sort_by_key(ALL(keys), values.begin(), ByLastDigit());
    print("stable_sort_by_key", values);
    thrust::stable_sort_by_key(ALL(values), keys.begin(), thrust::greater<int>());
    print("descending", keys);
    thrust::sort(keys.rbegin(), keys.rend());
    print("backwards", keys);
    thrust::sort(ALL(keys));
    print("sort", keys);

    auto range = thrust::equal_range(ALL(keys), 77);
    printf("search %td %td %d %d %d\n", range.first - keys.begin(), range.second - keys.begin(),
           thrust::binary_search(ALL(keys), 77), thrust::binary_search(ALL(keys), 5000), thrust::is_sorted(ALL(keys)));
    print("lower_bound", values, thrust::lower_bound(ALL(keys), ALL(a), values.begin()));
    print("upper_bound", values, thrust::upper_bound(ALL(keys), ALL(a), values.begin()));
    print("binary_search", values, thrust::binary_search(ALL(keys), ALL(b), values.begin()));
}

template <class Vector> void test(const char *where, size_t n) {
    printf("%zu items on the %s\n", n, where);
    Vector a = numbers<int>(n, 1, 999), b = numbers<int>(n, 0, 3, 2);
    if (n > 3000)
        thrust::fill(b.begin() + 900, b.begin() + 2500, 2); // a run that spans warps' segments
    test_transforms(a, b);
    test_reductions(a, b);
    test_scans(a, b);
    test_compaction(a, b);
    test_sorts(a, b);
}

int main() {
    for (size_t n : {0, 1, 33, 6500})
        test<thrust::device_vector<int>>("device", n);
    for (size_t n : {33, 6500})
        test<thrust::host_vector<int>>("host", n);
}
