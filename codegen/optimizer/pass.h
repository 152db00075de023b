/* The table of passes, and all that a pass needs. A new pass is one file in this folder, which includes this header,
 * and one row below. docs/passes.md works through two. */
#ifndef MINICU_CODEGEN_OPTIMIZER_PASS_H
#define MINICU_CODEGEN_OPTIMIZER_PASS_H

#include "codegen/generator.h"
#include "codegen/optimizer/cfg.h"
#include "codegen/optimizer/remarks.h"

/* When a pass runs, unless --passes says otherwise. */
typedef enum Schedule {
    AT_EVERY_LEVEL,
    UNLESS_O0, // which includes -G
    FROM_O1,   // and never under -G, where each access must stay as it is written
    FROM_O2,
    FROM_O3,
    ON_REQUEST, // only where --passes names it
    // These are no optimisations: the PTX would be wrong without them. So they follow a --passes that leaves them out.
    REQUIRED,
    REQUIRED_BY_CHECKS,
} Schedule;

/* Each row is X(name, function, schedule, sentence), and they run in this order. */
// clang-format off
#define PASSES(X) \
    X("choose-inlining", inlining_mark_calls, UNLESS_O0, "marks the calls that are worth inlining") \
    X("promote", pipeline_promote, AT_EVERY_LEVEL, "turns stack slots into SSA values") \
    X("inline-marked", pipeline_inline, AT_EVERY_LEVEL, "inlines marked calls and builtins, and infers address spaces") \
    X("tag-buffers", twins_tag_accesses, FROM_O1, "says which accesses cannot overlap, by __restrict__ or in a twin") \
    X("split-subscripts", pipeline_split_subscripts, FROM_O1, "takes loop counters out of subscripts") \
    X("simplify", pipeline_simplify, FROM_O1, "folds, hoists out of loops, and unrolls those with a constant count") \
    X("unroll-arrays", pipeline_unroll_arrays, FROM_O1, "unrolls further where an array can then live in registers") \
    X("unroll-strides", pipeline_unroll_strides, FROM_O2, "unrolls further where a stride doubles or halves") \
    X("remove-redundancy", pipeline_remove_redundancy, FROM_O1, "removes repeated work, dead stores and dead code") \
    X("split-skips", pipeline_split_skips, FROM_O2, "takes the test out of a loop that skips one turn") \
    X("unroll-tiles", pipeline_unroll_tiles, FROM_O2, "unrolls loops over tiles in shared memory") \
    X("batch-loops", pipeline_batch_loops, FROM_O2, "runs four turns at once of a strided loop") \
    X("rule-out-wraps", pipeline_rule_out_wraps, FROM_O2, "tests before a loop that its subscripts do not wrap") \
    X("reduce-strength", pipeline_reduce_strength, FROM_O2, "makes an address in a loop a pointer that steps") \
    X("use-vectors", pipeline_use_vectors, FROM_O3, "reads and writes four elements of a row at once") \
    X("unroll-runtime", pipeline_unroll_runtime, FROM_O2, "unrolls inner loops whose count is known only at run time") \
    X("check-unrolling", pragmas_check_unrolling, FROM_O1, "warns of each '#pragma unroll' that was not obeyed") \
    X("leave-to-driver", pipeline_leave_to_driver, FROM_O2, "lets the driver unroll further what LLVM has unrolled") \
    X("count-down", countdown_reverse_counters, FROM_O2, "makes the counter of an unrolled loop run down to zero") \
    X("keep-chains", chains_keep_steps, FROM_O2, "stops the back end from multiplying out a generator's steps") \
    X("chain-rows", rows_chain_addresses, FROM_O2, "finds the address of a row from that of the one before") \
    X("split-offsets", offsets_split_from_sums, FROM_O2, "takes constants out of subscripts in shared memory") \
    X("fuse-distances", distances_use_one_instruction, FROM_O2, "makes abs(a - b) one instruction") \
    X("widen-narrow", narrow_widen_arithmetic, FROM_O2, "computes with chars and shorts in whole registers") \
    X("split-copies", copies_split_large, FROM_O1, "makes large copies and fills use wide accesses") \
    X("read-block-size", pipeline_read_block_size, FROM_O1, "reads blockDim at the top of each basic block") \
    X("separate-arrays", checks_separate_arrays, REQUIRED_BY_CHECKS, "gives each local array a variable of its own") \
    X("hide-bad-writes", spaces_hide_forbidden_writes, REQUIRED, "lets a write that its memory forbids fault") \
    X("guard-accesses", checks_guard_accesses, REQUIRED_BY_CHECKS, "stops the back end from changing any access")
// clang-format on

/* A pass reads and changes `g->module`. It knows nothing of the source but what the IR says, since IR may be all that
 * minicuc was given. */
typedef void PassFunction(Generator *g);

#define X(name, function, schedule, sentence) PassFunction function;
PASSES(X)
#undef X

#endif
