/* Follows each lane's taints through the instructions that have a suspect. Where it is in doubt, a value is clean. */
#include "simulator/check/values/unset.h"

#include <string.h>

enum { NEIGHBORHOOD = 32, LARGEST_STRUCT = 256 };

/* One lane's part in one instruction. */
typedef struct Lane {
    UnsetUses *uses;
    WarpTaints *warp;
    const CpuActor *actor;
    const CpuOperands *operands;
    const PtxInstruction *instruction;
    const FunctionSuspects *own;
    unsigned number;
    CpuStop *stop;
} Lane;

static const Taint CLEAN = {0};

/* ---- Cells ---- */

/* NULL if the name is no suspect, or there is no memory. */
static Taint *taint_at(const Lane *lane, const FunctionSuspects *function, uint32_t depth, uint32_t name) {
    CheckedLaunch *launch = lane->uses->launch;
    if (name == NO_NAME || !function->cell_of[name])
        return NULL;
    while (lane->warp->count <= depth)
        VEC_PUSH(&launch->arena, lane->warp, NULL);
    TaintCell **cells = &lane->warp->items[depth];
    if (!*cells)
        *cells = launch_allocate(launch, lane->uses->suspects->most_cells * sizeof **cells);
    return *cells ? &(*cells)[function->cell_of[name] - 1][lane->number] : NULL;
}

static Taint *place_of(const Lane *lane, const PtxOperand *operand) {
    return taint_at(lane, lane->own, lane->operands->depth, suspects_name_of(lane->uses->suspects, operand));
}

static Taint value_at(const Taint *place) {
    return place ? *place : CLEAN;
}

static void store_at(Taint *place, Taint taint) {
    if (place)
        *place = taint;
}

static bool is_group(const PtxOperand *operand) {
    return operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_PAIR ||
           operand->kind == PTX_OPERAND_LIST;
}

/* A vector is tainted only if all of it is: compilers fill one up with whatever is at hand. */
static Taint taint_of(const Lane *lane, const PtxOperand *operand) {
    if (!is_group(operand))
        return value_at(place_of(lane, operand));
    for (uint32_t i = 1; i < operand->count; i++)
        if (!taint_of(lane, &operand->elements[i]).extent)
            return CLEAN;
    return operand->count > 0 ? taint_of(lane, &operand->elements[0]) : CLEAN;
}

static Taint source(const Lane *lane, unsigned index) {
    return taint_of(lane, &lane->instruction->operands[index]);
}

static void assign(const Lane *lane, const PtxOperand *operand, Taint taint) {
    if (!is_group(operand))
        store_at(place_of(lane, operand), taint);
    for (uint32_t i = 0; is_group(operand) && i < operand->count; i++)
        assign(lane, &operand->elements[i], taint);
}

static void sow_seeds(const Lane *lane, const FunctionSuspects *function, uint32_t depth) {
    for (size_t i = 0; i < function->seeds.count; i++) {
        uint32_t name = function->seeds.items[i];
        store_at(taint_at(lane, function, depth, name), (Taint){function->function->index, name, EXTENT_WHOLE, false});
    }
}

/* ---- Findings ---- */

/* The mark that gives the seed's name in the source, or NULL. */
static const CpuSite *declaration_of(const Lane *lane, Taint seed) {
    const CpuLaunchEvent *event = lane->uses->launch->event;
    for (const CpuSite *site = event->sites; site < event->sites + event->site_count; site++)
        if (site->function->index == seed.function && suspects_is_unset_mark(site->instruction) &&
            site->instruction->operands[0].reg == seed.name)
            return site;
    return NULL;
}

static const char *describe_seed(const Lane *lane, Taint seed, MinicuNote *note) {
    CheckedLaunch *launch = lane->uses->launch;
    const FunctionSuspects *owner = &lane->uses->suspects->functions[seed.function];
    const PtxFunction *function = owner->function;
    for (uint32_t i = 0; i < function->result_count; i++) {
        if (suspects_name_of_parameter(lane->uses->suspects, function->results[i]) != seed.name)
            continue;
        const char *module = minicu_module_info(launch->event->request->module)->name;
        *note = (MinicuNote){{module, function->span.line, function->span.column}, "it can return with no result set"};
        return arena_printf(&launch->arena, "the result of '%s'", function->name);
    }
    if (seed.name < function->register_count)
        return function->registers[seed.name].name;
    return owner->variables.items[seed.name - function->register_count]->name;
}

/* A finding's words, but for its thread. */
typedef struct Wording {
    const char *predicate, *help;
    MinicuNote note; // with no message if there is none
} Wording;

/* " stores %r3, which comes from %r2, which nothing has written" */
static Wording word_use(const Lane *lane, const char *verb, const PtxOperand *operand) {
    Arena *arena = &lane->uses->launch->arena;
    const CpuSite *declaration = declaration_of(lane, taint_of(lane, operand));
    if (declaration) {
        const char *name = declaration->instruction->mark->text;
        return (Wording){
            .predicate = arena_printf(arena, " %s a value that comes from %.*s, which nothing has written", verb,
                                      (int)strcspn(name, " "), name),
            .help = "a local variable starts with garbage: give it a value where it is declared, or on every path",
            .note = {declaration->place, "it is declared here"},
        };
    }

    Wording wording = {.help = "some path gets here without writing it: a variable may lack its initial value, or a "
                               "compiler the move for one edge of a phi"};
    const char *seed = describe_seed(lane, taint_of(lane, operand), &wording.note);
    if (is_group(operand))
        operand = &operand->elements[0];
    const char *name = lane->own->function->registers[operand->reg].name;
    const char *origin = name == seed ? "" : arena_printf(arena, ", which comes from %s", seed);
    wording.predicate = arena_printf(arena, " %s %s%s, which nothing has written", verb, name, origin);
    return wording;
}

static void report(const Lane *lane, const char *verb, const PtxOperand *operand) {
    UnsetUses *uses = lane->uses;
    CheckedLaunch *launch = uses->launch;
    Taint taint = taint_of(lane, operand);
    if (!taint.extent)
        return;
    MinicuPlace place = launch->event->sites[lane->actor->users_site].place;
    for (size_t i = 0; i < uses->found.count; i++) {
        UnsetUse *known = &uses->found.items[i];
        bool has_same_seed = known->seed.function == taint.function && known->seed.name == taint.name;
        if (has_same_seed || place_compare_lines(known->finding.place, place) == 0) {
            known->finding.count++;
            return;
        }
    }
    Wording wording = word_use(lane, verb, operand);
    const char *who =
        launch_name_thread(launch, lane->actor->block, lane->actor->warp * MINICU_WARP_SIZE + lane->number);
    MinicuFinding finding = {.kind = MINICU_FINDING_UNINITIALIZED, .place = place, .help = wording.help, .count = 1};
    finding.message = arena_printf(&launch->arena, "%s%s", who, wording.predicate);
    finding.related = arena_copy(&launch->arena, &wording.note, sizeof wording.note);
    finding.related_count = wording.note.message != NULL;
    VEC_PUSH(&launch->arena, &uses->found, (UnsetUse){taint, finding});
}

void unset_report(UnsetUses *uses) {
    for (size_t i = 0; i < uses->found.count; i++)
        launch_add_finding(uses->launch, uses->found.items[i].finding);
}

/* An access at a garbage address cannot go on, or it would be taken for a second mistake. */
static void check_address(Lane *lane, const PtxOperand *address) {
    const PtxOperand *base = &address->elements[0];
    if (base->kind != PTX_OPERAND_REGISTER || !taint_of(lane, base).extent)
        return;
    if (!lane->stop) {
        Wording wording = word_use(lane, "uses the address in", base);
        lane->stop = arena_alloc(&lane->uses->launch->arena, sizeof *lane->stop);
        *lane->stop =
            (CpuStop){.kind = MINICU_FINDING_UNINITIALIZED, .predicate = wording.predicate, .help = wording.help};
    }
    lane->stop->lanes |= lanes_only(lane->number);
}

/* ---- Values ---- */

static Taint any_source(const Lane *lane, unsigned end) {
    for (unsigned i = 1; i < end; i++)
        if (source(lane, i).extent)
            return source(lane, i);
    return CLEAN;
}

/* For an instruction that puts pieces of its first two sources together. */
static Taint both_sources(const Lane *lane) {
    return source(lane, 2).extent ? source(lane, 1) : CLEAN;
}

static Taint with_extent(Taint taint, Extent extent) {
    if (taint.extent)
        taint.extent = (uint8_t)extent;
    return taint;
}

/* Whether operand `index` is clean, and so decides an `and` or an `or` by having these bits. */
static bool decides(const Lane *lane, unsigned index, bool is_set) {
    const PtxOperand *operand = &lane->instruction->operands[index];
    if (source(lane, index).extent)
        return false;
    bool is_zero = cpu_operand(lane->operands, index, lane->number) == 0;
    return operand->type == PTX_PRED ? (is_zero == operand->negated) == is_set : is_zero && !is_set;
}

static Taint taint_of_logic(const Lane *lane, bool is_or) {
    if (decides(lane, 1, is_or) || decides(lane, 2, is_or))
        return CLEAN;
    Taint taint = any_source(lane, 3);
    if (lane->instruction->type == PTX_PRED || both_sources(lane).extent)
        return taint;
    if (is_or) // a piece that is put beside good bits may never be looked at
        return taint.extent == EXTENT_WHOLE ? taint : CLEAN;
    return with_extent(taint, EXTENT_MASKED);
}

static Taint taint_of_value(const Lane *lane) {
    const PtxInstruction *instruction = lane->instruction;
    const PtxOpcode opcode = instruction->opcode;
    if (opcode == PTX_OP_SELP && source(lane, 3).extent)
        return source(lane, 3);
    if (opcode == PTX_OP_SELP)
        return source(lane, decides(lane, 3, true) ? 1 : 2);
    if (opcode == PTX_OP_AND || opcode == PTX_OP_OR)
        return taint_of_logic(lane, opcode == PTX_OP_OR);
    if (opcode == PTX_OP_SETP && instruction->combine != PTX_COMBINE_NONE && instruction->combine != PTX_COMBINE_XOR)
        return decides(lane, 3, instruction->combine == PTX_COMBINE_OR) ? CLEAN : any_source(lane, 3);

    bool is_packing = opcode == PTX_OP_CVT && instruction->operand_count > 2;
    if (is_packing || opcode == PTX_OP_PRMT || opcode == PTX_OP_BFI || opcode == PTX_OP_SHF || opcode == PTX_OP_LOP3 ||
        opcode == PTX_OP_SLCT)
        return both_sources(lane);
    Taint taint = any_source(lane, instruction->operand_count);
    bool is_resizing = opcode == PTX_OP_CVT && !ptx_type_is_float(instruction->type);
    if (is_resizing || opcode == PTX_OP_SHL || opcode == PTX_OP_SHR || opcode == PTX_OP_BFE)
        return with_extent(taint, EXTENT_SHIFTED);
    taint.is_computed = true;
    return with_extent(taint, EXTENT_WHOLE);
}

/* ---- Memory ---- */

/* A struct is copied with its padding, which lies after a member that a store from the same place has just set. */
static bool may_be_padding(const Lane *lane, const PtxInstruction *store) {
    const PtxOperand *address = &store->operands[0];
    const PtxFunction *function = lane->own->function;
    size_t index = (size_t)(store - function->instructions);
    for (size_t i = index > NEIGHBORHOOD ? index - NEIGHBORHOOD : 0; i < index + NEIGHBORHOOD; i++) {
        const PtxInstruction *other = &function->instructions[i < function->instruction_count ? i : index];
        if (other->opcode != PTX_OP_ST || other->location != store->location)
            continue;
        const PtxOperand *member = &other->operands[0];
        bool has_same_base = member->elements[0].kind == PTX_OPERAND_REGISTER &&
                             address->elements[0].kind == PTX_OPERAND_REGISTER &&
                             member->elements[0].reg == address->elements[0].reg;
        bool is_other_member = other->type != store->type || ptx_type_size(store->type) < 4;
        int64_t distance = address->offset - member->offset;
        if (has_same_base && is_other_member && distance > 0 && distance < LARGEST_STRUCT)
            return true;
    }
    return false;
}

static void execute_store(Lane *lane) {
    const PtxInstruction *store = lane->instruction;
    const PtxOperand *address = &store->operands[0];
    Taint taint = source(lane, 1);
    if (store->space == PTX_SPACE_PARAM) {
        const PtxOperand *base = &address->elements[0];
        bool is_whole = base->kind == PTX_OPERAND_VARIABLE && base->variable->size == ptx_type_size(store->type);
        assign(lane, address, is_whole ? taint : CLEAN);
        return;
    }
    check_address(lane, address);
    // A thread's own memory is where compilers spill, so a store there is only a move.
    uint64_t pointer = cpu_operand(lane->operands, 0, lane->number);
    if (cpu_space_of(store->space, pointer) == PTX_SPACE_LOCAL || taint.extent == EXTENT_MASKED)
        return;
    if (taint.extent && (taint.is_computed || !may_be_padding(lane, store)))
        report(lane, "stores", &store->operands[1]);
}

static void execute_atomic(Lane *lane) {
    const PtxInstruction *instruction = lane->instruction;
    unsigned address = instruction->opcode == PTX_OP_ATOM;
    check_address(lane, &instruction->operands[address]);
    for (unsigned i = address + 1; i < instruction->operand_count; i++)
        report(lane, "updates memory with", &instruction->operands[i]);
}

/* ---- Calls ---- */

static void execute_call(Lane *lane) {
    const Suspects *suspects = lane->uses->suspects;
    const PtxOperand *target = &lane->instruction->operands[1];
    const PtxOperand *arguments = &lane->instruction->operands[2];
    const PtxFunction *callee = target->function;
    if (target->kind == PTX_OPERAND_REGISTER) {
        check_address(lane, &(PtxOperand){.elements = target});
        callee = cpu_function_at(suspects->module, cpu_operand(lane->operands, 1, lane->number));
    }
    if (callee && callee->is_defined) {
        const FunctionSuspects *theirs = &suspects->functions[callee->index];
        uint32_t depth = lane->operands->depth + 1;
        sow_seeds(lane, theirs, depth);
        for (uint32_t i = 0; i < arguments->count && i < callee->param_count; i++) {
            uint32_t name = suspects_name_of_parameter(suspects, callee->params[i]);
            store_at(taint_at(lane, theirs, depth, name), taint_of(lane, &arguments->elements[i]));
        }
    }
    assign(lane, &lane->instruction->operands[0], CLEAN); // until the callee's `ret` says otherwise
}

static void execute_return(const Lane *lane) {
    const Suspects *suspects = lane->uses->suspects;
    const PtxFunction *function = lane->own->function;
    const uint32_t depth = lane->operands->depth;
    if (depth == 0)
        return;
    const CpuSite *call = &lane->uses->launch->event->sites[lane->operands->call_site];
    const PtxOperand *results = &call->instruction->operands[0];
    for (uint32_t i = 0; i < results->count && i < function->result_count; i++) {
        uint32_t ours = suspects_name_of_parameter(suspects, function->results[i]);
        uint32_t theirs = suspects_name_of(suspects, &results->elements[i]);
        Taint taint = value_at(taint_at(lane, lane->own, depth, ours));
        store_at(taint_at(lane, &suspects->functions[call->function->index], depth - 1, theirs), taint);
    }
}

/* ---- Each instruction ---- */

static bool only_computes(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return ptx_is_value_opcode(opcode) || opcode == PTX_OP_MOV || opcode == PTX_OP_CVTA;
}

/* Returns the taint of the instruction's result. */
static Taint execute(Lane *lane) {
    const PtxInstruction *instruction = lane->instruction;
    const PtxOpcode opcode = instruction->opcode;
    if (suspects_is_unset_mark(instruction))
        return (Taint){lane->own->function->index, instruction->operands[0].reg, EXTENT_WHOLE, false};
    if (ptx_is_value_opcode(opcode))
        return taint_of_value(lane);
    if (opcode == PTX_OP_MOV || opcode == PTX_OP_CVTA)
        return source(lane, 1);
    if (opcode == PTX_OP_LD) {
        check_address(lane, &instruction->operands[1]);
        return source(lane, 1);
    }
    if (opcode == PTX_OP_ST)
        execute_store(lane);
    else if (ptx_is_atomic_opcode(opcode))
        execute_atomic(lane);
    else if (opcode == PTX_OP_BRX)
        report(lane, "branches on", &instruction->operands[0]);
    else if (opcode == PTX_OP_CALL)
        execute_call(lane);
    else if (opcode == PTX_OP_RET)
        execute_return(lane);
    return CLEAN; // a shuffle's too: its lanes need not all have a value, if only the right one is read
}

static Lane lane_of(UnsetUses *uses, BlockTaints *block, const CpuActor *actor, const CpuOperands *operands) {
    const CpuSite *site = &uses->launch->event->sites[actor->site];
    return (Lane){.uses = uses,
                  .warp = &block->warps[actor->warp],
                  .actor = actor,
                  .operands = operands,
                  .instruction = site->instruction,
                  .own = &uses->suspects->functions[site->function->index]};
}

const CpuStop *unset_execute(UnsetUses *uses, BlockTaints *block, const CpuActor *actor, const CpuOperands *operands) {
    Lane lane = lane_of(uses, block, actor, operands);
    const PtxInstruction *instruction = lane.instruction;
    bool has_result =
        (instruction->operand_count > 0 && ptx_has_result(instruction)) || suspects_is_unset_mark(instruction);
    for (CpuLanes rest = actor->lanes; rest;) {
        lane.number = lanes_take(&rest);
        Taint guard = instruction->guard ? taint_of(&lane, instruction->guard) : CLEAN;
        if (guard.extent && only_computes(instruction)) {
            assign(&lane, &instruction->operands[0], guard);
            continue;
        }
        if (guard.extent)
            report(&lane, instruction->opcode == PTX_OP_BRA ? "branches on" : "is guarded by", instruction->guard);
        if (!lanes_have(operands->passing, lane.number))
            continue;
        Taint result = execute(&lane);
        if (has_result)
            assign(&lane, &instruction->operands[0], result);
    }
    return lane.stop;
}

bool unset_is_tainted(UnsetUses *uses, BlockTaints *block, const CpuActor *actor, const CpuOperands *operands,
                      unsigned index, unsigned number) {
    if (uses->suspects->most_cells == 0)
        return false;
    Lane lane = lane_of(uses, block, actor, operands);
    lane.number = number;
    return source(&lane, index).extent != EXTENT_NONE;
}

void unset_block_begin(UnsetUses *uses, BlockTaints *block) {
    CheckedLaunch *launch = uses->launch;
    if (uses->suspects->most_cells == 0)
        return;
    if (!block->warps)
        block->warps = arena_alloc_array(&launch->arena, launch->warp_count, sizeof *block->warps);
    for (uint32_t thread = 0; thread < launch->thread_count; thread++) {
        Lane lane = {
            .uses = uses, .warp = &block->warps[thread / MINICU_WARP_SIZE], .number = thread % MINICU_WARP_SIZE};
        sow_seeds(&lane, &uses->suspects->functions[launch->event->kernel->index], 0);
    }
}
