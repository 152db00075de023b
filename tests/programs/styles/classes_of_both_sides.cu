// Classes that kernels are given, though much of each is for the host alone.
// nvcc: --expt-relaxed-constexpr
#include <array>
#include <cstdio>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

template <class T> class Samples {
  public:
    using Iterator = typename std::vector<T>::iterator;
    using Getter = int (Samples::*)() const;
    static Getter getters[2];

    explicit Samples(int n) try : name("samples"), on_host(n, T(2)), count(n) {
        cudaMallocManaged(&on_device, n * sizeof(T));
        owner.reset(on_device, cudaFree);
        std::copy(on_host.begin(), on_host.end(), on_device);
    } catch (...) {
        puts("no memory");
    }
    virtual void print(std::ostream &) const {}

    __host__ __device__ int size() const { return count; }
    __device__ auto &operator[](int i) { return on_device[i]; }

  private:
    std::string name;
    std::vector<T> on_host;
    std::shared_ptr<T> owner;
    T *on_device;
    int count;
};

// A destructor makes room for `tag` in the padding, even if it is the host's.
struct Header {
    int length;
    char kind;
    ~Header() {}
};
struct Packet : Header {
    char tag;
};

constexpr std::array<int, 3> weights = {4, 5, 6};

template <class Operator> __global__ void fold(Samples<int> samples, Packet packet, Operator op) {
    constexpr auto own = weights;
    int result = samples[0];
    for (int i = 1; i < samples.size(); i++)
        result = op(result, samples[i]);
    printf("%d %d %d %d\n", result, packet.tag, own[samples[0]], (int)weights.size());
}

// Only the host can call this one, though a template of the device's has its name.
template <class T> __device__ T twice(T x) { return x + x; }
std::string twice(const std::string &text) { return text + text; }

__global__ void doubled() { printf("%d\n", twice(21)); }

int main() {
    Samples<int> samples(4);
    Packet packet;
    packet.tag = 9;
    fold<<<1, 1>>>(samples, packet, std::multiplies<int>());
    fold<<<1, 1>>>(samples, packet, std::plus<>());
    doubled<<<1, 1>>>();
    cudaDeviceSynchronize();
    puts(twice(std::string("ab")).c_str());
}
