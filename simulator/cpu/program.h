/* A kernel, decoded for execution: its functions as basic blocks of handlers, and the layout of a warp's rows. */
#ifndef MINICU_SIMULATOR_CPU_PROGRAM_H
#define MINICU_SIMULATOR_CPU_PROGRAM_H

#include "simulator/cpu/gang/code.h"
#include "simulator/cpu/machine.h"

enum {
    CPU_ROW_SIZE = CPU_WARP_SIZE * sizeof(uint32_t),
    CPU_MAX_STACK = 512 * 1024, /* bytes of local memory for a thread, as on a GPU */
    CPU_DYNAMIC_SLOT = 0,       /* of shared space */
};

/* What happens after a basic block. Its last instruction has the operands, which are listed here. */
typedef enum {
    CPU_EXIT_JUMP,       /* to `next` */
    CPU_EXIT_BRANCH,     /* a predicate: to `taken` where it is true, else to `next` */
    CPU_EXIT_SWITCH,     /* an index into `targets` */
    CPU_EXIT_CALL,       /* the function's address, if the call is indirect; it returns to `next` */
    CPU_EXIT_RETURN,     /* from a function other than the kernel */
    CPU_EXIT_THREAD,     /* the lanes are done */
    CPU_EXIT_TRAP,       /* the kernel fails */
    CPU_EXIT_BARRIER,    /* CpuBarrierOperand; then to `next` */
    CPU_EXIT_COLLECTIVE, /* CpuCollectiveOperand; then to `next` */
} CpuExit;

typedef enum { CPU_BARRIER_RESULT, CPU_BARRIER_ID, CPU_BARRIER_COUNT, CPU_BARRIER_VOTE } CpuBarrierOperand;

/* Of shfl, vote, match, redux and bar.warp.sync, whichever of them each has. */
typedef enum {
    CPU_COLLECTIVE_RESULT,
    CPU_COLLECTIVE_FLAG,
    CPU_COLLECTIVE_MEMBERS,
    CPU_COLLECTIVE_VALUE,
    CPU_COLLECTIVE_LANE,
    CPU_COLLECTIVE_CLAMP,
} CpuCollectiveOperand;

/* Bytes of a frame that hold a parameter or a result. The offset is a multiple of 4. */
typedef struct {
    uint32_t offset, size;
} CpuSlice;

typedef struct {
    const CpuSlice *items;
    uint32_t count;
} CpuSlices;

typedef enum {
    CPU_CALL_DIRECT,
    CPU_CALL_INDIRECT,
    CPU_CALL_PRINTF,
    CPU_CALL_ASSERT,
    CPU_CALL_SUBSCRIPT,
    CPU_CALL_MALLOC,
    CPU_CALL_FREE,
} CpuCallKind;

typedef struct {
    CpuCallKind kind;
    const struct CpuRoutine *callee; /* of a direct call */
    CpuSlices arguments, results;    /* in the caller's frame */
} CpuCall;

typedef struct CpuBasicBlock CpuBasicBlock;
struct CpuBasicBlock {
    /* The first is for when all of a warp's live lanes run it. The second leaves other lanes' registers alone. */
    const CpuInstruction *code[2];
    const GangStep *gang_code; /* or NULL */
    const CpuBasicBlock *next, *taken;
    uint32_t rank; /* its place in the order in which divergent lanes run; see decode/order.c */
    CpuExit exit;
    uint32_t first_site, site_count;
    const CpuInstruction *last;
    const CpuBasicBlock **targets;
    uint32_t target_count;
    const CpuCall *call;
    bool is_plain_barrier; /* it ends in `bar.sync 0`, which is __syncthreads() */
};

/* A function. Its registers have fixed rows, which a recursive call saves. */
typedef struct CpuRoutine {
    const PtxFunction *function;
    const CpuBasicBlock *entry;
    uint32_t rows_start, rows_size;
    VEC(uint32_t) wide_rows; /* those of them that have 64 bits, in order */
    bool reads_unset_rows;   /* some register is read before any instruction writes it */
    uint32_t frame_size;     /* a thread's bytes: its local variables, then parameters and results */
    uint32_t locals_size;
    CpuSlices parameters, results;
    VEC(CpuRegion) slots; /* the variables that have an address; each `start` is within the frame */
} CpuRoutine;

typedef enum { CPU_PRESET_BITS, CPU_PRESET_PARAMETER, CPU_PRESET_SPECIAL } CpuPresetKind;

/* A row that is the same for every warp of a launch, and so is filled once and never written again. */
typedef struct {
    CpuPresetKind kind;
    PtxType type;   /* as which a parameter is read */
    uint64_t bits;  /* the value, an offset into the parameters, or a PtxSpecial */
    uint32_t width; /* 4 or 8 bytes a lane */
    uint32_t row;
} CpuPreset;

typedef struct CpuProgram {
    Arena arena;
    const CpuRoutine *kernel;
    CpuRoutine **routines; /* by the function's index in its module; NULL if the kernel cannot reach it */
    VEC(CpuSite) sites;
    VEC(CpuPreset) presets;
    uint32_t rows_size;
    uint32_t gang_rows_size; /* as far as the kernel itself uses them; 0 if it has no code for gangs */
    VEC(GangRow) gang_rows;  /* those that are not presets */
    VEC(CpuRegion) shared;   /* by slot; the dynamic one gets its size at the launch */
    CpuRegion *parameters;   /* by slot */
    bool suits_convoys;      /* nothing in it waits, or shows the order of its blocks */
    bool counts;             /* it has atomic adds that a worker might hold back */
    bool allocates;          /* it may call malloc */
    bool frees;              /* or free */
    bool polls;              /* it reads memory in a way that could wait for another thread */
} CpuProgram;

/* Decodes `kernel` and all that it may call. With `is_observed`, memory accesses raise events.
 * Fills in `*error` and returns NULL if it needs what the CPU device lacks. */
CpuProgram *cpu_decode(const DeviceModule *module, const PtxFunction *kernel, bool is_observed, PtxError *error);
void cpu_program_free(CpuProgram *program);

#endif
