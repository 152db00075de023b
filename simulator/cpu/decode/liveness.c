/* Liveness analysis: which lasting values may still be read, from the start of each basic block on.
 *
 * It is the classic backward data-flow problem. A value is live into a block if the block reads it before writing it,
 * or leaves it alone and has a successor that it is live into. Sets only grow, so going round until none does ends. */
#include "simulator/cpu/decode/decoder.h"

enum {
    WORD_BITS = 64,
    MAX_WORDS = 1 << 18, /* in the sets of all blocks */
    MAX_ROUNDS = 32,     /* about one for each level of nested loops */
};

typedef struct {
    const Draft *draft;
    VEC(Value *) values; /* by `number` */
    size_t words;        /* in a set */
    uint64_t *live;      /* by rank */
} Liveness;

static void number_values(Decoder *d, Liveness *l, const DraftBlock *block) {
    for (const Step *step = block->steps.items; step < block->steps.items + block->steps.count; step++) {
        for (unsigned i = 0; i < step->value_count; i++) {
            Value *value = step->values[i];
            if (value && value->is_lasting && !value->number) {
                value->number = (uint32_t)l->values.count;
                VEC_PUSH(&d->scratch, &l->values, value);
            }
        }
    }
}

/* From what is live after the step, to what is live before it. */
static void step_back(const Step *step, uint64_t *set) {
    for (unsigned i = 0; i < step->value_count; i++) { // results come before sources
        const Value *value = step->values[i];
        if (!value || !value->number)
            continue;
        const uint64_t bit = UINT64_C(1) << value->number % WORD_BITS;
        if (i >= step->result_count)
            set[value->number / WORD_BITS] |= bit;
        else if (!step->is_guarded)
            set[value->number / WORD_BITS] &= ~bit;
    }
}

/* True if the block's set has grown. */
static bool update(const Liveness *l, uint32_t rank, uint64_t *set) {
    const DraftBlock *block = l->draft->blocks.items[rank];
    for (size_t word = 0; word < l->words; word++) {
        set[word] = 0;
        for (size_t i = 0; i < block->successors.count; i++)
            set[word] |= l->live[block->successors.items[i]->block->rank * l->words + word];
    }
    for (size_t i = block->steps.count; i-- > 0;)
        step_back(&block->steps.items[i], set);

    bool has_grown = false;
    for (size_t word = 0; word < l->words; word++) {
        uint64_t *known = &l->live[rank * l->words + word];
        for (uint64_t added = set[word] & ~*known; added; added &= added - 1) {
            Value *value = l->values.items[word * WORD_BITS + (size_t)__builtin_ctzll(added)];
            if (rank > value->needed_until)
                value->needed_until = rank;
            has_grown = true;
        }
        *known = set[word];
    }
    return has_grown;
}

bool find_liveness(Decoder *d, const Draft *draft) {
    Liveness l = {.draft = draft};
    VEC_PUSH(&d->scratch, &l.values, NULL); // 0 is no value's number
    for (size_t rank = 0; rank < draft->blocks.count; rank++)
        number_values(d, &l, draft->blocks.items[rank]);
    l.words = l.values.count / WORD_BITS + 1;
    if (l.words * draft->blocks.count > MAX_WORDS)
        return false;
    l.live = arena_alloc_array(&d->scratch, l.words * draft->blocks.count, sizeof *l.live);
    uint64_t *set = arena_alloc_array(&d->scratch, l.words, sizeof *set);

    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        bool has_grown = false;
        for (uint32_t rank = (uint32_t)draft->blocks.count; rank-- > 0;)
            has_grown |= update(&l, rank, set);
        if (!has_grown)
            return true;
    }
    return false;
}
