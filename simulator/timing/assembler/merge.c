/* Merging neighbouring accesses to shared memory into one of 8 or 16 bytes.
 *
 *     ld.shared.f32 %a, [%p];   ld.shared.f32 %b, [%p+4];
 *     ld.shared.f32 %c, [%p+8]; ld.shared.f32 %d, [%p+12];     becomes     LDS.128 R4, [Rp]
 *
 * A wide access must be aligned, which the assembler can prove only of memory that it lays out itself. So it leaves
 * global memory alone. */
#include "simulator/timing/assembler/passes.h"
#include "support/vec.h"

#include <stdlib.h>

enum { WORD = 4, LONGEST_CHAIN = 8 };

/* ---- Addresses ---- */

/* Follows `p = q + 4` and copies back to the register or variable that they start from. */
static BasedAddress find_base(const Assembler *as, uint32_t site, const PtxOperand *address) {
    const PtxOperand *base = &address->elements[0];
    int64_t offset = address->offset;
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        const Step *producer = assembler_producer(as, site, base);
        if (!producer || producer->ptx->operand_count < 2)
            break;
        const PtxInstruction *instruction = producer->ptx;
        const PtxOperand *source = &instruction->operands[1];
        if (source->kind != PTX_OPERAND_VARIABLE && !assembler_producer(as, site, source))
            break;
        if (instruction->opcode == PTX_OP_ADD && instruction->operands[2].kind == PTX_OPERAND_IMMEDIATE)
            offset += (int32_t)instruction->operands[2].bits;
        else if (instruction->opcode != PTX_OP_MOV)
            break;
        base = source;
    }

    uint32_t registers = as->code->virtual_registers;
    if (base->kind == PTX_OPERAND_REGISTER)
        return (BasedAddress){as->first_register[site] + base->reg, offset};
    if (base->kind == PTX_OPERAND_VARIABLE)
        return (BasedAddress){registers + 1 + base->variable->index, offset + base->offset};
    return (BasedAddress){registers, offset};
}

/* ---- Accesses that may change places ---- */

typedef struct {
    Step *step;
    uint32_t size;
    Congruence alignment;
} Candidate;

/* All loads or all stores, with nothing between them that they may not pass. */
typedef struct {
    PtxOpcode opcode;
    VEC(Candidate) candidates;
} Run;

static int compare_candidates(const void *left, const void *right) {
    const Step *a = ((const Candidate *)left)->step;
    const Step *b = ((const Candidate *)right)->step;
    if (a->address.base != b->address.base)
        return a->address.base < b->address.base ? -1 : 1;
    if (a->address.offset != b->address.offset)
        return a->address.offset < b->address.offset ? -1 : 1;
    return (a > b) - (a < b);
}

/* Makes `first` an access of `width` bytes if its neighbours fill them. Returns how many accesses that serves, or 0. */
static size_t try_width(const Run *run, Candidate *first, uint32_t width) {
    uint32_t lead = first->alignment.residue % width;
    if (first->size >= width || first->alignment.modulus < width || lead % WORD != 0)
        return 0;
    const Candidate *end = run->candidates.items + run->candidates.count;
    BasedAddress start = {first->step->address.base, first->step->address.offset - lead};
    uint32_t words = 0; // a bit for each
    Candidate *next = first;
    for (; next < end && next->step->address.base == start.base; next++) {
        int64_t distance = next->step->address.offset - start.offset;
        if (distance + next->size > width)
            break;
        words |= ((1U << next->size / WORD) - 1) << distance / WORD;
    }

    // A load may fetch a word that nobody wants, as it does for the x, y and z of a float4.
    uint32_t missing = width / WORD - (uint32_t)__builtin_popcount(words);
    bool may_waste_one = run->opcode == PTX_OP_LD && width == WIDEST_ACCESS;
    if (missing > may_waste_one)
        return 0;

    first->step->merged_size = width;
    first->step->merged_lead = lead;
    for (Candidate *other = first + 1; other < next; other++)
        other->step->is_merged_away = true;
    return (size_t)(next - first);
}

static void finish_run(Run *run) {
    if (run->candidates.count > 1)
        qsort(run->candidates.items, run->candidates.count, sizeof(Candidate), compare_candidates);
    for (size_t i = 0; i < run->candidates.count;) {
        size_t served = try_width(run, &run->candidates.items[i], WIDEST_ACCESS);
        if (served == 0)
            served = try_width(run, &run->candidates.items[i], WIDEST_ACCESS / 2);
        i += served ? served : 1;
    }
    run->candidates.count = 0;
}

static bool is_candidate(const PtxInstruction *instruction) {
    bool is_access = instruction->opcode == PTX_OP_LD || instruction->opcode == PTX_OP_ST;
    return is_access && instruction->space == PTX_SPACE_SHARED && instruction->order == PTX_ORDER_NONE &&
           !instruction->guard && ptx_type_size(instruction->type) >= WORD;
}

/* Whether the run's accesses must stay on their side of a step that is not one of them. */
static bool stops(const Assembler *as, const Run *run, const Step *step) {
    const PtxInstruction *instruction = step->ptx;
    if (ptx_address_operand(instruction)) {
        bool may_be_shared = instruction->space == PTX_SPACE_SHARED || instruction->space == PTX_SPACE_GENERIC;
        if (may_be_shared && (!assembler_is_load(instruction) || run->opcode != PTX_OP_LD))
            return true;
    } else if (assembler_keeps_order(instruction)) {
        return true;
    }
    // A base that gets a new value is another base.
    for (uint32_t i = 0; i < step->writes.count; i++) {
        const Facts *facts = &as->facts[step->writes.items[i]];
        if (facts->write_count > 1 && facts->reads_as_address > 0)
            return true;
    }
    return false;
}

void merge_accesses(Assembler *as) {
    Run run = {0};
    for (uint32_t site = 0; site < as->code->step_count; site++) {
        Step *step = &as->code->steps[site];
        const PtxInstruction *instruction = step->ptx;
        const PtxOperand *address = ptx_address_operand(instruction);
        if (address) {
            const Facts *base = assembler_facts(as, site, &address->elements[0]);
            step->address = find_base(as, site, address);
            step->is_uniform = !base || !base->varies;
        }

        if (step->is_target)
            finish_run(&run);
        if (!address || !is_candidate(instruction)) {
            if (stops(as, &run, step))
                finish_run(&run);
            continue;
        }
        if (instruction->opcode != run.opcode)
            finish_run(&run);
        run.opcode = instruction->opcode;
        uint32_t size = ptx_type_size(instruction->type) * instruction->vector;
        VEC_PUSH(as->scratch, &run.candidates, (Candidate){step, size, facts_of_address(as, site, address)});
    }
    finish_run(&run);
}
