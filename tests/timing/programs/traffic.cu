// Ways to get data to a kernel.
#include "report.cuh"

#include <initializer_list>
#include <stdlib.h>
#include <string.h>

const int COUNT = 1 << 21, SIDE = 2048;
const size_t BYTES = COUNT * sizeof(float), KIB = 1024;

__global__ void increment(float *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__global__ void blur(cudaTextureObject_t image, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < 9; k++)
        sum += tex2D<float>(image, x + k % 3 - 0.5f, y + k / 3 - 0.5f);
    out[y * SIDE + x] = sum / 9;
}

static void report_copies(int rounds, char *device, char *pinned, char *pageable) {
    const cudaMemcpyKind IN = cudaMemcpyHostToDevice, OUT = cudaMemcpyDeviceToHost;
    auto copies = [&](const char *name, char *to, char *from, size_t size, cudaMemcpyKind kind) {
        report(name, rounds, [=] {
            for (size_t i = 0; i < 64; i++)
                cudaMemcpy(to + i * size, from + i * size, size, kind);
        });
    };
    copies("64 words in", device, pageable, 4, IN);
    copies("64 words out", pageable, device, 4, OUT);
    copies("64 of 16 KiB in", device, pageable, 16 * KIB, IN);
    copies("64 of 16 KiB out", pageable, device, 16 * KIB, OUT);
    copies("64 of 128 KiB in", device, pageable, 128 * KIB, IN);
    copies("64 of 16 KiB in from pinned", device, pinned, 16 * KIB, IN);
    copies("64 of 16 KiB out to pinned", pinned, device, 16 * KIB, OUT);
    report("8 MiB in", rounds, [&] { cudaMemcpy(device, pageable, BYTES, IN); });
    report("8 MiB out", rounds, [&] { cudaMemcpy(pageable, device, BYTES, OUT); });
    report("8 MiB in from pinned", rounds, [&] { cudaMemcpy(device, pinned, BYTES, IN); });
    report("8 MiB within", rounds, [&] { cudaMemcpy(device + BYTES, device, BYTES, cudaMemcpyDeviceToDevice); });
    report("16 MiB filled", rounds, [&] { cudaMemset(device, 0, 2 * BYTES); });
}

static void report_managed(int rounds) {
    float *managed;
    for (bool prefetches : {false, true}) {
        cudaMallocManaged(&managed, BYTES);
        memset(managed, 0, BYTES);
        report(prefetches ? "managed with a prefetch" : "managed at first", 1, [&] {
            if (prefetches)
                cudaMemPrefetchAsync(managed, BYTES, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, 0);
            increment<<<COUNT / 256, 256>>>(managed);
        });
    }
    report("managed again", rounds, [&] { increment<<<COUNT / 256, 256>>>(managed); });
}

static void report_texture(int rounds, float *device) {
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {device, cudaCreateChannelDesc<float>(), SIDE, COUNT / SIDE, SIDE * sizeof(float)};
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
    cudaTextureObject_t image;
    cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
    dim3 grid(SIDE / 16, COUNT / SIDE / 16);
    report("a texture", rounds, [&] { blur<<<grid, dim3(16, 16)>>>(image, device + COUNT); });
}

int main(int argc, char **argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    float *device, *pinned, *pageable = (float *)malloc(BYTES);
    cudaMalloc(&device, 2 * BYTES);
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, BYTES);
    memset(pageable, 0, BYTES);
    report_copies(rounds, (char *)device, (char *)pinned, (char *)pageable);
    report("a kernel on device memory", rounds, [&] { increment<<<COUNT / 256, 256>>>(device); });
    report("a kernel on mapped memory", rounds, [&] { increment<<<COUNT / 256, 256>>>(pinned); });
    report_managed(rounds);
    report_texture(rounds, device);
    free(pageable);
    return cudaDeviceSynchronize();
}
