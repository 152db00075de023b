/* The builtin table.
 *
 * Most of what CUDA offers a kernel can be written in the language itself, and is, in sema/prelude/. A builtin is what
 * is left: an operation that only the machine or the compiler can do, such as waiting at a barrier. It has a type and
 * no body. Sema checks a call of it as it checks any call, and codegen puts an instruction where the call would be.
 *
 * Both read the same row, so they cannot disagree, and a new builtin is one new row. This one
 *
 *     {ROW(INTRINSIC, "__popc", "llvm.ctpop.i32", I32, U32)}
 *
 * tells sema of `int __popc(unsigned)`, and tells codegen to call LLVM's intrinsic `llvm.ctpop.i32`, which the back
 * end writes as PTX's `popc.b32`. builtins.h explains each kind of row. A name that starts with `__builtin_` is there
 * for the prelude or a standard macro to build on. */
#include "sema/cuda/builtins.h"

#include <string.h>

/* Short names for the types, so that a row fits on a line. */
#define VOID TYPE_VOID
#define BOOL TYPE_BOOL
#define U16 TYPE_USHORT
#define I32 TYPE_INT
#define U32 TYPE_UINT
#define I64 TYPE_LLONG
#define U64 TYPE_ULLONG
#define F32 TYPE_FLOAT
#define F64 TYPE_DOUBLE
#define PTR TYPE_POINTER

/* The columns that every row has: its kind, its name in the source, what it becomes, its result and its parameters. */
#define ROW(kind_, name_, target_, result_, ...)                                                                       \
    .kind = BUILTIN_##kind_, .name = name_, .target = target_, .result = result_, .params = {__VA_ARGS__}
#define NO_PARAMS TYPE_POISON

/* CUDA and PTX spell two of IEEE 754's four rounding modes differently: "up" is toward plus infinity, and "down" toward
 * minus infinity. This makes a row for each, with `MODE_ROW`. */
#define FOR_EACH_ROUNDING(MODE_ROW, ...)                                                                               \
    MODE_ROW("_rn", ".rn", __VA_ARGS__), MODE_ROW("_rz", ".rz", __VA_ARGS__), MODE_ROW("_ru", ".rp", __VA_ARGS__),     \
        MODE_ROW("_rd", ".rm", __VA_ARGS__)

/* ROUNDED("__fadd", "add", ".f", ...) gives `__fadd_rn`, which is `llvm.nvvm.add.rn.f`, and its three siblings. */
#define ROUNDED(...) FOR_EACH_ROUNDING(ROUNDED_ROW, __VA_ARGS__)
#define ROUNDED_ROW(cuda_mode, ptx_mode, name, operation, suffix, ...)                                                 \
    {ROW(INTRINSIC, name cuda_mode, "llvm.nvvm." operation ptx_mode suffix, __VA_ARGS__)}

/* Likewise, from an integer. These are not intrinsics, as LLVM 19 takes those for _rz to round to nearest. */
#define ROUNDED_INTEGER(...) FOR_EACH_ROUNDING(ROUNDED_INTEGER_ROW, __VA_ARGS__)
#define ROUNDED_INTEGER_ROW(cuda_mode, ptx_mode, name, types, ...)                                                     \
    {ROW(PTX, name cuda_mode, "cvt" ptx_mode "." types " $0, $1;", __VA_ARGS__)}

/* `type name(pointer, type)`, which updates what the pointer points to, and returns what was there. */
#define ATOMIC(name, operation, type) ROW(ATOMIC, name, operation, type, PTR, type), .access = {BUILTIN_UPDATES}

/* `void name(pointer, texture, coordinates...)`, which stores a texel through the pointer. */
#define TEXTURE(name, shape, ...)                                                                                      \
    ROW(TEXTURE, name, "llvm.nvvm.tex.unified." shape, VOID, PTR, U64, __VA_ARGS__), .access = {BUILTIN_WRITES}

static const Builtin builtins[] = {
    // Calls that sema answers for: one that takes any arguments, and some that constant expressions may use
    {ROW(PRINTF, "printf", NULL, I32, PTR), .takes_text = true},
    {ROW(INFINITY, "__builtin_inff", NULL, F32, NO_PARAMS)},
    {ROW(INFINITY, "__builtin_inf", NULL, F64, NO_PARAMS)},
    {ROW(INFINITY, "__builtin_huge_valf", NULL, F32, NO_PARAMS)},
    {ROW(INFINITY, "__builtin_huge_val", NULL, F64, NO_PARAMS)},
    {ROW(NAN, "__builtin_nanf", NULL, F32, PTR), .takes_text = true},
    {ROW(NAN, "__builtin_nan", NULL, F64, PTR), .takes_text = true},
    {ROW(EXPECT, "__builtin_expect", NULL, TYPE_LONG, TYPE_LONG, TYPE_LONG)},

    // Barriers, which make a block's threads wait for each other, and fences, which only order one thread's accesses
    {ROW(BARRIER, "__syncthreads", NULL, VOID, NO_PARAMS)},
    {ROW(BARRIER, "__syncthreads_count", "popc", I32, I32)},
    {ROW(BARRIER, "__syncthreads_and", "and", I32, I32)},
    {ROW(BARRIER, "__syncthreads_or", "or", I32, I32)},
    {ROW(NUMBERED_BARRIER, "__barrier_sync", NULL, VOID, U32)},
    {ROW(INTRINSIC, "__threadfence_block", "llvm.nvvm.membar.cta", VOID, NO_PARAMS)},
    {ROW(INTRINSIC, "__threadfence", "llvm.nvvm.membar.gl", VOID, NO_PARAMS)},
    {ROW(INTRINSIC, "__threadfence_system", "llvm.nvvm.membar.sys", VOID, NO_PARAMS)},

    // Warps. The first parameter is a mask of the lanes that take part; see sema/prelude/warp.cuh
    {ROW(INTRINSIC, "__builtin_syncwarp", "llvm.nvvm.bar.warp.sync", VOID, U32)},
    {ROW(INTRINSIC, "__activemask", "llvm.nvvm.activemask", U32, NO_PARAMS)},
    {ROW(INTRINSIC, "__builtin_ballot", "llvm.nvvm.vote.ballot.sync", U32, U32, BOOL)},
    {ROW(INTRINSIC, "__builtin_any", "llvm.nvvm.vote.any.sync", BOOL, U32, BOOL)},
    {ROW(INTRINSIC, "__builtin_all", "llvm.nvvm.vote.all.sync", BOOL, U32, BOOL)},
    {ROW(INTRINSIC, "__builtin_uniform", "llvm.nvvm.vote.uni.sync", BOOL, U32, BOOL)},
    {ROW(INTRINSIC, "__builtin_shuffle", "llvm.nvvm.shfl.sync.idx.i32", U32, U32, U32, U32, I32)},
    {ROW(INTRINSIC, "__builtin_shuffle_up", "llvm.nvvm.shfl.sync.up.i32", U32, U32, U32, U32, I32)},
    {ROW(INTRINSIC, "__builtin_shuffle_down", "llvm.nvvm.shfl.sync.down.i32", U32, U32, U32, U32, I32)},
    {ROW(INTRINSIC, "__builtin_shuffle_xor", "llvm.nvvm.shfl.sync.bfly.i32", U32, U32, U32, U32, I32)},
    {ROW(INTRINSIC, "__builtin_match_32", "llvm.nvvm.match.any.sync.i32", U32, U32, U32), .oldest_arch = 70},
    {ROW(INTRINSIC, "__builtin_match_64", "llvm.nvvm.match.any.sync.i64", U32, U32, U64), .oldest_arch = 70},

    // Atomics, by the names of LLVM's `atomicrmw`. Only a comparison needs to know an integer's sign
    {ATOMIC("__builtin_atomic_add_32", "add", U32)},
    {ATOMIC("__builtin_atomic_add_64", "add", U64)},
    {ATOMIC("__builtin_atomic_add_f16", "fadd", U16), .on_halves = true, .oldest_arch = 70},
    {ATOMIC("__builtin_atomic_add_f32", "fadd", F32)},
    {ATOMIC("__builtin_atomic_add_f64", "fadd", F64)},
    {ATOMIC("__builtin_atomic_exchange_32", "xchg", U32)},
    {ATOMIC("__builtin_atomic_exchange_64", "xchg", U64)},
    {ATOMIC("__builtin_atomic_and_32", "and", U32)},
    {ATOMIC("__builtin_atomic_and_64", "and", U64)},
    {ATOMIC("__builtin_atomic_or_32", "or", U32)},
    {ATOMIC("__builtin_atomic_or_64", "or", U64)},
    {ATOMIC("__builtin_atomic_xor_32", "xor", U32)},
    {ATOMIC("__builtin_atomic_xor_64", "xor", U64)},
    {ATOMIC("__builtin_atomic_min_i32", "min", I32)},
    {ATOMIC("__builtin_atomic_min_i64", "min", I64)},
    {ATOMIC("__builtin_atomic_min_u32", "umin", U32)},
    {ATOMIC("__builtin_atomic_min_u64", "umin", U64)},
    {ATOMIC("__builtin_atomic_max_i32", "max", I32)},
    {ATOMIC("__builtin_atomic_max_i64", "max", I64)},
    {ATOMIC("__builtin_atomic_max_u32", "umax", U32)},
    {ATOMIC("__builtin_atomic_max_u64", "umax", U64)},
    {ATOMIC("__builtin_atomic_increment", "uinc_wrap", U32)},
    {ATOMIC("__builtin_atomic_decrement", "udec_wrap", U32)},
    {ROW(ATOMIC_CAS, "__builtin_atomic_cas_32", NULL, U32, PTR, U32, U32), .access = {BUILTIN_UPDATES}},
    {ROW(ATOMIC_CAS, "__builtin_atomic_cas_64", NULL, U64, PTR, U64, U64), .access = {BUILTIN_UPDATES}},
    // LLVM makes loops of these two, which start with a plain load: a race, or a read past a 2-byte buffer.
    {ROW(PTX, "__builtin_atomic_cas_16", "atom.cas.b16 $0, [$1], $2, $3;", U16, PTR, U16, U16),
     .access = {BUILTIN_UPDATES}, .oldest_arch = 70},
    {ROW(PTX, "__builtin_atomic_add_f16x2", "atom.add.noftz.f16x2 $0, [$1], $2;", U32, PTR, U32),
     .access = {BUILTIN_UPDATES}, .oldest_arch = 60},

    // Memory
    {ROW(DRIVER, "__builtin_malloc", "malloc", U64, U64)}, // gives an address
    {ROW(DRIVER, "__builtin_free", "free", VOID, PTR), .access = {BUILTIN_WRITES}},
    {ROW(MEMCPY, "__builtin_memcpy", NULL, VOID, PTR, PTR, U64), .access = {BUILTIN_WRITES, BUILTIN_READS}},
    {ROW(MEMSET, "__builtin_memset", NULL, VOID, PTR, TYPE_UCHAR, U64), .access = {BUILTIN_WRITES}},
    {ROW(LOAD_READ_ONLY, "__builtin_load_read_only", NULL, VOID, PTR, PTR, U32, U32),
     .access = {BUILTIN_WRITES, BUILTIN_READS}},
    {ROW(INTRINSIC, "__builtin_is_in_global", "llvm.nvvm.isspacep.global", BOOL, PTR)},
    {ROW(INTRINSIC, "__builtin_is_in_shared", "llvm.nvvm.isspacep.shared", BOOL, PTR)},
    {ROW(INTRINSIC, "__builtin_is_in_constant", "llvm.nvvm.isspacep.const", BOOL, PTR)},
    {ROW(INTRINSIC, "__builtin_is_in_local", "llvm.nvvm.isspacep.local", BOOL, PTR)},
    {ROW(ADDRESS_IN, "__builtin_address_in_global", "global", U64, PTR), .access = {BUILTIN_EXPOSES}},
    {ROW(ADDRESS_IN, "__builtin_address_in_shared", "shared", U64, PTR), .access = {BUILTIN_EXPOSES}},
    {ROW(ADDRESS_IN, "__builtin_address_in_constant", "constant", U64, PTR), .access = {BUILTIN_EXPOSES}},
    {ROW(ADDRESS_IN, "__builtin_address_in_local", "local", U64, PTR), .access = {BUILTIN_EXPOSES}},
    {TEXTURE("__builtin_fetch_f32", "1d.v4f32.s32", I32)},
    {TEXTURE("__builtin_fetch_i32", "1d.v4s32.s32", I32)},
    {TEXTURE("__builtin_fetch_u32", "1d.v4u32.s32", I32)},
    {TEXTURE("__builtin_sample_1d_f32", "1d.v4f32.f32", F32)},
    {TEXTURE("__builtin_sample_1d_i32", "1d.v4s32.f32", F32)},
    {TEXTURE("__builtin_sample_1d_u32", "1d.v4u32.f32", F32)},
    {TEXTURE("__builtin_sample_2d_f32", "2d.v4f32.f32", F32, F32)},
    {TEXTURE("__builtin_sample_2d_i32", "2d.v4s32.f32", F32, F32)},
    {TEXTURE("__builtin_sample_2d_u32", "2d.v4u32.f32", F32, F32)},

    // Time and faults
    {ROW(INTRINSIC, "clock64", "llvm.nvvm.read.ptx.sreg.clock64", I64, NO_PARAMS)},
    {ROW(INTRINSIC, "__nanosleep", "llvm.nvvm.nanosleep", VOID, U32), .oldest_arch = 70},
    {ROW(INTRINSIC, "__trap", "llvm.trap", VOID, NO_PARAMS)},
    {ROW(ASSERT_FAIL, "__assert_fail", NULL, VOID, PTR, PTR, U32, PTR),
     .access = {BUILTIN_READS, BUILTIN_READS, BUILTIN_NO_ACCESS, BUILTIN_READS}},

    // Integers
    {ROW(INTRINSIC, "__builtin_min_i32", "llvm.smin.i32", I32, I32, I32)},
    {ROW(INTRINSIC, "__builtin_min_i64", "llvm.smin.i64", I64, I64, I64)},
    {ROW(INTRINSIC, "__builtin_max_i32", "llvm.smax.i32", I32, I32, I32)},
    {ROW(INTRINSIC, "__builtin_max_i64", "llvm.smax.i64", I64, I64, I64)},
    {ROW(INTRINSIC, "__builtin_min_u32", "llvm.umin.i32", U32, U32, U32)},
    {ROW(INTRINSIC, "__builtin_min_u64", "llvm.umin.i64", U64, U64, U64)},
    {ROW(INTRINSIC, "__builtin_max_u32", "llvm.umax.i32", U32, U32, U32)},
    {ROW(INTRINSIC, "__builtin_max_u64", "llvm.umax.i64", U64, U64, U64)},
    {ROW(INTRINSIC, "__builtin_abs_32", "llvm.abs.i32", I32, I32), .takes_poison_flag = true},
    {ROW(INTRINSIC, "__builtin_abs_64", "llvm.abs.i64", I64, I64), .takes_poison_flag = true},
    {ROW(INTRINSIC, "__clz", "llvm.ctlz.i32", I32, I32), .takes_poison_flag = true},
    {ROW(INTRINSIC, "__builtin_leading_zeros_64", "llvm.ctlz.i64", I64, U64), .takes_poison_flag = true},
    {ROW(INTRINSIC, "__popc", "llvm.ctpop.i32", I32, U32)},
    {ROW(INTRINSIC, "__builtin_ones_64", "llvm.ctpop.i64", I64, U64)},
    {ROW(INTRINSIC, "__brev", "llvm.bitreverse.i32", U32, U32)},
    {ROW(INTRINSIC, "__brevll", "llvm.bitreverse.i64", U64, U64)},
    {ROW(INTRINSIC, "__mulhi", "llvm.nvvm.mulhi.i", I32, I32, I32)},
    {ROW(INTRINSIC, "__umulhi", "llvm.nvvm.mulhi.ui", U32, U32, U32)},
    {ROW(INTRINSIC, "__mul64hi", "llvm.nvvm.mulhi.ll", I64, I64, I64)},
    {ROW(INTRINSIC, "__umul64hi", "llvm.nvvm.mulhi.ull", U64, U64, U64)},
    {ROW(INTRINSIC, "__mul24", "llvm.nvvm.mul24.i", I32, I32, I32)},
    {ROW(INTRINSIC, "__umul24", "llvm.nvvm.mul24.ui", U32, U32, U32)},
    {ROW(INTRINSIC, "__sad", "llvm.nvvm.sad.i", U32, I32, I32, U32)},
    {ROW(INTRINSIC, "__usad", "llvm.nvvm.sad.ui", U32, U32, U32, U32)},
    {ROW(INTRINSIC, "__builtin_permute", "llvm.nvvm.prmt", U32, U32, U32, U32)},
    {ROW(INTRINSIC, "__builtin_funnel_left", "llvm.fshl.i32", U32, U32, U32, U32)},
    {ROW(INTRINSIC, "__builtin_funnel_right", "llvm.fshr.i32", U32, U32, U32, U32)},

    // Casts: the same bits as another type, and conversions that say how to round
    {ROW(INSTRUCTION, "__float_as_int", "bitcast", I32, F32)},
    {ROW(INSTRUCTION, "__float_as_uint", "bitcast", U32, F32)},
    {ROW(INSTRUCTION, "__int_as_float", "bitcast", F32, I32)},
    {ROW(INSTRUCTION, "__uint_as_float", "bitcast", F32, U32)},
    {ROW(INSTRUCTION, "__double_as_longlong", "bitcast", I64, F64)},
    {ROW(INSTRUCTION, "__longlong_as_double", "bitcast", F64, I64)},
    ROUNDED("__float2int", "f2i", "", I32, F32),
    ROUNDED("__float2uint", "f2ui", "", U32, F32),
    ROUNDED("__float2ll", "f2ll", "", I64, F32),
    ROUNDED("__float2ull", "f2ull", "", U64, F32),
    ROUNDED("__double2int", "d2i", "", I32, F64),
    ROUNDED("__double2uint", "d2ui", "", U32, F64),
    ROUNDED("__double2ll", "d2ll", "", I64, F64),
    ROUNDED("__double2ull", "d2ull", "", U64, F64),
    ROUNDED("__double2float", "d2f", "", F32, F64),
    ROUNDED_INTEGER("__int2float", "f32.s32", F32, I32),
    ROUNDED_INTEGER("__uint2float", "f32.u32", F32, U32),
    ROUNDED_INTEGER("__ll2float", "f32.s64", F32, I64),
    ROUNDED_INTEGER("__ull2float", "f32.u64", F32, U64),
    ROUNDED_INTEGER("__ll2double", "f64.s64", F64, I64),
    ROUNDED_INTEGER("__ull2double", "f64.u64", F64, U64),

    // Arithmetic with a rounding mode, which is never fused
    ROUNDED("__fadd", "add", ".f", F32, F32, F32),
    ROUNDED("__fmul", "mul", ".f", F32, F32, F32),
    ROUNDED("__fdiv", "div", ".f", F32, F32, F32),
    ROUNDED("__fmaf", "fma", ".f", F32, F32, F32, F32),
    ROUNDED("__frcp", "rcp", ".f", F32, F32),
    ROUNDED("__fsqrt", "sqrt", ".f", F32, F32),
    ROUNDED("__dadd", "add", ".d", F64, F64, F64),
    ROUNDED("__dmul", "mul", ".d", F64, F64, F64),
    ROUNDED("__ddiv", "div", ".d", F64, F64, F64),
    ROUNDED("__fma", "fma", ".d", F64, F64, F64, F64),
    ROUNDED("__drcp", "rcp", ".d", F64, F64),
    ROUNDED("__dsqrt", "sqrt", ".d", F64, F64),

    // Math that is one instruction, or a few
    {ROW(INTRINSIC, "sqrtf", "llvm.sqrt.f32", F32, F32)},
    {ROW(INTRINSIC, "fabsf", "llvm.fabs.f32", F32, F32)},
    {ROW(INTRINSIC, "floorf", "llvm.floor.f32", F32, F32)},
    {ROW(INTRINSIC, "ceilf", "llvm.ceil.f32", F32, F32)},
    {ROW(INTRINSIC, "truncf", "llvm.trunc.f32", F32, F32)},
    {ROW(INTRINSIC, "rintf", "llvm.rint.f32", F32, F32)},
    {ROW(INTRINSIC, "nearbyintf", "llvm.rint.f32", F32, F32)},
    {ROW(INTRINSIC, "fminf", "llvm.minnum.f32", F32, F32, F32)},
    {ROW(INTRINSIC, "fmaxf", "llvm.maxnum.f32", F32, F32, F32)},
    {ROW(INTRINSIC, "copysignf", "llvm.copysign.f32", F32, F32, F32)},
    {ROW(INTRINSIC, "fmaf", "llvm.fma.f32", F32, F32, F32, F32)},
    {ROW(INTRINSIC, "__saturatef", "llvm.nvvm.saturate.f", F32, F32)},
    {ROW(INTRINSIC, "__builtin_sqrt", "llvm.sqrt.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_fabs", "llvm.fabs.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_floor", "llvm.floor.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_ceil", "llvm.ceil.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_trunc", "llvm.trunc.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_rint", "llvm.rint.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_nearbyint", "llvm.rint.f64", F64, F64)},
    {ROW(INTRINSIC, "__builtin_fmin", "llvm.minnum.f64", F64, F64, F64)},
    {ROW(INTRINSIC, "__builtin_fmax", "llvm.maxnum.f64", F64, F64, F64)},
    {ROW(INTRINSIC, "__builtin_copysign", "llvm.copysign.f64", F64, F64, F64)},
    {ROW(INTRINSIC, "__builtin_fma", "llvm.fma.f64", F64, F64, F64, F64)},

    // The GPU's special function unit. A `_normal` form takes subnormal numbers for zero, and is quicker for it.
    {ROW(BLOCK_SCOPE, "__builtin_block_scope", NULL, VOID, NO_PARAMS)},
    {ROW(FAST_MATH, "__builtin_fast_math", NULL, BOOL, NO_PARAMS)},
    {ROW(INTRINSIC, "exp2f", "llvm.nvvm.ex2.approx.f32", F32, F32)},
    {ROW(INTRINSIC, "__builtin_exp2_normal", "llvm.nvvm.ex2.approx.ftz.f32", F32, F32)},
    {ROW(INTRINSIC, "__builtin_reciprocal_normal", "llvm.nvvm.rcp.approx.ftz.f", F32, F32)},
    {ROW(INTRINSIC, "__builtin_rough_reciprocal", "llvm.nvvm.rcp.approx.ftz.d", F64, F64)}, // good to 20 bits
    {ROW(INTRINSIC, "rsqrtf", "llvm.nvvm.rsqrt.approx.f", F32, F32)},
    {ROW(INTRINSIC, "__builtin_rsqrt", "llvm.nvvm.rsqrt.approx.d", F64, F64)},
    {ROW(INTRINSIC, "__log2f", "llvm.nvvm.lg2.approx.f", F32, F32)},
    {ROW(INTRINSIC, "__sinf", "llvm.nvvm.sin.approx.f", F32, F32)},
    {ROW(INTRINSIC, "__cosf", "llvm.nvvm.cos.approx.f", F32, F32)},
    {ROW(INTRINSIC, "__fdividef", "llvm.nvvm.div.approx.f", F32, F32, F32)},

    // The math library, by libclc's mangled names. The build reads these rows to learn which functions to keep.
    {ROW(MATH, "acoshf", "_Z5acoshf", F32, F32)},
    {ROW(MATH, "asinhf", "_Z5asinhf", F32, F32)},
    {ROW(MATH, "atanhf", "_Z5atanhf", F32, F32)},
    {ROW(MATH, "expm1f", "_Z5expm1f", F32, F32)},
    {ROW(MATH, "hypotf", "_Z5hypotff", F32, F32, F32)},
    {ROW(MATH, "nextafterf", "_Z9nextafterff", F32, F32, F32)},
    {ROW(MATH, "__builtin_acos", "_Z4acosd", F64, F64)},
    {ROW(MATH, "__builtin_acosh", "_Z5acoshd", F64, F64)},
    {ROW(MATH, "__builtin_asin", "_Z4asind", F64, F64)},
    {ROW(MATH, "__builtin_asinh", "_Z5asinhd", F64, F64)},
    {ROW(MATH, "__builtin_atan", "_Z4atand", F64, F64)},
    {ROW(MATH, "__builtin_atan2", "_Z5atan2dd", F64, F64, F64)},
    {ROW(MATH, "__builtin_atanh", "_Z5atanhd", F64, F64)},
    {ROW(MATH, "__builtin_cbrt", "_Z4cbrtd", F64, F64)},
    {ROW(MATH, "__builtin_cosh", "_Z4coshd", F64, F64)},
    {ROW(MATH, "__builtin_erf", "_Z3erfd", F64, F64)},
    {ROW(MATH, "__builtin_erfc", "_Z4erfcd", F64, F64)},
    {ROW(MATH, "__builtin_expm1", "_Z5expm1d", F64, F64)},
    {ROW(MATH, "__builtin_lgamma", "_Z6lgammad", F64, F64)},
    {ROW(MATH, "__builtin_log1p", "_Z5log1pd", F64, F64)},
    {ROW(MATH, "__builtin_nextafter", "_Z9nextafterdd", F64, F64, F64)},
    {ROW(MATH, "__builtin_sinh", "_Z4sinhd", F64, F64)},
    {ROW(MATH, "__builtin_tan", "_Z3tand", F64, F64)},
    {ROW(MATH, "__builtin_tanh", "_Z4tanhd", F64, F64)},

    // Half precision
    {ROW(INSTRUCTION, "__builtin_half_to_float", "fpcast", F32, U16), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_double_to_half", "fpcast", U16, F64), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_float_to_half_rn", "fpcast", U16, F32), .on_halves = true},
    {ROW(PTX, "__builtin_float_to_half_rz", "cvt.rz.f16.f32 $0, $1;", U16, F32)},
    {ROW(PTX, "__builtin_float_to_half_ru", "cvt.rp.f16.f32 $0, $1;", U16, F32)},
    {ROW(PTX, "__builtin_float_to_half_rd", "cvt.rm.f16.f32 $0, $1;", U16, F32)},
    {ROW(INSTRUCTION, "__builtin_half_add", "fadd", U16, U16, U16), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_half_sub", "fsub", U16, U16, U16), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_half_mul", "fmul", U16, U16, U16), .on_halves = true},
    {ROW(INTRINSIC, "__builtin_half_fma", "llvm.fma.f16", U16, U16, U16, U16), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_half2_add", "fadd", U32, U32, U32), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_half2_sub", "fsub", U32, U32, U32), .on_halves = true},
    {ROW(INSTRUCTION, "__builtin_half2_mul", "fmul", U32, U32, U32), .on_halves = true},
    {ROW(INTRINSIC, "__builtin_half2_fma", "llvm.fma.v2f16", U32, U32, U32, U32), .on_halves = true},
};

const Builtin *builtin_at(size_t index) {
    return index < COUNT_OF(builtins) ? &builtins[index] : NULL;
}

/* A plain search will do: sema asks only once for each name. */
const Builtin *builtin_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    }
    return NULL;
}

size_t builtin_param_count(const Builtin *builtin) {
    size_t count = 0;
    while (count < BUILTIN_MAX_PARAMS && builtin->params[count] != NO_PARAMS)
        count++;
    return count;
}
