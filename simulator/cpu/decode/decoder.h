/* The decoder, which turns a kernel's PTX into a CpuProgram in passes over each function:
 *
 *   lower*.c   cut it into basic blocks, and each instruction into steps: handlers whose operands are still values
 *   order.c    ranks the blocks, which decides where divergent lanes join
 *   simplify.c fuses steps that often come together, and drops those whose results nothing reads
 *   rows.c     gives each value a row, reusing rows so that a warp's registers stay in the cache
 *   emit.c     writes the steps out twice: for whole warps, and for parts of them
 *
 * The kernel itself, unless it is observed, has two more:
 *
 *   liveness.c  finds how long each value may be needed
 *   gang_code.c writes the steps out a third time, for several warps at once */
#ifndef MINICU_SIMULATOR_CPU_DECODE_DECODER_H
#define MINICU_SIMULATOR_CPU_DECODE_DECODER_H

#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/vector/vector.h"
#include "support/map.h"

typedef enum { WIDTH_32, WIDTH_64, WIDTH_PLAN, WIDTH_COUNT } Width;

static inline uint32_t width_bytes(Width width) {
    return width == WIDTH_PLAN ? CPU_PLAN_SIZE : width == WIDTH_64 ? 2 * CPU_ROW_SIZE : CPU_ROW_SIZE;
}

static inline Width width_of(PtxType type) {
    return ptx_type_size(type) == 8 ? WIDTH_64 : WIDTH_32;
}

typedef enum {
    VALUE_REGISTER,  /* of the PTX */
    VALUE_TEMPORARY, /* between the steps of one instruction */
    VALUE_PRESET,    /* the same for the whole launch */
} ValueKind;

typedef struct DraftBlock DraftBlock;
typedef struct Value Value;
struct Value {
    ValueKind kind;
    Width width;
    CpuPreset preset;
    bool needs_whole_plan; /* it is a plan, and not only plain loads and stores follow it */

    /* For simplify.c. */
    uint32_t reads;
    const DraftBlock *written_in;
    uint32_t written_at; /* the latest step of that block to write it */

    /* Set by rows.c. A value that is not lasting is dead between basic blocks, so no idle lane can need it. */
    bool is_seen, is_read_first, is_lasting, has_row;
    uint32_t first_rank, last_rank;
    uint32_t last_step;
    uint32_t row;
    Value *next_starting, *next_ending;

    /* Set by liveness.c, for a lasting value. */
    uint32_t number;
    uint32_t needed_until; /* the highest rank of a block that it is live into */
};

static inline bool value_is_constant(const Value *value) {
    return value->kind == VALUE_PRESET && value->preset.kind == CPU_PRESET_BITS;
}

typedef struct {
    CpuInstruction instruction; /* all but its operands */
    Value *values[CPU_MAX_OPERANDS];
    uint8_t result_count, value_count;
    bool is_exit; /* it ends a block, and so writes only the active lanes of its results */
    bool is_guarded;
    const PtxInstruction *computes; /* the value instruction that it stands for, or NULL */
    GangHandler *sweep;
    CpuHandler *short_cut; /* of a collective that an observer must hear of, so that only a gang may take it */
    uint32_t position[2];  /* set by emit.c: where it is in each of its block's `code` */
} Step;

typedef VEC(uint32_t) RowVec;
typedef VEC(DraftBlock *) DraftBlockVec;

struct DraftBlock {
    CpuBasicBlock *block;
    VEC(Step) steps;
    DraftBlockVec successors; /* `next` and `taken`, or the targets of a switch */

    /* For order.c. */
    DraftBlockVec predecessors;
    bool is_reached, is_header;
    uint32_t visited;      /* successors that the search has followed */
    uint32_t number;       /* in reverse postorder */
    DraftBlock *header;    /* of the innermost loop around it; a header's is that of the loop outside */
    DraftBlock *outermost; /* a short cut along `header` */
    uint32_t size, cursor; /* of its loop, in ranks */
};

/* A function on its way to being a routine. */
typedef struct {
    CpuRoutine *routine;
    DraftBlockVec blocks; /* the entry first; by rank once they are ordered */
} Draft;

/* Where a variable has been put. */
typedef struct {
    bool has_slot, has_offset;
    uint32_t slot;
    uint32_t offset; /* in its function's frame */
} Placement;

typedef struct {
    Arena scratch;
    CpuProgram *program;
    const DeviceModule *module;
    const PtxFunction *kernel;
    const CpuVectorOps *ops;
    bool is_observed;
    PtxError *error;
    bool has_failed;
    bool has_lines; /* the kernel has .loc directives */
    bool calls_indirectly;
    uint32_t atomic_count; /* of those lowered so far */

    VEC(Draft) drafts;
    Placement *placements; /* by variable */
    uint32_t shared_size;
    Map presets;

    /* Rows that all functions share. */
    RowVec free_rows[WIDTH_COUNT];
    uint32_t spare_rows[WIDTH_PLAN][CPU_MAX_OPERANDS]; /* for results on their way to a merge; 0 until needed */
} Decoder;

/* ---- decode.c ---- */

/* Records the first reason why the kernel cannot run. Decoding goes on, to no effect. */
void decoder_fail(Decoder *d, PtxErrorKind kind, PtxSpan span, const char *format, ...) PRINTF_LIKE(4, 5);

/* The routine for a defined function, which joins those to decode if it is new. */
CpuRoutine *decoder_routine(Decoder *d, const PtxFunction *function);

/* The one value for each preset. */
Value *decoder_preset(Decoder *d, CpuPreset preset);
Value *decoder_constant(Decoder *d, Width width, uint64_t bits);

DraftBlock *decoder_new_block(Decoder *d, DraftBlockVec *blocks);

/* ---- The passes ---- */

void lower_function(Decoder *d, Draft *draft);
void order_blocks(Decoder *d, Draft *draft);
void simplify_steps(Decoder *d, Draft *draft);
void rows_assign(Decoder *d, Draft *draft);
void emit_routine(Decoder *d, Draft *draft);

/* False if the function is too large for it. */
bool find_liveness(Decoder *d, const Draft *draft);

/* Does nothing for a kernel that gangs would not suit. */
void emit_gang_code(Decoder *d, Draft *kernel);

/* A row of its own, after all those given so far. */
uint32_t rows_add(Decoder *d, Width width);

#endif
