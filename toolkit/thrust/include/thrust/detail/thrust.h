// Thrust: vectors on the device, and parallel algorithms over them. This is minicu's own plain version of the parts
// that docs/libraries.md lists. Each of Thrust's headers leads here. To see how it works, start with policy.h.
#pragma once

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1
#define THRUST_PATCH_NUMBER 0
#define THRUST_CPP_DIALECT (__cplusplus / 100)

#include <cub/detail/standard.h>
#include <thrust/detail/compact.h>
#include <thrust/detail/random.h>
#include <thrust/detail/reduce.h>
#include <thrust/detail/scan.h>
#include <thrust/detail/search.h>
#include <thrust/detail/sort.h>
#include <thrust/detail/transform.h>
#include <thrust/detail/vector.h>
