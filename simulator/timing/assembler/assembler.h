/* What the driver's assembler (ptxas) will make of a kernel. PTX is not what a GPU runs: the assembler merges
 * neighbouring accesses, fuses instructions and expands others, and assigns registers. These passes foresee that, well
 * enough to count by. They never change what the CPU device executes. */
#ifndef MINICU_SIMULATOR_TIMING_ASSEMBLER_ASSEMBLER_H
#define MINICU_SIMULATOR_TIMING_ASSEMBLER_ASSEMBLER_H

#include "simulator/cpu/events.h"

/* The units to which an SM issues machine instructions. */
typedef enum {
    PIPE_FP32,
    PIPE_LOGIC,    // shifts, comparisons, selections and bitwise operations
    PIPE_MULTIPLY, // integer multiply-adds
    PIPE_ADD,      // integer additions and moves, which go to whichever of those two is less busy
    PIPE_FP64,
    PIPE_SPECIAL, // reciprocals, roots, exponentials, sines and conversions
    PIPE_TENSOR,  // in units of TENSOR_PRODUCTS
    PIPE_OTHER,   // branches, barriers and memory accesses
    PIPE_COUNT
} Pipe;

/* The machine instructions that one PTX instruction becomes. A fraction is a mean over ways of compiling it. */
typedef struct {
    float instructions[PIPE_COUNT];
    float latency; // cycles until its result can be used, leaving out the wait for a memory
    bool branches; // to a slow path for hard cases, so that no other instruction overlaps it
} Selection;

float selection_size(const Selection *selection);

/* Registers are numbered across all of a kernel's functions. */
typedef struct {
    const uint32_t *items;
    uint32_t count;
} Registers;

/* An address as a constant distance from a register or a variable. Equal bases have equal numbers. */
typedef struct {
    uint32_t base;
    int64_t offset;
} BasedAddress;

/* One site. */
typedef struct {
    const PtxInstruction *ptx;
    Registers reads, writes;
    bool starts_function;
    bool is_target;    // of a branch
    uint32_t target;   // a `bra`'s, as a site
    uint32_t loop_end; // at a loop's head, the last site that branches back to it; else 0

    BasedAddress address;      // of a load, a store or an atomic
    bool is_uniform;           // all lanes have the same address, and the assembler can tell
    bool is_merged_away;       // a neighbour's access serves this one too
    uint32_t merged_size;      // the bytes of that neighbour's access; 0 for any other
    uint32_t merged_lead;      // how many of those lie before its own address
    bool feeds_address;        // its result goes into an address in global memory
    bool is_operand;           // no instruction at all: those that use its result name the constant instead
    bool is_predicated;        // a branch so short that the instructions it skips get a guard instead
    bool is_unrolled;          // the head of a loop that the assembler unrolls UNROLL_FACTOR times more
    bool is_batched;           // in such a loop, where no store keeps the turns' loads from starting together
    bool is_retried;           // a compare-and-swap in a loop that asks what it returned
    bool polls;                // in a loop that only waits for a word to change, whose turns mean nothing
    bool follows_polling;      // the first after such a loop, if the word is in global memory
    bool watches_clock;        // it reads the SM's clock, and a branch depends on that
    const PtxOperand *literal; // the constant that a compare-and-swap expects, or that a sleep lasts; else NULL
    Selection selection;
    float spills; // how many registers it stores to local memory, and as many loads
} Step;

enum { UNROLL_FACTOR = 4 };

typedef struct {
    Step *steps; // by site
    uint32_t step_count;
    uint32_t virtual_registers;
    uint32_t registers; // for a thread
    uint32_t spilled_registers;
    bool depends_on_order; // the blocks' order may change what they execute, or which addresses they use
} MachineCode;

/* Of one value or of a fragment of a matrix, between registers and any memory. */
static inline bool assembler_is_load(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return opcode == PTX_OP_LD || opcode == PTX_OP_WMMA_LOAD || opcode == PTX_OP_LDMATRIX;
}

static inline bool assembler_is_store(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return opcode == PTX_OP_ST || opcode == PTX_OP_WMMA_STORE || opcode == PTX_OP_STMATRIX;
}

/* A `cp.async.wait`, or an arrival at an mbarrier that comes only once the thread's copies are done. */
static inline bool assembler_awaits_copies(const PtxInstruction *instruction) {
    return instruction->opcode == PTX_OP_CP_WAIT || instruction->flags & PTX_FLAG_AFTER_COPIES;
}

/* What a call names, or NULL if it goes through a pointer. */
const PtxFunction *assembler_callee(const PtxInstruction *call);

/* `sites` are a launch's, with the kernel's first. The result points to their instructions. */
MachineCode *assembler_foresee(Arena *arena, const CpuSite *sites, uint32_t site_count);

#endif
