// Objects with virtual functions are made, used and deleted by three kernels. The host sees the same layout.
#include <cstddef>
#include <cstdio>

struct Tagged {
    char tag;
    __host__ __device__ Tagged(char tag) : tag(tag) {}
};

class Shape {
  public:
    __device__ Shape() { atomicAdd(&alive(), 1); }
    __device__ virtual ~Shape();
    __device__ virtual float area() const = 0;
    virtual void draw() const { printf("only the host draws\n"); }
    static __device__ int &alive() {
        static int count;
        return count;
    }
};

__device__ Shape::~Shape() {
    atomicSub(&alive(), 1);
}

__device__ float checked(float side) {
    return side < 0 ? 0 : side;
}

template <int Halves> class Rectangle : public Tagged, public Shape {
    float width, height;

  public:
    __device__ Rectangle(float width, float height);
    __device__ float area() const override { return width * height * Halves / 2; }
};

template <int Halves>
__device__ Rectangle<Halves>::Rectangle(float width, float height) : Tagged('r'), width(checked(width)), height(height) {
    tag += Halves;
}

template class Rectangle<1>;

struct Square final : Rectangle<2> {
    __device__ Square(float side);
    __device__ ~Square() override { printf("a square of %g ends\n", area()); }
};

__device__ Square::Square(float side) : Rectangle(checked(side), side) {}

__global__ void create(Shape **shapes) {
    int i = threadIdx.x;
    shapes[i] = i == 1 ? static_cast<Shape *>(new Square(3)) : new Rectangle<1>(i + 1, 5);
}

__global__ void measure(Shape **shapes) {
    printf("%g %g %g, %d alive, size %d\n", shapes[0]->area(), shapes[1]->area(), shapes[2]->area(), Shape::alive(),
           int(sizeof(Square)));
}

__global__ void destroy(Shape **shapes) {
    delete shapes[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0)
        printf("%d alive\n", Shape::alive());
}

int main() {
    Shape **shapes;
    cudaMalloc(&shapes, 3 * sizeof *shapes);
    create<<<1, 3>>>(shapes);
    measure<<<1, 1>>>(shapes);
    destroy<<<1, 3>>>(shapes);
    cudaDeviceSynchronize();
    printf("on the host, size %d\n", int(sizeof(Square)));
    cudaFree(shapes);
}
