// The algorithms that shorten a range may write over their input. The results are compared with plain loops.
// program: --check
// expect-stdout: reduce_by_key: right right
// expect-stdout: copy_if: right
// expect-stdout: unique_copy: right
// expect-stdout: unique_by_key_copy: right right
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/unique.h>

using Device = thrust::device_vector<int>;

const char *verdict(Device &items, Device::iterator end, const std::vector<int> &expected) {
    thrust::host_vector<int> found(items.begin(), end);
    return std::vector<int>(found.begin(), found.end()) == expected ? "right" : "wrong";
}

struct is_odd {
    __host__ __device__ bool operator()(int x) const {
        return x % 2 != 0;
    }
};

int main() {
    std::vector<int> keys, values, run_keys, totals, firsts, odd_values;
    for (int i = 0; i < 3000; i++) {
        keys.push_back(i * 2 / 3);
        values.push_back(i % 7);
        if (i == 0 || keys[i] != keys[i - 1]) {
            run_keys.push_back(keys[i]);
            firsts.push_back(values[i]);
            totals.push_back(0);
        }
        totals.back() += values[i];
        if (is_odd()(values[i]))
            odd_values.push_back(values[i]);
    }

    Device k = keys, v = values;
    auto ends = thrust::reduce_by_key(k.begin(), k.end(), v.begin(), k.begin(), v.begin());
    printf("reduce_by_key: %s %s\n", verdict(k, ends.first, run_keys), verdict(v, ends.second, totals));

    k = keys, v = values;
    printf("copy_if: %s\n", verdict(v, thrust::copy_if(v.cbegin(), v.cend(), v.begin(), is_odd()), odd_values));
    printf("unique_copy: %s\n", verdict(k, thrust::unique_copy(k.begin(), k.end(), k.begin()), run_keys));

    k = keys, v = values;
    ends = thrust::unique_by_key_copy(k.begin(), k.end(), v.begin(), k.begin(), v.begin());
    printf("unique_by_key_copy: %s %s\n", verdict(k, ends.first, run_keys), verdict(v, ends.second, firsts));
}
