/* A treap: a binary search tree by address, in which each node also has a higher rank than its children. Ranks are as
 * good as random, so the tree is as shallow as if the addresses had come in a random order. */
#include "runtime/core/memory/tree.h"

static uint64_t rank_of(const Allocation *node) {
    uint64_t bits = node->address * 0x9e3779b97f4a7c15;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
}

static Allocation **toward(Allocation *node, MinicuAddress address) {
    return address < node->address ? &node->lower : &node->higher;
}

void tree_insert(Allocation **root, Allocation *allocation) {
    Allocation **link = root;
    while (*link && rank_of(*link) > rank_of(allocation))
        link = toward(*link, allocation->address);

    // It takes this place, and what hung here is split between its two sides.
    Allocation **lower = &allocation->lower;
    Allocation **higher = &allocation->higher;
    for (Allocation *node = *link; node; node = *toward(node, allocation->address)) {
        if (node->address < allocation->address) {
            *lower = node;
            lower = &node->higher;
        } else {
            *higher = node;
            higher = &node->lower;
        }
    }
    *lower = *higher = NULL;
    *link = allocation;
}

/* One tree of two, where all of the first lies below all of the second. */
static Allocation *join(Allocation *lower, Allocation *higher) {
    if (!lower || !higher)
        return lower ? lower : higher;
    if (rank_of(lower) > rank_of(higher)) {
        lower->higher = join(lower->higher, higher);
        return lower;
    }
    higher->lower = join(lower, higher->lower);
    return higher;
}

void tree_remove(Allocation **root, const Allocation *allocation) {
    Allocation **link = root;
    while (*link && *link != allocation)
        link = toward(*link, allocation->address);
    if (*link) // or else a later allocation has taken its place
        *link = join(allocation->lower, allocation->higher);
}

Allocation *tree_last_up_to(Allocation *root, MinicuAddress address) {
    Allocation *found = NULL;
    for (Allocation *node = root; node; node = *toward(node, address))
        if (node->address <= address)
            found = node;
    return found;
}

Allocation *tree_first_above(Allocation *root, MinicuAddress address) {
    Allocation *found = NULL;
    for (Allocation *node = root; node; node = *toward(node, address))
        if (node->address > address)
            found = node;
    return found;
}
