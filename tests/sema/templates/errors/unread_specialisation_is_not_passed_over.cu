// A specialisation that only the host can use does no harm, but the primary template never stands in for it.
// compile: -ptx
#include <string>
#include <vector>

template <class T> struct Traits { static const int size = 1; };
template <> struct Traits<std::string> { static const int size = 2; };
template <> struct Traits<long> : std::vector<long> { static const int size = 3; };
template <class T> struct Traits<T *> { std::string name; static const int size = 4; }; // expect-error: 'std::string' is not supported
template <> struct Traits<char> { long double wide; static const int size = 5; };       // expect-error: in memory is not supported

template <class T> constexpr int width = 1;
template <> constexpr int width<char> = sizeof(std::vector<int>); // expect-error: 'std::vector' is not supported

__global__ void unaffected(int *out) { *out = Traits<int>::size + width<int>; }
__global__ void partial(int *out) { *out = Traits<int *>::size; }
__global__ void explicit_one(int *out) { *out = Traits<char>::size; }
__global__ void variable(int *out) { *out = width<char>; }
