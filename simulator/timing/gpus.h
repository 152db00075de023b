/* How fast each GPU is. runtime/core/occupancy.c says how much each one holds. */
#ifndef MINICU_SIMULATOR_TIMING_GPUS_H
#define MINICU_SIMULATOR_TIMING_GPUS_H

#include "runtime/include/minicu_estimate.h"

/* Caches keep lines of four sectors, and fill each sector when it is first needed. */
enum { LINE_BYTES = 128, SECTORS_PER_LINE = LINE_BYTES / MINICU_SECTOR_BYTES, WORD_BYTES = 4, SCHEDULERS_PER_SM = 4 };

/* The tensor cores' unit of work is an `mma` of halves, 16 by 8 by 16. One of other types has as many bytes. */
enum { TENSOR_PRODUCTS = 16 * 8 * 16, TENSOR_ELEMENT_BYTES = 2 };

typedef struct {
    const char *name;
    const char *accuracy; // what its estimates can be trusted for
    double megahertz;
    struct {
        double issue, fp32, integer, fp64, special, tensor, wavefront;
    } cycles;        // that an SM needs for one warp's instruction, or for one pass over its banks
    uint32_t l1_kib; // with shared memory, which is carved out of it
    uint32_t l2_mib; // as much as a kernel can keep in it
    struct {
        double l2, dram;
    } latency; // in cycles, from a load to its use
    struct {
        double l2_read, l2_write, dram, pinned, pageable_in, pageable_out;
    } bytes_per_ns; // which is GB/s
} Speeds;

typedef struct {
    const MinicuGpuModel *model;
    const Speeds *speeds;
} TimedGpu;

TimedGpu gpu_for_estimates(const MinicuOptions *options);

#endif
