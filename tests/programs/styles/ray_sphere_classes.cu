// Classes that both sides share, with constructors, operators, and methods for one side alone.
#include <iostream>
#include <string>

class vec3 {
  public:
    __host__ __device__ vec3() {}
    __host__ __device__ vec3(float x, float y, float z) : e{x, y, z} {}
    __host__ __device__ float operator[](int i) const { return e[i]; }
    __device__ float length() const;
    std::string describe() const { return std::to_string(int(e[0])) + "," + std::to_string(int(e[1])); }
    friend std::ostream &operator<<(std::ostream &out, const vec3 &v) { return out << v.describe(); }

  private:
    float e[3];
};

__host__ __device__ inline vec3 operator-(const vec3 &a, const vec3 &b) { return vec3(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }
__device__ float vec3::length() const { return __fsqrt_rn(e[0] * e[0] + e[1] * e[1] + e[2] * e[2]); }

struct Sphere {
    vec3 centre;
    float radius = 4;
};

struct Ray {
    const vec3 from;
    int lane;
    __device__ explicit Ray(float y) : from(threadIdx.x, y, 0), lane{0} { lane = __popc(threadIdx.x); }
    __device__ __forceinline__ bool hits(const Sphere &s) const { return (from - s.centre).length() < s.radius; }
};

__global__ void render(char (*picture)[17], Sphere sphere) {
    Ray ray(2.0f * blockIdx.x);
    picture[blockIdx.x][threadIdx.x] = ray.hits(sphere) ? '0' + ray.lane : '.';
}

int main() {
    Sphere sphere;
    sphere.centre = vec3(9, 5, 1) - vec3(1, 1, 1);
    char(*picture)[17];
    cudaMallocManaged(&picture, 5 * sizeof *picture);
    cudaMemset(picture, 0, 5 * sizeof *picture);
    render<<<5, 16>>>(picture, sphere);
    cudaDeviceSynchronize();
    std::cout << "centre " << sphere.centre << "\n";
    for (int y = 0; y < 5; y++)
        std::cout << picture[y] << "\n";
}
