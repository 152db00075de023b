// The standard headers that programs count on Thrust and CUB to bring in.
#pragma once

#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

// These are slow to read, so minicuc tries without them first.
#if !defined __MINICU_QUICK__ || defined __CUDA_ARCH__
#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <cstring>
#include <ctime>
#include <cuda/std/span>
#include <functional>
#include <iostream>
#include <memory>
#include <sstream>
#include <tuple>
#endif
