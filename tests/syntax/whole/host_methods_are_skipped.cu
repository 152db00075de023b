// compile: -ptx
// ptx-has: \.entry lengths\(
#include <iostream>
#include <string>
#include <vector>

class Vec {
  public:
    Vec() = default;
    explicit Vec(const std::vector<float> &v) : x{v.at(0)}, y(v.at(1)) {}
    __host__ __device__ Vec(float a, float b) : x(a), y(b) {}
    std::string text() const { return [this] { return std::to_string(x); }(); }
    template <class... T> void log(T... items) const { (std::cout << ... << items); }
    friend std::ostream &operator<<(std::ostream &out, const Vec &v) { return out << v.x; }
    static std::vector<Vec> all;
    __device__ float squared() const;
    __device__ void never_called() { throw 1; }
    void print() const;

  private:
    float x, y;
};

float Vec::squared() const { return x * x + y * y; }
void Vec::print() const { std::cout << text(); }

__global__ void lengths(const Vec *in, float *out) { out[0] = in[0].squared() + Vec(3, 4).squared(); }
