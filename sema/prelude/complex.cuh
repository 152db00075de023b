// Complex numbers, as pairs of floats or doubles.

#define MINICU_BOTH __device__
#include "shared/complex.cuh"
#undef MINICU_BOTH
