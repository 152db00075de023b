// std::string::size_type is size_t, also where minicu knows how much room a std::string takes.
// command: not minicuc -c $FILE
// expect-stderr: is not supported in device code
// expect-stderr: device code needs 'Traits' here, and that specialisation may apply
#include <string>

template <class T> struct Traits { static const int id = 1; };
template <> struct Traits<std::string::size_type> { static const int id = 2; };

__global__ void test(int *out) { *out = Traits<size_t>::id; }
