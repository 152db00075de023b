/* Reads of memory that nothing has written. An aligned access never spans two words of the bits that tell. */
#include "simulator/check/uninit.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 32, MAX_NOTES = 3 };

/* More than this many are counted with the last. */
enum { MAX_UNINIT_READS = 256 };

/* `count` is at most what is left of the word that holds bit `first`. */
static uint32_t bits_at(uint64_t first, uint64_t count) {
    return (uint32_t)(((UINT64_C(1) << count) - 1) << first % WORD_BITS);
}

/* How many of the bits from `first` to before `end` lie in the word of the first. */
static uint64_t run_in_word(uint64_t first, uint64_t end) {
    uint64_t left = WORD_BITS - first % WORD_BITS;
    return end - first < left ? end - first : left;
}

static size_t words_for(uint64_t size) {
    return size / WORD_BITS + 1;
}

/* ---- What the host does ---- */

void uninit_allocate(Allocation *allocation) {
    // The host writes managed and mapped memory unseen.
    if (allocation->kind == MINICU_MEMORY_DEVICE)
        allocation->shadow->written = calloc(words_for(allocation->size), sizeof(uint32_t));
}

void uninit_release(Allocation *allocation) {
    free(allocation->shadow->written);
    allocation->shadow->written = NULL;
}

static uint32_t *bits_of(const DeviceSpan *span) {
    return span->allocation && span->allocation->shadow ? span->allocation->shadow->written : NULL;
}

void uninit_write(Allocation *allocation, uint64_t start, uint64_t end) {
    if (end - start == allocation->size)
        uninit_release(allocation);
    uint32_t *written = allocation->shadow->written;
    for (uint64_t at = start; written && at < end; at += run_in_word(at, end))
        written[at / WORD_BITS] |= bits_at(at, run_in_word(at, end));
}

void uninit_fill(const DeviceTransfer *transfer) {
    for (uint64_t row = 0; row < transfer->rows && bits_of(&transfer->to); row++) {
        uint64_t start = span_row_offset(&transfer->to, row);
        uninit_write(transfer->to.allocation, start, start + transfer->size);
    }
}

/* What was not written in the source stays as it was in the target: a copy of garbage is no way to set memory. */
void uninit_copy(const DeviceTransfer *transfer) {
    const uint32_t *from = bits_of(&transfer->from);
    uint32_t *to = bits_of(&transfer->to);
    if (!from || !to) {
        uninit_fill(transfer);
        return;
    }
    for (uint64_t row = 0; row < transfer->rows; row++) {
        uint64_t source = span_row_offset(&transfer->from, row), target = span_row_offset(&transfer->to, row);
        for (uint64_t end = source + transfer->size; source < end;) {
            uint64_t count = run_in_word(target, target + run_in_word(source, end));
            uint32_t bits = (from[source / WORD_BITS] & bits_at(source, count)) >> source % WORD_BITS;
            to[target / WORD_BITS] |= bits << target % WORD_BITS;
            source += count;
            target += count;
        }
    }
}

/* How many of some bytes are written. None outside the allocation is. */
typedef enum Coverage { COVERS_NONE, COVERS_SOME, COVERS_ALL } Coverage;

static Coverage coverage(const Allocation *allocation, int64_t start, uint64_t size) {
    uint64_t at = start < 0 ? 0 : (uint64_t)start;
    uint64_t end = start + (int64_t)size < 0 ? 0 : (uint64_t)start + size;
    bool has_written = false;
    bool has_unwritten = start < 0 || end > allocation->size;
    if (end > allocation->size)
        end = allocation->size;
    for (; at < end; at += run_in_word(at, end)) {
        uint32_t wanted = bits_at(at, run_in_word(at, end));
        uint32_t written = allocation->shadow->written[at / WORD_BITS] & wanted;
        has_written |= written != 0;
        has_unwritten |= written != wanted;
    }
    if (!has_written)
        return COVERS_NONE;
    return has_unwritten ? COVERS_SOME : COVERS_ALL;
}

uint64_t uninit_written_cells(const Allocation *allocation, int64_t start, uint32_t shift) {
    enum { CELL_COUNT = 64 };
    Coverage of_all = allocation->shadow->written ? coverage(allocation, start, CELL_COUNT << shift) : COVERS_ALL;
    if (of_all != COVERS_SOME)
        return of_all == COVERS_ALL ? UINT64_MAX : 0;
    uint64_t cells = 0;
    for (int64_t i = 0; i < CELL_COUNT; i++)
        if (coverage(allocation, start + (i << shift), 1U << shift) == COVERS_ALL)
            cells |= UINT64_C(1) << i;
    return cells;
}

/* ---- What a kernel does ---- */

void uninit_block_begin(UninitReads *reads, BlockWrites *block) {
    CheckedLaunch *launch = reads->launch;
    size_t shared_bytes = words_for(launch->event->shared_size) * sizeof *block->shared;
    if (!block->shared) {
        block->shared = arena_alloc(&launch->arena, shared_bytes);
        block->warps = arena_alloc_array(&launch->arena, launch->warp_count, sizeof *block->warps);
    }
    memset(block->shared, 0, shared_bytes);
}

void uninit_frame(BlockWrites *block, const CpuActor *actor, uint64_t start, uint64_t size) {
    WarpStacks *stacks = &block->warps[actor->warp];
    uint64_t end = start + size;
    for (uint64_t at = start; at < end && at / WORD_BITS < stacks->capacity; at += run_in_word(at, end)) {
        const uint32_t kept = ~bits_at(at, run_in_word(at, end));
        uint32_t *written = stacks->written[at / WORD_BITS];
        uint32_t *by_all = &stacks->by_all[at / WORD_BITS];
        if (actor->lanes == CPU_ALL_LANES && kept == 0) {
            memset(written, 0, sizeof *stacks->written);
        } else {
            for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
                written[lane] = (written[lane] | *by_all) & (lanes_have(actor->lanes, lane) ? kept : UINT32_MAX);
        }
        *by_all &= kept;
    }
}

static bool cover_stack(CheckedLaunch *launch, WarpStacks *stacks, uint64_t size) {
    if (words_for(size) <= stacks->capacity)
        return true;
    size_t capacity = 2 * words_for(size);
    uint32_t (*written)[MINICU_WARP_SIZE] = launch_allocate(launch, capacity * sizeof *written);
    uint32_t *by_all = launch_allocate(launch, capacity * sizeof *by_all);
    if (!written || !by_all)
        return false;
    if (stacks->written) {
        memcpy(written, stacks->written, stacks->capacity * sizeof *written);
        memcpy(by_all, stacks->by_all, stacks->capacity * sizeof *by_all);
    }
    *stacks = (WarpStacks){written, by_all, capacity};
    return true;
}

static UninitRead *count_bad_read(UninitReads *reads, const CpuActor *actor, const AccessSite *site,
                                  const CpuAccess *access, unsigned lane, uint32_t missing) {
    for (size_t i = reads->found.count; i-- > 0;) {
        UninitRead *known = &reads->found.items[i];
        if ((known->site == site && region_same(&known->region, access->region)) ||
            reads->found.count == MAX_UNINIT_READS) {
            known->count++;
            return known;
        }
    }
    UninitRead read = {
        .site = site,
        .region = *access->region,
        .offset = cpu_access_offset(access, lane) + (unsigned)__builtin_ctz(missing),
        .size = site->instruction->opcode == PTX_OP_LD ? ptx_type_size(site->instruction->type) : access->size,
        .block = actor->block,
        .thread = actor->warp * MINICU_WARP_SIZE + lane,
        .count = 1,
        .is_only_at_top = true,
    };
    VEC_PUSH(&reads->launch->arena, &reads->found, read);
    return &reads->found.items[reads->found.count - 1];
}

/* Lane i has the bits of its byte b in words[b / WORD_BITS * word_stride + i * lane_stride]. */
typedef struct {
    uint32_t *words; // NULL if all is written
    uint64_t start;  // the region's first byte
    size_t word_stride, lane_stride;
    const uint32_t *by_all; // or NULL
} WrittenBits;

static WrittenBits bits_of_region(UninitReads *reads, BlockWrites *block, uint32_t warp, const CpuRegion *region) {
    if (region->space == PTX_SPACE_GLOBAL)
        return (WrittenBits){region->allocation->shadow->written, 0, 1, 0, NULL};
    if (region->space == PTX_SPACE_SHARED)
        return (WrittenBits){block->shared, region->start, 1, 0, NULL};
    WarpStacks *stacks = &block->warps[warp];
    if (!cover_stack(reads->launch, stacks, region->start + region->size))
        return (WrittenBits){0};
    return (WrittenBits){(uint32_t *)stacks->written, region->start, MINICU_WARP_SIZE, 1, stacks->by_all};
}

void uninit_access(UninitReads *reads, BlockWrites *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access) {
    const WrittenBits bits = bits_of_region(reads, block, actor->warp, access->region);
    const uint32_t needed = site->usage.needed_bytes, stored = site->kind == CPU_LOAD ? 0 : bits_at(0, access->size);
    const uint64_t origin = bits.start + access->origin;
    UninitRead *bad = NULL;
    for (CpuLanes rest = bits.words ? actor->lanes : 0; rest;) {
        unsigned lane = lanes_take(&rest);
        uint64_t at = origin + access->delta[lane];
        uint32_t *word = &bits.words[at / WORD_BITS * bits.word_stride + lane * bits.lane_stride];
        uint32_t written = bits.by_all ? *word | bits.by_all[at / WORD_BITS] : *word;
        uint32_t missing = needed & ~(written >> at % WORD_BITS);
        if (missing)
            bad = count_bad_read(reads, actor, site, access, lane, missing);
        if (bad && (!missing || lane == lanes_first(actor->lanes)))
            bad->is_only_at_top = false;
        if (stored)
            *word |= stored << at % WORD_BITS;
    }
}

static bool have_all_written(const WarpStacks *stacks, uint64_t start, uint64_t end) {
    for (uint64_t at = start; at < end; at += run_in_word(at, end))
        if (at / WORD_BITS >= stacks->capacity || bits_at(at, run_in_word(at, end)) & ~stacks->by_all[at / WORD_BITS])
            return false;
    return true;
}

bool uninit_is_all_written(const BlockWrites *block, const CpuGangAccess *access) {
    const CpuRegion *region = access->region;
    for (uint32_t i = 0; i < access->part_count; i++)
        if (!have_all_written(&block->warps[access->parts[i].warp], region->start, region->start + region->size))
            return false;
    return true;
}

bool uninit_gang_access(BlockWrites *block, const CpuGangAccess *access) {
    const CpuRegion *region = access->region;
    const CpuGangPart *parts = access->parts;
    const int32_t *stride = access->stride;
    if (!stride || stride[0] | stride[1] | stride[2] | stride[3] | stride[4])
        return false;
    for (uint32_t i = 0; i < access->part_count; i++) {
        const uint64_t at = region->start + parts[i].origin + parts[i].delta[0];
        const uint32_t bits = bits_at(at, access->size);
        const WarpStacks *stacks = &block->warps[parts[i].warp];
        if (at / WORD_BITS >= stacks->capacity)
            return false;
        if (access->kind == CPU_STORE && parts[i].lanes == CPU_ALL_LANES)
            stacks->by_all[at / WORD_BITS] |= bits;
        if (bits & ~stacks->by_all[at / WORD_BITS])
            return false;
    }
    return true;
}

/* ---- Findings ---- */

static const char *help_for(PtxSpace space) {
    if (space == PTX_SPACE_SHARED)
        return "shared memory starts with garbage in every block: set each element that is read, the edges too, and "
               "then call __syncthreads()";
    if (space == PTX_SPACE_LOCAL)
        return "a local array starts with garbage: give it an initializer, such as `= {0}`";
    return "a new buffer holds garbage: copy into it or clear it with cudaMemset first, or sum in a local variable";
}

/* A block's scan often has one warp read 32 sums, of fewer warps. The garbage then stays in lanes that nobody asks. */
static bool is_top_of_scan(const CheckedLaunch *launch, const UninitRead *read) {
    const CpuSite *users = &launch->event->sites[read->site->users_site];
    return read->is_only_at_top && read->region.space == PTX_SPACE_SHARED && users->instruction->opcode == PTX_OP_LD &&
           usage_starts_scan(users->function, users->instruction);
}

/* Later reads of the same variable, or on the same line, are taken for the same mistake. */
static void report_from(UninitReads *reads, size_t index) {
    CheckedLaunch *launch = reads->launch;
    const UninitRead *first = &reads->found.items[index];
    MinicuNote *notes = arena_alloc_array(&launch->arena, MAX_NOTES, sizeof *notes);
    MinicuFinding finding = {
        .kind = MINICU_FINDING_UNINITIALIZED,
        .place = first->site->place,
        .message = arena_printf(&launch->arena, "%s %s %s, which nothing has written",
                                launch_name_thread(launch, first->block, first->thread),
                                first->site->kind == CPU_ATOMIC ? "atomically updates" : "reads",
                                launch_name_element(launch, &first->region, first->offset, first->size)),
        .help = help_for(first->region.space),
        .related = notes,
    };
    bool is_harmless = true;
    for (size_t i = index; i < reads->found.count; i++) {
        UninitRead *read = &reads->found.items[i];
        bool is_cited = place_compare_lines(read->site->place, finding.place) == 0;
        if (read->is_reported || !(is_cited || region_same(&read->region, &first->region)))
            continue;
        read->is_reported = true;
        is_harmless &= is_top_of_scan(launch, read);
        finding.count += read->count;
        for (size_t n = 0; n < finding.related_count; n++)
            is_cited |= place_compare_lines(read->site->place, notes[n].place) == 0;
        if (!is_cited && finding.related_count < MAX_NOTES)
            notes[finding.related_count++] = (MinicuNote){read->site->place, "it is read unwritten here too"};
    }
    if (is_harmless) {
        finding.severity = MINICU_SEVERITY_WARNING;
        finding.help = "a scan moves values only to higher lanes, so this does no harm if their results are not used; "
                       "to be safe, give those lanes 0 in place of the read";
    }
    launch_add_finding(launch, finding);
}

void uninit_report(UninitReads *reads, const Races *races) {
    for (size_t i = 0; i < reads->found.count; i++)
        reads->found.items[i].is_reported = race_has_error_in(races, &reads->found.items[i].region);
    for (size_t i = 0; i < reads->found.count; i++)
        if (!reads->found.items[i].is_reported)
            report_from(reads, i);
}
