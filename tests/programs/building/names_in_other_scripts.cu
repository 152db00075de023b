// Each kind of name that passes between host and device code, with letters outside ASCII.
// nvcc takes them only for types and parameters.
// command: minicuc "$FILE" && ./a.out
// expect-stdout: 7 34
#include <cstdio>

struct Partícula {
    int posición;
};
__constant__ int 系数;
__device__ int größe;

__global__ void añadir(int tamaño, Partícula p) { größe = tama\u00f1o * 系数 + p.posición; }

namespace física {
template <int Número, class Tipo> __global__ void 打印(Tipo 值) { printf("%d %d\n", Número, 值.posición); }
} // namespace física

int main() {
    int três = 3, résultat = 0;
    cudaMemcpyToSymbol(系数, &três, sizeof três);
    añadir<<<1, 1>>>(10, Partícula{4});
    cudaMemcpyFromSymbol(&résultat, größe, sizeof résultat);
    física::打印<7><<<1, 1>>>(Partícula{résultat});
    cudaDeviceSynchronize();
}
