// compile: -ptx -std=c++20
// expect-note@*: the rest of C++20 is not supported
template <class T> concept Wide = sizeof(T) > 1; // expect-error: C++20's 'concept' is not supported
template <Wide T> __device__ T constrained(T t) { return t; }

template <class T> requires(sizeof(T) > 1) && true // expect-error: C++20's 'requires' is not supported
__device__ T required(T t) { return t; }

consteval int one() { return 1; } // expect-error: C++20's 'consteval' is not supported

__global__ void k(int *out) {
    out[0] = constrained(1); // expect-error: cannot call 'constrained' with (int): C++20's 'concept'
    out[1] = required(1);
    out[2] = one();
}
