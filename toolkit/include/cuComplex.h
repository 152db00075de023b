/* Complex numbers in host code, as pairs of floats or doubles. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

#define MINICU_BOTH static inline
#include "shared/complex.cuh"
#undef MINICU_BOTH

#endif
