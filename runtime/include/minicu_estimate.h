/* The part of minicu's C API that estimates how long a GPU would take, under the option `estimate`. All times here are
 * a model's. They are the same on every run, and on every host. */
#ifndef MINICU_ESTIMATE_H
#define MINICU_ESTIMATE_H

#include "minicu_profile.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What can keep a launch from being faster. */
typedef enum MinicuBound {
    MINICU_BOUND_LAUNCH,       /* the fixed cost of any launch */
    MINICU_BOUND_BLOCK_STARTS, /* the rate at which blocks start */
    MINICU_BOUND_LATENCY,      /* waits that too few warps leave exposed */
    MINICU_BOUND_ISSUE,
    MINICU_BOUND_FP32,
    MINICU_BOUND_INTEGER,
    MINICU_BOUND_FP64,
    MINICU_BOUND_SPECIAL,
    MINICU_BOUND_L1,
    MINICU_BOUND_SHARED,
    MINICU_BOUND_CONSTANT,
    MINICU_BOUND_TEXTURE,
    MINICU_BOUND_L2,
    MINICU_BOUND_DRAM,
    MINICU_BOUND_ATOMICS,
    MINICU_BOUND_PCIE,
    MINICU_BOUND_BARRIERS,
    MINICU_BOUND_TENSOR,
    MINICU_BOUND_COUNT
} MinicuBound;

enum { MINICU_MAX_BOUNDS = 24 }; /* room for more, so that the struct below keeps its layout */

/* Its name in JSON, such as "dram". */
const char *minicu_bound_name(MinicuBound bound);

/* One launch. */
struct MinicuEstimate {
    double milliseconds;
    MinicuBound bound;
    double alone[MINICU_MAX_BOUNDS]; /* the milliseconds that each would take if the others took none */
    const char *explanation;         /* why that one is the bound, and what would help */
    MinicuPlace place;               /* the line that uses most of it; no file if no line does */
    uint32_t registers, spilled_registers;
    uint32_t resident_warps; /* on the busiest SM */
};

/* Work that a graph or a kernel asks for takes none of the host's time. */
typedef enum MinicuIssuerKind { MINICU_ISSUER_HOST, MINICU_ISSUER_GRAPH, MINICU_ISSUER_KERNEL } MinicuIssuerKind;
typedef struct MinicuIssuer {
    MinicuIssuerKind kind;
    uint32_t depth;       /* of a kernel's launch, whose parent is the latest launch of one less; the host's have 0 */
    bool follows_sibling; /* it also waits for the latest of its own depth */
} MinicuIssuer;

/* Tells the timeline on whose behalf the calling thread makes its next calls. Returns whose it was until now. */
MinicuIssuer minicu_set_issuer(MinicuIssuer issuer);

typedef enum MinicuActivityKind {
    MINICU_ACTIVITY_KERNEL,
    MINICU_ACTIVITY_COPY_IN,
    MINICU_ACTIVITY_COPY_OUT,
    MINICU_ACTIVITY_COPY_WITHIN,
    MINICU_ACTIVITY_FILL,
} MinicuActivityKind;

/* One piece of work on the timeline, which starts at the first call that concerns a device. */
typedef struct MinicuActivity {
    MinicuActivityKind kind;
    const char *name;
    int device;
    uint64_t stream; /* 0 is the default stream */
    double start_milliseconds, milliseconds;
    uint64_t bytes;
} MinicuActivity;

/* The sum over all activities of one name. */
typedef struct MinicuActivityTotal {
    MinicuActivityKind kind;
    const char *name;
    uint64_t count, bytes;
    double milliseconds;
} MinicuActivityTotal;

struct MinicuTimeline {
    const MinicuGpuModel *gpu;
    const char *accuracy; /* the model's measured error on that GPU, in words */
    double fp32_flops_per_ns, fp64_flops_per_ns, tensor_flops_per_ns, l2_bytes_per_ns, dram_bytes_per_ns; /* peaks */
    double milliseconds;              /* until all work has ended */
    const MinicuActivity *activities; /* the first MINICU_MAX_LAUNCH_RECORDS, in the order of their calls */
    size_t activity_count;
    const MinicuActivityTotal *totals; /* from the longest down */
    size_t total_count;
};

#ifdef __cplusplus
}
#endif

#endif
