// Device code cannot run a copy constructor of the host's. It copies the bytes, and knows that the class has one.
// The launch does run it, once.
// program:
// expect-stdout: 2 2 0
// skip: nvcc nvcc-gpu nvcc-check (nvcc rejects the copies)
#include <cstdio>
#include <type_traits>

struct Counted {
    int copies;
    Counted(int start) : copies(start) {}
    Counted(const Counted &other) : copies(other.copies + 1) {}
};

__device__ int copies_of(Counted counted) { return counted.copies; }

__global__ void test(Counted counted) {
    Counted again = counted;
    printf("%d %d %d\n", again.copies, copies_of(counted), (int)std::is_trivially_copyable<Counted>::value);
}

int main() {
    Counted counted(1);
    test<<<1, 1>>>(counted);
    cudaDeviceSynchronize();
}
