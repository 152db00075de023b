// command: minicuc "$FILE" && ./a.out
// expect-no-stdout:
// expect-stderr: lost_output.cu:8: warning: what this kernel printed is lost
#include <stdio.h>

__global__ void hello() { printf("hello\n"); }

int main() { hello<<<1, 1>>>(); }
