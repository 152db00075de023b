/* --trace: the observer that follows one thread through each launch.
 *
 * The marks of minicuc -G give it statements, calls and assignments. Any other PTX is followed by its lines and its
 * stores; and where it has no source lines, by its own, with the register that each instruction writes. */
#include "simulator/cpu/lanes.h"
#include "simulator/trace/history.h"
#include "support/quantity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LOCALS = 256 }; // that a pointer can be named after

/* A local scalar or struct whose address is taken. The PTX has no name for it, but a mark has shown where it lies. */
typedef struct Local {
    uint64_t address;
    const char *name;
    uint32_t depth;
} Local;

/* How the warp has fared since the thread's statement began. A condition with && or || takes several branches, and
 * lanes that leave it by different ones may still go the same way, so that is told only at the next statement. */
typedef struct Split {
    CpuLanes lanes;     // that began the statement
    CpuLanes alike;     // that took all of the thread's branches
    CpuLanes elsewhere; // that have begun some other statement since
} Split;

typedef struct Tracer {
    CpuObserver observer;
    History history;
    uint32_t thread_index[3], block_index[3];

    const CpuLaunchEvent *launch;
    bool is_in_launch; // the launch has such a thread
    bool has_marks;
    uint64_t block;
    uint32_t warp, lane;
    uint32_t depth;
    MinicuStep *step;            // that is open, or NULL
    VEC(uint32_t) sites_of_step; // the statements in it
    Split split;
    VEC(Local) locals;
} Tracer;

static Tracer *tracer_of(CpuObserver *observer) {
    return (Tracer *)observer;
}

static bool is_in_followed_warp(const Tracer *tracer, const CpuActor *actor) {
    return tracer->is_in_launch && actor->block == tracer->block && actor->warp == tracer->warp &&
           !tracer->history.public.is_cut;
}

static bool is_followed(const Tracer *tracer, const CpuActor *actor) {
    return is_in_followed_warp(tracer, actor) && lanes_have(actor->lanes, tracer->lane);
}

/* ---- Branches ---- */

/* Adds "lanes 0-3, 8", or "lane 5". */
static void add_lanes(Text *out, CpuLanes lanes) {
    text_add(out, lanes_count(lanes) == 1 ? "lane " : "lanes ");
    for (const char *separator = ""; lanes; separator = ", ") {
        unsigned first = lanes_take(&lanes);
        unsigned last = first;
        while (lanes && lanes_first(lanes) == last + 1)
            last = lanes_take(&lanes);
        text_printf(out, "%s%u", separator, first);
        if (last > first)
            text_printf(out, "-%u", last);
    }
}

static void on_branch(CpuObserver *self, const CpuActor *actor, CpuLanes taken) {
    Tracer *tracer = tracer_of(self);
    if (!is_followed(tracer, actor) || tracer->launch->sites[actor->site].is_in_toolkit)
        return;
    CpuLanes others = lanes_have(taken, tracer->lane) ? actor->lanes & ~taken : taken;
    tracer->split.alike &= ~others;
}

/* The thread leaves its statement, together with `arrived`. */
static void tell_split(Tracer *tracer, CpuLanes arrived) {
    Split split = tracer->split;
    tracer->split = (Split){.lanes = arrived, .alike = arrived};
    if (split.alike == split.lanes || !tracer->step)
        return;
    CpuLanes alike = split.lanes & arrived & ~split.elsewhere;
    if (alike == split.lanes) // they met again within the statement, as after a `?:`
        alike = split.alike;

    Arena scratch = {0};
    Text note = {.arena = &scratch};
    text_add(&note, "the warp splits: ");
    add_lanes(&note, alike);
    text_add(&note, lanes_count(alike) == 1 ? " goes this way, and " : " go this way, and ");
    add_lanes(&note, split.lanes & ~alike);
    text_add(&note, " another");
    history_add_note(&tracer->history, text_string(&note));
    arena_release(&scratch);
}

/* ---- Steps. One holds what happens on one line, until the line starts over. ---- */

static bool open_step(Tracer *tracer, const CpuActor *actor) {
    tell_split(tracer, actor->lanes);
    MinicuStep step = history_step_of(&tracer->history, tracer->launch, actor, tracer->lane);
    step.kind = MINICU_STEP_LINE;
    step.depth = tracer->depth > 0 ? tracer->depth - 1 : 0;
    tracer->sites_of_step.count = 0;
    tracer->step = history_add(&tracer->history, step);
    return tracer->step != NULL;
}

/* False if there is no room for the step. */
static bool go_to_line(Tracer *tracer, const CpuActor *actor) {
    MinicuPlace place = tracer->launch->sites[actor->users_site].place;
    const MinicuStep *step = tracer->step;
    return (step && step->place.line == place.line && strcmp(step->place.file, place.file) == 0) ||
           open_step(tracer, actor);
}

static void begin_statement(Tracer *tracer, const CpuActor *actor) {
    tell_split(tracer, actor->lanes);
    bool is_next_turn = false;
    for (size_t i = 0; i < tracer->sites_of_step.count; i++)
        is_next_turn |= tracer->sites_of_step.items[i] == actor->site;
    if (is_next_turn ? open_step(tracer, actor) : go_to_line(tracer, actor))
        VEC_PUSH(&tracer->history.arena, &tracer->sites_of_step, actor->site);
}

static void assign(Tracer *tracer, const CpuActor *actor, const char *name, const char *value) {
    if (!go_to_line(tracer, actor))
        return;
    bool is_assigned_again = false;
    for (size_t i = 0; i < tracer->step->value_count; i++)
        is_assigned_again |= strcmp(tracer->step->values[i].name, name) == 0;
    if (!is_assigned_again || open_step(tracer, actor))
        history_add_value(&tracer->history, name, value);
}

static void remark(Tracer *tracer, const CpuActor *actor, const char *note) {
    if (go_to_line(tracer, actor))
        history_add_note(&tracer->history, note);
}

/* ---- Marks ---- */

static const Local *local_at(const Tracer *tracer, uint64_t address) {
    for (size_t i = 0; i < tracer->locals.count; i++)
        if (tracer->locals.items[i].address == address)
            return &tracer->locals.items[i];
    return NULL;
}

/* Adds "&c[17]". False if the address is in nothing that has a name. */
static bool spell_address(Text *out, const Tracer *tracer, const CpuOperands *operands, uint64_t address) {
    CpuRegion region;
    int64_t offset;
    if (!cpu_operands_locate(operands, address, &region, &offset))
        return false;
    if (cpu_name_region(out->arena, tracer->launch, &region, offset).name) {
        text_add(out, "&");
        cpu_describe_element(out, tracer->launch, &region, offset, UINT32_MAX);
        return true;
    }
    const Local *local = local_at(tracer, address);
    if (local)
        text_printf(out, "&%s", local->name);
    return local != NULL;
}

static void spell_pointer(Text *out, const Tracer *tracer, const CpuOperands *operands, uint64_t address) {
    const PtxFunction *function = cpu_function_at(tracer->launch->ptx, address);
    if (address == 0)
        text_add(out, "nullptr");
    else if (function)
        text_add(out, function->name);
    else if (!spell_address(out, tracer, operands, address))
        value_spell(out, MINICU_TYPE_POINTER, address);
}

/* `format` is a scalar's name or "pointer"; after a star, `bits` is the value's address. */
static void spell_operand(Text *out, const Tracer *tracer, const CpuOperands *operands, const char *format,
                          uint64_t bits) {
    bool is_in_memory = *format == '*';
    const MinicuType *type = minicu_scalar_type_named(format + is_in_memory);
    uint64_t address = bits;
    if (is_in_memory)
        bits = 0;
    if (is_in_memory && !cpu_operands_read(operands, tracer->lane, address, &bits, type ? (uint32_t)type->size : 8))
        text_add(out, "?");
    else if (type)
        value_spell(out, type->kind, bits);
    else
        spell_pointer(out, tracer, operands, bits);
}

static char *expand(Arena *arena, const Tracer *tracer, const PtxInstruction *mark, const CpuOperands *operands) {
    Text out = {.arena = arena};
    unsigned next = 0;
    for (const char *at = mark->mark->text; *at; at++) {
        const char *end = *at == '{' && next < mark->operand_count ? strchr(at, '}') : NULL;
        if (!end) {
            text_add_char(&out, *at);
            continue;
        }
        const char *format = arena_strndup(arena, at + 1, strcspn(at + 1, " }"));
        spell_operand(&out, tracer, operands, format, cpu_operand(operands, next++, tracer->lane));
        at = end;
    }
    return arena_strdup(arena, text_string(&out));
}

static void note_local(Tracer *tracer, const PtxInstruction *mark, const CpuOperands *operands, const char *name) {
    if (!strstr(mark->mark->text, " = {*") || mark->operand_count == 0)
        return;
    uint64_t address = cpu_operand(operands, mark->operand_count - 1, tracer->lane);
    if (cpu_space_of(PTX_SPACE_GENERIC, address) != PTX_SPACE_LOCAL || local_at(tracer, address) ||
        tracer->locals.count == MAX_LOCALS)
        return;
    Arena *arena = &tracer->history.arena;
    VEC_PUSH(arena, &tracer->locals, ((Local){address, arena_strdup(arena, name), tracer->depth}));
}

static void take_assignment(Tracer *tracer, const CpuActor *actor, const PtxInstruction *mark,
                            const CpuOperands *operands) {
    Arena scratch = {0};
    char *name = expand(&scratch, tracer, mark, operands);
    char *equals = NULL; // the last, as a subscript may hold one too
    for (char *at = name; (at = strstr(at, " = ")); at++)
        equals = at;
    if (equals) {
        *equals = '\0';
        note_local(tracer, mark, operands, name);
        const char *value = equals + strlen(" = ");
        if (strcmp(name, "return") == 0)
            remark(tracer, actor, arena_printf(&scratch, "returns %s", value));
        else
            assign(tracer, actor, name, value);
    }
    arena_release(&scratch);
}

static void leave_function(Tracer *tracer, const CpuActor *actor) {
    tell_split(tracer, actor->lanes);
    while (tracer->locals.count > 0 && tracer->locals.items[tracer->locals.count - 1].depth == tracer->depth)
        tracer->locals.count--;
    if (tracer->depth > 0)
        tracer->depth--;
    tracer->step = NULL;
}

static bool wants_operands(CpuObserver *self, const PtxModule *ptx, const PtxFunction *function,
                           const PtxInstruction *instruction) {
    (void)self, (void)ptx, (void)function;
    return instruction->mark != NULL;
}

static const CpuStop *on_operands(CpuObserver *self, const CpuActor *actor, const CpuOperands *operands) {
    Tracer *tracer = tracer_of(self);
    const PtxInstruction *instruction = tracer->launch->sites[actor->site].instruction;
    if (!instruction->mark || !is_in_followed_warp(tracer, actor))
        return NULL;
    if (!is_followed(tracer, actor)) {
        if (instruction->mark->kind == PTX_MARK_STEP)
            tracer->split.elsewhere |= actor->lanes;
        return NULL;
    }
    switch (instruction->mark->kind) {
    case PTX_MARK_STEP: begin_statement(tracer, actor); break;
    case PTX_MARK_SET: take_assignment(tracer, actor, instruction, operands); break;
    case PTX_MARK_CALL:
        tracer->depth++;
        open_step(tracer, actor);
        break;
    case PTX_MARK_RETURN: leave_function(tracer, actor); break;
    case PTX_MARK_LIVE:
    case PTX_MARK_DEAD:
    case PTX_MARK_UNSET:
    case PTX_MARK_BLOCK: break;
    }
    return NULL;
}

/* ---- PTX with no marks ---- */

static void on_instructions(CpuObserver *self, const CpuActor *actor, uint32_t count) {
    (void)count;
    Tracer *tracer = tracer_of(self);
    if (!tracer->has_marks && is_followed(tracer, actor) && !tracer->launch->sites[actor->site].is_in_toolkit) {
        CpuActor first = *actor;
        first.users_site = actor->site;
        begin_statement(tracer, &first);
    }
}

static bool wants_results(CpuObserver *self, const PtxModule *ptx) {
    (void)self;
    return !ptx->has_marks;
}

static void on_result(CpuObserver *self, const CpuActor *actor, const CpuOperands *result) {
    Tracer *tracer = tracer_of(self);
    const CpuSite *site = &tracer->launch->sites[actor->site];
    if (tracer->has_marks || !is_followed(tracer, actor) || !go_to_line(tracer, actor))
        return;
    bool has_source_lines = site->place.line != site->instruction->span.line || site->instruction->location;
    if (has_source_lines || !lanes_have(result->passing, tracer->lane))
        return;
    Arena scratch = {0};
    Text value = {.arena = &scratch};
    const PtxOperand *operand = &site->instruction->operands[0];
    uint64_t bits = cpu_operand(result, 0, tracer->lane);
    bool may_be_pointer = ptx_type_size(operand->type) == sizeof bits && !ptx_type_is_float(operand->type);
    if (!may_be_pointer || !spell_address(&value, tracer, result, bits))
        value_spell_ptx(&value, operand->type, bits);
    assign(tracer, actor, site->function->registers[operand->reg].name, text_string(&value));
    arena_release(&scratch);
}

/* Marks tell of stores, but not of atomics, which are the prelude's. */
static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Tracer *tracer = tracer_of(self);
    bool is_shown = access->kind == CPU_ATOMIC || (access->kind == CPU_STORE && !tracer->has_marks);
    if (!is_shown || !access->old || !is_followed(tracer, actor))
        return;
    const PtxInstruction *instruction = tracer->launch->sites[actor->site].instruction;
    unsigned char bytes[LARGEST_ACCESS];
    value_after_access(access, instruction, actor->lanes, tracer->lane, bytes);

    Arena scratch = {0};
    const uint32_t size = ptx_type_size(instruction->type);
    for (uint32_t at = 0; at + size <= access->size && size <= sizeof(uint64_t); at += size) {
        Text name = {.arena = &scratch};
        Text value = {.arena = &scratch};
        int64_t offset = (int64_t)(cpu_access_offset(access, tracer->lane) + at);
        cpu_describe_element(&name, tracer->launch, access->region, offset, size);
        uint64_t bits = 0;
        memcpy(&bits, bytes + at, size);
        const MinicuType *type = cpu_name_region(&scratch, tracer->launch, access->region, offset).type;
        while (type && type->kind == MINICU_TYPE_ARRAY)
            type = type->element;
        if (type && type->size == size && type->kind != MINICU_TYPE_STRUCT)
            value_spell(&value, type->kind, bits);
        else
            value_spell_ptx(&value, instruction->type, bits);
        assign(tracer, actor, text_string(&name), text_string(&value));
    }
    arena_release(&scratch);
}

/* ---- The warp and the block ---- */

static void on_exit_lanes(CpuObserver *self, const CpuActor *actor) {
    Tracer *tracer = tracer_of(self);
    if (is_followed(tracer, actor))
        tell_split(tracer, actor->lanes);
}

static void on_barrier_arrive(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    (void)barrier;
    Tracer *tracer = tracer_of(self);
    if (!is_followed(tracer, actor))
        return;
    bool waits = tracer->launch->sites[actor->site].instruction->mode != PTX_MODE_ARRIVE;
    remark(tracer, actor, waits ? "waits at the barrier for the rest of its block" : "arrives at the barrier");
}

static void on_warp_sync(CpuObserver *self, const CpuActor *actor, const CpuWarpSync *sync) {
    Tracer *tracer = tracer_of(self);
    if (!is_followed(tracer, actor))
        return;
    Arena scratch = {0};
    if (sync->source)
        remark(tracer, actor, arena_printf(&scratch, "takes the value of lane %u", sync->source[tracer->lane]));
    else if (tracer->launch->sites[actor->site].instruction->opcode == PTX_OP_BAR_WARP)
        remark(tracer, actor, "waits for the rest of its warp");
    arena_release(&scratch);
}

/* ---- Launches ---- */

static bool is_within(const uint32_t index[3], MinicuDim3 sides) {
    return index[0] < sides.x && index[1] < sides.y && index[2] < sides.z;
}

static uint64_t number_of(const uint32_t index[3], MinicuDim3 sides) {
    return index[0] + sides.x * (index[1] + (uint64_t)sides.y * index[2]);
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *launch) {
    Tracer *tracer = tracer_of(self);
    const DeviceLaunch *request = launch->request;
    uint64_t thread = number_of(tracer->thread_index, request->block);
    tracer->history.launch++;
    tracer->launch = launch;
    tracer->is_in_launch =
        is_within(tracer->thread_index, request->block) && is_within(tracer->block_index, request->grid);
    tracer->block = number_of(tracer->block_index, request->grid);
    tracer->warp = (uint32_t)(thread / CPU_WARP_SIZE);
    tracer->lane = thread % CPU_WARP_SIZE;
    tracer->depth = 0;
    tracer->step = NULL;
    tracer->sites_of_step.count = 0;
    tracer->split = (Split){0};
    tracer->locals.count = 0;
    tracer->has_marks = launch->ptx->has_marks;

    MinicuHistory *result = &tracer->history.public;
    if (tracer->is_in_launch)
        result->problem = NULL;
    else if (tracer->history.launch == 1)
        result->problem = arena_printf(&tracer->history.arena,
                                       "there is no such thread: '%s' has a block of %u,%u,%u and a grid of %u,%u,%u; "
                                       "THREAD@BLOCK counts a thread within its block",
                                       request->info->source_name, request->block.x, request->block.y, request->block.z,
                                       request->grid.x, request->grid.y, request->grid.z);
}

static void destroy(CpuObserver *self) {
    arena_release(&tracer_of(self)->history.arena);
    free(self);
}

const MinicuHistory *tracer_result(CpuObserver *tracer) {
    return &tracer_of(tracer)->history.public;
}

CpuObserver *tracer_create(MinicuContext *context) {
    Tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return NULL;
    history_start(&tracer->history, context);
    quantity_parse_thread(minicu_options(context)->trace, tracer->thread_index, tracer->block_index);
    tracer->observer = (CpuObserver){
        .is_ordered = true,
        .destroy = destroy,
        .launch_begin = on_launch_begin,
        .instructions = on_instructions,
        .wants_operands = wants_operands,
        .operands = on_operands,
        .wants_results = wants_results,
        .result = on_result,
        .branch = on_branch,
        .access = on_access,
        .warp_sync = on_warp_sync,
        .barrier_arrive = on_barrier_arrive,
        .exit = on_exit_lanes,
    };
    return &tracer->observer;
}
