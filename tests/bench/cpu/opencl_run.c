/* Times an OpenCL kernel as `minicurun --repeat` times a CUDA one, for bench.py:
 *
 *     opencl_run FILE.cl KERNEL REPEAT GRID_X GRID_Y GRID_Z BLOCK_X BLOCK_Y BLOCK_Z N BUFFER.bin...
 *
 * The kernel takes the buffers and then the int N. Prints the median milliseconds, and overwrites the last buffer's
 * file with the result. */
#define CL_TARGET_OPENCL_VERSION 120
#include "support/file.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { AXES = 3, FIRST_GRID = 4, FIRST_BLOCK = 7, SIZE = 10, FIRST_BUFFER = 11 };

typedef struct {
    char *bytes;
    size_t size;
    cl_mem memory;
} Buffer;

static void require(bool is_true, const char *what) {
    if (!is_true) {
        fprintf(stderr, "opencl_run: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static size_t number(const char *text) {
    return strtoul(text, NULL, 10);
}

static double milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cl_device_id find_peer(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(COUNT_OF(platforms), platforms, &count);
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms) && !device; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, "Portable Computing Language") || strstr(name, "Oclgrind"))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    require(device != NULL, "find PoCL or Oclgrind");
    return device;
}

static cl_kernel build_kernel(Arena *arena, cl_context context, const char *path, const char *name) {
    size_t size;
    const char *source = file_read(arena, path, SIZE_MAX / 2, &size);
    require(source != NULL, "read the kernel");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "build the kernel");
    return clCreateKernel(program, name, NULL);
}

int main(int argc, char **argv) {
    require(argc > FIRST_BUFFER && number(argv[3]) > 0, "run with these arguments");
    Arena arena = {0};
    cl_device_id device = find_peer();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = build_kernel(&arena, context, argv[1], argv[2]);
    size_t repeat = number(argv[3]), block[AXES], threads[AXES];
    for (unsigned axis = 0; axis < AXES; axis++) {
        block[axis] = number(argv[FIRST_BLOCK + axis]);
        threads[axis] = number(argv[FIRST_GRID + axis]) * block[axis];
    }

    cl_uint count = (cl_uint)(argc - FIRST_BUFFER);
    Buffer *buffers = arena_alloc_array(&arena, count, sizeof *buffers);
    for (cl_uint i = 0; i < count; i++) {
        buffers[i].bytes = file_read(&arena, argv[FIRST_BUFFER + i], SIZE_MAX / 2, &buffers[i].size);
        require(buffers[i].bytes != NULL, "read a buffer");
        buffers[i].memory = clCreateBuffer(context, CL_MEM_READ_WRITE, buffers[i].size, NULL, NULL);
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i].memory);
    }
    cl_int n = (cl_int)number(argv[SIZE]);
    clSetKernelArg(kernel, count, sizeof n, &n);

    // PoCL compiles at the first launch, which the median leaves out.
    double *times = arena_alloc_array(&arena, repeat, sizeof *times);
    const Buffer *out = &buffers[count - 1];
    for (size_t turn = 0; turn < repeat; turn++) {
        for (const Buffer *buffer = turn == 0 ? buffers : out; buffer <= out; buffer++)
            clEnqueueWriteBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->size, buffer->bytes, 0, NULL, NULL);
        double start = milliseconds_now();
        cl_int status = clEnqueueNDRangeKernel(queue, kernel, AXES, NULL, threads, block, 0, NULL, NULL);
        require(status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS, "launch the kernel");
        times[turn] = milliseconds_now() - start;
    }
    clEnqueueReadBuffer(queue, out->memory, CL_TRUE, 0, out->size, out->bytes, 0, NULL, NULL);
    require(file_write(argv[argc - 1], out->bytes, out->size), "write the result");
    qsort(times, repeat, sizeof *times, compare_times);
    printf("%.6f\n", times[repeat / 2]);
    arena_release(&arena);
    return EXIT_SUCCESS;
}
