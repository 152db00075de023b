/* Whether the order in which blocks run can change what a kernel does. If it can, its counts would differ from run to
 * run, so the profiler has its blocks run in one fixed order.
 *
 *     out[atomicAdd(count, 1)] = x;       which element a thread gets depends on who came first
 *     if (!seen[v]) { seen[v] = 1; ... }  and so does which thread enters */
#include "simulator/timing/assembler/passes.h"

/* The global memory that an access may touch. */
static Origins reach_of(const Assembler *as, uint32_t site) {
    const PtxInstruction *instruction = as->code->steps[site].ptx;
    const PtxOperand *address = ptx_address_operand(instruction);
    if (!address || !ptx_may_be_global(instruction))
        return 0;
    const Facts *base = assembler_facts(as, site, &address->elements[0]);
    if (!base)
        return ORIGIN_VARIABLE;
    if (base->origins == 0)
        return ORIGIN_ANY;
    return base->origins & ~ORIGIN_SHARED;
}

static bool reads_the_time(const PtxInstruction *instruction) {
    if (instruction->operand_count < 2 || instruction->operands[1].kind != PTX_OPERAND_SPECIAL)
        return false;
    PtxSpecial special = instruction->operands[1].special;
    return special >= PTX_SREG_CLOCK && special <= PTX_SREG_GLOBALTIMER_HI;
}

static bool result_steers(const Assembler *as, const Step *step) {
    for (uint32_t i = 0; i < step->writes.count; i++) {
        if (as->facts[step->writes.items[i]].steers)
            return true;
    }
    return false;
}

static bool result_is_read(const Assembler *as, const Step *step) {
    return step->writes.count > 0 && as->facts[step->writes.items[0]].read_count > 0;
}

/* A value that passes through shared memory, a stack or a call is lost from sight. It is taken to steer if any value
 * that comes out of those does. */
static bool hidden_values_steer(const Assembler *as) {
    for (const Step *step = as->code->steps; step < as->code->steps + as->code->step_count; step++) {
        bool is_hidden = step->ptx->opcode == PTX_OP_LD && step->ptx->space != PTX_SPACE_GLOBAL;
        if (is_hidden && result_steers(as, step) && !as->facts[step->writes.items[0]].is_constant)
            return true;
    }
    return false;
}

void order_find_dependence(Assembler *as) {
    MachineCode *code = as->code;
    bool any_load_may_steer = hidden_values_steer(as);
    Origins written = 0;
    Origins steering = 0;
    for (uint32_t site = 0; site < code->step_count; site++) {
        const Step *step = &code->steps[site];
        PtxOpcode opcode = step->ptx->opcode;
        if (assembler_is_store(step->ptx) || opcode == PTX_OP_RED || opcode == PTX_OP_ATOM)
            written |= reach_of(as, site);
        if (opcode == PTX_OP_LD && (any_load_may_steer || result_steers(as, step)))
            steering |= reach_of(as, site);
        // What an atomic returns may be stored, and steer a later kernel.
        if (opcode == PTX_OP_ATOM && result_is_read(as, step))
            steering |= reach_of(as, site);
        if (reads_the_time(step->ptx) && result_steers(as, step))
            code->depends_on_order = true;
    }
    code->depends_on_order |= (written & steering) != 0;
}

static bool is_written_in_loop(const Assembler *as, const Facts *facts, uint32_t head) {
    return facts &&
           (facts->write_count > 1 || (facts->writer >= head && facts->writer <= as->code->steps[head].loop_end));
}

/*     while (*(volatile int *)flag == 0) {}
 *
 * How often this turns on the CPU device depends on when that runs the other blocks, and says nothing of a GPU. */
static bool only_polls(const Assembler *as, uint32_t head) {
    enum { LONGEST_POLL = 12 };
    uint32_t end = as->code->steps[head].loop_end;
    bool polls = false;
    for (uint32_t site = head; site < end && end - head < LONGEST_POLL; site++) {
        const Step *step = &as->code->steps[site];
        const PtxInstruction *instruction = step->ptx;
        const PtxOperand *address = ptx_address_operand(instruction);
        if (instruction->opcode == PTX_OP_CALL || instruction->opcode == PTX_OP_BAR)
            return false;
        polls |= instruction->combine == PTX_COMBINE_TEST;
        if (!address || instruction->combine == PTX_COMBINE_TEST)
            continue;
        bool is_fresh_load = instruction->opcode == PTX_OP_LD && instruction->order != PTX_ORDER_NONE;
        if (!is_fresh_load || is_written_in_loop(as, assembler_facts(as, site, &address->elements[0]), head))
            return false;
        polls |= ptx_may_be_global(instruction) && result_steers(as, step);
    }
    return polls;
}

static void mark_polling(MachineCode *code, uint32_t head) {
    uint32_t end = code->steps[head].loop_end;
    bool is_at_mbarrier = false;
    for (uint32_t site = head; site <= end; site++) {
        code->steps[site].polls = true;
        is_at_mbarrier |= code->steps[site].ptx->combine == PTX_COMBINE_TEST;
    }
    if (end + 1 < code->step_count && !is_at_mbarrier)
        code->steps[end + 1].follows_polling = true;
}

/* The steps by which a thread waits for another, or for time to pass. */
void order_find_waits(Assembler *as) {
    uint32_t loop_end = 0;
    for (uint32_t site = 0; site < as->code->step_count; site++) {
        Step *step = &as->code->steps[site];
        const PtxInstruction *instruction = step->ptx;
        if (step->loop_end > loop_end)
            loop_end = step->loop_end;
        if (step->loop_end && only_polls(as, site))
            mark_polling(as->code, site);
        if (instruction->opcode == PTX_OP_NANOSLEEP)
            step->literal = assembler_literal(as, site, &instruction->operands[0]);
        if (site >= loop_end || !result_steers(as, step))
            continue;

        step->watches_clock = reads_the_time(instruction) && instruction->operands[1].special <= PTX_SREG_CLOCK64;
        if (instruction->opcode == PTX_OP_ATOM && instruction->combine == PTX_COMBINE_CAS) {
            step->is_retried = as->code->depends_on_order;
            step->literal = assembler_literal(as, site, &instruction->operands[2]);
        }
    }
}
