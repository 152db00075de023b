/* Where variables go: their slots in shared and local space, and their bytes in a block or a frame. */
#include "simulator/cpu/decode/lower.h"

#include "simulator/cpu/execute/special.h"

/* Arrays get this much whatever they ask for. A GPU's compiler is free to do so, and kernels that cast to float4 rely
 * on it. */
enum { ARRAY_ALIGNMENT = 16 };

CpuSlice lower_frame_room(Lowering *l, uint64_t size) {
    uint32_t offset = l->routine->frame_size;
    if (size > CPU_MAX_STACK - offset) {
        decoder_fail(l->d, PTX_ERROR_LIMIT, l->function->span,
                     "the local variables of '%s' pass the limit of %d KiB for a thread", l->function->name,
                     CPU_MAX_STACK / 1024);
        return (CpuSlice){0, 0};
    }
    l->routine->frame_size += (uint32_t)align_up(size, 4);
    return (CpuSlice){offset, (uint32_t)size};
}

bool lower_is_in_frame(const Lowering *l, const PtxVariable *variable) {
    if (variable->space == PTX_SPACE_PARAM)
        return !(variable->is_parameter && l->function->is_kernel);
    return variable->space == PTX_SPACE_LOCAL;
}

CpuSlice lower_frame_slice(Lowering *l, const PtxVariable *variable) {
    Placement *placement = &l->d->placements[variable->index];
    if (variable->space == PTX_SPACE_LOCAL && !variable->function)
        decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, variable->span, "a .local variable at module scope is not supported");
    if (!placement->has_offset) {
        placement->has_offset = true;
        placement->offset = lower_frame_room(l, variable->size).offset;
    }
    return (CpuSlice){placement->offset, (uint32_t)variable->size};
}

static CpuSlices lay_out_list(Lowering *l, const PtxVariable *const *variables, uint32_t count) {
    CpuSlice *slices = arena_alloc_array(&l->d->program->arena, count + 1, sizeof *slices);
    for (uint32_t i = 0; i < count; i++)
        slices[i] = lower_frame_slice(l, variables[i]);
    return (CpuSlices){slices, count};
}

void lower_lay_out_frame(Lowering *l) {
    const PtxFunction *function = l->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        if (function->variables[i]->space == PTX_SPACE_LOCAL) {
            l->routine->frame_size = (uint32_t)align_up(l->routine->frame_size, ARRAY_ALIGNMENT);
            lower_frame_slice(l, function->variables[i]);
        }
    }
    l->routine->locals_size = l->routine->frame_size;
    if (!function->is_kernel) {
        l->routine->parameters = lay_out_list(l, function->params, function->param_count);
        l->routine->results = lay_out_list(l, function->results, function->result_count);
    }
}

static void take_slot(Lowering *l, const PtxVariable *variable, size_t slot) {
    if (slot >= CPU_MAX_SLOTS)
        decoder_fail(l->d, PTX_ERROR_LIMIT, variable->span, "'%s' is past the limit of %d variables in .%s space",
                     variable->name, CPU_MAX_SLOTS, ptx_space_name(variable->space));
    l->d->placements[variable->index].has_slot = true;
    l->d->placements[variable->index].slot = (uint32_t)slot;
}

static uint64_t shared_address(Lowering *l, const PtxVariable *variable) {
    Decoder *d = l->d;
    CpuProgram *program = d->program;
    if (variable->is_extern && variable->size == 0) { // all such arrays are the same memory
        if (!program->shared.items[CPU_DYNAMIC_SLOT].variable)
            program->shared.items[CPU_DYNAMIC_SLOT].variable = variable;
        return cpu_slot_address(CPU_DYNAMIC_SLOT);
    }
    const Placement *placement = &d->placements[variable->index];
    if (!placement->has_slot) {
        uint64_t alignment = variable->size >= ARRAY_ALIGNMENT ? ARRAY_ALIGNMENT : 1;
        alignment = variable->align > alignment ? variable->align : alignment;
        uint64_t start = align_up(d->shared_size, alignment < CPU_BANK_PERIOD ? alignment : CPU_BANK_PERIOD);
        if (variable->size > CPU_MAX_SHARED || start + variable->size > CPU_MAX_SHARED)
            decoder_fail(d, PTX_ERROR_LIMIT, variable->span, "'%s' passes the limit of %d KiB of shared memory",
                         variable->name, CPU_MAX_SHARED / 1024);
        else
            d->shared_size = (uint32_t)(start + variable->size);
        take_slot(l, variable, program->shared.count);
        VEC_PUSH(&program->arena, &program->shared,
                 (CpuRegion){.space = PTX_SPACE_SHARED, .size = variable->size, .start = start, .variable = variable});
    }
    return cpu_shared_address(placement->slot, &program->shared.items[placement->slot]);
}

static Value *local_address(Lowering *l, const PtxVariable *variable) {
    const Placement *placement = &l->d->placements[variable->index];
    if (!placement->has_slot) {
        CpuSlice slice = lower_frame_slice(l, variable);
        take_slot(l, variable, l->routine->slots.count);
        VEC_PUSH(
            &l->d->program->arena, &l->routine->slots,
            (CpuRegion){.space = PTX_SPACE_LOCAL, .size = slice.size, .start = slice.offset, .variable = variable});
    }
    if (l->function->is_kernel)
        return decoder_constant(l->d, WIDTH_64, cpu_slot_address(placement->slot));
    Value *address = lower_temporary(l, WIDTH_64);
    STEP(l, cpu_frame_address, 1, address)->detail = placement->slot;
    return address;
}

static uint64_t fixed_address(Lowering *l, const PtxVariable *variable) {
    if (variable->space == PTX_SPACE_SHARED)
        return shared_address(l, variable);
    if (variable->space == PTX_SPACE_PARAM) {
        take_slot(l, variable, l->d->placements[variable->index].slot);
        return cpu_slot_address(l->d->placements[variable->index].slot);
    }
    if (l->d->module->allocations[variable->index])
        return cpu_module_address(l->d->module, variable);
    decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, l->instruction->span,
                 "'%s' is defined in another module, and linking modules is not supported", variable->name);
    return 0;
}

Value *lower_variable_address(Lowering *l, const PtxVariable *variable, int64_t offset) {
    if (lower_is_in_frame(l, variable))
        return lower_add64(l, local_address(l, variable), (uint64_t)offset);
    return decoder_constant(l->d, WIDTH_64, fixed_address(l, variable) + (uint64_t)offset);
}
