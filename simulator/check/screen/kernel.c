/* What the screen reads off a kernel's code and signature, before it runs. */
#include "simulator/check/screen/sieve.h"

#include <string.h>

enum { WIDEST_CELL_SHIFT = 4 }; // a store of 32 bytes is told as two

static bool is_plain_access(const PtxInstruction *instruction) {
    return instruction->opcode == PTX_OP_LD || instruction->opcode == PTX_OP_ST;
}

/* The screen knows no order but that of barriers, and no footprint but those of plain accesses and device atomics. */
static bool needs_exact_checks(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_FENCE || instruction->order > PTX_ORDER_RELAXED)
        return true;
    if (instruction->opcode == PTX_OP_BAR)
        return order_barrier_has_count(instruction);
    if (ptx_is_atomic_opcode(instruction->opcode))
        return ptx_may_be_global(instruction) &&
               (instruction->scope == PTX_SCOPE_CTA || instruction->scope == PTX_SCOPE_SYS);
    if (is_plain_access(instruction))
        return ptx_may_be_global(instruction) && instruction->order != PTX_ORDER_NONE;
    return ptx_address_operand(instruction) && instruction->opcode != PTX_OP_TEX && instruction->opcode != PTX_OP_NOP;
}

static bool is_result_used(Arena *arena, const CpuSite *site, const FunctionUsage **usages) {
    const FunctionUsage **usage = &usages[site->function->index];
    if (!*usage)
        *usage = usage_analyze(arena, site->function);
    return usage_of(*usage, site->instruction, site->instruction).is_used;
}

/* A checked run computes the same every time. So where the order of atomics can show, in the rounding of a sum or in
 * their results, blocks must keep theirs; and where a thread can see it, warps must too. */
static void keep_order(Method *method, const PtxInstruction *atomic, bool is_used) {
    bool commutes =
        !ptx_type_is_float(atomic->type) && atomic->combine != PTX_COMBINE_EXCH && atomic->combine != PTX_COMBINE_CAS;
    if (ptx_may_be_global(atomic) && (is_used || !commutes))
        method->is_parallel = false;
    if (is_used)
        method->has_gangs = false;
}

Method screen_choose_method(const CpuLaunchEvent *event) {
    Arena scratch = {0};
    const FunctionUsage **usages = arena_alloc_array(&scratch, event->ptx->function_count, sizeof *usages);
    Method method = {.is_screened = event->may_repeat, .is_parallel = true, .has_gangs = true};
    for (uint32_t i = 0; i < event->site_count && method.is_screened; i++) {
        const CpuSite *site = &event->sites[i];
        if (needs_exact_checks(site->instruction))
            method.is_screened = false;
        else if (ptx_is_atomic_opcode(site->instruction->opcode))
            keep_order(&method, site->instruction, is_result_used(&scratch, site, usages));
    }
    arena_release(&scratch);
    return method.is_screened ? method : (Method){0};
}

static void narrow(uint32_t *shift, uint32_t size) {
    while (1U << *shift > size)
        --*shift;
}

CellShifts kernel_cell_shifts(const CpuLaunchEvent *event) {
    CellShifts shifts = {WIDEST_CELL_SHIFT, WIDEST_CELL_SHIFT, WIDEST_CELL_SHIFT};
    for (uint32_t i = 0; i < event->site_count; i++) {
        const PtxInstruction *instruction = event->sites[i].instruction;
        if (instruction->opcode == PTX_OP_TEX) // only the texture knows the size of its texels
            shifts.global = shifts.constant = 0;
        if (!is_plain_access(instruction) && !ptx_is_atomic_opcode(instruction->opcode))
            continue;
        uint32_t size = ptx_type_size(instruction->type) * instruction->vector;
        if (ptx_may_be_global(instruction))
            narrow(&shifts.global, size);
        if (instruction->space == PTX_SPACE_SHARED || instruction->space == PTX_SPACE_GENERIC)
            narrow(&shifts.shared, size);
        if (instruction->space == PTX_SPACE_CONST || ptx_may_be_global(instruction))
            narrow(&shifts.constant, size);
    }
    return shifts;
}

/* This is only a guess. A store that proves it wrong is a doubt like any other. */
bool kernel_only_reads(const CpuLaunchEvent *event, const Allocation *allocation) {
    if (allocation->region->space == PTX_SPACE_CONST)
        return true;
    const DeviceLaunch *request = event->request;
    bool is_read = false;
    for (size_t i = 0; i < request->info->parameter_count; i++) {
        const MinicuParameter *parameter = request->info->parameters[i];
        uint64_t address = 0;
        if (parameter->size == sizeof address)
            memcpy(&address, request->arguments[i], sizeof address);
        if (address - allocation->address >= allocation->size || parameter->access == MINICU_ACCESS_NONE)
            continue;
        if (parameter->access != MINICU_ACCESS_READ)
            return false;
        is_read = true;
    }
    return is_read;
}
