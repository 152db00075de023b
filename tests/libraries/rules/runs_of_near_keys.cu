// The host compares a key with the first of its run, and the device with the one before it. The results are derived by
// hand.
// program: --check
// expect-stdout: host: 1 3 5 | 3 7 11 | 3
// expect-stdout: device: 1 | 21 | 1
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/unique.h>

struct is_near {
    __host__ __device__ bool operator()(int a, int b) const {
        return a - b < 2 && b - a < 2;
    }
};

template <class It> void show(It first, It last) {
    for (; first != last; ++first)
        printf(" %d", int(*first));
    printf(" |");
}

template <class Vector> void group(const char *side) {
    const Vector keys = {1, 2, 3, 4, 5, 6};
    Vector kept = keys, totals = keys;
    printf("%s:", side);
    show(kept.begin(), thrust::unique(kept.begin(), kept.end(), is_near()));
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), keys.begin(), kept.begin(), totals.begin(), is_near());
    show(totals.begin(), ends.second);
    kept = keys;
    printf(" %d\n",
           int(thrust::unique_by_key(kept.begin(), kept.end(), totals.begin(), is_near()).first - kept.begin()));
}

int main() {
    group<thrust::host_vector<int>>("host");
    group<thrust::device_vector<int>>("device");
}
