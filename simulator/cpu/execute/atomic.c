/* atom and red. The lanes take their turns in order, and each is atomic across the host's threads. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/execute/counting.h"
#include "simulator/cpu/execute/mbarrier.h"
#include "simulator/cpu/ops/scalar.h"

#include <math.h>

static float add_flushing(float x, float y) {
    float sum = x + y;
    if (fabsf(sum) > 0x1p-100F) // too large for a subnormal to have mattered, and no NaN
        return sum;
    return canonical(flush(flush(x) + flush(y)));
}

/* PTX ISA, atom: `.add.f32` flushes subnormals, but for in shared memory. */
static ALWAYS_INLINE uint64_t add(PtxType type, uint64_t old, uint64_t b, bool is_shared) {
    // clang-format off
    switch (type) {
    case PTX_F32: {
        float x = f32_of_bits((uint32_t)old), y = f32_of_bits((uint32_t)b);
        return bits_of_f32(is_shared ? canonical(x + y) : add_flushing(x, y));
    }
    case PTX_F64: return bits_of_f64(f64_of_bits(old) + f64_of_bits(b));
    case PTX_F16:
    case PTX_F16X2:
    case PTX_BF16:
    case PTX_BF16X2:
        return cpu_evaluate_float(&(PtxInstruction){.opcode = PTX_OP_ADD, .type = type}, &(Lane){.a = old, .b = b});
    case PTX_U32:
    case PTX_U64:
    case PTX_S32:
    case PTX_S64: return old + b;
    case PTX_TYPE_NONE: case PTX_PRED: case PTX_B8: case PTX_B16: case PTX_B32: case PTX_B64: case PTX_U8:
    case PTX_U16: case PTX_S8: case PTX_S16: case PTX_TF32: case PTX_U16X2: case PTX_S16X2: case PTX_B128:
    case PTX_TYPE_COUNT:
        break;
    }
    // clang-format on
    UNREACHABLE();
}

static bool is_less(PtxType type, uint64_t a, uint64_t b) {
    uint64_t sign = type == PTX_S32 ? F32_SIGN : type == PTX_S64 ? F64_SIGN : 0;
    return (a ^ sign) < (b ^ sign);
}

static ALWAYS_INLINE uint64_t combine(const PtxInstruction *instruction, uint64_t old, uint64_t b, uint64_t c,
                                      bool is_shared) {
    switch (instruction->combine) {
    case PTX_COMBINE_AND: return old & b;
    case PTX_COMBINE_OR: return old | b;
    case PTX_COMBINE_XOR: return old ^ b;
    case PTX_COMBINE_MIN: return is_less(instruction->type, b, old) ? b : old;
    case PTX_COMBINE_MAX: return is_less(instruction->type, old, b) ? b : old;
    case PTX_COMBINE_INC: return old >= b ? 0 : old + 1;
    case PTX_COMBINE_DEC: return old == 0 || old > b ? b : old - 1;
    case PTX_COMBINE_EXCH: return b;
    case PTX_COMBINE_CAS: return old == b ? c : old;
    case PTX_COMBINE_ADD: return add(instruction->type, old, b, is_shared);
    case PTX_COMBINE_ARRIVE: return cpu_mbarrier_arrive(old, (uint32_t)b, false);
    case PTX_COMBINE_DROP: return cpu_mbarrier_arrive(old, (uint32_t)b, true);
    case PTX_COMBINE_TEST: return old;
    case PTX_COMBINE_NONE:
    case PTX_COMBINE_POPC: break;
    }
    UNREACHABLE();
}

uint64_t cpu_atomic_result(const CpuAccess *access, const PtxInstruction *instruction, unsigned lane, uint64_t old) {
    const uint64_t mask = UINT64_MAX >> (64 - 8 * access->size);
    uint64_t b = cpu_lane_value(access->operands[0], lane, access->size) & mask;
    uint64_t c = cpu_lane_value(access->operands[1], lane, access->size) & mask;
    return combine(instruction, old, b, c, access->region->space == PTX_SPACE_SHARED) & mask;
}

static uint64_t read_word(const void *word, uint32_t size) {
    return size == 4   ? __atomic_load_n((const LaneU32 *)word, __ATOMIC_SEQ_CST)
           : size == 8 ? __atomic_load_n((const LaneU64 *)word, __ATOMIC_SEQ_CST)
                       : __atomic_load_n((const MemoryU16 *)word, __ATOMIC_SEQ_CST);
}

/* False if another worker has changed the word since it was `old`. Only a contested word needs the bus locked. */
static bool replace_word(void *word, uint32_t size, uint64_t old, uint64_t value, bool is_contested) {
    if (size == 8) {
        if (is_contested)
            return __sync_bool_compare_and_swap((LaneU64 *)word, old, value);
        *(LaneU64 *)word = value;
    } else if (size == 4) {
        if (is_contested)
            return __sync_bool_compare_and_swap((LaneU32 *)word, (uint32_t)old, (uint32_t)value);
        *(LaneU32 *)word = (uint32_t)value;
    } else {
        if (is_contested)
            return __sync_bool_compare_and_swap((MemoryU16 *)word, (uint16_t)old, (uint16_t)value);
        *(MemoryU16 *)word = (uint16_t)value;
    }
    return true;
}

static bool is_in_shared(const CpuWarp *warp, const unsigned char *word) {
    return (uintptr_t)word - (uintptr_t)warp->block->shared < warp->launch->event.shared_size;
}

/* What does not change from lane to lane. */
typedef struct {
    const PtxInstruction *instruction;
    const unsigned char *b, *c;
    uint32_t size;
    bool is_parallel;
} Update;

/* Executes the lanes, which all name `word`, as one update. Returns whether that changed it. */
static ALWAYS_INLINE bool update(const Update *atomic, CpuLanes lanes, unsigned char *word, bool is_shared,
                                 uint64_t olds[CPU_WARP_SIZE]) {
    const uint32_t size = atomic->size;
    const uint64_t mask = UINT64_MAX >> (64 - 8 * size);
    uint64_t old, value;
    do {
        value = old = read_word(word, size);
        CPU_EACH_OF(lane, lanes) {
            olds[lane] = value;
            uint64_t b = cpu_lane_value(atomic->b, lane, size) & mask, c = cpu_lane_value(atomic->c, lane, size);
            value = combine(atomic->instruction, value, b, c, is_shared) & mask;
        }
    } while (value != old && !replace_word(word, size, old, value, atomic->is_parallel && !is_shared));
    return value != old;
}

static ALWAYS_INLINE void update_each(const Update *atomic, CpuWarp *warp, unsigned char *const *words,
                                      uint64_t *olds) {
    const CpuLanes lanes = warp->lanes;
    CpuLanes run = 0;
    bool has_changed = false;
    CPU_EACH_OF(lane, lanes) {
        CpuLanes later = lanes & ~1U << lane;
        run |= 1U << lane;
        if (!later || words[cpu_first_lane(later)] != words[lane]) {
            has_changed |= update(atomic, run, words[lane], is_in_shared(warp, words[lane]), olds);
            run = 0;
        }
    }
    warp->worker->has_progressed |= has_changed;
}

static NEVER_INLINE bool execute(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    unsigned char *words[CPU_WARP_SIZE];
    uint64_t olds[CPU_WARP_SIZE];
    CpuLanes local;
    if (!cpu_access_pointers(in, warp, CPU_PLAN(1), words, &local))
        return false;
    cpu_counting_flush(warp->worker);
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, in->site);
    const unsigned char *b = CPU_ROW(unsigned char, 2), *c = in->operand[3] ? CPU_ROW(unsigned char, 3) : b;
    static const PtxInstruction float_sum = {.combine = PTX_COMBINE_ADD, .type = PTX_F32};
    if (instruction->type == PTX_F32) // common enough to have a copy of the loop, with its modifiers folded in
        update_each(&(Update){&float_sum, b, b, 4, warp->launch->is_parallel}, warp, words, olds);
    else
        update_each(&(Update){instruction, b, c, in->size, warp->launch->is_parallel}, warp, words, olds);

    if (in->operand[0]) {
        CPU_EACH_OF(lane, warp->lanes) {
            cpu_set_loaded(CPU_ROW(unsigned char, 0), lane, olds[lane], in->size);
        }
        cpu_warp_polled(warp, CPU_PLAN(1), CPU_ROW(LaneU32, 0), in->size == 8 ? 2 : 1);
    }
    return true;
}

CpuLanes cpu_atomic(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    return execute(in, rows, warp) ? cpu_next(in, rows, warp) : 0;
}

CpuLanes cpu_count(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    const CpuPlan *plan = CPU_PLAN(1);
    if (plan->shape > CPU_SHAPE_SCATTERED)
        return cpu_atomic(in, rows, warp);
    unsigned char *origin = plan->target.host + plan->target.offset + in->displacement;
    const LaneU32 *addends = CPU_ROW(LaneU32, 2);
    if (!warp->launch->is_parallel || plan->target.region->space == PTX_SPACE_SHARED) {
        CPU_EACH_OF(lane, warp->lanes) {
            *(LaneU32 *)(origin + plan->delta[lane]) += addends[lane];
        }
    } else if (cpu_recent(warp, in->site, CPU_ATOMIC)->may_count_later) {
        cpu_count_later(warp->worker, origin, plan->delta, addends, warp->lanes);
    } else {
        return cpu_atomic(in, rows, warp);
    }
    return cpu_next(in, rows, warp);
}
