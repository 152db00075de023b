struct Box {
    float width, height;
    __host__ __device__ Box(float side);
    __host__ __device__ float area() const;
    __device__ Box operator*(float factor) const;
};

namespace tables {
extern __constant__ int primes[];
extern __device__ int calls;
__device__ int pick(int index);
__device__ int pick(float fraction);
} // namespace tables

extern __managed__ int answer;
extern __device__ int (*chosen)(int);
extern "C" __device__ int reversed(int value);
template <class T> __device__ T cube(T x);

inline __device__ int next_ticket() {
    static int ticket;
    return ++ticket;
}

template <int N> __global__ void store(int *out) {
    *out += N;
}

__device__ int ticket_from_shapes();
void store_from_shapes(int *out);
int own_of_tables();
