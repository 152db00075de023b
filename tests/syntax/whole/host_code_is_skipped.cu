// None of the host code here is in the dialect, and some of it shares its names with the kernel's variables.
// compile: -ptx
// ptx-has: \.entry scale\(
#include <functional>
#include <iostream>
#include <map>
#include <vector>
using namespace std;
using namespace std::literals;
namespace fs = std;

template <class K, class V = std::vector<std::pair<K, int>>> class Cache final : private std::map<K, V> {
  public:
    Cache() try : limit{4}, name("{") {
    } catch (...) {
    }
    template <class... A> auto get(A &&...a) -> decltype(V(a...)) { return V(std::forward<A>(a)...); }
    virtual ~Cache() noexcept = default;

  private:
    int limit;
    std::string name;
};

std::vector<float> data(16, 1.0f), out{1, 2};
auto n = [](int x) { return x < 3 ? '}' : ')'; };
std::function<int(int)> factor = [](int x) { return x; };
const char *i = R"(__global__ void fake() { )";
std::ostream &operator<<(std::ostream &stream, const Cache<int> &) { return stream << "}"; }

constexpr int offset = 2;
static const float bias = 0.5f * offset;
enum Mode { PLAIN, DOUBLED = offset };
typedef struct {
    float gain;
} Settings;

__global__ void scale(float *out, const float *data, Settings factor, int n) {
    int i = threadIdx.x;
    if (i < n)
        out[i] = data[i] * factor.gain * DOUBLED + bias;
}

int main() {
    scale<<<1, 16>>>(nullptr, nullptr, Settings{2}, 0);
    cout << "done"s << endl;
}
