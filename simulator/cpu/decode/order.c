/* Ranks a function's basic blocks, and so decides where divergent lanes join.
 *
 * Of a warp's groups, the one of lowest rank runs first, until it catches up with another. Blocks are ranked so that
 * every edge leads upwards but for those that close a loop, and so that each loop's blocks are side by side. Lanes
 * that leave an `if` or a loop early thus wait until the others arrive: at the branch's post-dominator at the latest,
 * and sooner where an early `return` has put that at the end of the function.
 *
 * Any order would give right results, so a loop with several entries needs no special care. */
#include "simulator/cpu/decode/decoder.h"

static DraftBlock *pop(DraftBlockVec *stack) {
    return stack->items[--stack->count];
}

/* The blocks that can be reached, in reverse postorder. Of two arms, the one that comes first in the text is first. */
static DraftBlockVec reverse_postorder(Decoder *d, DraftBlock *entry) {
    DraftBlockVec stack = {0}, finished = {0}, order = {0};
    entry->is_reached = true;
    VEC_PUSH(&d->scratch, &stack, entry);
    while (stack.count) {
        DraftBlock *block = stack.items[stack.count - 1];
        size_t count = block->successors.count;
        if (block->visited == count) {
            VEC_PUSH(&d->scratch, &finished, pop(&stack));
            continue;
        }
        DraftBlock **successors = block->successors.items;
        bool is_swapped = count == 2 && successors[0]->block->first_site > successors[1]->block->first_site;
        DraftBlock *successor = successors[is_swapped ? block->visited : count - 1 - block->visited];
        block->visited++;
        VEC_PUSH(&d->scratch, &successor->predecessors, block);
        if (!successor->is_reached) {
            successor->is_reached = true;
            VEC_PUSH(&d->scratch, &stack, successor);
        }
    }
    while (finished.count) {
        DraftBlock *block = pop(&finished);
        block->number = (uint32_t)order.count;
        VEC_PUSH(&d->scratch, &order, block);
    }
    return order;
}

/* The header of the largest loop found so far around `block`, or the block itself. */
static DraftBlock *outermost(DraftBlock *block) {
    DraftBlock *top = block;
    while (top->outermost)
        top = top->outermost;
    while (block != top) {
        DraftBlock *next = block->outermost;
        block->outermost = top;
        block = next;
    }
    return top;
}

/* A loop is all that reaches an edge back to its header, without passing the header. Inner loops are found first. */
static void find_loop(Decoder *d, DraftBlock *header, DraftBlockVec *work) {
    for (size_t i = 0; i < header->predecessors.count; i++) {
        if (header->predecessors.items[i]->number >= header->number) {
            header->is_header = true;
            VEC_PUSH(&d->scratch, work, header->predecessors.items[i]);
        }
    }
    header->size = header->is_header ? 2 : 1; // a loop keeps its last rank for a latch
    while (work->count) {
        DraftBlock *block = outermost(pop(work));
        if (block->number <= header->number)
            continue;
        block->header = block->outermost = header;
        header->size += block->size;
        for (size_t i = 0; i < block->predecessors.count; i++)
            VEC_PUSH(&d->scratch, work, block->predecessors.items[i]);
    }
}

/* Lanes that `continue` must wait for the rest of the loop's body, so unless the only way back is from its last block,
 * they all go by way of an empty one at its end. */
static DraftBlock *add_latch(Decoder *d, Draft *draft, DraftBlock *header) {
    uint32_t rank = header->block->rank + header->size - 1;
    bool is_needed = false;
    for (size_t i = 0; i < header->predecessors.count; i++) {
        const DraftBlock *from = header->predecessors.items[i];
        bool is_plain = from->block->exit <= CPU_EXIT_SWITCH; // only there does the engine look for a loop's turn
        is_needed |= from->number >= header->number && (from->block->rank != rank - 1 || !is_plain);
    }
    if (!is_needed)
        return NULL;

    DraftBlock *latch = decoder_new_block(d, &draft->blocks);
    latch->block->rank = rank;
    latch->block->first_site = header->block->first_site;
    VEC_PUSH(&d->scratch, &latch->steps,
             (Step){.instruction = {.run = d->ops->rows->end, .site = latch->block->first_site}});
    VEC_PUSH(&d->scratch, &latch->successors, header);
    for (size_t i = 0; i < header->predecessors.count; i++) {
        DraftBlock *from = header->predecessors.items[i];
        for (size_t j = 0; j < from->successors.count && from->number >= header->number; j++)
            if (from->successors.items[j] == header)
                from->successors.items[j] = latch;
    }
    return latch;
}

void order_blocks(Decoder *d, Draft *draft) {
    DraftBlockVec order = reverse_postorder(d, draft->blocks.items[0]), work = {0};
    for (size_t i = order.count; i-- > 0;)
        find_loop(d, order.items[i], &work);

    uint32_t rank_count = 0;
    for (size_t i = 0; i < order.count; i++) {
        DraftBlock *block = order.items[i];
        uint32_t *cursor = block->header ? &block->header->cursor : &rank_count;
        block->block->rank = *cursor;
        block->cursor = *cursor + 1;
        *cursor += block->size;
    }

    DraftBlock **by_rank = arena_alloc_array(&d->scratch, rank_count, sizeof *by_rank);
    for (size_t i = 0; i < order.count; i++) {
        DraftBlock *block = order.items[i];
        DraftBlock *latch = block->is_header ? add_latch(d, draft, block) : NULL;
        by_rank[block->block->rank] = block;
        if (latch)
            by_rank[latch->block->rank] = latch;
    }
    draft->blocks.count = 0;
    for (uint32_t rank = 0; rank < rank_count; rank++) {
        if (by_rank[rank]) {
            by_rank[rank]->block->rank = (uint32_t)draft->blocks.count;
            draft->blocks.items[draft->blocks.count++] = by_rank[rank];
        }
    }
}
