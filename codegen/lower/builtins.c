/* Lowers a call of a builtin, as its row of the table in sema/cuda/builtins.c says. */
#include "sema/cuda/builtins.h"
#include "codegen/generator.h"
#include "codegen/lower/marks.h"
#include "codegen/ptx/target.h"
#include "sema/program.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_INTRINSIC_NAME = 64, TEXEL_COMPONENTS = 4 };

/* A call with its arguments evaluated. */
typedef struct Call {
    const Builtin *row;
    LLVMTypeRef result;
    LLVMValueRef *arguments;
    unsigned count;
} Call;

static LLVMTypeRef type_of_kind(const Generator *g, TypeKind kind) {
    if (kind == TYPE_VOID)
        return g->void_type;
    if (kind == TYPE_BOOL)
        return g->i1;
    if (kind == TYPE_FLOAT || kind == TYPE_DOUBLE)
        return kind == TYPE_FLOAT ? g->f32 : g->f64;
    return LLVMIntTypeInContext(g->context, (unsigned)type_size(type_basic(kind)) * 8);
}

/* What a row that works on halves means by `type`. */
static LLVMTypeRef as_halves(const Generator *g, LLVMTypeRef type) {
    if (type == g->i16)
        return g->f16;
    return type == g->i32 ? LLVMVectorType(g->f16, 2) : type;
}

/* The NVVM intrinsics on floats have twins that flush subnormals: "llvm.nvvm.lg2.approx.ftz.f". */
static bool find_flushing_twin(const char *name, char *twin) {
    const char *type = strrchr(name, '.');
    bool on_floats = strcmp(type, ".f") == 0 || strcmp(type, ".f32") == 0;
    if (!on_floats || !strstr(name, ".nvvm.") || strstr(name, ".ftz."))
        return false;
    int length = snprintf(twin, LONGEST_INTRINSIC_NAME, "%.*s.ftz%s", (int)(type - name), name, type);
    return LLVMLookupIntrinsicID(twin, (size_t)length) != 0;
}

/* Older LLVMs end some names with ".f" where newer ones have ".f32". */
static const char *as_this_llvm_spells(const char *name, char *buffer) {
    size_t length = strlen(name);
    if (LLVMLookupIntrinsicID(name, length) != 0 || strcmp(strrchr(name, '.'), ".f32") != 0)
        return name;
    snprintf(buffer, LONGEST_INTRINSIC_NAME, "%.*s", (int)(length - strlen("32")), name);
    return buffer;
}

static LLVMValueRef lower_intrinsic(Generator *g, const Call *call) {
    char spelling[LONGEST_INTRINSIC_NAME];
    char twin[LONGEST_INTRINSIC_NAME];
    const char *name = as_this_llvm_spells(call->row->target, spelling);
    if (g->options->approximate_sqrt && strcmp(name, "llvm.sqrt.f32") == 0)
        name = "llvm.nvvm.sqrt.approx.f";
    if (g->options->flush_subnormals && find_flushing_twin(name, twin))
        name = twin;
    if (call->row->takes_poison_flag) {
        LLVMValueRef arguments[] = {call->arguments[0], LLVMConstNull(g->i1)};
        return build_intrinsic(g, name, call->result, arguments, COUNT_OF(arguments));
    }
    return build_intrinsic(g, name, call->result, call->arguments, call->count);
}

static LLVMOpcode float_opcode(const char *name) {
    if (strcmp(name, "fadd") == 0)
        return LLVMFAdd;
    if (strcmp(name, "fsub") == 0)
        return LLVMFSub;
    if (strcmp(name, "fmul") == 0)
        return LLVMFMul;
    UNREACHABLE();
}

static LLVMValueRef lower_instruction(Generator *g, const Call *call) {
    const char *name = call->row->target;
    LLVMValueRef *operands = call->arguments;
    if (strcmp(name, "bitcast") == 0)
        return LLVMBuildBitCast(g->builder, operands[0], call->result, "");
    if (strcmp(name, "fpcast") == 0)
        return LLVMBuildFPCast(g->builder, operands[0], call->result, "");

    LLVMValueRef value = LLVMBuildBinOp(g->builder, float_opcode(name), operands[0], operands[1], "");
    if (!g->options->separate_multiply_add && LLVMIsAInstruction(value))
        LLVMSetFastMathFlags(value, LLVMFastMathAllowContract);
    return value;
}

/* The letter by which inline PTX asks for a register of this type. */
static char register_class(const Generator *g, LLVMTypeRef type) {
    if (type == g->f32 || type == g->f64)
        return type == g->f32 ? 'f' : 'd';
    if (type == g->i16 || type == g->i32)
        return type == g->i16 ? 'h' : 'r';
    return 'l';
}

static LLVMValueRef lower_ptx(Generator *g, const Call *call) {
    Text constraints = {.arena = &g->c->arena};
    text_printf(&constraints, "=%c", register_class(g, call->result));
    for (unsigned i = 0; i < call->count; i++)
        text_printf(&constraints, ",%c", register_class(g, LLVMTypeOf(call->arguments[i])));
    Effect effect = call->row->access[0] == BUILTIN_NO_ACCESS ? EFFECT_NONE : EFFECT_MEMORY;
    return build_instruction(g, call->row->target, text_string(&constraints), effect, call->result, call->arguments,
                             call->count);
}

static LLVMAtomicRMWBinOp atomic_operation(const char *name) {
    static const struct {
        const char *name;
        LLVMAtomicRMWBinOp operation;
    } operations[] = {
        {"add", LLVMAtomicRMWBinOpAdd},
        {"fadd", LLVMAtomicRMWBinOpFAdd},
        {"xchg", LLVMAtomicRMWBinOpXchg},
        {"and", LLVMAtomicRMWBinOpAnd},
        {"or", LLVMAtomicRMWBinOpOr},
        {"xor", LLVMAtomicRMWBinOpXor},
        {"min", LLVMAtomicRMWBinOpMin},
        {"max", LLVMAtomicRMWBinOpMax},
        {"umin", LLVMAtomicRMWBinOpUMin},
        {"umax", LLVMAtomicRMWBinOpUMax},
        {"uinc_wrap", LLVMAtomicRMWBinOpUIncWrap},
        {"udec_wrap", LLVMAtomicRMWBinOpUDecWrap},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].operation;
    }
    UNREACHABLE();
}

/* CUDA's atomics order nothing but themselves, which LLVM calls monotonic. */
static LLVMValueRef lower_atomic(Generator *g, const Call *call) {
    LLVMAtomicRMWBinOp operation = atomic_operation(call->row->target);
    // Older LLVMs would make these two a loop that starts with a plain load.
    if (LLVM_VERSION_MAJOR < 21 && operation == LLVMAtomicRMWBinOpUIncWrap)
        return build_intrinsic(g, "llvm.nvvm.atomic.load.inc.32.p0", g->i32, call->arguments, call->count);
    if (LLVM_VERSION_MAJOR < 21 && operation == LLVMAtomicRMWBinOpUDecWrap)
        return build_intrinsic(g, "llvm.nvvm.atomic.load.dec.32.p0", g->i32, call->arguments, call->count);
    return LLVMBuildAtomicRMW(g->builder, operation, call->arguments[0], call->arguments[1],
                              LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef lower_compare_and_swap(Generator *g, const Call *call) {
    LLVMValueRef *operands = call->arguments;
    // The `_system` atomics are made of this one, which an older LLVM would give only the device's scope.
    LLVMTypeRef type = LLVMTypeOf(operands[1]);
    if (LLVM_VERSION_MAJOR < 22 && type != g->i16 && g->options->architecture >= 60) {
        const char *ptx = type == g->i64 ? "atom.sys.cas.b64 $0, [$1], $2, $3;" : "atom.sys.cas.b32 $0, [$1], $2, $3;";
        return build_instruction(g, ptx, type == g->i64 ? "=l,l,l,l" : "=r,l,r,r", EFFECT_MEMORY, type, operands, 3);
    }
    LLVMValueRef old_and_success = LLVMBuildAtomicCmpXchg(g->builder, operands[0], operands[1], operands[2],
                                                          LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, 0);
    return LLVMBuildExtractValue(g->builder, old_and_success, 0, "");
}

/* Barriers were renamed in two steps: the plain one in LLVM 21, and those with a reduction in 22. */
static LLVMValueRef lower_barrier(Generator *g, const Call *call) {
    const char *reduction = call->row->target;
    LLVMValueRef arguments[] = {LLVMConstNull(g->i32), NULL}; // barrier number 0, and the predicate
    if (!reduction && LLVM_VERSION_MAJOR < 21)
        return build_intrinsic(g, "llvm.nvvm.barrier0", g->void_type, NULL, 0);
    if (!reduction)
        return build_intrinsic(g, "llvm.nvvm.barrier.cta.sync.aligned.all", g->void_type, arguments, 1);

    char name[LONGEST_INTRINSIC_NAME];
    if (LLVM_VERSION_MAJOR < 22) {
        snprintf(name, sizeof name, "llvm.nvvm.barrier0.%s", reduction);
        return build_intrinsic(g, name, g->i32, call->arguments, 1);
    }
    snprintf(name, sizeof name, "llvm.nvvm.barrier.cta.red.%s.aligned.all", reduction);
    arguments[1] = LLVMBuildIsNotNull(g->builder, call->arguments[0], "");
    LLVMValueRef value = build_intrinsic(g, name, strcmp(reduction, "popc") == 0 ? g->i32 : g->i1, arguments, 2);
    return LLVMBuildZExtOrBitCast(g->builder, value, g->i32, "");
}

static LLVMValueRef lower_numbered_barrier(Generator *g, const Call *call) {
    const char *name = LLVM_VERSION_MAJOR < 21 ? "llvm.nvvm.barrier.sync" : "llvm.nvvm.barrier.cta.sync.all";
    return build_intrinsic(g, name, g->void_type, call->arguments, call->count);
}

static LLVMValueRef lower_texture(Generator *g, const Call *call) {
    LLVMTypeRef component = strstr(call->row->target, "v4f32") ? g->f32 : g->i32;
    LLVMTypeRef components[TEXEL_COMPONENTS] = {component, component, component, component};
    LLVMTypeRef texel_type = LLVMStructTypeInContext(g->context, components, TEXEL_COMPONENTS, false);
    LLVMValueRef texel = build_intrinsic(g, call->row->target, texel_type, call->arguments + 1, call->count - 1);
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++) {
        LLVMValueRef field = LLVMBuildStructGEP2(g->builder, texel_type, call->arguments[0], i, "");
        LLVMBuildStore(g->builder, LLVMBuildExtractValue(g->builder, texel, i, ""), field);
    }
    return NULL;
}

/* An invariant load from global memory becomes ld.global.nc. A float4 is loaded as <4 x i32>, and a short as i16. */
static LLVMValueRef lower_load_read_only(Generator *g, const Call *call) {
    if (!LLVMIsAConstantInt(call->arguments[2]) || !LLVMIsAConstantInt(call->arguments[3])) {
        generator_fail(g, "the size and the alignment of a read-only load are not constants");
        return NULL;
    }
    unsigned size = (unsigned)LLVMConstIntGetZExtValue(call->arguments[2]);
    unsigned alignment = (unsigned)LLVMConstIntGetZExtValue(call->arguments[3]);
    unsigned piece = size <= 8 || alignment < 4 ? alignment : 4;
    LLVMTypeRef type = LLVMIntTypeInContext(g->context, piece * 8);
    if (size > piece)
        type = LLVMVectorType(type, size / piece);

    LLVMTypeRef global_pointer = LLVMPointerTypeInContext(g->context, ADDRESS_GLOBAL);
    LLVMValueRef from = LLVMBuildAddrSpaceCast(g->builder, call->arguments[1], global_pointer, "");
    LLVMValueRef value = LLVMBuildLoad2(g->builder, type, from, "");
    LLVMSetAlignment(value, alignment);
    const char *invariant = "invariant.load";
    LLVMSetMetadata(value, LLVMGetMDKindIDInContext(g->context, invariant, (unsigned)strlen(invariant)),
                    LLVMMetadataAsValue(g->context, LLVMMDNodeInContext2(g->context, NULL, 0)));
    LLVMSetAlignment(LLVMBuildStore(g->builder, value, call->arguments[0]), alignment);
    return NULL;
}

static AddressSpace space_named(const char *name) {
    if (strcmp(name, "global") == 0)
        return ADDRESS_GLOBAL;
    if (strcmp(name, "shared") == 0)
        return ADDRESS_SHARED;
    if (strcmp(name, "constant") == 0)
        return ADDRESS_CONSTANT;
    return ADDRESS_LOCAL;
}

static LLVMValueRef lower_address_in(Generator *g, const Call *call) {
    return target_address_in(g, call->arguments[0], space_named(call->row->target));
}

/* The driver provides __assertfail, which takes the size of a character as well. */
static LLVMValueRef lower_assert_fail(Generator *g, const Call *call) {
    LLVMValueRef *given = call->arguments;
    LLVMValueRef arguments[] = {given[0], given[1], given[2], given[3], LLVMConstInt(g->i64, sizeof(char), false)};
    return build_external_call(g, "__assertfail", g->void_type, arguments, COUNT_OF(arguments));
}

static LLVMValueRef lower(Generator *g, const Call *call) {
    LLVMValueRef *arguments = call->arguments;
    switch (call->row->kind) {
    case BUILTIN_INTRINSIC: return lower_intrinsic(g, call);
    case BUILTIN_DRIVER:
    case BUILTIN_MATH: return build_external_call(g, call->row->target, call->result, arguments, call->count);
    case BUILTIN_INSTRUCTION: return lower_instruction(g, call);
    case BUILTIN_PTX: return lower_ptx(g, call);
    case BUILTIN_ATOMIC: return lower_atomic(g, call);
    case BUILTIN_ATOMIC_CAS: return lower_compare_and_swap(g, call);
    case BUILTIN_BARRIER: return lower_barrier(g, call);
    case BUILTIN_NUMBERED_BARRIER: return lower_numbered_barrier(g, call);
    case BUILTIN_TEXTURE: return lower_texture(g, call);
    case BUILTIN_LOAD_READ_ONLY: return lower_load_read_only(g, call);
    case BUILTIN_ADDRESS_IN: return lower_address_in(g, call);
    case BUILTIN_MEMCPY: return LLVMBuildMemCpy(g->builder, arguments[0], 1, arguments[1], 1, arguments[2]);
    case BUILTIN_MEMSET: return LLVMBuildMemSet(g->builder, arguments[0], arguments[1], arguments[2], 1);
    case BUILTIN_ASSERT_FAIL: return lower_assert_fail(g, call);
    case BUILTIN_BLOCK_SCOPE: marks_block_scope(g); return NULL;
    case BUILTIN_FAST_MATH: return LLVMConstInt(g->i1, g->options->fast_functions, false);
    case BUILTIN_PRINTF: // sema has replaced these
    case BUILTIN_INFINITY:
    case BUILTIN_NAN:
    case BUILTIN_EXPECT: break;
    }
    UNREACHABLE();
}

LLVMValueRef builtins_lower_call(Generator *g, const Expr *call, LLVMValueRef *arguments, unsigned count) {
    const Builtin *row = call->builtin;
    LLVMTypeRef result = type_of_kind(g, row->result);
    Call lowered = {.row = row, .result = result, .arguments = arguments, .count = count};
    if (row->on_halves) {
        lowered.result = as_halves(g, result);
        for (unsigned i = 0; i < count; i++)
            arguments[i] = LLVMBuildBitCast(g->builder, arguments[i], as_halves(g, LLVMTypeOf(arguments[i])), "");
    }
    LLVMValueRef value = lower(g, &lowered);
    if (row->result == TYPE_VOID)
        return NULL;
    return row->on_halves ? LLVMBuildBitCast(g->builder, value, result, "") : value;
}
