// compile: -ptx
// ptx-has: \.entry k\(
struct Vec {
    float x;
    __device__ float length() const;
    __device__ Vec operator+(Vec other) const { return {x + other.x}; }
    __device__ Vec operator+(int) const { throw 1; }
};

__device__ float Vec::length() const { return ({ x; }); }
__device__ float length(Vec v) { return v.x; }

__device__ int lane(int) { throw 1; }
__device__ float lane(float x) { return x; }

__global__ void k(Vec *v) { v->x = lane(length(v[0] + v[1])); }
