/* The hot handlers other than those of ops/, for each instruction set. The comments give their operands. */
#ifndef MINICU_SIMULATOR_CPU_VECTOR_VECTOR_H
#define MINICU_SIMULATOR_CPU_VECTOR_VECTOR_H

#include "simulator/cpu/value.h"

typedef struct {
    CpuHandler *move32, *move64;      /* to, from */
    CpuHandler *merge32, *merge64;    /* the same, for the active lanes alone */
    CpuHandler *narrow;               /* 32 bits from 64 */
    CpuHandler *widen, *widen_signed; /* 64 bits from 32 */
    CpuHandler *invert;               /* to, from */
    CpuHandler *add64;                /* sum, a, b */
    CpuHandler *in_range;             /* predicate, address, start, size */
    CpuHandler *pack, *unpack;        /* whole, parts; parts, whole. `size` and `detail` are the bytes of each. */
    CpuHandler *pick;                 /* to, rows of which `detail` is the one to copy */
    CpuHandler *thread_index;         /* to; `detail` is the axis */
    CpuHandler *block_index;          /* likewise */
    CpuHandler *guard;                /* predicate; narrows the active lanes to it, or with `detail` to its inverse */
    CpuHandler *unguard;              /* undoes that */
    CpuHandler *branch;               /* predicate; ends a block */
    CpuHandler *branch_differs, *branch_less_u32, *branch_less_s32; /* a, b; the lanes are then xored with `detail` */
    CpuHandler *branch_less_f32, *branch_at_most_f32;               /* likewise */
    CpuHandler *end;                                                /* ends any other block */
    CpuHandler *get_word, *put_word;   /* a 32-bit row; the word of the frame at `displacement` */
    CpuHandler *get_words, *put_words; /* a 64-bit row; likewise two words */
} CpuRowOps;

/* See access.h. A quick resolve may leave a plan with no more than its shape and halves, which is enough only for plain
 * loads and stores. */
typedef struct {
    CpuHandler *resolve32, *resolve64;                /* plan, address */
    CpuHandler *quick_shared32, *quick_shared64;      /* likewise */
    CpuHandler *quick_global;                         /* likewise, with a global or generic address */
    CpuHandler *quick_constant;                       /* likewise, with a 64-bit one in .const space */
    CpuHandler *quick_indexed, *quick_indexed_signed; /* plan, 32-bit index, base, scale; the last two are presets */
} CpuResolveOps;

typedef struct {
    CpuHandler *load_u8, *load_s8, *load_u16, *load_s16, *load_u32, *load_u64; /* result, plan */
    CpuHandler *store_u8, *store_u16, *store_u32, *store_u64;                  /* plan, value */
} CpuMemoryOps;

/* See together.c. `detail` is the PtxMode. */
typedef struct {
    CpuHandler *shuffle, *vote, *sync;
} CpuTogetherOps;

typedef struct CpuVectorOps {
    const char *name;
    CpuValueSelector *select_value;
    const CpuRowOps *rows;
    const CpuResolveOps *resolves;
    const CpuMemoryOps *memory;
    const CpuTogetherOps *together;
    CpuHandler *multiply_matrices; /* d, a, b, c, as bundles (execute/matrix.h). A is `size` by `detail`. */
    const struct CpuGangOps *gangs;
} CpuVectorOps;

extern const CpuRowOps cpu_row_ops_portable, cpu_row_ops_avx2, cpu_row_ops_avx512;
extern const CpuResolveOps cpu_resolve_ops_portable, cpu_resolve_ops_avx2, cpu_resolve_ops_avx512;
extern const CpuMemoryOps cpu_memory_ops_portable, cpu_memory_ops_avx2, cpu_memory_ops_avx512;
extern const CpuTogetherOps cpu_together_ops_portable, cpu_together_ops_avx2, cpu_together_ops_avx512;
CpuHandler cpu_multiply_matrices_portable, cpu_multiply_matrices_avx2, cpu_multiply_matrices_avx512;

/* The best set that this processor has. MINICU_CPU_ISA, which is "portable" or "avx2", holds it to a lesser one. */
const CpuVectorOps *cpu_choose_vector_ops(void);

#endif
