/* A kernel's code for gangs (see gang.h): the same steps as a warp has, with other handlers. */
#ifndef MINICU_SIMULATOR_CPU_GANG_CODE_H
#define MINICU_SIMULATOR_CPU_GANG_CODE_H

#include "simulator/cpu/handler.h"

#include <stdbool.h>

/* How two numbers may be related. A comparison is the set of orders for which it is true: `<=` is LESS | EQUAL. */
typedef enum { GANG_LESS = 1, GANG_EQUAL = 2, GANG_GREATER = 4, GANG_ANY_ORDER = 7 } GangOrder;

enum { CPU_GANG_WARPS = 8 };

/* How a basic block has ended. */
typedef enum {
    STEP_TO_NEXT,
    STEP_TO_TAKEN,
    STEP_TO_BOTH, /* see CpuGang.taken */
    STEP_AT_BARRIER,
    STEP_AT_EXIT,
    STEP_REFUSED, /* the gang must break up, since it cannot do the step CpuGang.refused */
} StepOutcome;

typedef struct CpuGang CpuGang;
typedef struct GangStep GangStep;

/* Does a step for the gang's running lanes, and ends by calling gang_next(), unless it ends the block. It may leave
 * anything in the other lanes of its results. */
typedef StepOutcome GangHandler(CpuGang *gang, const GangStep *step);

struct GangStep {
    GangHandler *run;
    GangHandler *by_rule;  /* the same; but where other lanes may need the old results, `run` looks after those first */
    GangHandler *on_rows;  /* for a value that is not linear: its sweep, or else the handler that goes by warp */
    uint32_t needed_until; /* lanes that wait at a block of this rank, or of a lower one, may need the old results */
    uint8_t result_count, operand_count;
    uint8_t orders;         /* GangOrder: those for which a comparison is true, or min or max gives its first source */
    bool is_signed;         /* of its sources */
    uint8_t quad_word;      /* from 1 to 4 for four loads of consecutive words (see load.c); else 0 */
    uint32_t position[2];   /* where it is in each of its block's `code` */
    CpuInstruction code[2]; /* the step as one warp runs it, and then an end */
};

static inline StepOutcome gang_next(CpuGang *gang, const GangStep *step) {
    return step[1].run(gang, step + 1);
}

/* A row that holds a register, a temporary or a plan. */
typedef struct {
    uint32_t offset, size;
} GangRow;

#endif
