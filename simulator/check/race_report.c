/* From races to findings: which races are one mistake, how grave it is, and what would fix it. */
#include "simulator/check/race.h"

enum { MAX_NOTES = 4 };

/* Further mistakes are counted with the last: merging takes time in the square of their number. */
enum { MAX_MISTAKES = 100 };

typedef enum Verdict {
    VERDICT_HARMLESS,
    VERDICT_SAME_VALUE,
    VERDICT_STALE_TEST,
    VERDICT_UNFENCED,
    VERDICT_ERROR
} Verdict;

/* Races that one change to the source is likely to mend together. */
typedef struct {
    VEC(const Race *) races;    // empty once it is merged into another
    VEC(const Race *) distinct; // one for each pair of lines
} Mistake;

static const AccessSite *side_of_kind(const Race *race, CpuAccessKind kind) {
    if (race->earlier.site->kind == kind)
        return race->earlier.site;
    return race->later.site->kind == kind ? race->later.site : NULL;
}

static Verdict judge(const Race *race) {
    if (race->key.flavor == FLAVOR_SAME_VALUE)
        return VERDICT_SAME_VALUE;
    if (race->key.flavor != FLAVOR_PLAIN)
        return race->key.flavor == FLAVOR_UNFENCED ? VERDICT_UNFENCED : VERDICT_ERROR;
    const AccessSite *load = side_of_kind(race, CPU_LOAD);
    const AccessSite *other = load == race->earlier.site ? race->later.site : race->earlier.site;
    if (!load || other->strength == STRENGTH_PLAIN)
        return VERDICT_ERROR;
    // `old = *p; do ... atomicCAS(p, old, ...)` is how CUDA's guide builds atomics: the swap checks what was read.
    if (load->follow_up == FOLLOWED_BY_SWAP)
        return VERDICT_HARMLESS;
    return load->follow_up == FOLLOWED_BY_ATOMIC && load->usage.is_only_tested ? VERDICT_STALE_TEST : VERDICT_ERROR;
}

bool race_has_error_in(const Races *races, const CpuRegion *region) {
    for (size_t i = 0; i < races->found.count; i++)
        if (region_same(races->found.items[i]->region, region) && judge(races->found.items[i]) == VERDICT_ERROR)
            return true;
    return false;
}

/* ---- Which races are one mistake ---- */

/* A finding stands at the access that comes later in the source. Within a line, that is the read. */
static bool is_cited_first(const RaceSide *a, const RaceSide *b) {
    int lines = place_compare_lines(a->site->place, b->site->place);
    return lines != 0 ? lines > 0 : a->site->kind == CPU_LOAD || b->site->kind != CPU_LOAD;
}

static const RaceSide *main_side(const Race *race) {
    if (race->key.flavor == FLAVOR_UNFENCED)
        return &race->later;
    return is_cited_first(&race->later, &race->earlier) ? &race->later : &race->earlier;
}

static const RaceSide *other_side(const Race *race) {
    return main_side(race) == &race->later ? &race->earlier : &race->later;
}

static MinicuPlace top_of(const Race *race) {
    return other_side(race)->site->place;
}

static MinicuPlace bottom_of(const Race *race) {
    return main_side(race)->site->place;
}

static bool same_line(MinicuPlace a, MinicuPlace b) {
    return place_compare_lines(a, b) == 0;
}

static bool have_same_lines(const Race *a, const Race *b) {
    return same_line(top_of(a), top_of(b)) && same_line(bottom_of(a), bottom_of(b));
}

static bool are_one_mistake(const Race *a, const Race *b) {
    if (a->handover && b->handover && same_line(a->handover->place, b->handover->place))
        return true; // one fence is missing
    bool share_line = same_line(top_of(a), top_of(b)) || same_line(top_of(a), bottom_of(b)) ||
                      same_line(bottom_of(a), top_of(b)) || same_line(bottom_of(a), bottom_of(b));
    if (region_same(a->region, b->region) ? share_line : have_same_lines(a, b))
        return true;
    // One barrier fits between the accesses of both.
    return a->region->space == b->region->space && a->key.distance != DISTANCE_BLOCKS &&
           b->key.distance != DISTANCE_BLOCKS && judge(a) == judge(b) &&
           place_compare_lines(top_of(a), bottom_of(a)) < 0 && place_compare_lines(top_of(b), bottom_of(b)) < 0 &&
           place_compare_lines(top_of(a), bottom_of(b)) < 0 && place_compare_lines(top_of(b), bottom_of(a)) < 0;
}

static bool belongs_to(const Mistake *mistake, const Race *race) {
    for (size_t i = 0; i < mistake->distinct.count; i++)
        if (are_one_mistake(mistake->distinct.items[i], race))
            return true;
    return false;
}

static void add_to(Arena *arena, Mistake *mistake, const Race *race) {
    VEC_PUSH(arena, &mistake->races, race);
    if (mistake->distinct.count == MAX_MISTAKES)
        return;
    for (size_t i = 0; i < mistake->distinct.count; i++) {
        const Race *known = mistake->distinct.items[i];
        if (have_same_lines(known, race) && region_same(known->region, race->region) && judge(known) == judge(race) &&
            known->key.distance == race->key.distance)
            return;
    }
    VEC_PUSH(arena, &mistake->distinct, race);
}

/* A race may also show that two mistakes so far are one. Returns their new number. */
static size_t sort_into_mistakes(Arena *arena, Mistake *mistakes, size_t count, const Race *race) {
    Mistake *home = NULL;
    for (Mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        if (!belongs_to(mistake, race))
            continue;
        if (!home) {
            home = mistake;
            continue;
        }
        for (size_t i = 0; i < mistake->races.count; i++)
            add_to(arena, home, mistake->races.items[i]);
        *mistake = (Mistake){0};
    }
    if (!home)
        home = count < MAX_MISTAKES ? &mistakes[count++] : &mistakes[count - 1];
    add_to(arena, home, race);
    return count;
}

/* ---- Words ---- */

static const char *verb(const AccessSite *site, bool is_past) {
    switch (site->kind) {
    case CPU_LOAD:
    case CPU_TEXTURE: return is_past ? "read" : "reads";
    case CPU_STORE: return is_past ? "wrote" : "writes";
    case CPU_ATOMIC: return is_past ? "atomically updated" : "atomically updates";
    }
    UNREACHABLE();
}

static bool is_volatile(const AccessSite *site) {
    return site->instruction->order == PTX_ORDER_VOLATILE;
}

static const char *what_is_missing(const Race *race) {
    if (race->key.flavor == FLAVOR_BLOCK_ATOMIC)
        return "too, but a _block atomic is atomic only within its own block";
    if (race->handover)
        return "with no __threadfence() to order them";
    if (race->key.distance == DISTANCE_BLOCKS)
        return "with nothing to order the two blocks";
    if (race->key.distance == DISTANCE_LANES && is_volatile(race->later.site))
        return "with no __syncwarp() between";
    return "with no barrier between";
}

static const char *message_for(CheckedLaunch *launch, const Race *race) {
    const RaceSide *cited = main_side(race), *other = other_side(race);
    const char *who = launch_name_thread(launch, cited->block, cited->thread);
    const char *what = launch_name_element(launch, race->region, race->offset, race->size);
    const char *whom = launch_name_thread(launch, other->block, other->thread);
    if (race->key.flavor == FLAVOR_UNFENCED)
        return arena_printf(&launch->arena, "%s reads %s, which %s wrote, after waiting for it with no fence since",
                            who, what, whom);
    if (race->key.flavor == FLAVOR_SAME_VALUE)
        return arena_printf(&launch->arena, "%s %s %s, to which %s wrote the same value", who, verb(cited->site, false),
                            what, whom);
    return arena_printf(&launch->arena, "%s %s %s, which %s %s %s", who, verb(cited->site, false), what, whom,
                        verb(other->site, true), what_is_missing(race));
}

/* Whether a barrier stands between the race's two lines, and a loop leads from the second back to the first. */
static bool races_around_loop(const CpuLaunchEvent *event, const Race *race) {
    bool has_barrier = false, has_loop = false;
    for (const CpuSite *site = event->sites; site < event->sites + event->site_count; site++) {
        const PtxInstruction *instruction = site->instruction;
        has_barrier |= instruction->opcode == PTX_OP_BAR && place_compare_lines(top_of(race), site->place) < 0 &&
                       place_compare_lines(site->place, bottom_of(race)) < 0;
        has_loop |= instruction->opcode == PTX_OP_BRA &&
                    &site->function->instructions[instruction->operands[0].target] < instruction;
    }
    return has_barrier && has_loop;
}

static bool is_between_writes_of_one_line(const Race *race) {
    return race->earlier.site->kind == CPU_STORE && race->later.site->kind == CPU_STORE &&
           same_line(top_of(race), bottom_of(race));
}

/* Whether threads read, change and write back one element, as in `*sum += x`. Then their writes race as well. */
static bool is_lost_update(const Mistake *mistake, const Race *example) {
    bool writes_race = false, reads_race = false;
    for (size_t i = 0; i < mistake->races.count; i++) {
        const Race *race = mistake->races.items[i];
        if (!region_same(race->region, example->region) || !same_line(bottom_of(race), bottom_of(example)))
            continue;
        writes_race |= is_between_writes_of_one_line(race);
        reads_race |= side_of_kind(race, CPU_LOAD) != NULL;
    }
    return writes_race && reads_race;
}

static const char *help_with_barrier(CheckedLaunch *launch, const Race *race) {
    Arena *arena = &launch->arena;
    uint32_t top = top_of(race).line, bottom = bottom_of(race).line;
    if (race->key.distance == DISTANCE_LANES && is_volatile(race->later.site))
        return "volatile does not keep the lanes of a warp in step: write `sum += v[t + 16]; __syncwarp(); v[t] = sum; "
               "__syncwarp();` for each step, or use __shfl_down_sync";
    const char *barrier =
        race->key.distance == DISTANCE_LANES ? "__syncthreads(), or within one warp __syncwarp()," : "__syncthreads()";
    if (same_line(top_of(race), bottom_of(race)))
        return arena_printf(arena,
                            "put %s between one thread's write and another's read: after each step, and if a "
                            "step reads what it overwrites, also between its reads and its writes",
                            barrier);
    if (races_around_loop(launch->event, race))
        return arena_printf(arena,
                            "a thread can reach line %u in the loop's next turn while another is still at line "
                            "%u: put %s after line %u",
                            top, bottom, barrier, bottom);
    return arena_printf(arena, "put %s between lines %u and %u, where all threads reach it", barrier, top, bottom);
}

/* Whether threads test an element, and some then store one value there, as a breadth-first search marks a vertex. */
static bool is_test_and_mark(const Mistake *mistake, const Race *example) {
    const AccessSite *load = side_of_kind(example, CPU_LOAD);
    const AccessSite *store = side_of_kind(example, CPU_STORE);
    if (!load || !store || !load->usage.is_only_tested || example->handover)
        return false;
    for (size_t i = 0; i < mistake->races.count; i++)
        if (!side_of_kind(mistake->races.items[i], CPU_LOAD) && judge(mistake->races.items[i]) == VERDICT_ERROR)
            return false;
    return example->region->space == PTX_SPACE_GLOBAL;
}

static const char *help_for(CheckedLaunch *launch, const Mistake *mistake, const Race *race) {
    if (race->key.flavor == FLAVOR_UNFENCED)
        return "an atomic orders no other access, so the optimizer may read this before the wait: call __threadfence() "
               "after the wait, or __threadfence_block() within one block";
    if (race->key.flavor == FLAVOR_BLOCK_ATOMIC)
        return "for memory that several blocks update, use the atomic without _block";
    if (judge(race) == VERDICT_ERROR && is_test_and_mark(mistake, race))
        return arena_printf(&launch->arena,
                            "claim the element with atomicCAS, or write to a second buffer; or, if any order gives the "
                            "same result, as in a breadth-first search, write `// minicu: allow race` on line %u",
                            side_of_kind(race, CPU_STORE)->place.line);
    if (judge(race) == VERDICT_SAME_VALUE)
        return "this does no harm while the values are equal; to be safe, let one thread write, or use atomicExch";
    if (judge(race) == VERDICT_STALE_TEST)
        return "this does no harm if a stale value only costs a needless atomic; read through a volatile pointer to "
               "say so";
    if (race->handover)
        return "an atomic or a flag orders no other memory by itself: call __threadfence() after the accesses that it "
               "guards and before it is set or released, and again after waiting for it";
    if (is_lost_update(mistake, race))
        return "threads that read, change and write one element lose each other's updates: use an atomic such as "
               "atomicAdd or atomicMax, or give each thread an element of its own";
    if (is_between_writes_of_one_line(race))
        return race->key.distance == DISTANCE_BLOCKS
                   ? "only one of the values will stay: does the index leave out blockIdx?"
                   : "only one of the values will stay: give each thread an element of its own, "
                     "or let one thread write";
    if (side_of_kind(race, CPU_ATOMIC) && other_side(race)->site->kind == CPU_LOAD)
        return "the value can change between this read and the atomic: use what the atomic returns, or put a barrier "
               "between the two";
    if (side_of_kind(race, CPU_ATOMIC) && other_side(race)->site->kind == CPU_STORE &&
        race->key.distance == DISTANCE_BLOCKS)
        return "blocks run in any order, and __syncthreads() holds only one: set the starting value before the launch";
    if (race->key.distance == DISTANCE_BLOCKS)
        return "blocks run in any order, and __syncthreads() holds only one: write to a second buffer, or split the "
               "work into two launches";
    return help_with_barrier(launch, race);
}

static void add_note(MinicuNote *notes, MinicuFinding *finding, MinicuPlace place, const char *message) {
    for (size_t i = 0; i < finding->related_count; i++)
        if (same_line(notes[i].place, place))
            return;
    if (finding->related_count < MAX_NOTES && (finding->related_count == 0 || !same_line(place, finding->place)))
        notes[finding->related_count++] = (MinicuNote){place, message};
}

static void add_notes(CheckedLaunch *launch, MinicuFinding *finding, const Mistake *mistake, const Race *example) {
    MinicuNote *notes = arena_alloc_array(&launch->arena, MAX_NOTES, sizeof *notes);
    const RaceSide *other = other_side(example);
    add_note(notes, finding, other->site->place,
             arena_printf(&launch->arena, "%s %s it here", launch_name_thread(launch, other->block, other->thread),
                          verb(other->site, true)));
    if (example->key.flavor == FLAVOR_UNFENCED)
        add_note(notes, finding, example->handover->place, "the wait is here");
    else if (example->handover && finding->severity == MINICU_SEVERITY_ERROR)
        add_note(notes, finding, example->handover->place, "the threads take turns here");
    for (size_t i = 0; i < mistake->distinct.count; i++) {
        add_note(notes, finding, top_of(mistake->distinct.items[i]), "this access races too");
        add_note(notes, finding, bottom_of(mistake->distinct.items[i]), "this access races too");
    }
    finding->related = notes;
}

/* The gravest race, between the threads that lie furthest apart: what mends that one mends the rest. A read of what
 * another wrote is the easiest kind to follow. */
static bool is_better_example(const Race *race, const Race *than) {
    if (judge(race) != judge(than))
        return judge(race) > judge(than);
    if (race->key.distance != than->key.distance)
        return race->key.distance > than->key.distance;
    return judge(race) == VERDICT_ERROR && side_of_kind(race, CPU_LOAD) && !side_of_kind(than, CPU_LOAD);
}

static const Race *choose_example(const Mistake *mistake) {
    const Race *example = mistake->races.items[0];
    for (size_t i = 1; i < mistake->races.count; i++)
        if (is_better_example(mistake->races.items[i], example))
            example = mistake->races.items[i];
    return example;
}

static void report_mistake(CheckedLaunch *launch, const Mistake *mistake) {
    const Race *example = choose_example(mistake);
    MinicuFinding finding = {
        .kind = MINICU_FINDING_RACE,
        .severity = judge(example) == VERDICT_ERROR ? MINICU_SEVERITY_ERROR : MINICU_SEVERITY_WARNING,
        .place = bottom_of(example),
    };
    for (size_t i = 0; i < mistake->races.count; i++)
        finding.count += mistake->races.items[i]->count;
    finding.message = message_for(launch, example);
    finding.help = help_for(launch, mistake, example);
    add_notes(launch, &finding, mistake, example);
    launch_add_finding(launch, finding);
}

static bool is_allowed(const Races *races, const Race *race) {
    MinicuContext *context = races->launch->event->context;
    return context_allows(context, MINICU_FINDING_RACE, top_of(race)) ||
           context_allows(context, MINICU_FINDING_RACE, bottom_of(race));
}

static void report_mistakes(const Races *races, bool of_allowed_races) {
    Arena *arena = &races->launch->arena;
    Mistake *mistakes = arena_alloc_array(arena, MAX_MISTAKES, sizeof *mistakes);
    size_t count = 0;
    for (size_t i = 0; i < races->found.count; i++) {
        const Race *race = races->found.items[i];
        if (judge(race) != VERDICT_HARMLESS && is_allowed(races, race) == of_allowed_races)
            count = sort_into_mistakes(arena, mistakes, count, race);
    }
    for (size_t i = 0; i < count; i++)
        if (mistakes[i].races.count > 0)
            report_mistake(races->launch, &mistakes[i]);
}

/* Core only counts the races that a comment allows. They are grouped apart, or one could hide a real one. */
void race_report(const Races *races) {
    if (races->found.count == 0)
        return;
    report_mistakes(races, false);
    report_mistakes(races, true);
}
