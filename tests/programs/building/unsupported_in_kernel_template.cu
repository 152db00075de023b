// compile: -c
template <class T> using Pointer = T *;
template <class T> __global__ void k(Pointer<T> out) { *out = 1; } // expect-error: the alias template 'Pointer' is not supported
int main() { k<int><<<1, 1>>>(nullptr); }
