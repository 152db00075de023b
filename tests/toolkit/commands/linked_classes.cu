// Under -rdc, one file uses another's virtual functions, explicit instance of a class, and instance of a variable.
// command: minicuc -dc "$FILE" -o main.o && minicuc -dc -DLIBRARY "$FILE" -o library.o
// command: minicuc main.o library.o -o prog && ./prog
// expect-stdout: area 9, sum 3, uses 2
#include <cstdio>

struct Shape {
    __device__ virtual int area() const = 0;
};

template <class T> struct Sum {
    T total;
    __device__ void add(T term);
};

template <class T> __device__ T uses = 0;

__device__ Shape *make_square(int side);

#ifdef LIBRARY
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};

__device__ Shape *make_square(int side) {
    uses<int> += 1;
    return new Square(side);
}

template <class T> __device__ void Sum<T>::add(T term) {
    total += term;
}
template struct Sum<int>;
#else
__global__ void use() {
    Sum<int> sum = {1};
    sum.add(2);
    uses<int> += 1;
    int area = make_square(3)->area();
    printf("area %d, sum %d, uses %d\n", area, sum.total, uses<int>);
}

int main() {
    use<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
#endif
