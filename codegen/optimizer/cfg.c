/* Three analyses, each of which needs the one before: an order of the blocks, their dominators, and the loops. */
#include "codegen/optimizer/cfg.h"

Block *cfg_block(const Cfg *cfg, LLVMBasicBlockRef block) {
    return value_map_get(&cfg->by_value, LLVMBasicBlockAsValue(block));
}

/* ---- The order ----
 *
 * A depth-first search finishes a block after all that it leads to. The reverse of that order puts each block before
 * its successors, except along an edge that closes a cycle. It is the order in which facts flow forwards. */

static Block *visit(Arena *arena, Cfg *cfg, LLVMBasicBlockRef llvm) {
    Block *block = cfg_block(cfg, llvm);
    if (block)
        return block;
    block = arena_alloc(arena, sizeof *block);
    block->llvm = llvm;
    value_map_put(arena, &cfg->by_value, LLVMBasicBlockAsValue(llvm), block);

    // The last successor is visited first, so that `then` ends up before `else`, as in the source.
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(llvm);
    unsigned count = LLVMGetNumSuccessors(terminator);
    for (unsigned i = count; i > 0; i--)
        visit(arena, cfg, LLVMGetSuccessor(terminator, i - 1));
    for (unsigned i = 0; i < count; i++) {
        Block *successor = cfg_block(cfg, LLVMGetSuccessor(terminator, i));
        VEC_PUSH(arena, &block->successors, successor);
        VEC_PUSH(arena, &successor->predecessors, block);
    }
    VEC_PUSH(arena, &cfg->blocks, block);
    return block;
}

static void order_blocks(Arena *arena, Cfg *cfg, LLVMValueRef function) {
    visit(arena, cfg, LLVMGetEntryBasicBlock(function));
    BlockVec postorder = cfg->blocks;
    cfg->blocks = (BlockVec){0};
    for (size_t i = postorder.count; i > 0; i--) {
        Block *block = postorder.items[i - 1];
        block->index = cfg->blocks.count;
        VEC_PUSH(arena, &cfg->blocks, block);
    }
}

/* ---- Dominators, by the method of Cooper, Harvey and Kennedy ----
 *
 * What dominates a block must dominate all of its predecessors. So its immediate dominator is their nearest common
 * ancestor in the dominator tree. In a cycle some predecessors are not in the tree yet, so the work is repeated until
 * nothing changes. */

/* A dominator always comes earlier in the order, so whichever is later takes a step up, until the two meet. */
static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static Block *dominator_of_predecessors(const Block *block) {
    Block *common = NULL;
    for (size_t i = 0; i < block->predecessors.count; i++) {
        Block *predecessor = block->predecessors.items[i];
        bool is_in_tree = predecessor->index == 0 || predecessor->dominator;
        if (is_in_tree)
            common = common ? common_dominator(common, predecessor) : predecessor;
    }
    return common;
}

static void find_dominators(Cfg *cfg) {
    bool has_changed = true;
    while (has_changed) {
        has_changed = false;
        for (size_t i = 1; i < cfg->blocks.count; i++) {
            Block *block = cfg->blocks.items[i];
            Block *dominator = dominator_of_predecessors(block);
            has_changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

bool cfg_dominates(const Block *a, const Block *b) {
    while (b && b->index > a->index)
        b = b->dominator;
    return b == a;
}

/* ---- Natural loops ----
 *
 * A back edge goes to a block that dominates its source. That block is a loop's header, and the loop is all that can
 * reach the edge without passing the header. A cycle that `goto` enters at two places has no back edge, and so is no
 * natural loop. */

static void add_to_loop(Arena *arena, NaturalLoop *loop, Block *block) {
    if (block->loop == loop)
        return;
    block->loop = loop;
    VEC_PUSH(arena, &loop->blocks, block);
}

static NaturalLoop *build_loop(Arena *arena, Block *header, BlockVec latches) {
    NaturalLoop *loop = arena_alloc(arena, sizeof *loop);
    *loop = (NaturalLoop){.header = header, .latches = latches, .parent = header->loop};
    add_to_loop(arena, loop, header);
    for (size_t i = 0; i < latches.count; i++)
        add_to_loop(arena, loop, latches.items[i]);

    // The list is its own worklist. The walk starts past the header, and so never leaves through it.
    for (size_t i = 1; i < loop->blocks.count; i++) {
        BlockVec predecessors = loop->blocks.items[i]->predecessors;
        for (size_t j = 0; j < predecessors.count; j++)
            add_to_loop(arena, loop, predecessors.items[j]);
    }
    return loop;
}

/* An outer loop is found first, and the loops within it then take their blocks over. */
static void find_loops(Arena *arena, Cfg *cfg) {
    for (size_t i = 0; i < cfg->blocks.count; i++) {
        Block *header = cfg->blocks.items[i];
        BlockVec latches = {0};
        for (size_t j = 0; j < header->predecessors.count; j++)
            if (cfg_dominates(header, header->predecessors.items[j]))
                VEC_PUSH(arena, &latches, header->predecessors.items[j]);
        if (latches.count > 0)
            VEC_PUSH(arena, &cfg->loops, build_loop(arena, header, latches));
    }
}

bool cfg_loop_contains(const NaturalLoop *loop, const Block *block) {
    const NaturalLoop *around = block->loop;
    while (around && around != loop)
        around = around->parent;
    return around != NULL;
}

Cfg cfg_build(Arena *arena, LLVMValueRef function) {
    Cfg cfg = {0};
    order_blocks(arena, &cfg, function);
    find_dominators(&cfg);
    find_loops(arena, &cfg);
    return cfg;
}

bool cfg_loop_is_innermost(const NaturalLoop *loop) {
    for (size_t i = 0; i < loop->blocks.count; i++)
        if (loop->blocks.items[i]->loop != loop)
            return false;
    return true;
}
