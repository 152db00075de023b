/* Keeps, for each warp, the local variables that some of its lanes have left behind. */
#include "simulator/check/values/lifetime.h"

bool lifetime_is_mark(const PtxInstruction *instruction) {
    const PtxMark *mark = instruction->mark;
    return mark && (mark->kind == PTX_MARK_LIVE || mark->kind == PTX_MARK_DEAD) && instruction->operand_count == 1;
}

void lifetime_block_begin(CheckedLaunch *launch, BlockLifetimes *block) {
    if (!block->warps)
        block->warps = arena_alloc_array(&launch->arena, launch->warp_count, sizeof *block->warps);
    for (uint32_t warp = 0; warp < launch->warp_count; warp++)
        block->warps[warp].count = 0;
    block->has_marks = false;
}

void lifetime_frame(BlockLifetimes *block, const CpuActor *actor, uint64_t start, uint64_t size) {
    DeadVariables *dead = &block->warps[actor->warp];
    for (size_t i = 0; i < dead->count; i++)
        if (dead->items[i].start - start < size)
            dead->items[i].lanes &= ~actor->lanes;
}

static DeadVariable *find(const DeadVariables *dead, uint64_t start) {
    for (size_t i = 0; i < dead->count; i++)
        if (dead->items[i].start == start)
            return &dead->items[i];
    return NULL;
}

void lifetime_mark(CheckedLaunch *launch, BlockLifetimes *block, const CpuActor *actor, const CpuOperands *operands) {
    CpuRegion region;
    int64_t offset;
    uint64_t address = cpu_operand(operands, 0, lanes_first(actor->lanes));
    if (!cpu_operands_locate(operands, address, &region, &offset) || region.space != PTX_SPACE_LOCAL)
        return;
    block->has_marks = true;
    DeadVariables *dead = &block->warps[actor->warp];
    if (!find(dead, region.start))
        VEC_PUSH(&launch->arena, dead, (DeadVariable){.start = region.start});
    DeadVariable *variable = find(dead, region.start);
    if (launch->event->sites[actor->site].instruction->mark->kind == PTX_MARK_LIVE) {
        variable->lanes &= ~actor->lanes;
    } else {
        variable->lanes |= actor->lanes;
        variable->site = actor->users_site;
    }
}

bool lifetime_is_alive(const BlockLifetimes *block, const CpuGangAccess *access) {
    for (uint32_t i = 0; block->has_marks && i < access->part_count; i++) {
        const DeadVariable *variable = find(&block->warps[access->parts[i].warp], access->region->start);
        if (variable && variable->lanes)
            return false;
    }
    return true;
}

bool lifetime_allows(CheckedLaunch *launch, const BlockLifetimes *block, const CpuActor *actor,
                     const CpuAccess *access) {
    const DeadVariable *variable = find(&block->warps[actor->warp], access->region->start);
    CpuLanes lanes = variable ? variable->lanes & actor->lanes : 0;
    if (!lanes)
        return true;
    const CpuSite *sites = launch->event->sites;
    MinicuPlace died_at = sites[variable->site].place;
    for (size_t i = 0; i < launch->findings.count; i++) { // all uses of one variable are one mistake
        MinicuFinding *known = &launch->findings.items[i];
        if (known->kind == MINICU_FINDING_OUT_OF_BOUNDS && place_compare_lines(known->related[0].place, died_at) == 0) {
            known->count += lanes_count(lanes);
            return false;
        }
    }
    unsigned lane = lanes_first(lanes);
    const char *who = launch_name_thread(launch, actor->block, actor->warp * MINICU_WARP_SIZE + lane);
    const char *what = launch_name_element(launch, access->region, cpu_access_offset(access, lane), access->size);
    MinicuNote note = {died_at, "its function returned here"};
    MinicuFinding finding = {
        .kind = MINICU_FINDING_OUT_OF_BOUNDS,
        .place = sites[actor->users_site].place,
        .message = arena_printf(&launch->arena, "%s %s %s, a local variable of a function that has returned", who,
                                access->kind == CPU_LOAD ? "reads" : "writes", what),
        .help = "a local variable ends with its function: let the caller declare it and pass it in, or return it by "
                "value, an array within a struct",
        .related = arena_copy(&launch->arena, &note, sizeof note),
        .related_count = 1,
        .count = lanes_count(lanes),
    };
    launch_add_finding(launch, finding);
    return false;
}
