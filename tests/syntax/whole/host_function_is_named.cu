// compile: -ptx
#include <vector>

int helper(int x) { return std::vector<int>(x).size(); }

__global__ void k(int *out) {
    out[0] = helper(1); // expect-error: host function
}
