/* Many programs include <cuda.h> out of habit and call only the runtime API. The Driver API that NVIDIA's header
 * declares is not offered to programs: minicu.h is the way to load PTX by hand. */
#ifndef MINICU_CUDA_H
#define MINICU_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

#pragma minicu unsupported cuInit Driver API for programs
#pragma minicu unsupported CUresult Driver API for programs
#pragma minicu unsupported CUdevice Driver API for programs

#endif
