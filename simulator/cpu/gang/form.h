/* The form of a register's value across a gang, and arithmetic on forms.
 *
 * A thread's number within its gang has 8 bits. A value is linear if it is a base, plus a stride for each of those bits
 * that is set. In a block of 16 by 16 threads:
 *
 *                        base    strides
 *     threadIdx.x        0       1, 2, 4, 8, 0, 0,  0,  0
 *     threadIdx.y        0       0, 0, 0, 0, 1, 2,  4,  8
 *     &a[y * n + x]      &a[0]   4, 8, 16, 32, 4n, 8n, 16n, 32n
 *
 * The sum wraps around as the register does. Only as many bits of `base` count as the register has. */
#ifndef MINICU_SIMULATOR_CPU_GANG_FORM_H
#define MINICU_SIMULATOR_CPU_GANG_FORM_H

#include "simulator/cpu/gang/code.h"

enum {
    FORM_BITS = 8,
    FORM_LANE_BITS = 5,       /* the first of them; the rest number the warps */
    FORM_MAX_REACH = 1 << 30, /* a linear value is always nearer than this to its base */
};

/* The bitwise or of some of these is UNIFORM if all of them are, and at most LINEAR if none is ROWS. */
typedef enum {
    FORM_UNIFORM = 0, /* linear, with no strides: all threads have `base` */
    FORM_LINEAR = 1,  /* perhaps in no row yet */
    FORM_ROWS = 2,    /* only the rows can tell */
} FormKind;

typedef int32_t Strides __attribute__((vector_size(FORM_BITS * sizeof(int32_t))));

/* Where each warp has a value: the first one's row, and the bytes to the next one's. With 0, all have the same row. */
typedef struct {
    unsigned char *row;
    int64_t pitch;
} GangColumn;

/* The first row, after which the column starts at the second. */
static inline void *column_take(GangColumn *column) {
    unsigned char *row = column->row;
    column->row += column->pitch;
    return __builtin_assume_aligned(row, 64);
}

static inline void *column_row(GangColumn column, uint32_t warp) {
    return __builtin_assume_aligned(column.row + warp * column.pitch, 64);
}

enum { FORM_UNWRITTEN = -1 };

typedef struct {
    Strides stride;
    uint64_t base;
    int32_t low, high; /* no sum of strides is outside these */
    unsigned char *row;
    int32_t pitch; /* with `row`, its column; FORM_UNWRITTEN if a linear value has none yet */
    uint8_t kind;  /* FormKind */
    bool is_in_own_rows;
    bool is_wide; /* this belongs to the row, and never changes */
} Form;

static inline GangColumn form_column(const Form *form) {
    return (GangColumn){form->row, form->pitch};
}

/* A result has been written to a column. */
static inline void form_set_rows(Form *form, unsigned char *row, int64_t pitch, bool is_own) {
    form->row = row;
    form->pitch = (int32_t)pitch;
    form->kind = FORM_ROWS;
    form->is_in_own_rows = is_own;
}

static inline bool form_is_linear(const Form *form) {
    return form->kind <= FORM_LINEAR;
}

static inline bool forms_are_linear(const Form *a, const Form *b) {
    return (a->kind | b->kind) <= FORM_LINEAR;
}

/* Whether all warps have the same row of a linear value. */
static inline bool form_is_common(const Form *form) {
    return !(form->stride[FORM_LANE_BITS] | form->stride[FORM_LANE_BITS + 1] | form->stride[FORM_LANE_BITS + 2]);
}

static inline uint64_t form_value_at(const Form *form, uint32_t thread) {
    uint64_t value = form->base;
    CPU_EACH_OF(bit, thread) {
        value += (uint64_t)form->stride[bit];
    }
    return value;
}

/* ---- Making forms. The result may be one of the sources. One that returns false has changed nothing. ---- */

/* For when the strides have been set. */
static inline void form_finish(Form *form, uint64_t base, int64_t low, int64_t high) {
    form->base = base;
    form->low = (int32_t)low;
    form->high = (int32_t)high;
    form->pitch = FORM_UNWRITTEN;
    form->kind = low == high ? FORM_UNIFORM : FORM_LINEAR;
    form->is_in_own_rows = false;
}

static inline void form_set_uniform(Form *form, uint64_t value) {
    form->stride = (Strides){0};
    form_finish(form, value, 0, 0);
}

/* `from`, with another base. */
static inline void form_rebase(Form *to, const Form *from, uint64_t base) {
    to->stride = from->stride;
    form_finish(to, base, from->low, from->high);
}

static inline bool form_is_in_reach(int64_t low, int64_t high) {
    return high - low < FORM_MAX_REACH;
}

static inline __attribute__((always_inline)) bool form_add(Form *sum, const Form *a, const Form *b) {
    int64_t low = (int64_t)a->low + b->low;
    int64_t high = (int64_t)a->high + b->high;
    if (!form_is_in_reach(low, high))
        return false;
    sum->stride = a->stride + b->stride;
    form_finish(sum, a->base + b->base, low, high);
    return true;
}

/* `a` with the base `base`, times `factor`. */
static inline __attribute__((always_inline)) bool form_scale(Form *product, const Form *a, uint64_t base,
                                                             int64_t factor) {
    if (a->kind == FORM_UNIFORM) {
        form_set_uniform(product, base * (uint64_t)factor);
        return true;
    }
    if (factor != (int32_t)factor)
        return false;
    int64_t low = factor * (factor < 0 ? a->high : a->low);
    int64_t high = factor * (factor < 0 ? a->low : a->high);
    if (!form_is_in_reach(low, high))
        return false;
    product->stride = a->stride * (int32_t)factor;
    form_finish(product, base * (uint64_t)factor, low, high);
    return true;
}

/* ---- Forms as numbers ---- */

/* The base, extended to 64 bits. */
static inline int64_t form_number(const Form *form, bool is_signed) {
    if (form->is_wide)
        return (int64_t)form->base;
    if (is_signed)
        return (int32_t)form->base;
    return (uint32_t)form->base;
}

typedef struct {
    int64_t base, least, most;
} FormRange;

/* False if the value is not linear, or may wrap around from one thread to another. */
static inline __attribute__((always_inline)) bool form_range(const Form *form, bool is_signed, FormRange *range) {
    int64_t largest = is_signed ? INT32_MAX : UINT32_MAX;
    if (form->is_wide)
        largest = INT64_MAX / 2; // which leaves room to add
    int64_t smallest = is_signed ? -largest - 1 : 0;
    int64_t base = form_number(form, is_signed);
    if (!form_is_linear(form) || base < smallest - form->low || base > largest - form->high)
        return false;
    *range = (FormRange){base, base + form->low, base + form->high};
    return true;
}

/* The set of orders in which `a` may stand to `b`. */
static inline __attribute__((always_inline)) unsigned form_orders(const Form *a, const Form *b, bool is_signed) {
    FormRange x, y;
    if (!form_range(a, is_signed, &x) || !form_range(b, is_signed, &y))
        return GANG_ANY_ORDER;
    unsigned orders = 0;
    if (x.least < y.most)
        orders |= GANG_LESS;
    if (x.most > y.least)
        orders |= GANG_GREATER;
    if (x.least <= y.most && x.most >= y.least)
        orders |= GANG_EQUAL;
    return orders;
}

/* The bitwise or of the strides. */
static inline int32_t form_stride_bits(const Form *form) {
    int32_t bits = 0;
    for (unsigned bit = 0; bit < FORM_BITS; bit++)
        bits |= form->stride[bit];
    return bits;
}

/* Divides the base and each stride apart. That is right as long as their remainders never add up to the divisor, as
 * those of `threadIdx.x / 32` do not, nor those of `i / width` in a gang that lies within one row. */
static inline __attribute__((always_inline)) bool form_divide(Form *quotient, Form *remainder, const Form *a,
                                                              bool is_signed, int64_t divisor) {
    FormRange range;
    if (divisor <= 0 || !form_range(a, is_signed, &range) || range.least < 0)
        return false;
    int64_t whole = range.base / divisor;
    int64_t rest = range.base % divisor;
    if (rest + a->low >= 0 && rest + a->high < divisor) {
        form_rebase(remainder, a, (uint64_t)rest);
        form_set_uniform(quotient, (uint64_t)whole);
        return true;
    }
    if (a->low < 0 || divisor > a->high)
        return false;

    Strides wholes = a->stride / (int32_t)divisor;
    Strides rests = a->stride - wholes * (int32_t)divisor;
    int64_t whole_sum = 0, rest_sum = 0;
    for (unsigned bit = 0; bit < FORM_BITS; bit++) {
        whole_sum += wholes[bit];
        rest_sum += rests[bit];
    }
    if (rest + rest_sum >= divisor)
        return false;
    quotient->stride = wholes;
    form_finish(quotient, (uint64_t)whole, 0, whole_sum);
    remainder->stride = rests;
    form_finish(remainder, (uint64_t)rest, 0, rest_sum);
    return true;
}

#endif
