// compile: -ptx
#include <string>

template <class T> struct Unused { T item; };
__device__ void unused() { throw 1; }

template <class T> struct Stack { int T::*top; }; // expect-error: a pointer to a member is not supported
__device__ void used() { throw 1; }    // expect-error: exception handling is not supported
struct Named {
    std::string name; // expect-error: 'std::string' is not supported
    int value;
};

__global__ void k(Named *named) {
    Stack<int> stack;
}

__global__ void caller() { used(); }
