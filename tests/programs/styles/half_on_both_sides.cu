// Halves give the same in host and device code. An integer that cannot hold one gets the nearest that it can.
#include <cuda_fp16.h>

typedef __half Small;
typedef __half2 Pair;
#define NAME(a, b) a##half##b
#define INFINITE 0x7c00
#include "small_floats.h"
