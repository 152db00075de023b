/* What a decoded instruction is, and how to write the handler that executes it for a whole warp.
 *
 * A register is a row of 32 lanes. Predicates and values of up to 32 bits have rows of 32-bit words, and 64-bit values
 * have rows of 64-bit words. A predicate's lane is CPU_TRUE or 0. The bits above a narrow value mean nothing, so a
 * handler for a 16-bit type truncates what it reads.
 *
 * A value handler computes all 32 lanes, whichever are active, so it must be harmless on any bits. It knows nothing of
 * guards, divergence or immediates: the decoder gives each constant a row, and where inactive lanes must keep their
 * values it sends the result to a spare row and adds an instruction that merges it.
 *
 * The files that hold hot handlers are compiled once for each instruction set (see CMakeLists.txt), and the device
 * picks a set when it opens. */
#ifndef MINICU_SIMULATOR_CPU_HANDLER_H
#define MINICU_SIMULATOR_CPU_HANDLER_H

#include <stdint.h>

/* The first gives each caller a copy with its constant arguments folded in. The second keeps a slow path's registers
 * and arrays out of a fast one, which can then end in a tail call. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

enum { CPU_WARP_SIZE = 32, CPU_HALF_WARP = CPU_WARP_SIZE / 2, CPU_MAX_OPERANDS = 6 };

/* A set of a warp's lanes, with bit 0 for lane 0. */
typedef uint32_t CpuLanes;
#define CPU_ALL_LANES UINT32_MAX
#define CPU_TRUE UINT32_MAX

/* `lanes` is not empty. */
static inline unsigned cpu_first_lane(CpuLanes lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

static inline unsigned cpu_count_lanes(CpuLanes lanes) {
    return (unsigned)__builtin_popcount(lanes);
}

/* A loop over the members of a set, lowest first. */
#define CPU_EACH_OF(lane, lanes)                                                                                       \
    for (CpuLanes lane##_left = (lanes), lane; lane##_left && (lane = cpu_first_lane(lane##_left), 1);                 \
         lane##_left &= lane##_left - 1)

/* The types through which rows are read and written. One row is read as several of them. */
typedef uint32_t __attribute__((may_alias)) LaneU32;
typedef int32_t __attribute__((may_alias)) LaneS32;
typedef float __attribute__((may_alias)) LaneF32;
typedef uint64_t __attribute__((may_alias)) LaneU64;
typedef int64_t __attribute__((may_alias)) LaneS64;
typedef double __attribute__((may_alias)) LaneF64;

typedef struct CpuWarp CpuWarp;
typedef struct CpuInstruction CpuInstruction;

/* Executes `in` on the registers at `rows`, and ends by calling cpu_next(). The last instruction of a basic block
 * returns instead, with the lanes that take its branch. */
typedef CpuLanes CpuHandler(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp);

struct CpuInstruction {
    CpuHandler *run;
    uint32_t operand[CPU_MAX_OPERANDS]; /* byte offsets of rows: the results, then the sources */
    uint32_t detail;                    /* the handler's own, such as a rounding mode */
    uint32_t site;                      /* the PTX instruction that this came from */

    /* Only for memory accesses. */
    int32_t displacement;
    uint8_t kind;    /* CpuAccessKind */
    uint8_t space;   /* PtxSpace */
    uint8_t size;    /* of a lane's whole access */
    uint8_t element; /* a vector is moved an element at a time: its offset; in a resolve, whether there are several */
};

/* Goes on to the next instruction. As a tail call this is one jump, which the processor predicts for each handler. */
static inline CpuLanes cpu_next(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    return in[1].run(in + 1, rows, warp);
}

#define CPU_HANDLER(name) static CpuLanes name(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp)

/* Within a handler: operand `index`, as an array of 32 `Type`. */
#define CPU_ROW(Type, index) ((Type *)__builtin_assume_aligned(rows + in->operand[index], 64))

/* A loop over the lanes that the compiler may turn into vector instructions. A result may have the same row as a
 * source, so the body reads all of its lane's sources before it writes, and touches no other lane. */
#define CPU_EACH_LANE(lane) CPU_EACH_BELOW(lane, CPU_WARP_SIZE)
#ifdef __clang__
#define CPU_EACH_BELOW(lane, count)                                                                                    \
    _Pragma("clang loop vectorize(assume_safety)") for (unsigned lane = 0; lane < (count); lane++)
#else
#define CPU_EACH_BELOW(lane, count) _Pragma("GCC ivdep") for (unsigned lane = 0; lane < (count); lane++)
#endif

/* In a file that is compiled for each instruction set, every external name goes through this macro, which appends
 * _portable, _avx2 or _avx512. */
#ifndef CPU_ISA
#define CPU_ISA portable
#endif
#define CPU_PASTE(name, isa) name##_##isa
#define CPU_EXPAND(name, isa) CPU_PASTE(name, isa)
#define CPU_VARIANT(name) CPU_EXPAND(name, CPU_ISA)

#endif
