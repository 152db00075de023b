// Prints what a call returns, and what it leaves as the last error.
#include <stdio.h>

#define SHOW(call)                                                                                                     \
    do {                                                                                                               \
        cudaError_t returned = (call);                                                                                 \
        printf("%s: %s, then %s\n", #call, cudaGetErrorName(returned), cudaGetErrorName(cudaGetLastError()));          \
    } while (0)
