// CUB: reductions and scans for a warp, a block or the whole device, and a radix sort. This is minicu's own plain
// version of the parts that docs/libraries.md lists. Each of CUB's headers leads here.
#pragma once

#define CUB_VERSION 300001
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0

#include <cub/detail/block_io.h>
#include <cub/detail/device.h>
#include <cub/detail/each.h>
#include <cub/detail/operators.h>
#include <cub/detail/standard.h>
