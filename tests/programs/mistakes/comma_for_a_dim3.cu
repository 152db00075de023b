// command: minicuc "$FILE" 2> said; cat said >&2; test $(grep -c warning: said) = 4; ./a.out
// expect-stderr: :18:
// expect-stderr: warning: this is a comma expression
// expect-stderr: :18:
// expect-stderr: :20:
// expect-stderr: :21:
// expect-stdout: 8 1
// command: minicuc -Wno-comma "$FILE"
// expect-no-stderr:
#include <algorithm>
#include <stdio.h>

__global__ void k(int) {}

int main() {
    int n = 40;
    dim3 good(16, 8), also_good = (std::max(n, 2)), braces = {16, 8};
    dim3 block = (16, 8), grid = ((n + 15) / 16, (n + 7) / 8);
    printf("%u %u\n", block.x, block.y);
    grid = (2, 2);
    k<<<grid, (4, 4)>>>((n, 1));
    k<<<dim3(1, 2), good>>>(0);
}
