// compile: -c
template <class T> struct Cell { int T::*member; }; // expect-error: a pointer to a member is not supported
template <class T> __global__ void k(T *out) { Cell<T> cell; }
struct Point { int x; };
int main() { k<Point><<<1, 1>>>(nullptr); }
