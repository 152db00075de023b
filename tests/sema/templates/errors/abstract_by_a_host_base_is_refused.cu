// The parameters of a host method are not read, so whether it overrides the pure one is not known.
// compile: -ptx
#include <type_traits>

struct Shape { virtual void draw(int) = 0; };
struct Square : Shape { void draw(long) {} };

__global__ void k(bool *out) { *out = std::is_abstract<Square>::value; } // expect-error: pure virtual host function, is not supported
