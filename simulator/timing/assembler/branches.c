/* The branches that the assembler removes, by predication and by unrolling. Both let it start loads early. */
#include "simulator/timing/assembler/passes.h"

#include <math.h>

/* In machine instructions. */
enum { LONGEST_PREDICATED = 7, LONGEST_UNROLLED = 48 };

static bool ends_block(const Step *step) {
    return assembler_keeps_order(step->ptx) || step->selection.branches;
}

/* The machine instructions from `first` to before `end`, or infinity unless they run straight through. */
static float straight_size(const MachineCode *code, uint32_t first, uint32_t end) {
    float size = 0;
    for (uint32_t site = first; site < end; site++) {
        const Step *step = &code->steps[site];
        size += selection_size(&step->selection);
        if (size > LONGEST_UNROLLED || ends_block(step) || (site > first && step->is_target))
            return INFINITY;
    }
    return size;
}

/* The jump over an `else`, if the branch at `site` goes to one; or NULL. */
static Step *jump_over_else(MachineCode *code, uint32_t site) {
    uint32_t target = code->steps[site].target;
    Step *jump = &code->steps[target - 1];
    bool is_jump = target - 1 > site && jump->ptx->opcode == PTX_OP_BRA && !jump->ptx->guard && !jump->is_target;
    return is_jump && jump->target > target ? jump : NULL;
}

/*     @p bra L; a; bra M; L: b; M:     becomes     @!p a; @p b;
 *
 * The warp then issues a and b even if no lane wants them, which is put down to the branch. */
static void predicate(MachineCode *code, uint32_t site) {
    Step *branch = &code->steps[site];
    if (!branch->ptx->guard || branch[1].is_target)
        return;
    Step *jump = jump_over_else(code, site);
    float size = straight_size(code, site + 1, jump ? branch->target - 1 : branch->target);
    if (jump)
        size += straight_size(code, branch->target, jump->target);
    if (size > LONGEST_PREDICATED)
        return;

    if (jump) {
        code->steps[branch->target].is_target = false;
        branch->target = jump->target;
        jump->is_predicated = true;
        jump->selection = (Selection){0};
    }
    branch->is_predicated = true;
    branch->selection = (Selection){0};
    for (Step *skipped = branch + 1; skipped < code->steps + branch->target; skipped++) {
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
            branch->selection.instructions[pipe] += skipped->selection.instructions[pipe];
            skipped->selection.instructions[pipe] = 0;
        }
    }
}

/* A branch at which lanes may part gets an instruction before it and one after, which bring them together again. */
static void add_reconvergence(const Assembler *as, uint32_t site) {
    Step *branch = &as->code->steps[site];
    bool leaves = as->code->steps[branch->target].ptx->opcode == PTX_OP_RET;
    if (branch->ptx->guard && assembler_facts(as, site, branch->ptx->guard)->varies && !leaves)
        branch->selection.instructions[PIPE_OTHER] += 1; // not 2: nested branches often share them
}

/* i = i + 4 */
static bool is_increment(const Step *step) {
    const PtxInstruction *instruction = step->ptx;
    return instruction->opcode == PTX_OP_ADD && !ptx_type_is_float(instruction->type) &&
           instruction->operands[2].kind == PTX_OPERAND_IMMEDIATE && step->reads.count == 1 &&
           step->writes.count == 1 && step->reads.items[0] == step->writes.items[0];
}

/* Whether the loop's test is of a counter, so that its turns can be counted before it starts. */
static bool is_counted(const MachineCode *code, uint32_t head, const Step *test) {
    for (uint32_t site = head; site < code->steps[head].loop_end; site++) {
        const Step *step = &code->steps[site];
        for (uint32_t i = 0; i < test->reads.count && is_increment(step); i++) {
            if (test->reads.items[i] == step->writes.items[0])
                return true;
        }
    }
    return false;
}

static void spread_over_turns(Step *step) {
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        step->selection.instructions[pipe] /= UNROLL_FACTOR;
}

static void unroll(const Assembler *as, uint32_t head) {
    MachineCode *code = as->code;
    uint32_t end = code->steps[head].loop_end;
    Step *branch = &code->steps[end];
    if (!branch->ptx->guard || branch->is_target || straight_size(code, head, end) > LONGEST_UNROLLED)
        return;
    if (code->steps[head].ptx->is_kept_rolled)
        return;
    Step *test = assembler_producer(as, end, branch->ptx->guard);
    if (!test || test->ptx->opcode != PTX_OP_SETP || !is_counted(code, head, test))
        return;

    code->steps[head].is_unrolled = true;
    spread_over_turns(test);
    spread_over_turns(branch);
    bool has_store = false;
    for (uint32_t site = head; site < end; site++) {
        const PtxInstruction *instruction = code->steps[site].ptx;
        has_store |= assembler_is_store(instruction) && ptx_may_be_global(instruction);
    }
    for (uint32_t site = head; site < end; site++) {
        code->steps[site].is_batched = !has_store && !code->steps[site].feeds_address;
        if (is_increment(&code->steps[site]))
            spread_over_turns(&code->steps[site]);
    }
}

void branches_simplify(Assembler *as) {
    MachineCode *code = as->code;
    for (uint32_t site = 0; site < code->step_count; site++) {
        const Step *step = &code->steps[site];
        if (step->loop_end)
            unroll(as, site);
        if (step->ptx->opcode == PTX_OP_BRA && step->target > site)
            predicate(code, site);
        if (step->ptx->opcode == PTX_OP_BRA && step->target > site && !step->is_predicated)
            add_reconvergence(as, site);
    }
}
