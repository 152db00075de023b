/* Macros that define an operation on each lane: its handler `name` for a warp, and `name_sweep` for a gang. The result
 * is `expression` of the sources a, b and c:
 *
 *     CPU_BINARY(add_f32, LaneF32, LaneF32, LaneF32, a + b) */
#ifndef MINICU_SIMULATOR_CPU_OPS_LANEWISE_H
#define MINICU_SIMULATOR_CPU_OPS_LANEWISE_H

#include "simulator/cpu/gang/sweep.h"

#define CPU_UNARY(name, Result, A, expression) CPU_LANEWISE(name, 1, Result, A, A, A, expression)
#define CPU_BINARY(name, Result, A, B, expression) CPU_LANEWISE(name, 2, Result, A, B, A, expression)
#define CPU_TERNARY(name, Result, A, B, C, expression) CPU_LANEWISE(name, 3, Result, A, B, C, expression)

/* A source that the operation lacks is the first one again, and the compiler drops it. */
#define CPU_LANEWISE(name, count, Result, A, B, C, expression)                                                         \
    static inline __attribute__((always_inline)) void name##_row(Result *result, const A *row_a, const B *row_b,       \
                                                                 const C *row_c) {                                     \
        CPU_EACH_LANE(lane) {                                                                                          \
            const A a = row_a[lane];                                                                                   \
            __attribute__((unused)) const B b = row_b[lane];                                                           \
            __attribute__((unused)) const C c = row_c[lane];                                                           \
            result[lane] = (Result)(expression);                                                                       \
        }                                                                                                              \
    }                                                                                                                  \
    CPU_ROWWISE(name, count, Result, A, B, C)

/* The same, from a function `name_row` that does a whole row. */
#define CPU_ROWWISE(name, count, Result, A, B, C)                                                                      \
    CPU_HANDLER(name) {                                                                                                \
        name##_row(CPU_ROW(Result, 0), CPU_ROW(A, 1), CPU_ROW(B, (count) > 1 ? 2 : 1),                                 \
                   CPU_ROW(C, (count) > 2 ? 3 : 1));                                                                   \
        return cpu_next(in, rows, warp);                                                                               \
    }                                                                                                                  \
    GANG_SWEEP_OF(name, count)

#endif
