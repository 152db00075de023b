// compile: -ptx
#include <string>

template <class T> struct Unused { T item; };
__device__ void unused() { asm("trap;"); }

template <class T> struct Stack { T top; }; // expect-error: the class template 'Stack' is not supported
__device__ void used() { asm("trap;"); }    // expect-error: inline 'asm' is not supported
struct Named {
    std::string name; // expect-error: 'std::string' is not supported
    int value;
};

__global__ void k(Named *named) {
    Stack<int> stack;
}

__global__ void caller() { used(); }
