/* Lowering loads, stores, atomics, texture fetches and conversions of addresses. See access.h for the steps. */
#include "simulator/cpu/decode/lower.h"

#include "simulator/cpu/execute/mbarrier.h"
#include "simulator/cpu/execute/special.h"

#include <string.h>

/* An access, as its steps see it. */
typedef struct {
    CpuAccessKind kind;
    PtxSpace space;
    uint32_t element_size, element_count;
    Value *plan;
    int32_t displacement; /* from the plan's address */
} Access;

static uint32_t access_size(const Access *access) {
    return access->element_size * access->element_count;
}

/* Outside a kernel, the address of a parameter is a local one. */
static PtxSpace space_of(const Lowering *l, const PtxOperand *address) {
    if (l->instruction->space != PTX_SPACE_PARAM)
        return l->instruction->space;
    bool is_local =
        address->kind == PTX_OPERAND_VARIABLE ? lower_is_in_frame(l, address->variable) : !l->function->is_kernel;
    return is_local ? PTX_SPACE_LOCAL : PTX_SPACE_PARAM;
}

/* The generic address of address 0 in `space`. */
static uint64_t window_of(const Lowering *l, PtxSpace space) {
    switch (space) {
    case PTX_SPACE_SHARED: return CPU_SHARED_WINDOW;
    case PTX_SPACE_LOCAL: return CPU_LOCAL_WINDOW;
    case PTX_SPACE_PARAM: return CPU_PARAM_WINDOW;
    case PTX_SPACE_CONST: return l->d->module->device->machine->space.constant.start;
    case PTX_SPACE_GENERIC:
    case PTX_SPACE_GLOBAL:
    case PTX_SPACE_REG: return 0;
    }
    UNREACHABLE();
}

void lower_cvta(Lowering *l) {
    const PtxOperand *operands = l->instruction->operands;
    uint64_t window = window_of(l, space_of(l, &operands[1]));
    Value *address = lower_source(l, &operands[1]);
    address = lower_add64(l, address, l->instruction->flags & PTX_FLAG_TO ? -window : window);
    lower_assign(l, &operands[0], lower_resize(l, address, width_of(operands[0].type)));
}

void lower_isspacep(Lowering *l) {
    PtxSpace space = l->instruction->space;
    uint64_t start = window_of(l, space), size = CPU_WINDOW_SIZE;
    if (space == PTX_SPACE_CONST)
        size = l->d->module->device->machine->space.constant.size;
    if (space == PTX_SPACE_GLOBAL)
        size = CPU_SHARED_WINDOW;
    Value *address = lower_resize(l, lower_source(l, &l->instruction->operands[1]), WIDTH_64);
    STEP(l, l->ops->in_range, 1, lower_result(l, &l->instruction->operands[0]), address,
         decoder_constant(l->d, WIDTH_64, start), decoder_constant(l->d, WIDTH_64, size));
}

/* ---- Plans ---- */

static Value *base_of(Lowering *l, const PtxOperand *base) {
    if (base->kind == PTX_OPERAND_REGISTER)
        return lower_register(l, base->reg);
    if (base->kind == PTX_OPERAND_IMMEDIATE)
        return decoder_constant(l->d, WIDTH_64, base->bits);
    Value *address = lower_variable_address(l, base->variable, base->offset);
    if (l->instruction->space != PTX_SPACE_GENERIC)
        return address;
    PtxSpace space = lower_is_in_frame(l, base->variable) ? PTX_SPACE_LOCAL : base->variable->space;
    return lower_add64(l, address, window_of(l, space));
}

/* Stretches an open plan over the access, if it is of the same sort and near enough. */
static bool share_plan(Lowering *l, const OpenPlan *open, Access *access, int64_t offset) {
    CpuInstruction *resolve = &l->block->steps.items[open->step].instruction;
    int64_t size = access_size(access), distance = offset - resolve->displacement;
    if (resolve->kind == CPU_ATOMIC || resolve->space != access->space || resolve->size != size ||
        resolve->element != (access->element_count > 1) || distance % size != 0 || -distance > CPU_MAX_REACH ||
        distance + size > CPU_MAX_REACH)
        return false;
    int64_t before = cpu_reach_before(resolve->detail), after = cpu_reach_after(resolve->detail);
    resolve->detail = cpu_reach((uint32_t)(-distance > before ? -distance : before),
                                (uint32_t)(distance + size > after ? distance + size : after));
    if (access->kind == CPU_STORE)
        resolve->kind = CPU_STORE;
    access->plan = open->plan;
    access->displacement = (int32_t)distance;
    return true;
}

static CpuInstruction *describe(CpuInstruction *step, const Access *access) {
    step->kind = (uint8_t)access->kind;
    step->space = (uint8_t)access->space;
    step->size = (uint8_t)access_size(access);
    step->displacement = access->displacement;
    step->detail = access->element_size;
    return step;
}

static Access plan_at(Lowering *l, CpuAccessKind kind, Transfer transfer, int64_t offset) {
    Access access = {
        .kind = kind, .space = transfer.space, .element_size = transfer.size, .element_count = transfer.count};
    Value *base = transfer.address;
    if (offset != (int32_t)offset) {
        base = lower_add64(l, base, (uint64_t)offset);
        offset = 0;
    }
    if (kind == CPU_ATOMIC) // counting.h relies on each later access finding its allocation anew
        memset(l->plans, 0, sizeof l->plans);
    for (unsigned i = 0; i < MAX_OPEN_PLANS && !l->is_guarded; i++)
        if (l->plans[i].base == base && share_plan(l, &l->plans[i], &access, offset))
            return access;

    const CpuResolveOps *ops = l->d->ops->resolves;
    access.plan = lower_temporary(l, WIDTH_PLAN);
    CpuInstruction *resolve =
        describe(STEP(l, base->width == WIDTH_64 ? ops->resolve64 : ops->resolve32, 1, access.plan, base), &access);
    resolve->displacement = (int32_t)offset;
    resolve->detail = cpu_reach(0, access_size(&access));
    resolve->element = access.element_count > 1;
    if (!l->is_guarded)
        l->plans[l->plan_count++ % MAX_OPEN_PLANS] = (OpenPlan){base, access.plan, l->block->steps.count - 1};
    return access;
}

static Access plan_access(Lowering *l, CpuAccessKind kind, const PtxOperand *address) {
    const PtxInstruction *instruction = l->instruction;
    Transfer transfer = {space_of(l, address->elements), base_of(l, address->elements),
                         ptx_type_size(instruction->type), instruction->vector};
    return plan_at(l, kind, transfer, address->offset);
}

/* `sources` are the elements of a store, or the operands of an atomic. */
static void observe(Lowering *l, const Access *access, Value *const *sources, unsigned source_count) {
    if (!l->d->is_observed)
        return;
    Value *values[CPU_MAX_OPERANDS] = {access->plan};
    for (unsigned i = 0; i < source_count; i++)
        values[1 + i] = sources[i];
    describe(lower_step(l, cpu_observe_access, 0, 1 + source_count, values), access);
}

/* A step has no room for eight elements, so such a store is told as two. */
static void observe_store(Lowering *l, Access access, Value *const *elements) {
    if (access.element_count == MAX_VECTOR_ELEMENTS) {
        access.element_count /= 2;
        observe(l, &access, elements, access.element_count);
        elements += access.element_count;
        access.displacement += (int32_t)access_size(&access);
    }
    observe(l, &access, elements, access.element_count);
}

static void describe_element(CpuInstruction *step, const Access *access, uint32_t element) {
    describe(step, access);
    step->element = (uint8_t)(element * access->element_size);
    step->displacement += step->element;
}

/* ---- Parameters, whose addresses are known here ---- */

void lower_frame_get(Lowering *l, Value *to, uint32_t offset, uint32_t size, bool is_signed) {
    CpuHandler *get = size < 4 || offset % 4 ? cpu_frame_get_bytes : size == 4 ? l->ops->get_word : l->ops->get_words;
    CpuInstruction *step = STEP(l, get, 1, to);
    step->displacement = (int32_t)offset;
    step->detail = size | (is_signed ? CPU_LOAD_SIGNED : 0);
}

void lower_frame_put(Lowering *l, Value *from, uint32_t offset, uint32_t size) {
    CpuHandler *put = size < 4 || offset % 4 ? cpu_frame_put_bytes : size == 4 ? l->ops->put_word : l->ops->put_words;
    CpuInstruction *step = STEP(l, put, 0, from);
    step->displacement = (int32_t)offset;
    step->detail = size;
}

/* The parameter that the whole access lies within, and in `*offset` where; NULL if that is not known. */
static const PtxVariable *known_parameter(Lowering *l, const PtxOperand *address, uint32_t *offset) {
    const PtxInstruction *instruction = l->instruction;
    if (instruction->space != PTX_SPACE_PARAM)
        return NULL;
    const PtxOperand *base = address->elements;
    const PtxVariable *variable = NULL;
    uint64_t start = (uint64_t)address->offset;
    if (base->kind == PTX_OPERAND_VARIABLE) {
        variable = base->variable;
        start += (uint64_t)base->offset;
    } else if (base->kind == PTX_OPERAND_REGISTER && l->function->is_kernel) {
        const Value *value = lower_register(l, base->reg);
        uint32_t slot = value_is_constant(value) ? cpu_slot_of((uint32_t)value->preset.bits) : UINT32_MAX;
        variable = slot < l->function->param_count ? l->function->params[slot] : NULL;
        start += value->preset.bits - cpu_slot_address(slot);
    }
    uint64_t size = (uint64_t)ptx_type_size(instruction->type) * instruction->vector;
    *offset = (uint32_t)start;
    return variable && start < variable->size && size <= variable->size - start ? variable : NULL;
}

static void load_parameter(Lowering *l, const PtxVariable *variable, uint32_t offset, const PtxOperand *result) {
    PtxType type = l->instruction->type;
    if (lower_is_in_frame(l, variable)) {
        lower_frame_get(l, lower_result(l, result), lower_frame_slice(l, variable).offset + offset, ptx_type_size(type),
                        ptx_type_is_signed(type));
        return;
    }
    CpuPreset preset = {.kind = CPU_PRESET_PARAMETER,
                        .type = type,
                        .bits = variable->offset + offset,
                        .width = width_of(type) == WIDTH_64 ? 8 : 4};
    lower_assign(l, result, decoder_preset(l->d, preset));
}

/* ---- Accesses ---- */

static bool is_strong(const PtxInstruction *instruction) {
    return instruction->order != PTX_ORDER_NONE;
}

static bool is_ordering(const PtxInstruction *instruction) {
    return instruction->order > PTX_ORDER_RELAXED;
}

/* A strong access to memory that other workers can reach must not be torn by a vector instruction. */
static bool goes_by_lanes(const Lowering *l, const Access *access) {
    bool is_exposed = is_strong(l->instruction) && access->space <= PTX_SPACE_GLOBAL;
    access->plan->needs_whole_plan |= is_exposed;
    return is_exposed;
}

static CpuHandler *load_handler(const Lowering *l, const Access *access) {
    const CpuMemoryOps *ops = l->d->ops->memory;
    bool is_signed = ptx_type_is_signed(l->instruction->type);
    if (goes_by_lanes(l, access))
        return cpu_load_lanes;
    switch (access->element_size) {
    case 1: return is_signed ? ops->load_s8 : ops->load_u8;
    case 2: return is_signed ? ops->load_s16 : ops->load_u16;
    case 4: return ops->load_u32;
    default: return ops->load_u64;
    }
}

static CpuHandler *store_handler(const Lowering *l, const Access *access) {
    const CpuMemoryOps *ops = l->d->ops->memory;
    if (goes_by_lanes(l, access))
        return cpu_store_lanes;
    switch (access->element_size) {
    case 1: return ops->store_u8;
    case 2: return ops->store_u16;
    case 4: return ops->store_u32;
    default: return ops->store_u64;
    }
}

Value *lower_address(Lowering *l, const PtxOperand *address) {
    return lower_add64(l, base_of(l, address->elements), (uint64_t)address->offset);
}

/* Its lanes may be fewer than the block's, so no later access may share its plan, nor it an earlier one's. */
static Access plan_alone(Lowering *l, CpuAccessKind kind, Transfer transfer) {
    bool was_guarded = l->is_guarded;
    l->is_guarded = true;
    Access access = plan_at(l, kind, transfer, 0);
    l->is_guarded = was_guarded;
    return access;
}

void lower_plain_load(Lowering *l, Transfer transfer, Value *const *results) {
    Access access = plan_alone(l, CPU_LOAD, transfer);
    observe(l, &access, NULL, 0);
    for (uint32_t i = 0; i < transfer.count; i++)
        describe_element(STEP(l, load_handler(l, &access), 1, results[i], access.plan), &access, i);
}

void lower_plain_store(Lowering *l, Transfer transfer, Value *const *values) {
    Access access = plan_alone(l, CPU_STORE, transfer);
    observe_store(l, access, values);
    for (uint32_t i = 0; i < transfer.count; i++)
        describe_element(STEP(l, store_handler(l, &access), 0, access.plan, values[i]), &access, i);
}

void lower_load(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *results;
    uint32_t count = operand_elements(&instruction->operands[0], &results), offset;
    const PtxVariable *parameter = known_parameter(l, &instruction->operands[1], &offset);
    if (parameter) {
        for (uint32_t i = 0; i < count; i++)
            load_parameter(l, parameter, offset + i * ptx_type_size(instruction->type), &results[i]);
        return;
    }
    Access access = plan_access(l, CPU_LOAD, &instruction->operands[1]);
    observe(l, &access, NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        Value *result = lower_result(l, &results[i]);
        CpuInstruction *step = STEP(l, load_handler(l, &access), 1, result, access.plan);
        describe_element(step, &access, i);
        step->detail |= ptx_type_is_signed(instruction->type) ? CPU_LOAD_SIGNED : 0;
        if (is_strong(instruction) && access.space != PTX_SPACE_LOCAL) {
            access.plan->needs_whole_plan = true;
            describe(STEP(l, cpu_note_poll, 0, access.plan, result), &access);
            l->d->program->polls |= access.space != PTX_SPACE_SHARED;
        }
    }
    if (is_ordering(instruction))
        lower_step(l, cpu_fence, 0, 0, NULL);
}

void lower_store(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *sources;
    uint32_t count = operand_elements(&instruction->operands[1], &sources), offset;
    uint32_t size = ptx_type_size(instruction->type);
    Value *values[MAX_VECTOR_ELEMENTS];
    for (uint32_t i = 0; i < count; i++)
        values[i] = lower_source(l, &sources[i]);
    if (size == sizeof(uint64_t)) // the count of an mbarrier.init is narrower
        values[0] = lower_resize(l, values[0], WIDTH_64);

    const PtxVariable *parameter = known_parameter(l, &instruction->operands[0], &offset);
    if (parameter && lower_is_in_frame(l, parameter)) {
        for (uint32_t i = 0; i < count; i++)
            if (sources[i].kind != PTX_OPERAND_SINK)
                lower_frame_put(l, values[i], lower_frame_slice(l, parameter).offset + offset + i * size, size);
        return;
    }
    if (is_ordering(instruction))
        lower_step(l, cpu_fence, 0, 0, NULL);
    Access access = plan_access(l, CPU_STORE, &instruction->operands[0]);
    observe_store(l, access, values);
    for (uint32_t i = 0; i < count; i++)
        if (sources[i].kind != PTX_OPERAND_SINK)
            describe_element(STEP(l, store_handler(l, &access), 0, access.plan, values[i]), &access, i);
}

bool lower_is_used(const Lowering *l, const PtxOperand *result) {
    return result->kind == PTX_OPERAND_REGISTER &&
           l->registers[result->reg].mentions > l->registers[result->reg].writes;
}

static void test_phase(Lowering *l, const Access *access, Value *phase) {
    enum { TOP_BIT = 63 };
    Value *barrier = lower_temporary(l, WIDTH_64);
    describe(STEP(l, cpu_atomic, 1, barrier, access->plan, phase, NULL), access);
    CpuInstruction *step = STEP(l, cpu_phase_is_over, 1, lower_result(l, &l->instruction->operands[0]), barrier, phase);
    step->detail = l->instruction->flags & PTX_FLAG_PARITY ? 0 : TOP_BIT;
}

void lower_atomic(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *result = instruction->opcode == PTX_OP_ATOM ? instruction->operands : NULL;
    const PtxOperand *address = result ? result + 1 : instruction->operands;
    Value *b = lower_resize(l, lower_source(l, address + 1), width_of(instruction->type));
    Value *c = instruction->combine == PTX_COMBINE_CAS ? lower_source(l, address + 2) : NULL;
    Access access = plan_access(l, CPU_ATOMIC, address);
    observe(l, &access, (Value *[]){b, c ? c : b}, 2);
    access.plan->needs_whole_plan = true;
    if (instruction->combine == PTX_COMBINE_TEST) {
        test_phase(l, &access, b);
        return;
    }
    bool returns = result && lower_is_used(l, result);
    bool counts = !returns && instruction->combine == PTX_COMBINE_ADD && access.element_size == 4 &&
                  !ptx_type_is_float(instruction->type);
    describe(STEP(l, counts ? cpu_count : cpu_atomic, 1, returns ? lower_result(l, result) : NULL, access.plan, b, c),
             &access);
    l->d->atomic_count++;
    l->d->program->counts |= counts && access.space != PTX_SPACE_SHARED;
    l->d->program->polls |= returns && access.space != PTX_SPACE_SHARED;
}

void lower_texture(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *address = instruction->operands[1].elements, *coordinates, *results;
    operand_elements(&address[1], &coordinates);
    operand_elements(&instruction->operands[0], &results);
    Value *texture = lower_resize(l, base_of(l, address), WIDTH_64);
    Value *x = lower_source(l, &coordinates[0]);
    Value *y = instruction->mode == PTX_MODE_2D ? lower_source(l, &coordinates[1]) : NULL;
    Value *channels = lower_temporary(l, WIDTH_PLAN);
    STEP(l, cpu_texture, 1, channels, texture, x, y);
    for (uint32_t i = 0; i < 4; i++)
        if (lower_is_used(l, &results[i]))
            STEP(l, l->ops->pick, 1, lower_result(l, &results[i]), channels)->detail = i;
}
