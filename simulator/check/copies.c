/* A thread commits its copies in numbered groups, and waits for the oldest first. So a word of shared memory need only
 * remember the thread and the group of its last copy, and a thread when it waited for each group.
 *
 * A thread can also hand all of its copies so far to an mbarrier, and then whoever waits there waits for them. */
#include "simulator/check/copies.h"

#include <string.h>

/* A wait that lies more groups back than this is taken to be long past. */
enum { REMEMBERED_WAITS = 16, WORD_SIZE = 4, BARRIER_SIZE = 8 };

typedef struct CopiedWord {
    const AccessSite *copy; // or NULL
    uint32_t thread, group, handover;
} CopiedWord;

typedef struct {
    uint64_t time;
    uint64_t barrier; // an index into `tested_at`
} Handover;

typedef struct ThreadCopies {
    uint32_t committed, awaited;          // counts of groups
    uint64_t waited_at[REMEMBERED_WAITS]; // by group, round and round
    uint32_t handover_count;
    Handover handovers[REMEMBERED_WAITS];
} ThreadCopies;

static size_t words_size(const CheckedLaunch *launch) {
    return (launch->event->shared_size / WORD_SIZE + 1) * sizeof(CopiedWord);
}

void copies_block_begin(const CheckedLaunch *launch, BlockCopies *block) {
    if (!block->words)
        return;
    memset(block->words, 0, words_size(launch));
    memset(block->threads, 0, launch->thread_count * sizeof *block->threads);
}

/* ---- Committing and waiting ---- */

bool copies_is_control(const PtxInstruction *instruction) {
    return instruction->opcode == PTX_OP_CP_COMMIT || instruction->opcode == PTX_OP_CP_WAIT;
}

/* Groups from before the block's first copy are not counted. They are empty, and so would change no answer. */
void copies_control(Order *order, BlockOrder *time, BlockCopies *block, const CpuActor *actor, CpuLanes lanes) {
    const PtxInstruction *instruction = order->launch->event->sites[actor->site].instruction;
    bool has_count = instruction->operand_count > 0; // `wait_all` has none, and commits first
    uint64_t may_stay = has_count ? instruction->operands[0].bits : 0;
    for (CpuLanes rest = block->words ? lanes : 0; rest;) {
        ThreadCopies *thread = &block->threads[actor->warp * MINICU_WARP_SIZE + lanes_take(&rest)];
        if (!has_count)
            thread->committed++;
        while (instruction->opcode == PTX_OP_CP_WAIT && thread->committed - thread->awaited > may_stay)
            thread->waited_at[thread->awaited++ % REMEMBERED_WAITS] = time->now;
    }
}

/* ---- Accesses ---- */

static CopiedWord *first_word(const BlockCopies *block, const CpuAccess *access, unsigned lane) {
    return &block->words[(access->region->start + cpu_access_offset(access, lane)) / WORD_SIZE];
}

static void record_copy(CheckedLaunch *launch, BlockCopies *block, const CpuActor *actor, const AccessSite *site,
                        const CpuAccess *access) {
    if (!block->words) {
        block->threads = launch_allocate(launch, launch->thread_count * sizeof *block->threads);
        uint64_t barriers = launch->event->shared_size / BARRIER_SIZE + 1;
        block->tested_at = block->threads ? launch_allocate(launch, barriers * sizeof *block->tested_at) : NULL;
        block->words = block->tested_at ? launch_allocate(launch, words_size(launch)) : NULL;
    }
    for (CpuLanes rest = block->words ? actor->lanes : 0; rest;) {
        unsigned lane = lanes_take(&rest);
        uint32_t thread = actor->warp * MINICU_WARP_SIZE + lane;
        CopiedWord *words = first_word(block, access, lane);
        const ThreadCopies *own = &block->threads[thread];
        for (uint32_t i = 0; i < access->size / WORD_SIZE; i++)
            words[i] = (CopiedWord){site, thread, own->committed, own->handover_count};
    }
}

static void note_mbarrier(const BlockOrder *time, BlockCopies *block, const CpuActor *actor,
                          const PtxInstruction *instruction, const CpuAccess *access) {
    for (CpuLanes rest = block->words ? actor->lanes : 0; rest;) {
        unsigned lane = lanes_take(&rest);
        uint64_t barrier = (access->region->start + cpu_access_offset(access, lane)) / BARRIER_SIZE;
        ThreadCopies *thread = &block->threads[actor->warp * MINICU_WARP_SIZE + lane];
        if (instruction->combine == PTX_COMBINE_TEST)
            block->tested_at[barrier] = time->now;
        else if (instruction->flags & PTX_FLAG_AFTER_COPIES)
            thread->handovers[thread->handover_count++ % REMEMBERED_WAITS] = (Handover){time->now, barrier};
    }
}

/* Whether `thread` comes after a handover of the word's copy, to a barrier that has been waited at since. */
static bool has_passed_barrier(const Order *order, const BlockOrder *time, const BlockCopies *block,
                               const CopiedWord *word, uint32_t thread) {
    const ThreadCopies *copier = &block->threads[word->thread];
    if (copier->handover_count - word->handover > REMEMBERED_WAITS)
        return true;
    for (uint32_t i = word->handover; i < copier->handover_count; i++) {
        Handover handover = copier->handovers[i % REMEMBERED_WAITS];
        if (block->tested_at[handover.barrier] > handover.time &&
            order_precedes(order, time, thread, stamp_make(handover.time, word->thread, word->copy)))
            return true;
    }
    return false;
}

/* Whether `thread` comes after the wait for the word's group. */
static bool has_passed_wait(const Order *order, const BlockOrder *time, const BlockCopies *block,
                            const CopiedWord *word, uint32_t thread) {
    const ThreadCopies *copier = &block->threads[word->thread];
    if (word->group >= copier->awaited)
        return false;
    if (copier->awaited - word->group > REMEMBERED_WAITS)
        return true;
    Stamp wait = stamp_make(copier->waited_at[word->group % REMEMBERED_WAITS], word->thread, word->copy);
    return order_precedes(order, time, thread, wait);
}

static const char *advise(const BlockCopies *block, const CopiedWord *word, uint32_t thread) {
    const ThreadCopies *copier = &block->threads[word->thread];
    if (word->group < copier->awaited)
        return "a wait covers only its own thread's copies: put a __syncthreads() after it";
    if (word->handover < copier->handover_count)
        return "wait at the copy's barrier first, or call the pipeline's consumer_wait()";
    if (word->group == copier->committed)
        return "commit the copy, and then wait for it";
    if (word->thread == thread)
        return "wait for the copy first; a wait for all but the last N groups does not cover those N";
    return "the thread that copies must wait for the copy, before a __syncthreads() that both threads pass";
}

static void report(CheckedLaunch *launch, const BlockCopies *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access, unsigned lane, const CopiedWord *word) {
    uint32_t thread = actor->warp * MINICU_WARP_SIZE + lane;
    const char *element = launch_name_element(launch, access->region, cpu_access_offset(access, lane), access->size);
    MinicuNote *note = arena_alloc(&launch->arena, sizeof *note);
    note->place = word->copy->place;
    note->message =
        arena_printf(&launch->arena, "%s starts the copy here", launch_name_thread(launch, actor->block, word->thread));
    const char *message = arena_printf(&launch->arena, "%s %s %s while an asynchronous copy may still be writing it",
                                       launch_name_thread(launch, actor->block, thread),
                                       site->kind == CPU_LOAD ? "reads" : "writes", element);
    launch_add_finding(launch, (MinicuFinding){.kind = MINICU_FINDING_RACE,
                                               .place = site->place,
                                               .message = message,
                                               .help = advise(block, word, thread),
                                               .related = note,
                                               .related_count = 1,
                                               .count = 1});
}

bool copies_access(Order *order, BlockOrder *time, BlockCopies *block, const CpuActor *actor, const AccessSite *site,
                   const CpuAccess *access) {
    CheckedLaunch *launch = order->launch;
    if (site->instruction->opcode == PTX_OP_CP_ASYNC) {
        record_copy(launch, block, actor, site, access);
        return true;
    }
    if (site->instruction->combine >= PTX_COMBINE_ARRIVE) {
        note_mbarrier(time, block, actor, site->instruction, access);
        return true;
    }
    bool is_in_time = true;
    for (CpuLanes rest = block->words ? actor->lanes : 0; rest;) {
        unsigned lane = lanes_take(&rest);
        uint32_t thread = actor->warp * MINICU_WARP_SIZE + lane;
        const CopiedWord *words = first_word(block, access, lane);
        for (uint32_t i = 0; i * WORD_SIZE < access->size; i++) {
            if (!words[i].copy || has_passed_wait(order, time, block, &words[i], thread) ||
                has_passed_barrier(order, time, block, &words[i], thread))
                continue;
            if (!launch_count_again(launch, MINICU_FINDING_RACE, site->place, 1))
                report(launch, block, actor, site, access, lane, &words[i]);
            is_in_time = false;
            break;
        }
    }
    return is_in_time;
}
