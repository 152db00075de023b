// Host code in all of C++: class templates, lambdas, exceptions, smart pointers, raw strings and threads.
#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
using namespace std;

constexpr int kSize = 1'000;
static const char *banner = R"(not<<<a, launch>>>("} __global__)";

namespace {
__global__ void fill(int *data, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] = min(value + i, kSize);
}

struct Failure : runtime_error {
    explicit Failure(cudaError_t error) : runtime_error(cudaGetErrorString(error)) {}
};

template <typename T> class DeviceVector {
    unique_ptr<T, decltype(&cudaFree)> data_{nullptr, &cudaFree};
    size_t size_;

  public:
    explicit DeviceVector(size_t size) : size_(size) {
        T *data;
        if (auto error = ::cudaMalloc(&data, size * sizeof(T)))
            throw Failure(error);
        data_.reset(data);
    }
    void count_from(T value) { return fill<<<(size_ + 127) / 128, 128>>>(data_.get(), static_cast<int>(size_), value); }
    vector<T> read() const {
        vector<T> host(size_);
        cudaMemcpy(host.data(), data_.get(), size_ * sizeof(T), cudaMemcpyDeviceToHost);
        return host;
    }
};
} // namespace

int main() try {
    vector<vector<int>> results(3);
    vector<thread> threads;
    for (int t = 0; t < 3; t++)
        threads.emplace_back([&results, t] {
            DeviceVector<int> numbers(kSize);
            numbers.count_from(100 * t);
            results[t] = numbers.read();
        });
    for_each(threads.begin(), threads.end(), [](auto &t) { t.join(); });
    for (const auto &result : results)
        printf("%d %d\n", result.front(), max(result.back(), 0));
    printf("%g\n", 1.0 * max<int>(2.5, 1.5));
    puts(banner);
    DeviceVector<int> too_much(size_t(1) << 50);
} catch (const exception &error) {
    printf("caught: %s\n", error.what());
}
