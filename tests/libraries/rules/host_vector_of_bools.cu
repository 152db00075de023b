// A host_vector of bools is an array of them. The results are derived by hand.
// program: --check
// expect-stdout: 0110 0110 1001 11001 1001 2 1
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

template <class Vector> void show(const Vector &flags) {
    for (bool flag : flags)
        printf("%d", flag);
    printf(" ");
}

int main() {
    thrust::host_vector<bool> h(4, false);
    bool *items = thrust::raw_pointer_cast(h.data());
    bool &third = h[2];
    items[1] = third = true;
    thrust::device_vector<bool> d = h;
    show(d);

    thrust::host_vector<bool> copy(4);
    cudaMemcpy(&copy[0], d.data().get(), 4, cudaMemcpyDeviceToHost);
    show(copy);

    thrust::transform(d.begin(), d.end(), d.begin(), thrust::logical_not<bool>());
    h = d;
    show(h);
    h.insert(h.begin(), true);
    show(h);
    h.erase(h.begin() + 1);
    show(h);
    thrust::host_vector<bool> listed = {true, false, false, true};
    printf("%d %d\n", int(thrust::count(h.begin(), h.end(), true)), h == d && h == listed);
}
