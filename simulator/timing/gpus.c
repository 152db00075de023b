/* One row of parameters for each GPU.
 *
 * The H100 (SXM5) and the H200 were measured, by calibrate.cu and memories.cu in tests/bench. For the others, the boost
 * clock, the caches, the DRAM and the PCIe link are those that NVIDIA publishes, and the rates of arithmetic are those
 * of the CUDA programming guide's table of throughputs, or for tensor cores of the data sheets, with sums in floats.
 * Their DRAM, L2 and link are taken to deliver the same share of those figures as the H100's do. What NVIDIA does not
 * publish is the H100's: the latencies, and L2's bytes for each SM and cycle. */
#include "simulator/timing/gpus.h"

#include "support/base.h"

#include <string.h>

static const char ON_H100[] = "calibrated, with a median error of 9% on kernels that it had not seen";
static const char ON_H200[] = "calibrated, with a median error of 8% on kernels that it had not seen";
static const char PUBLISHED[] = "made from published figures, and has not been validated";

// clang-format off
static const Speeds speeds[] = {
    //                               cycles for a warp:                         L1   L2   latency:    GB/s: L2      DRAM   to the host:
    // name                   MHz    issue fp32  int  fp64 special tensor banks KiB  MiB  L2   DRAM   read  write          pinned in out
    {"G80",      PUBLISHED,  1350, {4,    4,    4,   128, 16,     256,   4},    16,  0,  {780, 780}, {80,   80,    80,    3.1,  2,   2}},
    {"T4",       PUBLISHED,  1590, {0.25, 0.5,  0.5, 16,  2,      4,     2},    96,  3,  {290, 780}, {1700, 950,   296,   12.5, 8,   11}},
    {"RTX 3060", PUBLISHED,  1777, {0.25, 0.25, 0.5, 16,  2,      8,     1},    128, 2,  {290, 780}, {1330, 740,   333,   25,   8,   11}},
    {"RTX 4090", PUBLISHED,  2520, {0.25, 0.25, 0.5, 16,  2,      8,     1},    128, 55, {290, 780}, {8640, 4810,  932,   25,   8,   11}},
    {"A100",     PUBLISHED,  1410, {0.25, 0.5,  0.5, 1,   2,      2,     1},    192, 30, {290, 780}, {4080, 2270,  1438,  25,   8,   11}},
    {"H100",     ON_H100,    1980, {0.25, 0.25, 0.5, 0.5, 2,      2,     1},    256, 38, {290, 780}, {7000, 3900,  3100,  50,   8,   11}},
    {"H200",     ON_H200,    1980, {0.25, 0.25, 0.5, 0.5, 2,      2,     1},    256, 46, {290, 760}, {7700, 4400,  4340,  50,   8,   11}},
};
// clang-format on

TimedGpu gpu_for_estimates(const MinicuOptions *options) {
    const MinicuGpuModel *model = minicu_gpu_model_chosen(options);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        if (strcmp(speeds[i].name, model->name) == 0)
            return (TimedGpu){model, &speeds[i]};
    }
    UNREACHABLE(); // a test asks for an estimate on every model
}
