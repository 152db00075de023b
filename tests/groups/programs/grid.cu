// A cooperative launch: its blocks wait for each other, and one that does not fit the device is refused.
#include "table.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Each round reads what another block wrote in the last one.
__global__ void rotate(unsigned *from, unsigned *to, int rounds) {
    cg::grid_group grid = cg::this_grid();
    unsigned rank = grid.thread_rank();
    from[rank] = rank;
    for (int round = 0; round < rounds; round++) {
        if (round % 3 == 0)
            grid.sync();
        else if (round % 3 == 1)
            cg::sync(grid);
        else
            grid.barrier_wait(grid.barrier_arrive());
        to[rank] = from[(rank + 101) % grid.size()] * 3 + round;
        unsigned *old = from;
        from = to;
        to = old;
    }
}

__global__ void describe() {
    cg::grid_group grid = cg::this_grid();
    if (grid.thread_rank() != grid.num_threads() - 2)
        return;
    printf("valid %d, block %d of %d, at %u %u of %u %u\n", grid.is_valid(), (int)grid.block_rank(),
           (int)grid.num_blocks(), grid.block_index().x, grid.block_index().y, grid.dim_blocks().x, grid.group_dim().y);
}

int main() {
    int supported, multiprocessors, each;
    cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, 1024, 0);
    printf("supported %d\n", supported);

    enum { THREADS = 6 * 48 };
    unsigned *a, *b;
    int rounds = 6;
    cudaMallocManaged(&a, THREADS * sizeof *a);
    cudaMallocManaged(&b, THREADS * sizeof *b);
    void *arguments[] = {&a, &b, &rounds};
    for (int launch = 0; launch < 2; launch++, rounds += 2) {
        cudaLaunchCooperativeKernel((void *)rotate, dim3(3, 2), dim3(24, 2), arguments);
        require_success();
        printf("%u %u %08x\n", a[0], a[THREADS - 1], hash_of(a, THREADS * sizeof *a));
    }

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaLaunchCooperativeKernel((void *)rotate, 6, 48, arguments, 0, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&replay, graph, 0);
    cudaGraphLaunch(replay, stream);
    require_success();
    printf("from a graph: %u\n", a[0]);

    cudaLaunchAttribute cooperative = {cudaLaunchAttributeCooperative};
    cooperative.val.cooperative = 1;
    cudaLaunchConfig_t configuration = {6, 48, 0, stream, &cooperative, 1};
    cudaLaunchKernelEx(&configuration, rotate, a, b, 4);
    require_success();
    printf("by an attribute: %u\n", a[0]);

    cudaLaunchCooperativeKernel(describe, dim3(3, 2), 5, NULL, 0, 0);
    require_success();

    puts(cudaGetErrorName(cudaLaunchCooperativeKernel((void *)rotate, each * multiprocessors + 1, 1024, arguments)));
    puts(cudaGetErrorName(cudaGetLastError()));
    require_success();
}
