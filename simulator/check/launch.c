/* What the checks of one launch share: its memory, what is known of each access in its code, and its findings. */
#include "simulator/check/launch.h"

#include <stdlib.h>
#include <string.h>

void launch_start(CheckedLaunch *launch, const CpuLaunchEvent *event) {
    MinicuDim3 block = event->request->block;
    *launch = (CheckedLaunch){
        .event = event,
        .thread_count = block.x * block.y * block.z,
        .memory_limit = context_memory_left(event->context),
    };
    launch->warp_count = (launch->thread_count + MINICU_WARP_SIZE - 1) / MINICU_WARP_SIZE;
    launch->access_site_at = arena_alloc_array(&launch->arena, event->site_count, sizeof(AccessSite *));
    launch->usage_of = arena_alloc_array(&launch->arena, event->ptx->function_count, sizeof(FunctionUsage *));
}

int place_compare_lines(MinicuPlace a, MinicuPlace b) {
    int files = a.file == b.file ? 0 : strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return files != 0 ? files : (a.line > b.line) - (a.line < b.line);
}

static int compare_findings(const void *left, const void *right) {
    const MinicuFinding *a = left, *b = right;
    int lines = place_compare_lines(a->place, b->place);
    return lines != 0 ? lines : strcmp(a->message, b->message);
}

static bool cites_line(const MinicuFinding *finding, MinicuPlace place) {
    for (size_t i = 0; i < finding->related_count; i++)
        if (place_compare_lines(finding->related[i].place, place) == 0)
            return true;
    return place_compare_lines(finding->place, place) == 0;
}

/* A launch of another size may show the same mistake by another example. The context counts two findings as one only
 * if their places agree, so the new one takes those of the old. */
static void match_earlier_launch(MinicuContext *context, MinicuFinding *finding) {
    const MinicuFinding *earlier, *match = NULL;
    for (size_t i = 0; (earlier = minicu_finding(context, i)); i++) {
        if (earlier->kind != finding->kind || earlier->severity != finding->severity || !earlier->kernel ||
            strcmp(earlier->kernel, finding->kernel) != 0)
            continue;
        if (place_compare_lines(earlier->place, finding->place) == 0 ||
            (!match && (cites_line(earlier, finding->place) || cites_line(finding, earlier->place))))
            match = earlier;
    }
    if (match) {
        finding->place = match->place;
        finding->related = match->related;
        finding->related_count = match->related_count;
    }
}

void launch_finish(CheckedLaunch *launch) {
    if (launch->limit_reached)
        launch_add_finding(launch, (MinicuFinding){
                                       .kind = MINICU_FINDING_LIMIT,
                                       .place = launch->event->request->info->place,
                                       .message = arena_printf(&launch->arena, "the launch was only partly checked: %s",
                                                               launch->limit_reached),
                                       .help = "check a smaller launch",
                                   });
    if (launch->findings.count > 0)
        qsort(launch->findings.items, launch->findings.count, sizeof(MinicuFinding), compare_findings);
    for (size_t i = 0; i < launch->findings.count; i++)
        match_earlier_launch(launch->event->context, &launch->findings.items[i]);
    for (size_t i = 0; i < launch->findings.count; i++)
        context_report(launch->event->context, &launch->findings.items[i]);
    arena_release(&launch->arena);
}

void *launch_allocate(CheckedLaunch *launch, uint64_t size) {
    if (launch->arena.total + size <= launch->memory_limit)
        return arena_alloc(&launch->arena, size);
    launch->limit_reached = "the checker needs more memory than --max-memory leaves";
    return NULL;
}

static Strength strength_of(const PtxInstruction *instruction, CpuAccessKind kind, Usage usage) {
    if (kind == CPU_ATOMIC || usage.is_polled)
        return STRENGTH_ATOMIC;
    if (instruction->order == PTX_ORDER_NONE)
        return STRENGTH_PLAIN;
    return instruction->order == PTX_ORDER_VOLATILE ? STRENGTH_VOLATILE : STRENGTH_ATOMIC;
}

AccessSite *launch_access_site(CheckedLaunch *launch, const CpuActor *actor, CpuAccessKind kind) {
    if (kind == CPU_TEXTURE)
        kind = CPU_LOAD;
    for (AccessSite *known = launch->access_site_at[actor->site]; known; known = known->other_call)
        if (known->users_site == actor->users_site && known->kind == kind) // a cp.async both loads and stores
            return known;
    if (launch->access_sites.count == MAX_ACCESS_SITES) {
        launch->limit_reached = arena_printf(&launch->arena, "its code has over %d memory accesses", MAX_ACCESS_SITES);
        return NULL;
    }

    const CpuSite *code = &launch->event->sites[actor->site], *users = &launch->event->sites[actor->users_site];
    const FunctionUsage **function = &launch->usage_of[users->function->index];
    if (!*function)
        *function = usage_analyze(&launch->arena, users->function);
    Usage usage = kind == CPU_STORE ? (Usage){0} : usage_of(*function, users->instruction, code->instruction);

    AccessSite *access = arena_alloc(&launch->arena, sizeof *access);
    *access = (AccessSite){
        .index = (uint32_t)launch->access_sites.count,
        .instruction = code->instruction,
        .users_site = actor->users_site,
        .place = users->place,
        .kind = kind,
        .strength = strength_of(code->instruction, kind, usage),
        .usage = usage,
        .other_call = launch->access_site_at[actor->site],
    };
    launch->access_site_at[actor->site] = access;
    VEC_PUSH(&launch->arena, &launch->access_sites, access);
    return access;
}

CpuLanes launch_lanes_of_warp(const CheckedLaunch *launch, uint32_t warp) {
    uint32_t count = launch->thread_count - warp * MINICU_WARP_SIZE;
    return count >= MINICU_WARP_SIZE ? UINT32_MAX : lanes_only(count) - 1;
}

const char *launch_name_thread(CheckedLaunch *launch, uint64_t block, uint32_t thread) {
    Text text = {.arena = &launch->arena};
    cpu_describe_thread(&text, launch->event, block, thread);
    return text_string(&text);
}

const char *launch_name_element(CheckedLaunch *launch, const CpuRegion *region, uint64_t offset, uint32_t size) {
    Text text = {.arena = &launch->arena};
    cpu_describe_element(&text, launch->event, region, (int64_t)offset, size);
    return text_string(&text);
}

void launch_add_finding(CheckedLaunch *launch, MinicuFinding finding) {
    finding.kernel = launch->event->request->info->source_name;
    VEC_PUSH(&launch->arena, &launch->findings, finding);
}

bool launch_count_again(CheckedLaunch *launch, MinicuFindingKind kind, MinicuPlace place, uint64_t count) {
    for (size_t i = 0; i < launch->findings.count; i++) {
        MinicuFinding *known = &launch->findings.items[i];
        if (known->kind == kind && place_compare_lines(known->place, place) == 0) {
            known->count += count;
            return true;
        }
    }
    return false;
}
