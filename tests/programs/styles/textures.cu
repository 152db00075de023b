// Texture objects over an array, over pitched memory and over a plain buffer.
#include <cstdio>
#include <cstring>

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t bytes, cudaTextureObject_t list, float *out) {
    int i = threadIdx.x;
    out[i] = tex2D<float>(image, i - 0.5f + 0.25f * i, 1.0f);
    out[6 + i] = tex2D<float4>(bytes, 0.25f + 0.5f * i, 0.25f).y * 255;
    out[12 + i] = tex1Dfetch<int>(list, 5 - i);
}

static cudaTextureObject_t create(const cudaResourceDesc &resource, const cudaTextureDesc &sampling) {
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, NULL);
    return texture;
}

int main() {
    float pixels[2][4] = {{0, 8, 16, 24}, {32, 40, 48, 56}}, back[2][4], *out;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
    cudaArray *array;
    cudaMallocArray(&array, &format, 4, 2);
    cudaMemcpy2DToArray(array, 0, 0, pixels, sizeof pixels[0], sizeof pixels[0], 2, cudaMemcpyHostToDevice);
    cudaMemcpy2DFromArray(back, sizeof back[0], array, 0, 0, sizeof back[0], 2, cudaMemcpyDeviceToHost);
    struct cudaResourceDesc resource;
    memset(&resource, 0, sizeof resource);
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t image = create(resource, sampling);

    uchar4 colours[2] = {{1, 51, 3, 4}, {5, 204, 7, 8}};
    resource = {};
    resource.resType = cudaResourceTypePitch2D;
    auto &pitched = resource.res.pitch2D;
    cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, sizeof colours, 1);
    cudaMemcpy(pitched.devPtr, colours, sizeof colours, cudaMemcpyHostToDevice);
    pitched.desc = cudaCreateChannelDesc<uchar4>();
    pitched.width = 2, pitched.height = 1;
    sampling = {};
    sampling.addressMode[0] = cudaAddressModeWrap;
    sampling.normalizedCoords = 1;
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t bytes = create(resource, sampling);

    int numbers[6] = {2, 3, 5, 7, 11, 13};
    resource = {};
    resource.resType = cudaResourceTypeLinear;
    cudaMalloc(&resource.res.linear.devPtr, sizeof numbers);
    cudaMemcpy(resource.res.linear.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    resource.res.linear.desc = cudaCreateChannelDesc<int>();
    resource.res.linear.sizeInBytes = sizeof numbers;
    cudaTextureObject_t list = create(resource, cudaTextureDesc{});

    cudaMallocManaged(&out, 18 * sizeof(float));
    sample<<<1, 6>>>(image, bytes, list, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 18; i++)
        printf("%.1f%c", out[i], i % 6 == 5 ? '\n' : ' ');
    cudaDestroyTextureObject(image);
    cudaFreeArray(array);
    printf("%g %s\n", back[1][3], cudaGetErrorName(cudaGetLastError()));
}
