/* Finds the seeds by a forward data flow over each function's basic blocks, and then spreads suspicion from them. */
#include "simulator/check/values/suspects.h"

#include <string.h>

enum { SET_SIZE = 64 }; // names go through the data flow in sets of so many, a word for each block

/* ---- Names ---- */

uint32_t suspects_name_of(const Suspects *suspects, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_ADDRESS && operand->elements[0].kind == PTX_OPERAND_VARIABLE)
        operand = &operand->elements[0];
    if (operand->kind == PTX_OPERAND_VARIABLE)
        return suspects->name_of_variable[operand->variable->index];
    return operand->kind == PTX_OPERAND_REGISTER ? operand->reg : NO_NAME;
}

uint32_t suspects_name_of_parameter(const Suspects *suspects, const PtxVariable *parameter) {
    return parameter->space == PTX_SPACE_REG ? parameter->reg : suspects->name_of_variable[parameter->index];
}

static bool has_elements(const PtxOperand *operand) {
    return operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_PAIR ||
           operand->kind == PTX_OPERAND_LIST || operand->kind == PTX_OPERAND_ADDRESS;
}

static void name_variables(Arena *arena, Suspects *suspects) {
    const PtxModule *module = suspects->module;
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const PtxVariable *variable = module->variables[i];
        suspects->name_of_variable[i] = NO_NAME;
        if (variable->space != PTX_SPACE_PARAM || !variable->function)
            continue;
        FunctionSuspects *owner = &suspects->functions[variable->function->index];
        suspects->name_of_variable[i] = owner->name_count++;
        VEC_PUSH(arena, &owner->variables, variable);
    }
}

/* What happens to a variable through its address cannot be followed. */
static void unname_addressed(Suspects *suspects, const PtxFunction *function) {
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->instructions[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++)
            if (instruction->operands[j].kind == PTX_OPERAND_VARIABLE)
                suspects->name_of_variable[instruction->operands[j].variable->index] = NO_NAME;
    }
}

/* ---- The names of an instruction ---- */

typedef VEC(uint32_t) NameVec;

typedef struct Finder {
    Arena *arena, scratch;
    Suspects *suspects;
    NameVec reads, writes; // of the instruction at hand
    bool has_spread;
} Finder;

static void collect(Finder *f, const PtxOperand *operand, NameVec *names) {
    if (has_elements(operand)) {
        for (uint32_t i = 0; i < operand->count; i++)
            collect(f, &operand->elements[i], names);
        return;
    }
    uint32_t name = suspects_name_of(f->suspects, operand);
    if (name != NO_NAME)
        VEC_PUSH(&f->scratch, names, name);
}

static bool writes_first_operand(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_ST)
        return instruction->operands[0].elements[0].kind == PTX_OPERAND_VARIABLE;
    return ptx_has_result(instruction);
}

static void collect_names(Finder *f, const PtxFunction *function, const PtxInstruction *instruction) {
    f->reads.count = f->writes.count = 0;
    if (instruction->mark)
        return;
    if (instruction->guard)
        collect(f, instruction->guard, &f->reads);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        collect(f, &instruction->operands[i], i == 0 && writes_first_operand(instruction) ? &f->writes : &f->reads);
    for (uint32_t i = 0; instruction->opcode == PTX_OP_RET && i < function->result_count; i++) {
        uint32_t name = suspects_name_of_parameter(f->suspects, function->results[i]);
        if (name != NO_NAME)
            VEC_PUSH(&f->scratch, &f->reads, name);
    }
}

/* ---- Basic blocks ---- */

typedef struct Block {
    uint32_t first, end; // its instructions
    NameVec exposed;     // the names that it reads before it writes them
    NameVec written;     // under no guard
    uint64_t unwritten;  // of the set at hand: those that may be so when it starts
    uint64_t kills;      // likewise: those that it writes
} Block;

typedef struct Graph {
    const PtxFunction *function;
    VEC(Block) blocks;
    uint32_t *block_at; // by its first instruction
} Graph;

static bool may_leave(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return opcode == PTX_OP_BRA || opcode == PTX_OP_BRX || opcode == PTX_OP_RET || opcode == PTX_OP_EXIT ||
           opcode == PTX_OP_TRAP;
}

static uint32_t targets_of(const PtxInstruction *instruction, const PtxOperand **targets) {
    *targets = instruction->opcode == PTX_OP_BRX ? instruction->operands[1].elements : instruction->operands;
    return instruction->opcode == PTX_OP_BRX ? instruction->operands[1].count : instruction->opcode == PTX_OP_BRA;
}

static Graph cut_into_blocks(Finder *f, const PtxFunction *function) {
    const uint32_t count = function->instruction_count;
    bool *is_leader = arena_alloc_array(&f->scratch, count + 1, sizeof *is_leader);
    for (uint32_t i = 0; i < count; i++) {
        const PtxOperand *targets;
        for (uint32_t j = targets_of(&function->instructions[i], &targets); j-- > 0;)
            is_leader[targets[j].target] = true;
        is_leader[i + 1] |= may_leave(&function->instructions[i]);
    }
    Graph graph = {.function = function, .block_at = arena_alloc_array(&f->scratch, count + 1, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || is_leader[i]) {
            graph.block_at[i] = (uint32_t)graph.blocks.count;
            VEC_PUSH(&f->scratch, &graph.blocks, (Block){.first = i});
        }
        graph.blocks.items[graph.blocks.count - 1].end = i + 1;
    }
    return graph;
}

/* Lists each block's names, and returns those that some block exposes. No other can be a seed. */
static NameVec survey_blocks(Finder *f, Graph *graph, uint32_t name_count) {
    const Block **writer = arena_alloc_array(&f->scratch, name_count, sizeof *writer);
    bool *is_listed = arena_alloc_array(&f->scratch, name_count, sizeof *is_listed);
    for (uint32_t i = 0; i < graph->function->param_count; i++) { // the caller has written these
        uint32_t name = suspects_name_of_parameter(f->suspects, graph->function->params[i]);
        if (name != NO_NAME)
            is_listed[name] = true;
    }
    NameVec candidates = {0};
    for (Block *block = graph->blocks.items; block < graph->blocks.items + graph->blocks.count; block++) {
        for (uint32_t i = block->first; i < block->end; i++) {
            const PtxInstruction *instruction = &graph->function->instructions[i];
            collect_names(f, graph->function, instruction);
            for (size_t j = 0; j < f->reads.count; j++) {
                uint32_t name = f->reads.items[j];
                if (writer[name] == block)
                    continue;
                VEC_PUSH(&f->scratch, &block->exposed, name);
                if (!is_listed[name])
                    VEC_PUSH(&f->scratch, &candidates, name);
                is_listed[name] = true;
            }
            for (size_t j = 0; j < f->writes.count && !instruction->guard; j++) {
                writer[f->writes.items[j]] = block;
                VEC_PUSH(&f->scratch, &block->written, f->writes.items[j]);
            }
        }
    }
    return candidates;
}

/* ---- Seeds ---- */

static uint64_t set_of(const NameVec *names, const uint64_t *bit_of) {
    uint64_t set = 0;
    for (size_t i = 0; i < names->count; i++)
        set |= bit_of[names->items[i]];
    return set;
}

/* Returns whether that was news to a block that this pass has left behind. */
static bool flow_into(Graph *graph, const Block *from, uint32_t instruction) {
    Block *to = &graph->blocks.items[graph->block_at[instruction]];
    uint64_t news = from->unwritten & ~from->kills & ~to->unwritten;
    to->unwritten |= news;
    return news && to <= from;
}

static bool flow_once(Graph *graph) {
    bool needs_another_pass = false;
    for (const Block *block = graph->blocks.items; block < graph->blocks.items + graph->blocks.count; block++) {
        const PtxInstruction *last = &graph->function->instructions[block->end - 1];
        const PtxOperand *targets;
        for (uint32_t i = targets_of(last, &targets); i-- > 0;)
            needs_another_pass |= flow_into(graph, block, targets[i].target);
        if ((last->guard || !may_leave(last)) && block->end < graph->function->instruction_count)
            flow_into(graph, block, block->end);
    }
    return needs_another_pass;
}

/* Those of one set that some path reads unwritten. */
static uint64_t seeds_among(Graph *graph, const uint64_t *bit_of) {
    for (size_t i = 0; i < graph->blocks.count; i++) {
        Block *block = &graph->blocks.items[i];
        block->unwritten = i == 0 ? UINT64_MAX : 0;
        block->kills = set_of(&block->written, bit_of);
    }
    while (flow_once(graph))
        continue;
    uint64_t seeds = 0;
    for (size_t i = 0; i < graph->blocks.count; i++)
        seeds |= graph->blocks.items[i].unwritten & set_of(&graph->blocks.items[i].exposed, bit_of);
    return seeds;
}

static void suspect(Finder *f, FunctionSuspects *own, uint32_t name) {
    if (name == NO_NAME || own->cell_of[name])
        return;
    own->cell_of[name] = ++own->cell_count;
    if (own->cell_count > f->suspects->most_cells)
        f->suspects->most_cells = own->cell_count;
    f->has_spread = true;
}

static void find_seeds(Finder *f, FunctionSuspects *own) {
    Graph graph = cut_into_blocks(f, own->function);
    NameVec candidates = survey_blocks(f, &graph, own->name_count);
    uint64_t *bit_of = arena_alloc_array(&f->scratch, own->name_count, sizeof *bit_of);
    for (size_t first = 0; first < candidates.count; first += SET_SIZE) {
        const uint32_t *set = candidates.items + first;
        size_t count = candidates.count - first < SET_SIZE ? candidates.count - first : SET_SIZE;
        for (size_t i = 0; i < count; i++)
            bit_of[set[i]] = UINT64_C(1) << i;
        uint64_t seeds = seeds_among(&graph, bit_of);
        for (size_t i = 0; i < count; i++) {
            if (seeds & bit_of[set[i]]) {
                VEC_PUSH(f->arena, &own->seeds, set[i]);
                suspect(f, own, set[i]);
            }
            bit_of[set[i]] = 0;
        }
    }
}

bool suspects_is_unset_mark(const PtxInstruction *instruction) {
    return instruction->mark && instruction->mark->kind == PTX_MARK_UNSET && instruction->operand_count == 1;
}

/* Most variables with no initializer are assigned on every path, and then nothing reads the marked register. */
static void find_unset_variables(Finder *f, FunctionSuspects *own) {
    const PtxFunction *function = own->function;
    bool *is_marked = arena_alloc_array(&f->scratch, own->name_count + 1, sizeof *is_marked);
    for (uint32_t i = 0; i < function->instruction_count; i++)
        if (suspects_is_unset_mark(&function->instructions[i]))
            is_marked[function->instructions[i].operands[0].reg] = true;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        collect_names(f, function, &function->instructions[i]);
        for (size_t j = 0; j < f->reads.count; j++)
            if (is_marked[f->reads.items[j]])
                suspect(f, own, f->reads.items[j]);
    }
}

/* ---- Spreading ---- */

static bool is_suspect(const FunctionSuspects *own, uint32_t name) {
    return name != NO_NAME && own->cell_of[name];
}

static void spread_through_call(Finder *f, FunctionSuspects *own, const PtxInstruction *call,
                                FunctionSuspects *callee) {
    const PtxOperand *results = &call->operands[0];
    const PtxOperand *arguments = &call->operands[2];
    const PtxFunction *function = callee->function;
    for (uint32_t i = 0; i < arguments->count && i < function->param_count && function->is_defined; i++)
        if (is_suspect(own, suspects_name_of(f->suspects, &arguments->elements[i])))
            suspect(f, callee, suspects_name_of_parameter(f->suspects, function->params[i]));
    for (uint32_t i = 0; i < results->count && i < function->result_count && function->is_defined; i++)
        if (is_suspect(callee, suspects_name_of_parameter(f->suspects, function->results[i])))
            suspect(f, own, suspects_name_of(f->suspects, &results->elements[i]));
}

static void spread_through(Finder *f, FunctionSuspects *own, const PtxInstruction *instruction) {
    const PtxModule *module = f->suspects->module;
    if (instruction->opcode == PTX_OP_CALL && instruction->operands[1].kind == PTX_OPERAND_FUNCTION) {
        spread_through_call(f, own, instruction, &f->suspects->functions[instruction->operands[1].function->index]);
    } else if (instruction->opcode == PTX_OP_CALL) {
        for (uint32_t i = 0; i < module->function_count; i++)
            if (module->functions[i]->is_address_taken)
                spread_through_call(f, own, instruction, &f->suspects->functions[i]);
    } else {
        collect_names(f, own->function, instruction);
        bool reads_suspect = false;
        for (size_t i = 0; i < f->reads.count; i++)
            reads_suspect |= is_suspect(own, f->reads.items[i]);
        for (size_t i = 0; i < f->writes.count && reads_suspect; i++)
            suspect(f, own, f->writes.items[i]);
    }
}

Suspects *suspects_find(Arena *arena, const PtxModule *module) {
    Suspects *suspects = arena_alloc(arena, sizeof *suspects);
    suspects->module = module;
    suspects->functions = arena_alloc_array(arena, module->function_count, sizeof *suspects->functions);
    suspects->name_of_variable = arena_alloc_array(arena, module->variable_count + 1, sizeof(uint32_t));
    FunctionSuspects *const end = suspects->functions + module->function_count;
    for (uint32_t i = 0; i < module->function_count; i++) {
        suspects->functions[i].function = module->functions[i];
        suspects->functions[i].name_count = module->functions[i]->register_count;
    }
    name_variables(arena, suspects);

    Finder f = {.arena = arena, .suspects = suspects};
    for (FunctionSuspects *own = suspects->functions; own < end; own++) {
        own->cell_of = arena_alloc_array(arena, own->name_count + 1, sizeof *own->cell_of);
        unname_addressed(suspects, own->function);
        find_seeds(&f, own);
        find_unset_variables(&f, own);
    }
    while (f.has_spread) {
        f.has_spread = false;
        for (FunctionSuspects *own = suspects->functions; own < end; own++)
            for (uint32_t i = 0; i < own->function->instruction_count; i++)
                spread_through(&f, own, &own->function->instructions[i]);
    }
    arena_release(&f.scratch);
    return suspects;
}

static bool mentions_suspect(const Suspects *suspects, const FunctionSuspects *own, const PtxOperand *operand) {
    if (!has_elements(operand))
        return is_suspect(own, suspects_name_of(suspects, operand));
    for (uint32_t i = 0; i < operand->count; i++)
        if (mentions_suspect(suspects, own, &operand->elements[i]))
            return true;
    return false;
}

bool suspects_concern(const Suspects *suspects, const PtxFunction *function, const PtxInstruction *instruction) {
    const FunctionSuspects *own = &suspects->functions[function->index];
    if (suspects->most_cells == 0 || (instruction->mark && !suspects_is_unset_mark(instruction)))
        return false;
    if (instruction->opcode == PTX_OP_CALL || (instruction->opcode == PTX_OP_RET && own->cell_count > 0))
        return true;
    bool is_concerned = instruction->guard && mentions_suspect(suspects, own, instruction->guard);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        is_concerned |= mentions_suspect(suspects, own, &instruction->operands[i]);
    return is_concerned;
}
