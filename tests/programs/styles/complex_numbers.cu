// cuComplex.h on both sides: a quotient and a length whose squares would overflow, and a rotation.
#include <cstdio>
#include <cuComplex.h>

__host__ __device__ void show(cuComplex z) {
    cuComplex quotient = cuCdivf(make_cuComplex(1e30f, 7e30f), make_cuFloatComplex(3e30f, 1e30f));
    cuDoubleComplex turned = cuCfma(cuComplexFloatToDouble(z), make_cuDoubleComplex(0, 1), make_cuDoubleComplex(1, 1));
    cuComplex norm = cuCmulf(z, cuConjf(z));
    printf("%.4g %.4g, %g %g, %g %g, %.4g\n", cuCrealf(quotient), cuCimagf(quotient), cuCreal(turned), cuCimag(turned),
           norm.x, norm.y, cuCabsf(make_cuComplex(3e30f, 4e30f)));
}

__global__ void on_device(cuComplex z) { show(z); }

int main() {
    cuComplex z = make_cuComplex(3, 4);
    show(z);
    on_device<<<1, 1>>>(z);
    cudaDeviceSynchronize();
}
