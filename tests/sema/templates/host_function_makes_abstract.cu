// A pure virtual function makes its class abstract, even if only the host can call it.
//
// run: --kernel test
// expect-values: out = 1, 1, 0, 0, 1
#include <type_traits>

struct Plain { virtual void f(int n = 0) {} };
struct Pure { virtual void f() const = 0; };
struct Again : Plain { void f(int) override = 0; };

extern "C" __global__ void test(int *out) {
    *out++ = std::is_abstract_v<Pure>;
    *out++ = std::is_abstract_v<Again>;
    *out++ = std::is_abstract_v<Plain>;
    *out++ = std::is_default_constructible_v<Pure>;
    *out++ = std::is_default_constructible_v<Plain>;
}
