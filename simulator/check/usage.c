/* What a function does with the values that it loads: a backward flow of uses over its registers. Compilers give
 * nearly every value a register of its own, so the order of instructions can be left out of account. */
#include "simulator/check/usage.h"

enum {
    USE_COPIED = 1,   // stored as it is, perhaps in pieces
    USE_COMPARED = 2, // reaches a comparison
    USE_COMPUTED = 4, // reaches memory changed, or serves as an address
    USE_RETURNED = 8, // the caller may do anything with it
};

/* Code that runs forwards settles in one backward pass, and each nested loop may take one more. */
enum { MAX_PASSES = 16 };

/* How far from an instruction to look for the rest of its struct copy, or for the end of its loop. */
enum { NEIGHBORHOOD = 256 };

struct FunctionUsage {
    const PtxFunction *function;
    uint8_t *uses; // of each register
    bool has_changed;
};

static unsigned uses_of(const FunctionUsage *usage, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_REGISTER)
        return usage->uses[operand->reg];
    unsigned uses = 0;
    if (operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_PAIR)
        for (uint32_t i = 0; i < operand->count; i++)
            uses |= uses_of(usage, &operand->elements[i]);
    return uses;
}

static void add_uses(FunctionUsage *usage, const PtxOperand *operand, unsigned uses) {
    if (operand->kind == PTX_OPERAND_REGISTER) {
        usage->has_changed |= (uses & ~(unsigned)usage->uses[operand->reg]) != 0;
        usage->uses[operand->reg] |= (uint8_t)uses;
    } else if (operand->kind == PTX_OPERAND_ADDRESS || operand->kind == PTX_OPERAND_VECTOR ||
               operand->kind == PTX_OPERAND_LIST) {
        for (uint32_t i = 0; i < operand->count; i++)
            add_uses(usage, &operand->elements[i], operand->kind == PTX_OPERAND_ADDRESS ? USE_COMPUTED : uses);
    }
}

/* Compilers use these to cut a struct into pieces and to put it together again. */
static bool only_moves_bytes(const PtxInstruction *instruction) {
    static const PtxOpcode movers[] = {PTX_OP_MOV, PTX_OP_PRMT, PTX_OP_BFE, PTX_OP_BFI,
                                       PTX_OP_SHL, PTX_OP_SHR,  PTX_OP_OR,  PTX_OP_AND};
    if (instruction->opcode == PTX_OP_CVT)
        return !ptx_type_is_float(instruction->type) && !ptx_type_is_float(instruction->source_type);
    for (size_t i = 0; i < COUNT_OF(movers); i++)
        if (instruction->opcode == movers[i])
            return true;
    return false;
}

static bool stores_result(const PtxInstruction *store) {
    const PtxOperand *base = &store->operands[0].elements[0];
    return store->space == PTX_SPACE_PARAM && base->kind == PTX_OPERAND_VARIABLE && base->variable->is_parameter;
}

static void flow_backwards(FunctionUsage *usage, const PtxInstruction *instruction) {
    unsigned uses = USE_COMPUTED;
    uint32_t first_source = 1;
    PtxOpcode opcode = instruction->opcode;
    if (instruction->mark)
        return;
    if (opcode == PTX_OP_ST) {
        uses = stores_result(instruction) ? USE_RETURNED : USE_COPIED;
        first_source = 0;
    } else if (opcode == PTX_OP_SETP || opcode == PTX_OP_SET || opcode == PTX_OP_TESTP) {
        uses = USE_COMPARED;
    } else if (ptx_is_value_opcode(opcode) || opcode == PTX_OP_MOV || opcode == PTX_OP_SHFL) {
        uses = uses_of(usage, &instruction->operands[0]);
        if (!only_moves_bytes(instruction) && (uses & (USE_COPIED | USE_RETURNED)))
            uses = (uses & USE_COMPARED) | USE_COMPUTED;
    } else if (!ptx_has_result(instruction)) {
        first_source = 0;
    }
    for (uint32_t i = first_source; i < instruction->operand_count; i++)
        add_uses(usage, &instruction->operands[i], uses);
}

const FunctionUsage *usage_analyze(Arena *arena, const PtxFunction *function) {
    FunctionUsage *usage = arena_alloc(arena, sizeof *usage);
    usage->function = function;
    usage->uses = arena_alloc(arena, (size_t)function->register_count + 1);
    for (uint32_t i = 0; i < function->result_count; i++)
        if (function->results[i]->space == PTX_SPACE_REG)
            usage->uses[function->results[i]->reg] = USE_RETURNED;

    usage->has_changed = true;
    for (int pass = 0; pass < MAX_PASSES && usage->has_changed; pass++) {
        usage->has_changed = false;
        for (uint32_t i = function->instruction_count; i-- > 0;)
            flow_backwards(usage, &function->instructions[i]);
    }
    return usage;
}

/* Instructions, from `first` to before `end`. */
typedef struct {
    const PtxInstruction *first, *end;
} Stretch;

static Stretch neighborhood(const PtxFunction *function, const PtxInstruction *instruction) {
    size_t index = (size_t)(instruction - function->instructions), after = function->instruction_count - index;
    return (Stretch){instruction - (index < NEIGHBORHOOD ? index : NEIGHBORHOOD),
                     instruction + (after < NEIGHBORHOOD ? after : NEIGHBORHOOD)};
}

/* The smallest loop around `instruction`; empty if there is none near. */
static Stretch loop_around(const PtxFunction *function, const PtxInstruction *instruction) {
    Stretch near = neighborhood(function, instruction);
    for (const PtxInstruction *jump = instruction; jump < near.end; jump++) {
        if (jump->opcode != PTX_OP_BRA)
            continue;
        const PtxInstruction *target = &function->instructions[jump->operands[0].target];
        if (target <= instruction && target >= near.first)
            return (Stretch){target, jump};
    }
    return (Stretch){instruction, instruction};
}

static bool is_in_spin_loop(const PtxFunction *function, const PtxInstruction *load) {
    Stretch loop = loop_around(function, load);
    for (const PtxInstruction *i = loop.first; i < loop.end; i++)
        if (i->opcode == PTX_OP_ST && i->space != PTX_SPACE_PARAM && i->space != PTX_SPACE_LOCAL)
            return false;
    return loop.first != loop.end;
}

/* Also true where neither has a place. */
static bool same_place(const PtxInstruction *a, const PtxInstruction *b) {
    if (!a->location || !b->location)
        return a->location == b->location;
    return a->location->line == b->location->line && a->location->column == b->location->column;
}

static bool same_base(const PtxOperand *a, const PtxOperand *b) {
    a = &a->elements[0];
    b = &b->elements[0];
    return a->kind == b->kind && (a->kind == PTX_OPERAND_REGISTER ? a->reg == b->reg : a->variable == b->variable);
}

/* A large struct is copied by a loop that the source does not show, so all of it has one place. */
static bool is_in_copy_loop(const PtxFunction *function, const PtxInstruction *load) {
    Stretch loop = loop_around(function, load);
    for (const PtxInstruction *i = loop.first; i < loop.end; i++)
        if (!same_place(i, load) && i->location && i->location->line != 0)
            return false;
    return loop.first != loop.end;
}

/* Whether a load that only feeds a store may be part of a struct's copy, and not its start, which is never padding. */
static bool may_copy_padding(const PtxFunction *function, const PtxInstruction *load) {
    const PtxOperand *address = &load->operands[1];
    Stretch near = neighborhood(function, load);
    for (const PtxInstruction *other = near.first; other < near.end; other++) {
        if (other == load || other->opcode != PTX_OP_LD || other->space != load->space || !same_place(other, load))
            continue;
        if (same_base(&other->operands[1], address) ? other->operands[1].offset < address->offset
                                                    : load->location && load->location->column != 0)
            return true;
    }
    return is_in_copy_loop(function, load);
}

static uint32_t needed_bytes(const FunctionUsage *usage, const PtxInstruction *load) {
    const PtxOperand *result = &load->operands[0];
    bool is_vector = result->kind == PTX_OPERAND_VECTOR;
    uint32_t needed = 0;
    for (uint32_t i = 0; i < (is_vector ? result->count : 1); i++) {
        unsigned uses = uses_of(usage, is_vector ? &result->elements[i] : result);
        if ((uses & (USE_COMPARED | USE_COMPUTED)) || (uses && i == 0 && !may_copy_padding(usage->function, load)))
            needed |= 1U << (i * ptx_type_size(load->type));
    }
    return needed;
}

/* The instruction whose first operand gets the result of `users`, or NULL. For a call, that is the load after it. */
static const PtxInstruction *receiver_of(const PtxInstruction *users) {
    if (users->opcode == PTX_OP_CALL)
        return users[1].opcode == PTX_OP_LD && users[1].space == PTX_SPACE_PARAM ? users + 1 : NULL;
    return ptx_has_result(users) ? users : NULL;
}

Usage usage_of(const FunctionUsage *usage, const PtxInstruction *users, const PtxInstruction *instruction) {
    const PtxInstruction *receiver = receiver_of(users);
    unsigned uses = receiver ? uses_of(usage, &receiver->operands[0]) : 0;
    Usage result = {
        .is_used = uses != 0,
        .is_tested = (uses & (USE_COMPARED | USE_RETURNED)) != 0,
        .is_only_tested = uses == USE_COMPARED,
    };
    result.is_awaited = result.is_tested && is_in_spin_loop(usage->function, users);
    if (instruction->opcode == PTX_OP_LD && instruction != users) {
        result.needed_bytes = (uses & (USE_COMPARED | USE_COMPUTED)) != 0; // as from __ldg, but not from memcpy
    } else if (instruction->opcode == PTX_OP_LD) {
        result.needed_bytes = needed_bytes(usage, instruction);
        result.is_polled = instruction->order == PTX_ORDER_VOLATILE && result.is_tested &&
                           (!(uses & (USE_COPIED | USE_COMPUTED)) || is_in_spin_loop(usage->function, instruction));
    } else {
        // An exchange is how one stores atomically, and a texture fetch returns more channels than it reads.
        result.needed_bytes = instruction->combine != PTX_COMBINE_EXCH || (uses & ~(unsigned)USE_RETURNED);
    }
    return result;
}

/* ---- Shuffles ---- */

enum { MAX_FOLLOWED = 16 };

/* The registers that hold a value, or something made from it. */
typedef struct {
    uint32_t registers[MAX_FOLLOWED];
    size_t count;
} Followed;

static void follow(Followed *followed, const PtxOperand *result) {
    if (result->kind == PTX_OPERAND_PAIR || result->kind == PTX_OPERAND_VECTOR)
        result = &result->elements[0];
    if (result->kind == PTX_OPERAND_REGISTER && followed->count < MAX_FOLLOWED)
        followed->registers[followed->count++] = result->reg;
}

static bool is_followed(const Followed *followed, const PtxOperand *operand) {
    for (uint32_t i = 0; operand->kind == PTX_OPERAND_VECTOR && i < operand->count; i++)
        if (is_followed(followed, &operand->elements[i]))
            return true;
    for (size_t i = 0; operand->kind == PTX_OPERAND_REGISTER && i < followed->count; i++)
        if (followed->registers[i] == operand->reg)
            return true;
    return false;
}

/* Follows the result as far as the next branch. */
ShuffleUse usage_of_shuffle(const PtxFunction *function, const PtxInstruction *users) {
    const PtxInstruction *shuffle = receiver_of(users);
    if (!shuffle)
        return SHUFFLE_USED_IF;
    Followed followed = {0};
    follow(&followed, &shuffle->operands[0]);
    ShuffleUse use = SHUFFLE_USED_IF;
    const PtxInstruction *end = neighborhood(function, shuffle).end;
    for (const PtxInstruction *next = shuffle + 1; next < end && next->opcode != PTX_OP_BRA; next++) {
        bool reads_it = false;
        for (uint32_t i = 1; i < next->operand_count; i++)
            reads_it |= is_followed(&followed, &next->operands[i]);
        if (!reads_it || next->mark)
            continue;
        if (next->guard || (next->opcode == PTX_OP_SELP && !is_followed(&followed, &next->operands[3])))
            return SHUFFLE_USED_IF;
        if (next->opcode == PTX_OP_ST)
            return stores_result(next) ? SHUFFLE_RETURNED : SHUFFLE_USED_ALWAYS;
        if (next->opcode == PTX_OP_SHFL)
            break;
        if (!only_moves_bytes(next))
            use = SHUFFLE_USED_ALWAYS;
        follow(&followed, &next->operands[0]);
    }
    return use;
}

bool usage_starts_scan(const PtxFunction *function, const PtxInstruction *load) {
    Followed followed = {0};
    follow(&followed, &load->operands[0]);
    const PtxInstruction *end = neighborhood(function, load).end;
    for (const PtxInstruction *next = load + 1; next < end; next++) {
        if (next->mark || next->operand_count < 2 || !is_followed(&followed, &next->operands[1]))
            continue;
        if (next->opcode != PTX_OP_MOV)
            return next->opcode == PTX_OP_SHFL && next->mode == PTX_MODE_UP;
        follow(&followed, &next->operands[0]);
    }
    return false;
}
