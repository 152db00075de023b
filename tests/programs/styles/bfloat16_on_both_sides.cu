// bfloat16 gives the same in host and device code.
#include <cuda_bf16.h>

typedef __nv_bfloat16 Small;
typedef __nv_bfloat162 Pair;
#define NAME(a, b) a##bfloat16##b
#define INFINITE 0x7f80
#include "small_floats.h"
