/* Sweeps: the handlers by which a gang (gang.h) computes a value on rows, for one warp after another. */
#ifndef MINICU_SIMULATOR_CPU_GANG_SWEEP_H
#define MINICU_SIMULATOR_CPU_GANG_SWEEP_H

#include "simulator/cpu/gang/form.h"

#include <stddef.h>

/* A gang's registers. Each warp has rows of its own, laid out as a plain warp's are. A value that is the same row in
 * every warp needs only the common one. This is the first member of a CpuGang, and all that a sweep needs of it. */
typedef struct {
    unsigned char *forms; /* a value's Form is as far into these as its row is into a warp's rows */
    unsigned char *own;   /* the first warp's rows */
    unsigned char *common;
    int32_t pitch; /* from one warp's rows to the next one's */
    size_t span;   /* from the first warp's to just past those of the last that runs */
} GangRows;

static inline Form *rows_form(const GangRows *rows, uint32_t row) {
    return (Form *)(rows->forms + row);
}

static inline GangColumn own_column(const GangRows *rows, uint32_t row) {
    return (GangColumn){rows->own + row, rows->pitch};
}

static inline GangColumn common_column(const GangRows *rows, uint32_t row) {
    return (GangColumn){rows->common + row, 0};
}

/* For a sweep whose sources are not all in rows yet, or are all in common ones. See rows.c. */
GangHandler CPU_VARIANT(gang_prepare_sweep);

/* Defines `name_sweep`, which does `name_row` for each warp. That function reads the first `count` of three sources. */
#define GANG_SWEEP_OF(name, count)                                                                                     \
    __attribute__((unused)) static StepOutcome name##_sweep(CpuGang *gang, const GangStep *step) {                     \
        const GangRows *rows = (const GangRows *)gang;                                                                 \
        const uint32_t *operand = step->code->operand;                                                                 \
        GangColumn a = form_column(rows_form(rows, operand[1]));                                                       \
        GangColumn b = form_column(rows_form(rows, operand[(count) > 1 ? 2 : 1]));                                     \
        GangColumn c = form_column(rows_form(rows, operand[(count) > 2 ? 3 : 1]));                                     \
        if ((a.pitch | b.pitch | c.pitch) <= 0)                                                                        \
            return CPU_VARIANT(gang_prepare_sweep)(gang, step);                                                        \
        GangColumn result = own_column(rows, operand[0]);                                                              \
        form_set_rows(rows_form(rows, operand[0]), result.row, result.pitch, true);                                    \
        const unsigned char *end = result.row + rows->span;                                                            \
        do {                                                                                                           \
            name##_row(column_take(&result), column_take(&a), column_take(&b), column_take(&c));                       \
        } while (result.row < end);                                                                                    \
        return gang_next(gang, step);                                                                                  \
    }

#endif
