/* The profile's sums by kernel and source line, over all workers and launches. */
#include "simulator/profile/totals.h"

#include "simulator/profile/advice.h"
#include "support/map.h"

#include <stdlib.h>
#include <string.h>

/* An access as the source has it. An unrolled loop makes many instructions of one. */
typedef struct {
    MinicuTraffic traffic;
    uint32_t worst_rank;
    MinicuRequest worst;
    const char *explanation; // NULL if the worst request wastes nothing
} SourceAccess;

typedef struct {
    const char *file;
    uint32_t line;
    MinicuCounts counts;
    VEC(SourceAccess *) accesses;
} LineTotals;

typedef struct KernelTotals {
    const char *ptx_name;
    MinicuKernelProfile profile; // without its lines
    MinicuEstimate longest;
    Map names; // of files and variables
    Map line_by_place;
    VEC(LineTotals *) lines;
} KernelTotals;

/* ---- Finding the sums to add to ---- */

static const char *keep_name(Totals *totals, KernelTotals *kernel, const char *name) {
    return map_intern(&totals->arena, &kernel->names, name, strlen(name));
}

static KernelTotals *kernel_for(Totals *totals, const MinicuKernelInfo *info) {
    for (size_t i = 0; i < totals->kernels.count; i++)
        if (strcmp(totals->kernels.items[i]->ptx_name, info->name) == 0)
            return totals->kernels.items[i];
    KernelTotals *kernel = arena_alloc(&totals->arena, sizeof *kernel);
    kernel->ptx_name = keep_name(totals, kernel, info->name);
    kernel->profile.name = keep_name(totals, kernel, info->source_name);
    VEC_PUSH(&totals->arena, &totals->kernels, kernel);
    return kernel;
}

static LineTotals *line_for(Totals *totals, KernelTotals *kernel, MinicuPlace place) {
    const char *file = keep_name(totals, kernel, place.file ? place.file : "");
    uintptr_t key[2] = {(uintptr_t)file, place.line};
    LineTotals *line = map_get_bytes(&kernel->line_by_place, (const char *)key, sizeof key);
    if (!line) {
        line = arena_alloc(&totals->arena, sizeof *line);
        *line = (LineTotals){.file = file, .line = place.line};
        map_put_bytes(&totals->arena, &kernel->line_by_place, arena_copy(&totals->arena, key, sizeof key), sizeof key,
                      line);
        VEC_PUSH(&totals->arena, &kernel->lines, line);
    }
    return line;
}

static SourceAccess *access_for(Totals *totals, LineTotals *line, const MinicuRequest *like) {
    for (size_t i = 0; i < line->accesses.count; i++) {
        const MinicuRequest *known = &line->accesses.items[i]->worst;
        if (known->column == like->column && known->memory == like->memory && known->kind == like->kind &&
            known->variable == like->variable)
            return line->accesses.items[i];
    }
    SourceAccess *access = arena_alloc(&totals->arena, sizeof *access);
    VEC_PUSH(&totals->arena, &line->accesses, access);
    return access;
}

/* ---- Adding a launch ---- */

static void add_traffic(MinicuTraffic *sum, const MinicuTraffic *more) {
    sum->requests += more->requests;
    sum->transactions += more->transactions;
    sum->ideal_transactions += more->ideal_transactions;
    sum->bytes_read += more->bytes_read;
    sum->bytes_written += more->bytes_written;
}

static Layout layout_of(const CpuLaunchEvent *launch, const CpuRegion *region) {
    Layout layout = {.start = region->start};
    const MinicuVariable *variable = NULL;
    if (region->allocation) {
        layout.element_size = region->allocation->label.element_size;
        variable = region->allocation->variable;
    } else if (region->variable) {
        variable = module_variable_named(launch->request->module, region->variable->name);
    }
    layout.type = variable ? variable->type : NULL;
    return layout;
}

/* Real addresses differ from run to run. This keeps only what bears on banks and sectors. */
static void rebase(MinicuRequest *request) {
    uint64_t lowest = UINT64_MAX;
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        if (lanes_have(request->lanes, lane) && request->offsets[lane] < lowest)
            lowest = request->offsets[lane];
    lowest -= lowest % ((uint64_t)MINICU_BANKS * MINICU_BANK_BYTES);
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        request->offsets[lane] = lanes_have(request->lanes, lane) ? request->offsets[lane] - lowest : 0;
}

/* One site of a launch, and where its counts go. */
typedef struct {
    Totals *totals;
    const CpuLaunchEvent *launch;
    Tally *const *tallies;
    KernelTotals *kernel;
    uint32_t site;
    LineTotals *line;
} Adding;

/* A parameter may point into the middle of a buffer, as when each stream takes a part of it. */
static void name_what_is_touched(Text *name, const CpuLaunchEvent *launch, const AccessTally *tally) {
    const CpuRegion *region = &tally->worst_region;
    uint64_t offset = tally->worst.offsets[lanes_first(tally->worst.lanes)] - region->start;
    CpuNaming naming = cpu_name_region(name->arena, launch, region, (int64_t)offset);
    if (naming.name)
        text_add(name, naming.name);
    else
        cpu_describe_region(name, launch, region);
}

static const char *explain_waste(const Adding *adding, const MinicuRequest *request, const AccessTally *worst) {
    Arena *arena = &adding->totals->arena;
    if (adding->launch->sites[adding->site].instruction->product)
        return advice_explain_fragment(arena, request);
    return advice_explain_request(arena, request, layout_of(adding->launch, &worst->worst_region));
}

static void add_source_access(const Adding *adding, const AccessTally *worst, const MinicuTraffic *traffic) {
    Arena scratch = {0};
    Text name = {.arena = &scratch};
    name_what_is_touched(&name, adding->launch, worst);
    MinicuRequest request = worst->worst;
    request.variable = keep_name(adding->totals, adding->kernel, text_string(&name));
    request.column = adding->launch->sites[adding->site].place.column;
    arena_release(&scratch);

    SourceAccess *access = access_for(adding->totals, adding->line, &request);
    add_traffic(&access->traffic, traffic);
    if (worst->worst_rank <= access->worst_rank)
        return;
    if (request.transactions > request.ideal_transactions)
        access->explanation = explain_waste(adding, &request, worst);
    rebase(&request);
    access->worst = request;
    access->worst_rank = worst->worst_rank;
}

static void add_accesses(const Adding *adding, MinicuTrafficKind memory, const MinicuTraffic *traffic) {
    if (traffic->requests == 0 || memory == MINICU_TRAFFIC_TEXTURE || memory == MINICU_TRAFFIC_LOCAL)
        return;
    const AccessTally *worst = NULL;
    for (uint32_t worker = 0; worker < adding->launch->worker_count; worker++) {
        const AccessTally *tally = totals_accesses_of(adding->tallies[worker], adding->site, memory);
        if (tally && (!worst || tally_is_worse(tally->worst_rank, tally->worst_block, worst)))
            worst = tally;
    }
    if (worst)
        add_source_access(adding, worst, traffic);
}

static double volume(MinicuDim3 size) {
    return (double)size.x * size.y * size.z;
}

static void add_shape(MinicuKernelProfile *kernel, const CountedLaunch *counted) {
    const DeviceLaunch *request = counted->launch->request;
    kernel->launches++;
    if (volume(request->grid) * volume(request->block) > volume(kernel->grid) * volume(kernel->block)) {
        kernel->grid = request->grid;
        kernel->block = request->block;
        kernel->shared_bytes = counted->launch->shared_size;
        kernel->registers = counted->registers;
    }
}

static void add_estimate(KernelTotals *kernel, const MinicuEstimate *estimate) {
    kernel->profile.estimated_milliseconds += estimate->milliseconds;
    kernel->profile.longest = &kernel->longest;
    if (estimate->milliseconds > kernel->longest.milliseconds)
        kernel->longest = *estimate;
}

void totals_add_launch(Totals *totals, const CountedLaunch *counted) {
    const CpuLaunchEvent *launch = counted->launch;
    Adding adding = {totals, launch, counted->tallies, .kernel = kernel_for(totals, launch->request->info)};
    totals->profile = NULL;
    add_shape(&adding.kernel->profile, counted);
    if (counted->estimate)
        add_estimate(adding.kernel, counted->estimate);

    for (adding.site = 0; adding.site < launch->site_count; adding.site++) {
        const MinicuCounts *counts = &counted->counts[adding.site];
        if (counts->instructions == 0)
            continue;
        adding.line = line_for(totals, adding.kernel, launch->sites[adding.site].place);
        minicu_counts_add(&adding.line->counts, counts);
        for (MinicuTrafficKind memory = 0; memory < MINICU_TRAFFIC_COUNT; memory++)
            add_accesses(&adding, memory, &counts->traffic[memory]);
    }
}

/* ---- The result ---- */

static int compare_lines(const void *left, const void *right) {
    const MinicuLineProfile *a = left, *b = right;
    int files = strcmp(a->file, b->file);
    return files != 0 ? files : (a->line > b->line) - (a->line < b->line);
}

static bool deserves_advice(const LineTotals *line, const SourceAccess *access) {
    // What atomics lose in shared memory, they mostly lose to each other: advice_on_counts() says that.
    bool is_contention = access->worst.memory == MINICU_TRAFFIC_SHARED && access->worst.kind == MINICU_REQUEST_ATOMIC &&
                         line->counts.contended_atomics > 0;
    return access->explanation && advice_is_due(&access->traffic) && !is_contention;
}

/* One piece of advice for each variable: `a[i] += a[i + step]` has three accesses, and one fault. */
static size_t advise_on_accesses(const LineTotals *line, MinicuAdvice *advice) {
    size_t count = 0;
    for (size_t i = 0; i < line->accesses.count; i++) {
        const SourceAccess *access = line->accesses.items[i];
        bool is_worst = deserves_advice(line, access);
        uint64_t waste = 0;
        for (size_t j = 0; is_worst && j < line->accesses.count; j++) {
            const SourceAccess *other = line->accesses.items[j];
            if (other->worst.variable != access->worst.variable || !deserves_advice(line, other))
                continue;
            is_worst = j < i ? other->worst_rank < access->worst_rank : other->worst_rank <= access->worst_rank;
            waste += other->traffic.transactions - other->traffic.ideal_transactions;
        }
        if (is_worst)
            advice[count++] =
                (MinicuAdvice){advice_topic(access->worst.memory), access->explanation, access->worst.column, waste};
    }
    return count;
}

static MinicuLineProfile profile_line(Arena *arena, const LineTotals *line) {
    size_t count = line->accesses.count;
    MinicuRequest *requests = arena_alloc_array(arena, count, sizeof *requests);
    for (size_t i = 0; i < count; i++)
        requests[i] = line->accesses.items[i]->worst;
    MinicuAdvice *advice = arena_alloc_array(arena, count + MAX_ADVICE_ON_COUNTS, sizeof *advice);
    size_t advice_count = advise_on_accesses(line, advice);
    advice_count += advice_on_counts(arena, &line->counts, advice + advice_count);
    return (MinicuLineProfile){
        line->file, line->line, line->counts, requests, count, advice, .advice_count = advice_count};
}

static MinicuKernelProfile profile_kernel(Arena *arena, const KernelTotals *totals) {
    MinicuKernelProfile kernel = totals->profile;
    MinicuLineProfile *lines = arena_alloc_array(arena, totals->lines.count, sizeof *lines);
    for (size_t i = 0; i < totals->lines.count; i++) {
        lines[i] = profile_line(arena, totals->lines.items[i]);
        minicu_counts_add(&kernel.counts, &lines[i].counts);
    }
    qsort(lines, totals->lines.count, sizeof *lines, compare_lines);
    kernel.lines = lines;
    kernel.line_count = totals->lines.count;
    return kernel;
}

const MinicuProfile *totals_profile(Totals *totals) {
    if (totals->profile)
        return totals->profile;
    MinicuKernelProfile *kernels = arena_alloc_array(&totals->arena, totals->kernels.count, sizeof *kernels);
    for (size_t i = 0; i < totals->kernels.count; i++)
        kernels[i] = profile_kernel(&totals->arena, totals->kernels.items[i]);
    totals->profile =
        arena_copy(&totals->arena, &(MinicuProfile){kernels, totals->kernels.count, NULL}, sizeof(MinicuProfile));
    return totals->profile;
}
