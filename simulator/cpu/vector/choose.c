/* The choice of an instruction set at run time. The build defines CPU_HAS_x for each that it compiled. */
#include "simulator/cpu/vector/vector.h"

#include "simulator/cpu/gang/gang.h"

#include <stdlib.h>
#include <string.h>

#define OPS_OF(isa)                                                                                                    \
    {#isa,                                                                                                             \
     cpu_select_value_##isa,                                                                                           \
     &cpu_row_ops_##isa,                                                                                               \
     &cpu_resolve_ops_##isa,                                                                                           \
     &cpu_memory_ops_##isa,                                                                                            \
     &cpu_together_ops_##isa,                                                                                          \
     cpu_multiply_matrices_##isa,                                                                                      \
     &cpu_gang_ops_##isa}

const CpuVectorOps *cpu_choose_vector_ops(void) {
    static const CpuVectorOps portable = OPS_OF(portable);
    const char *most = getenv("MINICU_CPU_ISA");
    if (most && strcmp(most, portable.name) == 0)
        return &portable;

#ifdef CPU_HAS_avx2
    static const CpuVectorOps avx2 = OPS_OF(avx2);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
#ifdef CPU_HAS_avx512
        static const CpuVectorOps avx512 = OPS_OF(avx512);
        if (!(most && strcmp(most, avx2.name) == 0) && __builtin_cpu_supports("avx512vl") &&
            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512cd"))
            return &avx512;
#endif
        return &avx2;
    }
#endif
    return &portable;
}
