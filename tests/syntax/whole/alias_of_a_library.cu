// compile: -ptx
#include <chrono>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
namespace timer = std::chrono;

__global__ void k(int *timer) {
    cg::this_cluster().sync(); // expect-error: 'cooperative_groups::this_cluster' is not supported
}
