/* The helpers of minicu_profile.h and minicu_estimate.h that need no device. */
#include "runtime/include/minicu_estimate.h"
#include "support/base.h"

#include <string.h>

_Static_assert((int)MINICU_BOUND_COUNT <= (int)MINICU_MAX_BOUNDS, "an estimate has room for each bound");

/* Every member is a uint64_t. */
void minicu_counts_add(MinicuCounts *sum, const MinicuCounts *more) {
    uint64_t sums[sizeof *sum / sizeof(uint64_t)];
    uint64_t terms[COUNT_OF(sums)];
    memcpy(sums, sum, sizeof sums);
    memcpy(terms, more, sizeof terms);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += terms[i];
    memcpy(sum, sums, sizeof sums);
}

const char *minicu_bound_name(MinicuBound bound) {
    switch (bound) {
    case MINICU_BOUND_LAUNCH: return "launch";
    case MINICU_BOUND_BLOCK_STARTS: return "block-starts";
    case MINICU_BOUND_LATENCY: return "latency";
    case MINICU_BOUND_ISSUE: return "issue";
    case MINICU_BOUND_FP32: return "fp32";
    case MINICU_BOUND_INTEGER: return "integer";
    case MINICU_BOUND_FP64: return "fp64";
    case MINICU_BOUND_SPECIAL: return "special";
    case MINICU_BOUND_L1: return "l1";
    case MINICU_BOUND_SHARED: return "shared";
    case MINICU_BOUND_CONSTANT: return "constant";
    case MINICU_BOUND_TEXTURE: return "texture";
    case MINICU_BOUND_L2: return "l2";
    case MINICU_BOUND_DRAM: return "dram";
    case MINICU_BOUND_ATOMICS: return "atomics";
    case MINICU_BOUND_PCIE: return "pcie";
    case MINICU_BOUND_BARRIERS: return "barriers";
    case MINICU_BOUND_TENSOR: return "tensor";
    case MINICU_BOUND_COUNT: break;
    }
    return "unknown";
}
