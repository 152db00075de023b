// compile: -ptx
#include <chrono>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
namespace timer = std::chrono;

__global__ void k(int *timer) {
    cg::this_grid().sync(); // expect-error: 'cg::this_grid' is not supported
}
